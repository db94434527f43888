//! `sweep`.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::search::{self, SearchRange};
use super::sweep_report::{Quantity, SweepRow, Swept};
use crate::arithmetic::Real;
use crate::base::error::{Error, Result, error};
use crate::base::number::Number;
use crate::base::{limits, text};
use crate::commands::framework::option::WordOption;
use crate::commands::framework::{Answer, Arg, Call, Command, Handler, Param, WordKind};
use crate::language::{ReportValue, Value};
use crate::output::report::Report;

pub static SWEEP: Command = Command {
    name: "sweep",
    summary: "Ask the same questions for each of some values, and chart the answers",
    params: &[
        Param::SEARCH_VARIABLE,
        Param::required("VALUES", WordKind::Free).repeated(),
        Param::SEARCH_BLOCK,
    ],
    options: &[STEP.spec],
    details: &[
        "VALUES are as in `for`. The block runs on a copy of the session for each one, so it may \
         set a pool or define a rule. Each `odds`, `wait`, `distribution`, `drought`, `collect` \
         or `calc` in it gives a column and a line, unless it is in a `let`.",
    ],
    examples: &[
        "sweep n in 1..13 { odds I within $n --as 7-bag; odds I within $n --as nes }",
        "sweep p in 1%..5% --step 0.5% { weights hit=$p miss=rest; odds hit within 50 }",
    ],
    handler: Handler::Reports(sweep),
};

const STEP: WordOption = WordOption::new(
    "step",
    "S",
    WordKind::Free,
    "Go through a range in steps of S; its ends may then be any numbers",
);

/// One value of the variable.
struct SweepPoint {
    value: Value,
    shown: String,
}

/// The columns so far, by their statement and its turn, since one in a loop gives several answers.
#[derive(Default)]
struct SweepColumns(IndexMap<(String, u64), Quantity>);

fn sweep(call: &mut Call) -> Result<Report> {
    let points = match call.get(STEP) {
        Some(step) => stepped(call.args, step)?,
        None => listed(call)?,
    };
    if points.is_empty() {
        return Err(call.blame_args()(error!(
            "there are no values to go through"
        )));
    }
    search::warn_if_unused(call);

    let total = points.len() as u64;
    let mut columns = SweepColumns::default();
    let mut rows = Vec::with_capacity(points.len());
    let mut answer_count = 0;
    for SweepPoint { value, shown } in points {
        call.host.progress(rows.len() as u64, Some(total))?;
        let across = value.to_real().ok().flatten().map(|number| number.to_f64());
        let answers = columns.arrange(&search::answers(call, value, &shown)?)?;

        answer_count += answers.len();
        limits::check("this sweep", answer_count, limits::SWEEP_ANSWERS, "answers")?;
        rows.push(SweepRow {
            at: shown,
            across,
            answers,
        });
    }

    if columns.0.is_empty() {
        return Err(search::no_answer());
    }
    let swept = Swept {
        variable: call.search().variable().to_owned(),
        quantities: columns.0.into_values().collect(),
        rows,
    };
    Ok(swept.report())
}

impl SweepColumns {
    /// Each answer in its own column, which is added if it is new. A statement that an `if` has
    /// passed over leaves a gap.
    fn arrange(&mut self, answers: &[Answer]) -> Result<Vec<Option<Number>>> {
        let mut turns = FxHashMap::<&str, u64>::default();
        let mut cells = Vec::with_capacity(answers.len());
        for answer in answers {
            let turn = turns.entry(&answer.label).or_default();
            *turn += 1;

            let column = self.0.entry((answer.label.clone(), *turn));
            let place = column.index();
            column.or_insert_with(|| Quantity {
                label: match *turn {
                    1 => answer.label.clone(),
                    later => format!("{} ({})", answer.label, text::ordinal(later)),
                },
                kind: answer.kind,
            });

            cells.resize(cells.len().max(place + 1), None);
            cells[place] = search::number(answer)?;
        }
        Ok(cells)
    }
}

/// The values as `for` has them.
fn listed(call: &Call) -> Result<Vec<SweepPoint>> {
    for word in call.args {
        if SearchRange::read(word).is_ok_and(|range| range.needs_a_step()) {
            return Err(error!(
                "this range needs a step, since its ends are not plain whole numbers"
            )
            .help("add one, such as `--step 1%` or `--step 0.1`")
            .at(word.span));
        }
    }

    let values = call.loop_values(limits::SWEEP_ROWS)?;
    let point = |value: Value| {
        let shown = match &value {
            // A table's row goes by its first field.
            Value::Report(ReportValue::Row(fields)) if let [(_, first), ..] = &fields[..] => {
                first.text(call.host)?
            }
            value => value.text(call.host)?,
        };
        Ok(SweepPoint { value, shown })
    };
    values.into_iter().map(point).collect()
}

/// Each range from its low end, for as many steps as stay within it.
fn stepped(ranges: &[Arg], step_word: &Arg) -> Result<Vec<SweepPoint>> {
    let step = search::real(step_word)?;
    if step.sign().is_le() {
        return Err(error!("`--step` must be above 0").at(step_word.span));
    }

    let mut points = Vec::new();
    for range in ranges {
        let bounds = SearchRange::read(range)?;
        let room = limits::SWEEP_ROWS - points.len();
        for done in 0..count_points(&bounds, &step, room).map_err(range.blame())? {
            let value = bounds.low.plus(&step.times(&done.into())?)?;
            points.push(SweepPoint {
                shown: bounds.notation.write(&value)?,
                value: value.into(),
            });
        }
    }
    Ok(points)
}

fn count_points(bounds: &SearchRange, step: &Real, most: usize) -> Result<usize> {
    let steps = bounds.high.minus(&bounds.low)?.divided_by(step)?.floor()?;
    if steps.sign().is_lt() {
        return Err(error!(
            "a range counts upwards, and this one would count down"
        ));
    }

    match steps.to_i64() {
        Some(steps) if steps < most as i64 => Ok(steps as usize + 1),
        _ => Err(too_many_rows()),
    }
}

fn too_many_rows() -> Error {
    limits::exceeded("this sweep", limits::SWEEP_ROWS, "rows").help("take a larger `--step`")
}
