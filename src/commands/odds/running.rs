//! `--running`: the chart of a simulation that settles on the exact answer.

use super::RUNNING;
use crate::base::error::{Result, error};
use crate::base::number::Number;
use crate::commands::framework::{AnswerKind, Call};
use crate::odds::Observations;
use crate::output::report::{Chart, Plot, Report, Series};

/// Gives a report the running chart in place of its own, if the call asks for that.
pub fn with_chart(
    call: &Call,
    report: Report,
    kind: AnswerKind,
    observed: Option<&Observations>,
) -> Result<Report> {
    if !call.get(RUNNING) {
        return Ok(report);
    }
    let Some(observed) = observed else {
        let error = error!("`--running` charts simulated games, and there are none");
        return Err(error.help("add `--simulate 1000`"));
    };

    let history = observed.running.history();
    let points: Vec<_> = history.map(|(games, mean)| (games as f64, mean)).collect();
    let last = points.last().map_or(1.0, |&(games, _)| games);
    let name = "observed".to_owned();
    let mut curves = vec![Series { name, points }];
    if let Some(answer) = report.value.as_ref().and_then(|value| value.to_number()) {
        let name = match answer {
            Number::Exact(_) => "exact",
            _ => "computed",
        };
        curves.push(Series {
            name: name.to_owned(),
            points: vec![(0.0, answer.value()), (last, answer.value())],
        });
    }

    let chart = Chart {
        title: report
            .chart
            .as_ref()
            .map(|chart| chart.title.clone())
            .unwrap_or_default(),
        x_label: "games so far".to_owned(),
        y_label: match kind {
            AnswerKind::Chance => "share",
            AnswerKind::Amount => "mean",
        },
        in_percent: kind == AnswerKind::Chance,
        plot: Plot::Curves(curves),
    };
    Ok(report.drawn_chart(chart))
}
