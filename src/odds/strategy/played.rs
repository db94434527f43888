//! A solved game, played by its strategy, as an ordinary randomizer.
//!
//! Each draw is one gain of the game's total, and says whether it is the last. A new game follows.

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_ratio::RBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::base::number::over_common_denominator;
use crate::base::random::Generator;
use crate::base::work::Work;
use crate::markov::decisions::{Amount, Edge, Node, NodeId, Process, Solution};
use crate::markov::{Budget, Flow, FlowSolver, Scalar};
use crate::odds::{Formula, ItemSet, Measure, Pattern, Window};
use crate::randomizer::{Class, Model, Partition, Player, Rule, State, Transition};

pub struct Policy {
    pub process: Process,
    /// What was solved instead, if no strategy is sure to end the process.
    pub ending: Option<Process>,
    pub solution: Solution,
    pub start: NodeId,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Draw {
    gain: Amount,
    is_last: bool,
}

#[derive(Clone)]
pub struct PlayedGame {
    policy: Arc<Policy>,
    /// What each item is.
    draws: Arc<IndexSet<Draw, FxBuildHasher>>,
    names: Arc<Names>,
}

impl Policy {
    /// Whether a game at this node can no longer end.
    pub fn is_lost(&self, node: NodeId) -> bool {
        let ending = self.ending.as_ref().map(|it| it.node(node));
        matches!(ending, Some(Node::End(Amount::ZERO)))
    }

    fn followed(&self, node: NodeId) -> &[Edge] {
        self.solution.followed(&self.process, node)
    }

    /// The draw that a node makes, if it makes one, and the node that comes after it.
    fn draw(&self, node: NodeId) -> Option<(Draw, NodeId)> {
        let on = |gain, next| {
            (
                Draw {
                    gain,
                    is_last: false,
                },
                next,
            )
        };
        let last = |gain| {
            (
                Draw {
                    gain,
                    is_last: true,
                },
                self.start,
            )
        };
        match self.process.node(node) {
            _ if self.is_lost(node) => Some(on(Amount::ONE, node)),
            Node::End(payoff) => Some(last(payoff)),
            Node::Gain(gain) if gain != Amount::ZERO => {
                let next = self.process.edges(node)[0].to;
                let ends = matches!(self.process.node(next), Node::End(Amount::ZERO));
                Some(if ends { last(gain) } else { on(gain, next) })
            }
            _ => None,
        }
    }
}

impl PlayedGame {
    pub fn new(policy: Arc<Policy>, work: &Work) -> Result<PlayedGame> {
        let mut draws = IndexSet::default();
        let mut is_seen = vec![false; policy.process.node_count()];
        let mut pending = vec![policy.start];
        while let Some(node) = pending.pop() {
            work.spend(1)?;
            if std::mem::replace(&mut is_seen[node as usize], true) {
                continue;
            }
            match policy.draw(node) {
                Some((draw, next)) => {
                    draws.insert(draw);
                    pending.push(next);
                }
                None => pending.extend(policy.followed(node).iter().map(|edge| edge.to)),
            }
        }

        let mut names = Names::default();
        for number in 0..draws.len() {
            names.insert(&number.to_string())?;
        }
        Ok(PlayedGame {
            policy,
            draws: draws.into(),
            names: names.into(),
        })
    }

    /// Whether every game has only its last draw.
    pub fn is_one_draw(&self) -> bool {
        self.draws.iter().all(|draw| draw.is_last)
    }

    /// The sum of the gains.
    pub fn total(&self) -> Formula {
        let gain = |draw: &Draw| Some(self.policy.process.fraction(draw.gain).clone());
        Measure::Sum(self.draws.iter().map(gain).collect(), Window::ALL).into()
    }

    /// The count of the draws that pass a test, of their gain and of whether they are the last.
    pub fn count_where(&self, test: impl Fn(&RBig, bool) -> bool) -> Formula {
        let passes = |item: &Item| {
            let draw = self.draws[item.index()];
            test(self.policy.process.fraction(draw.gain), draw.is_last)
        };
        let items = ItemSet::of(self.names.items().filter(passes));
        Measure::Count(Pattern::one_of(items), Window::ALL).into()
    }

