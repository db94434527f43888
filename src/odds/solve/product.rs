//! The one chain of a question: the randomizer's model run beside the question's machine.

use std::ops::Range;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::start;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::work::{Work, obstacle};
use crate::markov::{Budget, Scalar};
use crate::odds::chain::{Chain, Row, StateId};
use crate::odds::machine::{GameEnd, MachineMemory, Problem, QuestionMachine};

use crate::odds::{Drawing, Reply, Step};
use crate::randomizer::Class;

const MIB: usize = 1 << 20;
/// A walk drops the states that it has left behind once the chain reaches the first size, and gives
/// up once it has built the second in all.
const CROWDED_BYTES: usize = 48 * MIB;
const MOST_BYTES_MADE: usize = 512 * MIB;
const VERTEX_BYTES: usize = 40;
const LINK_BYTES: usize = 24;
const READING_BYTES: usize = 24;
const FACTS_BYTES: usize = 64;
/// The work of making one link.
const LINK_WORK: usize = 16;

/// A state of the product, numbered as it is met.
pub type VertexId = usize;
/// A way for a game to end, numbered as it is met.
pub type EndId = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Vertex {
    state: StateId,
    memory: u32,
    /// The rounds that are over, if they are counted.
    rounds: u32,
}

/// One draw from a vertex. The links of a vertex are in the order of its row's edges.
#[derive(Clone, Copy)]
pub struct VertexLink {
    pub to: LinkTarget,
    pub chance: f64,
}

#[derive(Clone, Copy)]
pub enum LinkTarget {
    Vertex(u32),
    End(u32),
}

/// What has been found out about a memory.
struct MemoryFacts {
    /// The end that it is sure to come to, however drawing goes on.
    inevitable_end: Option<u32>,
    stops: Option<bool>,
    /// Its end if drawing stops now.
    judged: Option<u32>,
    /// With this many draws left, or more, its end is known to be open.
    open_with: u64,
}

/// The part of the product that has been explored so far.
pub struct Product<'a> {
    pub drawing: &'a Drawing<'a>,
    pub machine: &'a QuestionMachine,
    pub work: &'a Work<'a>,
    /// If set, the vertices count rounds, and games end after this many.
    pub round_limit: Option<u64>,
    step: Step,
    chain: Chain<'a>,
    memories: IndexSet<MachineMemory, FxBuildHasher>,
    facts: Vec<MemoryFacts>,
    readings: FxHashMap<(u32, Class), u32>,
    vertices: IndexSet<Vertex, FxBuildHasher>,
    /// Where each vertex's links are. It is empty until they are made.
    spans: Vec<Range<u32>>,
    links: Vec<VertexLink>,
    pub ends: IndexSet<GameEnd, FxBuildHasher>,
    bytes: usize,
    bytes_forgotten: usize,
}

impl<'a> Product<'a> {
    pub fn new(problem: &'a Problem) -> Result<Product<'a>> {
        let partition = problem.machine.partition.clone();
        let chain = match &problem.machine.tally {
            Some((tally, tallier)) => {
                let model = tallier.model(problem.drawing.rule, tally.clone())?;
                Chain::of(model, partition, problem.work)
            }
            None => Chain::new(problem.drawing.rule, partition, problem.work)?,
        };
        Ok(Product::with_chain(problem, chain))
    }

    /// One in which `chain` stands in for the model of the problem's rule.
    pub fn with_chain(problem: &'a Problem, chain: Chain<'a>) -> Product<'a> {
        Product {
            drawing: problem.drawing,
            machine: &problem.machine,
            work: problem.work,
            round_limit: None,
            step: problem.drawing.step(),
            chain,
            memories: IndexSet::default(),
            facts: Vec::new(),
            readings: FxHashMap::default(),
            vertices: IndexSet::default(),
            spans: Vec::new(),
            links: Vec::new(),
            ends: IndexSet::default(),
            bytes: 0,
            bytes_forgotten: 0,
        }
    }

    /// The vertices at which games start, with their chances.
    pub fn start<S: Scalar>(&mut self, budget: &mut Budget) -> Reply<Vec<(VertexId, S)>> {
        let belief = start::belief(self.drawing, &mut self.chain, budget)?;
        let memory = self.number_memory(self.machine.blank())?;

        let place = |(state, chance)| {
            let vertex = Vertex {
                state,
                memory,
                rounds: 0,
            };
            (self.number_vertex(vertex) as usize, chance)
        };
        Ok(belief.0.into_iter().map(place).collect())
    }

