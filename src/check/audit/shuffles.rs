//! Tests of a shuffle: where each item lands, and where given where it was in the bag before.

use super::findings::{
    Band, BlindSpot, Diagnosis, Examination, FairnessTest, Finding, LEVEL, ShuffleBug, Untestable,
    bonferroni,
};
use super::{Examiner, MOST_BANDS, band, periods};
use crate::bag::Pool;
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::random::{FIXED_SEED, Generator};
use crate::check::statistics::{BinomialCount, ChiSquared, CrossTable, Frequency, Independence};
use crate::randomizer::Partition;

/// The least mean of a cell, and the pieces that give every cell of a 7-bag so many.
const LEAST_MEAN: f64 = 10.0;
const FEWEST_PIECES: u64 = 490;
/// The pieces of a larger bag are not followed from one bag to the next.
const LARGEST_FOLLOWED: usize = 1 << 20;

pub struct ShuffleExaminer<'a> {
    pool: &'a Pool,
    size: usize,
    item_bands: Partition,
    /// The band of each place, once a whole bag has come.
    place_bands: Vec<u8>,
    /// Item against place, and place in the last bag against place in this one.
    places: CrossTable,
    moves: CrossTable,
    /// Pieces to pass over before the first bag.
    lead: u64,
    /// A bag counts only once it is whole.
    unfinished: Vec<Item>,
    bags: u64,
    /// In how many of them a random piece was the same as the next.
    twins: u64,
    last_bag: Option<LastBag>,
    generator: Generator,
}

/// The band of the place of each piece in a game's last bag.
enum LastBag {
    /// By item, for a pool with no copies.
    Distinct(Vec<u8>),
    /// By item, for each of its copies.
    Copies(Vec<Vec<u8>>),
}

