//! What expressions work on: numbers, truths, texts and lists.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::lexicon::Lexicon;
use super::real::Real;
use crate::base::error::{Error, Result, error};
use crate::base::{limits, quoting, text};

/// A long number counts against a list's limit as one entry for each so many bits.
const BITS_PER_ENTRY: usize = 256;
/// The entries of a list that a message shows.
const BRIEF_ENTRIES: usize = 12;

/// A value whose texts are of type `T`, so that a rule can intern them.
///
/// `==` is identity, as a model's state needs. What the language calls equal is [`Datum::equals`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Datum<T> {
    Number(Real),
    Bool(bool),
    Text(T),
    List(List<T>),
}

impl<T: Clone + Eq> Datum<T> {
    /// Whether the two are equal. Precision does not matter, and a number is never a text.
    #[inline]
    pub fn equals(&self, other: &Datum<T>) -> bool {
        match (self, other) {
            (Datum::Number(left), Datum::Number(right)) => left.compare(right).is_eq(),
            (Datum::Text(left), Datum::Text(right)) => left == right,
            (Datum::List(left), Datum::List(right)) => left.equals(right),
            _ => match (self.as_number(), other.as_number()) {
                (Some(left), Some(right)) => left.compare(&right).is_eq(),
                _ => false,
            },
        }
    }

    /// Its value in arithmetic, where true is 1 and false is 0.
    #[inline]
    pub fn as_number(&self) -> Option<Real> {
        match self {
            Datum::Number(number) => Some(number.clone()),
            Datum::Bool(truth) => Some(Real::whole((*truth).into())),
            Datum::Text(_) | Datum::List(_) => None,
        }
    }

    /// As [`as_number`](Self::as_number), for an operator or function `user` that needs one.
    #[inline]
    pub fn number(&self, user: &str, lexicon: &impl Lexicon<T>) -> Result<Real> {
        self.as_number()
            .ok_or_else(|| self.unfit(user, "a number", lexicon))
    }

    /// The whole number that `user` needs.
    #[inline]
    pub fn whole(&self, user: &str, lexicon: &impl Lexicon<T>) -> Result<i64> {
        let whole = match self {
            Datum::Number(number) => number.to_i64(),
            Datum::Bool(truth) => Some((*truth).into()),
            Datum::Text(_) | Datum::List(_) => None,
        };
        whole.ok_or_else(|| self.unfit_as_whole(user, lexicon))
    }

    #[cold]
    fn unfit_as_whole(&self, user: &str, lexicon: &impl Lexicon<T>) -> Error {
        match self.as_number().and_then(|number| number.to_whole()) {
            Some(_) => self.unfit(user, "a number within ±9e18", lexicon),
            None => self.unfit(user, "a whole number", lexicon),
        }
    }

    /// The count, 0 or more, that `user` needs.
    pub fn count(&self, user: &str, lexicon: &impl Lexicon<T>) -> Result<u64> {
        u64::try_from(self.whole(user, lexicon)?)
            .map_err(|_| self.unfit(user, "a count of 0 or more", lexicon))
    }

    /// The list that `user` needs.
    #[inline]
    pub fn list(&self, user: &str, lexicon: &impl Lexicon<T>) -> Result<&List<T>> {
        match self {
            Datum::List(list) => Ok(list),
            _ => Err(self.unfit(user, "a list", lexicon)),
        }
    }

    /// Whether it holds, as a condition.
    #[inline]
    pub fn truth(&self, lexicon: &impl Lexicon<T>) -> Result<bool> {
        match self {
            Datum::Bool(truth) => Ok(*truth),
            _ => Err(
                error!("{} is neither true nor false", self.described(lexicon))
                    .help("compare it with ==, !=, <, <=, > or >="),
            ),
        }
    }

    /// `-x`.
    pub fn negated(&self, lexicon: &impl Lexicon<T>) -> Result<Datum<T>> {
        self.number("-", lexicon)?.negated().map(Datum::Number)
    }

    /// `list[index]`: one entry, or an entry for each of a list of places.
    #[inline]
    pub fn index(&self, index: &Datum<T>, lexicon: &impl Lexicon<T>) -> Result<Datum<T>> {
        let list = self.list("[ ]", lexicon)?;
        let Datum::List(places) = index else {
            return list.entry(index.whole("[ ]", lexicon)?).cloned();
        };

        let mut entries = Vec::new();
        for place in places.iter() {
            let place = place.whole("[ ]", lexicon)?;
            if place <= list.len() as i64 {
                entries.push(list.entry(place)?.clone());
            }
        }
        List::new(entries).map(Datum::List)
    }

