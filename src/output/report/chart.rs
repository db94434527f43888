//! What a chart shows, with nothing of how.

use super::diagram::{Grid, Tree};
use crate::language::Table;

#[derive(Clone)]
pub struct Chart {
    pub title: String,
    pub x_label: String,
    pub y_label: &'static str,
    /// Whether the heights are chances, to be marked in percent on an axis that stops at 100%.
    pub in_percent: bool,
    pub plot: Plot,
}

/// The key of a table's column, and its name in the legend.
pub type NamedColumn = (&'static str, String);

#[derive(Clone)]
pub enum Plot {
    /// A group of bars for each row, labelled by the first column, with one bar for each series.
    Bars {
        table: Table,
        series: Vec<NamedColumn>,
    },
    /// As `Bars`, for rows that are rising values or bins of them. A `running` column is a
    /// chance, drawn as a line against a second axis from 0 to 100%.
    Distribution {
        table: Table,
        series: Vec<NamedColumn>,
        running: Option<NamedColumn>,
    },
    /// Lines over one another.
    Curves(Vec<Series>),
    /// As `Curves`, with chances across.
    CurvesOverChance(Vec<Series>),
    Tree(Tree),
    Grid(Grid),
    /// Rows of tetrominoes, by their capital letters.
    Shapes(Vec<Vec<char>>),
}

/// One line of a chart. Its points are in order from left to right.
#[derive(Clone)]
pub struct Series {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

impl Chart {
    /// A picture that has no axes.
    pub fn of_diagram(title: String, plot: Plot) -> Chart {
        Chart {
            title,
            x_label: String::new(),
            y_label: "",
            in_percent: false,
            plot,
        }
    }

    /// The `chance` column of a table of items.
    pub fn of_chances(title: String, table: &Table, legend: &str) -> Chart {
        Chart {
            title,
            x_label: "item".to_owned(),
            y_label: "chance",
            in_percent: true,
            plot: Plot::Bars {
                table: table.clone(),
                series: vec![("chance", legend.to_owned())],
            },
        }
    }

    /// The `count` column of a table of items, beside its `expected` column if it has one.
    pub fn of_counts(title: String, table: &Table) -> Chart {
        let series = [("count", "counted"), ("expected", "expected")]
            .into_iter()
            .filter(|(key, _)| table.column(key).is_some())
            .map(|(key, name)| (key, name.to_owned()))
            .collect();

        Chart {
            title,
            x_label: "item".to_owned(),
            y_label: "times",
            in_percent: false,
            plot: Plot::Bars {
                table: table.clone(),
                series,
            },
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`: a step for an axis, or the
/// width of a bin.
pub fn round_step(least: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(least).floor());
    let mut steps = [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power);
    steps.find(|&step| step >= least).unwrap_or(10.0 * power)
}

impl Series {
    /// The points that can be drawn.
    pub fn finite_points(&self) -> impl Iterator<Item = (f64, f64)> + Clone {
        let points = self.points.iter().copied();
        points.filter(|(x, y)| x.is_finite() && y.is_finite())
    }
}
