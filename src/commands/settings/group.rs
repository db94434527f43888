//! `group`.

use crate::base::error::{Result, error};
use crate::base::names::Names;
use crate::base::{quoting, text};
use crate::commands::framework::{Arg, Call, Command, Handler, Param, WordKind};
use crate::language::question::NamedGroup;
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Part, Report};

pub static GROUP: Command = Command {
    name: "group",
    summary: "Name some items, or list the groups",
    params: &[
        Param::optional("NAME", WordKind::Free),
        Param::many("ITEM", WordKind::Item),
    ],
    options: &[],
    details: &[
        "In a question, a group stands for any of its items, with any randomizer that has them. \
         It may contain other groups. \
         `pool @deck.csv --groups Type` makes a group for each value in a column. `reset` clears \
         the groups.",
    ],
    examples: &[
        "group snakes S Z; odds snakes == 2 within 3",
        "group low 1..3; odds low >= 4 within 5 --as d6",
        "group",
    ],
    handler: Handler::Reports(group),
};

fn group(call: &mut Call) -> Result<Report> {
    let Some((name, items)) = call.args.split_first() else {
        return Ok(listing(call.session.groups.iter()));
    };
    if !items.is_empty() {
        if name.text.trim().is_empty() {
            return Err(error!("a group needs a name").at(name.span));
        }
        let mut members = members(items)?;
        // A group that names itself grows.
        if let (Some(_), Some(old)) = (
            members.find(&name.text),
            call.session.groups.find(&name.text),
        ) {
            for member in old.items.iter() {
                members.insert(member)?;
            }
        }
        let count = members.count();
        call.session.groups.insert(&name.text, members);
        call.session.count_items(count)?;
    }

    let Some(group) = call.session.groups.find(&name.text) else {
        let known = call.session.groups.iter().map(|group| &*group.name);
        let how = format!("to make it: group {} ITEM...", quoting::word(&name.text));
        let error = error!("there is no group `{}`", text::excerpt(&name.text));
        return Err(error.suggest(&name.text, known, how).at(name.span));
    };
    Ok(listing([group]).confirming(!items.is_empty()))
}

/// The items that some words name. `S, Z` is two items, as it is in a pool.
fn members(words: &[Arg]) -> Result<Names> {
    let mut members = Names::default();
    for word in words {
        for part in word.split_at(word.bare_places(',')) {
            for name in part.spread()? {
                members.insert(&name).map_err(part.blame())?;
            }
        }
    }

    if members.count() == 0 {
        return Err(error!("the group would be empty").at(words[0].span));
    }
    Ok(members)
}

fn listing<'a>(groups: impl IntoIterator<Item = &'a NamedGroup>) -> Report {
    let table = table(groups);
    let report = Report::default().rows_field("groups", table.clone());
    if table.height == 0 {
        return report.prose("There are no groups. To make one: group NAME ITEM...");
    }
    report.part(Part::table(table))
}

/// A row for each group.
pub fn table<'a>(groups: impl IntoIterator<Item = &'a NamedGroup>) -> Table {
    let groups: Vec<NamedGroup> = groups.into_iter().cloned().collect();
    let columns = [
        Column::new("name", Form::Label).headed(""),
        Column::new("items", Form::Hidden),
        Column::display("", Form::Label),
    ];
    Table::lazy(columns, groups.len(), move |row| {
        let NamedGroup { name, items } = &groups[row];
        let listed = text::listed(items.iter(), "and");
        vec![(**name).into(), Value::list(items.iter()), listed.into()]
    })
}
