//! A short cut for a rule with few positions: all its arithmetic is done once, and a game is a walk
//! through a table. It draws exactly what the instructions would.

use std::sync::Arc;

use super::interpreter::ProgramPlayer;
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::names::Item;
use crate::base::random::Generator;
use crate::base::watch::{Unwatched, Watch};
use crate::randomizer::experiment::{Lottery, Procedure, outcome};
use crate::randomizer::model::too_large;
use crate::randomizer::player::Player;
use crate::randomizer::program::explore::{Numbering, Position};
use crate::randomizer::program::machine::Pause;
use crate::randomizer::program::meter::{Meter, WorkLimit};
use crate::randomizer::program::survey::SurveyedProgram;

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
    Choose {
        lottery: Lottery,
        links: Box<[Link]>,
    },
    Give {
        items: Box<[Item]>,
        link: Link,
    },
    RoundEnd {
        link: Link,
    },
}

/// The way to the next position.
#[derive(Clone, Copy, Default)]
struct Link {
    to: u32,
    /// The statements that are run on the way.
    statements: u32,
}

impl RuleAutomaton {
    /// `None` for a rule that has many positions, shuffles, samples, draws or can fail.
    pub fn of(rule: &Arc<SurveyedProgram>) -> Option<RuleAutomaton> {
        if !rule.program.drawn.is_empty() {
            return None;
        }
        let mut builder = AutomatonBuilder {
            rule,
            positions: Numbering::default(),
            meter: Meter::default(),
            work_limit: WorkLimit::new(MOST_WORK, &Unwatched),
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
            meter: Meter::default(),
            first_generator: generator.clone(),
            generator,
            automaton: self,
        })
    }

    /// The fault of a game that runs too many statements. A table has no variables to show, so the
    /// instructions play the game again.
    #[cold]
    fn overrun(&self, start: &Generator, watch: &dyn Watch) -> Error {
        let mut player = ProgramPlayer::new(self.rule.clone(), start.clone());
        loop {
            if let Err(fault) = player.piece(watch) {
                return fault;
            }
        }
    }
}

struct AutomatonBuilder<'a> {
    rule: &'a SurveyedProgram,
    positions: Numbering,
    meter: Meter,
    work_limit: WorkLimit<'a>,
}

impl AutomatonBuilder<'_> {
    /// Runs a game on to its next pause.
    fn link(&mut self, mut position: Position) -> Result<Link> {
        let machine = &mut position.machine;
        machine.run(&self.rule.program, &self.meter, &self.work_limit)?;
        let statements = machine.statements as u32;

        let mut words = Vec::new();
        position.encode(&self.rule.analysis.liveness, &mut words);
        let work = LINK_WORK + words.len() + position.machine.slots.len() / 4;
        self.meter.charge(work, &self.work_limit)?;

        let to = self.positions.number(&words)? as u32;
        Ok(Link { to, statements })
    }

    fn pause(&mut self, mut position: Position) -> Result<TabledPause> {
        let SurveyedProgram { program, items, .. } = self.rule;
        let machine = &mut position.machine;
        match machine.run(program, &self.meter, &self.work_limit)? {
            Pause::Give(output) => {
                self.meter.charge(output.size(), &self.work_limit)?;
                let mut given = Vec::new();
                items.each(&output, &program.texts, |item| given.push(item))?;
                machine.pass_output(program);
                Ok(TabledPause::Give {
                    items: given.into(),
                    link: self.link(position)?,
                })
            }
            Pause::RoundEnd => {
                machine.start_round(program);
                let link = self.link(position)?;
                Ok(TabledPause::RoundEnd { link })
            }
            Pause::Experiment => self.choice(&position),
            Pause::Draw(_) => Err(too_large()),
        }
    }

    fn choice(&mut self, position: &Position) -> Result<TabledPause> {
        let program = &self.rule.program;
        let experiment = position.machine.experiment(program)?;
        let lottery = match Procedure::of(&experiment) {
            Procedure::Choose(lottery) if lottery.count() < MOST_WORK / LINK_WORK as u64 => lottery,
            _ => return Err(too_large()),
        };

        // The links of outcomes that cannot happen are never followed.
        let mut links = vec![Link::default(); lottery.count() as usize];
        self.meter.charge(links.len(), &self.work_limit)?;
        for (number, _) in lottery.chances() {
            let mut next = position.clone();
            let result = outcome(&experiment, number);
            next.machine
                .resume(program, result, &self.meter, &self.work_limit)?;
            links[number as usize] = self.link(next)?;
        }
        let links = links.into();
        Ok(TabledPause::Choose { lottery, links })
    }
}

#[derive(Clone)]
struct AutomatonPlayer {
    automaton: Arc<RuleAutomaton>,
    first_generator: Generator,
    generator: Generator,
    meter: Meter,
    at: usize,
    /// How many items have been dealt of the output at this position.
    dealt_of_output: usize,
    /// The statements run since the last item.
    statements: u64,
    is_between_rounds: bool,
}

impl AutomatonPlayer {
    /// Makes choices until it comes to an output, or has passed the end of a round.
    #[inline]
    fn play_on(&mut self, watch: &dyn Watch) -> Result<()> {
        loop {
            if self.statements > limits::RULE_STATEMENTS {
                return Err(self.automaton.overrun(&self.first_generator, watch));
            }
            match &self.automaton.pauses[self.at] {
                TabledPause::Choose { lottery, links } => {
                    let link = links[lottery.draw(&mut self.generator) as usize];
                    self.meter.charge(1, watch)?;
                    self.follow(link);
                }
                TabledPause::Give { .. } => return Ok(()),
                &TabledPause::RoundEnd { link } => {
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
    fn next_item(&mut self, watch: &dyn Watch) -> Result<Item> {
        loop {
            self.play_on(watch)?;
            if let TabledPause::Give { items, link } = &self.automaton.pauses[self.at] {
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
    fn deal(&mut self, out: &mut [Item], watch: &dyn Watch) -> Result<()> {
        for piece in out {
            *piece = self.next_item(watch)?;
        }
        Ok(())
    }

    fn is_between_rounds(&mut self, watch: &dyn Watch) -> Result<bool> {
        if !self.is_between_rounds {
            self.play_on(watch)?;
        }
        Ok(self.is_between_rounds)
    }

    fn duplicate(&self) -> Box<dyn Player> {
        Box::new(self.clone())
    }
}
