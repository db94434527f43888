//! A question as a machine that reads draws, and remembers as little of them as it can.
//!
//! Each measure, or linear form of measures, is a register. The conditions and the quantity are
//! queries over the registers. The solvers and the simulation all run this one machine.

mod compile;
mod linear;
mod matcher;
mod placer;
mod query;
mod register;
mod speller;
mod tracker;

use std::cell::Cell;

use smallvec::SmallVec;

use self::query::{Evaluator, ExtendedReal, Predicate, Query};
use self::register::{Granularity, Register, RegisterState};
use self::tracker::{LATER, MISSING, TrackedDraw, Tracker};
use super::growth::{Growth, LongGames};
use super::measure::Window;
use super::solve::LeftOut;
use super::tallying::Tallier;

use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::number::Precision;
use crate::randomizer::{Class, Partition, Tally};

pub use compile::{Accumulator, Problem, Reductions};

/// A compiled question.
pub struct QuestionMachine {
    /// The items that it tells apart.
    pub partition: Partition,
    /// If there is one, the machine reads its classes and not the partition's own.
    pub tally: Option<(Tally, Tallier)>,
    registers: Vec<Register>,
    /// Draws are counted up to this many. No register can tell later ones apart.
    clock_limit: u64,
    until: Option<Predicate>,
    given: Predicate,
    goal: Query,
    /// How the goal can grow, if it is a formula.
    growth: Option<Growth>,
    /// Whether every game stops, if only by `within`.
    is_bounded: bool,
    /// Whether a game may be ended as soon as its answer is settled.
    drops_settled: bool,
    /// The worst precision of any number met so far.
    precision: Cell<Precision>,
}

/// What a machine remembers of one game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MachineMemory {
    draws: u64,
    states: SmallVec<[RegisterState; 1]>,
}

/// How a game ends.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum GameEnd {
    /// The value of the goal. A condition's is 1 or 0, and a wait's is 0.
    Value(Real),
    NoValue,
    /// `given` does not hold.
    Rejected,
    /// It goes on for ever.
    Never,
}

impl GameEnd {
    pub fn has_value(&self) -> bool {
        matches!(self, GameEnd::Value(_))
    }

    /// Whether it has a value other than 0, as a condition does that holds.
    pub fn holds(&self) -> bool {
        matches!(self, GameEnd::Value(value) if !value.is_zero())
    }
}

impl MachineMemory {
    /// About how much room it takes.
    pub fn bytes(&self) -> usize {
        let each = self.states.iter().map(|state| 64 + 4 * state.notes.len());
        32 + each.sum::<usize>()
    }
}

impl QuestionMachine {
    /// What is lost by leaving out some games.
    pub fn leaving_out(&self, games: LongGames) -> LeftOut {
        let growth = self.growth.as_ref().filter(|_| !self.is_condition());
        LeftOut {
            chance: games.chance,
            added: growth.map_or([0.0; 2], |growth| growth.added_by(games)),
        }
    }
    /// What it remembers before any draw.
    pub fn blank(&self) -> MachineMemory {
        let initial = |register: &Register| RegisterState::open(register.tracker.initial());
        MachineMemory {
            draws: 0,
            states: self.registers.iter().map(initial).collect(),
        }
    }

    pub fn read(&self, memory: &mut MachineMemory, class: Class) -> Result<()> {
        let decoded = self.tally.as_ref().map(|(tally, _)| tally.decode(class));
        let draw = TrackedDraw {
            class: decoded.map_or(class, |(class, _)| class),
            number: memory.draws + 1,
            time: self.latest_time(memory) + 1,
            earlier: decoded.map(|(_, earlier)| earlier),
        };

        for (register, state) in self.registers.iter().zip(&mut memory.states) {
            register.read(state, draw)?;
        }
        memory.draws = draw.number.min(self.clock_limit);
        Ok(())
    }

    /// A time that no `when` has passed. While the clock runs, it is the number of draws.
    fn latest_time(&self, memory: &MachineMemory) -> i128 {
        let mut latest = i128::from(memory.draws);
        if memory.draws == self.clock_limit {
            for (register, state) in self.registers.iter().zip(&memory.states) {
                if matches!(register.tracker, Tracker::When(_)) && state.value != LATER {
                    latest = latest.max(state.value);
                }
            }
        }
        latest
    }

    /// Whether `until` holds.
    pub fn stops(&self, memory: &MachineMemory) -> Result<bool> {
        match &self.until {
            Some(until) => self.evaluator(memory).holds(until),
            None => Ok(false),
        }
    }

    /// The end that a game is sure to come to however drawing goes on, if that is plain.
    pub fn inevitable_end(&self, memory: &MachineMemory) -> Option<GameEnd> {
        if self.is_bounded {
            return self.settled(memory, u64::MAX);
        }
        let ranges = self.ranges(memory, u64::MAX);
        let until = self.until.as_ref()?;
        let evaluator = self.evaluator(memory);
        if evaluator.settled_truth(until, &ranges) != Some(false) {
            return None;
        }
        match evaluator.settled_truth(&self.given, &ranges) {
            Some(false) => Some(GameEnd::Rejected),
            // The game is followed on, to see whether it ever counts.
            None if self.is_finite() => None,
            _ => Some(GameEnd::Never),
        }
    }

    /// Whether `given` holds.
    pub fn counts(&self, memory: &MachineMemory) -> Result<bool> {
        self.evaluator(memory).holds(&self.given)
    }

