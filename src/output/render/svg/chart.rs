//! Charts of curves or bars as SVG, laid out for a slide or for anything narrower.

use itertools::Itertools;
use svg::node::element::{Polyline, Title};
use svg::{Document, Node};
use unicode_width::UnicodeWidthStr;

use super::shapes::{
    Anchor, INK, PAPER, Point, clipped, label, point_list, rectangle, stroke, turned_label,
};
use super::{diagram, tree};
use crate::base::error::Result;
use crate::base::text;
use crate::base::watch::Watch;
use crate::language::{Table, Value};
use crate::output::render::axis::Axis;
use crate::output::render::table::figure;
use crate::output::report::{Chart, Line, NamedColumn, Plot, Series};

/// The width of a chart that is written to a file.
pub const SLIDE_WIDTH: f64 = 960.0;

pub fn chart(chart: &Chart, width: f64, watch: &dyn Watch) -> Result<String> {
    let canvas = Canvas::new(&chart.title, width);
    let canvas = match &chart.plot {
        Plot::Bars { table, series } => draw_bar_chart(canvas, chart, table, series, None, watch)?,
        Plot::Distribution {
            table,
            series,
            running,
        } => draw_bar_chart(canvas, chart, table, series, running.as_ref(), watch)?,
        Plot::Curves(series) | Plot::CurvesOverChance(series) => draw_curves(canvas, chart, series),
        Plot::Tree(tree) => return Ok(tree::tree(&chart.title, width, tree)),
        Plot::Grid(grid) => return Ok(diagram::grid(&chart.title, width, grid)),
        Plot::Shapes(rows) => return Ok(diagram::shapes(&chart.title, width, rows)),
    };
    Ok(canvas.finish())
}

fn draw_curves(mut canvas: Canvas, chart: &Chart, curves: &[Series]) -> Canvas {
    for (place, curve) in curves.iter().enumerate().take(MOST_NAMES) {
        canvas.name_curve(place, &curve.name);
    }
    if curves.len() > MOST_NAMES {
        canvas.legend_entry(&format!("and {} more", curves.len() - MOST_NAMES));
    }
    let [across, up] = Axis::of_curves(chart, curves);
    canvas.make_room_for(up);
    canvas.frame(up, chart.y_label, &chart.x_label, 0.0);

    let marks = across.marks().collect_vec();
    let widest = widest(marks.iter().map(|&value| across.label(value)));
    let pitch = (canvas.right - canvas.left) / (marks.len() - 1) as f64;
    let bottom = canvas.bottom;
    for &value in marks.iter().step_by(thinning(widest, pitch)) {
        let x = canvas.x(across, value);
        canvas.add(stroke((x, bottom), (x, bottom + 5.0), INK));
        let beneath = (x, bottom + 22.0);
        canvas.add(label(&across.label(value), beneath, Anchor::Middle));
    }

    for (place, curve) in curves.iter().enumerate() {
        let on_canvas = |(x, y)| (canvas.x(across, x), canvas.y(up, y));
        let points = curve.finite_points().map(on_canvas).collect();
        canvas.curve(points, place);
    }
    canvas
}

/// The least room that an item gets, which is enough for its name on a slant.
const LEAST_PITCH: f64 = 18.0;
const WIDEST_GROUP: f64 = 140.0;
/// The series whose colour the running chance has, and the room that its scale takes.
const RUNNING_SERIES: usize = 5;
const RUNNING_SCALE_WIDTH: f64 = 54.0;

/// How the names under the bars are made to fit.
#[derive(Clone, Copy)]
enum Lettering {
    /// Only one in so many is written.
    Level {
        every: usize,
    },
    Slanted,
}

/// How wide the widest of some labels is.
fn widest(labels: impl Iterator<Item = impl AsRef<str>>) -> f64 {
    let characters = labels.map(|label| label.as_ref().width()).max();
    characters.unwrap_or(0) as f64 * CHARACTER_WIDTH
}

/// One in how many labels of this width there is room for, if they come at this pitch.
fn thinning(width: f64, pitch: f64) -> usize {
    ((width + TYPE_SIZE) / pitch).ceil().max(1.0) as usize
}

