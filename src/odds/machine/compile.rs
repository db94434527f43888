//! Compiles a question to a machine, and notes how finely it needs each register.

use std::cell::Cell;
use std::rc::Rc;

use dashu_base::{Abs, UnsignedAbs};
use dashu_ratio::RBig;
use itertools::{Itertools, chain};

use super::QuestionMachine;
use super::linear::{Increments, LinearForm, common_unit, in_units};
use super::matcher::Matcher;
use super::placer::Placer;
use super::query::{Predicate, Query};
use super::register::{Granularity, Register, ScaledRegister, clamped};
use super::speller::{self, Speller};
use super::tracker::{ItemCounter, LATER, MISSING, Tracker};
use crate::arithmetic::{Comparison, Connective, Datum, Operation, Operator, PureFunction, Real};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::odds::growth::Growth;
use crate::odds::tallying::{self, Tallier};
use crate::odds::{
    Drawing, Formula, Goal, ItemSet, ItemValues, Measure, Pattern, Placement, Step, Window,
};
use crate::randomizer::{Class, Partition, Rule};

/// The ways of saving work that may be used. None of them changes an answer.
#[derive(Clone, Copy, Debug)]
pub struct Reductions {
    /// Merging items, merging and capping figures, and dropping settled games.
    pub memory: bool,
    /// Counting how many items have come once, twice and so on, and not which.
    pub occupancy: bool,
    /// Formulas in place of the chain.
    pub short_cuts: bool,
}

impl Reductions {
    pub const ALL: Reductions = Reductions {
        memory: true,
        occupancy: true,
        short_cuts: true,
    };

    /// For a machine that is to read actual items.
    pub const OF_MEMORY: Reductions = Reductions {
        memory: true,
        occupancy: false,
        short_cuts: false,
    };
}

/// A question that is ready to be solved or simulated.
pub struct Problem<'a> {
    pub drawing: &'a Drawing<'a>,
    pub machine: QuestionMachine,
    pub work: &'a Work<'a>,
}

impl<'a> Problem<'a> {
    pub fn new(
        drawing: &'a Drawing,
        goal: Goal,
        reductions: Reductions,
        work: &'a Work,
    ) -> Result<Problem<'a>> {
        Problem::about(goal.formula(), drawing, goal, reductions, work)
    }

    /// The classes that count and how many of them it takes, if this is a wait from the start for so
    /// many draws of some items.
    pub fn counted_hits(&self) -> Option<(Vec<Class>, u64)> {
        let drawing = self.drawing;
        let is_plain = drawing.start.is_like_start(drawing.rule)
            && drawing.step() == Step::Draw
            && drawing.given.is_none();
        let (steps, needed) = self.machine.stopping_level().filter(|_| is_plain)?;

        let is_count = steps.iter().all(|&step| step == 0.0 || step == 1.0);
        let hits = (0..).map(Class).zip(steps).filter(|it| it.1 == 1.0);
        is_count.then(|| (hits.map(|(class, _)| class).collect(), needed as u64))
    }

    /// Compiles a machine that distinguishes the items that `subject` does, even if `goal` does not.
    fn about(
        subject: Option<&Formula>,
        drawing: &'a Drawing,
        goal: Goal,
        reductions: Reductions,
        work: &'a Work,
    ) -> Result<Problem<'a>> {
        let formulas = chain!(subject, &drawing.until, &drawing.given);
        let measures: Vec<&Measure> = formulas.clone().flat_map(Formula::variables).collect();
        let precision = formulas.map(Formula::precision).max().unwrap_or_default();

        let tallier = match reductions.occupancy {
            true => Tallier::choose(drawing, &measures, work)?,
            false => None,
        };
        let partition = if reductions.memory {
            partition(drawing, &measures, tallier.is_some(), work)?
        } else {
            Partition::each(drawing.rule.names().count())
        };

        let mut compiler = Compiler {
            reduces: reductions.memory,
            registers: Vec::new(),
            clock_limit: 0,
            examples: partition.examples(),
            last_draw: drawing.last_draw(),
            rule: drawing.rule,
            partition: &partition,
            watch: work,
        };
        let until = drawing.until.as_ref();
        let until = until.map(|until| compiler.predicate(until)).transpose()?;
        let given = match &drawing.given {
            Some(given) => compiler.predicate(given)?,
            None => Predicate::Always(true),
        };
        let growth = goal.formula().map(|quantity| Growth {
            quantity: quantity.clone(),
            items: drawing.rule.names().count(),
        });
        let goal = match goal {
            Goal::Condition(condition) => Query::Truth(compiler.predicate(condition)?),
            Goal::Quantity(quantity) => compiler.query(quantity)?,
            Goal::Wait => Query::Constant(Real::ZERO),
        };

        let most_earlier = compiler.most_earlier();
        let tally = || tallying::tally(&partition, &measures, most_earlier);
        let machine = QuestionMachine {
            tally: tallier.map(|tallier| (tally(), tallier)),
            clock_limit: compiler.clock_limit,
            registers: compiler.registers,
            until,
            given,
            goal,
            growth,
            is_bounded: drawing.within.is_some(),
            drops_settled: reductions.memory,
            precision: Cell::new(precision),
            partition,
        };
        Ok(Problem {
            drawing,
            machine,
            work,
        })
    }
}

