//! Charts of curves or bars as SVG, at the proportions of a slide.

use std::cmp::Ordering;

use svg::node::element::{Polyline, Title};
use svg::{Document, Node};
use unicode_width::UnicodeWidthStr;

use super::diagram;
use super::shapes::{
    Anchor, INK, PAPER, Point, abridged, clipped, label, point_list, rectangle, stroke,
    turned_label,
};
use crate::base::error::Result;
use crate::base::text;
use crate::base::watch::Watch;
use crate::language::{Table, Value};
use crate::output::render::axis::Axis;
use crate::output::render::table::figure;
use crate::output::report::{Chart, NamedColumn, Plot, Series};

pub fn chart(chart: &Chart, watch: &dyn Watch) -> Result<String> {
    let canvas = match &chart.plot {
        Plot::Bars { table, series } => draw_bar_chart(chart, table, series, None, watch)?,
        Plot::Distribution {
            table,
            series,
            running,
        } => draw_bar_chart(chart, table, series, running.as_ref(), watch)?,
        Plot::Curves(series) | Plot::CurvesOverChance(series) => draw_curves(chart, series),
        Plot::Tree(tree) => return Ok(diagram::tree(&chart.title, tree)),
        Plot::Grid(grid) => return Ok(diagram::grid(&chart.title, grid)),
        Plot::Shapes(rows) => return Ok(diagram::shapes(&chart.title, rows)),
    };
    Ok(canvas.finish())
}

fn draw_curves(chart: &Chart, curves: &[Series]) -> Canvas {
    let names = curves.iter().map(|curve| curve.name.as_str());
    let mut canvas = Canvas::new(&chart.title, names);
    let [across, up] = Axis::of_curves(chart, curves);
    canvas.frame(up, chart.y_label, &chart.x_label);

    let bottom = canvas.bottom;
    for value in across.marks() {
        let x = canvas.x(across, value);
        canvas.add(stroke((x, bottom), (x, bottom + 5.0), INK));
        let beneath = (x, bottom + 22.0);
        canvas.add(label(&across.label(value), beneath, Anchor::Middle));
    }

    for (place, curve) in curves.iter().enumerate() {
        let on_canvas = |(x, y)| (canvas.x(across, x), canvas.y(up, y));
        let points = curve.finite_points().map(on_canvas).collect();
        canvas.curve(points, place, place, &curve.name);
    }
    canvas
}

/// Of more items than this, only the tallest get bars.
const MOST_GROUPS: usize = 60;
/// A narrower bar has no room for its height above it.
const LABELLED_WIDTH: f64 = 38.0;
const WIDEST_GROUP: f64 = 140.0;
/// The series whose colour the running chance has, and the room that its scale takes.
const RUNNING_SERIES: usize = 5;
const RUNNING_SCALE_WIDTH: f64 = 46.0;

/// How the names under the bars are made to fit.
#[derive(Clone, Copy)]
enum Lettering {
    /// Only one in so many is written.
    Level {
        every: usize,
    },
    Slanted {
        size: f64,
    },
}

impl Lettering {
    /// Rising values that do not fit are thinned out. Items each need a name, so those are slanted.
    fn fitting(name_width: f64, pitch: f64, are_rising: bool) -> Lettering {
        if are_rising {
            let every = (name_width * 1.4 / pitch).ceil().max(1.0) as usize;
            Lettering::Level { every }
        } else if name_width > pitch - 2.0 {
            let size = (pitch * 0.85).min(TYPE_SIZE).floor();
            Lettering::Slanted { size }
        } else {
            Lettering::Level { every: 1 }
        }
    }

    /// Whether a group has its name written. The last always does, since it may hold a whole tail.
    fn names(self, place: usize, last: usize) -> bool {
        match self {
            Lettering::Level { every } if place < last => {
                place.is_multiple_of(every) && place + every <= last
            }
            _ => true,
        }
    }
}

