//! Reports as plain data, for a front end that lays them out itself.

use super::svg;
use super::table::{row_cells, shown_columns};
use crate::base::error::Result;
use crate::base::number::format;
use crate::base::text;
use crate::base::watch::Watch;
use crate::language::Table;
use crate::output::report::{BlockSheet, Line, LineBreaks, Part, Plot, Report, Style, StyledText};
use crate::randomizer::game::Segment;

/// The most rows of a table, rounds, and pieces of a sequence that a view holds.
const MOST_ROWS: usize = 500;
const MOST_ROUNDS: usize = 50;
const MOST_PIECES: u64 = 1_000;

/// A part of a report, with every value put into words.
pub enum PartView {
    /// One line, whose spaces matter.
    Line(Line),
    /// Sentences.
    Prose(Line),
    /// The first rows of a table.
    Table {
        /// Those that have something to show.
        columns: Vec<ColumnView>,
        /// Each row's bar, as a share of the longest. Empty if the table has no bars.
        bars: Vec<f64>,
        /// The number of rows that follow.
        left_out: usize,
    },
    /// The first pieces of a sequence.
    Sequence {
        /// Their names.
        pieces: Vec<StyledText>,
        /// Whether each name is one character, so that they need no spaces between them.
        joined: bool,
        /// The number of pieces that follow.
        left_out: u64,
    },
    /// The place of the report's chart.
    Chart,
    /// The figure that was asked for, which the other parts explain.
    Answer {
        /// What it is: the name of its field.
        label: &'static str,
        /// Its readings, the plainest first.
        readings: Vec<String>,
    },
    /// Letter blocks: each face of each, which is faint if no word needs it.
    Blocks(Vec<Vec<StyledText>>),
}

/// A column of a table, as it is shown.
pub struct ColumnView {
    /// It may be empty.
    pub heading: String,
    /// Whether it holds labels, and not figures.
    pub on_left: bool,
    /// One for each row.
    pub cells: Vec<StyledText>,
}

/// The parts of a report's text, in order.
pub fn view(report: &Report, watch: &dyn Watch) -> Result<Vec<PartView>> {
    if let Some(sheet) = &report.sheet {
        return Ok(sheet_view(report, &sheet()));
    }

    let mut views = Vec::from_iter(answer_view(report));
    for part in report.explanation.iter().chain(&report.text) {
        match part {
            Part::Line(line) => views.push(PartView::Line(line.clone())),
            Part::Lines { count, line } => {
                views.extend((0..*count).take(MOST_ROWS).map(&**line).map(PartView::Line));
                views.extend(rows_left_out(*count, MOST_ROWS));
            }
            Part::Prose(line) => views.push(PartView::Prose(line.clone())),
            Part::Table { table, bar, most } => {
                views.push(table_view(as_charted(table, report), *bar, *most, watch)?);
            }
            Part::Sequence(segment, LineBreaks::AfterRounds(ends)) => {
                let starts = [0].iter().chain(ends.iter());
                for (&start, &end) in starts.zip(ends.iter()).take(MOST_ROUNDS) {
                    views.push(sequence_view(&segment.slice(start, end - start), watch)?);
                }
                views.extend(rows_left_out(ends.len(), MOST_ROUNDS));
            }
            Part::Sequence(segment, _) => views.push(sequence_view(segment, watch)?),
            Part::Chart(_) => views.push(PartView::Chart),
        }
    }
    Ok(views)
}

/// The report's chart as SVG of this width, if it shows more than the answer does.
pub fn chart_view(report: &Report, width: f64, watch: &dyn Watch) -> Result<Option<String>> {
    let is_one_chance = |plot: &Plot| {
        matches!(plot, Plot::Bars { series, .. } if series.len() == 1)
            && report.get("chance").is_some()
    };
    let chart = report.chart.iter().find(|it| !is_one_chance(&it.plot));
    chart.map(|it| svg::chart(it, width, watch)).transpose()
}

