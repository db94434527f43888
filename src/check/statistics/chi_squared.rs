//! Pearson's chi-squared tests, of goodness of fit and of independence.

use itertools::Itertools;
use statrs::distribution::{self, ContinuousCDF};

use super::Frequency;
use crate::base::number::boundary;

/// The standard normal distribution lies below this 9 times in 10.
pub const NINE_IN_TEN: f64 = 1.2816;

/// A statistic that follows the chi-squared distribution if the source is fair.
#[derive(Clone, Copy)]
pub struct ChiSquared {
    pub statistic: f64,
    /// Its degrees of freedom: at least 1.
    pub freedom: usize,
}

impl ChiSquared {
    /// The test of two or more counts whose sum is fixed.
    pub fn goodness_of_fit(counts: &[Frequency]) -> ChiSquared {
        ChiSquared {
            statistic: counts.iter().map(|count| count.misfit()).sum(),
            freedom: counts.len() - 1,
        }
    }

    /// The chance of a statistic at least this large.
    pub fn p(self) -> f64 {
        let distribution = distribution::ChiSquared::new(self.freedom as f64);
        distribution
            .expect("there is a degree of freedom")
            .sf(self.statistic)
    }

    /// By what share a count with this mean must be too high for a test at `level` to fail 9 times
    /// in 10. The count is part of a cell whose mean is `cell_mean`.
    ///
    /// A bias adds its own misfit to the statistic's mean, and four times as much to its variance;
    /// more, in as far as it also raises the variance of the count.
    pub fn noticeable_bias(self, level: f64, mean: f64, cell_mean: f64) -> f64 {
        let freedom = self.freedom as f64;
        let fails = |statistic| ChiSquared { statistic, ..self }.p() < level;
        let critical = boundary(freedom, 2.0 * freedom + 200.0, fails);

        let is_noticed = |excess: f64| {
            let misfit = excess * excess / cell_mean;
            let variance = 2.0 * freedom + 4.0 * misfit * (1.0 + excess / cell_mean);
            freedom + misfit - NINE_IN_TEN * variance.sqrt() > critical
        };
        boundary(1.0, 1e15, is_noticed) / mean
    }
}

#[derive(Clone)]
pub struct CrossTable {
    columns: usize,
    /// Row by row.
    counts: Vec<u64>,
}

/// The result of a test of independence.
#[derive(Clone, Copy)]
pub struct Independence {
    pub test: ChiSquared,
    /// The largest mean of a cell, if thin rows or columns had to be merged.
    pub merged_mean: Option<f64>,
}

/// One count of a table.
#[derive(Clone, Copy)]
pub struct Crossing {
    pub row: usize,
    pub column: usize,
    pub frequency: Frequency,
}

impl CrossTable {
    pub fn new(rows: usize, columns: usize) -> CrossTable {
        CrossTable {
            columns,
            counts: vec![0; rows * columns],
        }
    }

    #[inline]
    pub fn count(&mut self, row: usize, column: usize) {
        self.counts[row * self.columns + column] += 1;
    }

    /// Each row's counts, beside their means if rows and columns are independent.
    pub fn frequencies(&self) -> Vec<Vec<Frequency>> {
        let total = self.counts.iter().sum::<u64>() as f64;
        let column_totals = self.column_totals();

        let row = |counts: &[u64]| {
            let row_total = counts.iter().sum::<u64>() as f64;
            let cell = |(&count, &column_total): (&u64, &u64)| Frequency {
                observed: count as f64,
                expected: row_total * column_total as f64 / total,
            };
            counts.iter().zip(&column_totals).map(cell).collect()
        };
        self.counts.chunks(self.columns).map(row).collect()
    }

    /// The count that is furthest from its mean.
    pub fn furthest_off(&self) -> Crossing {
        let cells = self.frequencies().concat();
        let index = Frequency::furthest_off(&cells);
        Crossing {
            row: index / self.columns,
            column: index % self.columns,
            frequency: cells[index],
        }
    }

    /// Pearson's test. The thinnest rows and columns are first merged with their neighbours until
    /// every cell's mean is `least_mean`. If that leaves only one of either, there is no test.
    pub fn independence(&self, least_mean: f64) -> Option<Independence> {
        let total = self.counts.iter().sum::<u64>() as f64;
        let mut table = self.clone();
        let mut has_merged = false;

        loop {
            let rows = table.row_totals();
            let columns = table.column_totals();
            if rows.len() < 2 || columns.len() < 2 {
                return None;
            }

            let row = rows.iter().position_min()?;
            let column = columns.iter().position_min()?;
            if rows[row] as f64 * columns[column] as f64 / total >= least_mean {
                break;
            }

            has_merged |= rows[row] > 0 && columns[column] > 0;
            if rows.len() > 2 && (rows[row] <= columns[column] || columns.len() == 2) {
                table = table.merging(row);
            } else {
                table = table.transposed().merging(column).transposed();
            }
        }

        let cells = table.frequencies().concat();
        let largest_mean = cells.iter().map(|cell| cell.expected).fold(0.0, f64::max);
        let test = ChiSquared {
            statistic: cells.iter().map(|cell| cell.misfit()).sum(),
            freedom: (table.rows() - 1) * (table.columns - 1),
        };
        Some(Independence {
            test,
            merged_mean: has_merged.then_some(largest_mean),
        })
    }

    pub fn column_totals(&self) -> Vec<u64> {
        self.transposed().row_totals()
    }

    fn rows(&self) -> usize {
        self.counts.len() / self.columns
    }

    fn row_totals(&self) -> Vec<u64> {
        let rows = self.counts.chunks(self.columns);
        rows.map(|row| row.iter().sum()).collect()
    }

    fn transposed(&self) -> CrossTable {
        let column = |column: usize| self.counts[column..].iter().step_by(self.columns);
        CrossTable {
            columns: self.rows(),
            counts: (0..self.columns).flat_map(column).copied().collect(),
        }
    }

    /// The table with a row added to the thinner of its neighbours.
    fn merging(mut self, row: usize) -> CrossTable {
        let totals = self.row_totals();
        let into = match (row.checked_sub(1), totals.get(row + 1)) {
            (Some(above), Some(&below)) if totals[above] <= below => above,
            (Some(above), None) => above,
            _ => row + 1,
        };

        let start = row * self.columns;
        for column in 0..self.columns {
            self.counts[into * self.columns + column] += self.counts[start + column];
        }
        self.counts.drain(start..start + self.columns);
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The NIST/SEMATECH e-Handbook of Statistical Methods, section 1.3.6.7.4.
    #[test]
    fn p_values_agree_with_published_critical_values() {
        for (freedom, statistic, level) in
            [(1, 3.841, 0.05), (10, 23.209, 0.01), (100, 149.449, 0.001)]
        {
            let p = ChiSquared { statistic, freedom }.p();
            assert!(
                (p / level - 1.0).abs() < 1e-3,
                "{statistic} on {freedom}: {p}"
            );
        }
    }
}
