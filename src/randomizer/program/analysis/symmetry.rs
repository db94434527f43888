//! Which values of a program are interchangeable.
//!
//! Values that can flow into one slot, or be compared with each other, are of one [`Domain`]. If
//! the program only moves them about, tests them and gives them, then those that it picks equally
//! often and that pass the same tests form a cohort. To swap two members of a cohort everywhere in
//! a game changes nothing but the names in its future. Ip and Dill (1996) call these scalarsets.
//!
//! If it never compares two of them either, one member can stand for all the others at once. Then
//! it does not matter where in the program each is written.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;
use std::iter::zip;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::bounds::Bounds;
use super::data_flow::{Liveness, Test, discards};
use super::demand::{Demands, Order};
use crate::arithmetic::{
    Comparison, Datum, Operation, Operator, PureFunction, RandomFunction, RandomOperation, Real,
};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::randomizer::Shape;
use crate::randomizer::program::{Address, Constant, Instruction, Operand, Program, Slot};

/// The most values from one source that are sorted into cohorts.
const MOST_VALUES: usize = 100_000;
/// The most that a domain's values, times the tests and sources that split them, may come to.
const MOST_WORK: usize = 4_000_000;

/// The interchangeable values among those that can meet. Any other value stands for itself.
#[derive(Clone, Default)]
pub struct Domain {
    /// Each has at least two members, in rising order.
    pub cohorts: Vec<Vec<Constant>>,
    cohort_of: FxHashMap<Constant, usize>,
    /// Whether it matters which of the values in a game are equal to each other.
    pub has_identity: bool,
}

impl Domain {
    fn new(cohorts: Vec<Vec<Constant>>, has_identity: bool) -> Domain {
        let mut cohort_of = FxHashMap::default();
        for (cohort, members) in cohorts.iter().enumerate() {
            cohort_of.extend(members.iter().map(|member| (member.clone(), cohort)));
        }
        Domain {
            cohorts,
            cohort_of,
            has_identity,
        }
    }

    pub fn cohort(&self, value: &Constant) -> Option<usize> {
        match value {
            Datum::List(_) => None,
            scalar => self.cohort_of.get(scalar).copied(),
        }
    }

    /// The same, with only those values together whose keys are equal.
    pub fn split<'a, K: Eq + Hash>(&'a self, key: impl FnMut(&'a Constant) -> K) -> Domain {
        Domain::new(split(&self.cohorts, key), self.has_identity)
    }
}

fn split<'a, K: Eq + Hash>(
    cohorts: &'a [Vec<Constant>],
    mut key: impl FnMut(&'a Constant) -> K,
) -> Vec<Vec<Constant>> {
    let mut parts = IndexMap::<_, Vec<Constant>, FxBuildHasher>::default();
    for (cohort, members) in cohorts.iter().enumerate() {
        for member in members {
            let part = parts.entry((cohort, key(member))).or_default();
            part.push(member.clone());
        }
    }
    parts.into_values().filter(|part| part.len() > 1).collect()
}

/// A program's domains, as far as they have cohorts. Each goes by its place among them.
#[derive(Default)]
pub struct Symmetry {
    pub domains: Vec<Domain>,
    /// The domain of what is given.
    pub given: Option<usize>,
    /// The same domain for one who tells equal values from unequal ones, as a tally does.
    pub given_with_identity: Domain,
    of_slots: FxHashMap<(Address, Slot), usize>,
}

impl Symmetry {
    pub fn of(
        program: &Program,
        liveness: &Liveness,
        demands: &Demands,
        operands: &[Vec<Bounds>],
        watch: &dyn Watch,
    ) -> Result<Symmetry> {
        let addresses = 0..program.instructions.len();
        let mut flows = Flows::new(program, liveness, demands, operands);
        addresses.clone().for_each(|address| flows.follow(address));

        let mut by_root = BTreeMap::<Node, Vec<Fact>>::new();
        for (node, fact) in std::mem::take(&mut flows.facts) {
            by_root.entry(flows.root(node)).or_default().push(fact);
        }
        let of_given = by_root.get(&flows.root(GIVEN));
        let given_with_identity = of_given.and_then(|facts| flows.domain(facts, true));

        let mut domains = IndexMap::<Node, Domain, FxBuildHasher>::default();
        for (root, facts) in by_root {
            watch.poll()?;
            let has_identity = facts.iter().any(|fact| matches!(fact, Fact::Identity));
            domains.extend(
                flows
                    .domain(&facts, has_identity)
                    .map(|domain| (root, domain)),
            );
        }

        let mut of_slots = FxHashMap::default();
        for address in addresses {
            for (node, &slot) in zip(flows.first_nodes[address].., liveness.at(address)) {
                let domain = domains.get_index_of(&flows.root(node));
                of_slots.extend(domain.map(|domain| ((address, slot), domain)));
            }
        }
        Ok(Symmetry {
            given: domains.get_index_of(&flows.root(GIVEN)),
            given_with_identity: given_with_identity.unwrap_or_default(),
            domains: domains.into_values().collect(),
            of_slots,
        })
    }