impl<'a> ShuffleExaminer<'a> {
    pub fn new(pool: &'a Pool, item_bands: Partition) -> ShuffleExaminer<'a> {
        let size = pool.size() as usize;
        let bands = MOST_BANDS.min(size);
        ShuffleExaminer {
            pool,
            size,
            place_bands: Vec::new(),
            places: CrossTable::new(item_bands.count(), bands),
            moves: CrossTable::new(bands, bands),
            item_bands,
            lead: 0,
            unfinished: Vec::new(),
            bags: 0,
            twins: 0,
            last_bag: None,
            generator: Generator::new(FIXED_SEED),
        }
    }

    fn count_bag(&mut self, bag: &[Item]) {
        if self.place_bands.is_empty() {
            let bands = MOST_BANDS.min(self.size) as u64;
            let band = |place: u64| (place * bands / self.pool.size()) as u8;
            self.place_bands = (0..self.pool.size()).map(band).collect();
        }

        for (&piece, &band) in bag.iter().zip(&self.place_bands) {
            let row = self.item_bands.class(piece).index();
            self.places.count(row, band.into());
        }
        self.bags += 1;

        if !matches!(self.last_bag, Some(LastBag::Distinct(_))) && self.size > 1 {
            let place = self.generator.index(self.size - 1);
            self.twins += u64::from(bag[place] == bag[place + 1]);
        }
        if self.size <= LARGEST_FOLLOWED {
            self.count_moves(bag);
        }
    }

    fn count_moves(&mut self, bag: &[Item]) {
        let placed = bag.iter().zip(&self.place_bands);
        match &mut self.last_bag {
            None => self.last_bag = Some(LastBag::new(self.pool, bag, &self.place_bands)),
            Some(LastBag::Distinct(bands)) => {
                for (piece, &band) in placed {
                    let was = std::mem::replace(&mut bands[piece.index()], band);
                    self.moves.count(was.into(), band.into());
                }
            }
            Some(LastBag::Copies(bands)) => {
                // Copies look alike, so each is matched with a random one of the last bag's. That
                // is fair if the shuffle is.
                for (piece, &band) in placed.clone() {
                    let copies = &mut bands[piece.index()];
                    let was = match copies.len() {
                        1 => copies.swap_remove(0),
                        count => copies.swap_remove(self.generator.index(count)),
                    };
                    self.moves.count(was.into(), band.into());
                }
                for (piece, &band) in placed {
                    bands[piece.index()].push(band);
                }
            }
        }
    }

    /// A bag has each of its pieces once, which takes a little from the variance that Pearson's
    /// test expects.
    fn independence(&self, table: &CrossTable) -> Option<Independence> {
        let size = self.size as f64;
        let mut independence = table.independence(LEAST_MEAN)?;
        independence.test.statistic = independence.test.statistic * (size - 1.0) / size;
        Some(independence)
    }

    /// The test of item against place, which the others go with.
    fn main_test(&self) -> Result<Independence, Untestable> {
        let copies = self.pool.copies().iter();
        if copies.filter(|&&copies| copies > 0).count() < 2 {
            return Err(Untestable::OneItem);
        }

        let had = self.bags;
        let needed = FEWEST_PIECES.div_ceil(self.pool.size());
        if had < needed {
            return Err(Untestable::WholeBags { had, needed });
        }

        let needed = (2 * had).max(70);
        self.independence(&self.places)
            .ok_or(Untestable::WholeBags { had, needed })
    }

    fn test_tables(&self, places: ChiSquared) -> Vec<Finding> {
        let worst = self.places.furthest_off();
        let mut findings = vec![Finding {
            test: FairnessTest::ItemByPlace,
            p: places.p(),
            diagnosis: Diagnosis::Place {
                item: band(&self.item_bands, worst.row),
                place: self.place(worst.column),
                frequency: worst.frequency,
                bug: self.likely_bug(&self.places, |item| self.pool.copies()[item].into()),
            },
        }];
        let Some(Independence { test: moves, .. }) = self.independence(&self.moves) else {
            return findings;
        };

        let worst = self.moves.furthest_off();
        let kinds = self.pool.copies().iter().filter(|&&it| it > 0).count() as f64;
        findings.push(Finding {
            test: FairnessTest::PlaceByPreviousPlace,
            p: moves.p(),
            diagnosis: Diagnosis::Move {
                from: self.place(worst.row),
                to: self.place(worst.column),
                frequency: worst.frequency,
                bug: self.likely_bug(&self.moves, |_| self.size as f64 / kinds),
            },
        });

        // Either fault leaves a faint trace in the other's table, so the stronger names the bug.
        let strength = |test: ChiSquared| test.statistic / test.freedom as f64;
        if moves.p() < LEVEL && strength(moves) > strength(places) {
            findings.reverse();
        }
        findings
    }

    /// The mistake that gives a table its look. `copies` gives the pieces that look alike in a row.
    fn likely_bug(&self, table: &CrossTable, copies: impl Fn(usize) -> f64) -> ShuffleBug {
        let is_unbanded = self.size.max(self.pool.copies().len()) <= MOST_BANDS;
        if is_unbanded && shuns_own_places(&table.frequencies(), copies) {
            return ShuffleBug::NeverWithItself;
        }
        bug_by_shape(table)
    }

    /// Copies that are kept apart, or together, can leave both tables even.
    fn test_neighbours(&self) -> Option<Finding> {
        let pairs = |count: u64| (count * count.saturating_sub(1)) as f64;
        let copies = self.pool.copies().iter();
        let alike: f64 = copies.map(|&copies| pairs(copies.into())).sum();
        if alike == 0.0 {
            return None;
        }

        let chance = alike / pairs(self.pool.size());
        let twins = BinomialCount {
            hits: self.twins,
            trials: self.bags,
        };
        let p = bonferroni(twins.tail(chance), 2);
        let diagnosis = Diagnosis::Neighbours(twins.frequency(chance));
        Some(Finding::new(FairnessTest::Neighbours, p, diagnosis))
    }

    fn blind_spot(&self, main_test: Independence) -> BlindSpot {
        let rows = self.places.frequencies();
        let means = |row: usize| rows[row].iter().map(|cell| cell.expected);
        let mean = |row: usize| means(row).fold(f64::MAX, f64::min);
        let rarest = (0..rows.len())
            .filter(|&row| mean(row) > 0.0)
            .min_by(|&a, &b| mean(a).total_cmp(&mean(b)))
            .unwrap_or(0);

        let cell_mean = main_test.merged_mean.unwrap_or(mean(rarest));
        let item = band(&self.item_bands, rarest);
        let test = main_test.test;
        let bias = test.noticeable_bias(LEVEL, mean(rarest), cell_mean);
        BlindSpot::Place { item, bias }
    }

    fn place(&self, band: usize) -> Band<u64> {
        let bands = MOST_BANDS.min(self.size) as u64;
        Band {
            first: (band as u64 * self.pool.size()).div_ceil(bands) + 1,
            is_wide: self.size > MOST_BANDS,
        }
    }

    /// A bound on the log of the chance of any run of so many pieces.
    fn log_chance(&self, pieces: usize) -> f64 {
        let log_factorial = |n: f64| libm::lgamma(n + 1.0);
        let copies = self.pool.copies().iter();
        let alike: f64 = copies.map(|&copies| log_factorial(copies.into())).sum();
        let log_orders = log_factorial(self.size as f64) - alike;

        // However the bags lie, at least this many are whole.
        let whole_bags = (pieces / self.size).saturating_sub(1);
        -(whole_bags as f64) * log_orders
    }
}

impl LastBag {
    fn new(pool: &Pool, bag: &[Item], place_bands: &[u8]) -> LastBag {
        let items = pool.copies().len();
        let placed = bag.iter().zip(place_bands);

        if pool.copies().iter().all(|&copies| copies <= 1) {
            let mut bands = vec![0; items];
            placed.for_each(|(piece, &band)| bands[piece.index()] = band);
            LastBag::Distinct(bands)
        } else {
            let mut bands = vec![Vec::new(); items];
            placed.for_each(|(piece, &band)| bands[piece.index()].push(band));
            LastBag::Copies(bands)
        }
    }
}

impl Examiner for ShuffleExaminer<'_> {
    fn begin(&mut self, lead: Option<u64>) {
        self.lead = lead.unwrap_or(u64::MAX);
        self.unfinished.clear();
        self.last_bag = None;
    }

