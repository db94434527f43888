//! The functions whose result follows from their arguments.

use std::cmp::Ordering;
use std::iter::zip;

use dashu_int::UBig;

use super::combinatorics;
use super::datum::{Datum, List, checked_size};
use super::lexicon::Lexicon;
use super::real::Real;
use super::signature::PureFunction;
use crate::base::error::{Error, Result, error};
use crate::base::number::{Precision, format};
use crate::base::watch::{Unwatched, Watch};
use crate::base::{limits, text};

/// The longest list that is sorted without a look at the watch.
const SORTED_AT_ONCE: usize = 1 << 16;

impl PureFunction {
    /// Its value. The count of `arguments` is for `Function::check_arity` to explain.
    pub fn apply<T: Clone + Eq>(
        self,
        arguments: &[Datum<T>],
        lexicon: &impl Lexicon<T>,
    ) -> Result<Datum<T>> {
        self.apply_watched(arguments, lexicon, &Unwatched)
    }

    /// As [`apply`](Self::apply), where a list may be long enough to be worth interrupting.
    pub fn apply_watched<T: Clone + Eq>(
        self,
        arguments: &[Datum<T>],
        lexicon: &impl Lexicon<T>,
        watch: &dyn Watch,
    ) -> Result<Datum<T>> {
        use PureFunction::*;

        let name = self.name();
        let number = |datum: &Datum<T>| datum.number(name, lexicon);
        let natural = |datum: &Datum<T>| {
            let whole = number(datum)?.to_whole();
            let whole = whole.and_then(|whole| UBig::try_from(whole).ok());
            whole.ok_or_else(|| datum.unfit(name, "a whole number, 0 or more", lexicon))
        };

        let result = match (self, arguments) {
            (Min, _) => extreme(name, Ordering::Less, arguments, lexicon)?,
            (Max, _) => extreme(name, Ordering::Greater, arguments, lexicon)?,
            (Abs, [x]) => number(x)?.abs()?,
            (Floor, [x]) => number(x)?.floor()?,
            (Ceil, [x]) => number(x)?.ceil()?,
            (Round, [x]) => number(x)?.round(0)?,
            (Round, [x, places]) => number(x)?.round(places.whole(name, lexicon)?)?,
            (Choose, [n, k]) => combinatorics::choose(&natural(n)?, &natural(k)?)?,
            (Factorial, [n]) => combinatorics::factorial(&natural(n)?)?,
            (Sqrt, [x]) => number(x)?.sqrt()?,
            (Ln, [x]) => number(x)?.ln()?,
            (Exp, [x]) => number(x)?.exp()?,
            (Len, [Datum::Text(word)]) => text::characters(lexicon.spelling(word)).count().into(),
            (Len, [list]) => list.list(name, lexicon)?.len().into(),
            (Sum, [list]) => sum(list.list(name, lexicon)?, lexicon, watch)?,
            (Count, [list, x]) => {
                let entries = list.list(name, lexicon)?.iter();
                entries.filter(|entry| entry.equals(x)).count().into()
            }
            (Find, [list, x]) => {
                let offset = list.list(name, lexicon)?.position(x);
                offset.map_or(0, |offset| offset + 1).into()
            }
            (Sort, [list]) => {
                let mut entries = list.list(name, lexicon)?.to_vec();
                sort(&mut entries, lexicon, watch)?;
                return List::new(entries).map(Datum::List);
            }
            (Top | Bottom, [list, count]) => {
                let mut entries = list.list(name, lexicon)?.to_vec();
                sort(&mut entries, lexicon, watch)?;
                let count = count.count(name, lexicon)?.min(entries.len() as u64) as usize;
                let start = if self == Top {
                    entries.len() - count
                } else {
                    0
                };
                return List::new(entries[start..start + count].to_vec()).map(Datum::List);
            }
            (Subsets, [list]) => {
                let mut entries = list.list(name, lexicon)?.to_vec();
                sort(&mut entries, lexicon, watch)?;
                return subsets(&entries, lexicon);
            }
            (Even | Odd, [n]) => {
                let whole = number(n)?.to_whole();
                let whole = whole.ok_or_else(|| n.unfit(name, "a whole number", lexicon))?;
                return Ok(Datum::Bool((whole % 2 == 0) == (self == Even)));
            }
            (Prime, [n]) => return is_prime(n.whole(name, lexicon)?).map(Datum::Bool),
            (If, [condition, a, b]) => {
                return Ok(if condition.truth(lexicon)? { a } else { b }.clone());
            }
            (Without, [list, x]) => return without(list.list(name, lexicon)?, x),
            (Percent, [x]) => return lexicon.text(&percent(&number(x)?)?).map(Datum::Text),
            _ => return Err(wrong_count(name, arguments.len())),
        };
        result
            .no_better_than(worst_precision(arguments))
            .map(Datum::Number)
    }
}

pub(super) fn wrong_count(function: &str, given: usize) -> Error {
    error!("`{function}` cannot take {}", text::counted(given, "value"))
}

/// The worst precision among the numbers. It does not look inside lists.
#[inline]
fn worst_precision<T>(data: &[Datum<T>]) -> Precision {
    let precisions = data.iter().map(|datum| match datum {
        Datum::Number(number) => number.precision(),
        _ => Precision::Exact,
    });
    precisions.max().unwrap_or_default()
}

