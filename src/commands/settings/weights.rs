//! `weights`: building the table from its entries, and showing it.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use dashu_base::Sign;
use dashu_int::UBig;
use dashu_ratio::{RBig, Relaxed};
use indexmap::IndexMap;

use super::chances::{self, Notation, RELATIVE, REST, shown_sum};
use super::entries::{GivenEntries, OPTIONS, UPDATE};
use super::exported;
use super::pool::with_items;
use crate::base::error::{Result, error};

use crate::base::names::{Item, Names};
use crate::base::number::{Number, format};
use crate::base::{quoting, text};
use crate::commands::framework::{Call, Command, Handler, Param, WordKind};
use crate::input::table::{TableAmount, TablePurpose};
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Chart, Report};
use crate::weights::Weights;

pub static WEIGHTS: Command = Command {
    name: "weights",
    summary: "Show or set the table that `pick` draws from",
    params: &[Param::many("ITEM=WEIGHT", WordKind::Item)],
    options: OPTIONS,
    details: &[
        "A weight may be 8, 0.25, 1/3, 12.5% or 1e-6, and is held exactly. An item's chance is \
         its share of the total. One weight may be `rest`: what the others leave of 1. @FILE \
         reads a table: CSV, a workbook, JSON, YAML, TOML, dice rolls, or a line for each item.",
        "Weights are chances if any is a percentage or `1 in N`, if their heading says percent, or \
         if all are below 1. Chances must add up to 100%, give or take one point for rounding.",
        "The rolls are the numbers that select each item, as `pick --roll` takes them.",
    ],
    examples: &[
        "weights ZigZag=8 Line=1",
        "weights common=90% rare=9.5% \"very rare\"=0.5%",
        "weights whip=1/512 other=rest",
        "weights --update Line=2%",
        "weights",
    ],
    handler: Handler::Reports(weights),
};

fn weights(call: &mut Call) -> Result<Report> {
    let note = if call.args.is_empty() {
        call.forbid(OPTIONS, "needs some weights, or an @file")?;
        None
    } else {
        set(call).map_err(call.blame_args())?
    };
    let table = table(&call.session.weights);
    let title = "The chance of each item".to_owned();
    let report = Report::default()
        .field("total", call.session.weights.given_total())
        .chart(Chart::of_chances(title, &table, "one pick"));
    let rows = exported::rows(
        table.clone(),
        &call.session.weights,
        call.session.carried_columns.clone(),
    );
    Ok(with_items(report, call, table, "chance")
        .rows(rows)
        .notes(note))
}

/// Sets the weights, and says what their file was read as.
fn set(call: &mut Call) -> Result<Option<String>> {
    let entries = GivenEntries::of(call, TablePurpose::Weights)?;
    let mut variables = call.variables_read();
    let weights = if call.get(UPDATE) {
        call.forbid(&[REST.spec, RELATIVE.spec], "does not go with `--update`")?;
        variables.extend(call.session.captures.variables("weights"));
        updated(&call.session.weights, &entries)?
    } else {
        call.session.carried_columns = entries.other_columns()?.into();
        from_entries(&entries, call)?
    };
    call.session.captures.note("weights", variables);

    entries.define_groups(call)?;
    call.session
        .set_weights(weights.with_precision(entries.precision));
    call.session.count_weights()?;
    Ok(entries.note())
}

