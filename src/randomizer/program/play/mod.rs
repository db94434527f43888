//! The players of a program: an interpreter, a faster table for small rules, and a tracer.

mod automaton;
mod tracer;

use std::collections::VecDeque;
use std::sync::Arc;

use super::Constant;
use super::machine::Run;
use super::survey::SurveyedProgram;

use crate::arithmetic::{Datum, Phrase};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::random::Generator;
use crate::base::work::Work;
use crate::randomizer::Player;

pub use automaton::RuleAutomaton;
pub use tracer::trace;

#[derive(Clone)]
pub struct ProgramPlayer {
    rule: Arc<SurveyedProgram>,
    run: Run,
    /// What has been given and not yet dealt.
    given: VecDeque<Item>,
}

impl ProgramPlayer {
    pub fn new(rule: Arc<SurveyedProgram>, generator: Generator) -> ProgramPlayer {
        ProgramPlayer {
            run: Run::new(&rule.program, generator),
            given: VecDeque::new(),
            rule,
        }
    }

    /// Plays on to the next output, or else the end of the round.
    fn play_on(&mut self, work: &Work) -> Result<()> {
        let SurveyedProgram { program, items, .. } = &*self.rule;
        if let Some(output) = self.run.next_output(program, work)? {
            let enqueue = |item| self.given.push_back(item);
            items.each(&output, program, &self.run.machine, enqueue)?;
            self.run.machine.pass_output(program);
        }
        Ok(())
    }
}

impl Player for ProgramPlayer {
    fn deal(&mut self, out: &mut [Item], work: &Work) -> Result<()> {
        for piece in out {
            *piece = loop {
                match self.given.pop_front() {
                    Some(item) => break item,
                    None => self.play_on(work)?,
                }
            };
        }
        Ok(())
    }

    fn is_between_rounds(&mut self, work: &Work) -> Result<bool> {
        if self.given.is_empty() && !self.run.machine.is_between_rounds(&self.rule.program) {
            self.play_on(work)?;
        }
        Ok(self.given.is_empty())
    }

    fn settings(&self) -> Result<Vec<(String, Datum<Phrase>)>> {
        self.run.machine.remembered(&self.rule.program)
    }

    fn reseed(&mut self, mut generator: Generator) {
        for game in &mut self.run.games {
            game.reseed(generator.fork());
        }
        self.run.generator = generator;
    }

    fn remembered(&self) -> Vec<(Arc<str>, f64)> {
        let program = &self.rule.program;
        let carried = self.rule.analysis.liveness.at(program.round_start).iter();
        let own = carried.filter_map(|slot| {
            let name = program.slots[slot.index()].name.clone()?;
            let value = self.run.machine.slots[slot.index()].as_ref()?;
            program.remembers(*slot).then(|| (name, size(value)))
        });
        let drawn = self.run.games.iter().flat_map(|game| game.remembered());
        own.chain(drawn).collect()
    }
}

/// A number that changes as a value grows or shrinks.
fn size(value: &Constant) -> f64 {
    match value {
        Datum::List(list) => list.iter().map(|entry| 1.0 + size(entry)).sum(),
        Datum::Bool(truth) => f64::from(*truth),
        Datum::Number(number) => number.to_f64(),
        Datum::Text(text) => f64::from(text.0),
    }
}
