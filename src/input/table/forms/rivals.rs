//! Reading a text in each of the forms with the best claim to it. Those that fit must agree.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::LineForm;
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::text;
use crate::input::Passage;
use crate::input::table::{Repeats, TableEntry, TableReading, TableRequest};

type Fit = (LineForm, TableReading);

pub fn read(passage: Passage, leaders: &[LineForm], request: TableRequest) -> Result<TableReading> {
    let (form, reading) = match *leaders {
        [only] => (only, only.read(passage, request)?),
        _ => settle(passage, leaders, request)?,
    };

    let is_tags = |wanted: &&str| form == LineForm::Deck && wanted.eq_ignore_ascii_case("tags");
    let groups = request.options.groups.filter(|it| !is_tags(it));
    if let LineForm::Pairs(_) | LineForm::Deck | LineForm::List = form
        && let Some(wanted) = groups.or(request.file.options.columns().next())
    {
        let description = reading.description;
        return Err(error!(
            "there is no column `{wanted}`: this is {description}"
        ));
    }
    Ok(reading)
}

fn settle(passage: Passage, rivals: &[LineForm], request: TableRequest) -> Result<Fit> {
    let mut fits = Vec::new();
    let mut first_fault = None;
    for &form in rivals {
        let reading = form.read(passage, request);
        match reading.and_then(|it| checked(it, request)) {
            Ok(reading) => fits.push((form, reading)),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => drop(first_fault.get_or_insert(error)),
        }
    }

    // `Schwert 0,5` has a name and a number if the user says which mark is in it.
    if request.options.decimal.is_some() && fits.iter().any(|it| it.0 == LineForm::NamesFirst) {
        fits.retain(|(form, _)| *form != LineForm::Delimited(b','));
    }
    let mut fits = fits.into_iter();
    let Some(chosen) = fits.next() else {
        return Err(first_fault.unwrap_or_else(|| no_form(passage)));
    };
    fits.try_for_each(|rival| check_agreement([&chosen, &rival]))?;
    Ok(chosen)
}

/// The reading, if every row of it can be read.
fn checked(reading: TableReading, request: TableRequest) -> Result<TableReading> {
    let may_repeat = request.is_pool() || reading.repeats == Repeats::AddUp;
    let mut names = FxHashSet::default();
    for entry in reading.entries() {
        request.poll()?;
        let entry = entry?;
        if !may_repeat && !names.insert(entry.name) {
            let error = error!("`{}` is given twice", text::excerpt(entry.name));
            return Err(error.on_line(entry.line));
        }
    }
    Ok(reading)
}

fn check_agreement(fits: [&Fit; 2]) -> Result<()> {
    let [entries, others] = fits.map(|(_, it)| it.entries().flatten());
    let mut pairs = entries.zip_longest(others).map(|it| it.left_and_right());
    let Some((entry, rival)) = pairs.find(|(entry, rival)| entry != rival) else {
        return Ok(());
    };

    let lines = entry.iter().chain(&rival).map(|entry| entry.line);
    let line = lines.min().unwrap_or(1);
    let shown = |entry: Option<TableEntry>| match entry.filter(|entry| entry.line == line) {
        Some(entry) => entry.to_string(),
        None => "no item".to_owned(),
    };
    let [first, second] = match fits.map(|&(form, _)| form) {
        [LineForm::Delimited(b','), LineForm::NamesFirst] => {
            ['.', ','].map(|it| format!("--decimal {it}"))
        }
        forms => forms.map(|form| format!("--format {}", form.format().name())),
    };
    let error = error!("this line could be {}, or {}", shown(entry), shown(rival))
        .offer(first, "read the first")
        .offer(second, "read the second");
    Err(error.on_line(line))
}

fn no_form(passage: Passage) -> Error {
    let (line, first) = passage.content().next().unwrap_or_default();
    let first = text::excerpt(first);
    let error = error!("`{first}` does not start a table of names and numbers")
        .help("write a row for each item, such as `Sword,5` or `Sword=5`; `--format` names a form");
    error.on_line(line)
}
