//! `odds`, `distribution` and `wait`, where the question is about one trial of a random expression.

use itertools::Itertools;

use super::chance::ChanceAnswer;
use super::distribution::DistributionAnswer;
use super::phrasing::Phrasing;
use super::{
    AFTER, AT_LEAST, CHART, FROM_ANYWHERE, HELD, HOLD, LIST, RUNNING, SIMULATE, WITHIN, optimize,
    summary, trial_stages, working,
};
use crate::arithmetic::{Datum, Phrase, Verbatim};
use crate::base::error::{Error, Result, error};
use crate::base::number::Number;
use crate::base::source::Span;
use crate::base::work::Work;
use crate::base::{quoting, text};
use crate::commands::framework::Call;
use crate::commands::framework::setting::{AS, ROUNDS, SET};
use crate::language::question::QuestionKind;
use crate::language::resolve::{Wanted, is_random};
use crate::language::rule::compile_trial;
use crate::language::syntax::{Comparison, Expression, ExpressionKind, Question};
use crate::language::{Column, Form, Table, Value};
use crate::odds::trial::{self, TrialValues};
use crate::odds::{Observations, Refusal};
use crate::output::report::{Chart, Part, Report};
use crate::randomizer::program::Trial;

/// The entries of a list that its row shows.
const SHOWN_ENTRIES: usize = 30;

/// The call's question, if it is about a trial.
pub fn question<'a>(call: &Call<'a>) -> Option<&'a Question> {
    let is_random = |expression| is_random(expression, &call.session.functions);
    call.question()
        .filter(|it| !it.bindings.is_empty() || it.expressions().any(is_random))
}

pub fn answer(call: &mut Call, question: &Question, kind: QuestionKind) -> Result<Report> {
    let report = TrialRequest::of(call, question, kind).and_then(|request| request.answer(call));
    report.map_err(|error| offer_quotes(error, call, question))
}

pub struct TrialRequest<'q> {
    pub question: &'q Question,
    pub kind: QuestionKind,
    pub trial: Trial,
}