/// A quantity to which each draw adds something that depends only on its item, beside a machine
/// that knows when to stop but does not remember the quantity.
pub struct Accumulator<'a> {
    pub problem: Problem<'a>,
    pub initial: RBig,
    /// What each class adds.
    pub steps: Vec<RBig>,
}

impl<'a> Accumulator<'a> {
    /// The quantity as an accumulator, if it is one.
    pub fn of(drawing: &'a Drawing, quantity: &Formula, work: &'a Work) -> Result<Option<Self>> {
        let Some(form) = LinearForm::of(quantity) else {
            return Ok(None);
        };
        let reductions = Reductions::OF_MEMORY;
        let mut problem = Problem::about(Some(quantity), drawing, Goal::Wait, reductions, work)?;

        // Its goal is settled from the start, but the quantity is not.
        problem.machine.drops_settled = false;

        let examples = problem.machine.partition.examples();
        let increments = Increments::of(&form.terms, &examples, drawing.last_draw());
        let steps = increments.and_then(Increments::of_every_draw);
        Ok(steps.map(|steps| Accumulator {
            problem,
            initial: form.constant.clone(),
            steps,
        }))
    }

    /// Whether no draw makes it less.
    pub fn only_rises(&self) -> bool {
        self.steps.iter().all(|step| *step >= RBig::ZERO)
    }
}

/// The coarsest partition that serves the measures, and the pieces already seen.
fn partition(
    drawing: &Drawing,
    measures: &[&Measure],
    keeps_tally: bool,
    watch: &dyn Watch,
) -> Result<Partition> {
    let names = drawing.rule.names();

    let mut partition = Partition::by(names.count(), |_| ());
    for measure in measures {
        watch.poll()?;
        partition = match measure {
            Measure::Count(pattern, _)
            | Measure::When(pattern)
            | Measure::At(_, pattern)
            | Measure::Hold(pattern) => pattern.refine(partition),
            Measure::Distinct(items, _) | Measure::Alike(items, _) if !keeps_tally => {
                partition.split(|item| items.contains(item).then_some(item))
            }
            Measure::Streak(items) | Measure::Distinct(items, _) | Measure::Alike(items, _) => {
                partition.split(|item| items.contains(item))
            }
            Measure::Sum(values, _) | Measure::Highest(values, _) | Measure::Lowest(values, _) => {
                partition.split(|item| &values[item.index()])
            }
            Measure::Spells { word, flips } => {
                let useful = speller::fits(word, flips, names, watch)?;
                partition.split(|item| useful.binary_search_by_key(&item, |&(item, _)| item).ok())
            }
            Measure::Placeable(placement) => {
                let inner = placement.condition.variables().collect_vec();
                let finer = self::partition(drawing, &inner, false, watch)?;
                partition.split(|item| finer.class(item))
            }
            Measure::Same(_) => Partition::each(names.count()),
            Measure::Draws => partition,
        };
    }
    Ok(drawing.start.refine(partition, drawing.rule))
}

/// Compiles formulas to queries, and makes the registers that they read. Equal measures share one.
pub struct Compiler<'a> {
    /// If not, each measure has a register of its own, which keeps every value.
    reduces: bool,
    registers: Vec<Register>,
    /// The draws that must be counted for them.
    clock_limit: u64,
    /// An item of each class.
    examples: Vec<Item>,
    /// No game goes past this draw.
    last_draw: u64,
    rule: &'a dyn Rule,
    partition: &'a Partition,
    watch: &'a dyn Watch,
}

