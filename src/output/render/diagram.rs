//! Trees, grids and tetrominoes, drawn in characters.

use itertools::{Itertools, chain};
use unicode_width::UnicodeWidthStr;

use crate::base::text;
use crate::output::report::{
    Branch, Cell, Grid, Leaf, Line, Mark, Node, Style, Tree, line, squares,
};

/// The width of the lines that lead to a branch: `├─ `.
const CONNECTOR: usize = 3;
/// The characters of a name that are shown.
const LONGEST_NAME: usize = 24;
/// The width that a tetromino takes, with the space after it.
const SHAPE_WIDTH: usize = 10;

/// A tree from left to right, with a line for each leaf. One that is too wide for that leaves out
/// the factors of its products, or else has a line for each branch.
pub fn tree(tree: &Tree, width: usize) -> Vec<Line> {
    let fits = |lines: &Vec<Line>| lines.iter().all(|line| line.plain().width() < width);
    let mut layouts = [true, false]
        .into_iter()
        .map(|has_factors| Columns::of(tree, has_factors).lines(tree));
    let lines = layouts
        .find(fits)
        .unwrap_or_else(|| outline(&tree.branches));
    with_sums(lines, &tree.sums, width)
}

/// The widths of the parts of a tree that is drawn from left to right.
struct Columns {
    stages: Vec<usize>,
    /// It is 0 if the factors are left out.
    products: usize,
    chances: usize,
}

impl Columns {
    fn of(tree: &Tree, has_factors: bool) -> Columns {
        let stage = |(place, level): (usize, &Vec<&Branch>)| {
            let branches = widest(level.iter().copied().map(branch_text));
            let heading = widest(tree.stages.get(place).map(|heading| shown(heading)));
            heading.max(branches) + 2
        };
        Columns {
            stages: tree.levels().iter().enumerate().map(stage).collect(),
            products: widest(tree.leaves().filter(|_| has_factors).map(Leaf::product)),
            chances: widest(tree.leaves().map(|leaf| leaf.chance.clone())),
        }
    }

    fn lines(&self, tree: &Tree) -> Vec<Line> {
        let heading =
            |(name, &width): (&String, _)| " ".repeat(CONNECTOR) + &padded(&shown(name), width);
        let headings: String = tree.stages.iter().zip(&self.stages).map(heading).collect();
        let headings = Style::Faint.of(headings.trim_end()).into();
        chain([headings], self.fork(&tree.branches, 0)).collect()
    }

    fn fork(&self, branches: &[Branch], stage: usize) -> Vec<Line> {
        let width = self.stages[stage];
        let mut lines = Vec::new();
        for (place, branch) in branches.iter().enumerate() {
            let is_last = place + 1 == branches.len();
            let connector = match (place, is_last) {
                (0, true) => "── ",
                (0, false) => "┬─ ",
                (_, false) => "├─ ",
                (_, true) => "└─ ",
            };
            let words = branch_text(branch) + " ";
            let room = width - words.width();
            let (filler, onward) = match &branch.node {
                Node::Fork(onward) => ("─".repeat(room), self.fork(onward, stage + 1)),
                Node::Leaf(leaf) => {
                    let later = self.stages[stage + 1..]
                        .iter()
                        .map(|width| width + CONNECTOR);
                    (
                        " ".repeat(room + later.sum::<usize>()),
                        vec![self.leaf(leaf)],
                    )
                }
            };

            let mut start = line![Style::Faint.of(connector), words, Style::Faint.of(filler)];
            let margin = padded(if is_last { "" } else { "│" }, width + CONNECTOR);
            for rest in onward {
                lines.push(start.then(rest));
                start = Style::Faint.of(&margin).into();
            }
        }
        lines
    }

    fn leaf(&self, leaf: &Leaf) -> Line {
        let product = match self.products {
            0 => String::new(),
            width => format!("{:>width$} ", leaf.product()),
        };
        let words = format!(
            "{product}{}  {}",
            padded(&leaf.chance, self.chances),
            leaf.mark.sign()
        );
        style(leaf.mark).of(words.trim_end()).into()
    }
}

fn branch_text(branch: &Branch) -> String {
    format!("{} ({})", shown(&branch.name), branch.chance)
}

/// A line for each branch, indented under the branch before it.
fn outline(branches: &[Branch]) -> Vec<Line> {
    let mut lines = Vec::new();
    for (place, branch) in branches.iter().enumerate() {
        let is_last = place + 1 == branches.len();
        let (connector, margin) = if is_last {
            ("└ ", "  ")
        } else {
            ("├ ", "│ ")
        };
        let mut own = line![Style::Faint.of(connector), branch_text(branch)];
        if let Node::Leaf(leaf) = &branch.node {
            let product = format!("  → {} {}", leaf.chance, leaf.mark.sign());
            own = own.then(style(leaf.mark).of(product.trim_end()));
        }
        lines.push(own);
        let onward = outline(branch.onward()).into_iter();
        lines.extend(onward.map(|rest| line![Style::Faint.of(margin), rest]));
    }
    lines
}

