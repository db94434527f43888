//! `odds`.

use std::sync::Arc;

use super::request::{self, QuestionRequest};
use super::start::{self, GameStart};
use super::{AFTER, AT_LEAST, FROM_ANYWHERE, LIST, SIMULATE, WITHIN, refusal, summary};
use crate::base::error::Result;
use crate::base::names::Names;
use crate::base::number::{Number, format};
use crate::base::text;
use crate::base::work::Work;
use crate::commands::framework::setting::{self, AS, ROUNDS, SET};
use crate::commands::framework::{AnswerKind, Call, Command, Handler, Param, WordKind};
use crate::language::question::{QuestionKind, ResolvedQuestion};
use crate::language::{Column, Form, Table, Value};
use crate::odds::{Formula, Goal, Measure, Observations, SequenceChance, ask};
use crate::output::report::{Chart, Part, Plot, Report};

pub static ODDS: Command = Command {
    name: "odds",
    summary: "The exact chance of something about the draws",
    params: &[Param::many("CONDITION", WordKind::Question)],
    options: &[
        WITHIN.spec,
        AT_LEAST.spec,
        AFTER.spec,
        FROM_ANYWHERE,
        AS.spec,
        SET.spec,
        ROUNDS.spec,
        SIMULATE.spec,
        LIST.spec,
    ],
    details: &[
        "The condition may be followed by `within N`, `until CONDITION` and `given CONDITION`: see \
         `help questions`. With no `within` or `until`, an item or a pattern means that it comes \
         next. With no condition, it gives the chance of each item.",
        "A pattern is terms joined by commas, which one-character names may leave out: T is that \
         item, * any item, [SZ] one of these, [^TI] none of these, [SZ]p2 and *p4 that many \
         different ones in any order, and [SZLJ]! all of them in any order.",
        "The randomizer is whichever of `bag`, `weights` and your rules was set last, among those \
         that have the items.",
    ],
    examples: &[
        "odds I within 3",
        "odds sum == 7 within 2 --as d6",
        "odds aces == 2 within 2 given aces --as cards",
        "odds --after LJO --anywhere",
        "odds '*p5,[SZ]p2,[SZ]p2'",
        "odds Line >= 2 within 50 --simulate 1000",
    ],
    handler: Handler::Computes(AnswerKind::Chance, odds),
};

fn odds(call: &mut Call) -> Result<Report> {
    let Some(request) = QuestionRequest::of(call, QuestionKind::Chance)? else {
        return each_item(call);
    };
    let drawing = request.drawing();
    let condition = &request.question.subject;
    let refused = |refusal| request.refused(refusal);

    let mut sequences = None;
    if call.get(LIST) {
        let listed = ask::sequences(&drawing, condition, &Work::new(call.host)).map_err(refused)?;
        sequences = Some(sequence_table(listed, drawing.rule.names()));
    }
    let chance = ask::chance(&drawing, condition, &Work::new(call.host)).map_err(refused)?;
    let observed = request.observe(call, Goal::Condition(condition))?;

    let answer = ChanceAnswer {
        request,
        chance,
        observed,
    };
    Ok(answer.report(sequences))
}

struct ChanceAnswer {
    request: QuestionRequest,
    chance: Number,
    observed: Option<Observations>,
}

impl ChanceAnswer {
    fn report(&self, sequences: Option<Table>) -> Report {
        let start = &self.request.start;
        let (stop, event) = self.question_words();
        let mut setting = start.words.clone();
        let mut whole_event = event.clone();
        if let Some(stop) = stop {
            setting += &format!(", {stop}");
            whole_event += &format!(" ({stop})");
        }
        let bare_event = event.trim_end_matches(',');
        let title = format!("The chance that {bare_event} ({setting})");

        let mut report = Report::default()
            .field("as", &*start.randomizer.name)
            .main_field("chance", self.chance.clone())
            .rows(self.row(&whole_event))
            .chart(self.chart(title));
        if let Some(observed) = &self.observed {
            report = report.field("observed", observed.chance());
        }
        if let Some(sequences) = sequences {
            let count = text::counted(sequences.height, "sequence");
            report = report
                .rows_field("sequences", sequences.clone())
                .part(Part::table(sequences))
                .notes([format!("It holds for {count}.")]);
        }

        report = report
            .prose(format!("With {setting},"))
            .prose(format!("the chance that {event} is"));
        report = summary::with_answer(report, format::chance(&self.chance), &self.chance);
        if let Some(observed) = &self.observed {
            report = report.prose(self.observation(observed));
        }
        report.notes(self.request.rounds_note())
    }

