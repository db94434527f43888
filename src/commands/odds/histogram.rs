//! A distribution in few enough rows for a screen or a chart.

use dashu_base::Gcd;

use super::summary;
use crate::arithmetic::Real;
use crate::base::number::{Number, format};
use crate::base::text;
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

pub struct Histogram<'a> {
    pub distribution: &'a Distribution,
    /// What happened in simulated games, to show beside it.
    pub observed: Option<&'a Observations>,
    /// The heading of the values.
    pub heading: &'static str,
}

/// The values from `from` up to but not including `to`.
struct Bin {
    label: String,
    from: f64,
    to: f64,
    /// Its row, if it is one value.
    row: Option<ValueChance>,
}

impl Histogram<'_> {
    pub fn text(&self) -> Part {
        let table = self.table(TEXT_ROWS);
        if table.height == 0 {
            let note = "(too large to put in bins; `--json` has a row for each value)";
            return Part::Prose(Style::Faint.of(note).into());
        }
        Part::bars(table, "chance")
    }

    pub fn chart(&self, title: String, x_label: String) -> Chart {
        let mut series = vec![("chance", "chance".to_owned())];
        series.extend(self.observed.map(summary::observed_series));

        Chart {
            title,
            x_label,
            y_label: "chance",
            in_percent: true,
            plot: Plot::Distribution {
                table: self.table(CHART_ROWS),
                series,
                running: ("at_most", "chance of at most this".to_owned()),
            },
        }
    }

    fn table(&self, most: usize) -> Table {
        let observed_form = self.observed.map_or(Form::Hidden, |_| Form::Percent);
        let columns = [
            Column::new("value", Form::Figure).headed(self.heading),
            Column::new("chance", Form::Chance),
            Column::new("observed", observed_form),
            Column::new("at_most", Form::Percent).headed("at most"),
        ];
        let bins = self.bins(most).into_iter();
        Table::new(columns, bins.map(|bin| self.cells(bin)))
    }

    fn cells(&self, bin: Bin) -> Vec<Value> {
        let curve = &self.distribution.curve;
        let (chance, at_most) = match &bin.row {
            Some(row) => (row.chance.clone(), row.at_most.value()),
            None => (
                Number::Numeric(curve.between(bin.from, bin.to)),
                curve.between(f64::NEG_INFINITY, bin.to),
            ),
        };
        // Sums of floats fall a little to either side of 1.
        let at_most = if at_most > 1.0 - 1e-12 { 1.0 } else { at_most };

        let is_inside = |value: &Real| match &bin.row {
            Some(row) => value.compare(&row.value).is_eq(),
            None => (bin.from..bin.to).contains(&value.to_f64()),
        };
        let observed = self.observed.filter(|observed| observed.games > 0);
        let observed = observed.map(|observed| {
            let inside = observed.counts.iter().filter(|(value, _)| is_inside(value));
            inside.map(|(_, games)| games).sum::<u64>() as f64 / observed.games as f64
        });
        vec![
            bin.label.into(),
            chance.into(),
            observed.into(),
            at_most.into(),
        ]
    }

    /// A row for each value if they fit, or else for each run of values. What lies far out at
    /// either end has one row. There are none if floats cannot tell the values apart.
    fn bins(&self, most: usize) -> Vec<Bin> {
        let Distribution { rows, max, .. } = self.distribution;
        let ends_at = |last: &ValueChance| matches!(max, Maximum::Is(max) if *max == last.value);
        if rows.len() <= most && rows.last().is_some_and(ends_at) {
            return rows.iter().map(Bin::of_row).collect();
        }

        let (low, high) = extent(self.distribution);
        if !floats_suffice(rows, low, high) {
            return Vec::new();
        }
        if rows.last().is_some_and(|last| last.value.to_f64() >= high) {
            let is_inside = |row: &&ValueChance| (low..=high).contains(&row.value.to_f64());
            let inside = rows.iter().filter(is_inside).take(most + 1);
            let each = self.with_tails(inside.map(Bin::of_row).collect());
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
        let Distribution { min, curve, .. } = self.distribution;
        let min = min.as_ref().map_or(0.0, Real::to_f64);

        if let Some(&Bin { from, .. }) = bins.first().filter(|first| first.from > min) {
            let label = format!("under {}", edge(from));
            bins.insert(0, Bin::of_run(label, f64::NEG_INFINITY, from));
        }
        if let Some(last) = bins.last()
            && curve.between(last.to, f64::INFINITY) > 0.0
        {
            let label = match &last.row {
                Some(row) => format!("over {}", figure(&row.value)),
                None => format!("{}+", edge(last.to)),
            };
            bins.push(Bin::of_run(label, last.to, f64::INFINITY));
        }
        bins
    }

    /// About `count` bins of a round width, which cover `low` to `high`.
    fn runs(&self, low: f64, high: f64, count: usize) -> Vec<Bin> {
        let Distribution { rows, max, .. } = self.distribution;
        let is_whole = rows.iter().all(|row| row.value.to_whole().is_some());
        let gap = if is_whole { 1.0 } else { 0.0 };
        let least_width = ((high - low + gap) / count as f64).max(f64::MIN_POSITIVE);
        let width = match stride(rows) {
            Some(stride) => stride * round_step((least_width / stride).max(1.0)),
            None => round_step(least_width.max(gap)),
        };
        // Counts from 1 are binned as 1-10 and 11-20, so that each bin ends on a round number.
        let offset = if low >= 1.0 { gap } else { 0.0 };
        let first = ((low - offset) / width).floor();
        let last = ((high - offset) / width).floor();
        let max = match max {
            Maximum::Is(max) => max.to_f64(),
            _ => f64::INFINITY,
        };

        let bin = |place: u32| {
            let from = (first + f64::from(place)) * width + offset;
            let to = (first + f64::from(place + 1)) * width + offset;
            let top = (to - gap).min(max);
            let label = match (is_whole, top == from) {
                (false, _) => format!("{} to <{}", edge(from), edge(to)),
                (true, true) => edge(from),
                (true, false) if low < 0.0 => format!("{} to {}", edge(from), edge(top)),
                (true, false) => format!("{}-{}", edge(from), edge(top)),
            };
            Bin::of_run(label, from, to)
        };
        (0..=(last - first) as u32).map(bin).collect()
    }
}

impl Bin {
    fn of_row(row: &ValueChance) -> Bin {
        let value = row.value.to_f64();
        Bin {
            label: figure(&row.value),
            from: value,
            to: value.next_up(),
            row: Some(row.clone()),
        }
    }

    fn of_run(label: String, from: f64, to: f64) -> Bin {
        Bin {
            label,
            from,
            to,
            row: None,
        }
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

    let min = distribution.min.as_ref().map_or(0.0, Real::to_f64);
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
fn floats_suffice(rows: &[ValueChance], low: f64, high: f64) -> bool {
    let size = low.abs().max(high.abs());
    let is_resolved = size < 1e15 || high - low > size * 1e-12;
    let fits = |row: &ValueChance| (2.0 * row.value.to_f64()).is_finite();
    is_resolved && rows.iter().all(fits)
}

/// The step that whole values keep to, such as 2 for heads minus tails. Bins of another width
/// would hold more of them and fewer by turns.
fn stride(rows: &[ValueChance]) -> Option<f64> {
    let first = rows.first()?.value.to_i64()?;
    let mut stride = 0;
    for row in &rows[1..] {
        let distance = row.value.to_i64()?.abs_diff(first);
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
