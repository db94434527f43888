//! What `sweep` and `solve` share: running a block for one value, and reading its answers.

use crate::arithmetic::{Datum, Real};
use crate::base::error::{Error, Result, error};
use crate::base::number::{Number, format};
use crate::base::text;
use crate::commands::framework::option::ANYWAY;
use crate::commands::framework::{Answer, Arg, Call};
use crate::language::Value;
use crate::session::captures::Search;

/// Runs the call's block with its variable at `value`, which is shown as `shown`.
pub fn answers(call: &Call, value: Value, shown: &str) -> Result<Vec<Answer>> {
    let block = call.search();
    let context = || format!("with {} = {}", block.variable(), text::excerpt(shown));
    let mut copy = call.session.clone();
    copy.variables
        .insert_mut(block.variable().to_owned(), value);
    if !call.get(ANYWAY) {
        copy.captures.outdate(&Search {
            variable: block.variable().to_owned(),
            command: call.invocation.span,
        });
    }
    let answers = block.run(copy);
    answers.map_err(|error| error.within(context()))
}

pub fn no_answer() -> Error {
    error!("this block gives no answer").help(
        "an answer comes from `odds`, `wait`, `distribution`, `drought`, `collect` or `calc`, \
         outside a `let`",
    )
}

/// An answer's number. There is none for what is infinite or unknown.
pub fn number(answer: &Answer) -> Result<Option<Number>> {
    match &answer.value {
        value if value.is_null() => Ok(None),
        Value::Datum(Datum::Bool(truth)) => Ok(Some(Number::Exact(u8::from(*truth).into()))),
        value if let Some(number) = value.to_number() => Ok(Some(number)),
        _ => Err(error!("this answer is not a number").at(answer.span)),
    }
}

pub fn refuse_unused_variable(call: &Call) -> Result<()> {
    let block = call.search();
    if block.uses_variable() {
        return Ok(());
    }
    let error = error!("the block never uses `${}`", block.variable());
    call.doubt(error.help(
        "a rule, pool or weights that should change with it must be defined inside the block",
    ))
}

/// `LOW..HIGH`, with any numbers for its ends.
pub struct SearchRange {
    pub low: Real,
    pub high: Real,
    pub notation: RangeNotation,
}

impl SearchRange {
    pub fn read(word: &Arg) -> Result<SearchRange> {
        let Some([low, high]) = word.range_ends() else {
            return Err(error!("`{}` is not a range", text::excerpt(&word.text))
                .help("write its two ends, as in 1..60 or 0.1%..5%")
                .at(word.span));
        };

        let is_percent = low.text.ends_with('%') || high.text.ends_with('%');
        Ok(SearchRange {
            low: real(&low)?,
            high: real(&high)?,
            notation: if is_percent {
                RangeNotation::Percent
            } else {
                RangeNotation::Plain
            },
        })
    }

    /// Whether it is no range of plain whole numbers, which a loop could count through.
    pub fn needs_a_step(&self) -> bool {
        let has_a_fraction = self.low.to_whole().is_none() || self.high.to_whole().is_none();
        has_a_fraction || self.notation == RangeNotation::Percent
    }
}

pub fn real(word: &Arg) -> Result<Real> {
    Real::from_number(&word.number()?).map_err(word.blame())
}

/// How the values of a search's variable are shown, which is as they were written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RangeNotation {
    Plain,
    Percent,
}

impl RangeNotation {
    /// The significant digits of a value that is not exact.
    const DIGITS: usize = 10;

    pub fn write(self, value: &Real) -> Result<String> {
        let (scaled, unit) = match self {
            RangeNotation::Plain => (value.clone(), ""),
            RangeNotation::Percent => (value.times(&Real::whole(100))?, "%"),
        };

        if scaled.is_exact() {
            return Ok(format!("{scaled}{unit}"));
        }
        Ok(format::significant(&scaled.to_number(), RangeNotation::DIGITS) + unit)
    }
}
