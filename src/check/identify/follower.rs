//! Gives the chance of each piece of a recording under one rule: exactly, where its states allow.

use std::borrow::Cow;

use super::recency::RankPredictor;
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::base::work::{Work, unless_too_large};
use crate::check::automaton::Start;
use crate::check::forward::{Filter, InsidePriors};
use crate::odds::chain::{Chain, StateId};

use crate::randomizer::{Rule, too_large};

/// Where in its game a recording begins.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beginning {
    /// With the game, or inside it.
    Unknown,
    /// Inside it: deep in, or in any state that it can reach. Without the second, a recording of
    /// `7+x` that begins in bags 1 to 4 would fit nothing.
    Inside,
    WithTheGame,
    DeepInside,
}

pub struct Follower<'a> {
    pub rule: &'a dyn Rule,
    pub watch: &'a dyn Watch,
    predictor: Predictor<'a>,
}

enum Predictor<'a> {
    /// Without `inside`, every recording is taken to begin with its game.
    Model {
        filter: Box<Filter<'a>>,
        inside: Option<InsidePriors>,
    },
    Ranks(RankPredictor),
}

impl<'a> Follower<'a> {
    pub fn new(
        rule: &'a dyn Rule,
        beginning: Beginning,
        watch: &'a dyn Watch,
    ) -> Result<Follower<'a>> {
        let predictor = match unless_too_large(model(rule, beginning, &Work::new(watch)))? {
            Some(model) => model,
            None => Predictor::Ranks(RankPredictor::new(rule, watch)?),
        };

        let mut follower = Follower {
            rule,
            watch,
            predictor,
        };
        follower.restart(beginning);
        Ok(follower)
    }

    /// Whether its chances are a stand-in for the rule's own.
    pub fn is_approximate(&self) -> bool {
        matches!(self.predictor, Predictor::Ranks(_))
    }

    /// Whether it has to take a recording to begin with its game.
    pub fn needs_the_start(&self) -> bool {
        matches!(self.predictor, Predictor::Model { inside: None, .. })
    }

    /// Begins another game.
    pub fn restart(&mut self, beginning: Beginning) {
        match &mut self.predictor {
            Predictor::Model { filter, inside } => filter.restart(match (beginning, *inside) {
                (Beginning::WithTheGame, _) | (_, None) => Start::NEW_GAME,
                (Beginning::Unknown, Some(priors)) => priors.unknown,
                (Beginning::Inside, Some(priors)) => priors.inside,
                (Beginning::DeepInside, Some(priors)) => priors.deep_inside,
            }),
            Predictor::Ranks(ranks) => ranks.restart(),
        }
    }

    /// Takes in a piece, and gives the chance that it had.
    #[inline]
    pub fn observe(&mut self, piece: Item) -> Result<f64> {
        let chance = match &mut self.predictor {
            Predictor::Model { filter, .. } => unless_too_large(filter.observe(piece))?,
            Predictor::Ranks(ranks) => Some(ranks.observe(piece)),
        };
        match chance {
            // The recording may have begun later in the game.
            Some(0.0) if self.needs_the_start() && self.rule.can_deal(piece) => {
                self.give_up_the_model(piece)
            }
            Some(chance) => Ok(chance),
            None => self.give_up_the_model(piece),
        }
    }

    /// The chance that each item comes next.
    pub fn forecast(&mut self) -> Result<Cow<'_, [f64]>> {
        match &mut self.predictor {
            Predictor::Model { filter, .. } => filter.forecast().map(Cow::Borrowed),
            Predictor::Ranks(ranks) => Ok(ranks.forecast().into()),
        }
    }

    #[cold]
    fn give_up_the_model(&mut self, piece: Item) -> Result<f64> {
        self.predictor = Predictor::Ranks(RankPredictor::new(self.rule, self.watch)?);
        self.observe(piece)
    }
}

fn model<'a>(rule: &'a dyn Rule, beginning: Beginning, work: &Work<'a>) -> Result<Predictor<'a>> {
    let mut filter = Box::new(Filter::of(Chain::of_items(rule, work)?));
    filter.chain.row(StateId::START)?;

    let inside = unless_too_large(filter.add_inside_priors())?;
    if inside.is_none() && beginning == Beginning::Inside {
        return Err(too_large());
    }
    Ok(Predictor::Model { filter, inside })
}