    /// `let list[i][j] = entry`, for the places `[i, j]`. With no places, it is replaced whole.
    pub fn assign(
        &mut self,
        places: &[Datum<T>],
        entry: Datum<T>,
        lexicon: &impl Lexicon<T>,
    ) -> Result<()> {
        let Some((place, deeper)) = places.split_first() else {
            *self = entry;
            return Ok(());
        };
        let Datum::List(list) = self else {
            return Err(self.unfit("[ ]", "a list", lexicon));
        };

        let place = place.whole("[ ]", lexicon)?;
        if deeper.is_empty() {
            return list.set(place, entry);
        }
        let mut changed = list.entry(place)?.clone();
        changed.assign(deeper, entry, lexicon)?;
        list.set(place, changed)
    }

    /// As it would be written in an expression, `[S, "7-bag", 1.5]`, up to about `most` entries.
    pub fn literal(&self, most: usize, lexicon: &impl Lexicon<T>) -> String {
        let list = match self {
            Datum::Number(number) => return number.brief(),
            Datum::Bool(truth) => return truth.to_string(),
            Datum::Text(name) => return as_literal(&text::excerpt(lexicon.spelling(name))),
            Datum::List(list) => list,
        };

        let mut entries = Vec::new();
        let mut room = most;
        for entry in list.iter() {
            if room == 0 {
                entries.push("...".to_owned());
                break;
            }
            entries.push(entry.literal(room, lexicon));
            room = room.saturating_sub(entry.size());
        }
        format!("[{}]", entries.join(", "))
    }

    /// Its [`literal`](Self::literal), cut short for a message.
    pub fn brief(&self, lexicon: &impl Lexicon<T>) -> String {
        self.literal(BRIEF_ENTRIES, lexicon)
    }

    /// For a sentence: `3`, `the text "S"`, `the list [1, 2]`.
    pub fn described(&self, lexicon: &impl Lexicon<T>) -> String {
        match self {
            Datum::Number(_) | Datum::Bool(_) => self.brief(lexicon),
            Datum::Text(name) => format!("the text \"{}\"", text::excerpt(lexicon.spelling(name))),
            Datum::List(_) => format!("the list {}", self.brief(lexicon)),
        }
    }

    /// The error of giving this to `user`, which needs something else.
    #[cold]
    pub fn unfit(&self, user: &str, needed: &str, lexicon: &impl Lexicon<T>) -> Error {
        error!("`{user}` needs {needed}, not {}", self.described(lexicon))
    }
}

impl<T> Datum<T> {
    /// What it counts for against the limit of a list, or any other budget of memory.
    #[inline]
    pub fn size(&self) -> usize {
        match self {
            Datum::Number(number) => 1 + number.bits() / BITS_PER_ENTRY,
            Datum::Bool(_) | Datum::Text(_) => 1,
            Datum::List(list) => 1 + list.0.size,
        }
    }

    fn depth(&self) -> usize {
        match self {
            Datum::List(list) => list.0.depth,
            _ => 0,
        }
    }

    /// The same, with its texts in another type.
    pub fn convert<U>(&self, convert: &mut impl FnMut(&T) -> Result<U>) -> Result<Datum<U>> {
        Ok(match self {
            Datum::Number(number) => Datum::Number(number.clone()),
            Datum::Bool(truth) => Datum::Bool(*truth),
            Datum::Text(text) => Datum::Text(convert(text)?),
            Datum::List(list) => {
                let entries = list.iter().map(|entry| entry.convert(convert));
                Datum::List(List::new(entries.collect::<Result<_>>()?)?)
            }
        })
    }
}

impl<T> From<Real> for Datum<T> {
    #[inline]
    fn from(number: Real) -> Datum<T> {
        Datum::Number(number)
    }
}

/// A text bare, if an expression would read it as a name, or else in quotes.
fn as_literal(text: &str) -> String {
    let is_name = text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || c == '_');
    let is_boolean = text.to_ascii_lowercase().parse::<bool>().is_ok();
    if is_name && !is_boolean {
        text.to_owned()
    } else {
        quoting::quoted(text)
    }
}

/// A list within the limits on size and nesting. A clone shares its entries until one changes.
#[derive(Clone, Debug)]
pub struct List<T>(Arc<ListBody<T>>);

#[derive(Clone, Debug)]
struct ListBody<T> {
    entries: Vec<Datum<T>>,
    /// The sum of the entries' sizes. A shared list counts each time, since a walk visits it so.
    size: usize,
    /// At least the depth of its nesting, which is 1 for a flat list.
    depth: usize,
}

impl<T> List<T> {
    pub fn new(entries: Vec<Datum<T>>) -> Result<List<T>> {
        let size = entries.iter().map(|entry| entry.size() as u64).sum();
        let depth = 1 + entries.iter().map(Datum::depth).max().unwrap_or(0);
        check_depth(depth)?;
        Ok(List::measured(entries, checked_size(size)?, depth))
    }

