//! Everything that a session remembers.
//!
//! A clone is cheap, whatever it holds. A statement runs on a clone, which is kept only if it
//! succeeds.

pub mod captures;
mod holdings;
pub mod journal;
pub mod recording;
pub mod saved;

use std::rc::Rc;
use std::sync::Arc;

use rpds::RedBlackTreeMap;

pub use self::holdings::{copied_bytes, fresh_bytes};

use crate::bag::Pool;
use crate::base::error::{Result, error};
use crate::base::random::Generator;
use crate::base::text::{self, TextList};
use crate::blocks::Blocks;
use crate::language::Variables;
use crate::language::question::Groups;
use crate::language::resolve::Functions;
use crate::randomizer::game::Segment;
use crate::randomizer::{Randomizer, catalog, tabletop};
use crate::session::captures::Captures;
use crate::session::holdings::Holdings;
use crate::session::journal::Journal;
use crate::session::recording::Recording;
use crate::weights::Weights;

#[derive(Clone)]
pub struct Session {
    pub seed: u64,
    /// Gives each new game its seed.
    pub generator: Generator,
    /// Gives each `--simulate` its seed, so that it changes nothing that is dealt.
    pub simulations: Generator,
    pub pool: Arc<Pool>,
    pub weights: Arc<Weights>,
    /// The other columns of the file that the weights came from.
    pub carried_columns: Rc<[CarriedColumn]>,
    pub blocks: Arc<Blocks>,
    /// The user's own, by name in lower case.
    randomizers: RedBlackTreeMap<String, Randomizer>,
    /// The one that was set last comes first.
    defaults: Rc<Vec<DefaultRandomizer>>,
    pub captures: Captures,
    pub groups: Groups,
    pub variables: Variables,
    holdings: Holdings,
    pub functions: Functions,
    /// The game that `next` goes on with, as far as it has been dealt.
    pub game: Option<Segment>,
    /// The last sequence dealt or checked.
    pub recording: Option<Recording>,
    pub journal: Journal,
}

/// A column of a file, with a cell for each item in turn.
pub struct CarriedColumn {
    pub heading: String,
    pub cells: TextList,
}

/// A randomizer that a command may be about without naming it.
#[derive(Clone, PartialEq)]
enum DefaultRandomizer {
    Bag,
    Weights,
    /// One of the user's own, by its name in lower case.
    Own(String),
}

/// The generator of a seed's simulations, which is not that of its games.
fn simulations(seed: u64) -> Generator {
    Generator::new(seed ^ u64::from_be_bytes(*b"simulate"))
}

impl Session {
    pub fn new(seed: u64) -> Session {
        Session {
            seed,
            generator: Generator::new(seed),
            simulations: simulations(seed),
            pool: Arc::default(),
            weights: Arc::default(),
            carried_columns: Rc::default(),
            blocks: Arc::default(),
            randomizers: RedBlackTreeMap::new(),
            defaults: Rc::new(vec![DefaultRandomizer::Bag, DefaultRandomizer::Weights]),
            captures: Captures::default(),
            groups: Groups::default(),
            holdings: Holdings::default(),
            variables: RedBlackTreeMap::new(),
            functions: Functions::new(),
            game: None,
            recording: None,
            journal: Journal::new(seed),
        }
    }

