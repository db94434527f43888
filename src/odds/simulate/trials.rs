//! Plays games from where a question starts, and reads them with its machine.

use super::opening::{OPENING, play_opening};
use crate::arithmetic::Real;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::names::Item;
use crate::base::random::Generator;
use crate::base::watch::Watch;
use crate::base::work::{Work, obstacle, unless_too_large};
use crate::markov::Budget;
use crate::odds::chain::{Chain, StateId};
use crate::odds::machine::{GameEnd, Problem, Reductions};
use crate::odds::{Drawing, Goal, Observations, Refusal, Reply, Step, margin, solve};
use crate::randomizer::{Class, Partition, Player, Shape};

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
            games: source(drawing, partition, generator, purpose, work)?,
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
            let cause = "these games are too long to simulate";
            return Err(obstacle(cause, "ask about fewer draws").into());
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
    work.spend(GAME_WORK)?;
    let mut is_match = games.begin()?;
    while !is_match {
        let again = unless_too_large(work.spend(GAME_WORK).and_then(|()| games.begin()))?;
        let in_time = again.filter(|_| games.cost() <= limit);
        is_match = in_time.ok_or(Refusal::AfterNeedsModel)?;
    }
    Ok(())
}

/// Plays so many games, and notes what happened.
pub fn observe(
    drawing: &Drawing,
    goal: Goal,
    games: u64,
    generator: Generator,
    work: &Work,
) -> Reply<Observations> {
    drawing.check_seen()?;
    let mut trials = Trials::new(drawing, goal, generator, Purpose::Experiment, work)?;

    let mut observations = Observations::default();
    for game in 0..games {
        if game.is_multiple_of(256) {
            work.progress(game, Some(games))?;
        }
        match trials.play()? {
            TrialResult::Ended(GameEnd::Value(value)) => observations.note(value),
            TrialResult::Ended(GameEnd::Rejected) => {}
            TrialResult::Ended(GameEnd::NoValue) => return Err(Refusal::NoValue),
            TrialResult::Ended(GameEnd::Never) | TrialResult::GivenUp(_) => {
                observations.note_unfinished();
            }
        }
    }
    Ok(observations)
}

/// The most games that an estimate plays.
pub const TRIALS: u64 = 150_000;
/// Where long games may differ for good, each batch of an estimate gets one of its own, so that the
/// margin takes in how much they differ.
const GAMES_PER_LONG_GAME: u64 = TRIALS / margin::BATCHES as u64;

/// One game after another, each from a question's start.
pub trait GameSource {
    /// Starts a game, and says whether it is one that dealt the pieces seen.
    fn begin(&mut self) -> Result<bool>;

    fn draw(&mut self) -> Result<Class>;

    fn is_between_rounds(&mut self) -> Result<bool>;

    /// The draws so far, with other work counted as the draws that would take as long.
    fn cost(&self) -> u64;
}

/// Why games are played.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// To estimate an answer that is too large to solve.
    Estimate,
    /// Because the user asked for them with `--simulate`.
    Experiment,
}

/// Chooses between dealing games and sampling them from the rule's model.
///
/// The model is preferred for games that must follow `--after`, since those pieces may take very
/// long to come up by luck. An experiment also takes its random points from the model if long games
/// can differ for good, since it may be too short to play many of them.
pub fn source<'a>(
    drawing: &'a Drawing,
    partition: Partition,
    generator: Generator,
    purpose: Purpose,
    work: &'a Work<'a>,
) -> Reply<Box<dyn GameSource + 'a>> {
    let start = &drawing.start;
    let follows_pieces = !start.after.is_empty() && !start.is_like_start(drawing.rule);
    let long_games_differ = start.anywhere && drawing.rule.keeps_variables();
    if follows_pieces || (long_games_differ && purpose == Purpose::Experiment) {
        match ModelledGames::new(drawing, partition.clone(), generator.clone(), work) {
            Err(refusal) if refusal.is_too_large() => {}
            modelled => return Ok(Box::new(modelled?)),
        }
    }
    let games = DealtGames::new(drawing, partition, generator, work)?;
    Ok(Box::new(games))
}

struct DealtGames<'a> {
    drawing: &'a Drawing<'a>,
    partition: Partition,
    /// The pieces that a game must begin with.
    after: &'a [Item],
    generator: Generator,
    /// The game that the others branch from, if they start at random points.
    long_game: Option<Box<dyn Player>>,
    player: Box<dyn Player>,
    games: u64,
    /// The draws of all the games, and the work of starting them.
    draws: u64,
    setting_up: u64,
    work: &'a Work<'a>,
}