    /// The domain of what is in a slot on reaching an instruction.
    pub fn domain(&self, address: Address, slot: Slot) -> Option<usize> {
        self.of_slots.get(&(address, slot)).copied()
    }
}

/// A place where values may be: a live slot at an address, a constant, or the output.
type Node = usize;
const GIVEN: Node = 0;

/// Something that is known of a domain.
enum Fact<'a> {
    /// This constant is among its values, and so much of its order is read.
    Written(&'a Constant, Order),
    /// The same, where it is only moved, and compared with nothing.
    Moved(&'a Constant, Order),
    /// This instruction makes some of its values.
    Made(Address),
    Tested(Test<'a>),
    /// Two of its values are compared.
    Identity,
    /// A value is used in a way that may tell it from every other.
    Opaque,
}

/// What an instruction does with the values in one of its operands.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// They may be in its result.
    Carried,
    /// It asks only if they equal those in the other operand.
    Compared,
    Given,
    /// It does not look at them.
    Unread,
    Other,
}

/// The nodes between which values flow, as disjoint sets.
struct Flows<'a> {
    program: &'a Program,
    liveness: &'a Liveness,
    demands: &'a Demands<'a>,
    operands: &'a [Vec<Bounds>],
    /// The node of the first live slot at each address. Those of the others follow it.
    first_nodes: Vec<Node>,
    parents: Vec<Node>,
    facts: Vec<(Node, Fact<'a>)>,
}

impl<'a> Flows<'a> {
    fn new(
        program: &'a Program,
        liveness: &'a Liveness,
        demands: &'a Demands,
        operands: &'a [Vec<Bounds>],
    ) -> Flows<'a> {
        let mut first_nodes = Vec::new();
        let mut nodes = GIVEN + 1;
        for address in 0..program.instructions.len() {
            first_nodes.push(nodes);
            nodes += liveness.at(address).len();
        }
        Flows {
            program,
            liveness,
            demands,
            operands,
            first_nodes,
            parents: (0..nodes).collect(),
            facts: Vec::new(),
        }
    }

    fn root(&mut self, mut node: Node) -> Node {
        while self.parents[node] != node {
            self.parents[node] = self.parents[self.parents[node]];
            node = self.parents[node];
        }
        node
    }

    fn join(&mut self, one: Node, other: Node) {
        let root = self.root(one);
        self.parents[root] = self.root(other);
    }

    /// The node of a slot, or a new one if there is none or it is not live.
    fn node(&mut self, address: Address, slot: Option<Slot>) -> Node {
        let live = slot.and_then(|slot| self.liveness.at(address).binary_search(&slot).ok());
        if let Some(place) = live {
            return self.first_nodes[address] + place;
        }
        self.parents.push(self.parents.len());
        self.parents.len() - 1
    }

    /// Joins the nodes that an instruction moves values between, and notes what it does with them.
    fn follow(&mut self, address: Address) {
        let program = self.program;
        let instruction = &program.instructions[address];
        let is_replace = matches!(instruction, Instruction::Replace { .. });
        for next in program.successors(address) {
            for (node, &slot) in zip(self.first_nodes[next].., self.liveness.at(next)) {
                if is_replace || !discards(program, instruction, slot) {
                    let before = self.node(address, Some(slot));
                    self.join(before, node);
                }
            }
        }

        let operands = instruction.operands();
        let roles = (0..operands.len()).map(|place| self.role(address, place));
        let roles = roles.collect_vec();
        let result = self.node(address + 1, instruction.target());
        let compared = match instruction {
            _ if roles.contains(&Role::Carried) => result,
            _ => self.node(address, None),
        };
        let is_weighted = weighted_choices(instruction).is_some();
        if instruction.target().is_some() && (is_weighted || !roles.contains(&Role::Carried)) {
            self.facts.push((result, Fact::Made(address)));
        }
        let compares = roles.contains(&Role::Compared);
        if compares && instruction.reads().count() > 1 {
            self.facts.push((compared, Fact::Identity));
        }

        for (place, (operand, role)) in zip(operands, roles).enumerate() {
            let destination = match role {
                Role::Carried => Some(result),
                Role::Compared => Some(compared),
                Role::Given => Some(GIVEN),
                Role::Unread | Role::Other => None,
            };
            match (operand, destination) {
                (Operand::Constant(value), Some(destination)) => {
                    let order = self.order_of_result(address).on_operand(instruction, place);
                    let fact = if compares { Fact::Written } else { Fact::Moved };
                    self.facts.push((destination, fact(value, order)));
                }
                (&Operand::Slot(slot), Some(destination)) => {
                    let node = self.node(address, Some(slot));
                    self.join(node, destination);
                }
                (&Operand::Slot(slot), None) if role == Role::Other => {
                    let is_scalar = !self.operands[address][place].may_be_list();
                    let test = Test::of(instruction, slot).filter(|_| is_scalar);
                    let node = self.node(address, Some(slot));
                    let fact = test.map_or(Fact::Opaque, Fact::Tested);
                    self.facts.push((node, fact));
                }
                _ => {}
            }
        }
    }

    fn role(&self, address: Address, place: usize) -> Role {
        use Comparison::{Equal, In, Unequal};
        use Operation::{Binary, Call, Compare, Copy, Index, List, Slice, TurnsOfFor};
        use PureFunction::{Count, Find, Len, Sort, Without};
        use RandomFunction::{Pick, Sample, Shuffle};

        let is_list = |place: usize| self.operands[address][place].is_list();
        match &self.program.instructions[address] {
            Instruction::Compute { operation, .. } => match (*operation, place) {
                (Copy | List, _) | (Index | Slice | Call(Without), 0) => Role::Carried,
                (Binary(Operator::Add), _) if is_list(0) || is_list(1) => Role::Carried,
                (Binary(Operator::Multiply), _) if is_list(place) => Role::Carried,
                (Call(Sort), _) if self.order_of_result(address) == Order::Ignored => Role::Carried,
                (Compare(Equal | Unequal | In) | Call(Count | Find | Without), _) => Role::Compared,
                (Call(Len) | TurnsOfFor, _) if is_list(place) => Role::Unread,
                _ => Role::Other,
            },
            Instruction::Random {
                operation,
                operands,
                ..
            } => match (*operation, &operands[place]) {
                (RandomOperation::Call(Pick | Sample | Shuffle), _) if place == 0 => Role::Carried,
                (RandomOperation::WeightedPick, Operand::Slot(_)) if place.is_multiple_of(2) => {
                    Role::Carried
                }
                _ => Role::Other,
            },
            Instruction::Replace { operands, .. } if place + 1 == operands.len() => Role::Carried,
            Instruction::Give(_) => Role::Given,
            _ => Role::Other,
        }
    }

    fn order_of_result(&self, address: Address) -> Order {
        let target = self.program.instructions[address].target();
        let demand = target.and_then(|slot| self.demands.on(address + 1, slot));
        demand.map_or(Order::Whole, |demand| demand.order)
    }

    /// The domain of which these things are known, if it has a cohort.
    fn domain(&self, facts: &[Fact], has_identity: bool) -> Option<Domain> {
        if facts.iter().any(|fact| matches!(fact, Fact::Opaque)) {
            return None;
        }

        // A round that gives no item gives this one.
        let mut singled_out = Bounds::of([&Datum::Text(self.program.nothing)]);
        let mut moved = Vec::new();
        let mut sources = Vec::new();
        let mut computed = Vec::new();
        let mut tests = Vec::new();
        for fact in facts {
            match *fact {
                Fact::Moved(value, _) if !has_identity => push_scalars(value, &mut moved),
                Fact::Written(Datum::List(list), Order::Ignored)
                | Fact::Moved(Datum::List(list), Order::Ignored) => {
                    sources.push(Source::of(list.iter().map(|entry| (entry.clone(), ()))));
                }
                Fact::Written(value, _) | Fact::Moved(value, _) => {
                    singled_out = singled_out.union(&Bounds::of([value]))
                }
                Fact::Made(address) => match self.source(address) {
                    Some(source) => sources.push(source),
                    None => computed.push(address),
                },
                Fact::Tested(test) => tests.push(test),
                Fact::Identity | Fact::Opaque => {}
            }
        }

        let values = sources
            .iter()
            .flat_map(|source| source.0.keys())
            .chain(moved);
        let (plain, others): (BTreeSet<_>, BTreeSet<_>) = values.partition(|it| is_plain(it));
        let splitting = sources.len() + tests.iter().map(|test| test.size).sum::<usize>();
        if plain.len() < 2 || plain.len().saturating_mul(splitting) > MOST_WORK {
            return None;
        }
        singled_out = singled_out.union(&Bounds::of(others));
        for address in computed {
            singled_out = singled_out.union(&self.results(address));
        }

        let is_singled_out = singled_out.may_equal();
        let free = plain.into_iter().filter(|value| !is_singled_out(value));
        let mut cohorts = vec![free.cloned().collect()];
        for source in &sources {
            cohorts = split(&cohorts, |value| source.0.get(value));
        }
        for test in tests {
            cohorts = split(&cohorts, |value| test.result(value, &self.program.texts));
        }
        (!cohorts.is_empty()).then(|| Domain::new(cohorts, has_identity))
    }

    /// What an instruction makes, if it treats some values alike.
    fn source(&self, address: Address) -> Option<Source> {
        let fixed = |place: usize| self.operands[address][place].only_whole_number();
        let evenly = |first: i64, last: i64| {
            let numbers = (first..=last).map(|number| (Real::whole(number).into(), ()));
            (last.abs_diff(first) < MOST_VALUES as u64).then(|| Source::of(numbers))
        };

        match &self.program.instructions[address] {
            Instruction::Random {
                operation: RandomOperation::Call(RandomFunction::Roll),
                ..
            } => evenly(1, fixed(0)?),
            Instruction::Compute {
                operation: Operation::Binary(Operator::Range),
                ..
            } if self.order_of_result(address) == Order::Ignored => evenly(fixed(0)?, fixed(1)?),
            &Instruction::Draw { game, .. } => {
                let drawn = &self.program.drawn[game];
                let Shape::Independent(weights) = drawn.randomizer.rule.shape() else {
                    return None;
                };
                let weighed = zip(drawn.values.iter().cloned(), weights.whole());
                (drawn.values.len() <= MOST_VALUES).then(|| Source::of(weighed))
            }
            other => weighted_choices(other).map(Source::of),
        }
    }

    /// Bounds on what an instruction makes.
    fn results(&self, address: Address) -> Bounds {
        let operands = &self.operands[address];
        match self.program.instructions[address] {
            Instruction::Compute { operation, .. } => {
                Bounds::of_operation(operation, operands, &self.program.texts)
            }
            Instruction::Random { operation, .. } => Bounds::of_experiment(operation, operands),
            Instruction::Draw { game, .. } => {
                Bounds::of(self.program.drawn[game].possible_values())
            }
            _ => Bounds::default(),
        }
    }
}

