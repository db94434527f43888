//! A short cut for a rule with few positions: all its arithmetic is done once, and a game is a walk
//! through a table. It draws exactly what the instructions would.

use std::sync::Arc;

use super::ProgramPlayer;
use crate::arithmetic::{Datum, Phrase};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::names::Item;
use crate::base::random::Generator;
use crate::base::work::Work;
use crate::randomizer::experiment::{Categorical, Procedure, outcome};
use crate::randomizer::program::explore::{Numbering, Position};
use crate::randomizer::program::machine::{Machine, Pause};
use crate::randomizer::program::survey::SurveyedProgram;
use crate::randomizer::{Player, too_large};

/// The work that may go into a table: some 20 ms.
const MOST_WORK: u64 = 2_000_000;
/// The work of making a link, besides running its instructions.
const LINK_WORK: usize = 32;

pub struct RuleAutomaton {
    rule: Arc<SurveyedProgram>,
    start: Link,
    /// What happens at each position.
    pauses: Vec<TabledPause>,
}

enum TabledPause {
    /// A random call, with a link for each outcome.
    Choose(Categorical, Box<[Link]>),
    Give(Box<[Item]>, Link),
    /// The machine is as the next round finds it.
    RoundEnd(Link, Box<Machine>),
}

/// The way to the next position.
#[derive(Clone, Copy, Default)]
struct Link {
    to: u32,
    /// The statements that are run on the way.
    statements: u32,
}

impl RuleAutomaton {
    /// `None` for a rule that has many positions, shuffles, samples, dice or draws, or can fail.
    pub fn of(rule: &Arc<SurveyedProgram>) -> Option<RuleAutomaton> {
        if !rule.program.drawn.is_empty() {
            return None;
        }
        let mut builder = AutomatonBuilder {
            rule,
            positions: Numbering::default(),
            work: Work::unwatched().limited(MOST_WORK),
        };

        let start = builder.link(Position::start(&rule.program)).ok()?;
        let mut pauses = Vec::new();
        while let Some(encoding) = builder.positions.get(pauses.len()) {
            let position = Position::decode(encoding, &rule.program, &rule.analysis.liveness);
            pauses.push(builder.pause(position.ok()?).ok()?);
        }

        Some(RuleAutomaton {
            rule: rule.clone(),
            start,
            pauses,
        })
    }

    pub fn play(self: Arc<Self>, generator: Generator) -> Box<dyn Player> {
        Box::new(AutomatonPlayer {
            at: self.start.to as usize,
            statements: self.start.statements.into(),
            dealt_of_output: 0,
            is_between_rounds: true,
            last_round_end: self.start.to as usize,
            first_generator: generator.clone(),
            generator,
            automaton: self,
        })
    }

    /// The fault of a game that runs too many statements. A table has no variables to show, so the
    /// instructions play the game again.
    #[cold]
    fn overrun(&self, start: &Generator, work: &Work) -> Error {
        let mut player = ProgramPlayer::new(self.rule.clone(), start.clone());
        loop {
            if let Err(fault) = player.piece(work) {
                return fault;
            }
        }
    }
}

struct AutomatonBuilder<'a> {
    rule: &'a SurveyedProgram,
    positions: Numbering,
    work: Work<'a>,
}

