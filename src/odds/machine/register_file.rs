//! Making the registers that a question's measures need.

use dashu_base::Abs;
use dashu_ratio::RBig;

use super::linear::{Increments, common_unit, in_units};
use super::matcher::Matcher;
use super::register::{Granularity, Register};
use super::scaled::ScaledRegister;
use super::speller::Speller;
use super::tracker::{ItemCounter, MISSING, Tracker};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::watch::Watch;
use crate::odds::drawing::Drawing;
use crate::odds::measure::{ItemValues, Measure, Window};
use crate::odds::pattern::{ItemSet, Pattern};
use crate::randomizer::{Partition, Rule};

/// The registers so far. Equal measures share one.
pub struct RegisterFile<'a> {
    pub registers: Vec<Register>,
    /// The draws that must be counted for them.
    pub clock_limit: u64,
    /// An item of each class.
    pub examples: Vec<Item>,
    /// No game goes past this draw.
    pub last_draw: u64,
    rule: &'a dyn Rule,
    partition: &'a Partition,
    watch: &'a dyn Watch,
}

impl<'a> RegisterFile<'a> {
    pub fn new(
        drawing: &Drawing<'a>,
        partition: &'a Partition,
        watch: &'a dyn Watch,
    ) -> RegisterFile<'a> {
        RegisterFile {
            registers: Vec::new(),
            clock_limit: 0,
            examples: partition.examples(),
            last_draw: drawing.last_draw(),
            rule: drawing.rule,
            partition,
            watch,
        }
    }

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

    /// The value that is highest once multiplied by `sign`.
    fn highest(
        &mut self,
        values: &ItemValues,
        sign: RBig,
        window: Window,
    ) -> Result<ScaledRegister> {
        let values = || {
            self.examples
                .iter()
                .map(|item| values[item.index()].as_ref())
        };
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
        let known = self
            .registers
            .iter()
            .position(|register| register.tracker == tracker);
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
}