/// The weights of some entries.
fn from_entries(entries: &GivenEntries, call: &Call) -> Result<Weights> {
    let mut names = Names::default();
    names.reserve(entries.count);
    let mut given: Vec<Relaxed> = Vec::with_capacity(entries.count);
    let mut lines: Vec<u32> = Vec::with_capacity(entries.count);
    let mut notation = Notation::default();

    let mut rest = None;

    // In a loop of their own, a million names wait for memory together and not in turn.
    let numbered = entries
        .names_in_file()
        .map_while(|name| names.insert(name).ok());
    let mut numbered = numbered.collect::<Vec<_>>().into_iter();
    entries.each(|entry| {
        notation.note(&entry.amount)?;

        let (item, is_new) = numbered
            .next()
            .map_or_else(|| names.insert(entry.name), Ok)?;
        if entry.amount == TableAmount::Rest {
            take_rest(&mut rest, item)?;
        }

        let weight = entry.amount.into_number().unwrap_or_default();
        if is_new {
            given.push(weight);
            lines.push(entry.line as u32);
        } else if entries.repeats_add_up() {
            given[item.index()] += weight;
        } else {
            let first = lines[item.index()] as usize;
            return Err(entries.given_twice(entry.name, first, entry.line));
        }
        Ok(())
    })?;

    if let Some(name) = call.get(REST) {
        call.forbid(&[RELATIVE.spec], "does not go with `--rest`")?;
        let (item, is_new) = names.insert(&name.text).map_err(name.blame())?;
        if !is_new {
            return Err(
                error!("`{}` has a weight already", text::excerpt(&name.text)).at(name.span),
            );
        }
        take_rest(&mut rest, item)?;
        given.push(Relaxed::ZERO);
    }

    let names = Arc::new(names);
    if let Some(item) = rest {
        return with_rest(names, given, item);
    }

    let weights = Weights::new(names, given)?;
    let total = weights.given_total();
    notation.has_chance |= entries.have_odds();
    if notation.is_unclear(&total) && !call.get(RELATIVE) {
        return Err(chances::do_not_add_up(
            &total,
            weights.names(),
            entries.are_typed_pairs(),
        ));
    }
    Ok(weights)
}

/// The old weights, with those of some entries changed.
fn updated(old: &Weights, entries: &GivenEntries) -> Result<Weights> {
    let mut amounts: IndexMap<Item, (usize, TableAmount)> = IndexMap::new();
    let mut rest = None;
    entries.each(|entry| {
        let item = old.names().require(entry.name, "the table")?;
        if entry.amount == TableAmount::Rest {
            take_rest(&mut rest, item)?;
        }

        match (amounts.get_mut(&item), entry.amount) {
            (None, amount) => drop(amounts.insert(item, (entry.line, amount))),
            (Some((_, TableAmount::Number(sum))), TableAmount::Number(more))
                if entries.repeats_add_up() =>
            {
                *sum += more;
            }
            (Some((first, _)), _) => {
                return Err(entries.given_twice(entry.name, *first, entry.line));
            }
        }
        Ok(())
    })?;

    let mut given: Vec<RBig> = old.names().items().map(|item| old.given(item)).collect();
    let mut chances = Vec::new();
    for (item, (_, amount)) in amounts {
        match amount {
            // Beside `rest`, every weight is a chance already.
            TableAmount::Percentage(chance) if rest.is_none() => {
                chances.push((item, chance.canonicalize()))
            }
            other => given[item.index()] = other.into_number().unwrap_or_default().canonicalize(),
        }
    }
    if !chances.is_empty() {
        set_chances(&mut given, chances)?;
    }

    let given = given.into_iter().map(RBig::relax).collect();
    let weights = match rest {
        Some(rest) => with_rest(old.names().clone(), given, rest)?,
        None => Weights::new(old.names().clone(), given)?,
    };
    Ok(weights.with_precision(old.precision()))
}

/// Sets the weights that give some items these chances, while the others keep their weights.
fn set_chances(weights: &mut [RBig], chances: Vec<(Item, RBig)>) -> Result<()> {
    let mut chance_left = RBig::ONE;
    for (item, chance) in &chances {
        weights[item.index()] = RBig::ZERO;
        chance_left -= chance;
    }
    let other_weights = weights.iter().fold(RBig::ZERO, |sum, weight| sum + weight);

    let total = if chance_left < RBig::ZERO {
        return Err(error!("these chances add up to more than 100%"));
    } else if chance_left.is_zero() {
        weights.fill(RBig::ZERO);
        RBig::ONE
    } else if other_weights.is_zero() {
        return Err(error!(
            "these chances add up to less than 100%, and no other item can take the rest"
        ));
    } else {
        other_weights / chance_left
    };

    for (item, chance) in chances {
        weights[item.index()] = chance * &total;
    }
    Ok(())
}

