//! Playing games through a question's machine.

use super::games::{self, GameSource, Purpose};
use crate::arithmetic::Real;
use crate::base::limits;
use crate::base::random::Generator;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::odds::answer::Reply;
use crate::odds::machine::{GameEnd, Problem, Reductions};
use crate::odds::{Drawing, Goal, Observations, Refusal, Step};
use crate::randomizer::too_large;

/// A game with no last step is given up after this many times the draws of a typical game, within
/// the limits on a simulated game. The first game may take the most.
const PATIENCE: f64 = 100.0;
/// The work of starting a game, and of reading one draw.
const GAME_WORK: usize = 50;
const DRAW_WORK: usize = 4;

/// What came of one game.
pub enum TrialResult {
    Ended(GameEnd),
    /// It had not stopped after this many draws.
    GivenUp(u64),
}

/// Plays the games of one question.
pub struct Trials<'a> {
    problem: Problem<'a>,
    counts_steps: bool,
    games: Box<dyn GameSource + 'a>,
    /// The games that have ended, and the sum of the logarithms of their lengths.
    ended: u64,
    log_lengths: f64,
}

impl<'a> Trials<'a> {
    pub fn new(
        drawing: &'a Drawing,
        goal: Goal,
        generator: Generator,
        purpose: Purpose,
        work: &'a Work,
    ) -> Reply<Trials<'a>> {
        let problem = Problem::new(drawing, goal, Reductions::OF_MEMORY, work)?;
        let partition = problem.machine.partition.clone();
        Ok(Trials {
            problem,
            counts_steps: matches!(goal, Goal::Wait),
            games: games::source(drawing, partition, generator, purpose, work)?,
            ended: 0,
            log_lengths: 0.0,
        })
    }

    pub fn cost(&self) -> u64 {
        self.games.cost()
    }

    pub fn play(&mut self) -> Reply<TrialResult> {
        begin(&mut *self.games, self.problem.work)?;
        let machine = &self.problem.machine;
        let allowed = self.draws_allowed();
        let counts_rounds = self.problem.drawing.step() == Step::Round;
        let mut memory = machine.blank();

        let mut steps = 0;
        for draws in 1..=allowed {
            machine.read(&mut memory, self.games.draw()?)?;

            let mut end = None;
            if !counts_rounds || self.games.is_between_rounds()? {
                steps += 1;
                if Some(steps) == self.problem.drawing.within || machine.stops(&memory)? {
                    end = Some(machine.judge(&memory)?);
                }
            }
            if end.is_none() && draws.is_multiple_of(32) {
                end = machine.inevitable_end(&memory);
            }
            self.problem.work.spend(DRAW_WORK)?;

            if let Some(end) = end {
                self.ended += 1;
                self.log_lengths += libm::log(draws as f64);
                return Ok(TrialResult::Ended(match end {
                    GameEnd::Value(_) if self.counts_steps => GameEnd::Value(Real::from(steps)),
                    end => end,
                }));
            }
        }

        if self.problem.drawing.within.is_some() {
            let help = "its games are too long to simulate as well";
            return Err(too_large().help(help).into());
        }
        Ok(TrialResult::GivenUp(allowed))
    }

    fn draws_allowed(&self) -> u64 {
        if self.ended == 0 || self.problem.drawing.within.is_some() {
            return limits::LONG_GAME_DRAWS;
        }
        let typical = libm::exp(self.log_lengths / self.ended as f64);
        ((PATIENCE * typical) as u64).clamp(limits::SHORT_GAME_DRAWS, limits::LONG_GAME_DRAWS)
    }
}

/// Starts games until one deals the pieces seen.
pub fn begin(games: &mut dyn GameSource, work: &Work) -> Reply<()> {
    let limit = games.cost() + limits::DRAWS_TO_MATCH_AFTER;
    loop {
        work.spend(GAME_WORK)?;
        if games.begin()? {
            return Ok(());
        }
        if games.cost() > limit {
            return Err(Refusal::AfterNeedsModel);
        }
    }
}

/// Plays so many games, and notes what happened.
pub fn observe(
    drawing: &Drawing,
    goal: Goal,
    games: u64,
    generator: Generator,
    work: &Work,
) -> Reply<Observations> {
    let mut trials = Trials::new(drawing, goal, generator, Purpose::Experiment, work)?;

    let mut observations = Observations::default();
    for game in 0..games {
        if game.is_multiple_of(256) {
            work.progress(game, Some(games))?;
        }
        match trials.play()? {
            TrialResult::Ended(GameEnd::Value(value)) => {
                *observations.counts.entry(value).or_default() += 1;
            }
            TrialResult::Ended(GameEnd::Rejected) => continue,
            TrialResult::Ended(GameEnd::NoValue) => return Err(Refusal::NoValue),
            TrialResult::Ended(GameEnd::Never) | TrialResult::GivenUp(_) => {
                observations.unfinished += 1;
            }
        }
        observations.games += 1;
    }
    Ok(observations)
}
