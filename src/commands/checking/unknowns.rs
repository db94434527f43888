//! `--vary` and `--try`: the values that `fit` is to find.

use itertools::Itertools;

use crate::arithmetic::{Datum, Real};
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::check::fit::{Domain, Interval, Setting, Unknown};
use crate::commands::calculating::search::{RangeNotation, SearchRange};
use crate::commands::framework::option::RepeatedOption;
use crate::commands::framework::setting::{self, SET};
use crate::commands::framework::{Arg, Call};
use crate::language::Value;

pub const VARY: RepeatedOption = RepeatedOption::new(
    "vary",
    "NAME=LOW..HIGH",
    "Find a remembered value that may be any number in a range",
);
pub const TRY: RepeatedOption = RepeatedOption::new(
    "try",
    "NAME=VALUES",
    "Find one that is among these: 60..80, or 1%,2%,5%",
);

const MOST_UNKNOWNS: usize = 2;

/// A call's unknowns, in the order in which they are written, each with the notation of its values.
pub fn of(call: &Call) -> Result<Vec<(Unknown, RangeNotation)>> {
    let mut unknowns = Vec::new();
    for (option, word) in call.options {
        let read = match option.name {
            name if name == VARY.spec.name => range,
            name if name == TRY.spec.name => list,
            _ => continue,
        };
        if unknowns.len() == MOST_UNKNOWNS {
            let error = error!("`fit` finds at most {MOST_UNKNOWNS} values at a time");
            return Err(error.help("fix the others with `--set`").at(word.span));
        }

        let (name, values) = split(call, word)?;
        let notation = if values.text.contains('%') {
            RangeNotation::Percent
        } else {
            RangeNotation::Plain
        };
        let unknown = Unknown {
            name: name.to_owned(),
            domain: read(call, word, &values).map_err(word.blame())?,
            span: word.span,
        };
        unknowns.push((unknown, notation));
    }

    if unknowns.is_empty() {
        return Err(error!("`fit` needs a value to find").help(
            "name one that the rule remembers, as in `--vary rate=0.1%..2%` or `--try start=60..80`",
        ));
    }
    Ok(unknowns)
}

/// The name before a word's `=`, and the values after it.
fn split<'a>(call: &Call, word: &'a Arg) -> Result<(&'a str, Arg)> {
    let Some((name, _)) = word.text.split_once('=').filter(|it| !it.1.is_empty()) else {
        let error = error!("this needs a name, and the values that it may have").at(word.span);
        return Err(error.help("for example: `--vary rate=0.1%..2%` or `--try start=60..80`"));
    };

    let is_set = |set: &&Arg| set.text.split('=').next() == Some(name);
    if call.get(SET).iter().any(is_set) {
        let error = error!("`{name}` cannot be both set and found");
        return Err(error.help("leave out its `--set`").at(word.span));
    }
    Ok((name.trim(), word.slice(name.len() + 1..word.text.len())))
}

fn range(_: &Call, _: &Arg, values: &Arg) -> Result<Domain> {
    let ends = SearchRange::read(values)?;
    let [first, last] = [&ends.low, &ends.high].map(Real::to_f64);
    if first == last || !(last - first).is_finite() {
        return Err(error!("a range needs two ends that differ, within ±1e308"));
    }
    if values.text.ends_with('%') && first > last && !values.text.contains("%.") {
        let mended = values.text.replacen("..", "%..", 1);
        return Err(error!("only one end of this range is in percent").instead(values.span, mended));
    }
    Ok(Domain::Between(Interval {
        low: first.min(last),
        high: first.max(last),
    }))
}

fn list(call: &Call, word: &Arg, values: &Arg) -> Result<Domain> {
    refuse_spaced_values(call, word)?;
    let given = setting::read_override(call, word)?.value;
    let mut settings = match given.convert(&mut |text| Ok(text.as_str().into()))? {
        Datum::List(entries) => entries.to_vec(),
        _ => written_values(call, values)?,
    };
    limits::check("this list", settings.len(), limits::TRIED_VALUES, "values")?;
    if settings.is_empty() {
        return Err(error!("there are no values to try"));
    }

    if settings.iter().all(|it| matches!(it, Datum::Number(_))) {
        settings.sort_by_cached_key(Datum::as_number);
    }
    Ok(Domain::Among(settings.into_iter().unique().collect()))
}

/// After `for`, spaces part the values. Here all but the first would be taken for the sequence.
fn refuse_spaced_values(call: &Call, word: &Arg) -> Result<()> {
    let is_file = |arg: &Arg| arg.text.starts_with('@');
    let later = call
        .args
        .iter()
        .filter(|arg| arg.span.start > word.span.end);
    let strays = later.take_while(|arg| !is_file(arg)).collect_vec();
    let Some(last) = strays.last().filter(|_| call.args.iter().any(is_file)) else {
        return Ok(());
    };

    let span = word.span.to(last.span);
    let written = call.source.written(span).split_whitespace().collect_vec();
    if written.len() != strays.len() + 1 {
        return Ok(());
    }
    Err(error!("commas part the values of `--try`")
        .instead(span, written.join(","))
        .at(span))
}

/// Values and ranges, with commas between them.
fn written_values(call: &Call, values: &Arg) -> Result<Vec<Setting>> {
    let mut settings = Vec::new();
    for part in values.split_at(values.bare_places(',')) {
        if SearchRange::read(&part).is_ok_and(|range| range.needs_a_step()) {
            return Err(
                error!("`--try` counts through whole numbers, and this range has others")
                    .at(call.invocation.span)
                    .respelling("--try", "--vary"),
            );
        }

        let room = (limits::TRIED_VALUES + 1).saturating_sub(settings.len());
        for word in part.spread()?.take(room) {
            settings.push(Value::word(word).to_datum(call.host)?);
        }
    }
    Ok(settings)
}