    /// What each class adds to a sum, and the level at or above which that sum stops the game, if
    /// nothing else does.
    pub fn stopping_level(&self) -> Option<(Vec<f64>, f64)> {
        let Some(Predicate::InRanges { register, bounds }) = &self.until else {
            return None;
        };
        let Tracker::Linear(linear) = &self.registers[*register].tracker else {
            return None;
        };
        let ([(Window::ALL, steps)], true) = (&linear.steps[..], linear.patterns.is_empty()) else {
            return None;
        };
        let (sign, level) = match bounds[..] {
            [least] if least > MISSING + 1 => (1.0, least),
            // A count that is not 0 is at least 1.
            [_, ..=0, least] if linear.least_step == 0 => (1.0, least),
            [least, beyond] if least == MISSING + 1 => (-1.0, 1 - beyond),
            _ => return None,
        };
        Some((
            steps.iter().map(|&step| sign * step as f64).collect(),
            level as f64,
        ))
    }

    /// How a game ends if it stops now.
    pub fn judge(&self, memory: &MachineMemory) -> Result<GameEnd> {
        let evaluator = self.evaluator(memory);
        if !evaluator.holds(&self.given)? {
            return Ok(GameEnd::Rejected);
        }
        Ok(match evaluator.value(&self.goal)? {
            ExtendedReal::Finite(value) => GameEnd::Value(value),
            ExtendedReal::Infinite(_) | ExtendedReal::Missing => GameEnd::NoValue,
        })
    }

    /// How a game ends, if that is the same wherever it stops in the next `left` draws.
    pub fn settled(&self, memory: &MachineMemory, left: u64) -> Option<GameEnd> {
        if !self.drops_settled {
            return None;
        }
        let evaluator = self.evaluator(memory);
        let ranges = self.ranges(memory, left);
        if !evaluator.settled_truth(&self.given, &ranges)? {
            return Some(GameEnd::Rejected);
        }

        match &self.goal {
            Query::Truth(condition) => {
                let holds = evaluator.settled_truth(condition, &ranges)?;
                Some(GameEnd::Value(Real::whole(holds.into())))
            }
            quantity if evaluator.is_settled(quantity, &ranges) => self.judge(memory).ok(),
            _ => None,
        }
    }

    /// The worst precision of any number met so far.
    pub fn precision(&self) -> Precision {
        self.precision.get()
    }

    /// Whether it can remember only so many different things, however long a game goes on.
    pub fn is_finite(&self) -> bool {
        self.registers.iter().all(Register::is_finite)
    }

    /// Whether its goal is only ever true or false.
    pub fn is_condition(&self) -> bool {
        matches!(self.goal, Query::Truth(_))
    }

    /// Whether the same draws in another order always end the same way.
    pub fn ignores_order(&self) -> bool {
        let ignores_order = |register: &Register| match &register.tracker {
            Tracker::Linear(linear) => linear.patterns.is_empty(),
            Tracker::When(_)
            | Tracker::Streak(_)
            | Tracker::Hold(_)
            | Tracker::Placeable(_)
            | Tracker::Same(_) => false,
            Tracker::Distinct(_)
            | Tracker::Alike(_)
            | Tracker::Highest(..)
            | Tracker::Spells(_) => true,
        };
        self.until.is_none() && self.clock_limit == 0 && self.registers.iter().all(ignores_order)
    }

    /// The question as one about a sum of independent steps, if it is one.
    pub fn as_sum(&self) -> Option<SumQuestion<'_>> {
        let [register] = &self.registers[..] else {
            return None;
        };
        let Tracker::Linear(linear) = &register.tracker else {
            return None;
        };
        let [(Window::ALL, steps)] = &linear.steps[..] else {
            return None;
        };
        self.ignores_order().then_some(SumQuestion {
            machine: self,
            granularity: &register.granularity,
            steps,
        })
    }

    fn evaluator<'a>(&'a self, memory: &'a MachineMemory) -> Evaluator<'a> {
        Evaluator {
            states: &memory.states,
            precision: &self.precision,
        }
    }

    fn ranges(&self, memory: &MachineMemory, left: u64) -> impl Fn(usize) -> (i128, i128) {
        move |place| self.registers[place].range(&memory.states[place], memory.draws, left)
    }
}

/// A question that depends only on one sum over all the draws.
pub struct SumQuestion<'a> {
    machine: &'a QuestionMachine,
    granularity: &'a Granularity,
    /// What each class adds.
    pub steps: &'a [i64],
}

impl SumQuestion<'_> {
    /// What is lost by leaving out games of so many draws, which have this chance.
    pub fn leaving_out(&self, chance: f64, draws: u64) -> LeftOut {
        self.machine.leaving_out(LongGames {
            chance,
            draws: draws as f64,
            most_draws: Some(draws),
            log_survival: 0.0,
        })
    }
    /// How a game with this sum ends.
    pub fn judge(&self, sum: i128) -> Result<GameEnd> {
        self.machine.judge(&MachineMemory {
            draws: 0,
            states: SmallVec::from_buf([RegisterState::open(sum)]),
        })
    }

    /// Whether all the sums from one of these to the other are sure to end alike.
    pub fn is_constant_between(&self, one: i128, other: i128) -> bool {
        let next_change = self.granularity.next_change(one.min(other));
        next_change.is_none_or(|change| change > one.max(other))
    }

    pub fn is_condition(&self) -> bool {
        self.machine.is_condition()
    }

    /// Whether the goal is the sum itself, scaled, and every game counts.
    pub fn is_plain(&self) -> bool {
        let QuestionMachine { goal, given, .. } = self.machine;
        matches!((goal, given), (Query::Register(_), Predicate::Always(true)))
    }
}
