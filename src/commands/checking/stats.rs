//! `stats`.

use std::sync::Arc;

use super::subject::{
    COLUMN, COUNTS, CheckInput, EACH, SEQUENCE, Subject, Totals, WHICH_SEQUENCE, with_log_options,
};
use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::base::text;
use crate::check::stats::Stats;
use crate::commands::framework::setting::{ANYWHERE, AS, SET};
use crate::commands::framework::{Call, Command, Handler};
use crate::input::sequence::LogOptions;
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Chart, Part, Report};
use crate::randomizer::Randomizer;

pub static STATS: Command = Command {
    name: "stats",
    summary: "Count each item, with its longest drought and run",
    params: &[SEQUENCE],
    options: with_log_options![
        AS.spec,
        SET.spec,
        COUNTS.spec,
        EACH.spec,
        COLUMN.spec,
        ANYWHERE
            .spec
            .with_help("Changes nothing: the counts do not depend on where a game began"),
    ],
    details: &[
        WHICH_SEQUENCE,
        "A drought is the number of other pieces between two of an item. With `--each`, no \
         drought or run spans two lines. A table of counts gets its shares, and no droughts \
         or runs.",
    ],
    examples: &[
        "stats LJOZISTTLOSZIJ",
        "deal nes 1000 --quiet; stats",
        "stats --counts pearl=42 other=220",
    ],
    handler: Handler::Reports(stats),
};

fn stats(call: &mut Call) -> Result<Report> {
    match CheckInput::of(call)? {
        CheckInput::Sequence(subject) => of_sequence(call, *subject),
        CheckInput::Totals(totals) => of_totals(call, &totals),
    }
}

fn of_sequence(call: &Call, mut subject: Subject) -> Result<Report> {
    // Droughts and runs are the same from either end.
    subject
        .recording
        .log
        .order
        .get_or_insert_with(|| LogOptions::NONE.to_owned());
    let randomizer = subject.likely_randomizer(call)?;
    let own_names = own_names(call, &subject, &randomizer)?;
    let names = own_names.as_ref().unwrap_or(randomizer.names());
    let mut stats = Stats::new(names.count());
    subject.feed(call, names, &mut stats)?;

    let pieces = stats.pieces;
    let table = Table::of_items(names, columns(Form::Figure), move |item| {
        let item = &stats.items[item.index()];
        vec![
            item.count.into(),
            share(item.count, pieces),
            item.longest_drought.into(),
            item.longest_run.into(),
        ]
    });

    let randomizer = own_names.is_none().then_some(&randomizer);
    let heading = heading(randomizer, &subject.words(pieces));
    let report = Report::default().field("as", randomizer.map(|it| &*it.name));
    Ok(with_table(report, pieces, subject.source(), table, heading))
}

/// The names in a log's chosen column, if no randomizer is named and none of them is an item.
fn own_names(call: &Call, subject: &Subject, likeliest: &Randomizer) -> Result<Option<Arc<Names>>> {
    let recording = &subject.recording;
    let has_column = recording.log.column.is_some() && recording.is_external();
    if !has_column || call.get(AS).is_some() || subject.has_items_of(likeliest, call.host) {
        return Ok(None);
    }
    let names = recording
        .names_in_column(call.host)
        .map_err(call.blame_args())?;
    let has_item = names
        .iter()
        .any(|name| likeliest.names().find(name).is_some());
    Ok((!has_item).then(|| Arc::new(names)))
}

fn heading(randomizer: Option<&Randomizer>, pieces: &str) -> String {
    match randomizer {
        Some(randomizer) => format!("With {}, in {pieces}", randomizer.title()),
        None => format!("In {pieces}"),
    }
}

/// Counts name their own items, so they need no randomizer.
fn of_totals(call: &Call, totals: &Totals) -> Result<Report> {
    let randomizer = totals.randomizer(call, &call.session.default_randomizers())?;
    let is_about_it = call.get(AS).is_some() || totals.are_items_of(&randomizer);
    let randomizer = is_about_it.then_some(randomizer);

    let (names, counts) = match &randomizer {
        Some(randomizer) => {
            let counts = totals.by_item(randomizer).map_err(call.blame_args())?;
            (randomizer.names().clone(), counts)
        }
        None => own_items(totals)?,
    };

    let pieces = totals.sum;
    let table = Table::of_items(&names, columns(Form::Hidden), move |item: Item| {
        let count = counts[item.index()];
        vec![count.into(), share(count, pieces), Value::NULL, Value::NULL]
    });

    let counted = format!("these counts of {}", text::counted(pieces, "piece"));
    let heading = heading(randomizer.as_ref(), &counted);
    let report = Report::default().field("as", randomizer.as_ref().map(|r| &*r.name));
    Ok(with_table(report, pieces, totals.source, table, heading))
}

fn own_items(totals: &Totals) -> Result<(Arc<Names>, Vec<u64>)> {
    let mut names = Names::default();
    let mut counts = vec![0; totals.entries.len()];
    for (name, count) in &totals.entries {
        let (item, _) = names.insert(name)?;
        counts[item.index()] += count;
    }
    Ok((Arc::new(names), counts))
}

/// `of_order` is the form of the columns that only a sequence can fill.
fn columns(of_order: Form) -> [Column; 4] {
    [
        Column::new("count", Form::Figure),
        Column::new("share", Form::Percent),
        Column::new("longest_drought", of_order.clone()).headed("longest drought"),
        Column::new("longest_run", of_order).headed("longest run"),
    ]
}

fn share(count: u64, pieces: u64) -> Value {
    (count as f64 / pieces as f64).into()
}

fn with_table(report: Report, pieces: u64, source: &str, table: Table, heading: String) -> Report {
    let counted = text::counted(pieces, "piece");
    let chart = Chart::of_counts(format!("How often each item came in {counted}"), &table);

    report
        .main_field("count", pieces)
        .field("source", source)
        .rows_field("items", table.clone())
        .line(heading)
        .chart(chart)
        .part(Part::bars(table, "count"))
}