    fn item(&self, draw: Draw) -> Item {
        Item::at(
            self.draws
                .get_index_of(&draw)
                .expect("every draw has been listed"),
        )
    }

    /// The chance of each next item and the node that it leaves, from a node.
    fn next_draws<S: Scalar>(
        &self,
        from: NodeId,
        partition: &Partition,
        work: &Work,
    ) -> Result<BTreeMap<(Class, NodeId), S>> {
        let process = &self.policy.process;
        let mut nodes = IndexSet::<NodeId, FxBuildHasher>::from_iter([from]);
        let mut flow = Flow::new();
        while let Some(&node) = nodes.get_index(flow.states()) {
            work.spend(16)?;
            if self.policy.draw(node).is_some() {
                flow.push([], Some(S::one()));
                continue;
            }
            let edge = |edge: &Edge| {
                let chance = process.fraction(edge.chance);
                (
                    nodes.insert_full(edge.to).0,
                    S::either(|| chance.clone(), chance.float()),
                )
            };
            flow.push(self.policy.followed(node).iter().map(edge), None);
        }

        let budget = &mut Budget::estimate();
        let mut start = vec![S::default(); flow.states()];
        start[0] = S::one();
        let visits = FlowSolver::new(&flow, budget, work)?.visits(start, budget)?;

        let mut chances = BTreeMap::<_, S>::new();
        for (&node, chance) in nodes.iter().zip(visits).filter(|it| !it.1.is_nothing()) {
            if let Some((draw, next)) = self.policy.draw(node) {
                *chances
                    .entry((partition.class(self.item(draw)), next))
                    .or_default() += &chance;
            }
        }
        Ok(chances)
    }
}

impl Rule for PlayedGame {
    fn names(&self) -> &Arc<Names> {
        &self.names
    }

    fn play(&self, generator: Generator) -> Box<dyn Player> {
        Box::new(Walker {
            game: self.clone(),
            node: self.policy.start,
            generator,
        })
    }

    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>> {
        Ok(Box::new(PlayedModel {
            game: self,
            partition,
        }))
    }
}

/// A state is a node, or empty for the start.
struct PlayedModel<'a> {
    game: &'a PlayedGame,
    partition: Partition,
}

impl Model for PlayedModel<'_> {
    fn transitions(&self, state: &[u32], work: &Work) -> Result<Vec<Transition>> {
        let Policy {
            solution, start, ..
        } = &*self.game.policy;
        let from = state.first().copied().unwrap_or(*start);
        let (draws, chances): (Vec<_>, Vec<RBig>) = if solution.is_exact() {
            self.game
                .next_draws::<RBig>(from, &self.partition, work)?
                .into_iter()
                .unzip()
        } else {
            let floats = self
                .game
                .next_draws::<f64>(from, &self.partition, work)?
                .into_iter();
            floats
                .map(|(draw, chance)| (draw, RBig::try_from(chance).unwrap_or_default()))
                .unzip()
        };

        let transition = |((class, next), weight): ((Class, NodeId), _)| {
            let next = State::from_iter((next != *start).then_some(next));
            Transition::new(class, weight, next)
        };
        Ok(draws
            .into_iter()
            .zip(over_common_denominator(&chances).0)
            .map(transition)
            .collect())
    }
}

#[derive(Clone)]
struct Walker {
    game: PlayedGame,
    node: NodeId,
    generator: Generator,
}

impl Player for Walker {
    fn deal(&mut self, out: &mut [Item], work: &Work) -> Result<()> {
        let policy = &self.game.policy;
        for piece in out {
            (*piece, self.node) = loop {
                work.spend(1)?;
                if let Some((draw, next)) = policy.draw(self.node) {
                    break (self.game.item(draw), next);
                }
                let edges = policy.followed(self.node);
                let mut point = if edges.len() > 1 {
                    self.generator.unit()
                } else {
                    0.0
                };
                let taken = edges.iter().find(|edge| {
                    point -= policy.process.fraction(edge.chance).float();
                    point < 0.0
                });
                self.node = taken.unwrap_or(&edges[0]).to;
            };
        }
        Ok(())
    }

    fn is_between_rounds(&mut self, _: &Work) -> Result<bool> {
        Ok(true)
    }
}
