//! The curves of a chart, drawn in characters.

use unicode_width::UnicodeWidthStr;

use super::axis::Axis;
use super::diagram;
use crate::base::text;
use crate::output::report::{Chart, Line, Plot, Series, Style, line};

/// The most rows and columns that the curves take.
const ROWS: usize = 10;
const COLUMNS: usize = 64;
/// Each curve has a mark as well as a colour, since there may be no colour.
const MARKS: [(char, Style); 6] = [
    ('•', Style::Bar),
    ('+', Style::Option),
    ('x', Style::Quotation),
    ('o', Style::Variable),
    ('*', Style::Command),
    ('#', Style::Plain),
];

/// The lines of a chart, within `width` columns if it can be. Bars have none.
pub fn draw(chart: &Chart, width: usize) -> Vec<Line> {
    match &chart.plot {
        Plot::Curves(curves) | Plot::CurvesOverChance(curves) => draw_curves(chart, curves, width),
        Plot::Tree(tree) => diagram::tree(tree, width),
        Plot::Grid(grid) => diagram::grid(grid, width),
        Plot::Shapes(rows) => diagram::shapes(rows, width),
        Plot::Bars { .. } | Plot::Distribution { .. } => Vec::new(),
    }
}

fn draw_curves(chart: &Chart, curves: &[Series], width: usize) -> Vec<Line> {
    let [across, up] = Axis::of_curves(chart, curves);

    let heights: Vec<String> = up.marks().map(|mark| up.label(mark)).collect();
    let margin = heights.iter().map(String::len).max().unwrap_or(0);
    let steps = (heights.len() - 1).max(1);
    let rows_a_step = (ROWS / steps).max(1);
    let columns = width.saturating_sub(margin + 8).clamp(8, COLUMNS);

    // For each row from the bottom, and each column, the curve that passes through it.
    let mut raster = vec![vec![None; columns]; steps * rows_a_step + 1];
    // The first curve is drawn last, and so shows where curves meet.
    for (place, curve) in curves.iter().enumerate().rev() {
        trace(&mut raster, curve, place, [across, up]);
    }

    let mut lines = Vec::new();
    for (row, cells) in raster.iter().enumerate().rev() {
        let scale = match heights.get(row / rows_a_step) {
            Some(height) if row % rows_a_step == 0 => format!("{height:>margin$} ┤"),
            _ => format!("{:margin$} │", ""),
        };
        lines.push(line![Style::Faint.of(scale), marks(cells)]);
    }
    let indent = " ".repeat(margin + 1);
    for scale in level_scale(across, columns) {
        lines.push(line![&*indent, Style::Faint.of(scale)]);
    }
    lines.extend(legend(chart, curves, &indent, width));
    lines
}

/// Marks each point of a curve, and every column on the way from one to the next.
fn trace(raster: &mut [Vec<Option<usize>>], curve: &Series, place: usize, [across, up]: [Axis; 2]) {
    let top = (raster.len() - 1) as f64;
    let right = (raster[0].len() - 1) as f64;
    let mut mark = |column: usize, height: f64| {
        raster[height.round().clamp(0.0, top) as usize][column] = Some(place);
    };

    let mut previous: Option<(usize, f64)> = None;
    for (x, y) in curve.finite_points() {
        let column = (across.share(x) * right).round().clamp(0.0, right) as usize;
        let height = up.share(y) * top;
        if let Some((from, from_height)) = previous {
            for between in from + 1..column {
                let progress = (between - from) as f64 / (column - from) as f64;
                mark(between, from_height + (height - from_height) * progress);
            }
        }
        mark(column, height);
        previous = Some((column, height));
    }
}

fn mark(curve: usize) -> Line {
    let (mark, style) = MARKS[curve % MARKS.len()];
    style.of(mark).into()
}

/// A row of the raster, with no spaces at its end.
fn marks(cells: &[Option<usize>]) -> Line {
    let last = cells.iter().rposition(Option::is_some);
    let used = cells[..last.map_or(0, |last| last + 1)].iter();
    let marks = used.map(|cell| cell.map_or_else(|| " ".into(), mark));
    marks.fold(Line::default(), Line::then)
}

/// The level axis, and under it as many of its labels as have room.
fn level_scale(axis: Axis, columns: usize) -> [String; 2] {
    let mut rule = vec!['─'; columns];
    let mut labels = String::new();
    for value in axis.marks() {
        let column = (axis.share(value) * (columns - 1) as f64).round() as usize;
        let label = axis.label(value);
        let start = (column + 1).saturating_sub(label.len() / 2);
        if labels.is_empty() || start > labels.len() {
            rule[column.min(columns - 1)] = '┬';
            labels = format!("{labels:start$}{label}");
        }
    }
    [format!("└{}", String::from_iter(rule)), labels]
}

/// What runs across, and which curve is which, in as few lines as fit.
fn legend(chart: &Chart, curves: &[Series], indent: &str, width: usize) -> Vec<Line> {
    let across = format!("across: {}", text::excerpt(&chart.x_label));
    let mut lines = Vec::new();
    let mut current = line![indent, Style::Faint.of(across)];
    for (place, curve) in curves.iter().enumerate() {
        let entry = line![mark(place), " ", &*text::excerpt(&curve.name)];
        if current.plain().width() + entry.plain().width() + 3 < width {
            current = current.then("   ").then(entry);
        } else {
            lines.push(current);
            current = line![indent, entry];
        }
    }
    lines.push(current);
    lines
}
