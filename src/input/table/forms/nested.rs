//! Tables in JSON, YAML and TOML.

use indexmap::IndexSet;
use itertools::Itertools;

use super::paths::{self, SAMPLE, TableShape};
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::input::Passage;
use crate::input::table::amount::is_number;
use crate::input::table::dice::Faces;
use crate::input::table::grid::Grid;
use crate::input::table::marks::MarkCustom;
use crate::input::table::reading::{TableReading, without_total};
use crate::input::table::tabulate::Cut;
use crate::input::table::{Headed, TableFormat, TablePurpose, TableRequest};
use crate::input::tree::{self, NodeKind, Tree, TreeNode, TreeNotation};

/// The table of a text that is in one of the three, as told or as it seems.
pub fn read(passage: Passage, request: TableRequest) -> Result<Option<TableReading>> {
    let TableRequest { origin, watch, .. } = request;
    let declared = |notation: TreeNotation| notation.parse(passage, origin, watch);
    let (notation, tree) = match request.options.format {
        Some(TableFormat::Json) => (TreeNotation::Json, declared(TreeNotation::Json)?),
        Some(TableFormat::Yaml) => (TreeNotation::Yaml, declared(TreeNotation::Yaml)?),
        Some(TableFormat::Toml) => (TreeNotation::Toml, declared(TreeNotation::Toml)?),
        None if let Some(parsed) = tree::recognize(passage, origin, watch)? => parsed,
        _ => return Ok(None),
    };
    table_in(&tree, notation, request).map(Some)
}

fn table_in(tree: &Tree, notation: TreeNotation, request: TableRequest) -> Result<TableReading> {
    let mut form = notation.name().to_owned();
    let Ok(root) = tree.roots().exactly_one() else {
        return rows(tree.roots(), TableShape::Rows, form + " records", request);
    };

    let table = paths::find(root, request)?;
    if !table.path.is_empty() {
        form = format!("{form} at {}", table.path);
    }
    let values = table.node.children();
    match table.shape {
        TableShape::Pairs => pairs(values, form, request),
        TableShape::ListedPairs => pairs(values.flat_map(TreeNode::children), form, request),
        TableShape::Rows | TableShape::NamedRows => rows(values, table.shape, form, request),
        TableShape::Columns => columns(table.node, form, request),
    }
}

fn cell(value: TreeNode<'_>) -> &str {
    value.text().unwrap_or_default()
}

fn tabulate(
    grid: Grid,
    header: Option<Headed>,
    form: String,
    mut request: TableRequest,
) -> Result<TableReading> {
    request.options.header = header.or(request.options.header);
    request.options.section = None;
    Cut::new(grid, form, MarkCustom::Point).tabulate(request)
}

fn pairs<'a>(
    values: impl Iterator<Item = TreeNode<'a>>,
    form: String,
    request: TableRequest,
) -> Result<TableReading> {
    let mut grid = Grid::default();
    for value in values {
        request.watch.poll()?;
        grid.push(value.line(), [value.key(), cell(value)]);
    }

    let is_rolled = grid
        .rows()
        .all(|row| Faces::parse(row.cell(0)).is_some() && !is_number(row.cell(1)));
    if is_rolled || request.options.groups.is_some() {
        return tabulate(grid, Some(Headed::No), form, request);
    }
    let rows = 0..grid.height();
    let reading = Cut::new(grid, form, MarkCustom::Point).pairs(rows, request)?;
    without_total(reading, request.origin)
}

/// A row for each value, which is an object, an array or a scalar.
fn rows<'a>(
    values: impl Iterator<Item = TreeNode<'a>> + Clone,
    shape: TableShape,
    form: String,
    request: TableRequest,
) -> Result<TableReading> {
    let sample = values.clone().take(SAMPLE);
    let records = sample.filter(|value| value.kind() == NodeKind::Object);
    let mut keys: IndexSet<&str> = records
        .flat_map(|record| record.children().take(limits::JSON_KEYS))
        .map(TreeNode::key)
        .collect();
    keys.truncate(limits::JSON_KEYS);
    let name_columns = usize::from(shape == TableShape::NamedRows);

    let mut grid = Grid::default();
    let first_line = values.clone().next().map_or(1, TreeNode::line);
    let unnamed = std::iter::repeat_n("", name_columns);
    grid.push(first_line, unnamed.chain(keys.iter().copied()));
    let mut cells = Vec::new();
    for value in values {
        request.watch.poll()?;
        cells.clear();
        cells.extend(std::iter::repeat_n(value.key(), name_columns));
        match value.kind() {
            NodeKind::Scalar => cells.push(cell(value)),
            NodeKind::Array => cells.extend(value.children().map(cell)),
            NodeKind::Object => {
                cells.resize(name_columns + keys.len(), "");
                for field in value.children() {
                    if let Some(place) = keys.get_index_of(field.key()) {
                        cells[name_columns + place] = cell(field);
                    }
                }
            }
        }
        grid.push(value.line(), &cells);
    }

    if grid.height() == 0 {
        return Err(request.origin.blame_whole(error!("it holds no table")));
    }
    let is_list = keys.is_empty() && grid.rows().all(|row| row.written == 1);
    if is_list && request.purpose == TablePurpose::Pool {
        return Ok(TableReading::of(grid, format!("a list of names in {form}")));
    }
    let header = (!keys.is_empty()).then_some(Headed::Yes);
    tabulate(grid, header, form, request)
}

fn columns(table: TreeNode, form: String, request: TableRequest) -> Result<TableReading> {
    let columns = table.children().take(SAMPLE);
    let mut grid = Grid::default();
    grid.push(table.line(), columns.clone().map(TreeNode::key));

    let mut columns = columns.map(TreeNode::children).collect_vec();
    loop {
        request.watch.poll()?;
        let row: Vec<Option<TreeNode>> = columns.iter_mut().map(Iterator::next).collect();
        let Some(first) = row.iter().flatten().next() else {
            return tabulate(grid, Some(Headed::Yes), form, request);
        };
        grid.push(first.line(), row.iter().map(|value| value.map_or("", cell)));
    }
}
