//! A strategy in words, tables and grids.

use std::rc::Rc;

use itertools::{Itertools, chain};

use crate::arithmetic::{Datum, Phrase, Verbatim};
use crate::base::number::format;
use crate::base::text;
use crate::language::question::figure;
use crate::language::{Column, Form, Table, Value};
use crate::odds::strategy::{Choice, DecisionTable, Grid, Run, Situation, Strategy};
use crate::output::report::{Line, Part, Report, Style};
use crate::randomizer::program::{Feature, FeatureKind};

/// The rows of one table or grid that are shown, and the width that a grid may take.
const SHOWN_ROWS: usize = 32;
const GRID_WIDTH: usize = 78;
/// The entries of a list that a cell shows.
const SHOWN_ENTRIES: usize = 30;

/// Adds a strategy to its question's answer. `are_chances` is whether its options' values are.
pub fn added_to(mut report: Report, strategy: Strategy, are_chances: bool) -> Report {
    let Strategy {
        tables,
        situations,
        opens_with_decision,
    } = strategy;
    if let Some(first) = situations.first().filter(|_| opens_with_decision) {
        report = report
            .line("")
            .prose(format!("At the first decision, on line {}:", first.line))
            .part(option_values(first, are_chances));
    }
    for table in &tables {
        report = with_table(report.line(""), table);
    }
    if tables.is_empty() {
        report = report
            .line("")
            .prose("No decision comes up that could matter.");
    }
    let has_tie = |choice: &Choice<_>| !matches!(choice, Choice::Among(best) if best.len() == 1);
    if tables.iter().flat_map(|table| &table.choices).any(has_tie) {
        report = report
            .notes(["Where options tie, play takes the first that is sure to end.".to_owned()]);
    }
    report
        .rows(sheet(tables))
        .field("strategy", records(situations))
}

fn option_values(situation: &Situation, are_chances: bool) -> Part {
    let columns = [
        Column::new("option", Form::Label),
        match are_chances {
            true => Column::new("chance", Form::Chance),
            false => Column::new("mean", Form::Label),
        },
        Column::new("best", Form::Label).headed(""),
    ];
    let row = |(option, value): &(Datum<Phrase>, Option<_>)| {
        let value = match value.clone() {
            Some(chance) if are_chances => Value::from(chance),
            Some(mean) => format::amount(&mean).into(),
            None if are_chances => Value::NULL,
            None => "none: it may never end".into(),
        };
        let mark = if situation.best.contains(option) {
            "best"
        } else {
            ""
        };
        vec![written(option).into(), value, mark.into()]
    };
    Part::table(Table::new(
        columns,
        situation.options.iter().take(SHOWN_ROWS).map(row),
    ))
}

fn with_table(report: Report, table: &DecisionTable) -> Report {
    let line = table.line;
    let choices = table.choices.iter().map(choice_words).collect_vec();
    let headings = table.features.iter().map(heading).collect_vec();
    if headings.is_empty() {
        let (_, only) = table.row(0);
        return report.prose(match table.choices[only] {
            Choice::Any => format!("On line {line}, any option is as good."),
            Choice::Among(_) => format!("On line {line}, always choose {}.", choices[only]),
        });
    }

    let report = report.prose(format!(
        "On line {line}, the choice depends on {}:",
        text::listed(&headings, "and")
    ));
    if let Some((grid, legend)) = table
        .grid
        .as_ref()
        .and_then(|it| fitted_grid(it, &headings, &choices))
    {
        let sides = format!("Down: {}. Across: {}.", headings[0], headings[1]);
        return report
            .part(Part::table(grid))
            .notes([chain([sides], legend).join(" ")]);
    }

    let columns = headings
        .into_iter()
        .map(|heading| Column::new(heading, Form::Label));
    let columns = columns
        .chain([Column::new("choose", Form::Label)])
        .collect_vec();
    let row = |index| {
        let (runs, choice) = table.row(index);
        let cells = runs.iter().map(run_words).chain([choices[choice].clone()]);
        cells.map(Value::from).collect()
    };
    let report = report.part(Part::table(Table::new(
        columns,
        (0..table.row_count()).take(SHOWN_ROWS).map(row),
    )));
    match table.row_count().saturating_sub(SHOWN_ROWS) {
        0 => report,
        more => report.line(Line::from(Style::Faint.of(format!(
            "and {}; `--out FILE.csv` writes them all",
            text::counted(more, "more row")
        )))),
    }
}

