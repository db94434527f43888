//! The names and numbers of a pool or a table, from a file or typed as `a=1 b=2`, `a = 1, b = 2` or
//! `a:1 b:2`.

use std::iter::zip;

use indexmap::IndexMap;

use super::chances::{RELATIVE, REST};
use crate::base::error::{Error, OnLine, Result, error};
use crate::base::host::Host;
use crate::base::names::{Names, too_many_items};
use crate::base::number::Precision;
use crate::base::number::parse::DecimalMark;
use crate::base::source::Span;
use crate::base::text::TextList;
use crate::base::{limits, text};
use crate::commands::framework::document::{self, NamedFile, PATH};
use crate::commands::framework::option::{Choice, ChoiceOption, Flag, WordOption};
use crate::commands::framework::{Arg, Call, OptionSpec, WordKind};
use crate::input::table::{
    self, Repeats, TableAmount, TableEntry, TableFormat, TableOptions, TablePurpose, TableReading,
};
use crate::session::CarriedColumn;

/// Names with their amounts.
pub struct GivenEntries<'a> {
    source: EntrySource<'a>,
    /// How many there are.
    pub count: usize,
    /// The worst precision among the numbers.
    pub precision: Precision,
    host: &'a dyn Host,
}

enum EntrySource<'a> {
    File {
        name: String,
        reading: Box<TableReading>,
    },
    Typed {
        args: &'a [Arg],
        purpose: TablePurpose,
        mark: DecimalMark,
    },
}

