//! Finding the value of a tree that holds a table.

use itertools::Itertools;

use crate::base::error::{Result, error};
use crate::base::{quoting, text};
use crate::input::lines::is_digits;
use crate::input::records::headings::{self, is_headed};
use crate::input::records::tree::{NodeKind, TreeNode};
use crate::input::table::amount::{is_meant_as_number, is_number, is_rest};
use crate::input::table::{Faces, TableRequest};

/// The values of an array or an object by which its shape is judged.
pub const SAMPLE: usize = 100;

const METADATA_KEYS: &str = "meta metadata setting config option info schema";

/// How a value holds a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableShape {
    /// `{"Sword": 5}`.
    Pairs,
    /// `[{"Sword": 5}]`.
    ListedPairs,
    /// An array of objects, arrays or scalars, with a row for each.
    Rows,
    /// `{"Sword": {"weight": 5}}`.
    NamedRows,
    /// `{"name": ["Sword"], "weight": [5]}`, or the same with row numbers as keys.
    Columns,
}

pub struct NestedTable<'a> {
    pub node: TreeNode<'a>,
    pub shape: TableShape,
    /// The keys that lead to it, with dots between them. An array's values count from 1.
    pub path: String,
    /// Whether it may only describe the file, and so is taken only if there is no other.
    is_doubtful: bool,
}

/// The table that the request's path leads to, or else the only one.
pub fn find_table<'a>(root: TreeNode<'a>, request: TableRequest) -> Result<NestedTable<'a>> {
    let wanted = request.options.path.or(request.options.lone_section());
    let wanted = wanted.map(|path| path.trim_start_matches(['$', '.', '/']));
    let start = root.follow(wanted.unwrap_or_default());

    let mut found = Vec::new();
    let path = wanted.filter(|_| start.is_some()).unwrap_or_default();
    search(start.unwrap_or(root), path, &mut found, request)?;
    if start.is_some()
        && let Some(place) = found.iter().position(|table| Some(&*table.path) == wanted)
    {
        return Ok(found.swap_remove(place));
    }
    if found.iter().any(|table| !table.is_doubtful) {
        found.retain(|table| !table.is_doubtful);
    }

    let label = |table: &NestedTable| match table.path.as_str() {
        "" => ".".to_owned(),
        path => quoting::word(path).into_owned(),
    };
    let paths = text::listed(found.iter().map(label), "and");
    let error = match (&found[..], start) {
        ([_], Some(_)) => return Ok(found.remove(0)),
        ([], _) => error!("it holds no table")
            .help(r#"write {"Sword": 5, "Shield": 3}, or an array of objects"#),
        (_, None) => {
            let wanted = text::excerpt(wanted.unwrap_or_default());
            error!("there is nothing at `{wanted}`").help(format!("there are tables at {paths}"))
        }
        ([.., last], _) => error!("there are several tables: {paths}")
            .offer(format!("--path {}", label(last)), "read the last"),
    };
    Err(error)
}

/// Adds the tables that a value is or holds.
fn search<'a>(
    node: TreeNode<'a>,
    path: &str,
    found: &mut Vec<NestedTable<'a>>,
    request: TableRequest,
) -> Result<()> {
    request.poll()?;
    let values: Vec<TreeNode> = first_values(&node).collect();
    let shape = match node.kind() {
        _ if values.is_empty() => None,
        NodeKind::Array => shape_of_array(&values, request),
        _ => shape_of_object(&values, request),
    };
    if let Some((shape, certainty)) = shape {
        found.push(NestedTable {
            node,
            shape,
            path: path.to_owned(),
            is_doubtful: certainty == Certainty::Doubtful || is_headed(METADATA_KEYS, node.key()),
        });
        if certainty == Certainty::Sure {
            return Ok(());
        }
    }

    let dot = if path.is_empty() { "" } else { "." };
    for (step, child) in node.steps().filter(|(_, child)| child.text().is_none()) {
        search(child, &format!("{path}{dot}{step}"), found, request)?;
    }
    Ok(())
}

