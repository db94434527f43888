//! Every state of a game with decisions, beside what its question remembers.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::states::States;
use crate::arithmetic::Datum;
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::names::Item;
use crate::base::number::Precision;
use crate::base::watch::Watch;
use crate::base::work::{Work, too_much_work};
use crate::base::{limits, text};
use crate::markov::decisions::{Amount, Edge, Node, NodeId, Process};
use crate::odds::machine::{GameEnd, MachineMemory, Problem};
use crate::odds::{Refusal, Reply, Step};
use crate::randomizer::program::{Constant, DecisionGame, Event, FeatureKind, Position};

/// The most items that a game may give with no branch and no end of a round among them.
const MOST_TICKS: usize = 1_000_000;
/// The states that are looked at in order to say why there are too many.
const SAMPLED_STATES: usize = 20_000;

/// What a game's total is.
pub enum Scoring<'a> {
    /// A trial's value, which must be true or false.
    Truth,
    /// A trial's value, which must be a number.
    Number,
    /// What the question comes to when drawing stops.
    Judged(Problem<'a>),
    /// What each class of item adds.
    Costs(Problem<'a>, Vec<RBig>),
    /// The number of steps.
    Steps(Problem<'a>),
}

/// A node of the process.
pub enum State {
    /// At a branch, or between two rounds.
    Playing(Playing),
    /// Something is counted on the way to another node.
    Tick(Tick, NodeId),
    /// One of the graph's `ends`.
    Ended(usize),
}

#[derive(Clone)]
pub struct Playing {
    pub position: Position,
    /// One of the graph's `memories`.
    memory: u32,
    /// The steps so far, if the question has a `within`.
    pub steps: u32,
}

#[derive(Clone, Copy)]
pub enum Tick {
    Item(Item),
    RoundEnd,
}

/// The first word of a state.
mod tag {
    pub const PLAYING: u32 = 0;
    pub const ITEM: u32 = 1;
    pub const ROUND_END: u32 = 2;
    pub const ENDED: u32 = 3;
}

pub struct Graph<'a> {
    pub game: &'a DecisionGame<'a>,
    pub scoring: Scoring<'a>,
    pub process: Process,
    pub start: NodeId,
    states: States,
    memories: IndexSet<MachineMemory, FxBuildHasher>,
    ends: IndexSet<GameEnd, FxBuildHasher>,
    words: Vec<u32>,
    work: &'a Work<'a>,
}

impl<'a> Scoring<'a> {
    pub fn problem(&self) -> Option<&Problem<'a>> {
        match self {
            Scoring::Truth | Scoring::Number => None,
            Scoring::Judged(problem) | Scoring::Costs(problem, _) | Scoring::Steps(problem) => {
                Some(problem)
            }
        }
    }

    fn gain(&self, tick: Tick) -> RBig {
        match (self, tick) {
            (Scoring::Costs(problem, costs), Tick::Item(item)) => {
                costs[problem.machine.partition.class(item).index()].clone()
            }
            (Scoring::Steps(problem), _) if tick.is_step_of(problem) => RBig::ONE,
            _ => RBig::ZERO,
        }
    }
}

impl Tick {
    fn is_step_of(self, problem: &Problem) -> bool {
        matches!(
            (self, problem.drawing.step()),
            (Tick::Item(_), Step::Draw) | (Tick::RoundEnd, Step::Round)
        )
    }
}