impl Compiler<'_> {
    pub fn sum(&mut self, increments: &Increments) -> Result<ScaledRegister> {
        let (tracker, unit) = increments.tracker(&self.examples)?;
        for window in increments.windows() {
            self.count_draws_for(window);
        }
        Ok(self.scaled(Tracker::Linear(tracker), unit))
    }

    pub fn measure(&mut self, measure: &Measure) -> Result<ScaledRegister> {
        let term = [(measure, RBig::ONE)];
        if let Some(increments) = Increments::of(&term, &self.examples, self.last_draw) {
            return self.sum(&increments);
        }

        let window = measure.window().unless_past(self.last_draw);
        self.count_draws_for(window);
        let tracker = match measure {
            Measure::Highest(values, _) => return self.highest(values, RBig::ONE, window),
            Measure::Lowest(values, _) => return self.highest(values, RBig::NEG_ONE, window),
            Measure::When(pattern) => Tracker::When(self.matcher(pattern)),
            Measure::Hold(pattern) => {
                self.count_draws_for(measure.window());
                Tracker::Hold(self.matcher(pattern))
            }
            Measure::Placeable(placement) => {
                self.count_draws_for(measure.window());
                Tracker::Placeable(Rc::new(self.placer(placement)?))
            }
            Measure::Same(window) => {
                self.count_draws_for(*window);
                Tracker::Same(*window)
            }
            Measure::Streak(items) => {
                let examples = self.examples.iter();
                Tracker::Streak(examples.map(|&item| items.contains(item)).collect())
            }
            Measure::Distinct(items, _) => Tracker::Distinct(self.counter(items, window)),
            Measure::Alike(items, _) => Tracker::Alike(self.counter(items, window)),
            Measure::Spells { word, flips } => {
                let names = self.rule.names();
                let speller = Speller::new(word, flips, names, self.partition, self.watch)?;
                Tracker::Spells(speller)
            }
            Measure::Count(..) | Measure::At(..) | Measure::Sum(..) | Measure::Draws => {
                unreachable!("counts and sums have increments")
            }
        };
        Ok(self.scaled(tracker, RBig::ONE))
    }

    /// Compiles the condition to a machine of its own, which reads the same classes.
    fn placer(&self, placement: &Placement) -> Result<Placer> {
        let mut inner = Compiler {
            registers: Vec::new(),
            clock_limit: 0,
            examples: self.examples.clone(),
            last_draw: placement.pieces,
            ..*self
        };
        let goal = Query::Truth(inner.predicate(&placement.condition)?);
        let machine = QuestionMachine {
            growth: None,
            partition: self.partition.clone(),
            tally: None,
            registers: inner.registers,
            clock_limit: inner.clock_limit,
            until: None,
            given: Predicate::Always(true),
            goal,
            is_bounded: true,
            drops_settled: self.reduces,
            precision: Cell::default(),
        };
        let held = placement.held.map(|item| self.partition.class(item));
        Ok(Placer::new(machine, placement.pieces, held))
    }

    /// The value that is highest once multiplied by `sign`.
    fn highest(
        &mut self,
        values: &ItemValues,
        sign: RBig,
        window: Window,
    ) -> Result<ScaledRegister> {
        let value = |item: &Item| values[item.index()].as_ref();
        let values = || self.examples.iter().map(value);
        let unit = common_unit(values().flatten()).abs() * sign;
        let rank = |value: Option<&RBig>| match value {
            Some(value) => in_units(value, &unit).map(i128::from),
            None => Ok(MISSING),
        };

        let ranks = values().map(rank).collect::<Result<_>>()?;
        Ok(self.scaled(Tracker::Highest(ranks, window), unit))
    }

    pub fn matcher(&self, pattern: &Pattern) -> Matcher {
        let mut matcher = Matcher::default();
        matcher.add(pattern, Window::ALL, 1, &self.examples);
        matcher
    }

    fn counter(&self, items: &ItemSet, window: Window) -> ItemCounter {
        let mut places = 0..;
        let place = |&item: &Item| items.contains(item).then(|| places.next()).flatten();
        let possible = self.rule.possible_items();
        ItemCounter {
            places: self.examples.iter().map(place).collect(),
            items: possible.filter(|&item| items.contains(item)).count(),
            window,
        }
    }

    fn scaled(&mut self, tracker: Tracker, scale: RBig) -> ScaledRegister {
        ScaledRegister {
            register: self.register(tracker),
            scale,
            offset: RBig::ZERO,
        }
    }

    /// The register with this tracker, which is made if it is new.
    pub fn register(&mut self, tracker: Tracker) -> usize {
        let known = self.registers.iter().position(|it| it.tracker == tracker);
        known.unwrap_or_else(|| {
            self.registers.push(Register {
                tracker,
                granularity: Granularity::coarsest(),
            });
            self.registers.len() - 1
        })
    }

    /// Keeps the clock running for as long as it tells what is in a window from what is not.
    fn count_draws_for(&mut self, window: Window) {
        let needed = match window.last {
            u64::MAX => window.first - 1,
            last => last,
        };
        self.clock_limit = self.clock_limit.max(needed);
    }

    /// Keeps the clock running until the time before this one, if the register is a `when`.
    pub fn time_up_to(&mut self, register: usize, time: i128) {
        if matches!(self.registers[register].tracker, Tracker::When(_)) {
            let needed = (time - 1).clamp(0, i128::from(u64::MAX - 1));
            self.clock_limit = self.clock_limit.max(needed as u64);
        }
    }

    /// The count of an item's earlier occurrences above which no register sees a difference.
    pub fn most_earlier(&self) -> u32 {
        let needed = |register: &Register| match register.granularity.ceiling() {
            _ if !matches!(register.tracker, Tracker::Alike(_)) => 1,
            Some(ceiling) => ceiling.clamp(2, u32::MAX.into()) as u32 - 1,
            None => u32::MAX,
        };
        self.registers.iter().map(needed).max().unwrap_or(1)
    }

    pub fn predicate(&mut self, formula: &Formula) -> Result<Predicate> {
        if let Formula::Connect(connective, parts, _) = formula {
            let parts = parts.iter().map(|it| self.predicate(it)).try_collect()?;
            return Ok(match connective {
                Connective::And => Predicate::All(parts),
                Connective::Or => Predicate::Any(parts),
            });
        }
        if let Some((part, numbers)) = formula.as_membership() {
            return self.among(part, &numbers);
        }

        match formula.applied() {
            Some((Operation::Not, [part])) => Ok(Predicate::Not(Box::new(self.predicate(part)?))),
            Some((Operation::Compare(by), [left, right])) => self.comparison(left, by, right),
            _ => self.comparison(formula, Comparison::Unequal, &Formula::whole(0)),
        }
    }

    fn comparison(&mut self, left: &Formula, by: Comparison, right: &Formula) -> Result<Predicate> {
        let sides = LinearForm::of(left).zip(LinearForm::of(right));
        let difference = sides.and_then(|(left, right)| left.operate(Operator::Subtract, right));
        if let Some(scaled) = self.reduced(difference)? {
            let bounds = scaled.bounds(by);
            return Ok(self.in_ranges(scaled.register, bounds));
        }

        if let (Formula::Variable(Measure::When(left)), Formula::Variable(Measure::When(right))) =
            (left, right)
            && self.reduces
        {
            let [left, right] = [left, right].map(|pattern| self.order_of(pattern));
            return Ok(Predicate::Order(left, by, right));
        }

        let left = Box::new(self.query(left)?);
        Ok(Predicate::Compare(left, by, Box::new(self.query(right)?)))
    }

    fn among(&mut self, part: &Formula, numbers: &[Real]) -> Result<Predicate> {
        let Some(scaled) = self.reduced(LinearForm::of(part))? else {
            let equal =
                |number: &Real| self.comparison(part, Comparison::Equal, &number.clone().into());
            return numbers.iter().map(equal).try_collect().map(Predicate::Any);
        };

        let roots = numbers.iter().map(|it| scaled.value_for(&it.to_fraction()));
        let whole_roots = roots.filter(RBig::is_int).map(|root| clamped(root.trunc()));
        let values = whole_roots.sorted_unstable().dedup().collect_vec();

        let runs = values.chunk_by(|lower, higher| lower + 1 == *higher);
        let bounds = runs.flat_map(|run| [run[0], run[run.len() - 1] + 1]);
        Ok(self.in_ranges(scaled.register, bounds.collect()))
    }

    fn in_ranges(&mut self, register: usize, bounds: Vec<i128>) -> Predicate {
        self.registers[register].granularity.cut_at(&bounds);
        self.time_up_to(register, bounds.last().copied().unwrap_or(0));
        Predicate::InRanges { register, bounds }
    }

    /// The register of a `when` that is compared with another. Their order needs no clock.
    fn order_of(&mut self, pattern: &Pattern) -> usize {
        let register = self.register(Tracker::When(self.matcher(pattern)));
        self.registers[register].granularity.keep_all();
        register
    }

    pub fn query(&mut self, formula: &Formula) -> Result<Query> {
        if let Some(number) = formula.number() {
            return Ok(Query::Constant(number.clone()));
        }

        let scaled = match formula {
            Formula::Variable(measure) => Some(self.measure(measure)?),
            _ => self.reduced(LinearForm::of(formula))?,
        };
        if let Some(scaled) = scaled {
            self.registers[scaled.register].granularity.keep_all();
            self.time_up_to(scaled.register, LATER);
            return Ok(Query::Register(scaled));
        }

        if let Formula::Call(function, arguments, _) = formula {
            let arguments = arguments.iter().map(|it| self.query(it)).try_collect()?;
            return Ok(Query::UserCall(function.clone(), arguments));
        }
        Ok(match formula.applied() {
            Some((Operation::Binary(operator), [left, right])) => {
                let left = match (operator, right.number()) {
                    (Operator::Modulo, Some(modulus)) => self.dividend(left, modulus)?,
                    _ => self.query(left)?,
                };
                Query::Operate(Box::new(left), operator, Box::new(self.query(right)?))
            }
            Some((Operation::Call(function), arguments)) => {
                let arguments = match (function, arguments) {
                    (PureFunction::If, [condition, a, b]) => vec![
                        Query::Truth(self.predicate(condition)?),
                        self.query(a)?,
                        self.query(b)?,
                    ],
                    (
                        PureFunction::Min,
                        [part, Formula::Constant(Datum::Number(cap))]
                        | [Formula::Constant(Datum::Number(cap)), part],
                    ) => {
                        vec![self.capped(part, cap)?, Query::Constant(cap.clone())]
                    }
                    _ => arguments.iter().map(|it| self.query(it)).try_collect()?,
                };
                Query::Call(function, arguments)
            }
            _ => Query::Truth(self.predicate(formula)?),
        })
    }

    /// A query of which only the remainder is wanted.
    fn dividend(&mut self, formula: &Formula, modulus: &Real) -> Result<Query> {
        if let Some(scaled) = self.reduced(LinearForm::of(formula))?
            && let Register {
                tracker: Tracker::Linear(_),
                granularity,
            } = &mut self.registers[scaled.register]
            && let in_steps = modulus.to_fraction() / &scaled.scale
            && let Ok(period @ 2..) = u64::try_from(in_steps.numerator().unsigned_abs())
        {
            granularity.keep_remainders(period);
            return Ok(Query::Register(scaled));
        }
        self.query(formula)
    }

    /// A query whose values from `cap` up are all alike.
    fn capped(&mut self, formula: &Formula, cap: &Real) -> Result<Query> {
        if let Some(scaled) = self.reduced(LinearForm::of(formula))?
            && scaled.scale > RBig::ZERO
        {
            let limit = clamped(scaled.value_for(&cap.to_fraction()).ceil());
            self.registers[scaled.register]
                .granularity
                .keep_below(limit);
            self.time_up_to(scaled.register, limit);
            return Ok(Query::Register(scaled));
        }
        self.query(formula)
    }

    /// One register that serves for a whole linear form, if there is one.
    fn reduced(&mut self, form: Option<LinearForm>) -> Result<Option<ScaledRegister>> {
        let Some(form) = form.filter(|form| self.reduces && !form.terms.is_empty()) else {
            return Ok(None);
        };

        let increments = Increments::of(&form.terms, &self.examples, self.last_draw);
        let scaled = match (increments, &form.terms[..]) {
            // A form whose steps are too unlike is still kept up term by term.
            (Some(increments), _) => self.sum(&increments).ok(),
            (None, [(measure, factor)]) if !factor.is_zero() => {
                let mut scaled = self.measure(measure)?;
                scaled.scale *= factor;
                Some(scaled)
            }
            (None, _) => None,
        };
        Ok(scaled.map(|scaled| ScaledRegister {
            offset: form.constant,
            ..scaled
        }))
    }
}
