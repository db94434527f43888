//! `odds`.

use std::sync::Arc;

use super::phrasing::Phrasing;
use super::request::{self, QuestionRequest};
use super::start::{self, GameStart};
use super::{
    AFTER, AT_LEAST, FROM_ANYWHERE, GRID, HELD, HOLD, LIST, RUNNING, SIMULATE, TREE, WITHIN,
    comparison, refusal, rounds, running, sample_space, summary, trial, working,
};
use crate::base::error::Result;
use crate::base::names::Names;
use crate::base::number::{Number, format};
use crate::base::text;
use crate::base::work::Work;
use crate::commands::framework::option::{ANYWAY, LABEL};
use crate::commands::framework::setting::{AS, ROUNDS, SET};
use crate::commands::framework::{AnswerKind, Call, Command, Handler, Param, WordKind};
use crate::language::question::{QuestionKind, ResolvedQuestion};
use crate::language::{Column, Form, Table, Value};
use crate::odds::{Goal, Observations, SequenceChance, ask};
use crate::output::report::{Chart, Part, Plot, Report, Style};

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
        RUNNING.spec,
        LIST.spec,
        TREE.spec,
        GRID.spec,
        HOLD.spec,
        HELD.spec,
        LABEL.spec,
        ANYWAY.spec,
    ],
    details: &[
        "The condition may be followed by `within N`, `until CONDITION` and `given CONDITION`: see \
         `help questions`. With no `within` or `until`, an item or a pattern means that it comes \
         next. With no condition, it gives the chance of each item; with `--rounds`, of at least one \
         in a round, and its mean count.",
        "A pattern is terms joined by commas, which one-character names may leave out: T is that \
         item, * any item, [SZ] one of these, [^TI] none of these, [SZ]p2 and *p4 that many \
         different ones in any order, and [SZLJ]! all of them in any order.",
        "The randomizer is whichever of `bag`, `weights` and your rules was set last, among those \
         that have the items.",
    ],
    examples: &[
        "odds I within 3",
        "odds sum == 7 within 2 --as d6 --grid",
        "pool red=3 green=2; odds second = red given first = green --tree",
        "odds T before [S, Z] within 7 --hold",
        "odds aces == 2 within 2 given aces --as cards",
        "odds --after LJO --anywhere",
        "odds '*p5,[SZ]p2,[SZ]p2'",
        "odds Line >= 2 within 50 --simulate 1000",
    ],
    handler: Handler::Computes(|call| comparison::each_side(call, odds)),
};

fn odds(call: &mut Call) -> Result<Report> {
    if let Some(question) = trial::question(call) {
        return trial::answer(call, question, QuestionKind::Chance);
    }
    let Some(request) = QuestionRequest::of(call, QuestionKind::Chance)? else {
        return each_item(call);
    };
    let drawing = request.drawing();
    let condition = &request.question.subject;
    let refused = |refusal| request.refused(call, refusal);

    let mut sequences = None;
    if call.get(LIST) {
        let listed = ask::sequences(&drawing, condition, &Work::new(call.host)).map_err(refused)?;
        sequences = Some(sequence_table(listed, drawing.rule.names()));
    }
    let work = Work::new(call.host);
    let chance = ask::chance(&drawing, condition, &work).map_err(refused)?;
    let observed = request.observe(call, Goal::Condition(condition))?;

    let mut phrasing = phrasing(&request);
    if chance.value() == 0.0
        && let Some(line) = request.line_in_rounds(call)
    {
        phrasing.notes = vec![format!(
            "This counts items, and a round can give several. To ask about a round, write `{line}`."
        )];
    }
    phrasing.notes.extend(summary::obstacle_note(&work));
    let answer = ChanceAnswer {
        phrasing,
        chance,
        observed,
        sequences,
    };
    let space = |diagram| sample_space::of_draws(call, &request, diagram);
    working::with_diagram(call, answer.report(call)?, space)
}

/// The stop is left out if the event says it.
pub fn phrasing(request: &QuestionRequest) -> Phrasing {
    let ResolvedQuestion {
        subject,
        within,
        until,
        given,
        wording,
        ..
    } = &request.question;
    let mut phrasing = request.phrasing(wording.event(subject, given.is_none()));

    if let (Some(steps), None, None) = (within, until, given)
        && wording.is_a_count(subject)
    {
        phrasing.subject += &format!(" in {}", text::counted(steps, request.step()));
        phrasing.stop = None;
    } else if wording.is_about_the_next_draws() {
        phrasing.stop = None;
    }
    phrasing
}

/// A chance, and the words for it.
pub struct ChanceAnswer {
    pub phrasing: Phrasing,
    pub chance: Number,
    pub observed: Option<Observations>,
    /// What `--list` lists.
    pub sequences: Option<Table>,
}

impl ChanceAnswer {
    /// Its report, as the call's options ask for it.
    pub fn report(&self, call: &Call) -> Result<Report> {
        const LEAD: &str = "the chance that ";
        let phrasing = &self.phrasing;
        let observed = self.observed.as_ref();
        let mut report = phrasing
            .opening()
            .main_field("chance", self.chance.clone())
            .rows(self.row())
            .chart(self.chart(phrasing.title(LEAD)))
            .prose(phrasing.sentence(LEAD, "is"));
        report = summary::with_answer(report, format::chance(&self.chance), &self.chance);

        if let Some(observed) = observed {
            report.observed = observed.mean();
            report = report
                .field("observed", observed.chance())
                .prose(self.observation(observed));
        }
        if let Some(sequences) = &self.sequences {
            let count = text::counted(sequences.height, "sequence");
            let note = Style::Faint.of(format!("It holds for {count}."));
            report = report.rows_field("sequences", sequences.clone());
            let listing = [Part::table(sequences.clone()), Part::Prose(note.into())];
            report.text.splice(..0, listing);
        }
        let report = report.notes(phrasing.notes.clone());
        running::with_chart(call, report, AnswerKind::Chance, observed)
    }

    fn observation(&self, observed: &Observations) -> String {
        let games = text::counted(observed.games, "simulated game");
        let games = match self.phrasing.given {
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

    fn row(&self) -> Table {
        let mut event = self.phrasing.conditional_subject();
        if let Some(stop) = &self.phrasing.stop {
            event += &format!(" ({stop})");
        }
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
        AT_LEAST.spec,
        SIMULATE.spec,
        RUNNING.spec,
        LIST.spec,
        TREE.spec,
        GRID.spec,
        HOLD.spec,
        HELD.spec,
    ];
    let why = "needs something to ask about, as in `odds I --within 3`";
    call.forbid(&for_conditions, why)?;

    let start = GameStart::of_defaults(call)?;
    if call.get(ROUNDS) {
        return rounds::each_item(call, &start);
    }
    call.forbid(&[WITHIN.spec], why)?;
    let (randomizer, words) = (&start.randomizer, &start.words);
    let work = Work::new(call.host);
    let chances = ask::next_item(&*randomizer.rule, &start.moment, &work)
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
        .notes(summary::obstacle_note(&work))
        .notes(request::rounds_note(&start)))
}
