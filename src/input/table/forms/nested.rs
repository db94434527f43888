//! Finding and reading the table in JSON, YAML or TOML.

use itertools::Itertools;

use crate::base::error::{Result, error};
use crate::base::{quoting, text};
use crate::input::Passage;
use crate::input::lines::is_digits;
use crate::input::records::headings::{self, is_headed};
use crate::input::records::tree::{self, Fields, NodeKind, Tree, TreeNode, TreeNotation};
use crate::input::records::{Cell, CellKind};
use crate::input::table::amount::{is_meant_as_number, is_number, is_rest};
use crate::input::table::dice::DiceRoll;
use crate::input::table::{
    Cut, Faces, Grid, Headed, MarkCustom, TableFormat, TablePurpose, TableReading, TableRequest,
    sections,
};

/// The table of a text that is in one of the three, as told or as it seems.
pub fn read(passage: Passage, request: TableRequest) -> Result<Option<TableReading>> {
    let (origin, watch) = (request.file.origin, request.file.watch);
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

fn table_in(
    tree: &Tree,
    notation: TreeNotation,
    mut request: TableRequest,
) -> Result<TableReading> {
    let mut form = notation.name().to_owned();
    let root = match tree.roots().exactly_one() {
        Ok(root) => root,
        Err(_) if notation == TreeNotation::Yaml && !are_records(tree) => {
            let documents = tree.roots().map(|root| ("", root.line())).collect_vec();
            let place = sections::place(&documents, request.options.section.take(), request)?;
            tree.roots()
                .nth(place)
                .ok_or_else(|| error!("it holds no table"))?
        }
        Err(_) => return rows(tree.roots(), TableShape::Rows, form + " records", request),
    };
    if let (Some(formula), Some(results)) = (root.field("formula"), root.field("results")) {
        return foundry_table(formula, results, request);
    }

    let table = find_table(root, request)?;
    if !table.path.is_empty() {
        form = format!("{form} at {}", table.path);
    }
    request.options.section = request
        .options
        .section
        .filter(|_| request.options.takes_all_sections());
    let values = table.node.children();
    match table.shape {
        TableShape::Pairs => pairs(values, form, request),
        TableShape::ListedPairs => pairs(values.flat_map(TreeNode::children), form, request),
        TableShape::Rows | TableShape::NamedRows => rows(values, table.shape, form, request),
        TableShape::Columns => columns(table.node, form, request),
    }
}

/// Whether each of YAML's documents is one row, with a name in it.
fn are_records(tree: &Tree) -> bool {
    let is_name = |field: TreeNode| headings::heads_names(field.key()) && !has_number(field);
    let is_record =
        |root: TreeNode| root.children().any(is_name) && root.children().any(has_number);
    tree.roots().all(is_record)
}

fn cut(grid: Grid, header: Option<Headed>, form: String, request: TableRequest) -> Cut {
    let mut cut = Cut::new(grid, form, MarkCustom::Point, request);

    cut.header = header.or(cut.header);
    cut
}

fn key(value: TreeNode<'_>) -> Cell<'_> {
    Cell {
        text: value.key(),
        kind: CellKind::Text,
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
        let error = error!(
            "the formula `{}` is not a sum of dice",
            text::excerpt(&dice)
        );
        return Err(request.file.origin.blame(formula.line(), error));
    }

    let mut grid = Grid::default();
    grid.push(formula.line(), [&*dice, "result"]);
    for result in results.children() {
        let ends = result
            .field("range")
            .into_iter()
            .flat_map(TreeNode::children);
        let range = ends.map(|end| end.cell().text).join("-");
        let texts = ["text", "name", "description"]
            .map(|key| result.field(key).map_or("", |it| it.cell().text));
        let name = texts.into_iter().find(|text| !text.is_empty());
        grid.push(result.line(), [&*range, name.unwrap_or_default()]);
    }
    request.options.format = Some(TableFormat::Rolls);
    (request.options.column, request.options.names) = (Some("1"), Some("2"));
    cut(grid, Some(Headed::Yes), String::new(), request).tabulate(request)
}

fn pairs<'a>(
    values: impl Iterator<Item = TreeNode<'a>>,
    form: String,
    request: TableRequest,
) -> Result<TableReading> {
    let mut grid = Grid::default();
    for value in values {
        request.file.watch.poll()?;
        grid.push_typed(value.line(), [key(value), value.cell()]);
    }

    let is_rolled = grid
        .rows()
        .all(|row| Faces::parse(row.cell(0)).is_some() && !is_number(row.cell(1)));
    let cut = cut(grid, Some(Headed::No), form, request);
    if is_rolled {
        cut.tabulate(request)
    } else {
        cut.pairs(request)
    }
}

/// A row for each value, which is an object, an array or a scalar. A null is none.
fn rows<'a>(
    values: impl Iterator<Item = TreeNode<'a>> + Clone,
    shape: TableShape,
    form: String,
    request: TableRequest,
) -> Result<TableReading> {
    let mut fields = Fields::of(values.clone().take(SAMPLE));
    let has_keys = fields.keys().len() > 0;
    let is_named = shape == TableShape::NamedRows;

    let mut grid = Grid::default();
    let first_line = values.clone().next().map_or(1, TreeNode::line);
    grid.push(
        first_line,
        is_named.then_some("").into_iter().chain(fields.keys()),
    );
    for value in values.filter(|value| value.cell().kind != CellKind::Null) {
        request.file.watch.poll()?;
        let (line, name) = (value.line(), is_named.then(|| key(value)).into_iter());
        match value.kind() {
            NodeKind::Scalar => grid.push_typed(line, name.chain([value.cell()])),
            NodeKind::Array => {
                grid.push_typed(line, name.chain(value.children().map(TreeNode::cell)))
            }
            NodeKind::Object => grid.push_typed(line, name.chain(fields.cells(value, &[]))),
        }
    }

    if grid.height() == 0 {
        return Err(request.file.origin.blame_whole(error!("it holds no table")));
    }
    let is_list = !has_keys && grid.rows().all(|row| row.written == 1);
    if is_list && request.purpose == TablePurpose::Pool {
        return Ok(TableReading::of(
            grid,
            format!("a list of names in {form}"),
            request,
        ));
    }
    cut(grid, has_keys.then_some(Headed::Yes), form, request).tabulate(request)
}

