//! A game in progress: something that deals the next pieces, and can be copied to keep its place.

use dyn_clone::{DynClone, clone_trait_object};

use crate::base::names::Item;

/// Deals a game. How the game is cut into calls never changes its pieces.
pub trait Dealer: DynClone + Send + Sync {
    /// Fills `out` with the next pieces.
    fn deal(&mut self, out: &mut [Item]);

    /// Fills `out` with the next pieces, each as its entry in `letters`.
    fn deal_letters(&mut self, letters: &[u8], out: &mut [u8]) {
        deal_as_letters(1, |items| self.deal(items), letters, out);
    }

    /// The next `count` pieces.
    fn pieces(&mut self, count: usize) -> Vec<Item> {
        let mut items = vec![Item::default(); count];
        self.deal(&mut items);
        items
    }
}

clone_trait_object!(Dealer);

/// Fills `out` with the letters of what `deal` gives, in cache-sized runs that are multiples of
/// `unit`.
fn deal_as_letters(unit: usize, mut deal: impl FnMut(&mut [Item]), letters: &[u8], out: &mut [u8]) {
    const RUN: usize = 4096;
    let length = RUN.next_multiple_of(unit);
    let mut items = vec![Item::default(); out.len().min(length)];
    for run in out.chunks_mut(length) {
        deal(&mut items[..run.len()]);
        for (letter, item) in run.iter_mut().zip(&items) {
            *letter = letters[item.index()];
        }
    }
}

/// A dealer from a closure that deals one piece. The closure's captures are the game's state.
#[derive(Clone)]
pub struct OneByOne<F>(F);

impl<F: FnMut() -> Item + Clone + Send + Sync + 'static> OneByOne<F> {
    pub fn boxed(next: F) -> Box<dyn Dealer> {
        Box::new(OneByOne(next))
    }
}

impl<F: FnMut() -> Item + Clone + Send + Sync + 'static> Dealer for OneByOne<F> {
    fn deal(&mut self, out: &mut [Item]) {
        out.fill_with(&mut self.0);
    }
}

/// A game that is made a fixed number of pieces at a time.
pub trait Batches: Clone + Send + Sync + 'static {
    /// The pieces in a batch.
    fn size(&self) -> usize;

    /// Fills `out`, whose length is a multiple of the size.
    fn fill(&mut self, out: &mut [Item]);

    /// As [`fill`](Self::fill), with each piece as its entry in `letters`.
    fn fill_letters(&mut self, letters: &[u8], out: &mut [u8]) {
        deal_as_letters(self.size(), |items| self.fill(items), letters, out);
    }
}

/// A dealer from [`Batches`]: it keeps what a call leaves of its last batch for the next call.
#[derive(Clone)]
pub struct Batched<B> {
    batches: B,
    /// The rest of the last batch, next piece last.
    unused: Vec<Item>,
}

impl<B: Batches> Batched<B> {
    pub fn boxed(batches: B) -> Box<dyn Dealer> {
        Box::new(Batched {
            batches,
            unused: Vec::new(),
        })
    }

    fn next(&mut self) -> Item {
        if self.unused.is_empty() {
            self.unused.resize(self.batches.size(), Item::default());
            self.batches.fill(&mut self.unused);
            self.unused.reverse();
        }
        self.unused.pop().expect("a batch is not empty")
    }

    /// Cuts `out` into what the last batch covers, whole batches, and the start of one more.
    fn split<'a, T>(&self, out: &'a mut [T]) -> [&'a mut [T]; 3] {
        let (head, rest) = out.split_at_mut(self.unused.len().min(out.len()));
        let (whole, tail) = rest.split_at_mut(rest.len() - rest.len() % self.batches.size());
        [head, whole, tail]
    }
}

impl<B: Batches> Dealer for Batched<B> {
    fn deal(&mut self, out: &mut [Item]) {
        let [head, whole, tail] = self.split(out);
        head.fill_with(|| self.next());
        self.batches.fill(whole);
        tail.fill_with(|| self.next());
    }

    fn deal_letters(&mut self, letters: &[u8], out: &mut [u8]) {
        let [head, whole, tail] = self.split(out);
        head.fill_with(|| letters[self.next().index()]);
        self.batches.fill_letters(letters, whole);
        tail.fill_with(|| letters[self.next().index()]);
    }
}