    /// Restarts the generator, and ends the game that `next` would go on with.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = seed;
        self.generator = Generator::new(seed);
        self.simulations = simulations(seed);
        self.game = None;
    }

    pub fn set_pool(&mut self, pool: Pool) {
        self.pool = Arc::new(pool);
        self.promote(DefaultRandomizer::Bag);
    }

    pub fn set_weights(&mut self, weights: Weights) {
        self.weights = Arc::new(weights);
        self.promote(DefaultRandomizer::Weights);
    }

    /// Puts back the default weights, which do not count as having been set.
    pub fn reset_weights(&mut self) {
        self.weights = Arc::default();
        self.carried_columns = Rc::default();
        self.withdraw(&DefaultRandomizer::Weights);
        Rc::make_mut(&mut self.defaults).push(DefaultRandomizer::Weights);
    }

    /// Keeps a randomizer of the user's, and makes it the one that was set last.
    pub fn define_randomizer(&mut self, randomizer: Randomizer) {
        let key = randomizer.name.to_lowercase();
        self.promote(DefaultRandomizer::Own(key.clone()));
        self.randomizers.insert_mut(key, randomizer);
    }

    /// Lets commands be about one of the user's randomizers only when they name it.
    pub fn set_aside(&mut self, name: &str) {
        self.withdraw(&DefaultRandomizer::Own(name.to_lowercase()));
    }

    fn promote(&mut self, default: DefaultRandomizer) {
        self.withdraw(&default);
        Rc::make_mut(&mut self.defaults).insert(0, default);
    }

    fn withdraw(&mut self, default: &DefaultRandomizer) {
        Rc::make_mut(&mut self.defaults).retain(|other| other != default);
    }

    /// What a command may be about when it names no randomizer: `bag`, `weights` and the user's
    /// own, the one that was set last first.
    pub fn default_randomizers(&self) -> Vec<Randomizer> {
        let randomizer = |default: &DefaultRandomizer| match default {
            DefaultRandomizer::Bag => Some(catalog::bag(&self.pool)),
            DefaultRandomizer::Weights => Some(catalog::weights(&self.weights)),
            DefaultRandomizer::Own(key) => self.randomizers.get(key).cloned(),
        };
        self.defaults.iter().filter_map(randomizer).collect()
    }

    /// Whether a randomizer is one of the user's own, and not set aside.
    pub fn is_own_default(&self, randomizer: &Randomizer) -> bool {
        self.defaults
            .contains(&DefaultRandomizer::Own(randomizer.name.to_lowercase()))
    }

    /// Whether a randomizer is the coin, a die or another of the table games'.
    pub fn is_tabletop(&self, randomizer: &Randomizer) -> bool {
        let others = self.all_randomizers();
        others.iter().all(|other| other.name != randomizer.name)
    }

    /// The randomizers that the user has defined, in the order of their names.
    pub fn user_randomizers(&self) -> impl Iterator<Item = &Randomizer> {
        self.randomizers.values()
    }

    /// `bag`, `weights`, the tetromino randomizers and the user's.
    pub fn all_randomizers(&self) -> Vec<Randomizer> {
        let mut all = vec![catalog::bag(&self.pool), catalog::weights(&self.weights)];
        all.extend_from_slice(catalog::tetromino_randomizers());
        all.extend(self.user_randomizers().cloned());
        all
    }

    /// The coin, dice, cards, tiles and blocks, but for those whose names the user has taken.
    pub fn tabletop_randomizers(&self) -> Vec<Randomizer> {
        let mut listed = tabletop::listed(&self.blocks);
        listed.retain(|randomizer| !self.randomizers.contains_key(&*randomizer.name));
        listed
    }

    /// The randomizer with this name, in any case.
    pub fn randomizer(&self, name: &str) -> Result<Randomizer> {
        let wanted = name.to_lowercase();
        let mut known = self.all_randomizers();
        let is_wanted = |randomizer: &&Randomizer| randomizer.name.to_lowercase() == wanted;
        if let Some(randomizer) = known.iter().find(is_wanted) {
            return Ok(randomizer.clone());
        }
        if let Some(randomizer) = tabletop::find(&wanted, &self.blocks)? {
            return Ok(randomizer);
        }

        known.extend(self.tabletop_randomizers());
        let names = known.iter().map(|randomizer| &*randomizer.name);
        let error = error!("there is no randomizer `{}`", text::excerpt(name));
        Err(error.suggest(name, names, "`randomizer` lists them"))
    }
}
