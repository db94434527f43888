//! `drought`.

use dashu_ratio::RBig;

use super::histogram::{Histogram, Layout};
use super::{ALL, CHART, refusal, summary};
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::work::Work;
use crate::commands::framework::option::LABEL;
use crate::commands::framework::setting::{self, AS, SET};
use crate::commands::framework::{AnswerKind, Call, Command, Handler, Param, WordKind};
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
    handler: Handler::Computes(AnswerKind::Amount, drought),
};

/// The most lengths that get a row each.
const MOST_ROWS: usize = 10_000;

fn drought(call: &mut Call) -> Result<Report> {
    let word = &call.args[0];
    let (randomizer, item) = setting::with_item(call, word)?;
    let drought = ask::drought(&*randomizer.rule, item, &Work::new(call.host))
        .map_err(|refusal| refusal::error_of(refusal, &randomizer).at(word.span))?;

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
    let report = summary::with_fields(report, &drought)
        .rows_field("rows", every_length(&drought))
        .prose(format!("With {}, over a long game,", randomizer.title()))
        .prose(format!("the number of {counted} is"))
        .part(histogram.text())
        .chart(histogram.chart(title, counted));

    let longest = summary::longest(&drought.max).unwrap_or_else(|| "not known".to_owned());
    let report = summary::with_facts(report, &drought);
    Ok(summary::with_fact(report, "longest", longest).notes(summary::simulation_note(&drought)))
}

/// The chance of each length from 0, impossible ones too.
fn every_length(drought: &Distribution) -> Table {
    let mut chances = Vec::new();
    for row in &drought.rows {
        let length = row.value.to_f64() as usize;
        let zero = Number::Exact(RBig::ZERO).no_better_than(row.chance.precision());
        chances.resize(length.min(MOST_ROWS), zero);
        if length >= MOST_ROWS {
            break;
        }
        chances.push(row.chance.clone());
    }

    let columns = [
        Column::new("length", Form::Figure),
        Column::new("chance", Form::Chance),
    ];
    Table::lazy(columns, chances.len(), move |length| {
        vec![length.into(), chances[length].clone().into()]
    })
}