impl<'q> TrialRequest<'q> {
    pub fn of(call: &Call, question: &'q Question, kind: QuestionKind) -> Result<TrialRequest<'q>> {
        let wanted = match kind {
            QuestionKind::Chance | QuestionKind::Wait => Wanted::Condition,
            QuestionKind::Distribution => Wanted::Value,
        };
        let trial = call.compile(call.source, |outside| {
            compile_trial(question, wanted, outside)
        })?;
        refuse_draws(call, question, kind)?;
        Ok(TrialRequest {
            question,
            kind,
            trial,
        })
    }

    fn answer(&self, call: &mut Call) -> Result<Report> {
        if self.trial.program.first_decision().is_some() {
            return Err(optimize::needs_strategy(call, "this trial"));
        }
        let work = Work::new(call.host);
        let values = TrialValues::of(&self.trial, &work).map_err(|it| self.refused(it))?;
        Ok(self
            .report(call, &values)?
            .notes(summary::obstacle_note(&work)))
    }

    pub fn report(&self, call: &mut Call, values: &TrialValues) -> Result<Report> {
        let work = Work::new(call.host);

        let other_than_truth = values.find(|value| !matches!(value, Datum::Bool(_)));
        let is_numeric = values.find(|value| value.as_number().is_none()).is_none();

        match (self.kind, other_than_truth) {
            (QuestionKind::Distribution, _) if is_numeric => DistributionAnswer {
                phrasing: self.phrasing(call),
                distribution: values.distribution().map_err(|it| self.refused(it))?.into(),
                observed: self.observe(call)?,
                heading: "value".to_owned(),
            }
            .report(call),
            (QuestionKind::Distribution, _) => {
                let phrasing = self.phrasing(call);
                self.listing(call, values.each(), &phrasing)
            }
            (_, Some(value)) => Err(self.not_a_condition(call, value)),
            (QuestionKind::Chance, None) => {
                let answer = ChanceAnswer {
                    phrasing: self.phrasing(call),
                    chance: values.chance(),
                    observed: self.observe(call)?,
                    sequences: None,
                };
                let space = |diagram| trial_stages::sample_space(call, self.question, diagram);
                working::with_diagram(call, answer.report(call)?, space)
            }
            (QuestionKind::Wait, None) => {
                let distribution = values.wait(&work).map_err(|it| self.refused(it))?;
                let ever = distribution.ever.clone();
                let count = call.get(SIMULATE)?;
                let observe = |count| {
                    let generator = call.session.simulations.fork();
                    trial::observe_waits(&self.trial, ever.value() > 0.0, count, generator, &work)
                };
                let observed = count.map(observe).transpose()?;
                let answer = DistributionAnswer {
                    phrasing: self.phrasing(call),
                    distribution: distribution.into(),
                    observed,
                    heading: "trials".to_owned(),
                };
                Ok(answer.report(call)?.field("ever", ever))
            }
        }
    }

    pub fn phrasing(&self, call: &Call) -> Phrasing {
        let written = |it: &Expression| text::excerpt(call.source.written(it.span)).into_owned();
        let asked = &self.question.subject;
        let subject = match self.kind {
            QuestionKind::Chance => clause(call, asked),
            QuestionKind::Distribution => format!("the value of {}", written(asked)),
            QuestionKind::Wait => format!("the number of trials until {}", clause(call, asked)),
        };
        let named = self.question.bindings.iter();
        let named = named.map(|(name, value)| format!("{} = {}", name.text, written(value)));
        Phrasing {
            start: Some(text::listed(named, "and")).filter(|it| !it.is_empty()),
            given: self.question.given.as_ref().map(|it| clause(call, it)),
            subject,
            ..Phrasing::default()
        }
    }

    /// Plays the trials that `--simulate` asks for. False if it asks for none.
    fn play(&self, call: &mut Call, see: impl FnMut(Datum<Phrase>)) -> Result<bool> {
        let Some(count) = call.get(SIMULATE)? else {
            return Ok(false);
        };
        let generator = call.session.simulations.fork();
        trial::play_trials(&self.trial, count, generator, &Work::new(call.host), see)?;
        Ok(true)
    }

    fn observe(&self, call: &mut Call) -> Result<Option<Observations>> {
        let mut observations = Observations::default();
        let note = |value: Datum<Phrase>| {
            value
                .as_number()
                .into_iter()
                .for_each(|it| observations.note(it))
        };
        Ok(self.play(call, note)?.then_some(observations))
    }

    /// The distribution of texts and lists, which has no mean.
    fn listing(
        &self,
        call: &mut Call,
        rows: Vec<(Datum<Phrase>, Number)>,
        phrasing: &Phrasing,
    ) -> Result<Report> {
        call.forbid(&[CHART.spec, RUNNING.spec], "needs values that are numbers")?;
        let mut played = Vec::new();
        let is_observed = self.play(call, |value| played.push(value))?;
        let observed = trial::shares(played);

        let mut columns = vec![
            Column::display("value", Form::Label),
            Column::new("value", Form::Hidden),
            Column::new("chance", Form::Chance),
        ];
        columns.extend(is_observed.then(|| Column::new("observed", Form::Chance)));
        let method = summary::method_note(&rows[0].1);
        let table = Table::lazy(columns, rows.len(), move |row| {
            let (value, chance) = &rows[row];
            let label = match value {
                Datum::Text(text) => text.to_string(),
                other => other.literal(SHOWN_ENTRIES, &Verbatim),
            };
            let mut cells = vec![label.into(), value.clone().into(), chance.clone().into()];
            cells.extend(is_observed.then(|| observed(value).into()));
            cells
        });

        let chart = Chart {
            x_label: "value".to_owned(),
            ..Chart::of_chances(phrasing.title(""), &table, "chance")
        };
        Ok(phrasing
            .opening()
            .main_field("mean", Value::NULL)
            .rows_field("rows", table.clone())
            .chart(chart)
            .prose(phrasing.sentence("", "is"))
            .part(Part::bars(table, "chance"))
            .notes(method))
    }

    fn not_a_condition(&self, call: &Call, value: &Datum<Phrase>) -> Error {
        let span = self.question.subject.span;
        let (written, example) = (
            text::excerpt(call.source.written(span)),
            value.brief(&Verbatim),
        );
        error!("`{written}` can be {example}, where a condition is wanted")
            .instead(call.invocation.name.span, "distribution")
            .in_order_to("see all its values")
            .instead(span, format!("{} == {example}", call.source.written(span)))
            .in_order_to("ask about one")
            .at(span)
    }

    pub fn refused(&self, refusal: Refusal) -> Error {
        let given = self
            .question
            .given
            .as_ref()
            .map_or(self.question.span, |it| it.span);
        match refusal {
            Refusal::Failed(error) => error,
            Refusal::GivenNotSeen { games } => {
                let trials = text::counted(games, "simulated trial");
                error!("this is too large to work out, and none of {trials} met the `given`")
                    .at(given)
            }
            _ => error!("what is given is true in no trial").at(given),
        }
    }
}

/// A condition as it is written, with a verb if it has none: `sick is true`.
fn clause(call: &Call, condition: &Expression) -> String {
    let written = |it: &Expression| text::excerpt(call.source.written(it.span));
    let lacks_verb = |it: &Expression| {
        matches!(
            it.kind,
            ExpressionKind::Name(_) | ExpressionKind::Reference(_) | ExpressionKind::Call(_)
        )
    };
    match &condition.kind {
        _ if lacks_verb(condition) => format!("{} is true", written(condition)),
        ExpressionKind::Not(inner) if lacks_verb(inner) => format!("{} is false", written(inner)),
        ExpressionKind::And(parts) if parts.iter().all(lacks_verb) => {
            format!("{} are true", written(condition))
        }
        _ => written(condition).into_owned(),
    }
}

/// Fails for what belongs to a question about a randomizer's draws.
fn refuse_draws(call: &Call, question: &Question, kind: QuestionKind) -> Result<()> {
    if let Some(count) = &question.within {
        return Err(within_a_trial(call, question, kind, count));
    }
    if let Some(until) = &question.until {
        return Err(error!("a trial is evaluated once, so it has no `until`")
            .help("make it a randomizer with `--as`, as in `distribution sum until 12 --as 2d6`")
            .at(until.span));
    }
    let of_draws = [
        WITHIN.spec,
        AT_LEAST.spec,
        AFTER.spec,
        FROM_ANYWHERE,
        AS.spec,
        SET.spec,
        ROUNDS.spec,
        LIST.spec,
        HOLD.spec,
        HELD.spec,
    ];
    call.forbid(
        &of_draws,
        "is about a randomizer's draws, and this question is about one trial",
    )
}

/// The error for `odds 2d6 == 12 within 24`, with the lines that repeat the trial.
fn within_a_trial(
    call: &Call,
    question: &Question,
    kind: QuestionKind,
    count: &Expression,
) -> Error {
    let error = error!("a trial is evaluated once, so it has no `within`").at(count.span);
    let written = |it: &Expression| call.source.written(it.span);
    let subject = &question.subject;
    let is_plain = question.expressions().count() == 2 && call.get(AS).is_none();
    if !is_plain || kind == QuestionKind::Wait {
        return error.help("`dice(N, ...)` repeats it, as in `odds sum(dice(24, 2d6 == 12)) >= 1`");
    }

    let repeated = format!("sum(dice({}, {}))", written(count), written(subject));
    if kind == QuestionKind::Distribution {
        return error
            .instead(question.span, repeated)
            .in_order_to("add up so many trials");
    }
    let error = match &subject.kind {
        ExpressionKind::Compare(roll, rest)
            if let (ExpressionKind::Dice(form, _), [(Comparison::Equal, total)]) =
                (&roll.kind, &rest[..])
                && form.explosion.is_none()
                && matches!(total.kind, ExpressionKind::Number(_)) =>
        {
            let randomizer = quoting::word(written(roll));
            error.instead(
                question.span,
                format!(
                    "{} within {} --as {randomizer}",
                    written(total),
                    written(count)
                ),
            )
        }
        _ => error,
    };
    error.instead(question.span, format!("{repeated} >= 1"))
}

/// Offers quotes around the rolls that are also the names of items, if there are any.
fn offer_quotes(error: Error, call: &Call, question: &Question) -> Error {
    let mut randomizers = call.session.default_randomizers();
    randomizers.extend(
        call.get(AS)
            .and_then(|name| call.session.randomizer(&name.text).ok()),
    );
    let is_item = |span: &Span| {
        let name = call.source.written(*span);
        randomizers.iter().any(|it| it.names().find(name).is_some())
    };

    let mut pending = question.expressions().collect_vec();
    let mut rolls = Vec::new();
    while let Some(expression) = pending.pop() {
        rolls
            .extend(matches!(expression.kind, ExpressionKind::Dice(..)).then_some(expression.span));
        pending.extend(expression.children());
    }
    let mut edits = rolls
        .into_iter()
        .filter(is_item)
        .map(|span| (span, quoting::quoted(call.source.written(span))));
    let Some((span, quoted)) = edits.next() else {
        return error;
    };
    let error = error.without_advice().instead(span, quoted);
    let error = edits.fold(error, |error, (span, quoted)| {
        error.and_instead(span, quoted)
    });
    error.in_order_to("mean the item and not a roll")
}
