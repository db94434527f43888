//! Charts of bars, which may have a running chance drawn over them.

use unicode_width::UnicodeWidthStr;

use super::canvas::{CHARACTER_WIDTH, Canvas, LEFT, TYPE_SIZE, color};
use super::shapes::{Anchor, clipped, label, rectangle, turned_label};
use crate::base::error::Result;
use crate::base::text;
use crate::base::watch::Watch;
use crate::language::{Table, Value};
use crate::output::render::axis::Axis;
use crate::output::render::cells::figure;
use crate::output::report::{Chart, NamedColumn};

/// Of more items than this, only the tallest get bars.
const MOST_GROUPS: usize = 60;
/// A narrower bar has no room for its height above it.
const LABELLED_WIDTH: f64 = 38.0;
const WIDEST_GROUP: f64 = 140.0;
/// The series whose colour the running chance has, and the room that its scale takes.
const RUNNING_SERIES: usize = 3;
const RUNNING_SCALE_WIDTH: f64 = 46.0;

pub struct BarChart<'a> {
    chart: &'a Chart,
    series: &'a [NamedColumn],
    running: Option<&'a NamedColumn>,
    groups: Vec<BarGroup>,
    x_label: String,
}

/// The bars of one row.
struct BarGroup {
    name: String,
    heights: Vec<f64>,
    running_chance: Option<f64>,
}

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

impl<'a> BarChart<'a> {
    pub fn new(
        chart: &'a Chart,
        table: &Table,
        series: &'a [NamedColumn],
        running: Option<&'a NamedColumn>,
        watch: &dyn Watch,
    ) -> Result<BarChart<'a>> {
        let magnitude = |row: &[Value], (key, _): &NamedColumn| {
            row[table.column(key)?]
                .to_f64()
                .filter(|size| size.is_finite())
        };
        let group = |row: Vec<Value>| BarGroup {
            name: clipped(&figure(&row[0]), 16),
            heights: series
                .iter()
                .map(|column| magnitude(&row, column).unwrap_or(0.0))
                .collect(),
            running_chance: running.and_then(|column| magnitude(&row, column)),
        };

        let is_too_many = running.is_none() && table.height > MOST_GROUPS;
        let mut x_label = chart.x_label.clone();
        let mut shown: Vec<usize> = (0..table.height).collect();
        if is_too_many {
            let mut heights = Vec::new();
            for row in table.rows() {
                watch.poll()?;
                heights.push(magnitude(&row, &series[0]).unwrap_or(0.0));
            }
            shown.sort_by(|&a, &b| heights[b].total_cmp(&heights[a]));
            shown.truncate(MOST_GROUPS);
            x_label += &format!(
                " (the {MOST_GROUPS} largest of {})",
                text::grouped(table.height)
            );
        }

        Ok(BarChart {
            chart,
            series,
            running,
            groups: shown.into_iter().map(|row| group(table.row(row))).collect(),
            x_label,
        })
    }

    pub fn draw(&self) -> Canvas {
        let legend = self.series.iter().chain(self.running);
        let mut canvas = Canvas::new(&self.chart.title, legend.map(|(_, name)| name.as_str()));
        if self.running.is_some() {
            canvas.right -= RUNNING_SCALE_WIDTH;
        }

        let pitch = (canvas.right - LEFT) / self.groups.len().max(1) as f64;
        let lettering = self.lettering(pitch);
        if let Lettering::Slanted { size } = lettering {
            let depth = self.longest_name() * size * 0.48 - 12.0;
            canvas.bottom -= depth.max(0.0);
        }

        let heights = self.groups.iter().flat_map(|group| &group.heights);
        let up = Axis::of_heights(self.chart, heights.copied());
        canvas.frame(up, self.chart.y_label, &self.x_label);

        let centre = |place: usize| LEFT + pitch * (place as f64 + 0.5);
        for (place, group) in self.groups.iter().enumerate() {
            self.draw_bars(&mut canvas, group, centre(place), pitch, up);
            if lettering.names(place, self.groups.len() - 1) {
                write_name(&mut canvas, &group.name, centre(place), lettering);
            }
        }
        for (place, (_, name)) in self.series.iter().enumerate() {
            canvas.name_bars(place, name);
        }

        if let Some((_, name)) = self.running {
            let chances = Axis::of_all_chances();
            let mut points = Vec::new();
            for (place, group) in self.groups.iter().enumerate() {
                if let Some(chance) = group.running_chance {
                    points.push((centre(place), canvas.y(chances, chance)));
                }
            }
            canvas.second_scale(chances, RUNNING_SERIES);
            canvas.curve(points, RUNNING_SERIES, self.series.len(), name);
        }
        canvas
    }

    fn longest_name(&self) -> f64 {
        let widths = self.groups.iter().map(|group| group.name.width());
        widths.max().unwrap_or(0) as f64
    }

    /// Rising values that do not fit are thinned out. Items each need a name, so those are slanted.
    fn lettering(&self, pitch: f64) -> Lettering {
        let name_width = self.longest_name() * CHARACTER_WIDTH;
        if self.running.is_some() {
            let every = (name_width * 1.4 / pitch).ceil().max(1.0) as usize;
            Lettering::Level { every }
        } else if name_width > pitch - 2.0 {
            let size = (pitch * 0.85).min(TYPE_SIZE).floor();
            Lettering::Slanted { size }
        } else {
            Lettering::Level { every: 1 }
        }
    }

    fn draw_bars(&self, canvas: &mut Canvas, group: &BarGroup, centre: f64, pitch: f64, up: Axis) {
        let group_width = (pitch * 0.8).min(WIDEST_GROUP);
        let width = group_width / group.heights.len() as f64;
        for (series, &height) in group.heights.iter().enumerate() {
            let x = centre - group_width / 2.0 + width * series as f64;
            let y = canvas.y(up, height);
            canvas.add(rectangle((x, y), width, canvas.bottom - y, color(series)));
            if width >= LABELLED_WIDTH {
                let above = (x + width / 2.0, y - 5.0);
                canvas.add(label(&up.label(height), above, Anchor::Middle).set("font-size", 12));
            }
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