fn take_rest(rest: &mut Option<Item>, item: Item) -> Result<()> {
    match rest.replace(item) {
        Some(_) => Err(error!("only one item can have the rest").help("give the others numbers")),
        None => Ok(()),
    }
}

/// The weights in which `rest`, whose own is zero so far, has what the others leave of 1.
fn with_rest(names: Arc<Names>, mut given: Vec<Relaxed>, rest: Item) -> Result<Weights> {
    // A table of the others finds their sum within the limit on its size.
    let others = if given.iter().all(Relaxed::is_zero) {
        RBig::ZERO
    } else {
        Weights::new(names.clone(), given.clone())?.given_total()
    };

    let left = RBig::ONE - &others;
    if left.sign() == Sign::Negative {
        let sum = shown_sum(&others);
        let error = error!("the other weights add up to {sum}, so there is no rest of 1");
        let help = "beside `rest`, write each weight as a chance, such as 1/512 or 5%";
        return Err(error.help(help));
    }
    given[rest.index()] = left.relax();
    Weights::new(names, given)
}

/// With more rolls than this, their numbers would crowd out the rest of the table.
const MOST_ROLLS_SHOWN: u32 = 1_000_000_000;

pub fn table(weights: &Arc<Weights>) -> Table {
    let columns = [
        Column::new("weight", Form::Hidden),
        Column::display("weight", Form::Figure),
        Column::new("chance", Form::Chance),
        Column::new("whole_weight", Form::Hidden),
        Column::new("first_roll", Form::Hidden),
        Column::new("last_roll", Form::Hidden),
        Column::display("rolls", Form::Figure),
    ];

    let shared = weights.clone();
    let ranges = OnceCell::new();
    Table::of_items(weights.names(), columns, move |item| {
        let given = shared.given(item);
        let chance = Number::Exact(shared.chance(item)).no_better_than(shared.precision());

        let ranges = ranges.get_or_init(|| shared.ranges());
        let range = ranges.range(item);
        let shown_rolls = if *ranges.end() <= UBig::from(MOST_ROLLS_SHOWN) {
            rolls(&range)
        } else {
            String::new()
        };
        let [first_roll, last_roll] = if range.is_empty() {
            [Value::NULL, Value::NULL]
        } else {
            [range.start, range.end - 1u8].map(Value::word)
        };

        vec![
            Value::word(format::weight(&given)),
            brief_weight(given).into(),
            chance.into(),
            Value::word(&shared.whole()[item.index()]),
            first_roll,
            last_roll,
            shown_rolls.into(),
        ]
    })
}

/// A weight as it was given if that fits a column, and else rounded.
fn brief_weight(weight: RBig) -> String {
    let exact = format::weight(&weight);
    let longest = if exact.contains('/') { 5 } else { 14 };
    if exact.len() <= longest {
        exact
    } else {
        format::decimal(&Number::Exact(weight))
    }
}

/// An item's rolls: `16-19`.
pub fn rolls(range: &Range<UBig>) -> String {
    match &range.end - &range.start {
        count if count.is_zero() => "none".to_owned(),
        count if count.is_one() => range.start.to_string(),
        _ => format!("{}-{}", range.start, &range.end - 1u8),
    }
}

/// The weights in a line.
pub fn summary(weights: &Weights) -> String {
    let names = weights.names();
    let entry = |item| {
        let weight = format::weight(&weights.given(item));
        format!("{}={}", quoting::word(&names[item]), text::excerpt(&weight))
    };
    text::spaced(names.items().map(entry), names.count())
}
