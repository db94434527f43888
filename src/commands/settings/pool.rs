//! `pool`.

use std::sync::Arc;

use itertools::Itertools;

use super::entries::{self, GivenEntries};
use crate::bag::{Pool, PoolBuilder};
use crate::base::error::{Result, error};
use crate::base::number::ratio;
use crate::base::{quoting, text};
use crate::commands::framework::{Arg, Call, Command, Handler, Param, WordKind};
use crate::input::table::TablePurpose;
use crate::language::{Column, Form, Table};
use crate::output::report::{Chart, Part, Report};

pub static POOL: Command = Command {
    name: "pool",
    summary: "Show or set what is in the bag",
    params: &[Param::many("ITEM", WordKind::Free)],
    options: entries::OPTIONS.split_at(5).1,
    details: &[
        "One bare word is split at its commas, or else into characters. Otherwise each word is an item, and NAME=N is N \
         copies of it. A repeat is a copy too. @FILE reads a list of names, a deck list, or a \
         table of names and copies.",
    ],
    examples: &[
        "pool OISZLJT",
        "pool hit=3 miss \"near miss\"",
        "pool card1..52",
        "pool",
    ],
    handler: Handler::Reports(pool),
};

/// The rows that confirm a new setting. Asking for the setting shows them all.
const CONFIRMING_ROWS: usize = 30;

fn pool(call: &mut Call) -> Result<Report> {
    let note = match call.args {
        [] => None,
        _ => set(call).map_err(call.blame_args())?,
    };
    let pool = &call.session.pool;
    let table = table(pool);
    let title = "What is in the bag".to_owned();
    let report = Report::default()
        .field("size", pool.size())
        .line(format!("a bag of {}", text::counted(pool.size(), "piece")))
        .chart(Chart::of_chances(title, &table, "share of a bag"));
    Ok(with_items(report, call, table, "copies").notes(note))
}

/// Adds the table of a pool or of weights to its report, with a bar for one column.
pub fn with_items(report: Report, call: &Call, table: Table, bar: &'static str) -> Report {
    let confirms = !call.args.is_empty();
    let most = if confirms {
        CONFIRMING_ROWS
    } else {
        usize::MAX
    };
    let bar = Some(bar);
    report
        .confirming(confirms)
        .rows_field("items", table.clone())
        .part(Part::Table { table, bar, most })
}

/// Sets the pool, and says what its file was read as.
fn set(call: &mut Call) -> Result<Option<String>> {
    call.session.captures.note("bag", call.variables_read());
    if let [word] = call.args
        && is_plain_word(word)?
    {
        let pool = match word.listed_names() {
            Some(names) => of_names(&names)?,
            None => of_characters(word, call)?,
        };
        call.session.set_pool(pool);
        call.session
            .count_items(call.session.pool.names().count())?;
        return Ok(None);
    }

    let entries = GivenEntries::of(call, TablePurpose::Pool)?;
    let pool = of_entries(&entries)?;
    entries.define_groups(call)?;
    call.session.set_pool(pool);
    call.session
        .count_items(call.session.pool.names().count())?;
    Ok(entries.note())
}

/// Whether a word is no quoted name, pair, file, range or list.
fn is_plain_word(word: &Arg) -> Result<bool> {
    Ok(!word.is_quoted()
        && word.bare_places('=').next().is_none()
        && word.file()?.is_none()
        && word.spread()?.eq([word.text.as_str()]))
}

fn of_names(names: &[Arg]) -> Result<Pool> {
    let mut builder = PoolBuilder::default();
    for name in names {
        name.spread()?.try_for_each(|name| builder.add(&name, 1))?;
    }
    builder.build()
}

fn of_characters(word: &Arg, call: &Call) -> Result<Pool> {
    let names = word
        .text
        .split([',', ' '])
        .filter(|name| name.contains(char::is_alphanumeric));
    if names.clone().nth(1).is_some() {
        let characters = text::characters(&word.text).map(quoting::word).join(" ");
        return Err(
            error!("this is one word, which would be split into characters")
                .instead(word.span, names.map(quoting::word).join(" "))
                .instead(word.span, characters)
                .in_order_to("have the characters")
                .literally(),
        );
    }

    let mut builder = PoolBuilder::default();
    for character in text::characters(&word.text) {
        call.host.poll()?;
        builder.add(character, 1)?;
    }
    builder.build()
}

fn of_entries(entries: &GivenEntries) -> Result<Pool> {
    let mut builder = PoolBuilder::default();
    entries.each(|entry| match entry.amount.whole() {
        Some(copies) => builder.add(entry.name, copies),
        None => {
            let name = text::excerpt(entry.name);
            Err(error!("`{name}` needs a whole number of copies")
                .help("for chances, use `weights`"))
        }
    })?;
    builder.build()
}

pub fn table(pool: &Arc<Pool>) -> Table {
    let columns = [
        Column::new("copies", Form::Figure),
        Column::new("chance", Form::Chance).headed("share"),
    ];

    let shared = pool.clone();
    Table::of_items(pool.names(), columns, move |item| {
        let copies = u64::from(shared.copies()[item.index()]);
        vec![copies.into(), ratio(copies, shared.size()).into()]
    })
}

/// The pool in a line.
pub fn summary(pool: &Pool) -> String {
    let entry = |(name, &copies)| match copies {
        1 => quoting::word(name).into_owned(),
        _ => format!("{}={copies}", quoting::word(name)),
    };
    let entries = pool.names().iter().zip(pool.copies()).map(entry);
    text::spaced(entries, pool.copies().len())
}
