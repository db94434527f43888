//! `drought`.

use std::rc::Rc;

use dashu_ratio::RBig;

use super::histogram::{Histogram, Layout};
use super::{ALL, CHART, refusal, summary};
use crate::base::error::Result;
use crate::base::number::{Number, first_where};
use crate::base::work::Work;
use crate::commands::framework::option::LABEL;
use crate::commands::framework::setting::{self, AS, SET};
use crate::commands::framework::{Call, Command, Handler, Param, WordKind};
use crate::language::{Column, Form, Table};
use crate::odds::{Distribution, ask};
use crate::output::report::Report;

pub static DROUGHT: Command = Command {
    name: "drought",
    summary: "How long the waits for an item are",
    params: &[Param::required("ITEM", WordKind::Item)],
    options: &[AS.spec, SET.spec, CHART.spec, ALL.spec, LABEL.spec],
    details: &[
        "A drought is the number of other pieces between two of the item, over a long game. The \
         90% point is the shortest length that 90% of droughts do not exceed. The item then comes \
         on the draw after that.",
    ],
    examples: &["drought I", "drought I --as nes", "drought Line"],
    handler: Handler::Computes(drought),
};

/// The most lengths that get a row each.
const MOST_ROWS: usize = 1_000_000;

fn drought(call: &mut Call) -> Result<Report> {
    let word = &call.args[0];
    let (randomizer, item) = setting::with_item(call, word)?;
    let work = Work::new(call.host);
    let drought = ask::drought(&*randomizer.rule, item, &work)
        .map_err(|refusal| refusal::error_of(refusal, &randomizer).at(word.span))?;
    let drought = Rc::new(drought);

    let name = &randomizer.names()[item];
    let title = format!("Droughts of {name} ({}, over a long game)", randomizer.name);
    let counted = format!("other pieces between one {name} and the next");
    let histogram = Histogram {
        distribution: &drought,
        observed: None,
        heading: "length",
        layout: Layout::of(call)?,
    };

    let report = Report::default()
        .field("as", &*randomizer.name)
        .field("item", name);
    let report = with_every_length(summary::with_fields(report, &drought), drought.clone())
        .prose(format!("With {}, over a long game,", randomizer.title()))
        .prose(format!("the number of {counted} is"))
        .part(histogram.text())
        .chart(histogram.chart(title, counted));

    let longest = summary::longest(&drought.max).unwrap_or_else(|| "not known".to_owned());
    let report = summary::with_facts(report, &drought);
    Ok(summary::with_fact(report, "longest", longest)
        .notes(summary::simulation_note(&drought))
        .notes(summary::obstacle_note(&work)))
}

/// Adds the chance of each length from 0, impossible ones too.
fn with_every_length(report: Report, drought: Rc<Distribution>) -> Report {
    let listed = rows_below(&drought, MOST_ROWS);
    let height = listed
        .checked_sub(1)
        .map_or(0, |last| length_at(&drought, last) + 1);
    let rest = drought.rest_after(listed);

    let columns = [
        Column::new("length", Form::Figure),
        Column::new("chance", Form::Chance),
    ];
    let rows = Table::lazy(columns, height, move |length| {
        let place = rows_below(&drought, length);
        let mut chance = drought.row(place).chance;
        if length_at(&drought, place) > length {
            chance = Number::Exact(RBig::ZERO).no_better_than(chance.precision());
        }
        vec![length.into(), chance.into()]
    });
    summary::with_rows(report, rows, rest)
}

fn length_at(drought: &Distribution, place: usize) -> usize {
    drought.row(place).value.to_f64() as usize
}

/// How many rows are for shorter lengths.
fn rows_below(drought: &Distribution, length: usize) -> usize {
    let is_as_long = |place: u64| length_at(drought, place as usize) >= length;
    first_where(0..drought.row_count() as u64, is_as_long) as usize
}