fn columns(table: TreeNode, form: String, request: TableRequest) -> Result<TableReading> {
    let columns = table.children().take(SAMPLE);
    let mut grid = Grid::default();
    grid.push(table.line(), columns.clone().map(TreeNode::key));

    let mut columns = columns.map(TreeNode::children).collect_vec();
    loop {
        request.file.watch.poll()?;
        let row: Vec<Option<TreeNode>> = columns.iter_mut().map(Iterator::next).collect();
        let Some(first) = row.iter().flatten().next() else {
            return cut(grid, Some(Headed::Yes), form, request).tabulate(request);
        };
        grid.push_typed(
            first.line(),
            row.iter()
                .map(|value| value.map(TreeNode::cell).unwrap_or_default()),
        );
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
    let wanted = options
        .path
        .or(options.section.filter(|_| !options.takes_all_sections()));
    let wanted = wanted.map(|path| path.trim_start_matches(['$', '.', '/']));
    let start = root.follow(wanted.unwrap_or_default());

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
        ([.., last], _) => error!("there are several tables: {paths}")
            .adding(format!("--path {}", label(last)))
            .in_order_to("read the last"),
    };
    Err(request.file.origin.blame_whole(error))
}

struct TableSearch<'a, 'r> {
    found: Vec<NestedTable<'a>>,
    request: TableRequest<'r>,
}

impl<'a> TableSearch<'a, '_> {
    fn visit(&mut self, node: TreeNode<'a>, path: &str) -> Result<()> {
        self.request.file.watch.poll()?;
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

        for (step, child) in node.steps().filter(|(_, child)| child.text().is_none()) {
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

        let is_weighed =
            |field: TreeNode| has_number(field) && headings::heads_amounts(field.key());
        let has_numbers = fields()
            .any(|field| has_number(field) || field.children().take(SAMPLE).any(is_weighed));
        let has_amounts = fields().any(is_weighed);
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
