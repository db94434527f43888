//! `distribution` and `wait`.

use std::rc::Rc;

use super::histogram::{Histogram, Layout};
use super::phrasing::Phrasing;
use super::request::QuestionRequest;
use super::{
    AFTER, ALL, CHART, FROM_ANYWHERE, RUNNING, SIMULATE, WITHIN, comparison, running, summary,
    trial,
};
use crate::arithmetic::Real;
use crate::base::error::{Result, error};
use crate::base::number::format;
use crate::base::text;
use crate::base::work::Work;
use crate::commands::framework::option::{ANYWAY, LABEL};
use crate::commands::framework::setting::{AS, ROUNDS, SET};
use crate::commands::framework::{AnswerKind, Call, Command, Handler, Param, WordKind};
use crate::language::question::{QuestionKind, figure};
use crate::language::{Column, Form, Table, Value};
use crate::odds::{Distribution, Goal, Maximum, Observations, ask};
use crate::output::report::Report;

pub static DISTRIBUTION: Command = Command {
    name: "distribution",
    summary: "The chance of each value of something about the draws",
    params: &[Param::required("QUANTITY", WordKind::Question)],
    options: &[
        WITHIN.spec,
        AFTER.spec,
        FROM_ANYWHERE,
        AS.spec,
        SET.spec,
        ROUNDS.spec,
        SIMULATE.spec,
        RUNNING.spec,
        CHART.spec,
        ALL.spec,
        LABEL.spec,
        ANYWAY.spec,
    ],
    details: &[
        "The quantity is followed by `within N` or `until CONDITION`, and perhaps by `given \
         CONDITION`: see `help questions`. An item or a group stands for how often it is drawn. \
         `A vs B` sets several quantities side by side.",
        "Many values are shown in bins. JSON and CSV have a row for each.",
    ],
    examples: &[
        "distribution sum within 2 --as d6",
        "distribution H within 10 --as coin --simulate 30",
        "distribution hearts until aces --as cards",
        "distribution highest vs lowest within 2 --as d20 --chart at-least",
    ],
    handler: Handler::Computes(|call| comparison::each_side(call, distribution)),
};

pub static WAIT: Command = Command {
    name: "wait",
    summary: "How many draws it takes until something is so",
    params: &[Param::required("CONDITION", WordKind::Question)],
    options: &[
        AFTER.spec,
        FROM_ANYWHERE,
        AS.spec,
        SET.spec,
        ROUNDS.spec,
        SIMULATE.spec,
        RUNNING.spec,
        CHART.spec,
        ALL.spec,
        LABEL.spec,
        ANYWAY.spec,
    ],
    details: &[
        "It counts the draw at which the condition first holds: see `help questions`. If it may \
         never hold, there is no mean, and `ever` is the chance that it does.",
    ],
    examples: &[
        "wait Line",
        "wait I --after I",
        "wait HTH --as coin",
        "wait distinct == 6 --as d6",
    ],
    handler: Handler::Computes(|call| comparison::each_side(call, wait)),
};

/// A distribution, and the words for it.
pub struct DistributionAnswer {
    pub phrasing: Phrasing,
    pub distribution: Rc<Distribution>,
    pub observed: Option<Observations>,
    /// The heading of its values.
    pub heading: String,
}

fn distribution(call: &mut Call) -> Result<Report> {
    if let Some(question) = trial::question(call) {
        return trial::answer(call, question, QuestionKind::Distribution);
    }
    let request = request(call, QuestionKind::Distribution)?;
    let quantity = &request.question.subject;
    let work = Work::new(call.host);
    let distribution = ask::distribution(&request.drawing(), quantity, &work)
        .map_err(|refusal| request.refused(call, refusal))?;

    let answer = DistributionAnswer {
        phrasing: quantity_phrasing(&request),
        distribution: distribution.into(),
        observed: request.observe(call, Goal::Quantity(quantity))?,
        heading: "value".to_owned(),
    };
    Ok(answer.report(call)?.notes(summary::obstacle_note(&work)))
}

fn wait(call: &mut Call) -> Result<Report> {
    if let Some(question) = trial::question(call) {
        return trial::answer(call, question, QuestionKind::Wait);
    }
    let request = request(call, QuestionKind::Wait)?;
    let work = Work::new(call.host);
    let distribution =
        ask::wait(&request.drawing(), &work).map_err(|refusal| request.refused(call, refusal))?;

    let ever = distribution.ever.clone();
    let answer = DistributionAnswer {
        phrasing: wait_phrasing(&request),
        distribution: distribution.into(),
        observed: request.observe(call, Goal::Wait)?,
        heading: format!("{}s", request.step()),
    };
    Ok(answer
        .report(call)?
        .field("ever", ever)
        .notes(summary::obstacle_note(&work)))
}

