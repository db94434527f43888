//! Reading the table in JSON, YAML or TOML.

use itertools::Itertools;

use super::shapes::{SAMPLE, TableShape, find_table, has_number};
use crate::base::error::{Result, error};
use crate::base::text;
use crate::input::Passage;
use crate::input::records::headings::heads_names;
use crate::input::records::tree::{self, Fields, NodeKind, Tree, TreeNode, TreeNotation};
use crate::input::records::{Cell, CellKind};
use crate::input::table::amount::is_number;
use crate::input::table::dice::DiceRoll;
use crate::input::table::sections::{self, Section};
use crate::input::table::{
    Cut, Faces, Grid, Headed, MarkCustom, Row, TableFormat, TableReading, TableRequest,
};

/// The table of a text that is in one of the three, as told or as it seems.
pub fn read(passage: Passage, request: TableRequest) -> Result<Option<TableReading>> {
    let parse = |it: TreeNotation| it.parse(passage, request.file.host).map(|tree| (it, tree));
    let parsed = match request.options.format {
        Some(TableFormat::Json) => Some(parse(TreeNotation::Json)?),
        Some(TableFormat::Yaml) => Some(parse(TreeNotation::Yaml)?),
        Some(TableFormat::Toml) => Some(parse(TreeNotation::Toml)?),
        Some(_) => None,
        None => tree::recognize(passage, request.file)?,
    };
    let read = |(notation, tree)| table_in(&tree, notation, request);
    parsed.map(read).transpose()
}

fn table_in(
    tree: &Tree,
    notation: TreeNotation,
    mut request: TableRequest,
) -> Result<TableReading> {
    // Each of YAML's documents is a section, unless it is one row with a name in it.
    let is_name = |field: TreeNode| heads_names(field.key()) && !has_number(field);
    let is_record = |it: TreeNode| it.children().any(is_name) && it.children().any(has_number);
    let mut form = notation.name().to_owned();
    let root = match tree.roots().exactly_one() {
        Ok(root) => root,
        Err(_) if notation == TreeNotation::Yaml && !tree.roots().all(is_record) => {
            let section = |root: TreeNode| Section {
                name: "",
                lines: root.line()..root.line(),
            };
            let place = sections::choose(&tree.roots().map(section).collect_vec(), request)?;
            request.options.section = None;
            tree.roots().collect_vec()[place]
        }
        Err(_) => {
            let records = rows(tree.roots(), false, request)?;
            return tabulate(records, form + " records", request);
        }
    };
    if let (Some(formula), Some(results)) = (root.field("formula"), root.field("results")) {
        return foundry_table(formula, results, request);
    }

    let table = find_table(root, request)?;
    if !table.path.is_empty() {
        form = format!("{form} at {}", table.path);
    }
    if !request.options.takes_all_sections() {
        request.options.section = None;
    }
    let values = table.node.children();
    let cut = match table.shape {
        TableShape::Pairs => pairs(values, request),
        TableShape::ListedPairs => pairs(values.flat_map(TreeNode::children), request),
        TableShape::Rows => rows(values, false, request),
        TableShape::NamedRows => rows(values, true, request),
        TableShape::Columns => columns(table.node, request),
    };
    tabulate(cut?, form, request)
}

fn tabulate(mut cut: Cut, form: String, request: TableRequest) -> Result<TableReading> {
    if cut.grid.height() == 0 {
        return Err(error!("it holds no table"));
    }
    if request.is_pool() && cut.header.is_none() && cut.grid.rows().all(|row| row.written() == 1) {
        let description = format!("a list of names in {form}");
        return Ok(TableReading::of(cut.grid, description, request));
    }
    (cut.form, cut.custom) = (form, MarkCustom::Point);
    cut.tabulate(request)
}

fn cut(grid: Grid, header: Option<Headed>) -> Cut {
    Cut {
        grid,
        header,
        ..Cut::default()
    }
}

/// A roll table from Foundry, in which the dice and the ranges decide, whatever the weights say.
fn foundry_table(
    formula: TreeNode,
    results: TreeNode,
    mut request: TableRequest,
) -> Result<TableReading> {
    let dice = formula.cell().text.to_lowercase().replace(' ', "");
    if !dice.is_empty() && DiceRoll::named(&dice).is_none() {
        let dice = text::excerpt(&dice);
        let error = error!("the formula `{dice}` is not a sum of dice");
        return Err(error.on_line(formula.line()));
    }

    let mut grid = Grid::default();
    grid.push(formula.line(), [&*dice, "result"]);
    for result in results.children() {
        let ends = result.field("range").and_then(TreeNode::texts);
        let range = ends.into_iter().flatten().join("-");
        let text = |key| result.field(key)?.text().filter(|text| !text.is_empty());
        let name = ["text", "name", "description"].into_iter().find_map(text);
        grid.push(result.line(), [&*range, name.unwrap_or_default()]);
    }
    request.options.format = Some(TableFormat::Rolls);
    (request.options.column, request.options.names) = (Some("1"), Some("2"));
    cut(grid, Some(Headed::Yes)).tabulate(request)
}

fn pairs<'a>(values: impl Iterator<Item = TreeNode<'a>>, request: TableRequest) -> Result<Cut> {
    let mut grid = Grid::default();
    for value in values {
        request.poll()?;
        grid.push(value.line(), [value.key().into(), value.cell()]);
    }
    let is_rolled = |row: Row| Faces::parse(row.cell(0)).is_some() && !is_number(row.cell(1));
    let has_pairs = !grid.rows().all(is_rolled);
    Ok(Cut {
        has_pairs,
        ..cut(grid, Some(Headed::No))
    })
}

/// A row for each value, which is an object, an array or a scalar. A null is none.
fn rows<'a>(
    values: impl Iterator<Item = TreeNode<'a>> + Clone,
    are_named: bool,
    request: TableRequest,
) -> Result<Cut> {
    let mut fields = Fields::of(values.clone().take(SAMPLE));
    let mut grid = Grid::default();
    let first_line = values.clone().next().map_or(1, TreeNode::line);
    let unheaded = are_named.then_some("").into_iter();
    grid.push(first_line, unheaded.chain(fields.keys()));
    let header = (grid.height() > 0).then_some(Headed::Yes);

    for value in values.filter(|value| value.cell().kind != CellKind::Null) {
        request.poll()?;
        let name = are_named.then(|| Cell::from(value.key())).into_iter();
        let line = value.line();
        match value.kind() {
            NodeKind::Scalar => grid.push(line, name.chain([value.cell()])),
            NodeKind::Array => grid.push(line, name.chain(value.children().map(TreeNode::cell))),
            NodeKind::Object => grid.push(line, name.chain(fields.cells(value, &[]))),
        }
    }
    Ok(cut(grid, header))
}

fn columns(table: TreeNode, request: TableRequest) -> Result<Cut> {
    let columns = table.children().take(SAMPLE);
    let mut grid = Grid::default();
    grid.push(table.line(), columns.clone().map(TreeNode::key));

    let mut columns = columns.map(TreeNode::children).collect_vec();
    loop {
        request.poll()?;
        let row: Vec<Option<TreeNode>> = columns.iter_mut().map(Iterator::next).collect();
        let Some(first) = row.iter().flatten().next() else {
            return Ok(cut(grid, Some(Headed::Yes)));
        };
        let cells = row.iter().map(|value| value.map(TreeNode::cell));
        grid.push(first.line(), cells.map(Option::unwrap_or_default));
    }
}