impl<'a> DealtGames<'a> {
    fn new(
        drawing: &'a Drawing,
        partition: Partition,
        mut generator: Generator,
        work: &'a Work<'a>,
    ) -> Result<DealtGames<'a>> {
        let start_matters = !drawing.start.is_like_start(drawing.rule);
        let after = &drawing.start.after[..];
        let mut games = DealtGames {
            drawing,
            partition,
            after: if start_matters { after } else { &[] },
            player: drawing.rule.play(generator.fork()),
            generator,
            long_game: None,
            games: 0,
            draws: 0,
            setting_up: 0,
            work,
        };
        if start_matters && drawing.start.anywhere {
            games.make_long_game()?;
        }
        Ok(games)
    }

    /// The work of making a player. Independent picks share their tables, but another rule may lay
    /// out all its items.
    fn cost_per_player(&self) -> u64 {
        match self.drawing.rule.shape() {
            Shape::Independent(_) => 0,
            _ => self.drawing.rule.names().count() as u64 / 8,
        }
    }

    fn start_new_game(&mut self) {
        self.player = self.drawing.rule.play(self.generator.fork());
    }

    /// Plays the present game past its opening, for the next games to branch from.
    fn make_long_game(&mut self) -> Result<()> {
        let length = OPENING + self.generator.index(OPENING);
        play_opening(&mut *self.player, length, self.work)?;
        self.long_game = Some(self.player.clone());
        Ok(())
    }

    /// Takes the long game on to the next random point.
    ///
    /// The stride goes past most of the last game and loses step with any bag. It must not depend
    /// on how that game went, or the points would not be random.
    fn stride(&mut self, long_game: &mut dyn Player) -> Result<()> {
        let mut steps = self.draws / self.games + 20 + self.generator.below(30);
        if self.drawing.step() == Step::Draw {
            self.setting_up += steps;
            self.work.spend(steps as usize)?;
            return long_game.pieces(steps as usize, self.work).map(drop);
        }

        while steps > 0 {
            long_game.piece(self.work)?;
            self.setting_up += 1;
            steps -= u64::from(long_game.is_between_rounds(self.work)?);
        }
        Ok(())
    }
}

impl GameSource for DealtGames<'_> {
    fn begin(&mut self) -> Result<bool> {
        self.games += 1;
        self.setting_up += self.cost_per_player();
        self.work.spend(self.cost_per_player() as usize)?;

        if self.long_game.is_some()
            && self.games.is_multiple_of(GAMES_PER_LONG_GAME)
            && self.drawing.rule.keeps_variables()
        {
            self.start_new_game();
            self.make_long_game()?;
        }

        match self.long_game.take() {
            Some(mut long_game) => {
                self.stride(&mut *long_game)?;
                self.player = long_game.clone();
                self.long_game = Some(long_game);
            }
            None => self.start_new_game(),
        }

        for &seen in self.after {
            self.setting_up += 1;
            if self.player.piece(self.work)? != seen {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn draw(&mut self) -> Result<Class> {
        self.draws += 1;
        Ok(self.partition.class(self.player.piece(self.work)?))
    }

    fn is_between_rounds(&mut self) -> Result<bool> {
        self.player.is_between_rounds(self.work)
    }

    fn cost(&self) -> u64 {
        self.draws + self.setting_up
    }
}

struct ModelledGames<'a> {
    chain: Chain<'a>,
    /// The states that a game may start in, each with the chance of it or one before it.
    starts: Vec<(StateId, f64)>,
    state: StateId,
    generator: Generator,
    draws: u64,
}

impl<'a> ModelledGames<'a> {
    fn new(
        drawing: &'a Drawing,
        partition: Partition,
        generator: Generator,
        work: &'a Work<'a>,
    ) -> Reply<ModelledGames<'a>> {
        let mut chain = Chain::new(drawing.rule, partition, work)?;
        let mut starts = solve::belief(drawing, &mut chain, &mut Budget::estimate())?.0;
        let mut running = 0.0;
        for (_, chance) in &mut starts {
            running += *chance;
            *chance = running;
        }

        Ok(ModelledGames {
            chain,
            starts,
            state: StateId::START,
            generator,
            draws: 0,
        })
    }
}

impl GameSource for ModelledGames<'_> {
    fn begin(&mut self) -> Result<bool> {
        let roll = self.generator.unit();
        let place = self.starts.partition_point(|&(_, running)| running <= roll);
        self.state = self.starts[place.min(self.starts.len() - 1)].0;
        Ok(true)
    }

    fn draw(&mut self) -> Result<Class> {
        self.draws += 1;
        if self.chain.is_crowded() {
            let starts = self.starts.iter_mut().map(|(state, _)| state);
            self.chain.forget(starts.chain([&mut self.state]));
            self.draws += self.starts.len() as u64;
        }

        let row = self.chain.row(self.state)?;
        let mut roll = self.generator.unit();
        let mut edges = row.edges.iter();
        let rolled = edges.find(|edge| {
            roll -= edge.chance;
            roll < 0.0
        });
        let edge = rolled.unwrap_or(&row.edges[0]);
        self.state = edge.to;
        Ok(edge.class)
    }

    fn is_between_rounds(&mut self) -> Result<bool> {
        Ok(self.chain.is_between_rounds(self.state))
    }

    fn cost(&self) -> u64 {
        self.draws
    }
}