impl Lettering {
    /// Rising values that do not fit are thinned out. Items each need a name, so those are slanted.
    fn fitting(name_width: f64, pitch: f64, are_rising: bool) -> Lettering {
        if are_rising {
            let every = thinning(name_width, pitch);
            Lettering::Level { every }
        } else if name_width > pitch - 2.0 {
            Lettering::Slanted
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
    mut canvas: Canvas,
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

    // Of more items than there is room for, only the tallest get bars.
    let most_groups = ((canvas.right - canvas.left) / LEAST_PITCH) as usize;
    let are_rising = matches!(chart.plot, Plot::Distribution { .. });
    let is_too_many = !are_rising && table.height > most_groups;
    let mut x_label = chart.x_label.clone();
    let mut shown: Vec<usize> = (0..table.height).collect();
    if is_too_many {
        let mut heights = Vec::new();
        for row in table.rows() {
            watch.poll()?;
            heights.push(height(&row, &series[0]));
        }
        shown.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
        shown.truncate(most_groups);
        let all = text::grouped(table.height);
        x_label += &format!(" (the {most_groups} largest of {all})");
    }

    let rows: Vec<Vec<Value>> = shown.into_iter().map(|row| table.row(row)).collect();
    let name = |row: &Vec<Value>| clipped(&figure(&row[0]), 16);
    let names: Vec<String> = rows.iter().map(name).collect();
    let heights = |row| series.iter().map(move |column| height(row, column));

    for (place, (_, name)) in series.iter().enumerate() {
        canvas.name_bars(place, name);
    }
    if let Some((_, name)) = running {
        canvas.name_curve(RUNNING_SERIES, name);
        canvas.right = canvas.width - RUNNING_SCALE_WIDTH;
    }
    let up = Axis::of_heights(chart, rows.iter().flat_map(|row| heights(row)));
    canvas.make_room_for(up);

    let left = canvas.left;
    let pitch = (canvas.right - left) / rows.len().max(1) as f64;
    let name_width = widest(names.iter());
    let lettering = Lettering::fitting(name_width, pitch, are_rising);
    let depth = match lettering {
        Lettering::Level { .. } => 0.0,
        Lettering::Slanted => name_width,
    };
    canvas.frame(up, chart.y_label, &x_label, depth);

    // A curve would run through the heights that are written above the bars.
    let labels = rows
        .iter()
        .flat_map(|row| heights(row))
        .map(|height| up.label(height));
    let bar_width = (pitch * 0.8).min(WIDEST_GROUP) / series.len() as f64;
    let are_labelled = running.is_none() && widest(labels) <= bar_width;

    let centre = |place: usize| left + pitch * (place as f64 + 0.5);
    for (place, row) in rows.iter().enumerate() {
        let bars = heights(row).collect();
        draw_bars(
            &mut canvas,
            bars,
            centre(place),
            bar_width,
            up,
            are_labelled,
        );
        if lettering.names(place, rows.len() - 1) {
            write_name(&mut canvas, &names[place], centre(place), lettering);
        }
    }

    if let Some(column) = running {
        let chances = Axis::of_all_chances();
        let points = rows.iter().enumerate().filter_map(|(place, row)| {
            Some((centre(place), canvas.y(chances, magnitude(row, column)?)))
        });
        let points = points.collect();
        canvas.second_scale(chances, RUNNING_SERIES);
        canvas.curve(points, RUNNING_SERIES);
    }
    Ok(canvas)
}

/// Draws the bars of one row side by side.
fn draw_bars(
    canvas: &mut Canvas,
    heights: Vec<f64>,
    centre: f64,
    width: f64,
    up: Axis,
    are_labelled: bool,
) {
    let group_width = width * heights.len() as f64;
    for (series, height) in heights.into_iter().enumerate() {
        let x = centre - group_width / 2.0 + width * series as f64;
        let y = canvas.y(up, height);
        canvas.add(rectangle((x, y), width, canvas.bottom - y, color(series)));
        if are_labelled {
            let words = up.label(height);
            let room = widest([&words].into_iter());
            let middle = x + width / 2.0;
            let corner = (middle - room / 2.0, y - TYPE_SIZE - 3.0);
            canvas.add(rectangle(corner, room, TYPE_SIZE + 2.0, PAPER));
            canvas.add(label(&words, (middle, y - 5.0), Anchor::Middle));
        }
    }
}

fn write_name(canvas: &mut Canvas, name: &str, centre: f64, lettering: Lettering) {
    match lettering {
        Lettering::Level { .. } => {
            canvas.add(label(name, (centre, canvas.bottom + 22.0), Anchor::Middle));
        }
        Lettering::Slanted => {
            let beneath = (centre + 5.0, canvas.bottom + 10.0);
            canvas.add(turned_label(name, beneath, Anchor::End, -75));
        }
    }
}

/// The size of the type, about how wide a character is at that size, and the height of a line.
const TYPE_SIZE: f64 = 15.0;
const CHARACTER_WIDTH: f64 = 8.8;
const LINE_HEIGHT: f64 = 22.0;
const MARGIN: f64 = 8.0;
/// The room for the title of the upright axis, and for the last label of the level one.
const AXIS_TITLE_WIDTH: f64 = 34.0;
const OVERHANG: f64 = 28.0;
const LEAST_PLOT_HEIGHT: f64 = 190.0;
/// The width of the sample of a series in the legend.
const SAMPLE_WIDTH: f64 = 28.0;
const GRID_COLOR: &str = "#e2e2e2";
/// Okabe and Ito's colours, which stay distinct under colour blindness.
const COLORS: [&str; 6] = [
    "#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#444444",
];
/// Curves differ in their dashes too, for a page in black and white.
const DASHES: [&str; 5] = ["none", "10 5", "2 4", "12 4 2 4", "5 5"];
/// The legend counts any more curves than this.
const MOST_NAMES: usize = 36;
const CURVE_WIDTH: f64 = 2.5;

fn color(series: usize) -> &'static str {
    COLORS[series % COLORS.len()]
}

fn dashes(series: usize) -> &'static str {
    DASHES[series % DASHES.len()]
}

