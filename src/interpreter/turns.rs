//! The values that `for` and a search go through.

use std::ops::{ControlFlow, RangeInclusive};

use crate::arithmetic::{Datum, Real, WholeRange};
use crate::base::error::Result;
use crate::base::host::Host;
use crate::base::limits;
use crate::base::names::too_many_items;
use crate::commands::Arg;
use crate::commands::framework::document::NamedFile;
use crate::language::Value;

/// What one word or expression after `for` stands for.
pub enum Turns {
    /// The entries of a list, a table or a sequence, or else this one value.
    Value(Value),
    /// Whole numbers, which need not be made into a list.
    Numbers(RangeInclusive<i64>),
    /// The lines of a file, the words of a range, or else this one word.
    Word(Arg),
}

impl Turns {
    pub fn of(arg: Arg) -> Turns {
        match arg.lone_value() {
            Some(value @ Value::Datum(Datum::Number(_))) => Turns::Value(value.clone()),
            Some(list) if list.length().is_some() => Turns::Value(list.clone()),
            _ => Turns::Word(arg),
        }
    }

    pub fn counting(range: WholeRange) -> Result<Turns> {
        range.length()?;
        Ok(Turns::Numbers(range.first..=range.last))
    }

    /// Calls `visit` with each value in turn, until it breaks.
    pub fn each<B>(
        &self,
        host: &dyn Host,
        mut visit: impl FnMut(Value) -> Result<ControlFlow<B>>,
    ) -> Result<ControlFlow<B>> {
        let values: Box<dyn Iterator<Item = Value>> = match self {
            Turns::Value(list) if list.length().is_some() => return list.each_entry(host, visit),
            Turns::Value(single) => return visit(single.clone()),
            Turns::Numbers(range) => Box::new(range.clone().map(|it| Real::whole(it).into())),
            Turns::Word(arg) if is_file(arg) => {
                Box::new(lines_of(arg, host)?.into_iter().map(Value::word))
            }
            Turns::Word(arg) if arg.is_quoted() => return visit((*arg.text).into()),
            Turns::Word(arg) => Box::new(arg.spread()?.map(Value::word)),
        };

        for value in values {
            if let ControlFlow::Break(found) = visit(value)? {
                return Ok(ControlFlow::Break(found));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn is_file(arg: &Arg) -> bool {
    arg.bare_places('@').next() == Some(0)
}

/// The file is read whole before the first turn, which may well write to it.
fn lines_of(arg: &Arg, host: &dyn Host) -> Result<Vec<String>> {
    let mut lines = Vec::new();
    if let Some(file) = NamedFile::at(arg, host)? {
        let read = file.each_word(|line| {
            if lines.len() == limits::ITEMS {
                return Err(too_many_items());
            }
            lines.push(line.to_owned());
            Ok(())
        });
        read.map_err(|error| {
            if error.has_remedy() {
                error.help(
                    "a loop takes no options, so put the line in quotes, or start it with `# `",
                )
            } else {
                error
            }
        })?;
    }
    Ok(lines)
}
