//! Answers side by side: `A vs B`, and `compare { ... }`.

use std::rc::Rc;

use itertools::{Itertools, chain};
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::histogram::{Bin, Bins, Layout, Reading};
use super::{ALL, CHART, GRID, LIST, RUNNING, TREE};
use crate::base::error::{Result, error};
use crate::base::number::Precision;
use crate::base::{limits, text};
use crate::commands::framework::option::LABEL;
use crate::commands::framework::{Answer, AnswerKind, Call};
use crate::language::syntax::{Complement, Question};
use crate::language::{Column, Form, Table, Value};
use crate::odds::Distribution;
use crate::output::report::{Chart, Part, Plot, Report, Series};

/// The most rows of the table in a terminal, and the most points of a curve.
const TEXT_ROWS: usize = 25;
const CURVE_POINTS: usize = 120;
/// The most distributions that get a column and a curve in a terminal.
const TEXT_SERIES: usize = 6;
/// The most labels that a title lists.
const TITLE_LABELS: usize = 4;
/// The width that the labels may take as headings. Wider ones are replaced by numbers.
const HEADING_WIDTH: usize = 66;

/// Answers a question with `answer`, once for each side of any `vs` in it.
pub fn each_side(call: &mut Call, answer: fn(&mut Call) -> Result<Report>) -> Result<Report> {
    let Some(question) = call.question().filter(|it| !it.rivals.is_empty()) else {
        return answer(call);
    };
    let for_one = [LIST.spec, TREE.spec, GRID.spec, RUNNING.spec, LABEL.spec];
    call.forbid(&for_one, "is for one answer, and `vs` gives several")?;
    check_count(1 + question.rivals.len())?;

    let mut answers = Vec::new();
    let mut series = Vec::new();
    for subject in chain([&question.subject], &question.rivals) {
        let side = Complement::Question(Question {
            subject: subject.clone(),
            rivals: Vec::new(),
            ..question.clone()
        });
        let report = answer(&mut Call {
            session: call.session,
            complement: Some(&side),
            ..*call
        })?;

        let written = call.source.written(subject.span);
        answers.push(Answer::of(&report, written, subject.span));
        series.push(report.field("label", written));
    }

    let title = call.source.written(question.span).to_owned();
    // What a question about draws means depends on its randomizer, so each side is said back.
    let about_draws = series
        .iter()
        .zip(&answers)
        .filter(|(side, _)| side.get("as").is_some());
    let meanings = about_draws.filter_map(|(side, answer)| {
        Some(format!("{}: {}.", answer.label, side.chart.as_ref()?.title))
    });
    let meanings = meanings.collect_vec();
    Ok(Report {
        series,
        ..report(call, title, answers)?.notes(meanings)
    })
}

/// Compares the answers of the call's block.
pub fn of_block(call: &Call) -> Result<Report> {
    let mut answers = call.search().run(call.session.clone())?;
    let has_rows = |answer: &Answer| answer.fields.iter().any(|(key, _)| *key == "rows");
    answers.retain(|answer| answer.kind == AnswerKind::Chance || has_rows(answer));
    if answers.is_empty() {
        return Err(error!("this block has nothing to compare").help(
            "it takes each `distribution`, `wait` and `drought`, or each `odds`, outside a `let`",
        ));
    }
    check_count(answers.len())?;

    let labels = answers.iter().map(|answer| &answer.label);
    let labels = labels.unique().collect_vec();
    let title = match labels.len() {
        ..=TITLE_LABELS => text::listed(labels, "and"),
        _ => format!("A comparison of {} answers", answers.len()),
    };
    report(call, title, answers)
}

fn check_count(series: usize) -> Result<()> {
    limits::check("this comparison", series, limits::COMPARED_SERIES, "series")
}

fn report(call: &Call, title: String, mut answers: Vec<Answer>) -> Result<Report> {
    number_repeated_labels(&mut answers);
    let kind = answers[0].kind;
    if let Some(other) = answers.iter().find(|answer| answer.kind != kind) {
        return Err(error!("a chance cannot be compared with a distribution")
            .help("put the `odds` in a `compare` of their own")
            .at(other.span));
    }

    let report = Report::default().field("series", Value::list(answers.iter().map(record)));
    let report = match kind {
        AnswerKind::Chance => {
            call.forbid(
                &[CHART.spec, ALL.spec],
                "is for distributions, and these are chances",
            )?;
            with_chances(report, title, &answers)?
        }
        AnswerKind::Amount => Comparison::of(&answers, Layout::of(call)?)?.add_to(report, title),
    };

    let numbers = answers.iter().filter_map(|answer| answer.value.to_number());
    let is_simulated = numbers
        .map(|it| it.precision())
        .contains(&Precision::Simulated);
    let note = "Some answers are simulated; a margin holds 99 times in 100.";
    Ok(report.notes(is_simulated.then(|| note.to_owned())))
}

/// A statement in a loop gives several answers with one label.
fn number_repeated_labels(answers: &mut [Answer]) {
    let mut turns = FxHashMap::<String, u64>::default();
    for answer in answers {
        let turn = turns.entry(answer.label.clone()).or_default();
        *turn += 1;
        if *turn > 1 {
            answer.label += &format!(" ({})", text::ordinal(*turn));
        }
    }
}

/// An answer's label, and then its own fields.
fn record(answer: &Answer) -> Value {
    let own = answer.fields.iter().filter(|(key, _)| *key != "label");
    let fields = chain([("label", (*answer.label).into())], own.cloned());
    Value::result(fields.collect(), Some(answer.value.clone()))
}