/// A chart that is filled from the top: its title, its legend, and then its plot.
struct Canvas {
    document: Document,
    width: f64,
    height: f64,
    /// The edges of the plot.
    left: f64,
    top: f64,
    right: f64,
    bottom: f64,
    /// Where the legend's last row ends, once it has one.
    legend_end: Option<f64>,
}

impl Canvas {
    fn new(title: &str, width: f64) -> Canvas {
        let document = Document::new()
            .set("font-family", "sans-serif")
            .set("font-size", TYPE_SIZE)
            .set("fill", INK)
            .set("role", "img")
            .add(Title::new(text::visible(title)))
            .add(rectangle((0.0, 0.0), width, 0.0, PAPER).set("height", "100%"));
        let mut canvas = Canvas {
            document,
            width,
            height: width * 9.0 / 16.0,
            left: AXIS_TITLE_WIDTH + 5.0 * CHARACTER_WIDTH,
            top: MARGIN,
            right: width - OVERHANG,
            bottom: 0.0,
            legend_end: None,
        };

        let size = (width / 44.0).round().max(TYPE_SIZE);
        for line in canvas.wrapped(title, size * 1.1) {
            canvas.top += size * 1.3;
            let heading = label(&line, (width / 2.0, canvas.top), Anchor::Middle);
            canvas.add(heading.set("font-size", size).set("font-weight", "bold"));
        }
        canvas.top += MARGIN;
        canvas
    }

    /// How many characters of this size fit across.
    fn columns(&self, size: f64) -> usize {
        ((self.width - 2.0 * MARGIN) / CHARACTER_WIDTH * TYPE_SIZE / size) as usize
    }

    fn wrapped(&self, words: &str, size: f64) -> Vec<String> {
        let columns = self.columns(size);
        let lines = Line::from(clipped(words, 240)).wrapped(columns);
        let fitted = |line: &Line| clipped(&line.plain(), columns);
        lines.iter().map(fitted).collect()
    }

    fn add(&mut self, node: impl Node) {
        self.document.append(node);
    }