impl<'a> GivenEntries<'a> {
    pub fn of(call: &Call<'a>, purpose: TablePurpose) -> Result<GivenEntries<'a>> {
        if let Some(file) = NamedFile::of(call)? {
            return GivenEntries::in_file(file, call, purpose);
        }
        forbid_about_files(call)?;
        GivenEntries::typed(call, purpose)
    }

    fn in_file(file: NamedFile, call: &Call<'a>, purpose: TablePurpose) -> Result<Self> {
        let options = table_options(call)?;
        let mut reading =
            file.read(|content, file| table::read(content, purpose.request(options, file)))?;
        if call.get(ADD) {
            reading.repeats = Repeats::AddUp;
        }
        Ok(GivenEntries {
            count: reading.size(),
            precision: Precision::Exact,
            source: EntrySource::File {
                name: file.name().to_owned(),
                reading: Box::new(reading),
            },
            host: call.host,
        })
    }

    fn typed(call: &Call<'a>, purpose: TablePurpose) -> Result<GivenEntries<'a>> {
        let mark = call.get(DECIMAL)?.unwrap_or(DecimalMark::Point);
        check_size(call.args)?;

        let mut count = 0;
        let mut precision = Precision::Exact;
        each_pair(call.args, purpose, |pair| {
            call.host.poll()?;
            count += pair.name.spread()?.len();
            if count > limits::ITEMS {
                return Err(too_many_items().at(pair.name.span));
            }
            if let Some(number) = &pair.number {
                precision = precision.max(number.precision());
            }
            Ok(())
        })?;

        Ok(GivenEntries {
            source: EntrySource::Typed {
                args: call.args,
                purpose,
                mark,
            },
            count,
            precision,
            host: call.host,
        })
    }

    /// Gives `visit` each in turn. Its errors get the entry's place. The `line` of a typed entry
    /// is its number among them.
    pub fn each(&self, mut visit: impl FnMut(TableEntry) -> Result<()>) -> Result<()> {
        match &self.source {
            EntrySource::File { name, reading } => {
                let read = reading.entries().try_for_each(|entry| {
                    self.host.poll()?;
                    let entry = entry?;
                    let line = entry.line;
                    visit(entry).on_line(line)
                });
                read.map_err(|error| error.in_file(name))?;
            }
            EntrySource::Typed {
                args,
                purpose,
                mark,
            } => {
                let mut line = 0;
                each_pair(args, *purpose, |pair| {
                    line += 1;
                    let blame = |error: Error| error.at(pair.span());
                    let amount = pair.amount(*purpose, *mark).map_err(blame)?;
                    for name in pair.name.spread()? {
                        self.host.poll()?;
                        let entry = TableEntry {
                            name: &name,
                            amount: amount.clone(),
                            group: "",
                            line,
                        };
                        visit(entry).map_err(blame)?;
                    }
                    Ok(())
                })?;
            }
        }
        Ok(())
    }

    /// The name of each, if they are from a file.
    pub fn names_in_file(&self) -> impl Iterator<Item = &str> {
        let names = match &self.source {
            EntrySource::File { reading, .. } => Some(reading.names()),
            EntrySource::Typed { .. } => None,
        };
        names.into_iter().flatten()
    }

    /// Whether any is written as `1 in N`.
    pub fn have_odds(&self) -> bool {
        let is_odds = |number: &str| number.contains(" in ") || number.contains(" out of ");
        match &self.source {
            EntrySource::File { reading, .. } => reading.states_odds(),
            EntrySource::Typed { args, .. } => args
                .iter()
                .filter_map(|arg| arg.text.rsplit_once(['=', ':']))
                .any(|(_, number)| is_odds(number)),
        }
    }

    /// The columns of their file that have neither the names nor the numbers. An item that is on
    /// several rows has the cells of its first.
    pub fn other_columns(&self) -> Result<Vec<CarriedColumn>> {
        let EntrySource::File { reading, .. } = &self.source else {
            return Ok(Vec::new());
        };
        let empty = |(_, heading): (usize, &str)| CarriedColumn {
            heading: heading.to_owned(),
            cells: TextList::default(),
        };
        let mut columns: Vec<_> = reading.other_columns().map(empty).collect();
        if columns.is_empty() {
            return Ok(columns);
        }

        let mut seen = Names::default();
        for (name, cells) in reading.carried_cells() {
            self.host.poll()?;
            if self.repeats_add_up() && !seen.insert(name)?.1 {
                continue;
            }
            zip(&mut columns, cells).for_each(|(column, cell)| column.cells.push(cell));
        }
        Ok(columns)
    }

    /// Whether one more could be typed as `NAME=NUMBER`.
    pub fn are_typed_pairs(&self) -> bool {
        matches!(self.source, EntrySource::Typed { args, purpose, .. } if mark_of(args, purpose) == '=')
    }

    /// Whether an item that comes again has more of the same, as on two faces of a die.
    pub fn repeats_add_up(&self) -> bool {
        match &self.source {
            EntrySource::File { reading, .. } => reading.repeats == Repeats::AddUp,
            EntrySource::Typed { .. } => false,
        }
    }

    /// The error for a name that the entries with these `line`s share.
    pub fn given_twice(&self, name: &str, first: usize, second: usize) -> Error {
        let unit = match self.source {
            EntrySource::File { .. } => "line",
            EntrySource::Typed { .. } => "entry",
        };
        let name = text::excerpt(name);
        let error = error!("`{name}` is given twice: {unit} {first} and {unit} {second}");
        match self.source {
            EntrySource::File { .. } => error.adding("--add").in_order_to("add them up"),
            EntrySource::Typed { .. } => error.help("give each item once, with its whole weight"),
        }
    }

    /// Defines the groups that `--groups` asks for. Values that differ only in case are one group.
    pub fn define_groups(&self, call: &mut Call) -> Result<()> {
        if call.get(GROUPS).is_none() {
            return Ok(());
        }

        let mut groups: IndexMap<String, (String, Names)> = IndexMap::new();
        self.each(|entry| {
            for name in entry.groups() {
                let group = groups.entry(text::folded(name));
                let (_, items) = group.or_insert_with(|| (name.to_owned(), Names::default()));
                items.insert(entry.name)?;
            }
            Ok(())
        })?;
        for (name, items) in groups.into_values() {
            call.session.groups.insert(&name, items);
        }
        Ok(())
    }

    /// What the file was read as.
    pub fn note(&self) -> Option<String> {
        match &self.source {
            EntrySource::File { name, reading } => {
                let mut note = format!("{name} was read as {}.", reading.description);
                if reading.rolls != 1 {
                    note += &format!(
                        " There are {} rolls, and these are the chances of each.",
                        reading.rolls
                    );
                }
                Some(note)
            }
            EntrySource::Typed { .. } => None,
        }
    }
}

/// The names and counts that are a call's words, as in `pearl=42 other=220`.
pub fn typed_counts(call: &Call) -> Result<Vec<(String, u64)>> {
    let entries = GivenEntries::typed(call, TablePurpose::Counts)?;
    let mut counts: IndexMap<String, (usize, u64)> = IndexMap::new();
    entries.each(|entry| {
        let count = entry.amount.count(entry.name)?;
        match counts.insert(entry.name.to_owned(), (entry.line, count)) {
            Some((first, _)) => Err(entries.given_twice(entry.name, first, entry.line)),
            None => Ok(()),
        }
    })?;
    let counts = counts.into_iter().map(|(name, (_, count))| (name, count));
    Ok(counts.collect())
}

/// A name, or a range of names, and the number written beside it.
struct TypedPair {
    name: Arg,
    number: Option<Arg>,
}

impl TypedPair {
    fn span(&self) -> Span {
        let last = self.number.as_ref().unwrap_or(&self.name);
        self.name.span.to(last.span)
    }

    fn amount(&self, purpose: TablePurpose, mark: DecimalMark) -> Result<TableAmount> {
        let name = &self.name.text;
        let Some(number) = &self.number else {
            return match purpose {
                TablePurpose::Pool => Ok(TableAmount::Unstated),
                TablePurpose::Weights => Err(self.missing("weight")),
                TablePurpose::Counts => Err(self.missing("count")),
            };
        };

        // A number from a variable may have more digits than its text shows, or than can be typed.
        let may_be_held = !number.is_bare() && !number.text.ends_with('%');
        if may_be_held
            && mark == DecimalMark::Point
            && let Ok(held) = number.number()
        {
            return TableAmount::of(held.to_fraction().relax(), name);
        }
        TableAmount::parse(&number.text, mark, name)?
            .ok_or_else(|| not_a_number(name, &number.text))
    }

    fn missing(&self, what: &str) -> Error {
        let placeholder = what.to_uppercase();
        let help = format!("write NAME={placeholder}, and quote a name that has spaces");
        error!("`{}` has no {what}", text::excerpt(&self.name.text)).help(help)
    }
}

fn not_a_number(name: &str, written: &str) -> Error {
    let (shown, cell) = (text::excerpt(name), text::excerpt(written));
    let error = match written {
        "" => error!("`{shown}` has no number"),
        _ => error!("`{shown}` has `{cell}`, which is not a number"),
    };
    match TableAmount::parse(written, DecimalMark::Comma, name) {
        Ok(Some(_)) => error.help("for a decimal comma, add `--decimal ,`"),
        _ => error.help("write a number as 12, 0.25, 1/3, 12.5% or 1e-6"),
    }
}

/// Gives `visit` each pair in turn. A pair takes far more memory than its text, so none is kept.
fn each_pair(
    args: &[Arg],
    purpose: TablePurpose,
    mut visit: impl FnMut(TypedPair) -> Result<()>,
) -> Result<()> {
    let mark = mark_of(args, purpose);
    let mut latest: Option<TypedPair> = None;
    for piece in args.iter().flat_map(between_commas) {
        let place = piece.bare_places(mark).next_back();
        let name = piece.slice(0..place.unwrap_or(piece.text.len()));
        let number = place.map(|place| piece.slice(place + 1..piece.text.len()));

        // Spaces round the mark, or before a `%`, leave one pair in several words.
        let last_number = latest.as_mut().map(|last| &mut last.number);
        match (number, last_number) {
            (None, Some(Some(awaited))) if awaited.is_nothing() => *awaited = name,
            (None, Some(Some(number))) if name.text == "%" => number.text.push('%'),
            (Some(number), Some(missing @ None)) if name.is_nothing() => *missing = Some(number),
            (Some(_), _) if name.is_nothing() => {
                return Err(error!("a name must come before `{mark}`").at(piece.span));
            }
            (number, _) => {
                if let Some(complete) = latest.replace(TypedPair { name, number }) {
                    visit(complete)?;
                }
            }
        }
    }
    latest.map_or(Ok(()), visit)
}

/// Fails at once if there are so many commas or words that cutting them all would be in vain.
fn check_size(args: &[Arg]) -> Result<()> {
    let commas: usize = args.iter().map(|arg| arg.bare_places(',').count()).sum();
    if commas.max(args.len()) > limits::ITEMS {
        return Err(too_many_items());
    }
    Ok(())
}

/// What stands between a name and its number. A pool's names may have colons of their own.
fn mark_of(args: &[Arg], purpose: TablePurpose) -> char {
    let has = |mark| move |arg: &Arg| arg.bare_places(mark).next().is_some();
    let has_colons = match purpose {
        TablePurpose::Pool => args.len() > 1 && args.iter().all(has(':')),
        TablePurpose::Weights | TablePurpose::Counts => args.iter().any(has(':')),
    };
    if has_colons && !args.iter().any(has('=')) {
        ':'
    } else {
        '='
    }
}

/// A word cut at its bare commas, but for those inside a number.
fn between_commas(arg: &Arg) -> impl Iterator<Item = Arg> {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_in_number = move |place: usize| {
        let next_piece = arg.text[place + 1..].split(',').next().unwrap_or_default();
        arg.text[..place].ends_with(is_digit)
            && next_piece.starts_with(is_digit)
            && !next_piece.contains('=')
    };
    let commas = arg.bare_places(',');
    arg.split_at(commas.filter(move |&place| !is_in_number(place)))
}

const COLUMN: WordOption = WordOption::new(
    "column",
    "NAME",
    WordKind::Free,
    "The file's column of numbers, by heading or from 1, or none",
);
const NAMES: WordOption = WordOption::new(
    "names",
    "NAME",
    WordKind::Free,
    "The file's column of names, by heading or from 1",
);
const GROUPS: WordOption = WordOption::new(
    "groups",
    "COLUMN",
    WordKind::Free,
    "Make a group for each value in this column",
);
const SECTION: WordOption = WordOption::new(
    "section",
    "NAME",
    WordKind::Free,
    "The part of the file to read, by title or from 1",
);
const DECIMAL: ChoiceOption<DecimalMark> = ChoiceOption::one_of(
    "decimal",
    "MARK",
    "The decimal mark, . or , where that is in doubt",
);
const FORMAT: ChoiceOption<TableFormat> = ChoiceOption::one_of(
    "format",
    "FORM",
    "The file's form, such as csv, deck, rolls or list",
);
const ADD: Flag = Flag::new("add", "Add up the rows of a name that the file repeats");
const ONE_IN: Flag = Flag::new("one-in", "Read the file's 512 as 1 in 512");

pub const UPDATE: Flag = Flag::new(
    "update",
    "Change these items and keep the rest; a percentage sets the chance",
);

/// The options of `weights`. `pool` has all but the first five.
pub const OPTIONS: &[OptionSpec] = &[
    UPDATE.spec,
    REST.spec,
    RELATIVE.spec,
    ADD.spec,
    ONE_IN.spec,
    COLUMN.spec,
    NAMES.spec,
    GROUPS.spec,
    FORMAT.spec,
    document::HEADER.spec,
    document::ONLY.spec,
    document::SKIP.spec,
    document::TAKE.spec,
    SECTION.spec,
    PATH.spec,
    DECIMAL.spec,
    document::SHEET.spec,
    document::ENCODING.spec,
];

impl Choice for DecimalMark {
    const WHAT: &str = "a decimal mark";
    const NAMES: &[&str] = &[".", ","];
    const VALUES: &[Self] = &[DecimalMark::Point, DecimalMark::Comma];
}

impl Choice for TableFormat {
    const WHAT: &str = "a form of table";
    const NAMES: &[&str] = &TableFormat::NAMES;
    const VALUES: &[Self] = &TableFormat::ALL;
}

fn table_options<'a>(call: &Call<'a>) -> Result<TableOptions<'a>> {
    let text = |option: WordOption| call.get(option).map(|word| word.text.as_str());
    Ok(TableOptions {
        format: call.get(FORMAT)?,

        column: text(COLUMN),
        names: text(NAMES),
        groups: text(GROUPS),
        decimal: call.get(DECIMAL)?,
        section: text(SECTION),
        path: text(PATH),
        is_one_in: call.get(ONE_IN),
        is_loot: false,
    })
}

/// Fails if any option about a file is given, for a call that has none.
fn forbid_about_files(call: &Call) -> Result<()> {
    let why = "chooses a column of a file, and there is no @file";
    call.forbid(&[COLUMN.spec, NAMES.spec], why)?;
    let others = [
        GROUPS.spec,
        SECTION.spec,
        FORMAT.spec,
        ADD.spec,
        ONE_IN.spec,
    ];
    call.forbid(&others, "is about a file, and there is no @file")
}
