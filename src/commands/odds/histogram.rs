//! A distribution in few enough rows for a screen or a chart.

use std::cmp::Ordering;

use dashu_base::Gcd;
use itertools::Itertools;

use super::{ALL, CHART, summary};
use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::number::{Number, format};
use crate::base::text;
use crate::commands::framework::Call;
use crate::commands::framework::option::Choice;
use crate::language::question::figure;
use crate::language::{Column, Form, Table, Value};
use crate::odds::{Distribution, Maximum, Observations, ValueChance};
use crate::output::report::{Chart, Part, Plot, Style, round_step};

/// The most rows in a terminal, and in a picture.
const TEXT_ROWS: usize = 17;
const CHART_ROWS: usize = 60;
/// The rows that are kept for the two tails, and for a bin that rounding adds.
const SPARE_ROWS: usize = 3;
/// Values that together are as unlikely as this may be put in one row at the low end.
const LOW_TAIL: f64 = 0.001;

/// Which chance of a value is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    Exactly,
    AtLeast,
    AtMost,
}

impl Choice for Reading {
    const WHAT: &'static str = "a kind of chart";
    const NAMES: &'static [&'static str] = &["exactly", "at-least", "at-most"];
    const VALUES: &'static [Reading] = &[Reading::Exactly, Reading::AtLeast, Reading::AtMost];
}

impl Reading {
    /// As it comes before a value.
    pub fn phrase(self) -> &'static str {
        match self {
            Reading::Exactly => "chance of exactly",
            Reading::AtLeast => "chance of at least",
            Reading::AtMost => "chance of at most",
        }
    }

    /// As it names an axis or a series.
    pub fn noun(self) -> &'static str {
        match self {
            Reading::Exactly => "chance",
            Reading::AtLeast => "chance of at least this",
            Reading::AtMost => "chance of at most this",
        }
    }
}

/// What `--chart` and `--all` ask for.
#[derive(Clone, Copy)]
pub struct Layout {
    pub reading: Option<Reading>,
    has_all_rows: bool,
}

impl Layout {
    pub fn of(call: &Call) -> Result<Layout> {
        Ok(Layout {
            reading: call.get(CHART)?,
            has_all_rows: call.get(ALL),
        })
    }

    /// The most rows, where there are usually at most so many.
    pub fn rows(self, usual: usize) -> usize {
        if self.has_all_rows { usize::MAX } else { usual }
    }
}

pub struct Histogram<'a> {
    pub distribution: &'a Distribution,
    /// What happened in simulated games, to show beside it.
    pub observed: Option<&'a Observations>,
    /// The heading of the values.
    pub heading: &'a str,
    pub layout: Layout,
}

impl Histogram<'_> {
    pub fn text(&self) -> Part {
        let table = self.table(TEXT_ROWS);
        if table.height == 0 {
            let note = "(too large to put in bins; `--json` has a row for each value)";
            return Part::Prose(Style::Faint.of(note).into());
        }
        Part::bars(table, self.charted_column())
    }

    pub fn chart(&self, title: String, x_label: String) -> Chart {
        let mut series = vec![(self.charted_column(), "chance".to_owned())];
        series.extend(self.observed.map(summary::observed_series));
        let running = ("running", Reading::AtMost.noun().to_owned());

        Chart {
            title,
            x_label,
            y_label: self.charted().noun(),
            in_percent: true,
            plot: Plot::Distribution {
                table: self.table(CHART_ROWS),
                series,
                running: self.layout.reading.is_none().then_some(running),
            },
        }
    }

    /// What the bars show.
    fn charted(&self) -> Reading {
        self.layout.reading.unwrap_or(Reading::Exactly)
    }

    fn charted_column(&self) -> &'static str {
        match self.charted() {
            Reading::Exactly => "chance",
            Reading::AtLeast | Reading::AtMost => "running",
        }
    }

    /// The observed shares come after the column that the bars show, and are read as it is.
    fn table(&self, most: usize) -> Table {
        let running = self.layout.reading.unwrap_or(Reading::AtMost);
        let running_column = match running {
            Reading::Exactly => Column::new("running", Form::Hidden),
            Reading::AtLeast => Column::new("running", Form::Percent).headed("at least"),
            Reading::AtMost => Column::new("running", Form::Percent).headed("at most"),
        };
        let observed_form = self.observed.map_or(Form::Hidden, |_| Form::Percent);
        let observed_place = if self.charted() == Reading::Exactly {
            2
        } else {
            3
        };
        let mut columns = vec![
            Column::new("value", Form::Figure).headed(self.heading.to_owned()),
            Column::new("chance", Form::Chance),
            running_column,
        ];
        columns.insert(observed_place, Column::new("observed", observed_form));

        let observed = self.observed.filter(|observed| observed.games > 0);
        let observed = observed.map(ObservedShares::of);
        let row = |bin: Bin| {
            let mut cells = vec![
                bin.label().into(),
                bin.chance(self.distribution, Reading::Exactly).into(),
                bin.chance(self.distribution, running).value().into(),
            ];
            let share = observed.as_ref().map(|it| it.share(&bin, self.charted()));
            cells.insert(observed_place, share.into());
            cells
        };
        let bins = Bins::of(&[self.distribution]).at_most(self.layout.rows(most));
        Table::new(columns, bins.into_iter().map(row))
    }
}