fn draw_bar_chart(
    chart: &Chart,
    table: &Table,
    series: &[NamedColumn],
    running: Option<&NamedColumn>,
    watch: &dyn Watch,
) -> Result<Canvas> {
    let magnitude = |row: &[Value], (key, _): &NamedColumn| {
        row[table.column(key)?]
            .to_f64()
            .filter(|size| size.is_finite())
    };
    let height = |row: &[Value], column| magnitude(row, column).unwrap_or(0.0);

    let are_rising = matches!(chart.plot, Plot::Distribution { .. });
    let is_too_many = !are_rising && table.height > MOST_GROUPS;
    let mut x_label = chart.x_label.clone();
    let mut shown: Vec<usize> = (0..table.height).collect();
    if is_too_many {
        let mut heights = Vec::new();
        for row in table.rows() {
            watch.poll()?;
            heights.push(height(&row, &series[0]));
        }
        shown.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
        shown.truncate(MOST_GROUPS);
        let all = text::grouped(table.height);
        x_label += &format!(" (the {MOST_GROUPS} largest of {all})");
    }

    let rows: Vec<Vec<Value>> = shown.into_iter().map(|row| table.row(row)).collect();
    let name = |row: &Vec<Value>| clipped(&figure(&row[0]), 16);
    let names: Vec<String> = rows.iter().map(name).collect();
    let heights = |row| series.iter().map(move |column| height(row, column));

    let legend = series.iter().chain(running).map(|(_, name)| name.as_str());
    let mut canvas = Canvas::new(&chart.title, legend);
    if running.is_some() {
        canvas.right -= RUNNING_SCALE_WIDTH;
    }
    let pitch = (canvas.right - LEFT) / rows.len().max(1) as f64;
    let longest_name = names.iter().map(|name| name.width()).max().unwrap_or(0) as f64;
    let lettering = Lettering::fitting(longest_name * CHARACTER_WIDTH, pitch, are_rising);
    if let Lettering::Slanted { size } = lettering {
        canvas.bottom -= (longest_name * size * 0.48 - 12.0).max(0.0);
    }
    let up = Axis::of_heights(chart, rows.iter().flat_map(|row| heights(row)));
    canvas.frame(up, chart.y_label, &x_label);

    let centre = |place: usize| LEFT + pitch * (place as f64 + 0.5);
    for (place, row) in rows.iter().enumerate() {
        let bars = heights(row).collect();
        draw_bars(&mut canvas, bars, centre(place), pitch, up);
        if lettering.names(place, rows.len() - 1) {
            write_name(&mut canvas, &names[place], centre(place), lettering);
        }
    }
    for (place, (_, name)) in series.iter().enumerate() {
        canvas.name_bars(place, name);
    }

    if let Some(column @ (_, name)) = running {
        let chances = Axis::of_all_chances();
        let points = rows.iter().enumerate().filter_map(|(place, row)| {
            Some((centre(place), canvas.y(chances, magnitude(row, column)?)))
        });
        let points = points.collect();
        canvas.second_scale(chances, RUNNING_SERIES);
        canvas.curve(points, RUNNING_SERIES, series.len(), name);
    }
    Ok(canvas)
}

/// Draws the bars of one row side by side.
fn draw_bars(canvas: &mut Canvas, heights: Vec<f64>, centre: f64, pitch: f64, up: Axis) {
    let group_width = (pitch * 0.8).min(WIDEST_GROUP);
    let width = group_width / heights.len() as f64;
    for (series, height) in heights.into_iter().enumerate() {
        let x = centre - group_width / 2.0 + width * series as f64;
        let y = canvas.y(up, height);
        canvas.add(rectangle((x, y), width, canvas.bottom - y, color(series)));
        if width >= LABELLED_WIDTH {
            let above = (x + width / 2.0, y - 5.0);
            canvas.add(label(&up.label(height), above, Anchor::Middle).set("font-size", 12));
        }
    }
}

fn write_name(canvas: &mut Canvas, name: &str, centre: f64, lettering: Lettering) {
    match lettering {
        Lettering::Level { .. } => {
            canvas.add(label(name, (centre, canvas.bottom + 22.0), Anchor::Middle));
        }
        Lettering::Slanted { size } => {
            let beneath = (centre + 4.0, canvas.bottom + 12.0);
            canvas.add(turned_label(name, beneath, Anchor::End, -50).set("font-size", size));
        }
    }
}

const WIDTH: f64 = 960.0;
const HEIGHT: f64 = 540.0;
/// The left and top edges of the plot, and its usual right and bottom ones.
const LEFT: f64 = 96.0;
const TOP: f64 = 72.0;
const RIGHT: f64 = 790.0;
const BOTTOM: f64 = 466.0;
/// The usual size of the type, and about how wide a character is at that size.
const TYPE_SIZE: f64 = 15.0;
const CHARACTER_WIDTH: f64 = 8.6;
/// The characters of a name that fit beside the usual plot, and beside the narrowest.
const SHORT_NAME: usize = 13;
const LONG_NAME: usize = 30;
const GRID_COLOR: &str = "#e2e2e2";
/// Okabe and Ito's colours, which stay distinct under colour blindness.
const COLORS: [&str; 6] = [
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#444444",
];
/// Curves differ in their dashes too, for a page in black and white.
const DASHES: [&str; 5] = ["none", "10 5", "2 4", "12 4 2 4", "5 5"];
/// The height of the legend, the most that a row of it takes, and its most rows.
const LEGEND_HEIGHT: f64 = 440.0;
const LEGEND_PITCH: f64 = 24.0;
const LEGEND_ROWS: usize = 36;
const CURVE_WIDTH: f64 = 2.5;

fn color(series: usize) -> &'static str {
    COLORS[series % COLORS.len()]
}

fn dashes(series: usize) -> &'static str {
    DASHES[series % DASHES.len()]
}

struct Canvas {
    document: Document,
    /// The right and bottom edges of the plot.
    pub right: f64,
    pub bottom: f64,
    /// Where the legend begins.
    legend_left: f64,
    /// How many names the legend has.
    legend_names: usize,
}