impl AutomatonBuilder<'_> {
    /// Runs a game on to its next pause.
    fn link(&mut self, mut position: Position) -> Result<Link> {
        let machine = &mut position.machine;
        machine.run(&self.rule.program, &self.work)?;
        let statements = machine.statements as u32;

        let mut words = Vec::new();
        position.encode(&self.rule.analysis.liveness, &mut words);
        let units = LINK_WORK + words.len() + position.machine.slots.len() / 4;
        self.work.spend(units)?;

        let to = self.positions.number(&words)? as u32;
        Ok(Link { to, statements })
    }

    fn pause(&mut self, mut position: Position) -> Result<TabledPause> {
        let SurveyedProgram { program, items, .. } = self.rule;
        let machine = &mut position.machine;
        match machine.run(program, &self.work)? {
            Pause::Give(output) => {
                self.work.spend(output.size())?;
                let mut given = Vec::new();
                items.each(&output, program, machine, |item| given.push(item))?;
                machine.pass_output(program);
                Ok(TabledPause::Give(given.into(), self.link(position)?))
            }
            Pause::RoundEnd => {
                machine.start_round(program);
                let memory = Box::new(machine.clone());
                Ok(TabledPause::RoundEnd(self.link(position)?, memory))
            }
            Pause::Experiment => self.choice(&position),
            Pause::Draw(_) | Pause::Decision | Pause::Marker => Err(too_large()),
        }
    }

    fn choice(&mut self, position: &Position) -> Result<TabledPause> {
        let program = &self.rule.program;
        let experiment = position.machine.experiment(program)?;
        let most_outcomes = MOST_WORK / LINK_WORK as u64;
        let distribution = match Procedure::of(&experiment) {
            Procedure::Choose(distribution) if distribution.count() < most_outcomes => distribution,
            _ => return Err(too_large()),
        };

        // The links of outcomes that cannot happen are never followed.
        let mut links = vec![Link::default(); distribution.count() as usize];
        self.work.spend(links.len())?;
        for (number, _) in distribution.chances() {
            let mut next = position.clone();
            let result = outcome(&experiment, number);
            next.machine.resume(program, result, &self.work)?;
            links[number as usize] = self.link(next)?;
        }
        Ok(TabledPause::Choose(distribution, links.into()))
    }
}

#[derive(Clone)]
struct AutomatonPlayer {
    automaton: Arc<RuleAutomaton>,
    first_generator: Generator,
    generator: Generator,
    at: usize,
    /// How many items have been dealt of the output at this position.
    dealt_of_output: usize,
    /// The statements run since the last item.
    statements: u64,
    is_between_rounds: bool,
    last_round_end: usize,
}

impl AutomatonPlayer {
    /// Makes choices until it comes to an output, or has passed the end of a round.
    #[inline]
    fn play_on(&mut self, work: &Work) -> Result<()> {
        loop {
            if self.statements > limits::RULE_STATEMENTS {
                return Err(self.automaton.overrun(&self.first_generator, work));
            }
            match &self.automaton.pauses[self.at] {
                TabledPause::Choose(distribution, links) => {
                    let link = links[distribution.draw(&mut self.generator) as usize];
                    work.spend(1)?;
                    self.follow(link);
                }
                TabledPause::Give(..) => return Ok(()),
                &TabledPause::RoundEnd(link, _) => {
                    self.last_round_end = self.at;
                    self.follow(link);
                    self.is_between_rounds = true;
                    return Ok(());
                }
            }
        }
    }

    #[inline]
    fn follow(&mut self, link: Link) {
        self.at = link.to as usize;
        self.statements += u64::from(link.statements);
    }

    #[inline]
    fn next_item(&mut self, work: &Work) -> Result<Item> {
        loop {
            self.play_on(work)?;
            if let TabledPause::Give(items, link) = &self.automaton.pauses[self.at] {
                let item = items[self.dealt_of_output];
                self.is_between_rounds = false;
                self.dealt_of_output += 1;
                if self.dealt_of_output == items.len() {
                    self.dealt_of_output = 0;
                    self.statements = 0;
                    self.follow(*link);
                }
                return Ok(item);
            }
        }
    }
}

impl Player for AutomatonPlayer {
    fn deal(&mut self, out: &mut [Item], work: &Work) -> Result<()> {
        for piece in out {
            *piece = self.next_item(work)?;
        }
        Ok(())
    }

    fn is_between_rounds(&mut self, work: &Work) -> Result<bool> {
        if !self.is_between_rounds {
            self.play_on(work)?;
        }
        Ok(self.is_between_rounds)
    }

    fn settings(&self) -> Result<Vec<(String, Datum<Phrase>)>> {
        match &self.automaton.pauses[self.last_round_end] {
            TabledPause::RoundEnd(_, machine) => machine.remembered(&self.automaton.rule.program),
            _ => Ok(Vec::new()),
        }
    }
}
