//! Does a rule fit a recording at all?
//!
//! A *feature* sorts the items that could come next into cells: by how long ago each last came, for
//! one. If the rule is right, each cell is hit as often as its forecasts add up to. The rival
//! belief is that some cells are hit at other rates, and the test is the Bayes factor for that.
//!
//! Under the rule, the factor is a supermartingale that starts at 1. So by Ville's inequality it
//! reaches `DECISIVE` at most one time in that many, however long or short the recording is.

use super::follower::{Beginning, Follower};
use super::recency::RecencyOrder;
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::work::Work;
use crate::check::statistics::Frequency;

/// The Bayes factor at which a rule does not fit.
const DECISIVE: f64 = 100.0;
/// The shapes of the gamma priors on a cell's rate, from a gross bias to a slight one.
const SHAPES: [f64; 3] = [1.0, 8.0, 64.0];
/// In the features that pair two things, items and places past so many share cells.
const SIDE: usize = 16;
const CELLS: usize = SIDE * SIDE;

/// The most pieces that the test looks at, for a rule with this many items.
pub fn pieces_tested(items: usize) -> usize {
    ((1 << 22) / items).clamp(1, 1 << 15)
}

/// Whether a rule could well have dealt these games. They are taken to begin alike: all with the
/// game, all deep inside it, or all as `beginning` has it.
pub fn fits(follower: &mut Follower, games: &[Vec<Item>], beginning: Beginning) -> Result<bool> {
    let items = follower.rule.names().count();
    for beginning in [beginning, Beginning::WithTheGame, Beginning::DeepInside] {
        let mut residuals = Residuals::new(items);
        let mut is_possible = true;
        for game in games {
            is_possible = is_possible && residuals.add(follower, beginning, game)?;
        }

        if is_possible && follower.is_approximate() {
            residuals.correct_by(&simulated(follower, games, beginning)?);
        }
        if is_possible && residuals.bayes_factor() < DECISIVE {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The residuals of the rule's own games, as long as these. They show how a stand-in errs.
fn simulated(follower: &mut Follower, games: &[Vec<Item>], start: Beginning) -> Result<Residuals> {
    let Follower { rule, watch, .. } = *follower;
    let items = rule.names().count();
    let pieces: usize = games.iter().map(Vec::len).sum();
    let repeats = (pieces_tested(items) / pieces).max(8);

    let mut residuals = Residuals::new(items);
    let mut generator = Generator::new(FIXED_SEED);
    let mut player = rule.play(generator.fork());
    for game in games.iter().cycle().take(repeats * games.len()) {
        if start == Beginning::WithTheGame {
            player = rule.play(generator.fork());
        }
        let game = player.pieces(game.len(), &Work::new(watch))?;
        residuals.add(follower, start, &game)?;
    }
    Ok(residuals)
}

#[derive(Clone, Copy)]
enum Feature {
    Item,
    /// The item and the piece before.
    Pair,
    /// The item and the place, were the game cut into bags of one of each item.
    Place,
    /// The draws since the item last came.
    Gap,
    /// The item and its gap, which shows a pity timer.
    ItemGap,
    /// The different items since it last came.
    Rank,
    /// How far it has lately been ahead of its forecasts, which shows a bag of any size.
    Surplus,
}

const FEATURES: [Feature; 7] = [
    Feature::Item,
    Feature::Pair,
    Feature::Place,
    Feature::Gap,
    Feature::ItemGap,
    Feature::Rank,
    Feature::Surplus,
];

/// What the features know of a game so far.
struct Past {
    position: usize,
    order: RecencyOrder,
    items: Vec<ItemPast>,
}

#[derive(Clone, Default)]
struct ItemPast {
    /// The position at which it last came, and its rank.
    last: Option<(usize, usize)>,
    surplus: f64,
}

impl Past {
    fn new(items: usize) -> Past {
        Past {
            position: 0,
            order: RecencyOrder::default(),
            items: vec![ItemPast::default(); items],
        }
    }

    /// The cell in which an item would fall, if it came next.
    #[inline]
    fn cell(&self, feature: Feature, item: usize) -> usize {
        let ItemPast { last, surplus } = self.items[item];
        let gap = || last.map_or(0, |(position, _)| coarsened(self.position - position));
        let beside_item = |other: usize| other % SIDE * SIDE + item % SIDE;

        match feature {
            Feature::Item => item % CELLS,
            Feature::Pair => beside_item(self.order.items().first().map_or(0, |p| p.index())),
            Feature::Place => beside_item(self.position % self.items.len()),
            Feature::Gap => gap(),
            Feature::ItemGap => beside_item(gap().min(SIDE - 1)),
            Feature::Rank => last.map_or(0, |(_, rank)| coarsened(rank + 1)),
            Feature::Surplus => (2.0 * surplus + 6.0).clamp(0.0, 11.0) as usize,
        }
    }

    fn advance(&mut self, piece: Item, forecast: &[f64]) {
        // A surplus fades over some eight rounds of the items.
        let fading = 1.0 - 1.0 / (8 * self.items.len()) as f64;
        for (item, chance) in self.items.iter_mut().zip(forecast) {
            item.surplus = item.surplus * fading - chance;
        }
        self.items[piece.index()].surplus += 1.0;
        self.items[piece.index()].last = Some((self.position, 0));
        self.position += 1;

        self.order.promote(piece);
        for (rank, item) in self.order.items().iter().enumerate() {
            if let Some((_, old_rank)) = &mut self.items[item.index()].last {
                *old_rank = rank;
            }
        }
    }
}

/// Numbers up to 8 stay apart. After that, each doubling has two cells.
fn coarsened(number: usize) -> usize {
    if number <= 8 {
        return number;
    }
    let doublings = number.ilog2() as usize;
    let upper_half = (number >> (doublings - 1)) & 1;
    2 * doublings + upper_half + 3
}

/// For each feature, how often each cell was hit, beside the sum of its forecasts.
struct Residuals {
    items: usize,
    tables: [Vec<Frequency>; FEATURES.len()],
}

impl Residuals {
    fn new(items: usize) -> Residuals {
        Residuals {
            items,
            tables: FEATURES.map(|_| vec![Frequency::default(); CELLS]),
        }
    }

    /// Adds a game, and says whether it was possible.
    fn add(&mut self, follower: &mut Follower, start: Beginning, game: &[Item]) -> Result<bool> {
        follower.watch.poll()?;
        follower.restart(start);

        let mut past = Past::new(self.items);
        for &piece in game {
            let forecast = follower.forecast()?;
            for (&feature, table) in FEATURES.iter().zip(&mut self.tables) {
                table[past.cell(feature, piece.index())].observed += 1.0;
                for (item, chance) in forecast.iter().enumerate() {
                    table[past.cell(feature, item)].expected += chance;
                }
            }
            past.advance(piece, &forecast);

            if follower.observe(piece)? == 0.0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Scales each forecast by how far it was off for games that were the rule's own.
    fn correct_by(&mut self, own: &Residuals) {
        let own_cells = own.tables.iter().flatten();
        for (cell, own) in self.tables.iter_mut().flatten().zip(own_cells) {
            cell.expected *= (own.observed + 1.0) / (own.expected + 1.0);
        }
    }

    /// The mean over the features, and over two beliefs: that half the cells are off, or about one.
    fn bayes_factor(&self) -> f64 {
        let mut sum = 0.0;
        for table in &self.tables {
            let used = table.iter().filter(|cell| cell.expected > 0.0);
            let factors: Vec<f64> = used.map(|&cell| bayes_factor_of(cell)).collect();

            for share_off in [0.5, 1.0 / (factors.len() + 1) as f64] {
                let mixed = |factor: &f64| libm::log(1.0 - share_off + share_off * factor);
                sum += libm::exp(factors.iter().map(mixed).sum());
            }
        }
        sum / (2 * FEATURES.len()) as f64
    }
}

/// The Poisson likelihood ratio of a cell whose rate is `r` times its forecast, averaged over gamma
/// priors on `r` that have the mean 1.
fn bayes_factor_of(Frequency { observed, expected }: Frequency) -> f64 {
    let factor = |shape: f64| {
        let prior = shape * libm::log(shape) - libm::lgamma(shape);
        let posterior =
            (observed + shape) * libm::log(expected + shape) - libm::lgamma(observed + shape);
        libm::exp(expected + prior - posterior)
    };
    SHAPES.map(factor).iter().sum::<f64>() / SHAPES.len() as f64
}