/// A chance as a percentage and then as a fraction, or a mean as a decimal and then as a fraction.
fn answer_view(report: &Report) -> Option<PartView> {
    let number = |key| report.get(key)?.as_number();
    let (label, written) = match number("chance") {
        Some(chance) => ("chance", format::chance(chance)),
        None => ("mean", format::amount(number("mean")?)),
    };

    let mut readings: Vec<String> = written.split(" = ").map(str::to_owned).collect();
    let is_fraction = |reading: &str| {
        reading
            .chars()
            .all(|c| c.is_ascii_digit() || "-/".contains(c))
    };
    if readings.len() > 1 && is_fraction(&readings[0]) {
        readings.swap(0, 1);
    }
    readings.retain(|reading| label == "mean" || !["0", "1"].contains(&&**reading));
    Some(PartView::Answer { label, readings })
}

/// A histogram in the bins of its chart, which are finer than a terminal has room for.
fn as_charted<'a>(table: &'a Table, report: &'a Report) -> &'a Table {
    let keys = |table: &'a Table| table.columns.iter().map(|column| &column.key);
    match report.chart.as_ref().map(|chart| &chart.plot) {
        Some(Plot::Distribution { table: finer, .. }) if keys(finer).eq(keys(table)) => finer,
        _ => table,
    }
}

/// The blocks themselves, in place of the comments that describe them in a terminal.
fn sheet_view(report: &Report, sheet: &BlockSheet) -> Vec<PartView> {
    let blocks = sheet.blocks.blocks();
    let faces = |(block, faces): (usize, &Vec<String>)| {
        let is_spare = |face| sheet.spare.get(block).is_some_and(|it| it.contains(face));
        let style = |face| {
            if is_spare(face) {
                Style::Faint
            } else {
                Style::Plain
            }
        };
        faces.iter().map(|face| style(face).of(face)).collect()
    };
    let drawn = blocks.iter().enumerate().take(MOST_ROWS).map(faces);
    let mut views = vec![PartView::Blocks(drawn.collect())];
    views.extend(rows_left_out(blocks.len(), MOST_ROWS));

    for part in &report.text {
        let (Part::Line(line) | Part::Prose(line)) = part else {
            continue;
        };
        match line.plain().strip_prefix("# ") {
            Some(verdict) if line.0[0].style == Style::Strong => {
                views.insert(0, PartView::Line(Style::Strong.of(verdict).into()));
            }
            Some(_) => {}
            None => views.push(PartView::Line(line.clone())),
        }
    }

    let spellings = sheet.cheat_sheet.iter().take(MOST_ROWS);
    views.extend(spellings.map(|spelling| PartView::Line(spelling.as_str().into())));
    views.extend(rows_left_out(sheet.cheat_sheet.len(), MOST_ROWS));
    views
}

fn rows_left_out(count: usize, most: usize) -> Option<PartView> {
    (count > most).then(|| PartView::Line(Line::rows_left_out(count - most)))
}

fn table_view(
    table: &Table,
    bar: Option<&str>,
    most: usize,
    watch: &dyn Watch,
) -> Result<PartView> {
    let bar_column = bar.and_then(|key| table.column(key));
    let shown = table.height.min(most).min(MOST_ROWS);
    let mut columns: Vec<ColumnView> = shown_columns(table)
        .map(|column| ColumnView {
            heading: column.heading,
            on_left: column.on_left,
            cells: Vec::new(),
        })
        .collect();
    let mut heights = Vec::new();

    for row in table.rows().take(shown) {
        watch.poll()?;
        for (column, cell) in columns.iter_mut().zip(row_cells(&row, &table.columns)) {
            column.cells.push(cell);
        }
        if let Some(column) = bar_column {
            heights.push(row[column].to_f64().unwrap_or(0.0));
        }
    }

    columns.retain(|column| column.cells.iter().any(|cell| !cell.text.is_empty()));
    let tallest = heights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    Ok(PartView::Table {
        columns,
        bars: heights.iter().map(|height| height / tallest).collect(),
        left_out: table.height - shown,
    })
}

fn sequence_view(segment: &Segment, watch: &dyn Watch) -> Result<PartView> {
    let names = segment.names();
    let start = segment.slice(0, segment.count.min(MOST_PIECES));

    let mut pieces = Vec::new();
    start.items(watch, |run| {
        for &piece in run {
            let name = &names[piece];
            pieces.push(Style::item(name, names).of(text::visible(name)));
        }
        Ok(())
    })?;

    Ok(PartView::Sequence {
        pieces,
        joined: names.are_single_characters(),
        left_out: segment.count - start.count,
    })
}
