//! What a check of legality finds.

use crate::base::names::Item;

/// The result of checking a recording.
#[derive(Default)]
pub struct Verdict {
    pub pieces: u64,
    pub games: u64,
    pub failed_games: u64,
    /// The first impossible piece of each failed game, as far as they are kept.
    pub failures: Vec<Failure>,
    /// The games that were shown neither to be possible nor to be impossible.
    pub undecided_games: u64,
    /// The ways in which bags can lie over the first game, where that is in doubt.
    pub seams: Vec<Seam>,
    /// The first pieces, each with what was known before it, if they were asked for.
    pub trace: Vec<(Outlook, Item)>,
}

/// The first impossible piece of a game.
#[derive(Clone, Debug)]
pub struct Failure {
    /// Its position in the game, from 1.
    pub position: u64,
    pub cause: Impossibility,
    /// The line on which the game ended.
    pub line: usize,
}

/// Why a piece could not have come. Bags are numbered from 1.
#[derive(Clone, Debug)]
pub enum Impossibility {
    /// It names no item.
    UnknownSymbol(String),
    /// It has no chance at any time.
    NeverDealt(Item),
    /// A bag has no copy of it.
    NotInBag(Item),
    /// A game cannot start with it.
    BadOpening { piece: Item, allowed: Shortlist },
    /// It begins a bag and ended the one before, which the rule avoids.
    RepeatAtSeam { piece: Item, bag: u64 },
    /// Its bag has dealt every copy of it.
    OneTooMany {
        piece: Item,
        /// Which copy it would be.
        copy: u64,
        bag: u64,
        bag_has_extras: bool,
        to_come: u64,
        unseen: Shortlist<(Item, u32)>,
    },
    /// It is one too many wherever the bags begin.
    NoRoomAnywhere(Item),
    /// It is neither in the bag nor in the hold slot.
    NotAtHand {
        piece: Item,
        bag: u64,
        available: Shortlist,
    },
    /// No state that explains the earlier pieces can deal it.
    CannotCome { piece: Item, possible: Shortlist },
    /// Nor can it have been in the hold slot.
    CannotBePlaced { piece: Item, possible: Shortlist },
}

/// What is known of the next piece.
pub enum Outlook {
    /// It is any item that has a chance.
    Anything,
    /// It is the first of a game, and one of these.
    Opening(Shortlist),
    /// It is from this bag, which has so many copies of these items left.
    Bag {
        number: u64,
        is_full: bool,
        unseen: Shortlist<(Item, u32)>,
        extras: u32,
    },
    /// It is from this bag or the hold slot.
    AtHand { bag: u64, available: Shortlist },
    /// Bags may begin at these positions, from 1.
    BagsBegin(Shortlist<usize>),
    /// It is one of these.
    OneOf(Shortlist),
}

/// One way in which bags can lie over a recording.
pub struct Seam {
    /// The first position at which a bag begins, from 1.
    pub begins: u64,
    /// How many pieces the last bag still has to deal.
    pub to_come: u64,
    /// What the recording has not shown of that bag. These are more than `to_come` if the bag
    /// began before the recording.
    pub unseen: Vec<Item>,
}

/// The start of a list that may be as long as a pool, and its length.
#[derive(Clone, Debug)]
pub struct Shortlist<T = Item> {
    pub first: Vec<T>,
    pub length: usize,
}

impl<T> FromIterator<T> for Shortlist<T> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Shortlist<T> {
        const KEPT: usize = 32;

        let mut entries = entries.into_iter();
        let first: Vec<T> = entries.by_ref().take(KEPT).collect();
        let length = first.len() + entries.count();
        Shortlist { first, length }
    }
}