    fn measured(entries: Vec<Datum<T>>, size: usize, depth: usize) -> List<T> {
        List(Arc::new(ListBody {
            entries,
            size,
            depth,
        }))
    }

    /// The entry at a place that is counted from 1.
    #[inline]
    pub fn entry(&self, place: i64) -> Result<&Datum<T>> {
        Ok(&self[offset(place, self.len() as u64)? as usize])
    }

    /// What its entries count for against its limit.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// Whether another list holds the same entries, so that this one takes no memory.
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }
}

impl<T: Clone + Eq> List<T> {
    /// Replaces the entry at a place that is counted from 1.
    pub fn set(&mut self, place: i64, entry: Datum<T>) -> Result<()> {
        let offset = offset(place, self.len() as u64)? as usize;
        let size = checked_size((self.0.size - self[offset].size() + entry.size()) as u64)?;
        let depth = self.0.depth.max(1 + entry.depth());
        check_depth(depth)?;

        let list = Arc::make_mut(&mut self.0);
        list.entries[offset] = entry;
        list.size = size;
        list.depth = depth;
        Ok(())
    }

    /// `list[first..last]`, which stops at the list's end.
    pub fn slice(&self, first: i64, last: i64) -> Result<List<T>> {
        let offsets = slice_offsets(first, last, self.len() as u64)?;
        List::new(self[offsets.start as usize..offsets.end as usize].to_vec())
    }

    /// The offset of the first entry that equals `wanted`.
    pub fn position(&self, wanted: &Datum<T>) -> Option<usize> {
        self.iter().position(|entry| entry.equals(wanted))
    }

    /// Adds the entries of `other` at its end.
    pub fn append(&mut self, other: &List<T>) -> Result<()> {
        let Some(list) = Arc::get_mut(&mut self.0) else {
            *self = self.joined(other)?;
            return Ok(());
        };

        list.size = checked_size((list.size + other.0.size) as u64)?;
        list.depth = list.depth.max(other.0.depth);
        list.entries.extend_from_slice(other);
        Ok(())
    }

    pub(super) fn joined(&self, other: &List<T>) -> Result<List<T>> {
        let size = checked_size((self.0.size + other.0.size) as u64)?;
        let depth = self.0.depth.max(other.0.depth);
        Ok(List::measured(
            [&self[..], &other[..]].concat(),
            size,
            depth,
        ))
    }

    pub(super) fn repeated(&self, times: u64) -> Result<List<T>> {
        checked_size(times.saturating_mul(self.0.size as u64))?;
        let length = (times * self.len() as u64) as usize;

        let mut entries = Vec::with_capacity(length);
        entries.extend(self.iter().cycle().take(length).cloned());
        List::new(entries)
    }

    fn equals(&self, other: &List<T>) -> bool {
        self.len() == other.len() && self.iter().zip(other.iter()).all(|(a, b)| a.equals(b))
    }
}

impl<T> Deref for List<T> {
    type Target = [Datum<T>];

    #[inline]
    fn deref(&self) -> &[Datum<T>] {
        &self.0.entries
    }
}

impl<T: PartialEq> PartialEq for List<T> {
    fn eq(&self, other: &List<T>) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self[..] == other[..]
    }
}

impl<T: Eq> Eq for List<T> {}

impl<T: Hash> Hash for List<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self[..].hash(state);
    }
}

impl<T: PartialOrd> PartialOrd for List<T> {
    fn partial_cmp(&self, other: &List<T>) -> Option<Ordering> {
        self[..].partial_cmp(&other[..])
    }
}

impl<T: Ord> Ord for List<T> {
    fn cmp(&self, other: &List<T>) -> Ordering {
        self[..].cmp(&other[..])
    }
}

/// The offset of a place, counted from 1, among `length` entries.
#[inline]
pub fn offset(place: i64, length: u64) -> Result<u64> {
    if (1..=length as i64).contains(&place) {
        return Ok(place as u64 - 1);
    }

    let help = match length {
        0 => "the list is empty".to_owned(),
        _ => format!("its entries are numbered 1 to {length}"),
    };
    Err(error!("there is no entry {place}").help(help))
}

/// The offsets of the places `first..last` among `length` entries, as far as there are any.
pub fn slice_offsets(first: i64, last: i64, length: u64) -> Result<Range<u64>> {
    let last = last.min(length as i64);
    if last < first {
        return Ok(0..0);
    }
    Ok(offset(first, length)?..last as u64)
}

/// Fails if a list may not be so large.
pub fn checked_size(size: u64) -> Result<usize> {
    limits::check("this list", size, limits::ITEMS as u64, "entries")?;
    Ok(size as usize)
}

pub fn check_depth(depth: usize) -> Result<()> {
    limits::check("this list", depth, limits::NESTING, "levels of nesting")
}