fn first_values<'a>(value: &TreeNode<'a>) -> impl Iterator<Item = TreeNode<'a>> + use<'a> {
    value.children().take(SAMPLE)
}

fn shape_of_array(values: &[TreeNode], request: TableRequest) -> Option<(TableShape, Certainty)> {
    let is_pair = |value: &TreeNode| {
        let is_item = |field: TreeNode| has_number(field) && !headings::is_usual(field.key());
        value.kind() == NodeKind::Object && value.children().exactly_one().is_ok_and(is_item)
    };
    if values.iter().all(is_pair) {
        return Some((TableShape::ListedPairs, Certainty::Sure));
    }

    let fields = || values.iter().flat_map(first_values);
    let is_weighed = |field: TreeNode| has_number(field) && headings::heads_amounts(field.key());
    let has_numbers =
        fields().any(|field| has_number(field) || first_values(&field).any(is_weighed));
    let holds_rows =
        fields().any(|field| field.kind() == NodeKind::Array && field.texts().is_none());
    let is_table =
        |it: TreeNode| it.kind() == NodeKind::Object && first_values(&it).any(has_number);
    let certainty = match (holds_rows, has_numbers) {
        _ if fields().any(is_weighed) => Certainty::Sure,
        (true, true) => Certainty::AmongOthers,
        (true, false) => return None,
        (false, false) if !request.is_pool() || fields().any(is_table) => Certainty::Doubtful,
        (false, _) => Certainty::Sure,
    };
    Some((TableShape::Rows, certainty))
}

fn shape_of_object(values: &[TreeNode], request: TableRequest) -> Option<(TableShape, Certainty)> {
    let scalars = values.iter().filter(|it| it.text().is_some()).collect_vec();
    let is_amount = |value: &&TreeNode| {
        let text = value.cell().text;
        Faces::parse(value.key()).is_some() || is_meant_as_number(text) || is_rest(text)
    };
    let is_clear = scalars.len() > 1 && scalars.iter().all(is_amount);
    let is_chosen = request.options.columns().next().is_some();
    let has_numbers = is_chosen || values.iter().flat_map(first_values).any(has_number);

    if scalars.len() == values.len() && is_clear {
        Some((TableShape::Pairs, Certainty::Sure))
    } else if scalars.len() == values.len() {
        Some((TableShape::Pairs, Certainty::Doubtful))
    } else if values.len() > 1 && values.iter().all(is_column) && has_numbers {
        Some((TableShape::Columns, Certainty::Sure))
    } else if scalars.is_empty() && are_named_rows(values, is_chosen) {
        Some((TableShape::NamedRows, Certainty::Sure))
    } else {
        // Numbers beside an array describe it, but beside an object they may be a table too.
        let has_array = values.iter().any(|value| value.kind() == NodeKind::Array);
        (is_clear && !has_array).then_some((TableShape::Pairs, Certainty::AmongOthers))
    }
}

/// How sure it is that a value is the table, and holds no other.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Certainty {
    Sure,
    AmongOthers,
    Doubtful,
}

pub fn has_number(value: TreeNode) -> bool {
    value.text().is_some_and(is_number)
}

/// An array of scalars, or an object keyed by row numbers from 0, as pandas writes one.
fn is_column(value: &TreeNode) -> bool {
    let is_cell =
        |cell: TreeNode| cell.text().is_some() && (cell.key().is_empty() || is_digits(cell.key()));
    value.text().is_none() && first_values(value).all(is_cell)
}

/// Whether the values are records of one kind, rather than several tables: they share a number
/// under a usual heading, or it is the only number that each has.
fn are_named_rows(values: &[TreeNode], is_column_chosen: bool) -> bool {
    let numbers = || first_values(&values[0]).filter(|&field| has_number(field));
    let is_any_amount = values.len() > 1 && (is_column_chosen || numbers().count() == 1);
    let is_shared_amount = |key: &str| {
        let having = values.iter().filter(|value| value.field(key).is_some());
        2 * having.count() > values.len() && (is_any_amount || headings::heads_amounts(key))
    };
    values[0].kind() == NodeKind::Object && numbers().any(|field| is_shared_amount(field.key()))
}
