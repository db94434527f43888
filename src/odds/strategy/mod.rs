//! The best strategy for a question about a trial or a rule that has decisions in it.
//!
//! `graph` lays out every state of the game as a decision process, which `markov` solves. `played`
//! turns the solution into an ordinary randomizer, of which the engine is then asked the question.
//! `situations` and `table` say what the player should do.

mod excess;
mod graph;
mod played;
mod sharing;
mod situations;
mod table;

use std::sync::Arc;

use dashu_ratio::RBig;

use self::graph::{Graph, Scoring};
use self::played::{PlayedGame, Policy};
use super::machine::{Accumulator, Problem, Reductions};
use super::solve::WaitCount;
use super::solver::Solver;
use super::{Distribution, Drawing, Formula, Goal, Observations, Reply, ask};
use crate::arithmetic::{Operator, Real};
use crate::base::error::{Error, Result, error};
use crate::base::number::{Number, Precision};
use crate::base::random::Generator;
use crate::base::work::Work;
use crate::markov::decisions::Verdict;
use crate::randomizer::program::DecisionGame;

pub use crate::markov::decisions::Sense;
pub use situations::{Situation, Strategy};
pub use table::{Choice, DecisionTable, Grid, Run};

/// What is to be made high or low.
#[derive(Clone, Copy)]
pub enum Objective<'a> {
    /// The chance that a trial is true.
    TrialChance,
    /// The mean value of a trial.
    TrialMean,
    /// The mean number of trials until one is true.
    TrialWait,
    /// A chance, a mean or a mean wait, among a rule's draws.
    Draws(&'a Drawing<'a>, Goal<'a>),
}

/// A solved game.
pub struct BestPlay<'a> {
    graph: Graph<'a>,
    objective: Objective<'a>,
    policy: Arc<Policy>,
    /// What a quantity that adds up has before any draw.
    initial: RBig,
    precision: Precision,
}

impl<'a> BestPlay<'a> {
    pub fn find(
        game: &'a DecisionGame<'a>,
        objective: Objective<'a>,
        sense: Sense,
        work: &'a Work,
    ) -> Reply<BestPlay<'a>> {
        let (scoring, initial) = scoring(objective, work)?;
        let mut graph = Graph::explore(game, scoring, work)?;
        let process = std::mem::take(&mut graph.process);
        let start = graph.start;

        // The wait for a trial is short where its chance is high.
        let sense = match (objective, sense) {
            (Objective::TrialWait, Sense::Maximize) => Sense::Minimize,
            (Objective::TrialWait, Sense::Minimize) => Sense::Maximize,
            _ => sense,
        };
        let (solution, ending) = match process.solve(start, sense, work)? {
            Verdict::Solved(solution) => (solution, None),
            Verdict::Unbounded => return Err(unbounded(sense).into()),
            Verdict::MayNeverEnd if matches!(objective, Objective::Draws(_, Goal::Wait)) => {
                let ending = process.chance_of_ending(work)?;
                match ending.solve(start, Sense::Maximize, work)? {
                    Verdict::Solved(solution) => (solution, Some(ending)),
                    _ => unreachable!("a chance has a best value"),
                }
            }
            Verdict::MayNeverEnd => return Err(never_sure(objective).into()),
        };

        let rounding = if solution.is_exact() {
            Precision::Exact
        } else {
            Precision::Numeric
        };
        Ok(BestPlay {
            precision: graph.precision().max(rounding),
            policy: Arc::new(Policy {
                process,
                ending,
                solution,
                start,
            }),
            graph,
            objective,
            initial,
        })
    }

    /// Whether no strategy is sure to end a wait, so that the chance of that is what was made high.
    pub fn is_for_ending(&self) -> bool {
        self.policy.ending.is_some()
    }

    /// The best chance.
    pub fn chance(&self) -> Number {
        let value = self.policy.solution.value(self.policy.start);
        value
            .expect("the start has a value")
            .no_better_than(self.precision)
    }

    /// The distribution of the quantity or the wait under best play.
    pub fn distribution(&self, work: &Work) -> Reply<Distribution> {
        let played = PlayedGame::new(self.policy.clone(), work)?;
        let (drawing, total) = self.question(&played)?;
        let solver = Solver::new(work);
        let mut distribution = match &total {
            Some(total) => solver.distribution(&drawing, total)?,
            None => solver.wait(&drawing, WaitCount::Wait)?,
        };
        if let Some(total) = &total {
            match solver.refine_sum(&drawing, total, &mut distribution) {
                Err(refusal) if !refusal.is_too_large() => return Err(refusal),
                _ => {}
            }
        }
        Ok(distribution.no_better_than(self.precision))
    }

    /// Plays the strategy so many times.
    pub fn observe(&self, games: u64, generator: Generator, work: &Work) -> Reply<Observations> {
        let played = PlayedGame::new(self.policy.clone(), work)?;
        let (drawing, total) = self.question(&played)?;
        let goal = total.as_ref().map_or(Goal::Wait, Goal::Quantity);
        ask::observe(&drawing, goal, games, generator, work)
    }

    /// The question, as one about the played game: a total, or else a wait.
    fn question<'p>(&self, played: &'p PlayedGame) -> Result<(Drawing<'p>, Option<Formula>)> {
        let until = |stop| Drawing {
            until: Some(stop),
            ..Drawing::on(played)
        };
        let total = played
            .total()
            .operate(Operator::Add, Real::exact(self.initial.clone())?.into());
        Ok(match self.objective {
            Objective::TrialWait => (until(played.count_where(|gain, _| gain.is_one())), None),
            Objective::Draws(_, Goal::Wait) => {
                (until(played.count_where(|_, is_last| is_last)), None)
            }
            _ if played.is_one_draw() => (
                Drawing {
                    within: Some(1),
                    ..Drawing::on(played)
                },
                Some(total),
            ),
            _ => (until(played.count_where(|_, is_last| is_last)), Some(total)),
        })
    }
}

/// How the game is scored, and what the score starts from.
fn scoring<'a>(objective: Objective<'a>, work: &'a Work) -> Result<(Scoring<'a>, RBig)> {
    let (drawing, goal) = match objective {
        Objective::TrialMean => return Ok((Scoring::Number, RBig::ZERO)),
        Objective::TrialChance | Objective::TrialWait => return Ok((Scoring::Truth, RBig::ZERO)),
        Objective::Draws(drawing, goal) => (drawing, goal),
    };
    if let Goal::Quantity(quantity) = goal
        && let Some(Accumulator {
            problem,
            initial,
            steps,
        }) = Accumulator::of(drawing, quantity, work)?
    {
        return Ok((Scoring::Costs(problem, steps), initial));
    }

    let problem = Problem::new(drawing, goal, Reductions::OF_MEMORY, work)?;
    Ok(match goal {
        Goal::Wait => (Scoring::Steps(problem), RBig::ZERO),
        Goal::Condition(_) | Goal::Quantity(_) => (Scoring::Judged(problem), RBig::ZERO),
    })
}

fn unbounded(sense: Sense) -> Error {
    let extreme = if sense == Sense::Maximize {
        "highest"
    } else {
        "lowest"
    };
    error!("there is no {extreme} value: a player can always do better by going on for longer")
        .help("limit the game, with `within` or a cap on what is counted")
}

fn never_sure(objective: Objective) -> Error {
    match objective {
        Objective::Draws(..) => error!("no strategy is sure to end each round and to stop drawing")
            .help("add `within N`, or let `until` cover every way for the game to end"),
        _ => error!("no strategy is sure to end the trial").help("every loop needs a way out"),
    }
}
