//! A game that has been dealt. It keeps its player and never its pieces, so any length takes the
//! same memory.

use std::cell::RefCell;
use std::convert::Infallible;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use super::player::Player;
use super::rule::Randomizer;
use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::base::watch::Watch;
use crate::base::work::Work;

/// The pieces that are dealt at a time, as items. Like the next, it is a multiple of four 7-bags.
const ITEM_RUN: u64 = 28 * 256;
/// The pieces that are dealt at a time, as letters.
const LETTER_RUN: u64 = 28 * 4096;

pub struct Game {
    /// The rule that it follows.
    pub randomizer: Randomizer,
    /// The seed that reports show for it.
    pub seed: String,
    /// How many pieces it has, if it ends.
    pub length: Option<u64>,
    start: Box<dyn Player>,
    /// This only saves dealing pieces again, so sessions can share it.
    bookmark: RefCell<Option<Bookmark>>,
}

/// A player that has dealt so many pieces.
struct Bookmark {
    dealt: u64,
    player: Box<dyn Player>,
}

/// Some consecutive pieces of a game.
#[derive(Clone)]
pub struct Segment {
    pub game: Rc<Game>,
    /// The pieces before it.
    pub skipped: u64,
    /// Its own pieces.
    pub count: u64,
}

impl Game {
    /// A game with no end.
    pub fn new(randomizer: Randomizer, seed: String, start: Box<dyn Player>) -> Game {
        Game {
            randomizer,
            seed,
            length: None,
            start,
            bookmark: RefCell::new(None),
        }
    }

    /// Its first `count` pieces.
    pub fn opening(self, count: u64) -> Segment {
        Segment {
            game: Rc::new(self),
            skipped: 0,
            count,
        }
    }

    /// A player that has dealt `place` pieces.
    pub fn player_at(&self, place: u64, watch: &dyn Watch) -> Result<Box<dyn Player>> {
        let mark = self.take_player(place, watch)?;
        let player = mark.player.clone();
        self.put_back(mark);
        Ok(player)
    }

    /// Goes on from the bookmark, which is then gone, or else from the start.
    fn take_player(&self, place: u64, watch: &dyn Watch) -> Result<Bookmark> {
        let is_usable = |mark: &mut Bookmark| mark.dealt <= place;
        let usable = self.bookmark.borrow_mut().take_if(is_usable);
        let mut mark = usable.unwrap_or_else(|| Bookmark {
            dealt: 0,
            player: self.start.clone(),
        });

        let work = Work::new(watch);
        let mut buffer = vec![Item::default(); ITEM_RUN.min(place - mark.dealt) as usize];
        while mark.dealt < place {
            watch.progress(mark.dealt, Some(place))?;
            let length = ITEM_RUN.min(place - mark.dealt);
            mark.player.deal(&mut buffer[..length as usize], &work)?;
            mark.dealt += length;
        }
        Ok(mark)
    }

    /// The bookmark that is further on is kept, since `next` goes on from the end.
    fn put_back(&self, mark: Bookmark) {
        let mut bookmark = self.bookmark.borrow_mut();
        if bookmark.as_ref().is_none_or(|kept| kept.dealt < mark.dealt) {
            *bookmark = Some(mark);
        }
    }
}

impl Segment {
    pub fn names(&self) -> &Arc<Names> {
        self.game.randomizer.names()
    }

    /// The `count` pieces that follow its first `offset`.
    pub fn slice(&self, offset: u64, count: u64) -> Segment {
        Segment {
            game: self.game.clone(),
            skipped: self.skipped + offset,
            count,
        }
    }

    /// Deals the pieces, and shows them to `see` a run at a time.
    pub fn items(&self, watch: &dyn Watch, see: impl FnMut(&[Item]) -> Result<()>) -> Result<()> {
        let ControlFlow::Continue(()) = self.items_until(watch, to_the_end(see))?;
        Ok(())
    }

    /// As [`items`](Self::items), until `see` breaks off.
    pub fn items_until<B>(
        &self,
        watch: &dyn Watch,
        see: impl FnMut(&[Item]) -> Result<ControlFlow<B>>,
    ) -> Result<ControlFlow<B>> {
        self.stream(ITEM_RUN, watch, <dyn Player>::deal, see)
    }

    /// As [`items`](Self::items), with each piece as its entry in `letters`.
    pub fn letters(
        &self,
        letters: &[u8],
        watch: &dyn Watch,
        see: impl FnMut(&[u8]) -> Result<()>,
    ) -> Result<()> {
        let deal = |player: &mut (dyn Player + 'static), run: &mut [u8], work: &Work| {
            player.deal_letters(letters, run, work)
        };
        let ControlFlow::Continue(()) = self.stream(LETTER_RUN, watch, deal, to_the_end(see))?;
        Ok(())
    }

    fn stream<T: Clone + Default, B>(
        &self,
        run: u64,
        watch: &dyn Watch,
        deal: impl Fn(&mut (dyn Player + 'static), &mut [T], &Work) -> Result<()>,
        mut see: impl FnMut(&[T]) -> Result<ControlFlow<B>>,
    ) -> Result<ControlFlow<B>> {
        let mut mark = self.game.take_player(self.skipped, watch)?;
        let work = Work::new(watch);
        let end = self.skipped + self.count;
        let mut buffer = vec![T::default(); run.min(self.count) as usize];
        while mark.dealt < end {
            watch.progress(mark.dealt, Some(end))?;
            let pieces = &mut buffer[..run.min(end - mark.dealt) as usize];
            deal(&mut *mark.player, pieces, &work)?;
            mark.dealt += pieces.len() as u64;

            if let ControlFlow::Break(found) = see(pieces)? {
                return Ok(ControlFlow::Break(found));
            }
        }
        self.game.put_back(mark);
        Ok(ControlFlow::Continue(()))
    }
}

/// A reader of runs that never breaks off.
fn to_the_end<T>(
    mut see: impl FnMut(&[T]) -> Result<()>,
) -> impl FnMut(&[T]) -> Result<ControlFlow<Infallible>> {
    move |run| see(run).map(ControlFlow::Continue)
}