/// Simulated games, in a form in which those of any bin are quickly counted.
struct ObservedShares<'a> {
    /// The values, which rise, each with the number of games that had it or a lower one.
    running: Vec<(&'a Real, u64)>,
    games: u64,
}

impl<'a> ObservedShares<'a> {
    fn of(observed: &'a Observations) -> ObservedShares<'a> {
        let running = observed.counts.iter().scan(0, |so_far, (value, games)| {
            *so_far += games;
            Some((value, *so_far))
        });
        ObservedShares {
            running: running.collect(),
            games: observed.games,
        }
    }

    fn share(&self, bin: &Bin, reading: Reading) -> f64 {
        let games_where = |test: fn(Ordering) -> bool| {
            let passed = self
                .running
                .partition_point(|(value, _)| test(bin.place_of(value)));
            self.running[..passed].last().map_or(0, |(_, games)| *games)
        };
        let [below, up_to] = [Ordering::is_lt, Ordering::is_le].map(games_where);
        let games = match reading {
            Reading::Exactly => up_to - below,
            Reading::AtLeast => self.games - below,
            Reading::AtMost => up_to,
        };
        games as f64 / self.games as f64
    }
}

/// The values of one or more distributions, to be cut into bins that suit them all.
pub struct Bins<'a> {
    distributions: Vec<&'a Distribution>,
    /// Those that have a row in any of them, rising.
    values: Vec<&'a Real>,
}