/// The number that is furthest to one `side`, among several or among those of one list.
fn extreme<T: Clone + Eq>(
    name: &str,
    side: Ordering,
    arguments: &[Datum<T>],
    lexicon: &impl Lexicon<T>,
) -> Result<Real> {
    let candidates = match arguments {
        [only] => only.list(name, lexicon)?,
        several => several,
    };
    let Some((first, others)) = candidates.split_first() else {
        return Err(error!("an empty list has no `{name}`"));
    };

    let mut best = first.number(name, lexicon)?;
    for other in others {
        let other = other.number(name, lexicon)?;
        if other.compare(&best) == side {
            best = other;
        }
    }
    best.no_better_than(worst_precision(candidates))
}

fn sum<T: Clone + Eq>(
    list: &List<T>,
    lexicon: &impl Lexicon<T>,
    watch: &dyn Watch,
) -> Result<Real> {
    let mut sum = Real::ZERO;
    for entry in list.iter() {
        sum = sum.plus(&entry.number("sum", lexicon)?)?;
        // Only long fractions make it slow.
        if sum.to_small_fraction().is_none() {
            watch.poll()?;
        }
    }
    Ok(sum)
}

/// The standard sort cannot be interrupted, so a long list is first split at its medians.
fn sort<T>(entries: &mut [Datum<T>], lexicon: &impl Lexicon<T>, watch: &dyn Watch) -> Result<()> {
    let order = |left: &Datum<T>, right: &Datum<T>| sorting_order(left, right, lexicon);
    if entries.len() <= SORTED_AT_ONCE {
        entries.sort_unstable_by(order);
        return Ok(());
    }

    watch.poll()?;
    let (lower, _, upper) = entries.select_nth_unstable_by(entries.len() / 2, order);
    sort(lower, lexicon, watch)?;
    sort(upper, lexicon, watch)
}

/// Numbers come first, then false and true, then texts by code point, then lists entry by entry.
pub fn sorting_order<T>(left: &Datum<T>, right: &Datum<T>, lexicon: &impl Lexicon<T>) -> Ordering {
    let rank = |datum: &Datum<T>| match datum {
        Datum::Number(_) => 0,
        Datum::Bool(_) => 1,
        Datum::Text(_) => 2,
        Datum::List(_) => 3,
    };

    match (left, right) {
        (Datum::Number(left), Datum::Number(right)) => left.cmp(right),
        (Datum::Bool(left), Datum::Bool(right)) => left.cmp(right),
        (Datum::Text(left), Datum::Text(right)) => {
            lexicon.spelling(left).cmp(lexicon.spelling(right))
        }
        (Datum::List(left), Datum::List(right)) => zip(left.iter(), right.iter())
            .map(|(left, right)| sorting_order(left, right, lexicon))
            .find(|order| order.is_ne())
            .unwrap_or(left.len().cmp(&right.len())),
        _ => rank(left).cmp(&rank(right)),
    }
}

fn without<T: Clone + Eq>(list: &List<T>, unwanted: &Datum<T>) -> Result<Datum<T>> {
    let Some(offset) = list.position(unwanted) else {
        return Ok(Datum::List(list.clone()));
    };
    List::new([&list[..offset], &list[offset + 1..]].concat()).map(Datum::List)
}

/// Every different selection from some sorted entries, shortest first.
fn subsets<T: Clone + Eq>(entries: &[Datum<T>], lexicon: &impl Lexicon<T>) -> Result<Datum<T>> {
    let mut selections = vec![Vec::new()];
    let mut size = 0;
    for equal in entries.chunk_by(Datum::equals) {
        let count = selections.len().saturating_mul(equal.len() + 1);
        limits::check("`subsets`", count, limits::SUBSETS, "selections")?;
        for place in 0..selections.len() {
            for taken in 1..=equal.len() {
                let longer = [&selections[place], &equal[..taken]].concat();
                size = checked_size((size + longer.len()) as u64)?;
                selections.push(longer);
            }
        }
    }

    let lists = selections
        .into_iter()
        .map(|it| Ok((it.len(), Datum::List(List::new(it)?))));
    let mut lists = lists.collect::<Result<Vec<_>>>()?;
    lists.sort_unstable_by(|a, b| {
        a.0.cmp(&b.0)
            .then_with(|| sorting_order(&a.1, &b.1, lexicon))
    });
    List::new(lists.into_iter().map(|(_, list)| list).collect()).map(Datum::List)
}

fn is_prime(number: i64) -> Result<bool> {
    if number > limits::PRIME {
        return Err(error!(
            "`prime` tests numbers up to {}",
            text::grouped(limits::PRIME)
        ));
    }
    Ok(number >= 2 && (2..=number.isqrt()).all(|divisor| number % divisor != 0))
}

fn percent(share: &Real) -> Result<String> {
    let size = share.abs()?.no_better_than(Precision::Numeric)?.to_f64();
    let sign = if share.sign().is_lt() { "-" } else { "" };
    Ok(format!("{sign}{}", format::percent(size)))
}