pub fn quantity_phrasing(request: &QuestionRequest) -> Phrasing {
    request.phrasing(request.question.wording.quantity(&request.question.subject))
}

pub fn wait_phrasing(request: &QuestionRequest) -> Phrasing {
    let goal = request.question.wording.goal(&request.question.subject);
    Phrasing {
        stop: None,
        ..request.phrasing(format!("the number of {}s until {goal}", request.step()))
    }
}

fn request(call: &Call, kind: QuestionKind) -> Result<QuestionRequest> {
    let nothing_asked = || error!("there is no question here").help("see `help questions`");
    QuestionRequest::of(call, kind)?.ok_or_else(nothing_asked)
}

impl DistributionAnswer {
    /// Its report, as the call's options ask for it.
    pub fn report(&self, call: &Call) -> Result<Report> {
        let observed = self.observed.as_ref();
        let mut report = self.plain_report(Layout::of(call)?);
        report.observed = observed.and_then(Observations::mean);
        running::with_chart(call, report, AnswerKind::Amount, observed)
    }

    fn plain_report(&self, layout: Layout) -> Report {
        let (distribution, phrasing) = (&self.distribution, &self.phrasing);
        let report = summary::with_fields(phrasing.opening(), distribution)
            .field("min", distribution.min.as_ref().map(Value::plain));
        let rest = distribution.rest_after(distribution.row_count());
        let mut report = summary::with_rows(report, self.rows(), rest);

        let histogram = Histogram {
            distribution,
            observed: self.observed.as_ref(),
            heading: &self.heading,
            layout,
        };
        let label = phrasing.subject.trim_start_matches("the ");
        report = report.chart(histogram.chart(phrasing.title(""), label.to_owned()));
        if distribution.min.is_none() && distribution.ever.value() == 0.0 {
            return report.prose(phrasing.sentence("", "has no end: that never happens."));
        }

        report = report
            .prose(phrasing.sentence("", "is"))
            .part(histogram.text());
        let may_not_end = distribution.mean.is_none() && distribution.heavy_tail.is_none();
        if may_not_end {
            let ever = format::chance(&distribution.ever);
            report = summary::with_fact(report, "ever", ever);
            report = summary::with_fact(report, "mean", "none, as it may never happen".to_owned());
        }
        report = summary::with_facts(report, distribution);
        if let Some(min) = &distribution.min
            && !may_not_end
        {
            report = summary::with_fact(report, "range", range(min, &distribution.max));
        }
        if let Some(observed) = &self.observed {
            report = summary::with_fact(report, "observed", observation(observed));
        }

        report
            .notes(summary::simulation_note(distribution))
            .notes(phrasing.notes.clone())
    }

    fn rows(&self) -> Table {
        let mut columns = vec![
            Column::new("value", Form::Figure),
            Column::new("chance", Form::Chance),
            Column::new("at_most", Form::Chance).headed("at most"),
            Column::new("at_least", Form::Chance).headed("at least"),
        ];
        if self.observed.is_some() {
            columns.push(Column::new("observed", Form::Chance));
        }

        let distribution = self.distribution.clone();
        let observed = self.observed.clone();
        Table::lazy(columns, distribution.row_count(), move |place| {
            let row = distribution.row(place);
            let mut cells = vec![
                Value::plain(&row.value),
                row.chance.clone().into(),
                row.at_most.clone().into(),
                distribution.at_least(&row).into(),
            ];
            if let Some(observed) = &observed {
                cells.push(observed.share(&row.value).into());
            }
            cells
        })
    }
}

fn range(min: &Real, max: &Maximum) -> String {
    let least = figure(min);
    match max {
        Maximum::Is(max) if max == min => format!("only {least}"),
        Maximum::Is(max) => format!("{least} to {}", figure(max)),
        Maximum::Unbounded => format!("from {least}, with no limit"),
        Maximum::Unknown => format!("not known; the least seen is {least}"),
    }
}

/// What the simulated games came to.
fn observation(observed: &Observations) -> String {
    let played = text::counted(observed.games, "simulated game");
    match (observed.mean(), observed.unfinished) {
        (Some(mean), _) => format!("a mean of {} in {played}", format::rounded(mean, 4)),
        (None, 0) => "none of the simulated games met the `given`".to_owned(),
        (None, unfinished) => format!(
            "it did not happen in {} of {played}",
            text::grouped(unfinished)
        ),
    }
}
