//! `collect`.

use super::start::GameStart;
use super::{refusal, summary};
use crate::base::error::Result;
use crate::base::number::format;
use crate::base::text;
use crate::base::work::Work;
use crate::commands::framework::option::LABEL;
use crate::commands::framework::setting::{AS, SET};
use crate::commands::framework::{Call, Command, Handler};
use crate::language::{Column, Form, Table};
use crate::odds::ask;
use crate::output::report::Report;

pub static COLLECT: Command = Command {
    name: "collect",
    summary: "The mean number of draws until every item has come",
    params: &[],
    options: &[AS.spec, SET.spec, LABEL.spec],
    details: &[
        "It counts from the start of a game, and leaves out items that can never come. For more \
         than the mean, or for only some items, ask `wait distinct == N`.",
    ],
    examples: &["collect --as weights", "collect --as memoryless"],
    handler: Handler::Computes(collect),
};

fn collect(call: &mut Call) -> Result<Report> {
    let start = GameStart::of_defaults(call)?;
    let randomizer = &start.randomizer;
    let rule = &*randomizer.rule;
    let work = Work::new(call.host);
    let mean = ask::collect(rule, &work).map_err(|it| refusal::error_of(it, randomizer))?;

    let items = text::grouped(rule.possible_items().count());
    let subject = format!("the mean number of draws to see every item ({items}) is");
    let columns = [
        Column::new("as", Form::Label),
        Column::new("mean", Form::Figure),
    ];
    let row = vec![(*randomizer.name).into(), mean.clone().into()];
    let report = Report::default()
        .field("as", &*randomizer.name)
        .main_field("mean", mean.clone())
        .rows(Table::new(columns, [row]))
        .prose(format!("With {},", start.words))
        .prose(subject);
    Ok(summary::with_answer(report, format::amount(&mean), &mean)
        .notes(summary::obstacle_note(&work)))
}
