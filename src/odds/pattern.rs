//! Sets of items, and patterns of them in solution-finder's notation: `T,*,[SZ]p2,[^TI]`.

use itertools::Itertools;
use nom::branch::alt;
use nom::bytes::complete::{is_not, take_while};
use nom::character::complete::{char, digit1, one_of};
use nom::combinator::{consumed, opt, success, value};
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};
use rustc_hash::FxHashSet;

use crate::base::error::{Error, Result, error};
use crate::base::names::{Item, Names};
use crate::base::text;
use crate::randomizer::Partition;

/// What some consecutive draws must be. It has at least one term.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pattern {
    terms: Vec<PatternTerm>,
}

/// `count` different items of a set, in any order.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct PatternTerm {
    items: ItemSet,
    count: usize,
}

impl PatternTerm {
    fn one(item: Item) -> PatternTerm {
        PatternTerm {
            items: ItemSet::of([item]),
            count: 1,
        }
    }
}

/// A term such as `*`, `[^TI]` or `[SZ]p2`, before its names are looked up.
struct WrittenSet<'a> {
    is_negated: bool,
    names: &'a str,
    /// The digits after `p`, or `None` for `!`, which takes them all.
    count: Option<&'a str>,
}

fn written_set(input: &str) -> IResult<&str, WrittenSet<'_>, ()> {
    let negation = opt(char('^')).map(|caret| caret.is_some());
    let names = take_while(|c| c != ']' && c != '[');
    let bracketed = delimited(char('['), (negation, names), char(']'));
    let star = value((true, ""), char('*'));
    let count = alt((
        preceded(one_of("pP"), digit1).map(Some),
        value(None, char('!')),
        success(Some("1")),
    ));

    let mut set = (alt((star, bracketed)), count).map(|((is_negated, names), count)| WrittenSet {
        is_negated,
        names,
        count,
    });
    set.parse(input)
}

/// The items in a run of names: one whole name, names parted by spaces or commas, or single
/// characters.
fn items(run: &str, names: &Names, owner: &str) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for part in run.split([',', '|']).map(str::trim) {
        let part = part
            .strip_prefix(['"', '\''])
            .and_then(|rest| rest.strip_suffix(['"', '\'']))
            .unwrap_or(part);
        let words: Vec<&str> = match names.find(part) {
            Some(_) => vec![part],
            None if are_letters(names) => {
                part.split_whitespace().flat_map(text::characters).collect()
            }
            None => part.split_whitespace().collect(),
        };

        for word in words {
            items.push(names.require(word, owner)?);
        }
    }
    Ok(items)
}

/// Whether each name is one character, but for the `nothing` that a rule may deal.
fn are_letters(names: &Names) -> bool {
    let is_letter = |name: &str| name == "nothing" || text::characters(name).count() == 1;
    names.are_single_characters()
        || (names.find("nothing").is_some() && names.iter().all(is_letter))
}

/// The items of a run that stands outside brackets, where only commas separate names.
fn run_of_items(run: &str, names: &Names, owner: &str) -> Result<Vec<Item>> {
    let found = items(run, names, owner)?;
    let is_separator = |c: char| c.is_whitespace() || c == '|';
    if found.len() == 1 || !run.trim().contains(is_separator) {
        return Ok(found);
    }

    let each: Vec<&str> = found.iter().map(|&item| &names[item]).collect();
    let (in_order, either) = (each.join(","), each.join(" or "));
    let help = format!("write `{in_order}` for one after the other, or `{either}` for either");
    Err(error!("the items of a pattern are joined with commas").help(help))
}

impl Pattern {
    /// These very pieces, in this order.
    pub fn exactly(pieces: &[Item]) -> Pattern {
        Pattern {
            terms: pieces.iter().copied().map(PatternTerm::one).collect(),
        }
    }

    /// One draw, which is any of these items.
    pub fn one_of(items: ItemSet) -> Pattern {
        Pattern {
            terms: vec![PatternTerm { items, count: 1 }],
        }
    }

    /// A match of each of some patterns, one directly after another. There is at least one.
    pub fn concat(patterns: impl IntoIterator<Item = Pattern>) -> Pattern {
        let terms = patterns.into_iter().flat_map(|pattern| pattern.terms);
        Pattern {
            terms: terms.collect(),
        }
    }

    /// The number of draws in a match.
    pub fn length(&self) -> u64 {
        self.terms.iter().map(|term| term.count as u64).sum()
    }

    /// The items that match, if a match is a single draw.
    pub fn as_set(&self) -> Option<&ItemSet> {
        (self.length() == 1).then(|| &self.terms[0].items)
    }

