//! A trial: a program that is run once, and gives one value.

use dashu_ratio::RBig;

use super::analysis::Analysis;
use super::code::{Constant, Program};
use super::decisions::DecisionGame;
use super::explore::{Explorer, Outcome, Position};
use super::machine::Run;
use super::survey::FAULT_SEARCH_WORK;
use super::texts::Symbol;
use crate::arithmetic::{Datum, Lexicon, Phrase};
use crate::base::error::{ErrorKind, Result};
use crate::base::number::Precision;
use crate::base::random::Generator;
use crate::base::work::{Work, too_much_work, unless_too_large};
use crate::markov::Scalar;
use crate::randomizer::pools::Tail;

/// Explosions are followed until those that are left could move a chance, a mean or a variance by
/// less than this.
const NEGLIGIBLE: f64 = 1e-10;

pub struct Trial {
    pub program: Program,
    pub(super) analysis: Analysis,
}

/// A result of a trial that passes its `given`.
pub struct TrialResult {
    pub value: Datum<Phrase>,
    pub tail: Tail,
    /// In proportion to the other results'.
    pub chance: RBig,
}

/// All the results of a trial.
pub struct TrialResults {
    pub results: Vec<TrialResult>,
    /// That of their chances.
    pub precision: Precision,
    /// Whether the explosions that were not followed are too rare to matter to the mean and the
    /// variance. They never matter to a chance.
    pub has_moments: bool,
}

/// How much the outcomes that are in doubt could matter.
struct Doubtfulness {
    to_chances: f64,
    to_moments: f64,
}

impl Trial {
    pub fn new(program: Program, work: &Work) -> Result<Trial> {
        let seems_sound = |analysis: &Analysis| {
            let search = |explorer: Explorer| {
                let start = Position::start(explorer.program);
                explorer.outcomes(start, &work.limited(FAULT_SEARCH_WORK))
            };
            match unless_too_large(Explorer::new(analysis).and_then(search)) {
                Err(error) if error.kind() == ErrorKind::Failure => Ok(false),
                searched => searched.map(|_| true),
            }
        };
        let (analysis, _) = Analysis::of(&program, seems_sound, work)?;
        Ok(Trial { program, analysis })
    }

    /// The same trial, with a model that forgets nothing.
    #[cfg(test)]
    pub fn unreduced(mut self) -> Result<Trial> {
        self.analysis.reduction =
            super::analysis::Reduction::none(&self.program, &Work::unwatched())?;
        Ok(self)
    }

    pub fn decisions(&self) -> Result<DecisionGame<'_>> {
        DecisionGame::new(&self.program, &self.analysis, None)
    }

    /// Plays it once. There is no value if its `given` is false.
    pub fn play(&self, generator: Generator, work: &Work) -> Result<Option<Datum<Phrase>>> {
        let value = Run::new(&self.program, generator).next_output(&self.program, work)?;
        value.map(|value| self.program.spelt(&value)).transpose()
    }

    /// Follows every branch, and explosions ever deeper until the rest cannot matter.
    pub fn results(&self, takes_short_cuts: bool, work: &Work) -> Result<TrialResults> {
        let mut explorer = Explorer::new(&self.analysis)?;
        explorer.allows_approximation = true;
        explorer.takes_short_cuts = takes_short_cuts;

        let mut found = explorer.outcomes(Position::start(explorer.program), work)?;
        let mut earlier_shortfall = f64::INFINITY;
        let has_moments = loop {
            // A comparison with a fixed number comes nearer to being settled at each depth.
            let shortfall = explorer.shortfall.get().unwrap_or(f64::INFINITY);
            let doubt = Doubtfulness::of(&found);
            if doubt.to_moments < NEGLIGIBLE && shortfall >= earlier_shortfall {
                break true;
            }
            earlier_shortfall = shortfall;

            let deeper = match explorer.deepen() {
                true => {
                    unless_too_large(explorer.outcomes(Position::start(explorer.program), work))?
                }
                false => None,
            };
            match deeper {
                Some(deeper) => found = deeper,
                None if doubt.to_chances < NEGLIGIBLE => break doubt.to_moments < NEGLIGIBLE,
                None => return Err(too_much_work()),
            }
        };

        let is_approximate = found
            .iter()
            .any(|(outcome, _)| outcome.tail == Tail::Unknown);
        let precision = match is_approximate || explorer.has_rounded.get() {
            true => self.analysis.precision.max(Precision::Numeric),
            false => self.analysis.precision,
        };
        let mut results = Vec::new();
        for (Outcome { value, tail }, chance) in found {
            if let Some(value) = value {
                let value = self.program.spelt(&value)?;
                results.push(TrialResult {
                    value,
                    tail,
                    chance,
                });
            }
        }
        Ok(TrialResults {
            results,
            precision,
            has_moments,
        })
    }
}

impl Doubtfulness {
    fn of(outcomes: &[(Outcome, RBig)]) -> Doubtfulness {
        let doubtful = || {
            outcomes
                .iter()
                .filter(|(outcome, _)| outcome.tail != Tail::Exact)
        };
        if doubtful().next().is_none() {
            return Doubtfulness {
                to_chances: 0.0,
                to_moments: 0.0,
            };
        }

        let counted = outcomes
            .iter()
            .filter(|(outcome, _)| outcome.value.is_some());
        let counted = RBig::sum(counted.map(|(_, chance)| chance));
        let share = |weigh: fn(&Outcome) -> RBig| {
            let weighed: Vec<RBig> = doubtful().map(|(it, chance)| weigh(it) * chance).collect();
            match counted.is_zero() {
                true => f64::INFINITY,
                false => (RBig::sum(&weighed) / &counted).float(),
            }
        };
        Doubtfulness {
            to_chances: share(|_| RBig::ONE),
            to_moments: share(|outcome| {
                let number = outcome.value.as_ref().and_then(Datum::as_number);
                RBig::ONE + number.map_or(RBig::ZERO, |it| it.to_fraction().sqr())
            }),
        }
    }
}

impl Program {
    /// One of its values, with its texts written out.
    pub fn spelt(&self, value: &Constant) -> Result<Datum<Phrase>> {
        value.convert(&mut |text: &Symbol| Ok(self.texts.spelling(text).into()))
    }
}