    /// The vertex of a game that is in the model's first state after these draws.
    pub fn restarted_after(&mut self, draws: impl Iterator<Item = Class>) -> Result<VertexId> {
        let mut memory = self.machine.blank();
        for class in draws {
            self.machine.read(&mut memory, class)?;
        }
        let vertex = Vertex {
            state: StateId::START,
            memory: self.number_memory(memory)?,
            rounds: 0,
        };
        Ok(self.number_vertex(vertex) as usize)
    }

    /// The number of vertices met so far.
    pub fn vertices(&self) -> usize {
        self.vertices.len()
    }

    /// Whether the fractions on the way to those vertices are too long for an exact answer.
    pub fn is_past_exact(&self) -> bool {
        self.chain.is_past_exact()
    }

    /// The model's transitions from a vertex.
    pub fn row(&mut self, vertex: VertexId) -> Result<Rc<Row>> {
        self.chain.row(self.vertices[vertex].state)
    }

    /// Whether a game at this vertex has finished one step and not begun the next.
    pub fn is_between_steps(&self, vertex: VertexId) -> bool {
        self.ends_step(self.vertices[vertex].state)
    }

    fn ends_step(&self, state: StateId) -> bool {
        self.step == Step::Draw || self.chain.is_between_rounds(state)
    }

    #[inline]
    pub fn links(&mut self, vertex: VertexId) -> Result<&[VertexLink]> {
        if self.spans[vertex].is_empty() {
            self.make_links(vertex)?;
        }
        let span = &self.spans[vertex];
        Ok(&self.links[span.start as usize..span.end as usize])
    }

    /// Finds every vertex that games can reach, and says whether they took at most so much room.
    pub fn explore(&mut self, most_bytes: Option<usize>) -> Result<bool> {
        let mut vertex = 0;
        while vertex < self.vertices() {
            if most_bytes.is_some_and(|most| self.bytes > most) {
                return Ok(false);
            }
            self.links(vertex)?;
            vertex += 1;
        }
        Ok(true)
    }

    /// How many draws it takes to reach the last vertex that has been met, if they were explored.
    pub fn depth(&self) -> usize {
        let mut depths = vec![None; self.vertices()];
        for (vertex, span) in self.spans.iter().enumerate() {
            let depth = *depths[vertex].get_or_insert(0);
            for link in &self.links[span.start as usize..span.end as usize] {
                if let LinkTarget::Vertex(to) = link.to {
                    depths[to as usize].get_or_insert(depth + 1);
                }
            }
        }
        depths.pop().flatten().unwrap_or(0)
    }

    #[cold]
    fn make_links(&mut self, vertex: VertexId) -> Result<()> {
        let from = self.vertices[vertex];
        let row = self.chain.row(from.state)?;
        self.work.spend(row.edges.len() * LINK_WORK)?;
        self.take_room(row.edges.len() * LINK_BYTES)?;

        let first = self.links.len() as u32;
        for edge in &row.edges {
            let memory = self.read(from.memory, edge.class)?;
            let to = self.destination(Vertex {
                state: edge.to,
                memory,
                ..from
            })?;
            let chance = edge.chance;
            self.links.push(VertexLink { to, chance });
        }
        self.spans[vertex] = first..self.links.len() as u32;
        Ok(())
    }

    /// Where a game goes that has just drawn its way here.
    fn destination(&mut self, mut vertex: Vertex) -> Result<LinkTarget> {
        if let Some(end) = self.facts[vertex.memory as usize].inevitable_end {
            return Ok(LinkTarget::End(end));
        }
        if self.ends_step(vertex.state) {
            vertex.rounds += u32::from(self.round_limit.is_some());
            if self.round_limit == Some(vertex.rounds.into()) || self.stops(vertex.memory)? {
                return self.judge_memory(vertex.memory).map(LinkTarget::End);
            }
        }
        Ok(LinkTarget::Vertex(self.number_vertex(vertex)))
    }

    fn stops(&mut self, memory: u32) -> Result<bool> {
        let known = &mut self.facts[memory as usize].stops;
        match *known {
            Some(stops) => Ok(stops),
            None => Ok(*known.insert(self.machine.stops(&self.memories[memory as usize])?)),
        }
    }

