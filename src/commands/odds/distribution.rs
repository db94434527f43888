//! `distribution` and `wait`.

use super::histogram::Histogram;
use super::request::QuestionRequest;
use super::{AFTER, FROM_ANYWHERE, SIMULATE, WITHIN, summary};
use crate::arithmetic::Real;
use crate::base::error::{Result, error};
use crate::base::number::format;
use crate::base::text;
use crate::base::work::Work;
use crate::commands::framework::setting::{AS, ROUNDS, SET};
use crate::commands::framework::{AnswerKind, Call, Command, Handler, Param, WordKind};
use crate::language::question::{QuestionKind, figure};
use crate::language::{Column, Form, Table};
use crate::odds::{Distribution, Goal, Maximum, Observations, Step, ask};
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
    ],
    details: &[
        "The quantity is followed by `within N` or `until CONDITION`, and perhaps by `given \
         CONDITION`: see `help questions`. An item or a group stands for how often it has come.",
        "Many values are shown in bins. JSON and CSV have a row for each.",
    ],
    examples: &[
        "distribution sum within 2 --as d6",
        "distribution H within 10 --as coin --simulate 30",
        "distribution hearts until aces --as cards",
    ],
    handler: Handler::Computes(AnswerKind::Amount, distribution),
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
    handler: Handler::Computes(AnswerKind::Amount, wait),
};

/// A distribution, and the words for it.
struct DistributionAnswer<'a> {
    request: &'a QuestionRequest,
    distribution: Distribution,
    observed: Option<Observations>,
    /// The randomizer, and when the question is judged.
    setting: String,
    /// What is distributed.
    noun: String,
    /// The heading of its values.
    heading: &'static str,
}

fn distribution(call: &mut Call) -> Result<Report> {
    let request = request(call, QuestionKind::Distribution)?;
    let quantity = &request.question.subject;
    let distribution = ask::distribution(&request.drawing(), quantity, &Work::new(call.host))
        .map_err(|refusal| request.refused(refusal))?;

    let answer = DistributionAnswer {
        observed: request.observe(call, Goal::Quantity(quantity))?,
        setting: format!("{}, {}", request.start.words, request.stop()),
        noun: request.question.wording.quantity(quantity) + &request.given(),
        heading: "value",
        request: &request,
        distribution,
    };
    Ok(answer.report())
}

fn wait(call: &mut Call) -> Result<Report> {
    let request = request(call, QuestionKind::Wait)?;
    let distribution = ask::wait(&request.drawing(), &Work::new(call.host))
        .map_err(|refusal| request.refused(refusal))?;

    let heading = match request.unit {
        Step::Draw => "draws",
        Step::Round => "rounds",
    };
    let question = &request.question;
    let condition = question.wording.condition(&question.subject);
    let answer = DistributionAnswer {
        observed: request.observe(call, Goal::Wait)?,
        setting: request.start.words.clone(),
        noun: format!("the number of {heading} until {condition}"),
        heading,
        request: &request,
        distribution,
    };
    let ever = answer.distribution.ever.clone();
    Ok(answer.report().field("ever", ever))
}

fn request(call: &Call, kind: QuestionKind) -> Result<QuestionRequest> {
    let nothing_asked = || error!("there is no question here").help("see `help questions`");
    QuestionRequest::of(call, kind)?.ok_or_else(nothing_asked)
}

impl DistributionAnswer<'_> {
    fn report(&self) -> Report {
        let (distribution, setting, noun) = (&self.distribution, &self.setting, &self.noun);
        let report = Report::default().field("as", &*self.request.start.randomizer.name);
        let mut report = summary::with_fields(report, distribution)
            .field("min", distribution.min.as_ref().map(summary::plain))
            .rows_field("rows", self.rows())
            .prose(format!("With {setting},"));

        let histogram = Histogram {
            distribution,
            observed: self.observed.as_ref(),
            heading: self.heading,
        };
        let label = noun.trim_start_matches("the ").trim_end_matches(',');
        let title = format!("{} ({setting})", capitalized(noun.trim_end_matches(',')));
        report = report.chart(histogram.chart(title, label.to_owned()));
        if distribution.min.is_none() && distribution.ever.value() == 0.0 {
            return report.prose(format!("{noun} has no end: that never happens."));
        }

        report = report.prose(format!("{noun} is")).part(histogram.text());
        let may_not_end = distribution.mean.is_none();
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
            .notes(self.request.rounds_note())
    }

    fn rows(&self) -> Table {
        let mut columns = vec![
            Column::new("value", Form::Figure),
            Column::new("chance", Form::Chance),
            Column::new("at_most", Form::Chance),
        ];
        if self.observed.is_some() {
            columns.push(Column::new("observed", Form::Chance));
        }

        let rows = self.distribution.rows.clone();
        let observed = self.observed.clone();
        Table::lazy(columns, rows.len(), move |place| {
            let row = &rows[place];
            let mut cells = vec![
                summary::plain(&row.value),
                row.chance.clone().into(),
                row.at_most.clone().into(),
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
    let (games, unfinished) = (observed.games, observed.unfinished);
    if games == 0 {
        return "none of the simulated games met the `given`".to_owned();
    }
    let played = text::counted(games, "simulated game");
    if unfinished > 0 {
        let unfinished = text::grouped(unfinished);
        return format!("it did not happen in {unfinished} of {played}");
    }

    let counts = observed.counts.iter();
    let totals = counts.map(|(value, &times)| value.to_f64() * times as f64);
    let mean = format::rounded(totals.sum::<f64>() / games as f64, 4);
    format!("a mean of {mean} in {played}")
}

fn capitalized(noun: &str) -> String {
    match noun.strip_prefix("the ") {
        Some(rest) => format!("The {rest}"),
        None => noun.to_owned(),
    }
}
