//! Dealing games from a pool, by the method that suits its size.

use std::sync::Arc;

use super::fisher_yates::ShufflePlan;
use super::orders::Orders;
use super::pool::Pool;
use crate::base::names::Item;
use crate::base::random::{Batched, Batches, Dealer, Generator, OneByOne, Urn};

/// Bags up to this size are laid out and shuffled. Larger ones are drawn from their counts.
const LAID_OUT: u64 = 1 << 16;

impl Pool {
    /// A new game.
    pub fn dealer(&self, generator: Generator) -> Box<dyn Dealer> {
        if self.size() <= LAID_OUT {
            Batched::boxed(Shuffler::new(self.pieces().collect(), generator))
        } else {
            let mut draw = draws_by_count(self, generator);
            OneByOne::boxed(move || draw().piece)
        }
    }

    /// The first `count` draws of the game that [`dealer`](Self::dealer) deals from the same
    /// generator.
    pub fn trace(&self, generator: Generator, count: usize) -> Vec<Draw> {
        if self.size() <= LAID_OUT {
            Shuffler::new(self.pieces().collect(), generator).trace(count)
        } else {
            let draws = std::iter::repeat_with(draws_by_count(self, generator));
            draws.take(count).collect()
        }
    }
}

/// One draw of a game, as `--explain` shows it.
pub struct Draw {
    /// What was in the bag, in order; empty for a bag too large to lay out.
    pub contents: Vec<Item>,
    /// How many pieces were in the bag.
    pub range: u64,
    /// The number drawn, below `range`.
    pub roll: u64,
    pub piece: Item,
}

/// The draws from a bag too large to lay out. Memory grows with its items, not with their copies.
fn draws_by_count(pool: &Pool, mut generator: Generator) -> impl FnMut() -> Draw + Clone + use<> {
    let copies = pool.copies().iter().map(|&copies| u64::from(copies));
    let full = Arc::new(Urn::new(copies.collect()));
    let mut left = Urn::clone(&full);
    move || {
        if *left.total() == 0 {
            left.clone_from(&full);
        }
        let range = *left.total();
        let (roll, piece) = left.roll(&mut generator);
        left.remove(piece, &1);
        Draw {
            contents: Vec::new(),
            range,
            roll,
            piece,
        }
    }
}

/// Fewer pieces than this do not repay building the table of orders, or going by way of bytes.
const WORTH_PREPARING: usize = 4_000;

/// Deals bag after bag, each shuffled afresh from the pool's order.
#[derive(Clone)]
struct Shuffler {
    pieces: Arc<[Item]>,
    plan: Arc<ShufflePlan>,
    orders: Option<Arc<Orders>>,
    generator: Generator,
}

impl Shuffler {
    fn new(pieces: Arc<[Item]>, generator: Generator) -> Shuffler {
        Shuffler {
            plan: Arc::new(ShufflePlan::new(pieces.len())),
            pieces,
            orders: None,
            generator,
        }
    }

    fn trace(mut self, count: usize) -> Vec<Draw> {
        let mut draws = Vec::new();
        let record = |left: &[Item], roll: usize| {
            if draws.len() < count {
                draws.push(Draw {
                    contents: left.to_vec(),
                    range: left.len() as u64,
                    roll: roll as u64,
                    piece: left[roll],
                });
            }
        };
        let mut out = vec![Item::default(); count.next_multiple_of(self.size())];
        self.plan
            .fill_watched(&self.pieces, &mut self.generator, &mut out, record);
        draws
    }

    /// Deals bags of pieces that are written as these bytes, by the fastest way that suits.
    fn fill_bytes(&mut self, pieces: &[u8], out: &mut [u8]) {
        if let Ok(seven) = pieces.try_into()
            && out.len() >= WORTH_PREPARING
        {
            return self.look_up(seven, out);
        }

        #[cfg(target_arch = "x86_64")]
        let out = super::vector::shuffle_into(&self.plan, pieces, &mut self.generator, out);
        self.plan.fill(pieces, &mut self.generator, out);
    }

    fn look_up(&mut self, letters: [u8; 7], out: &mut [u8]) {
        self.orders.take_if(|orders| orders.letters() != letters);
        let orders = self
            .orders
            .get_or_insert_with(|| Arc::new(Orders::new(letters)));
        orders.deal(&mut self.generator, out);
    }

    /// The items' numbers, if each fits a byte.
    fn pieces_as_bytes(&self) -> Option<Vec<u8>> {
        let as_byte = |item: &Item| u8::try_from(item.0).ok();
        self.pieces.iter().map(as_byte).collect()
    }
}

impl Batches for Shuffler {
    fn size(&self) -> usize {
        self.pieces.len() * self.plan.bags_a_word
    }

    fn fill(&mut self, out: &mut [Item]) {
        if out.len() >= WORTH_PREPARING
            && let Some(pieces) = self.pieces_as_bytes()
        {
            let mut bytes = vec![0; out.len()];
            self.fill_bytes(&pieces, &mut bytes);
            for (item, byte) in out.iter_mut().zip(bytes) {
                *item = Item(byte.into());
            }
        } else {
            self.plan.fill(&self.pieces, &mut self.generator, out);
        }
    }

    fn fill_letters(&mut self, letters: &[u8], out: &mut [u8]) {
        let letter = |item: &Item| letters[item.index()];
        let pieces: Vec<u8> = self.pieces.iter().map(letter).collect();
        self.fill_bytes(&pieces, out);
    }
}
