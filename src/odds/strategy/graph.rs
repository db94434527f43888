//! Every state of a game with decisions, beside what its question remembers.

use std::collections::VecDeque;

use dashu_ratio::RBig;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::sharing::Sharing;
use crate::arithmetic::Datum;
use crate::base::error::{Result, error};
use crate::base::interner::Interner;
use crate::base::limits;
use crate::base::names::Item;
use crate::base::number::Precision;
use crate::base::watch::Watch;
use crate::base::work::{Work, too_much_work};
use crate::markov::Scalar;
use crate::markov::decisions::{Amount, Edge, Node, NodeId, Process};
use crate::odds::machine::{GameEnd, MachineMemory, Problem};
use crate::odds::{Refusal, Reply, Step};
use crate::randomizer::program::{Constant, DecisionGame, Event, Moves, PackedPosition};

/// The most items that a game may give with no branch and no end of a round among them.
const MOST_TICKS: usize = 1_000_000;

type FewEdges = SmallVec<[Edge; 6]>;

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
    Playing,
    /// Something is counted on the way to another node.
    Tick(Tick, NodeId),
    /// One of the graph's `ends`.
    Ended(usize),
    /// A chance with so many edges, which were found as soon as it was reached.
    Passed(usize),
}

pub struct Playing {
    pub position: PackedPosition,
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
    pub const PASSED: u32 = 4;
}

