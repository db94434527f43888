//! Comparisons in a script: exact on numbers, equal or not on texts and lists, and an error between
//! the kinds.

use std::cmp::Ordering;
use std::fmt;

use crate::arithmetic::{Comparison, Datum, Real};
use crate::base::error::{Result, error};
use crate::base::number::format;
use crate::base::text;
use crate::base::watch::Watch;
use crate::language::value::{Phrase, Value, Verbatim};

/// One side of a comparison. A bare word that reads as a number can be either number or text.
#[derive(Clone)]
pub enum Comparand {
    Number(Real),
    /// A number as it was written in the comparison itself, which is meant as one.
    Numeral(Real, Phrase),
    /// A word from a variable that reads as a number, but may be a name or a seed.
    Either(Real, Phrase),
    Text(Phrase),
    List(Datum<Phrase>),
}

impl Comparand {
    /// A held list or sequence is compared by its text, unless `other` is a computed list.
    pub fn new(value: &Value, other: &Value, watch: &dyn Watch) -> Result<Comparand> {
        let value = value.main()?;
        let is_computed_list =
            |value: &Value| matches!(value.main(), Ok(Value::Datum(Datum::List(_))));
        if value.length().is_some() && (is_computed_list(value) || is_computed_list(other)) {
            return value.to_list_datum(watch).map(Comparand::List);
        }

        Ok(match (value, value.to_real()?) {
            _ if value.is_null() => {
                return Err(error!("this is null, which cannot be compared")
                    .help("a drought with no limit has no `max`; test `bounded` first"));
            }
            // One pick from `weights 1..6=1` is a number.
            _ if value
                .as_sequence()
                .is_some_and(|segment| segment.count == 1) =>
            {
                Comparand::new(&Value::word(value.text(watch)?), other, watch)?
            }
            (Value::Word(word), Some(number)) => Comparand::Either(number, word.clone()),
            (_, Some(number)) => Comparand::Number(number),
            (Value::Word(text) | Value::Datum(Datum::Text(text)), None) => {
                Comparand::Text(text.clone())
            }
            (_, None) => Comparand::Text(value.text(watch)?.into()),
        })
    }

    /// The same, given that it was written so in the comparison itself.
    pub fn written_as(self, written: &str) -> Comparand {
        match self {
            Comparand::Number(number) | Comparand::Either(number, _) => {
                Comparand::Numeral(number, written.into())
            }
            other => other,
        }
    }

    /// Its order to `other`. Texts and lists that differ are said to be `Less`.
    pub fn order(&self, comparison: Comparison, other: &Comparand) -> Result<Ordering> {
        use Comparand::{Either, List, Text};

        if let (Some(left), Some(right)) = (self.number(), other.number()) {
            return Ok(left.compare(right));
        }

        let is_equality = matches!(comparison, Comparison::Equal | Comparison::Unequal);
        let unordered = |is_equal| {
            if is_equal {
                Ordering::Equal
            } else {
                Ordering::Less
            }
        };
        let (problem, help) = match (self, other) {
            (Text(left) | Either(_, left), Text(right) | Either(_, right)) if is_equality => {
                return Ok(unordered(left == right));
            }
            (List(left), List(right)) if is_equality => return Ok(unordered(left.equals(right))),
            (Text(_), Text(_)) => ("text has no order", "compare texts with == or !="),
            (List(_), List(_)) => ("lists have no order", "compare lists with == or !="),
            (List(_), _) | (_, List(_)) => (
                "a list cannot be compared with a single value",
                "`x in list` says whether a list has x",
            ),
            _ => (
                "a number cannot be compared with text",
                "write a number bare, and a text in quotes",
            ),
        };
        Err(error!("{problem}: {self} and {other}").help(help))
    }

    fn number(&self) -> Option<&Real> {
        match self {
            Comparand::Number(number)
            | Comparand::Numeral(number, _)
            | Comparand::Either(number, _) => Some(number),
            Comparand::Text(_) | Comparand::List(_) => None,
        }
    }
}

impl From<Datum<Phrase>> for Comparand {
    fn from(datum: Datum<Phrase>) -> Comparand {
        match datum {
            Datum::Number(number) => Comparand::Number(number),
            Datum::Bool(truth) => Comparand::Text(truth.to_string().into()),
            Datum::Text(text) => Comparand::Text(text),
            Datum::List(_) => Comparand::List(datum),
        }
    }
}

impl fmt::Display for Comparand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Comparand::Numeral(_, written) | Comparand::Either(_, written) => {
                f.write_str(&text::excerpt(written))
            }
            Comparand::Number(number) if !number.is_exact() => {
                write!(f, "{} (not exact)", number.to_f64())
            }
            Comparand::Number(number) => match format::fraction(&number.to_fraction(), 16) {
                Some(fraction) => f.write_str(&fraction),
                None if number.to_f64().is_normal() => {
                    f.write_str(&format::rounded(number.to_f64(), 12))
                }
                None => f.write_str(&number.brief()),
            },
            Comparand::Text(text) => write!(f, "\"{}\"", text::excerpt(text)),
            Comparand::List(list) => f.write_str(&list.brief(&Verbatim)),
        }
    }
}