    fn finish(self) -> String {
        let (width, height) = (self.width, self.height.ceil());
        let document = (self.document)
            .set("viewBox", (0, 0, width, height))
            .set("width", width)
            .set("height", height);
        format!("{document}\n")
    }

    fn x(&self, axis: Axis, value: f64) -> f64 {
        self.left + (self.right - self.left) * axis.share(value)
    }

    fn y(&self, axis: Axis, value: f64) -> f64 {
        self.bottom + (self.top - self.bottom) * axis.share(value)
    }

    /// Sets the plot's left edge, so that this scale of heights fits beside it.
    fn make_room_for(&mut self, up: Axis) {
        self.left = AXIS_TITLE_WIDTH + widest(up.marks().map(|value| up.label(value))) + MARGIN;
    }

    /// Ends the legend, and draws the scale of heights and the titles of both axes. The names
    /// under the plot get `depth` more room than a line.
    fn frame(&mut self, up: Axis, y_label: &str, x_label: &str, depth: f64) {
        let x_title = self.wrapped(x_label, TYPE_SIZE);
        let beneath = depth.max(LINE_HEIGHT / 2.0) + LINE_HEIGHT * (x_title.len() as f64 + 1.5);
        self.top += LINE_HEIGHT + MARGIN;
        self.height = self.height.max(self.top + LEAST_PLOT_HEIGHT + beneath);
        self.bottom = self.height - beneath;

        let (left, right) = (self.left, self.right);
        for value in up.marks() {
            let y = self.y(up, value);
            let color = if value == 0.0 { INK } else { GRID_COLOR };
            self.add(stroke((left, y), (right, y), color));
            self.add(label(
                &up.label(value),
                (left - MARGIN, y + 5.0),
                Anchor::End,
            ));
        }

        let beside = (MARGIN + 10.0, self.top.midpoint(self.bottom));
        self.add(turned_label(y_label, beside, Anchor::Middle, -90));
        for (from_end, line) in x_title.iter().rev().enumerate() {
            let y = self.height - LINE_HEIGHT * (from_end as f64 + 0.6);
            self.add(label(line, (self.width / 2.0, y), Anchor::Middle));
        }
    }

    /// Draws a second scale, on the right, in the colour of the series that it measures.
    fn second_scale(&mut self, up: Axis, series: usize) {
        let color = color(series);
        self.add(stroke(
            (self.right, self.top),
            (self.right, self.bottom),
            color,
        ));
        for value in up.marks() {
            let y = self.y(up, value);
            self.add(stroke((self.right, y), (self.right + 5.0, y), color));
            let place = (self.right + 9.0, y + 5.0);
            self.add(label(&up.label(value), place, Anchor::Start).set("fill", color));
        }
    }

    fn curve(&mut self, points: Vec<Point>, series: usize) {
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
    }

    /// Names a curve in the legend.
    fn name_curve(&mut self, series: usize, name: &str) {
        let (x, y) = self.legend_entry(name);
        let sample = stroke((x, y), (x + SAMPLE_WIDTH, y), color(series))
            .set("stroke-width", CURVE_WIDTH)
            .set("stroke-dasharray", dashes(series));
        self.add(sample);
    }

    /// Names a series of bars in the legend.
    fn name_bars(&mut self, series: usize, name: &str) {
        let (x, y) = self.legend_entry(name);
        self.add(rectangle((x, y - 7.0), SAMPLE_WIDTH, 14.0, color(series)));
    }

    /// Writes a name in the legend, on a new row if need be, and gives the place of its sample.
    fn legend_entry(&mut self, name: &str) -> Point {
        let name = text::abridged(name, self.columns(TYPE_SIZE) - 6);
        let room = SAMPLE_WIDTH + MARGIN + widest([&name].into_iter());
        let x = match self.legend_end {
            Some(end) if end + room <= self.width - MARGIN => end,
            _ => {
                self.top += LINE_HEIGHT;
                MARGIN
            }
        };
        self.legend_end = Some(x + room + 2.0 * MARGIN);

        let place = (x + SAMPLE_WIDTH + MARGIN, self.top);
        self.add(label(&name, place, Anchor::Start));
        (x, self.top - 5.0)
    }
}