/// The values that come from one place. Those that it treats alike have the same number.
struct Source(FxHashMap<Constant, usize>);

impl Source {
    /// A value may come several times, each with a weight.
    fn of<W: Eq + Hash>(weighed: impl IntoIterator<Item = (Constant, W)>) -> Source {
        let mut weights = FxHashMap::<Constant, Vec<W>>::default();
        for (value, weight) in weighed {
            weights.entry(value).or_default().push(weight);
        }

        let mut numbers = FxHashMap::default();
        let numbered = weights.into_iter().map(|(value, weights)| {
            let new = numbers.len();
            (value, *numbers.entry(weights).or_insert(new))
        });
        Source(numbered.collect())
    }
}

/// The constant choices of a `pick` by weight, each with its weight.
fn weighted_choices(
    instruction: &Instruction,
) -> Option<impl Iterator<Item = (Constant, &Operand)>> {
    let Instruction::Random {
        operation: RandomOperation::WeightedPick,
        operands,
        ..
    } = instruction
    else {
        return None;
    };
    let pairs = operands.as_chunks().0.iter();
    Some(pairs.filter_map(|pair| match pair {
        [Operand::Constant(choice), weight] => Some((choice.clone(), weight)),
        [Operand::Slot(_), _] => None,
    }))
}

fn push_scalars<'a>(value: &'a Constant, scalars: &mut Vec<&'a Constant>) {
    match value {
        Datum::List(list) => list.iter().for_each(|entry| push_scalars(entry, scalars)),
        scalar => scalars.push(scalar),
    }
}

/// Whether a value is of the kind that cohorts hold: a text, or a whole number that is exact.
fn is_plain(value: &Constant) -> bool {
    match value {
        Datum::Number(number) => number.is_exact() && number.to_i64().is_some(),
        Datum::Text(_) => true,
        Datum::Bool(_) | Datum::List(_) => false,
    }
}