    /// Whether `given` holds at this vertex.
    pub fn counts(&self, vertex: VertexId) -> Result<bool> {
        self.machine
            .counts(&self.memories[self.vertices[vertex].memory as usize])
    }

    /// How a game ends that stops at this vertex.
    pub fn judge(&mut self, vertex: VertexId) -> Result<EndId> {
        Ok(self.judge_memory(self.vertices[vertex].memory)? as usize)
    }

    fn judge_memory(&mut self, memory: u32) -> Result<u32> {
        if let Some(end) = self.facts[memory as usize].judged {
            return Ok(end);
        }
        let end = self.number_end(self.machine.judge(&self.memories[memory as usize])?);
        self.facts[memory as usize].judged = Some(end);
        Ok(end)
    }

    /// How a game at this vertex ends, if `left` more draws are too few to change that.
    #[inline]
    pub fn settled(&mut self, vertex: VertexId, left: u64) -> Option<EndId> {
        let memory = self.vertices[vertex].memory as usize;
        if left >= self.facts[memory].open_with {
            return None;
        }

        // Trying half first spares most memories a test at every draw.
        let mut settled = None;
        for left in [left / 2, left] {
            settled = self.machine.settled(&self.memories[memory], left);
            if settled.is_none() {
                self.facts[memory].open_with = left;
                break;
            }
        }
        settled.map(|end| self.number_end(end) as usize)
    }

    fn read(&mut self, memory: u32, class: Class) -> Result<u32> {
        if let Some(&next) = self.readings.get(&(memory, class)) {
            return Ok(next);
        }
        let mut next = self.memories[memory as usize].clone();
        self.machine.read(&mut next, class)?;

        let next = self.number_memory(next)?;
        self.readings.insert((memory, class), next);
        self.take_room(READING_BYTES)?;
        Ok(next)
    }

    fn number_memory(&mut self, memory: MachineMemory) -> Result<u32> {
        let (number, is_new) = self.memories.insert_full(memory);
        if is_new {
            let memory = &self.memories[number];
            let bytes = memory.bytes() + FACTS_BYTES;
            let inevitable_end = self.machine.inevitable_end(memory);
            let inevitable_end = inevitable_end.map(|end| self.number_end(end));
            self.facts.push(MemoryFacts {
                inevitable_end,
                stops: None,
                judged: None,
                open_with: u64::MAX,
            });
            self.take_room(bytes)?;
        }
        Ok(number as u32)
    }

    fn number_vertex(&mut self, vertex: Vertex) -> u32 {
        let (number, is_new) = self.vertices.insert_full(vertex);
        if is_new {
            self.spans.push(0..0);
            self.bytes += VERTEX_BYTES;
        }
        number as u32
    }

    pub fn number_end(&mut self, end: GameEnd) -> u32 {
        self.ends.insert_full(end).0 as u32
    }

    fn take_room(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        if self.bytes > limits::CHAIN_BYTES || self.bytes + self.bytes_forgotten > MOST_BYTES_MADE {
            let cause = "this question has too much to remember of the draws";
            let remedy = "name fewer items, or compare with numbers and not with other measures";
            return Err(obstacle(cause, remedy));
        }
        Ok(())
    }

    /// Whether a walk that is at only so many vertices should [`forget`](Self::forget) the rest.
    pub fn is_crowded(&self, occupied: usize) -> bool {
        self.bytes > CROWDED_BYTES && occupied < self.vertices() / 4
    }

    /// Drops every vertex but those in `kept`, which are renumbered.
    pub fn forget(&mut self, kept: &mut [VertexId]) -> Result<()> {
        let vertices = std::mem::take(&mut self.vertices);
        let memories = std::mem::take(&mut self.memories);
        self.facts.clear();
        self.readings.clear();
        self.spans.clear();
        self.links.clear();
        self.bytes_forgotten += std::mem::take(&mut self.bytes);

        let mut survivors: Vec<Vertex> = kept.iter().map(|&vertex| vertices[vertex]).collect();
        if self.chain.is_crowded() {
            self.chain
                .forget(survivors.iter_mut().map(|vertex| &mut vertex.state));
        }
        for (number, vertex) in kept.iter_mut().zip(survivors) {
            let memory = self.number_memory(memories[vertex.memory as usize].clone())?;
            *number = self.number_vertex(Vertex { memory, ..vertex }) as usize;
        }
        Ok(())
    }
}
