//! `stats`.

use std::sync::Arc;

use super::subject::{
    COLUMN, COUNTS, CheckInput, EACH, SEQUENCE, Subject, Totals, WHICH_SEQUENCE, with_log_options,
};
use crate::base::error::{ErrorKind, Result, error};
use crate::base::names::{Item, Names};
use crate::base::text;
use crate::check::luck::{Luck, Players};
use crate::check::stats::{GameLengths, Stats};
use crate::commands::framework::option::Flag;
use crate::commands::framework::setting::{ANYWHERE, AS, SET};
use crate::commands::framework::{Call, Command, Handler};
use crate::commands::odds::summary;
use crate::input::sequence::LogOptions;
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Chart, Part, Report};
use crate::randomizer::Randomizer;

const LUCK: Flag = Flag::new("luck", "Set each count beside those of all players");

pub static STATS: Command = Command {
    name: "stats",
    summary: "Count each item, with its longest drought and run",
    params: &[SEQUENCE],
    options: with_log_options![
        AS.spec,
        SET.spec,
        LUCK.spec,
        COUNTS.spec,
        EACH.spec,
        COLUMN.spec,
        ANYWHERE
            .spec
            .with_help("For `--luck`: the recording began at a random point of a long game"),
    ],
    details: &[
        WHICH_SEQUENCE,
        "A drought is the number of other pieces between two of an item. With `--each`, no \
         drought or run spans two lines. A table of counts gets its shares, and no droughts \
         or runs.",
        "`--luck` gives the count that was expected in so many draws, and the shares of players \
         who would have had fewer, the same, and more.",
    ],
    examples: &[
        "stats LJOZISTTLOSZIJ",
        "deal nes 1000 --quiet; stats",
        "stats --counts pearl=42 other=220",
        "weights rare=2% other=rest; stats --counts rare=9 other=291 --luck",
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
    let counts: Vec<u64> = stats.items.iter().map(|item| item.count).collect();
    let randomizer = own_names.is_none().then_some(&randomizer);
    let luck = luck(call, randomizer, &stats.games, &counts)?;
    let of_order = if luck.is_some() {
        Form::Hidden
    } else {
        Form::Figure
    };
    let table = Table::of_items(names, columns(of_order), move |item| {
        let item = &stats.items[item.index()];
        vec![
            item.count.into(),
            share(item.count, pieces),
            item.longest_drought.into(),
            item.longest_run.into(),
        ]
    });

    let heading = heading(randomizer, &subject.words(pieces));
    let report = Report::default().field("as", randomizer.map(|it| &*it.name));
    Ok(with_table(
        report.line(heading),
        pieces,
        subject.source(),
        table,
        luck,
    ))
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

/// Each item's luck, if the call asks for it.
fn luck(
    call: &Call,
    randomizer: Option<&Randomizer>,
    games: &GameLengths,
    counts: &[u64],
) -> Result<Option<Vec<Luck>>> {
    if !call.get(LUCK) {
        return Ok(None);
    }
    let Some(randomizer) = randomizer else {
        let error = error!("`--luck` needs the chances of these items, and no randomizer has them");
        return Err(
            error.help("set them first, as in `weights rare=0.6% other=rest`, or define a rule")
        );
    };

    let players = Players {
        rule: &*randomizer.rule,
        games,
        anywhere: call.get(ANYWHERE),
    };
    let luck = players.luck(counts, call.host);
    luck.map(Some).map_err(|error| match error.kind() {
        ErrorKind::TooLarge if players.anywhere => error!(
            "{} has too many states to follow so many draws from any point of a game",
            randomizer.title()
        )
        .help("without `--anywhere`, it is simulated from the start of a game"),
        ErrorKind::TooLarge => {
            error!("these draws are too many to work out the luck of, or to simulate")
                .help("ask about a part of the log, with `--only`")
        }
        _ => error,
    })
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
    let luck = luck(call, randomizer.as_ref(), &[(pieces, 1)].into(), &counts)?;
    let table = Table::of_items(&names, columns(Form::Hidden), move |item: Item| {
        let count = counts[item.index()];
        vec![count.into(), share(count, pieces), Value::NULL, Value::NULL]
    });

    let counted = format!("these counts of {}", text::counted(pieces, "piece"));
    let heading = heading(randomizer.as_ref(), &counted);
    let report = Report::default().field("as", randomizer.as_ref().map(|r| &*r.name));
    Ok(with_table(
        report.line(heading),
        pieces,
        totals.source,
        table,
        luck,
    ))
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

fn with_table(
    report: Report,
    pieces: u64,
    source: &str,
    table: Table,
    luck: Option<Vec<Luck>>,
) -> Report {
    let counted = text::counted(pieces, "piece");
    let chart = Chart::of_counts(format!("How often each item came in {counted}"), &table);
    let notes = luck
        .iter()
        .flat_map(|luck| luck_notes(&luck[0]))
        .collect::<Vec<_>>();
    let table = match luck {
        Some(luck) => with_luck(table, luck),
        None => table,
    };

    report
        .main_field("count", pieces)
        .field("source", source)
        .rows_field("items", table.clone())
        .chart(chart)
        .part(Part::bars(table, "count"))
        .notes(notes)
}

fn with_luck(table: Table, luck: Vec<Luck>) -> Table {
    let added = [
        Column::new("expected", Form::Figure),
        Column::new("fewer", Form::Percent),
        Column::new("same", Form::Percent),
        Column::new("more", Form::Percent),
    ];
    let columns: Vec<Column> = table.columns.iter().cloned().chain(added).collect();
    Table::lazy(columns, table.height, move |row| {
        let Luck {
            expected,
            fewer,
            same,
            more,
        } = luck[row].clone();
        let mut cells = table.row(row);
        cells.extend([expected, fewer, same, more].map(Value::from));
        cells
    })
}

fn luck_notes(luck: &Luck) -> impl Iterator<Item = String> {
    let legend = "Of all players with as many draws, these shares had fewer, the same, and more.";
    [legend.to_owned()]
        .into_iter()
        .chain(summary::method_note(&luck.same))
}