/// The column of what simulated games came to, if any were played.
fn observed_column(answers: &[Answer], form: Form) -> Column {
    if answers.iter().any(|answer| answer.observed.is_some()) {
        Column::new("observed", form)
    } else {
        Column::display("", Form::Hidden)
    }
}

fn with_chances(report: Report, title: String, answers: &[Answer]) -> Result<Report> {
    if let Some(answer) = answers.iter().find(|answer| answer.value.is_null()) {
        return Err(error!("this gives no single chance to compare").at(answer.span));
    }
    let columns = [
        Column::new("label", Form::Label).headed(""),
        Column::new("chance", Form::Chance),
        observed_column(answers, Form::Percent),
    ];
    let row = |it: &Answer| vec![(*it.label).into(), it.value.clone(), it.observed.into()];
    let table = Table::new(columns, answers.iter().map(row));

    let chart = Chart {
        x_label: String::new(),
        ..Chart::of_chances(title, &table, "chance")
    };
    Ok(report
        .rows(table.clone())
        .part(Part::bars(table, "chance"))
        .chart(chart))
}

/// Distributions, on one scale of values.
struct Comparison<'a> {
    answers: &'a [Answer],
    distributions: Vec<Rc<Distribution>>,
    layout: Layout,
}

impl<'a> Comparison<'a> {
    fn of(answers: &'a [Answer], layout: Layout) -> Result<Comparison<'a>> {
        let distribution = |answer: &'a Answer| {
            let lacking =
                || error!("only distributions of numbers can be compared").at(answer.span);
            answer.distribution.clone().ok_or_else(lacking)
        };
        Ok(Comparison {
            answers,
            distributions: answers.iter().map(distribution).try_collect()?,
            layout,
        })
    }

    fn reading(&self) -> Reading {
        self.layout.reading.unwrap_or(Reading::Exactly)
    }

    fn add_to(&self, report: Report, title: String) -> Report {
        let bins = Bins::of(&self.distributions.iter().map(Rc::as_ref).collect_vec());
        let shown = self.answers.len().min(TEXT_SERIES);
        let labels = self.answers.iter().map(|answer| answer.label.clone());
        let widths = labels.clone().take(shown).map(|label| label.width() + 2);
        let is_numbered = widths.sum::<usize>() > HEADING_WIDTH;
        let headings: Vec<String> = if is_numbered {
            (1..=shown).map(|place| format!("#{place}")).collect()
        } else {
            labels.clone().take(shown).collect()
        };

        let points = bins.at_most(self.layout.rows(CURVE_POINTS));
        let chart = |series: usize| Chart {
            title: title.clone(),
            x_label: "value".to_owned(),
            y_label: self.reading().noun(),
            in_percent: true,
            plot: Plot::Curves((0..series).map(|it| self.curve(it, &points)).collect()),
        };
        let note = format!(
            "The first table and the chart have {shown} of the {}; `--out FILE.csv` writes them all.",
            self.answers.len()
        );

        let rows = bins.at_most(self.layout.rows(TEXT_ROWS));
        report
            .rows(self.table(labels.collect(), bins.at_most(usize::MAX), Bin::cell))
            .prose(format!("The {} each value is", self.reading().phrase()))
            .part(Part::table(
                self.table(headings, rows, |bin| bin.label().into()),
            ))
            .line("")
            .part(Part::table(self.summary(is_numbered)))
            .line("")
            .part(Part::Chart(chart(shown)))
            .notes((shown < self.answers.len()).then_some(note))
            .chart(chart(self.answers.len()))
    }

    /// A row for each bin, which starts with `name`, and a column under each heading.
    fn table(&self, headings: Vec<String>, bins: Vec<Bin>, name: fn(&Bin) -> Value) -> Table {
        let distributions = self.distributions[..headings.len()].to_vec();
        let reading = self.reading();
        let columns = headings
            .into_iter()
            .map(|it| Column::new(it, Form::Percent));
        let columns = chain([Column::new("value", Form::Figure)], columns);
        Table::lazy(columns.collect_vec(), bins.len(), move |row| {
            let bin = &bins[row];
            let chances = distributions
                .iter()
                .map(|it| bin.chance(it, reading).into());
            chain([name(bin)], chances).collect()
        })
    }

    /// A row for each distribution, with its mean, its deviation and its points.
    fn summary(&self, is_numbered: bool) -> Table {
        let figures = ["mean", "deviation", "50%", "90%", "99%"];
        let columns = chain!(
            [Column::display("", Form::Label)],
            figures.map(|heading| Column::display(heading, Form::Figure)),
            [observed_column(self.answers, Form::Figure)],
        );
        let row = |(place, answer): (usize, &Answer)| {
            let distribution = &self.distributions[place];
            let mut label = text::excerpt(&answer.label).into_owned();
            if is_numbered {
                label = format!("#{} {label}", place + 1);
            }
            let moments = [distribution.mean.clone(), distribution.deviation()];
            let points = distribution.points.iter();
            let points = points.map(|point| point.as_ref().map(Value::plain).into());
            chain!(
                [label.into()],
                moments.map(Value::from),
                points,
                [answer.observed.into()]
            )
            .collect()
        };
        Table::new(
            columns.collect_vec(),
            self.answers.iter().enumerate().map(row),
        )
    }

    fn curve(&self, place: usize, bins: &[Bin]) -> Series {
        let point = |bin: &Bin| {
            let chance = bin.chance(&self.distributions[place], self.reading());
            Some((bin.position(self.reading())?, chance.value()))
        };
        Series {
            name: self.answers[place].label.clone(),
            points: bins.iter().filter_map(point).collect(),
        }
    }
}
