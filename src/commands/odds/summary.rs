//! The parts that the answers share.

use std::rc::Rc;

use crate::arithmetic::Real;
use crate::base::number::{Number, Precision, format};
use crate::base::text;
use crate::base::work::Work;
use crate::language::question::figure;
use crate::language::{Table, Value};
use crate::odds::{Distribution, HeavyTail, Maximum, Observations, ValueChance};
use crate::output::report::{Report, Style, line};

const SCREEN_WIDTH: usize = 80;
/// The fields of the values that half, 90% and 99% of games do not exceed, and those shares.
const POINTS: [(&str, &str); 3] = [("p50", "half"), ("p90", "90%"), ("p99", "99%")];

/// Gives a number on a line of its own. `reading` is how it is written.
pub fn with_answer(report: Report, reading: String, number: &Number) -> Report {
    report
        .line(Style::Strong.of(reading))
        .notes(fraction_lines(number))
}

/// A fraction that is too long for the answer's own line, if it fits one or two more.
fn fraction_lines(number: &Number) -> Vec<String> {
    let fits = |line: &str| line.len() < SCREEN_WIDTH;
    let Some(fraction) = format::long_fraction(number) else {
        return Vec::new();
    };
    if fits(&fraction) {
        return vec![fraction];
    }

    let parts = fraction.split_inclusive('/');
    if !parts.clone().all(fits) {
        return Vec::new();
    }
    parts.map(str::to_owned).collect()
}

/// What a table of such numbers cannot show of their method.
pub fn method_note(number: &Number) -> Option<String> {
    match number {
        Number::Exact(_) => None,
        Number::FromSimulated(_) => Some("Worked out from a simulated number.".to_owned()),
        Number::Numeric(_) => Some("Computed in floating point.".to_owned()),
        Number::Simulated { trials, .. } => Some(format!(
            "Simulated in {}; the margins hold 99 times in 100.",
            text::counted(trials, "trial")
        )),
    }
}

/// What made a question too large to solve, and what would make it smaller, if it was simulated.
pub fn obstacle_note(work: &Work) -> Option<String> {
    let obstacle = work.obstacle()?;
    let remedy = obstacle
        .advice()
        .map(|remedy| format!(" For a smaller problem, {remedy}."));
    Some(format!(
        "It was simulated, as {}.{}",
        obstacle.message(),
        remedy.unwrap_or_default()
    ))
}

/// How a distribution's margins are to be read, if it has any.
pub fn simulation_note(distribution: &Distribution) -> Option<String> {
    let number = distribution.mean.as_ref().unwrap_or(&distribution.ever);
    method_note(number).filter(|_| matches!(number, Number::Simulated { .. }))
}

/// The column and the legend of a chart's series of simulated games.
pub fn observed_series(observed: &Observations) -> (&'static str, String) {
    let games = text::counted(observed.games, "game");
    ("observed", format!("in {games}"))
}

/// A line with a name before it.
pub fn with_fact(report: Report, name: &str, fact: String) -> Report {
    report.prose(line![Style::Strong.of(format!("{name:<11}")), fact])
}

/// The fields `bounded` and `max`.
pub fn bounds(max: &Maximum) -> (Value, Value) {
    match max {
        Maximum::Is(max) => (true.into(), Value::plain(max)),
        Maximum::Unbounded => (false.into(), Value::NULL),
        Maximum::Unknown => (Value::NULL, Value::NULL),
    }
}

/// The longest drought in words, if it is known.
pub fn longest(max: &Maximum) -> Option<String> {
    match max {
        Maximum::Is(longest) => Some(figure(longest)),
        Maximum::Unbounded => Some("no limit".to_owned()),
        Maximum::Unknown => None,
    }
}

/// Adds the fields from `mean` to `max`.
pub fn with_fields(report: Report, distribution: &Distribution) -> Report {
    let mut report = report
        .main_field("mean", distribution.mean.clone())
        .field("variance", distribution.variance.clone())
        .field("deviation", distribution.deviation());
    report.distribution = Some(Rc::new(distribution.clone()));
    for ((key, _), point) in POINTS.iter().zip(&distribution.points) {
        report = report.field(key, point.as_ref().map(Value::plain));
    }

    let (bounded, max) = bounds(&distribution.max);
    report
        .field("points_method", points_precision(distribution).name())
        .field("bounded", bounded)
        .field("max", max)
}

/// How far the least trusted of the points can be trusted.
fn points_precision(distribution: &Distribution) -> Precision {
    let is_simulated = |row: &&ValueChance| row.chance.precision() == Precision::Simulated;
    let of_rows = distribution
        .rows
        .first()
        .filter(is_simulated)
        .map(|_| Precision::Simulated);
    let of_points = distribution.points.iter().flatten().map(Real::precision);
    of_points.chain(of_rows).max().unwrap_or_default()
}

/// Adds the fields `rows` and `rest`. The CSV form ends with a row for the rest, if there is any,
/// whose first cell says so and whose second is its chance.
pub fn with_rows(report: Report, rows: Table, rest: Number) -> Report {
    let report = report
        .rows_field("rows", rows.clone())
        .field("rest", rest.clone());
    if rest.value() == 0.0 {
        return report;
    }

    let mut last = vec![Value::NULL; rows.columns.len()];
    last[0] = "rest".into();
    last[1] = rest.into();
    let (columns, height) = (rows.columns.clone(), rows.height);
    report.rows(Table::lazy(columns, height + 1, move |place| {
        if place < height {
            rows.row(place)
        } else {
            last.clone()
        }
    }))
}

/// Adds the lines of the mean, the spread and the points, as far as there are any.
pub fn with_facts(mut report: Report, distribution: &Distribution) -> Report {
    let lacking = distribution.heavy_tail.map(|tail| match tail {
        HeavyTail::Infinite => "none that is finite, as rare games have such large values",
        HeavyTail::Unknown => "not known, as games too rare to follow may decide it",
    });
    for (name, moment) in [
        ("mean", &distribution.mean),
        ("variance", &distribution.variance),
    ] {
        let Some(moment) = moment else {
            if let Some(why) = lacking {
                report = with_fact(report, name, why.to_owned());
            }
            break;
        };
        report = with_fact(report, name, format::amount(moment));
    }

    if let Some(deviation) = distribution.deviation() {
        let written = match deviation {
            // The root of a fraction is seldom one, whatever the method.
            Number::Numeric(_) => format::decimal(&deviation),
            _ => format::amount(&deviation),
        };
        report = with_fact(report, "deviation", written);
    }

    let mut points = Vec::new();
    for ((_, share), point) in POINTS.iter().zip(distribution.points.iter().flatten()) {
        let verb = if points.is_empty() { " are" } else { "" };
        points.push(format!("{share}{verb} at most {}", figure(point)));
    }
    if points.is_empty() {
        return report;
    }
    let mut points = points.join(", ");
    if points_precision(distribution) == Precision::Numeric {
        points += " (numeric)";
    }
    with_fact(report, "points", points)
}