impl Canvas {
    /// A canvas with its title, and room for these names in the legend.
    fn new<'a>(title: &str, legend: impl Iterator<Item = &'a str>) -> Canvas {
        let shown_title = clipped(title, 130);
        let title_size = (1400 / shown_title.width().max(1)).min(22);
        let heading = label(&shown_title, (WIDTH / 2.0, 40.0), Anchor::Middle)
            .set("font-size", title_size)
            .set("font-weight", "bold");
        let document = Document::new()
            .set("viewBox", (0, 0, WIDTH, HEIGHT))
            .set("width", WIDTH)
            .set("height", HEIGHT)
            .set("font-family", "sans-serif")
            .set("font-size", TYPE_SIZE)
            .set("fill", INK)
            .set("role", "img")
            .add(Title::new(text::visible(title)))
            .add(rectangle((0.0, 0.0), WIDTH, HEIGHT, PAPER))
            .add(heading);

        let widths: Vec<usize> = legend.map(str::width).collect();
        let longest_name = widths.iter().copied().max().unwrap_or(0);
        let overhang = longest_name.clamp(SHORT_NAME, LONG_NAME) - SHORT_NAME;
        let right = RIGHT - overhang as f64 * CHARACTER_WIDTH;
        Canvas {
            document,
            right,
            bottom: BOTTOM,
            legend_left: right,
            legend_names: widths.len(),
        }
    }

    fn add(&mut self, node: impl Node) {
        self.document.append(node);
    }

    fn finish(self) -> String {
        format!("{}\n", self.document)
    }

    fn x(&self, axis: Axis, value: f64) -> f64 {
        LEFT + (self.right - LEFT) * axis.share(value)
    }

    fn y(&self, axis: Axis, value: f64) -> f64 {
        self.bottom + (TOP - self.bottom) * axis.share(value)
    }

    /// Draws the scale of heights and the titles of both axes.
    fn frame(&mut self, up: Axis, y_label: &str, x_label: &str) {
        for value in up.marks() {
            let y = self.y(up, value);
            let color = if value == 0.0 { INK } else { GRID_COLOR };
            self.add(stroke((LEFT, y), (self.right, y), color));
            self.add(label(&up.label(value), (LEFT - 8.0, y + 5.0), Anchor::End));
        }

        let beside = (22.0, TOP.midpoint(self.bottom));
        self.add(turned_label(y_label, beside, Anchor::Middle, -90));
        let beneath = (LEFT.midpoint(self.right), HEIGHT - 18.0);
        self.add(label(&clipped(x_label, 80), beneath, Anchor::Middle));
    }

    /// Draws a second scale, on the right, in the colour of the series that it measures.
    fn second_scale(&mut self, up: Axis, series: usize) {
        let color = color(series);
        self.add(stroke((self.right, TOP), (self.right, self.bottom), color));
        for value in up.marks() {
            let y = self.y(up, value);
            self.add(stroke((self.right, y), (self.right + 5.0, y), color));
            let place = (self.right + 9.0, y + 5.0);
            self.add(label(&up.label(value), place, Anchor::Start).set("fill", color));
        }
    }

    /// Draws the curve of a series, and names it in a row of the legend.
    fn curve(&mut self, points: Vec<Point>, series: usize, legend_row: usize, name: &str) {
        let is_lone_point = points.len() == 1;
        if is_lone_point {
            let (x, y) = points[0];
            self.add(rectangle((x - 3.0, y - 3.0), 6.0, 6.0, color(series)));
        }
        let line = Polyline::new()
            .set("points", point_list(points))
            .set("fill", "none")
            .set("stroke", color(series))
            .set("stroke-linejoin", "round")
            .set("stroke-width", CURVE_WIDTH)
            .set("stroke-dasharray", dashes(series));
        self.add(line);

        let Some((x, y)) = self.legend_entry(legend_row, name) else {
            return;
        };
        let sample = stroke((x + 16.0, y), (x + 44.0, y), color(series))
            .set("stroke-width", CURVE_WIDTH)
            .set("stroke-dasharray", dashes(series));
        self.add(sample);
    }

    /// Names a series of bars in the legend.
    fn name_bars(&mut self, series: usize, name: &str) {
        if let Some((x, y)) = self.legend_entry(series, name) {
            self.add(rectangle((x + 26.0, y - 8.0), 18.0, 16.0, color(series)));
        }
    }

    /// Writes a name in a row of the legend, and gives the place of the row, if there is room.
    fn legend_entry(&mut self, row: usize, name: &str) -> Option<Point> {
        let rows = self.legend_names.min(LEGEND_ROWS + 1);
        let pitch = (LEGEND_HEIGHT / rows as f64).min(LEGEND_PITCH);
        let size = (pitch - 1.0).floor().min(TYPE_SIZE);
        let y = TOP + 12.0 + pitch * row as f64;
        let words = match row.cmp(&LEGEND_ROWS) {
            Ordering::Less => abridged(name, LONG_NAME),
            Ordering::Equal => format!("and {} more", self.legend_names - row),
            Ordering::Greater => return None,
        };

        let place = (self.legend_left + 52.0, y + size / 3.0);
        self.add(label(&words, place, Anchor::Start).set("font-size", size));
        (row < LEGEND_ROWS).then_some((self.legend_left, y))
    }
}
