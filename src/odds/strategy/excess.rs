//! Saying why a game has too many states.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::graph::{Graph, State};
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::text;
use crate::base::work::Work;
use crate::markov::decisions::NodeId;
use crate::randomizer::program::{FeatureKind, PlayerView};

/// The states that are looked at.
const SAMPLED_STATES: usize = 20_000;

impl Graph<'_> {
    /// The error for too many states, which names the variables with the most values.
    pub(super) fn too_large(&mut self, work: &Work) -> Result<Error> {
        let mut values = BTreeMap::<String, FxHashSet<u32>>::new();
        let mut playing = self.new_game();
        let stride = self.state_count().div_ceil(SAMPLED_STATES).max(1);
        for node in (0..self.state_count()).step_by(stride) {
            if let State::Playing = self.state(node as NodeId, &mut playing) {
                let position = &playing.position;
                let (view, mut seen) = (PlayerView::at(self.game, position.address), Vec::new());
                view.observe(position, &mut self.moves.packer, &mut seen, work)?;
                let seen = view.features.into_iter().zip(seen);
                for (feature, value) in seen.filter(|it| it.0.kind == FeatureKind::Variable) {
                    values.entry(feature.name).or_default().insert(value);
                }
            }
        }

        let error = error!("this game has too many states to solve").of_kind(ErrorKind::TooLarge);
        let widest = values.iter().sorted_by_key(|(_, seen)| seen.len()).rev();
        let widest = widest
            .filter(|(_, seen)| seen.len() > 1)
            .take(3)
            .map(|(name, _)| name)
            .collect_vec();
        Ok(match widest.first() {
            Some(first) => error.help(format!(
                "the most values are those of {}; cap a number where it grows, as in `let {first} = min(${first} + 1, 100)`",
                text::listed(&widest, "and")
            )),
            None => error.help("cap each number that can grow, and each exploding die: `min(d6!, 30)`"),
        })
    }
}