pub struct Graph<'a> {
    pub game: &'a DecisionGame<'a>,
    pub scoring: Scoring<'a>,
    pub process: Process,
    pub start: NodeId,
    pub moves: Moves<'a>,
    states: Interner,
    sharing: Sharing,
    /// The edges of the passed chances that are not yet in the process, in order.
    passed_edges: VecDeque<Edge>,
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

    /// The steps that the question allows.
    pub fn within(&self) -> Option<u64> {
        self.problem()?.drawing.within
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
            moves: Moves::of(game),
            states: Interner::default(),
            sharing: Sharing::of(game),
            passed_edges: VecDeque::new(),
            memories: blank.into_iter().collect(),
            ends: IndexSet::default(),
            words: Vec::new(),
            work,
        };
        loop {
            match graph.fill() {
                Ok(()) => break,
                Err(refusal) if refusal.is_too_large() && game.deepen() => {
                    (graph.process, graph.states, graph.passed_edges) = Default::default();
                    graph.moves = Moves::of(game);
                }
                Err(refusal) if refusal.is_too_large() => {
                    return Err(graph.too_large(work)?.into());
                }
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

    pub fn state_count(&self) -> usize {
        self.states.count()
    }

    /// A game that has not begun.
    pub fn new_game(&mut self) -> Playing {
        Playing {
            position: self.moves.packer.start(),
            memory: 0,
            steps: 0,
        }
    }

    /// What a node is. If it is a game in play, `playing` becomes that game.
    #[inline]
    pub fn state(&mut self, node: NodeId, playing: &mut Playing) -> State {
        self.states.read(node, &mut self.words);
        match self.words[..] {
            [tag::PLAYING, memory, steps, ref position @ ..] => {
                (playing.memory, playing.steps) = (memory, steps);
                self.moves.packer.decode(position, &mut playing.position);
                State::Playing
            }
            [tag::ITEM, item, next] => State::Tick(Tick::Item(Item(item)), next),
            [tag::ROUND_END, next] => State::Tick(Tick::RoundEnd, next),
            [tag::ENDED, end] => State::Ended(end as usize),
            [tag::PASSED, edges] => State::Passed(edges as usize),
            _ => unreachable!("every state has one of these forms"),
        }
    }

    fn fill(&mut self) -> Reply<()> {
        let mut games = [self.new_game(), self.new_game(), self.new_game()];
        self.start = self.successor(&mut games[0], None)?;

        let mut edges = Vec::new();
        while self.process.node_count() < self.states.count() {
            let count = self.process.node_count();
            if count.is_multiple_of(1 << 12) {
                self.work.progress(count as u64, None)?;
            }
            if self.states.count() > limits::DECISION_NODES || self.bytes() > limits::DECISION_BYTES
            {
                return Err(too_much_work().into());
            }

            let node = self.expand(count as NodeId, &mut games, &mut edges)?;
            self.process.push(node, edges.drain(..));
        }
        Ok(())
    }

    /// About how much memory it takes, apart from what the limit on nodes bounds.
    fn bytes(&self) -> usize {
        let values = self.moves.packer.bytes() + 100 * self.memories.len();
        let edges = self.process.edge_count() + self.passed_edges.len();
        self.states.bytes() + size_of::<Edge>() * edges + values
    }

    /// Finds what a node is, and adds its edges. The games are room to work in.
    fn expand(
        &mut self,
        node: NodeId,
        [playing, next, spare]: &mut [Playing; 3],
        edges: &mut Vec<Edge>,
    ) -> Reply<Node> {
        let certain = |to| Edge {
            to,
            chance: Amount::ONE,
        };
        match self.state(node, playing) {
            State::Playing => {}
            State::Passed(count) => {
                edges.extend(self.passed_edges.drain(..count));
                return Ok(Node::Chance);
            }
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
        }

        let address = playing.position.address;
        if self.game.is_between_rounds(address) {
            edges.push(certain(self.successor(playing, None)?));
        } else if self.game.is_decision(address) {
            self.each_way(playing, next, Some(spare), |edge| edges.push(edge))?;
            return Ok(Node::Choice);
        } else {
            edges.extend_from_slice(&self.chance_edges(playing, next)?);
        }
        Ok(Node::Chance)
    }

    /// Gives `visit` the edge for each way on from a branch.
    #[inline]
    fn each_way(
        &mut self,
        playing: &Playing,
        next: &mut Playing,
        mut spare: Option<&mut Playing>,
        mut visit: impl FnMut(Edge),
    ) -> Result<()> {
        let amount = |chance| self.process.amount(chance);
        let ways = self.moves.branch(&playing.position, self.work, amount)?;
        self.work.spend(ways.len())?;
        self.sharing.note_ways(playing.position.address, ways.len());

        for &(chance, ref change) in ways.iter() {
            change.lead(&playing.position, &mut next.position);
            (next.memory, next.steps) = (playing.memory, playing.steps);
            let to = self.successor(next, spare.as_deref_mut())?;
            visit(Edge { to, chance });
        }
        Ok(())
    }

    /// The edges of a chance, sorted, with one for all the ways that lead to the same node.
    #[inline]
    fn chance_edges(&mut self, playing: &Playing, next: &mut Playing) -> Result<FewEdges> {
        let mut edges = FewEdges::new();
        self.each_way(playing, next, None, |edge| edges.push(edge))?;
        edges.sort_unstable_by_key(|edge| edge.to);
        for parallel in edges.chunk_by_mut(|one, other| one.to == other.to) {
            if parallel.len() > 1 {
                let chances = parallel.iter().map(|it| self.process.fraction(it.chance));
                parallel[0].chance = self.process.amount(RBig::sum(chances));
            }
        }
        edges.dedup_by_key(|edge| edge.to);
        Ok(edges)
    }

    /// Runs a game on to its next node, and numbers that and the ticks on the way. After a
    /// decision there is a `spare` game, in which to play out a chance that follows.
    fn successor(&mut self, playing: &mut Playing, spare: Option<&mut Playing>) -> Result<NodeId> {
        let mut ticks = Vec::new();
        let end = 'running: loop {
            limits::check("this round", ticks.len(), MOST_TICKS, "items")?;
            match self.moves.advance(&mut playing.position, self.work)? {
                Event::Branch => break None,
                Event::Finished(value) => break Some(self.result(&value, &playing.position)?),
                Event::RoundEnd => break self.count(Tick::RoundEnd, playing, &mut ticks)?,
                Event::Items(items) => {
                    for item in items {
                        if let Some(end) = self.count(Tick::Item(item), playing, &mut ticks)? {
                            break 'running Some(end);
                        }
                    }
                }
            }
        };

        let last = match end {
            Some(end) => (self.states).number(&[tag::ENDED, self.ends.insert_full(end).0 as u32]),
            None if let Some(spare) = spare => self.number_after_decision(playing, spare)?,
            None => self.number(playing),
        };
        Ok(ticks.into_iter().rfold(last, |next, tick| match tick {
            Tick::Item(item) => self.states.number(&[tag::ITEM, item.0, next]),
            Tick::RoundEnd => self.states.number(&[tag::ROUND_END, next]),
        }))
    }

    fn number_after_decision(&mut self, playing: &Playing, spare: &mut Playing) -> Result<NodeId> {
        let address = playing.position.address;
        if self.sharing.trusts_next(address) {
            let edges = self.chance_edges(playing, spare)?;
            self.passed_edges.extend(edges.iter());
            return Ok(self.states.append(&[tag::PASSED, edges.len() as u32]));
        }
        let known = self.states.count();
        let node = self.number(playing);
        if (node as usize) < known {
            self.sharing.note_repeat(address);
        }
        Ok(node)
    }

    /// The search is breadth first, so the states of one turn are met together.
    fn number(&mut self, playing: &Playing) -> NodeId {
        let packer = &self.moves.packer;
        self.words.clear();
        self.words
            .extend([tag::PLAYING, playing.memory, playing.steps]);
        packer.encode(&playing.position, &mut self.words);
        let turn = packer.turn(&playing.position) + playing.steps as usize;
        self.states.number_in(turn, &self.words)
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

    fn result(&mut self, value: &Constant, position: &PackedPosition) -> Result<GameEnd> {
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
        let machine = &self.moves.packer.unpack(position)?.machine;
        Err(machine.fault(program, error))
    }
}
