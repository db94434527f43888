//! `for`, `repeat` and `while`.

use super::frame::StatementFlow;
use super::lone_words::{self, Ambiguity};
use super::runner::Runner;
use super::turns::Turns;
use crate::base::error::Result;
use crate::base::number::parse;
use crate::base::{limits, text};
use crate::commands::Arg;
use crate::language::syntax::{
    Branch, Expression, Identifier, LoneWord, LoopValues, Statements, ValueSource, WordPart,
};

impl Runner<'_> {
    pub fn until_false(&mut self, branch: &Branch) -> Result<StatementFlow> {
        while self.judge(&branch.condition)?.holds {
            self.host.poll()?;
            if self.block(&branch.body)?.is_break() {
                return Ok(StatementFlow::Break(()));
            }
        }
        Ok(StatementFlow::Continue(()))
    }

    pub fn repeat(&mut self, count: &ValueSource, body: &Statements) -> Result<StatementFlow> {
        let turns = self.count(count).map_err(|error| error.at(count.span()))?;

        for done in 0..turns {
            self.host.progress(done, Some(turns))?;
            if self.block(body)?.is_break() {
                return Ok(StatementFlow::Break(()));
            }
        }
        Ok(StatementFlow::Continue(()))
    }

    fn count(&mut self, count: &ValueSource) -> Result<u64> {
        // Text that looks like a calculation could never be a count.
        let value = match count {
            ValueSource::Word(lone) if let Some(calculation) = self.likely_calculation(lone) => {
                self.scope().evaluate(calculation)?
            }
            _ => self.value(count)?,
        };
        parse::whole(&value.text(self.host)?, "a count", 0..=limits::COUNT)
    }

    pub fn each(
        &mut self,
        name: &Identifier,
        values: &LoopValues,
        body: &Statements,
    ) -> Result<StatementFlow> {
        let host = self.host;

        for turns in self.turns(values)? {
            let flow = turns.each(host, |value| {
                host.poll()?;
                self.session
                    .variables
                    .insert_mut(name.text.to_string(), value);
                self.block(body)
            })?;

            if flow.is_break() {
                return Ok(flow);
            }
        }
        Ok(StatementFlow::Continue(()))
    }

    /// What each of the words after `for` stands for. All are worked out before the first turn.
    fn turns(&mut self, values: &LoopValues) -> Result<Vec<Turns>> {
        let together = Ambiguity::of_several(&values.words, values.calculation.as_deref());
        let mut was_warned = false;
        if let Some(together) = together {
            let expression = together.expression;
            if together.is_calculation(&self.still_scope()) {
                let turns = Turns::Value(self.scope().evaluate(expression)?);
                return Ok(vec![turns]);
            }
            was_warned = together.looks_like_calculation(&self.still_scope());
            if was_warned {
                self.warn_of_loop_text(expression);
            }
        }

        let mut all = Vec::new();
        for lone in &values.words {
            let turns = self.turns_of_word(lone)?;
            if !was_warned
                && turns.is_one_word()
                && let Some(calculation) = self.missed_calculation(lone)
            {
                self.warn_of_loop_text(calculation);
            }
            all.push(turns);
        }
        Ok(all)
    }

    fn turns_of_word(&mut self, lone: &LoneWord) -> Result<Turns> {
        if let Some(calculation) = self.calculation(lone) {
            return Ok(Turns::Value(self.scope().evaluate(calculation)?));
        }
        if let [WordPart::Expression(expression)] = &lone.word.parts[..] {
            return Ok(Turns::Value(self.scope().evaluate(expression)?));
        }
        Ok(Turns::of(Arg::of_entries(&lone.word, &mut self.scope())?))
    }

    fn warn_of_loop_text(&self, calculation: &Expression) {
        let source = &self.frame.script.source.text;
        let remedy = match lone_words::braced(calculation, source) {
            Some(word) => format!("write `{}`", text::excerpt(&word)),
            None => {
                let spaced = lone_words::spaced(calculation, source);
                let held = text::excerpt(&spaced);
                format!("write `let values = {held}` and go through `$values`")
            }
        };
        self.warn_of_text(calculation.span, &remedy);
    }
}