    /// When the question is judged, unless the event says so itself; and the event.
    fn question_words(&self) -> (Option<String>, String) {
        let request = &self.request;
        let ResolvedQuestion {
            subject,
            within,
            until,
            given,
            wording,
            ..
        } = &request.question;
        if let (Some(steps), None, None) = (within, until, given)
            && let Some(arrival) = wording.arrival(subject)
        {
            let steps = text::counted(steps, request.step());
            return (None, format!("{arrival} within {steps}"));
        }

        let comes_next = matches!(subject, Formula::Variable(Measure::At(1, _))) && given.is_none();
        let is_plain = wording.is_about_the_next_draws() && (comes_next || *within == Some(1));
        let stop = (!is_plain).then(|| request.stop());
        (stop, wording.condition(subject) + &request.given())
    }

    fn observation(&self, observed: &Observations) -> String {
        let games = text::counted(observed.games, "simulated game");
        let games = match self.request.question.given {
            Some(_) => format!("the {games} that met the `given`"),
            None => games,
        };
        let Some(share) = observed.chance() else {
            return "None of the simulated games met the `given`.".to_owned();
        };

        let hits = text::grouped((share.value() * observed.games as f64).round());
        let percent = format::percent(share.value());
        format!("It happened in {hits} of {games}: {percent}.")
    }

    fn row(&self, event: &str) -> Table {
        let mut row = vec![event.into(), self.chance.clone().into()];
        row.extend(self.observed.as_ref().map(|games| games.chance().into()));
        Table::new(&event_columns()[..row.len()], [row])
    }

    fn chart(&self, title: String) -> Chart {
        let mut series = vec![("chance", "chance".to_owned())];
        let mut shares = vec![self.chance.value()];
        if let Some(observed) = &self.observed
            && let Some(share) = observed.chance()
        {
            series.push(summary::observed_series(observed));
            shares.push(share.value());
        }

        let row = |label: &str, height: fn(f64) -> f64| {
            let heights = shares.iter().map(|&share| height(share).into());
            [label.into()].into_iter().chain(heights).collect()
        };
        let rows = [
            row("it happens", |share| share),
            row("it does not", |share| 1.0 - share),
        ];
        Chart {
            title,
            x_label: "outcome".to_owned(),
            y_label: "chance",
            in_percent: true,
            plot: Plot::Bars {
                table: Table::new(&event_columns()[..=shares.len()], rows),
                series,
            },
        }
    }
}

/// The last of these columns is for simulated games, if there are any.
fn event_columns() -> [Column; 3] {
    [
        Column::new("event", Form::Label),
        Column::new("chance", Form::Chance),
        Column::new("observed", Form::Chance),
    ]
}

fn sequence_table(sequences: Vec<SequenceChance>, names: &Arc<Names>) -> Table {
    let columns = [
        Column::new("sequence", Form::Hidden),
        Column::display("sequence", Form::Label),
        Column::new("chance", Form::Chance),
    ];
    let names = names.clone();
    Table::lazy(columns, sequences.len(), move |row| {
        let SequenceChance { sequence, chance } = &sequences[row];
        vec![
            Value::list(sequence.iter().map(|&piece| &names[piece])),
            start::joined(sequence, &names).into(),
            chance.clone().into(),
        ]
    })
}

/// `odds` with no condition.
fn each_item(call: &Call) -> Result<Report> {
    let for_conditions = [
        WITHIN.spec,
        AT_LEAST.spec,
        ROUNDS.spec,
        SIMULATE.spec,
        LIST.spec,
    ];
    let why = "needs something to ask about, as in `odds I --within 3`";
    call.forbid(&for_conditions, why)?;

    let start = GameStart::of(call, setting::defaults(call)?)?;
    let (randomizer, words) = (&start.randomizer, &start.words);
    let chances = ask::next_item(&*randomizer.rule, &start.moment, &Work::new(call.host))
        .map_err(|refusal| refusal::error_of(refusal, randomizer))?;

    let method = summary::method_note(&chances[0]);
    let columns = [Column::new("chance", Form::Chance)];
    let table = Table::of_items(randomizer.names(), columns, move |item| {
        vec![chances[item.index()].clone().into()]
    });
    let title = format!("The next draw ({words})");
    Ok(Report::default()
        .field("as", &*randomizer.name)
        .rows_field("items", table.clone())
        .chart(Chart::of_chances(title, &table, &randomizer.name))
        .prose(format!("With {words}, the next draw is"))
        .part(Part::bars(table, "chance"))
        .notes(method)
        .notes(request::rounds_note(&start)))
}
