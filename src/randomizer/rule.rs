//! What every randomizer can do. Each check and analysis is written against [`Rule`] alone.

use std::sync::Arc;

use super::model::{Model, Partition, Tally, too_large};
use super::player::Player;
use super::program::DecisionGame;
use super::recipe::{Bags, ItemGroup};
use super::trace::{RuleTrace, TraceLength};
use crate::arithmetic::Datum;
use crate::base::error::{Error, Result, error};
use crate::base::names::{Item, Names};
use crate::base::number::Precision;
use crate::base::random::Generator;
use crate::base::source::Span;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::weights::Weights;

/// How a randomizer behaves.
pub trait Rule: Send + Sync {
    /// The items that it deals.
    fn names(&self) -> &Arc<Names> {
        Names::tetrominoes()
    }

    /// A new game.
    fn play(&self, generator: Generator) -> Box<dyn Player>;

    /// Its model, with states shrunk as far as telling the classes of `partition` apart allows.
    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>>;

    /// Whether it has a [`tallying_model`](Self::tallying_model).
    fn can_tally(&self) -> bool {
        false
    }

    /// A model that deals the classes of a tally. Of the items that the rule treats alike, it knows
    /// how many have come once, twice and so on, but not which.
    fn tallying_model(&self, _: Tally) -> Result<Box<dyn Model + '_>> {
        Err(too_large())
    }

    /// The items, with those that the rule treats alike in one class.
    fn symmetry(&self) -> Partition {
        Partition::each(self.names().count())
    }

    /// The items, with those that are legal in the same places in one class.
    fn legality(&self) -> Partition {
        Partition::each(self.names().count())
    }

    /// Whether an item can come at all.
    fn can_deal(&self, _: Item) -> bool {
        true
    }

    /// Whether a game can begin with these pieces, if it can tell without a model.
    fn could_open_with(&self, _: &[Item], _: &Work) -> Result<Option<bool>> {
        Ok(None)
    }

    /// What the analyses may assume in order to go faster than the model.
    fn shape(&self) -> Shape<'_> {
        Shape::Other
    }

    /// What a round of it is.
    fn rounds(&self) -> Rounds {
        Rounds::Draws
    }

    /// The groups that come with its items, such as the suits of a deck.
    fn groups(&self) -> &[ItemGroup] {
        &[]
    }

    /// How far its chances can be trusted. No answer about it is better.
    fn precision(&self) -> Precision {
        Precision::Exact
    }

    /// The same rule, with other remembered values at the start of a game. `None` if it has no
    /// variables.
    fn starting_from(&self, _: &[Override], _: &dyn Watch) -> Result<Option<Arc<dyn Rule>>> {
        Ok(None)
    }

    /// Whether a player makes choices in it. It then has no games and no model without a strategy.
    fn decides(&self) -> bool {
        false
    }

    /// Its choices, if it [has any](Self::decides).
    fn decisions(&self) -> Result<Option<DecisionGame<'_>>> {
        Ok(None)
    }

    /// Whether a game of it may end in a fault.
    fn can_fail(&self) -> bool {
        false
    }

    /// Whether it carries a user's variables from round to round. Nothing is then known of its
    /// states: they may have no end, and early luck may set a game's course for good.
    fn keeps_variables(&self) -> bool {
        false
    }

    /// The games that a game of it draws from.
    fn nesting(&self) -> Nesting {
        Nesting::default()
    }

    /// The start of the game that it would [`play`](Self::play), line by line. `None` if it has no
    /// lines.
    fn trace(&self, _: Generator, _: TraceLength, _: &dyn Watch) -> Result<Option<RuleTrace>> {
        Ok(None)
    }
}

impl dyn Rule + '_ {
    /// The items that it [can deal](Rule::can_deal).
    pub fn possible_items(&self) -> impl Iterator<Item = Item> {
        self.names().items().filter(|&item| self.can_deal(item))
    }
}

/// A property of a rule that allows a short cut. Each short cut is tested against the model.
pub enum Shape<'a> {
    /// Bags of one size, shuffled and dealt out.
    Bags(&'a Bags),
    /// Picks that do not depend on each other. Each is a round.
    Independent(&'a Weights),
    /// Any piece may follow any others, but a game may have to start with one of `first`.
    AnyOrder { first: Option<&'a [Item]> },
    /// Only the model can say.
    Other,
}

/// What the rounds of a game are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounds {
    /// Each draw is a round.
    Draws,
    /// A bag, or a roll of all the blocks.
    Batches,
    /// A run of a user's rule, which can give several items.
    Runs,
}

/// The games within a game, and within those in turn.
#[derive(Clone, Copy, Default)]
pub struct Nesting {
    pub depth: usize,
    pub games: usize,
}

impl Nesting {
    /// That of a rule which draws from these.
    pub fn around<'a>(drawn: impl IntoIterator<Item = &'a Randomizer>) -> Nesting {
        let mut whole = Nesting::default();
        for randomizer in drawn {
            let inner = randomizer.rule.nesting();
            whole.depth = whole.depth.max(inner.depth + 1);
            whole.games += inner.games + 1;
        }
        whole
    }
}

/// A rule, under the name that users know it by.
#[derive(Clone)]
pub struct Randomizer {
    pub name: Arc<str>,
    /// What it does, in a line.
    pub summary: Arc<str>,
    /// Its rule, if tetro wrote that from a file.
    pub text: Option<Arc<str>>,
    pub rule: Arc<dyn Rule>,
}

impl Randomizer {
    pub fn new(name: &str, summary: &str, rule: impl Rule + 'static) -> Randomizer {
        Randomizer {
            name: name.into(),
            summary: summary.into(),
            text: None,
            rule: Arc::new(rule),
        }
    }

    /// Its name as it reads in a sentence: `the bag`, `nes`.
    pub fn title(&self) -> String {
        if matches!(&*self.name, "bag" | "weights") {
            format!("the {}", self.name)
        } else {
            self.name.to_string()
        }
    }

    /// The items that it deals.
    pub fn names(&self) -> &Arc<Names> {
        self.rule.names()
    }

    /// Itself, unless it leaves choices to a player.
    pub fn of_chance_alone(self) -> Result<Randomizer> {
        if !self.rule.decides() {
            return Ok(self);
        }
        Err(needs_strategy(&self.name))
    }

    /// The same randomizer, with other remembered values at the start of a game. It may have more
    /// items.
    pub fn starting_from(self, overrides: &[Override], watch: &dyn Watch) -> Result<Randomizer> {
        let Some(first) = overrides.first() else {
            return Ok(self);
        };
        match self.rule.starting_from(overrides, watch)? {
            Some(rule) => Ok(Randomizer { rule, ..self }),
            None => Err(error!("{} has no variables to set", self.title())
                .help("a rule has those that it names after `remember`")
                .at(first.span)),
        }
    }
}

/// The error for a plain question about something that leaves choices to a player.
pub fn needs_strategy(subject: &str) -> Error {
    error!("{subject} has choices for a player, so it needs a strategy")
        .help("put `maximize` or `minimize` before `odds`, `distribution` or `wait`")
}

/// A value that a rule is to start a game with, in place of the one that it would remember.
pub struct Override {
    pub name: String,
    pub value: Datum<String>,
    /// Where it was asked for.
    pub span: Span,
}
