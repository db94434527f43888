//! The items of a rule, and which of them an output is.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::code::{Constant, Program};
use super::machine::Machine;
use super::texts::Texts;
use crate::arithmetic::{Datum, Lexicon, Real};
use crate::base::error::{Result, error};
use crate::base::names::{Item, Names};

pub struct RuleItems {
    pub names: Arc<Names>,
    by_value: FxHashMap<Constant, Item>,
    /// Whether each item can come.
    possible: Vec<bool>,
}

impl RuleItems {
    /// The items for these values, which [`each_entry`] gave. The `retained` ones are items too,
    /// even if they cannot come.
    pub fn new(
        program: &Program,
        possible: &BTreeSet<Constant>,
        retained: &BTreeSet<Constant>,
    ) -> Result<RuleItems> {
        let mut values: Vec<&Constant> = possible.union(retained).collect();
        values.sort_by(|left, right| listing_order(program, left, right));

        let mut names = Names::default();
        let mut by_value = FxHashMap::default();
        for value in values {
            let (item, _) = match value {
                Datum::Text(text) => names.insert(program.texts.spelling(text))?,
                number => names.insert(&number.number("give", &*program.texts)?.to_string())?,
            };
            by_value.insert(value.clone(), item);
        }

        let mut items = RuleItems {
            possible: vec![false; names.count()],
            names: Arc::new(names),
            by_value,
        };
        for value in possible {
            items.possible[items.by_value[value].index()] = true;
        }
        Ok(items)
    }

    pub fn values(&self) -> BTreeSet<Constant> {
        self.by_value.keys().cloned().collect()
    }

    pub fn can_come(&self, item: Item) -> bool {
        self.possible[item.index()]
    }

    /// Calls `visit` with each item of an output.
    #[inline]
    pub fn each(
        &self,
        output: &Constant,
        program: &Program,
        machine: &Machine,
        mut visit: impl FnMut(Item),
    ) -> Result<()> {
        let texts = &*program.texts;
        let visited = each_entry(output, texts, |value| {
            let unlisted = || error!("{} is not among its items", value.described(texts));
            visit(*self.by_value.get(value).ok_or_else(unlisted)?);
            Ok(())
        });
        visited.map_err(|error| machine.fault(program, error))
    }
}

/// Fails for a value that cannot be given.
pub fn check_output(output: &Constant, texts: &Texts) -> Result<()> {
    each_entry(output, texts, |_| Ok(()))
}

/// Calls `visit` with each name and number in an output. A number stands for an item by its value
/// alone, so it is made exact.
#[inline]
pub fn each_entry(
    output: &Constant,
    texts: &Texts,
    mut visit: impl FnMut(&Constant) -> Result<()>,
) -> Result<()> {
    let entries = match output {
        Datum::List(list) => list,
        scalar => std::slice::from_ref(scalar),
    };
    for entry in entries {
        match entry {
            Datum::Number(number) if !number.is_exact() => {
                visit(&Real::exact(number.to_fraction())?.into())?;
            }
            Datum::Text(text) if texts.spelling(text).is_empty() => {
                return Err(error!("an empty text cannot name an item"));
            }
            Datum::Number(_) | Datum::Text(_) => visit(entry)?,
            Datum::Bool(_) => {
                let error = entry.unfit("give", "a name or a number", texts);
                return Err(error.help("write `if ... { give yes } else { give no }`"));
            }
            Datum::List(_) => {
                let error = output.unfit("give", "a list of names and numbers", texts);
                return Err(error.help("join lists with `+`"));
            }
        }
    }
    Ok(())
}

/// Names as they were written, then names that were made in play, then numbers, then `nothing`.
fn listing_order(program: &Program, left: &Constant, right: &Constant) -> Ordering {
    // Shorter first puts `level9` before `level10`.
    fn key<'a>(program: &'a Program, value: &'a Constant) -> (u8, usize, &'a str) {
        match value {
            &Datum::Text(text) if text.0 < program.written_texts => (0, text.0 as usize, ""),
            &Datum::Text(text) if text == program.nothing => (3, 0, ""),
            Datum::Text(text) => {
                let spelling = program.texts.spelling(text);
                (1, spelling.len(), spelling)
            }
            _ => (2, 0, ""),
        }
    }

    let by_kind = key(program, left).cmp(&key(program, right));
    by_kind.then_with(|| left.cmp(right))
}
