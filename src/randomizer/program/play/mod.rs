//! The players of a program: an interpreter, a faster table for small rules, and a tracer.

mod automaton;
mod tracer;

use std::collections::VecDeque;
use std::sync::Arc;

use super::machine::Run;
use super::survey::SurveyedProgram;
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
}