impl<'a> Graph<'a> {
    pub fn explore(
        game: &'a DecisionGame<'a>,
        scoring: Scoring<'a>,
        work: &'a Work,
    ) -> Reply<Graph<'a>> {
        let blank = scoring.problem().map(|problem| problem.machine.blank());
        let mut graph = Graph {
            game,
            scoring,
            process: Process::default(),
            start: 0,
            states: States::default(),
            memories: blank.into_iter().collect(),
            ends: IndexSet::default(),
            words: Vec::new(),
            work,
        };
        loop {
            match graph.fill() {
                Ok(()) => break,
                Err(refusal) if refusal.is_too_large() && game.deepen() => {
                    (graph.process, graph.states) = Default::default();
                }
                Err(refusal) if refusal.is_too_large() => return Err(graph.too_large()?.into()),
                Err(refusal) => return Err(refusal),
            }
        }
        graph.states.close();
        Ok(graph)
    }

    pub fn precision(&self) -> Precision {
        let of_ends = self.ends.iter().filter_map(|end| match end {
            GameEnd::Value(value) => Some(value.precision()),
            _ => None,
        });
        let of_question = self.scoring.problem().map(|it| it.machine.precision());
        of_ends
            .chain(of_question)
            .fold(self.game.precision(), Precision::max)
    }

    pub fn state(&self, node: NodeId) -> Result<State> {
        Ok(match self.states.words(node)[..] {
            [tag::PLAYING, memory, steps, ref position @ ..] => State::Playing(Playing {
                position: self.game.decode(position)?,
                memory,
                steps,
            }),
            [tag::ITEM, item, next] => State::Tick(Tick::Item(Item::at(item as usize)), next),
            [tag::ROUND_END, next] => State::Tick(Tick::RoundEnd, next),
            [tag::ENDED, end] => State::Ended(end as usize),
            _ => unreachable!("every state has one of these forms"),
        })
    }

    fn fill(&mut self) -> Reply<()> {
        let position = self.game.start();
        self.start = self.successor(Playing {
            position,
            memory: 0,
            steps: 0,
        })?;

        let mut edges = Vec::new();
        while self.process.node_count() < self.states.len() {
            let count = self.process.node_count();
            if count.is_multiple_of(1 << 12) {
                self.work.progress(count as u64, None)?;
            }
            if self.states.len() > limits::DECISION_NODES
                || self.states.bytes() + 8 * self.process.edge_count() + 100 * self.memories.len()
                    > limits::DECISION_BYTES
            {
                return Err(too_much_work().into());
            }

            let node = self.expand(count as NodeId, &mut edges)?;
            self.process.push(node, edges.drain(..));
        }
        Ok(())
    }

    /// Finds what a node is, and adds its edges.
    fn expand(&mut self, node: NodeId, edges: &mut Vec<Edge>) -> Reply<Node> {
        let certain = |to| Edge {
            to,
            chance: Amount::ONE,
        };
        let playing = match self.state(node)? {
            State::Playing(playing) => playing,
            State::Tick(tick, next) => {
                edges.push(certain(next));
                return Ok(Node::Gain(self.process.amount(self.scoring.gain(tick))));
            }
            State::Ended(end) => {
                return match &self.ends[end] {
                    GameEnd::Value(value) => {
                        Ok(Node::End(self.process.amount(value.to_fraction())))
                    }
                    GameEnd::Never => Ok(Node::Never),
                    GameEnd::NoValue | GameEnd::Rejected => Err(Refusal::NoValue),
                };
            }
        };

        let (game, work) = (self.game, self.work);
        if game.is_between_rounds(&playing.position) {
            edges.push(certain(self.successor(playing)?));
            return Ok(Node::Chance);
        }
        if let Some(options) = game.options(&playing.position)? {
            for option in options.iter() {
                let position = game.choose(&playing.position, option, work)?;
                edges.push(certain(self.successor(Playing {
                    position,
                    ..playing
                })?));
            }
            return Ok(Node::Choice);
        }

        let mut chances = BTreeMap::<NodeId, RBig>::new();
        game.branch(&playing.position, work, |chance, position| {
            *chances
                .entry(self.successor(Playing {
                    position,
                    ..playing
                })?)
                .or_default() += chance;
            Ok(())
        })?;
        edges.extend(chances.into_iter().map(|(to, chance)| Edge {
            to,
            chance: self.process.amount(chance),
        }));
        Ok(Node::Chance)
    }

    /// Runs a game on to its next node, and numbers that and the ticks on the way.
    fn successor(&mut self, mut playing: Playing) -> Result<NodeId> {
        let mut ticks = Vec::new();
        let end = 'running: loop {
            limits::check("this round", ticks.len(), MOST_TICKS, "items")?;
            match self.game.advance(&mut playing.position, self.work)? {
                Event::Branch => break None,
                Event::Finished(value) => break Some(self.result(&value, &playing.position)?),
                Event::RoundEnd => break self.count(Tick::RoundEnd, &mut playing, &mut ticks)?,
                Event::Items(items) => {
                    for item in items {
                        if let Some(end) = self.count(Tick::Item(item), &mut playing, &mut ticks)? {
                            break 'running Some(end);
                        }
                    }
                }
            }
        };

        self.words.clear();
        match end {
            Some(end) => self
                .words
                .extend([tag::ENDED, self.ends.insert_full(end).0 as u32]),
            None => {
                self.words
                    .extend([tag::PLAYING, playing.memory, playing.steps]);
                self.game
                    .encode(&playing.position, &mut self.words, self.work)?;
            }
        }
        let last = self.states.number(&self.words);
        Ok(ticks.into_iter().rfold(last, |next, tick| match tick {
            Tick::Item(item) => self.states.number(&[tag::ITEM, item.index() as u32, next]),
            Tick::RoundEnd => self.states.number(&[tag::ROUND_END, next]),
        }))
    }

    /// Lets the question see a tick. Gives how the game ends, if it does so there.
    fn count(
        &mut self,
        tick: Tick,
        playing: &mut Playing,
        ticks: &mut Vec<Tick>,
    ) -> Result<Option<GameEnd>> {
        let problem = self.scoring.problem().expect("only a rule gives items");
        let Problem {
            machine, drawing, ..
        } = problem;
        if let Tick::Item(item) = tick {
            let mut memory = self.memories[playing.memory as usize].clone();
            machine.read(&mut memory, machine.partition.class(item))?;
            playing.memory = self.memories.insert_full(memory).0 as u32;
        } else if !tick.is_step_of(problem) {
            return Ok(None);
        }
        ticks.push(tick);

        let memory = &self.memories[playing.memory as usize];
        if tick.is_step_of(problem) {
            playing.steps += u32::from(drawing.within.is_some());
            if drawing.within == Some(playing.steps.into()) || machine.stops(memory)? {
                return machine.judge(memory).map(Some);
            }
        }
        Ok(machine.inevitable_end(memory))
    }

    fn result(&self, value: &Constant, position: &Position) -> Result<GameEnd> {
        let program = self.game.program();
        let wanted = match (&self.scoring, value) {
            (Scoring::Truth, Datum::Bool(_))
            | (Scoring::Number, Datum::Bool(_) | Datum::Number(_)) => {
                return value.number("a mean", &*program.texts).map(GameEnd::Value);
            }
            (Scoring::Truth, _) => "true or false; for its mean, ask for its `distribution`",
            _ => "a number, so that it has a mean",
        };
        let error = error!(
            "this can be {}, and it must be {wanted}",
            value.brief(&*program.texts)
        );
        Err(position.machine.fault(program, error))
    }

    /// The error for too many states, which names the variables with the most values.
    fn too_large(&self) -> Result<Error> {
        let mut values = BTreeMap::<String, FxHashSet<Option<Constant>>>::new();
        let stride = self.states.len().div_ceil(SAMPLED_STATES).max(1);
        for node in (0..self.states.len()).step_by(stride) {
            if let State::Playing(Playing { position, .. }) = self.state(node as NodeId)? {
                let features = self.game.features(position.machine.address).into_iter();
                let seen = features.zip(self.game.observe(&position, self.work)?);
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