    fn take(&mut self, pieces: &[Item]) -> Result<()> {
        let passed = self.lead.min(pieces.len() as u64);
        self.lead -= passed;

        let mut pending = std::mem::take(&mut self.unfinished);
        pending.extend(&pieces[passed as usize..]);
        for bag in pending.chunks_exact(self.size) {
            self.count_bag(bag);
        }

        pending.drain(..pending.len() - pending.len() % self.size);
        self.unfinished = pending;
        Ok(())
    }

    fn examine(&self, opening: &[Item]) -> Examination {
        let log_chance_from = |from: usize| self.log_chance(opening.len() - from);
        let mut findings = vec![periods::test_cycle(opening, log_chance_from)];

        let main_test = self.main_test();
        if let Ok(places) = main_test {
            findings.extend(self.test_tables(places.test));
            findings.extend(self.test_neighbours());
        }

        Examination {
            findings,
            power: main_test.map(|main_test| self.blind_spot(main_test)),
            places: (self.size <= MOST_BANDS).then(|| self.places.frequencies()),
        }
    }
}

/// Whether a table is what a shuffle gives in which no piece stays in its place. Copies fill in
/// part of the hole that this leaves in each column.
fn shuns_own_places(rows: &[Vec<Frequency>], copies: impl Fn(usize) -> f64) -> bool {
    let possible: Vec<usize> = (0..rows.len())
        .filter(|&row| rows[row][0].expected > 0.0)
        .collect();
    let misfit = |column: usize, owner: usize| -> f64 {
        let cell = |row: usize| rows[row][column];
        let total: f64 = possible.iter().map(|&row| cell(row).expected).sum();
        let shunned = cell(owner).expected / copies(owner);

        let of_row = |&row: &usize| {
            let left = cell(row).expected - if row == owner { shunned } else { 0.0 };
            let expected = (left * total / (total - shunned)).max(f64::MIN_POSITIVE);
            Frequency {
                expected,
                ..cell(row)
            }
            .misfit()
        };
        possible.iter().map(of_row).sum()
    };
    let least_misfit = |column: usize| {
        let misfits = possible.iter().map(|&owner| misfit(column, owner));
        misfits.fold(f64::INFINITY, f64::min)
    };

    let columns = rows[0].len();
    let fit = ChiSquared {
        statistic: (0..columns).map(least_misfit).sum(),
        freedom: columns * (possible.len() - 1),
    };
    let cells = possible.iter().flat_map(|&row| &rows[row]);
    let even_misfit: f64 = cells.map(|cell| cell.misfit()).sum();
    fit.statistic < even_misfit / 2.0 && fit.p() > 0.01
}

/// The mistake in a shuffle that gives a table its holes and peaks.
fn bug_by_shape(table: &CrossTable) -> ShuffleBug {
    /// Swapping with any place makes no cell more than `1 + 1/e` times its mean, and the mean
    /// square of the cells' biases is under 0.02, whatever the bag's size.
    const LARGEST_SWAP_RATIO: f64 = 1.4;
    const LARGEST_SWAP_SQUARE: f64 = 0.04;

    let rows = table.frequencies();
    let mut cells = rows.concat();
    cells.retain(|cell| cell.expected > 0.0);
    let log_cells = libm::log(cells.len() as f64);

    // A hole is an empty cell where chance alone would leave none in a table this large.
    let least_mean = LEAST_MEAN.max(log_cells + 5.0);
    let is_hole = |cell: &Frequency| cell.observed == 0.0 && cell.expected >= least_mean;
    let holes_in = |row: &Vec<Frequency>| row.iter().filter(|cell| is_hole(cell)).count();
    let holes: Vec<usize> = rows.iter().map(holes_in).collect();
    if holes.iter().all(|&holes| holes == 1) {
        return ShuffleBug::NeverWithItself;
    }

    // A sort leaves most rows of a large bag with many holes, since few pieces travel far.
    let rows_with_many = holes.iter().filter(|&&holes| holes > 2).count();
    if holes.iter().any(|&holes| holes > 0) && 2 * rows_with_many < rows.len() {
        return ShuffleBug::WrongBounds;
    }

    // Both measures of the bias are taken less what chance alone adds to them.
    let noise = (2.0 * log_cells).sqrt();
    let is_peak = |cell: &Frequency| {
        cell.observed - noise * cell.observed.sqrt() > LARGEST_SWAP_RATIO * cell.expected
    };
    let misfit: f64 = cells.iter().map(|cell| cell.misfit() - 1.0).sum();
    let total: f64 = cells.iter().map(|cell| cell.expected).sum();

    if cells.iter().any(is_peak) || misfit / total > LARGEST_SWAP_SQUARE {
        ShuffleBug::RandomComparator
    } else {
        ShuffleBug::SwapWithAny
    }
}
