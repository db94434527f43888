//! Gives the chance of each piece of a recording under one rule: exactly, where its states allow.

use std::borrow::Cow;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::recency::RankPredictor;
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::check::allowance::unless_too_large;
use crate::check::filter::{Filter, Prior};
use crate::markov::Budget;
use crate::odds::chain::{Chain, StateId};
use crate::odds::long_run;
use crate::randomizer::{Class, Partition, Rule, too_large};

/// A rule with more states than this is followed only from the start of a game.
const MOST_LISTED_STATES: usize = 50_000;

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
    rule: &'a dyn Rule,
    watch: &'a dyn Watch,
    means: Means<'a>,
}

enum Means<'a> {
    /// Without `inside`, every recording is taken to begin with its game.
    Model {
        filter: Box<Filter<'a>>,
        inside: Option<InsidePriors>,
    },
    Ranks(RankPredictor),
}

#[derive(Clone, Copy)]
struct InsidePriors {
    unknown: Prior,
    inside: Prior,
    deep_inside: Prior,
}

impl<'a> Follower<'a> {
    /// `each` has every item of the rule in a class of its own.
    pub fn new(
        rule: &'a dyn Rule,
        each: &'a Partition,
        beginning: Beginning,
        watch: &'a dyn Watch,
    ) -> Result<Follower<'a>> {
        let means = match unless_too_large(model(rule, each, beginning, watch))? {
            Some(model) => model,
            None => Means::Ranks(RankPredictor::new(rule, watch)?),
        };

        let mut follower = Follower { rule, watch, means };
        follower.restart(beginning);
        Ok(follower)
    }

    /// Whether its chances are a stand-in for the rule's own.
    pub fn is_approximate(&self) -> bool {
        matches!(self.means, Means::Ranks(_))
    }

    /// Whether it has to take a recording to begin with its game.
    pub fn needs_the_start(&self) -> bool {
        matches!(self.means, Means::Model { inside: None, .. })
    }

    /// Begins another game.
    pub fn restart(&mut self, beginning: Beginning) {
        match &mut self.means {
            Means::Model { filter, inside } => filter.restart(match (beginning, *inside) {
                (Beginning::WithTheGame, _) | (_, None) => Prior::NEW_GAME,
                (Beginning::Unknown, Some(priors)) => priors.unknown,
                (Beginning::Inside, Some(priors)) => priors.inside,
                (Beginning::DeepInside, Some(priors)) => priors.deep_inside,
            }),
            Means::Ranks(predictor) => predictor.restart(),
        }
    }

    /// Takes in a piece, and gives the chance that it had.
    #[inline]
    pub fn observe(&mut self, piece: Item) -> Result<f64> {
        let chance = match &mut self.means {
            Means::Model { filter, .. } => unless_too_large(filter.observe(Class(piece.0)))?,
            Means::Ranks(predictor) => Some(predictor.observe(piece)),
        };
        match chance {
            Some(chance) => Ok(chance),
            None => self.give_up_the_model(piece),
        }
    }

    /// The chance that each item comes next.
    pub fn forecast(&mut self) -> Result<Cow<'_, [f64]>> {
        match &mut self.means {
            Means::Model { filter, .. } => filter.forecast().map(Cow::Borrowed),
            Means::Ranks(predictor) => Ok(predictor.forecast().into()),
        }
    }

    #[cold]
    fn give_up_the_model(&mut self, piece: Item) -> Result<f64> {
        self.means = Means::Ranks(RankPredictor::new(self.rule, self.watch)?);
        self.observe(piece)
    }
}

fn model<'a>(
    rule: &'a dyn Rule,
    each: &'a Partition,
    beginning: Beginning,
    watch: &'a dyn Watch,
) -> Result<Means<'a>> {
    let mut chain = Chain::new(rule, each, &Work::new(watch))?;
    chain.row(StateId::START)?;

    let Some(spread) = unless_too_large(spread(&mut chain))? else {
        if beginning == Beginning::Inside {
            return Err(too_large());
        }
        return Ok(Means::Model {
            filter: Box::new(Filter::new(chain, each.count(), watch)),
            inside: None,
        });
    };

    let inside = [&spread.long_run[..], &spread.even].concat();
    let unknown = [&inside[..], &[(StateId::START, 1.0)]].concat();

    let mut filter = Box::new(Filter::new(chain, each.count(), watch));
    let priors = InsidePriors {
        unknown: filter.add_prior(unknown),
        inside: filter.add_prior(inside),
        deep_inside: filter.add_prior(spread.long_run),
    };
    Ok(Means::Model {
        filter,
        inside: Some(priors),
    })
}

/// Two ways to share a chance of 1 among a chain's states.
struct StateSpread {
    /// As a long game does.
    long_run: Vec<(StateId, f64)>,
    /// Equally, among all that a game can reach.
    even: Vec<(StateId, f64)>,
}

fn spread(chain: &mut Chain) -> Result<StateSpread> {
    let mut states = IndexSet::<StateId, FxBuildHasher>::from_iter([StateId::START]);
    let mut visited = 0;
    while let Some(&state) = states.get_index(visited) {
        if states.len() > MOST_LISTED_STATES {
            return Err(too_large());
        }
        states.extend(chain.row(state)?.edges.iter().map(|edge| edge.to));
        visited += 1;
    }

    let share = 1.0 / states.len() as f64;
    Ok(StateSpread {
        long_run: long_run(chain, &mut Budget::estimate())?.0,
        even: states.iter().map(|&state| (state, share)).collect(),
    })
}