impl<'a> Bins<'a> {
    pub fn of(distributions: &[&'a Distribution]) -> Bins<'a> {
        let values = |it: &&'a Distribution| it.rows.iter().map(|row| &row.value);
        let merged = distributions.iter().map(values).kmerge();
        Bins {
            distributions: distributions.to_vec(),
            values: merged.dedup_by(|a, b| a.compare(b).is_eq()).collect(),
        }
    }

    /// A bin for each value if they fit, or else for each run of values. What lies far out at
    /// either end has one bin. There are none if floats cannot tell the values apart.
    pub fn at_most(&self, most: usize) -> Vec<Bin> {
        let each = self.values.iter().copied().map(Bin::of_value);
        let mut distributions = self.distributions.iter().copied();
        if self.values.len() <= most && distributions.clone().all(is_all_listed) {
            return each.collect();
        }
        if most == usize::MAX {
            return self.with_tails(each.collect());
        }

        let extents = distributions.clone().map(extent);
        let (low, high) = extents.fold((f64::MAX, f64::MIN), |(low, high), (from, to)| {
            (low.min(from), high.max(to))
        });
        if !floats_suffice(&self.values, low, high) {
            return Vec::new();
        }
        let reaches = |it: &Distribution| {
            it.rows
                .last()
                .is_some_and(|last| last.value.to_f64() >= extent(it).1)
        };
        if distributions.all(reaches) {
            let inside = each.filter(|bin| (low..=high).contains(&bin.from));
            let each = self.with_tails(inside.take(most + 1).collect());
            if each.len() <= most {
                return each;
            }
        }

        let fine = self.with_tails(self.runs(low, high, most));
        if fine.len() <= most {
            return fine;
        }
        self.with_tails(self.runs(low, high, most - SPARE_ROWS))
    }

    /// Adds a bin for the values below these, and one for those above, if there are any.
    fn with_tails(&self, mut bins: Vec<Bin>) -> Vec<Bin> {
        let mut distributions = self.distributions.iter();
        let min = distributions
            .clone()
            .copied()
            .map(least)
            .fold(f64::MAX, f64::min);

        if let Some(&Bin { from, .. }) = bins.first().filter(|first| first.from > min) {
            let label = format!("under {}", edge(from));
            bins.insert(0, Bin::of_run(label, f64::NEG_INFINITY, from));
        }
        if let Some(last) = bins.last()
            && distributions.any(|it| it.curve.between(last.to, f64::INFINITY) > 0.0)
        {
            let label = match &last.contents {
                Contents::Value(value) => format!("over {}", figure(value)),
                Contents::Run { .. } => format!("{}+", edge(last.to)),
            };
            bins.push(Bin::of_run(label, last.to, f64::INFINITY));
        }
        bins
    }

    /// About `count` bins of a round width, which cover `low` to `high`.
    fn runs(&self, low: f64, high: f64, count: usize) -> Vec<Bin> {
        let is_whole = self.values.iter().all(|value| value.to_whole().is_some());
        let gap = if is_whole { 1.0 } else { 0.0 };
        let least_width = ((high - low + gap) / count as f64).max(f64::MIN_POSITIVE);
        let width = match stride(&self.values) {
            Some(stride) => stride * round_step((least_width / stride).max(1.0)),
            None => round_step(least_width.max(gap)),
        };
        // Counts from 1 are binned as 1-10 and 11-20, so that each bin ends on a round number.
        let offset = if low >= 1.0 { gap } else { 0.0 };
        let first = ((low - offset) / width).floor();
        let last = ((high - offset) / width).floor();
        let greatest = |distribution: &&Distribution| match &distribution.max {
            Maximum::Is(max) => max.to_f64(),
            _ => f64::INFINITY,
        };
        let max = self
            .distributions
            .iter()
            .map(greatest)
            .fold(f64::MIN, f64::max);

        let least = |it: &&Distribution| it.min.as_ref().map_or(f64::MIN, Real::to_f64);
        let min = self
            .distributions
            .iter()
            .map(least)
            .fold(f64::MAX, f64::min);

        let bin = |place: u32| {
            let from = ((first + f64::from(place)) * width + offset).max(min);
            let to = (first + f64::from(place + 1)) * width + offset;
            let top = (to - gap).min(max);
            let label = match (is_whole, top == from) {
                (false, _) => format!("{} to <{}", edge(from), edge(to)),
                (true, true) => edge(from),
                (true, false) if low < 0.0 => format!("{} to {}", edge(from), edge(top)),
                (true, false) => format!("{}-{}", edge(from), edge(top)),
            };
            let contents = Contents::Run { label, top };
            Bin { from, to, contents }
        };
        (0..=(last - first) as u32).map(bin).collect()
    }
}

/// Whether its rows go up to its greatest value.
fn is_all_listed(distribution: &Distribution) -> bool {
    match (&distribution.max, distribution.rows.last()) {
        (Maximum::Is(max), Some(last)) => *max == last.value,
        _ => false,
    }
}

/// The values from `from` up to but not including `to`.
pub struct Bin {
    from: f64,
    to: f64,
    contents: Contents,
}

enum Contents {
    Value(Real),
    /// `top` is the greatest value that it can contain.
    Run {
        label: String,
        top: f64,
    },
}

impl Bin {
    fn of_value(value: &Real) -> Bin {
        Bin {
            from: value.to_f64(),
            to: value.to_f64().next_up(),
            contents: Contents::Value(value.clone()),
        }
    }

    fn of_run(label: String, from: f64, to: f64) -> Bin {
        let contents = Contents::Run { label, top: to };
        Bin { from, to, contents }
    }

    pub fn label(&self) -> String {
        match &self.contents {
            Contents::Value(value) => figure(value),
            Contents::Run { label, .. } => label.clone(),
        }
    }

    /// Its name in a spreadsheet, where a value is a number.
    pub fn cell(&self) -> Value {
        match &self.contents {
            Contents::Value(value) => Value::plain(value),
            Contents::Run { label, .. } => label.as_str().into(),
        }
    }

    /// Where its chance belongs on an axis of values. A tail belongs nowhere.
    pub fn position(&self, reading: Reading) -> Option<f64> {
        let top = match self.contents {
            Contents::Value(_) => self.from,
            Contents::Run { top, .. } => top,
        };
        (self.from.is_finite() && top.is_finite()).then(|| match reading {
            Reading::Exactly => self.from.midpoint(top),
            Reading::AtLeast => self.from,
            Reading::AtMost => top,
        })
    }

    /// Whether a value is below it, in it or above it.
    fn place_of(&self, value: &Real) -> Ordering {
        match &self.contents {
            Contents::Value(own) => value.compare(own),
            _ if value.to_f64() < self.from => Ordering::Less,
            _ if value.to_f64() < self.to => Ordering::Equal,
            _ => Ordering::Greater,
        }
    }

    pub fn chance(&self, distribution: &Distribution, reading: Reading) -> Number {
        let Distribution { rows, curve, .. } = distribution;
        if let Contents::Value(value) = &self.contents
            && let Ok(place) = rows.binary_search_by(|row| row.value.compare(value))
        {
            let row = &rows[place];
            return rounded_to_certainty(match reading {
                Reading::Exactly => row.chance.clone(),
                Reading::AtLeast => distribution.at_least(row),
                Reading::AtMost => row.at_most.clone(),
            });
        }
        rounded_to_certainty(Number::Numeric(match reading {
            Reading::Exactly => curve.between(self.from, self.to),
            Reading::AtLeast => distribution.chance_from(self.from),
            Reading::AtMost => curve.between(f64::NEG_INFINITY, self.to),
        }))
    }
}

/// Sums of floats fall a little to either side of 1.
fn rounded_to_certainty(chance: Number) -> Number {
    match chance {
        Number::Numeric(value) if value > 1.0 - 1e-12 => Number::Numeric(1.0),
        other => other,
    }
}

/// The least and the greatest value that a chart should show. An end that is not far beyond the
/// usual values is shown too.
pub fn extent(distribution: &Distribution) -> (f64, f64) {
    let Distribution { rows, ever, .. } = distribution;
    let first_beyond = |share: f64| {
        let is_beyond = |row: &&ValueChance| row.at_most.value() >= share * ever.value();
        rows.iter().find(is_beyond).map(|row| row.value.to_f64())
    };

    let min = least(distribution);
    let low = first_beyond(LOW_TAIL).unwrap_or(min);
    let high = match &distribution.points[2] {
        Some(p99) => p99.to_f64().min(f64::MAX / 1e3),
        None => first_beyond(0.99)
            .or(rows.last().map(|row| row.value.to_f64()))
            .unwrap_or(min),
    };

    let near = 0.5 * (high - low) + 10.0;
    let high = match &distribution.max {
        Maximum::Is(max) if max.to_f64() - high <= near => max.to_f64(),
        _ => high,
    };
    (if low - min <= near { min } else { low }, high)
}

/// Whether floats can hold the values, and the ends of bins from `low` to `high`.
fn floats_suffice(values: &[&Real], low: f64, high: f64) -> bool {
    let size = low.abs().max(high.abs());
    let is_resolved = size < 1e15 || high - low > size * 1e-12;
    let fits = |value: &&Real| (2.0 * value.to_f64()).is_finite();
    is_resolved && values.iter().all(fits)
}

/// The step that whole values keep to, such as 2 for heads minus tails. Bins of another width
/// would hold more of them and fewer by turns.
fn stride(values: &[&Real]) -> Option<f64> {
    let first = values.first()?.to_i64()?;
    let mut stride = 0;
    for value in &values[1..] {
        let distance = value.to_i64()?.abs_diff(first);
        if distance > 0 {
            stride = distance.gcd(stride);
        }
    }
    (stride > 0).then_some(stride as f64)
}

/// The end of a bin.
fn edge(value: f64) -> String {
    if (0.0..1e15).contains(&value) && value.fract() == 0.0 {
        text::grouped(value)
    } else {
        format::rounded(value, 6)
    }
}

/// The least value, or else the least that has a row.
fn least(distribution: &Distribution) -> f64 {
    let listed = distribution.rows.first().map(|row| &row.value);
    distribution
        .min
        .as_ref()
        .or(listed)
        .map_or(0.0, Real::to_f64)
}
