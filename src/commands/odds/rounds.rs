//! `odds --rounds` with no condition: what a round holds of each item.

use super::start::GameStart;
use super::{WITHIN, refusal, summary};
use crate::arithmetic::Comparison;
use crate::base::error::Result;
use crate::base::number::Number;
use crate::base::text;
use crate::base::work::Work;
use crate::commands::framework::Call;
use crate::language::{Column, Form, Table};
use crate::odds::{Drawing, Formula, Measure, Pattern, Reply, Step, Window, ask};
use crate::output::report::{Chart, Part, Report};

pub fn each_item(call: &Call, start: &GameStart) -> Result<Report> {
    let randomizer = &start.randomizer;
    let rounds = call.get(WITHIN)?.unwrap_or(1);
    let drawing = Drawing {
        start: start.moment.clone(),
        unit: Step::Round,
        within: Some(rounds),
        ..Drawing::on(&*randomizer.rule)
    };

    let figures = |item| {
        let work = Work::new(call.host);
        let count = Formula::from(Measure::Count(Pattern::exactly(&[item]), Window::ALL));
        let comes = count
            .clone()
            .compare(Comparison::AtLeast, Formula::whole(1));
        Ok((
            ask::chance(&drawing, &comes, &work)?,
            ask::mean(&drawing, &count, &work)?,
        ))
    };
    let figures: Reply<Vec<(Number, Option<Number>)>> =
        randomizer.names().items().map(figures).collect();
    let figures = figures.map_err(|refusal| refusal::error_of(refusal, randomizer))?;

    let numbers = figures
        .iter()
        .flat_map(|(chance, mean)| [Some(chance), mean.as_ref()])
        .flatten();
    let method = numbers
        .max_by_key(|number| number.precision())
        .and_then(summary::method_note);
    let columns = [
        Column::new("chance", Form::Chance),
        Column::new("mean", Form::Figure).headed("mean count"),
    ];
    let table = Table::of_items(randomizer.names(), columns, move |item| {
        let (chance, mean) = figures[item.index()].clone();
        vec![chance.into(), mean.into()]
    });

    let (words, counted) = (&start.words, text::counted(rounds, "round"));
    let title = format!("At least one in {counted} ({words})");
    Ok(Report::default()
        .field("as", &*randomizer.name)
        .rows_field("items", table.clone())
        .chart(Chart::of_chances(title, &table, &randomizer.name))
        .prose(format!(
            "With {words}, the chance of at least one in {counted} is"
        ))
        .part(Part::bars(table, "chance"))
        .notes(method))
}