    /// Reads a pattern over the `names` of the randomizer `owner`.
    pub fn parse(pattern: &str, names: &Names, owner: &str) -> Result<Pattern> {
        if let Some(item) = names.find(pattern) {
            return Ok(Pattern::exactly(&[item]));
        }

        let mut terms = Vec::new();
        let mut rest = pattern.trim();
        loop {
            if let Ok((after, (written, set))) = consumed(written_set).parse(rest) {
                let place = format!("in `{}`", text::excerpt(written));
                let term = set.term(names, owner);
                terms.push(term.map_err(|error| error.within(place))?);
                rest = after.trim_start();
            } else {
                let parsed: IResult<_, _, ()> = is_not(",[]*").parse(rest);
                let (after, run) = parsed.map_err(|_| malformed(pattern, rest))?;
                let items = run_of_items(run, names, owner)?;
                terms.extend(items.into_iter().map(PatternTerm::one));
                rest = after.trim_start();
            }

            match rest {
                "" if terms.is_empty() => return Err(malformed(pattern, rest)),
                "" => return Ok(Pattern { terms }),
                _ => rest = rest.strip_prefix(',').unwrap_or(rest).trim_start(),
            }
        }
    }

    /// The items that it asks for by name.
    pub fn named(&self) -> impl Iterator<Item = Item> {
        let named = self.terms.iter().flat_map(|term| term.items.named());
        named.copied()
    }

    /// Each term's items, and the number of different ones that it takes.
    pub(super) fn terms(&self) -> impl Iterator<Item = (&ItemSet, usize)> {
        self.terms.iter().map(|term| (&term.items, term.count))
    }

    /// `partition`, split by the terms that allow an item. One that must differ from others in its
    /// term gets a class of its own.
    pub(super) fn refine(&self, mut partition: Partition) -> Partition {
        for term in self.terms.iter().collect::<FxHashSet<_>>() {
            let own_class = |item| (term.count > 1).then_some(item);
            partition = partition.split(|item| term.items.contains(item).then(|| own_class(item)));
        }
        partition
    }
}

impl WrittenSet<'_> {
    fn term(&self, names: &Names, owner: &str) -> Result<PatternTerm> {
        let mut listed = items(self.names, names, owner)?;
        listed.sort_unstable();
        if let Some(pair) = listed.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(error!("{} is listed twice", &names[pair[0]]));
        }

        let (choices, items) = if self.is_negated {
            (names.count() - listed.len(), ItemSet::all_but(listed))
        } else {
            (listed.len(), ItemSet::of(listed))
        };
        if choices == 0 {
            return Err(error!("no item is left to choose from"));
        }

        let Some(digits) = self.count else {
            let count = choices;
            return Ok(PatternTerm { items, count });
        };
        match digits.parse() {
            Ok(count) if (1..=choices).contains(&count) => Ok(PatternTerm { items, count }),
            _ => {
                let items = text::counted(choices, "item");
                let error = error!("`p{digits}` cannot be taken from {items}");
                Err(error.help(format!("the number after `p` may be 1 to {choices} here")))
            }
        }
    }
}

fn malformed(pattern: &str, rest: &str) -> Error {
    let spot = match rest {
        "" => "its end".to_owned(),
        _ => format!("`{}`", text::excerpt(rest)),
    };
    let pattern = text::excerpt(pattern);
    error!("the pattern `{pattern}` is malformed at {spot}")
        .help("join terms such as T, *, [SZ], [^TI], [SZ]p2, *p4 and [SZLJ]! with commas")
}

/// A set of items. One that leaves out only a few is as small as one that holds only a few.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ItemSet {
    /// In order, each once.
    listed: Vec<Item>,
    is_complement: bool,
}

impl ItemSet {
    /// Just these items.
    pub fn of(items: impl IntoIterator<Item = Item>) -> ItemSet {
        ItemSet {
            listed: items.into_iter().sorted_unstable().dedup().collect(),
            is_complement: false,
        }
    }

    /// Every item other than these.
    pub fn all_but(items: impl IntoIterator<Item = Item>) -> ItemSet {
        ItemSet {
            is_complement: true,
            ..ItemSet::of(items)
        }
    }

    /// Every item that it does not contain.
    pub fn complement(mut self) -> ItemSet {
        self.is_complement = !self.is_complement;
        self
    }

    pub fn contains(&self, item: Item) -> bool {
        self.listed.binary_search(&item).is_ok() != self.is_complement
    }

    /// The items that it holds by name, which is none if it names only those that it leaves out.
    pub fn named(&self) -> &[Item] {
        if self.is_complement {
            &[]
        } else {
            &self.listed
        }
    }
}