/// The grid, if it fits a screen: with the choices in full, or else as initials with a legend.
fn fitted_grid(
    grid: &Grid,
    headings: &[String],
    choices: &[String],
) -> Option<(Table, Option<String>)> {
    let tied = |words: &String| words.contains(" or ") || words == "any";
    let initial = |words: &String| {
        if tied(words) {
            "=".to_owned()
        } else {
            words.chars().take(1).collect()
        }
    };
    let initials = choices.iter().map(initial).collect_vec();
    let legend = initials
        .iter()
        .zip(choices)
        .map(|(initial, words)| format!("{initial} is {words}"));
    let legend = format!("{}.", text::listed(legend, "and"));

    let labels = grid.rows.iter().map(run_words).collect_vec();
    let tops = grid.columns.iter().map(run_words).collect_vec();
    let fits = |words: &[String]| {
        let width = |column: usize| {
            let cells = grid.cells.iter().filter_map(|row| row[column]);
            cells
                .map(|choice| words[choice].len())
                .fold(tops[column].len(), usize::max)
        };
        let first = labels
            .iter()
            .map(String::len)
            .fold(headings[0].len(), usize::max);
        first
            + (0..tops.len())
                .map(|column| 2 + width(column))
                .sum::<usize>()
            <= GRID_WIDTH
    };
    let has_clear_initials = initials.iter().all_unique();
    let forms = chain(
        [(choices, None)],
        has_clear_initials.then_some((&initials[..], Some(legend))),
    );
    let (words, legend) = forms
        .filter(|_| labels.len() <= SHOWN_ROWS)
        .find(|(words, _)| fits(words))?;

    let columns = chain([&headings[0]], &tops).map(|top| Column::new(top.clone(), Form::Label));
    let row = |(label, cells): (&String, &Vec<Option<usize>>)| {
        let cells = cells
            .iter()
            .map(|cell| cell.map_or("", |choice| &words[choice]));
        chain([&**label], cells).map(Value::from).collect()
    };
    Some((
        Table::new(
            columns.collect_vec(),
            labels.iter().zip(&grid.cells).map(row),
        ),
        legend,
    ))
}

/// All the tables as one, for a spreadsheet.
fn sheet(tables: Vec<DecisionTable>) -> Table {
    let features = tables.iter().flat_map(|table| &table.features);
    let headings = features.map(heading).unique().collect_vec();
    let columns = chain!(["line".to_owned()], headings.clone(), ["choose".to_owned()]);
    let columns = columns.map(|heading| Column::new(heading, Form::Label));

    let rows = tables.iter().map(DecisionTable::row_count).sum();
    Table::lazy(columns.collect_vec(), rows, move |mut row| {
        let mut table = 0;
        while let Some(later) = row.checked_sub(tables[table].row_count()) {
            (table, row) = (table + 1, later);
        }
        let table = &tables[table];
        let (runs, choice) = table.row(row);
        let cell = |wanted: &String| {
            let feature = table.features.iter().position(|it| heading(it) == *wanted);
            Value::from(feature.map(|feature| run_words(&runs[feature])))
        };
        let line = Value::from(table.line as u64);
        let choice = Value::from(choice_words(&table.choices[choice]));
        chain!([line], headings.iter().map(cell), [choice]).collect()
    })
}

/// The field `strategy`.
fn records(situations: Vec<Situation>) -> Table {
    let columns = ["line", "state", "best", "options"].map(|key| Column::new(key, Form::Label));
    let situations = Rc::<[Situation]>::from(situations);
    Table::lazy(columns, situations.len(), move |row| {
        let Situation {
            line,
            state,
            best,
            options,
        } = &situations[row];
        let option = |(option, value): &(Datum<Phrase>, Option<_>)| {
            Value::record([
                ("option", plain(option)),
                ("value", Value::from(value.clone())),
            ])
        };
        vec![
            (*line as u64).into(),
            Value::record(
                state
                    .iter()
                    .map(|(name, value)| (name.clone(), plain(value))),
            ),
            Value::list(best.iter().map(plain)),
            Value::list(options.iter().map(option)),
        ]
    })
}

/// A value whose numbers JSON writes without their method.
fn plain(value: &Datum<Phrase>) -> Value {
    match value {
        Datum::Number(number) => Value::plain(number),
        Datum::List(list) => Value::list(list.iter().map(plain)),
        Datum::Bool(_) | Datum::Text(_) => value.clone().into(),
    }
}

fn heading(feature: &Feature) -> String {
    match feature.kind {
        FeatureKind::Turns(line) => format!("turns left (line {line})"),
        FeatureKind::Steps(_) => "draws left".to_owned(),
        FeatureKind::Variable | FeatureKind::Figure | FeatureKind::Unnamed => feature.name.clone(),
    }
}

fn choice_words(choice: &Choice<Datum<Phrase>>) -> String {
    match choice {
        Choice::Among(best) => best.iter().map(written).join(" or "),
        Choice::Any => "any".to_owned(),
    }
}

fn run_words(Run(first, last): &Run<Option<Datum<Phrase>>>) -> String {
    let [first, last] =
        [first, last].map(|end| end.as_ref().map_or_else(|| "unset".to_owned(), written));
    if first == last {
        first
    } else {
        format!("{first} to {last}")
    }
}

fn written(value: &Datum<Phrase>) -> String {
    match value {
        Datum::Number(number) => figure(number),
        Datum::Text(text) => text.to_string(),
        other => other.literal(SHOWN_ENTRIES, &Verbatim),
    }
}
