//! The weights as a table, and in a line.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::base::number::{Number, format};
use crate::base::{quoting, text};
use crate::language::{Column, Form, Table, Value};
use crate::weights::Weights;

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