/// A grid. One that is too wide is cut into several, each with some of the columns.
pub fn grid(grid: &Grid, width: usize) -> Vec<Line> {
    let names = grid.rows.iter().map(|(name, _)| shown(name));
    let margin = widest(chain(names, [shown(&grid.down)]));
    let cells = grid.rows.iter().flat_map(|(_, cells)| cells).flatten();
    let headings = grid.columns.iter().map(|name| shown(name) + " ");
    let pitch = widest(chain(cells.map(cell_text), headings)) + 1;
    let right_aligned = |words: &str| " ".repeat(pitch - words.width()) + words;

    let mut lines = Vec::new();
    let at_once = (width.saturating_sub(margin + 3) / pitch).max(1);
    for first in (0..grid.columns.len()).step_by(at_once) {
        let columns = first..grid.columns.len().min(first + at_once);
        let headings = grid.columns[columns.clone()]
            .iter()
            .map(|name| right_aligned(&(shown(name) + " ")));
        let headings = format!(
            "{} │{}",
            padded(&shown(&grid.down), margin),
            headings.format("")
        );
        let rule = format!(
            "{}┼{}",
            "─".repeat(margin + 1),
            "─".repeat(pitch * columns.len())
        );
        let across = format!("{:margin$} │ {}", "", shown(&grid.across));
        lines.extend([&across, headings.trim_end(), &rule].map(|it| Style::Faint.of(it).into()));

        for (name, cells) in &grid.rows {
            let name = shown(name);
            let mut row = line![
                " ".repeat(margin - name.width()),
                name,
                Style::Faint.of(" │")
            ];
            for place in columns.clone() {
                let cell = &cells[place];
                let words = right_aligned(&cell.as_ref().map_or("- ".to_owned(), cell_text));
                let style = cell.as_ref().map_or(Style::Faint, |cell| style(cell.mark));
                let is_last = place + 1 == columns.end;
                row = row.then(style.of(if is_last { words.trim_end() } else { &words }));
            }
            lines.push(row);
        }
    }
    with_sums(lines, &grid.sums, width)
}

/// Its last character is its sign, or a space.
fn cell_text(cell: &Cell) -> String {
    let words = match (&cell.quantity, &cell.chance) {
        (Some(quantity), Some(chance)) => format!(" {quantity} ({chance})"),
        (Some(only), None) | (None, Some(only)) => format!(" {only}"),
        (None, None) if cell.mark.sign().is_empty() => "·".to_owned(),
        (None, None) => return format!("{} ", cell.mark.sign()),
    };
    words + &padded(cell.mark.sign(), 1)
}

/// Rows of tetrominoes, each piece over its letter.
pub fn shapes(rows: &[Vec<char>], width: usize) -> Vec<Line> {
    let at_once = ((width + 1) / SHAPE_WIDTH).max(1);
    let mut lines = Vec::new();
    for (place, row) in rows.iter().enumerate() {
        lines.extend((place > 0).then(Line::default));
        for letters in row.chunks(at_once) {
            let layer = |draw: &dyn Fn(char) -> String| {
                let mut layer = Line::default();
                let mut spaces = 0;
                for &letter in letters {
                    let drawn = draw(letter).trim_end().to_owned();
                    let room = SHAPE_WIDTH - drawn.width();
                    if !drawn.is_empty() {
                        layer = line![layer, " ".repeat(spaces), Style::Piece(letter).of(drawn)];
                        spaces = 0;
                    }
                    spaces += room;
                }
                layer
            };
            lines.extend([0, 1].map(|y| layer(&|letter| squares_in_row(letter, y))));
            lines.push(layer(&String::from));
        }
    }
    lines
}

fn squares_in_row(letter: char, y: usize) -> String {
    let square = |x| {
        if squares(letter).contains(&(x, y)) {
            "██"
        } else {
            "  "
        }
    };
    (0..4).map(square).collect()
}

fn with_sums(mut lines: Vec<Line>, sums: &[String], width: usize) -> Vec<Line> {
    lines.push(Line::default());
    lines.extend(
        sums.iter()
            .flat_map(|sum| Line::from(&**sum).wrapped(width)),
    );
    lines
}

fn style(mark: Mark) -> Style {
    match mark {
        Mark::Counts => Style::Yes,
        Mark::Plain | Mark::Given => Style::Plain,
        Mark::RuledOut => Style::Faint,
    }
}

/// A user's name, as it is measured and written.
fn shown(name: &str) -> String {
    text::abridged(&text::visible(name), LONGEST_NAME)
}

fn widest(texts: impl IntoIterator<Item = String>) -> usize {
    texts
        .into_iter()
        .map(|text| text.width())
        .max()
        .unwrap_or(0)
}

fn padded(words: &str, width: usize) -> String {
    words.to_owned() + &" ".repeat(width.saturating_sub(words.width()))
}
