//! Finding and reading the table in JSON, YAML or TOML.

use indexmap::IndexSet;
use itertools::Itertools;

use crate::base::error::{Result, error};
use crate::base::{limits, quoting, text};
use crate::input::Passage;
use crate::input::cells::{is_digits, is_headed};
use crate::input::table::amount::{is_meant_as_number, is_number, is_rest};
use crate::input::table::reading::without_total;
use crate::input::table::{
    Cut, Faces, Grid, Headed, MarkCustom, TableFormat, TablePurpose, TableReading, TableRequest,
    headings,
};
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

    let table = find_table(root, request)?;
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
fn find_table<'a>(root: TreeNode<'a>, request: TableRequest) -> Result<NestedTable<'a>> {
    let options = request.options;
    let wanted = options.path.or(options.section);
    let wanted = wanted.map(|path| path.trim_start_matches(['$', '.', '/']));
    let start = follow(root, wanted.unwrap_or_default());

    let mut search = TableSearch {
        found: Vec::new(),
        request,
    };
    let path = wanted.filter(|_| start.is_some()).unwrap_or_default();
    search.visit(start.unwrap_or(root), path)?;
    let mut found = search.found;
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
        (_, None) => error!(
            "there is nothing at `{}`",
            text::excerpt(wanted.unwrap_or_default())
        )
        .help(format!("there are tables at {paths}")),
        ([first, ..], _) => error!("there are several tables: {paths}")
            .help(format!("choose one, as in `--path {}`", label(first))),
    };
    Err(request.origin.blame_whole(error))
}

/// Each value inside another, with its step in a path.
fn steps(node: TreeNode<'_>) -> impl Iterator<Item = (String, TreeNode<'_>)> {
    node.children()
        .zip(1usize..)
        .map(move |(child, number)| match node.kind() {
            NodeKind::Array => (number.to_string(), child),
            _ => (child.key().to_owned(), child),
        })
}

/// The value at the end of a path. A key may itself have dots in it.
fn follow<'a>(node: TreeNode<'a>, path: &str) -> Option<TreeNode<'a>> {
    if path.is_empty() {
        return Some(node);
    }
    steps(node).find_map(|(step, child)| match path.strip_prefix(&step)? {
        "" => Some(child),
        rest => follow(child, rest.strip_prefix(['.', '/'])?),
    })
}

struct TableSearch<'a, 'r> {
    found: Vec<NestedTable<'a>>,
    request: TableRequest<'r>,
}

impl<'a> TableSearch<'a, '_> {
    fn visit(&mut self, node: TreeNode<'a>, path: &str) -> Result<()> {
        self.request.watch.poll()?;
        let values: Vec<TreeNode> = node.children().take(SAMPLE).collect();
        if values.is_empty() {
            return Ok(());
        }

        let shape = match node.kind() {
            NodeKind::Array => self.shape_of_array(&values),
            _ => self.shape_of_object(&values),
        };
        if let Some((shape, certainty)) = shape {
            let describes_file = is_headed(METADATA_KEYS, node.key());
            self.found.push(NestedTable {
                node,
                shape,
                path: path.to_owned(),
                is_doubtful: certainty == Certainty::Doubtful || describes_file,
            });
            if certainty == Certainty::Sure {
                return Ok(());
            }
        }

        for (step, child) in steps(node).filter(|(_, child)| child.text().is_none()) {
            let dot = if path.is_empty() { "" } else { "." };
            self.visit(child, &format!("{path}{dot}{step}"))?;
        }
        Ok(())
    }

    fn shape_of_array(&self, values: &[TreeNode]) -> Option<(TableShape, Certainty)> {
        let fields = || values.iter().flat_map(|it| it.children().take(SAMPLE));
        let is_pair = |value: &TreeNode| {
            let mut fields = value.children();
            let is_item = |field: TreeNode| has_number(field) && !headings::is_usual(field.key());
            value.kind() == NodeKind::Object
                && fields.next().is_some_and(is_item)
                && fields.next().is_none()
        };
        if values.iter().all(is_pair) {
            return Some((TableShape::ListedPairs, Certainty::Sure));
        }

        let has_numbers = fields().any(has_number);
        let has_amounts =
            fields().any(|field| has_number(field) && headings::heads_amounts(field.key()));
        let holds_rows = fields().any(|field| {
            field.kind() == NodeKind::Array && field.children().any(|row| row.text().is_none())
        });
        let certainty = match (holds_rows, has_numbers) {
            _ if has_amounts => Certainty::Sure,
            (true, true) => Certainty::AmongOthers,
            (true, false) => return None,
            (false, true) => Certainty::Sure,
            (false, false)
                if self.request.purpose == TablePurpose::Pool && !fields().any(is_flat_table) =>
            {
                Certainty::Sure
            }
            (false, false) => Certainty::Doubtful,
        };
        Some((TableShape::Rows, certainty))
    }

    fn shape_of_object(&self, values: &[TreeNode]) -> Option<(TableShape, Certainty)> {
        let mut scalars = values.to_vec();
        scalars.retain(|value| value.text().is_some());
        let is_amount = |value: &&TreeNode| {
            let text = value.text().unwrap_or_default();
            Faces::parse(value.key()).is_some() || is_meant_as_number(text) || is_rest(text)
        };
        let amounts = scalars.iter().filter(is_amount).count();
        let is_clear = amounts == scalars.len() && amounts > 1;

        if scalars.len() == values.len() {
            let certainty = if is_clear {
                Certainty::Sure
            } else {
                Certainty::Doubtful
            };
            return Some((TableShape::Pairs, certainty));
        }
        let is_chosen = self.request.options.columns().next().is_some();
        let mut cells = values.iter().flat_map(|it| it.children().take(SAMPLE));
        let has_number_column = cells.any(has_number);
        if values.len() > 1 && values.iter().all(is_column) && (has_number_column || is_chosen) {
            return Some((TableShape::Columns, Certainty::Sure));
        }
        if scalars.is_empty() && are_named_rows(values, is_chosen) {
            return Some((TableShape::NamedRows, Certainty::Sure));
        }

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

fn has_number(value: TreeNode) -> bool {
    value.text().is_some_and(is_number)
}

fn is_flat_table(value: TreeNode) -> bool {
    value.kind() == NodeKind::Object && value.children().take(SAMPLE).any(has_number)
}

/// An array of scalars, or an object keyed by row numbers from 0, as pandas writes one.
fn is_column(value: &TreeNode) -> bool {
    let is_cell =
        |cell: TreeNode| cell.text().is_some() && (cell.key().is_empty() || is_digits(cell.key()));
    value.text().is_none() && value.children().take(SAMPLE).all(is_cell)
}

/// Whether the values are records of one kind, rather than several tables: they share a number
/// under a usual heading, or it is the only number that each has.
fn are_named_rows(values: &[TreeNode], is_column_chosen: bool) -> bool {
    let fields = || values[0].children().take(SAMPLE);
    let numbers = || fields().filter(|&field| has_number(field));
    let has_one_number = values.len() > 1 && numbers().count() == 1;

    let is_shared = |key: &str| {
        let having = values.iter().filter(|value| value.field(key).is_some());
        2 * having.count() > values.len()
    };
    numbers().any(|field| {
        let key = field.key();
        let is_amount = headings::heads_amounts(key)
            || has_one_number
            || (is_column_chosen && values.len() > 1);
        values[0].kind() == NodeKind::Object && is_shared(key) && is_amount
    })
}
