//! The weights as a spreadsheet has them, with the other columns of the file that they came from.

use std::rc::Rc;

use dashu_ratio::RBig;
use itertools::{Itertools, chain};

use crate::base::number::is_about_one;
use crate::language::{Column, Form, Table, Value};
use crate::session::CarriedColumn;
use crate::weights::Weights;

/// `table` is that of the weights.
pub fn rows(table: Table, weights: &Weights, carried: Rc<[CarriedColumn]>) -> Table {
    let place = |key| table.column(key).expect("the table of weights has it");
    let (weight, whole_weight) = (place("weight"), place("whole_weight"));
    let is_ambiguous = look_like_chances(weights);

    // The columns that tetro works out are written afresh.
    let is_own = |heading: &str| table.column(heading).is_some() || heading.starts_with("chance_");
    let kept = carried
        .iter()
        .positions(|it| !is_own(&it.heading))
        .collect_vec();
    let more = kept
        .iter()
        .map(|&it| Column::new(carried[it].heading.clone(), Form::Hidden));
    let columns = chain(table.columns.iter().cloned(), more).collect_vec();

    Table::lazy(columns, table.height, move |row| {
        let mut cells = table.row(row);
        if is_ambiguous {
            cells[weight] = cells[whole_weight].clone();
        }
        cells.extend(kept.iter().map(|&it| cell(&carried[it], row)));
        cells
    })
}

/// Whether they would be read back as chances that do not add up.
fn look_like_chances(weights: &Weights) -> bool {
    let items = weights.names().items();
    let heaviest = items.max_by_key(|item| &weights.whole()[item.index()]);
    heaviest.is_some_and(|item| weights.given(item) < RBig::ONE)
        && !is_about_one(weights.given_total().to_f64().value())
}

fn cell(column: &CarriedColumn, row: usize) -> Value {
    // An item that `--rest` added has no row in the file.
    if row >= column.cells.len() {
        return Value::NULL;
    }
    let text = &column.cells[row];
    match (text.parse::<u64>(), text.parse::<f64>()) {
        (Ok(whole), _) if whole.to_string() == text => whole.into(),
        (_, Ok(number)) if number.is_finite() && number.to_string() == text => number.into(),
        _ => text.into(),
    }
}
