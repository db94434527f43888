//! What runs a script, and how it gets the values and conditions that statements need.

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};

use super::frame::{Frame, RunOptions};
use super::lone_words::{self, Ambiguity};
use super::saving::Recorder;
use super::viewer::Viewer;
use crate::base::error::{ErrorKind, Result, error};
use crate::base::host::Host;
use crate::base::number::parse;
use crate::base::source::Span;
use crate::base::{limits, text};
use crate::commands::framework::Answer;
use crate::language::Value;
use crate::language::evaluate::{Judgement, Scope};
use crate::language::syntax::{
    Comparison, Condition, ConditionKind, Expression, ExpressionKind, LoneWord, ValueSource,
};
use crate::session::Session;

/// The most warnings of the interpreter's own that one run gives.
const MOST_WARNINGS: usize = 100;

pub struct Runner<'a> {
    pub session: &'a mut Session,
    pub viewer: &'a mut dyn Viewer,
    pub host: &'a dyn Host,
    pub frame: &'a Frame<'a>,
    pub state: &'a RunState,
    pub options: RunOptions,
    /// The blocks and `run`s that are open.
    pub depth: usize,
    /// Where answers are collected, within a search.
    pub answers: Option<&'a RefCell<Vec<Answer>>>,
}

/// What a run remembers across all the scripts and searches in it.
#[derive(Default)]
pub struct RunState {
    warnings: RefCell<HashSet<String>>,
    /// The file that each `--out` last wrote during this top-level statement, by the name of its
    /// script and its place there.
    pub files_written: RefCell<HashMap<(String, usize), String>>,
    /// Whether the last result that was to be shown is a no.
    pub answered_no: Cell<bool>,
    pub recorder: Recorder,
}

impl Runner<'_> {
    /// The scope of one statement's words and expressions.
    pub fn scope(&mut self) -> Scope<'_> {
        let session = &mut *self.session;
        Scope::new(&session.variables, self.frame.arguments, self.host)
            .drawing_from(&mut session.generator)
    }

    /// A scope for looking at values without drawing anything.
    pub fn still_scope(&self) -> Scope<'_> {
        Scope::new(&self.session.variables, self.frame.arguments, self.host)
    }

    /// The depth one level further in.
    pub fn deeper(&self) -> Result<usize> {
        if self.depth >= limits::NESTING {
            return Err(error!(
                "blocks and `run`s nest deeper than the limit of {}",
                limits::NESTING
            ));
        }
        Ok(self.depth + 1)
    }

    /// Gives a warning, unless this run has given it before.
    pub fn warn_once(&self, warning: String) {
        let mut given = self.state.warnings.borrow_mut();
        if given.len() < MOST_WARNINGS && !given.contains(&warning) {
            self.host.warn(&warning);
            given.insert(warning);
        }
    }

    pub fn value(&mut self, source: &ValueSource) -> Result<Value> {
        match source {
            ValueSource::Command(invocation) => self.result(invocation),
            ValueSource::Expression(expression) => {
                if let ExpressionKind::Name(name) = &expression.kind {
                    self.warn_if_variable(name);
                }
                self.warn_of_compared_names(expression);
                self.scope().evaluate(expression)
            }
            ValueSource::Word(lone) => match self.calculation(lone) {
                Some(calculation) => self.scope().evaluate(calculation),
                None => {
                    self.warn_if_calculation(lone);
                    self.scope().word(&lone.word)
                }
            },
        }
    }

    /// Whether a condition holds, and why.
    pub fn judge(&mut self, condition: &Condition) -> Result<Judgement> {
        let judgement = match &condition.kind {
            ConditionKind::Compare(left, comparison, right) => {
                self.compare(left, *comparison, right)
            }
            ConditionKind::Is(ValueSource::Expression(expression)) => {
                self.judge_expression(expression)
            }
            // Such a word could never be true as text.
            ConditionKind::Is(ValueSource::Word(lone))
                if let Some(expression) = &lone.calculation =>
            {
                self.judge_expression(expression)
            }
            ConditionKind::Is(source) => self.value(source).and_then(Judgement::of),
        };

        let judgement = judgement.map_err(|error| error.at(condition.span))?;
        Ok(if condition.negated {
            judgement.negated()
        } else {
            judgement
        })
    }

    fn judge_expression(&mut self, expression: &Expression) -> Result<Judgement> {
        self.warn_of_compared_names(expression);
        self.scope().judge(expression)
    }

    /// Compares two words. One that looks like a calculation is worked out only if it cannot be
    /// compared as text.
    fn compare(&mut self, left: &LoneWord, by: Comparison, right: &LoneWord) -> Result<Judgement> {
        let sides = [left, right];
        for name in sides.iter().filter_map(|side| side.word.bare()) {
            self.warn_if_variable(name);
        }

        let certain = sides.map(|side| self.calculation(side));
        let likely = sides.map(|side| self.likely_calculation(side));
        let mut judge = |[left_side, right_side]: [Option<&Expression>; 2]| {
            let side = |read: Option<&Expression>, lone: &LoneWord| {
                read.map_or_else(|| lone_words::as_text(&lone.word), Expression::clone)
            };
            let links = [(by, side(right_side, right))];
            self.scope().judge(&Expression {
                kind: ExpressionKind::Compare(side(left_side, left).into(), links.into()),
                span: left.word.span.to(right.word.span),
            })
        };

        let has_other_reading = certain.map(|it| it.is_some()) != likely.map(|it| it.is_some());
        match judge(certain) {
            Err(error) if has_other_reading && error.kind() == ErrorKind::Failure => judge(likely),
            judgement => {
                for (side, _) in sides.iter().zip(certain).filter(|(_, it)| it.is_none()) {
                    self.warn_if_calculation(side);
                }
                judgement
            }
        }
    }

    /// The calculation that a word is, if it is one.
    pub fn calculation<'w>(&self, lone: &'w LoneWord) -> Option<&'w Expression> {
        let ambiguity = Ambiguity::of(lone)?;
        let is_calculation = ambiguity.is_calculation(&self.still_scope());
        is_calculation.then_some(ambiguity.expression)
    }

    /// The calculation that a word is or looks like. A fraction such as `$a/7` is a number already.
    pub fn likely_calculation<'w>(&self, lone: &'w LoneWord) -> Option<&'w Expression> {
        let ambiguity = Ambiguity::of(lone)?;
        let scope = self.still_scope();
        let is_number = || {
            self.text_of(lone)
                .is_some_and(|text| parse::number(&text).is_ok())
        };

        let is_likely = ambiguity.is_calculation(&scope)
            || (ambiguity.looks_like_calculation(&scope) && !is_number());
        is_likely.then_some(ambiguity.expression)
    }

    fn text_of(&self, lone: &LoneWord) -> Option<String> {
        let value = self.still_scope().word(&lone.word).ok()?;
        value.text(self.host).ok()
    }

    /// The calculation that a word which is taken as text was probably meant as.
    pub fn missed_calculation<'w>(&self, lone: &'w LoneWord) -> Option<&'w Expression> {
        let calculation = self.likely_calculation(lone)?;
        let names_randomizer = |text: String| self.session.randomizer(&text).is_ok();
        (!self.text_of(lone).is_some_and(names_randomizer)).then_some(calculation)
    }

    fn warn_if_calculation(&self, lone: &LoneWord) {
        let Some(calculation) = self.missed_calculation(lone) else {
            return;
        };

        let mut spaced = lone_words::spaced(calculation, &self.frame.script.source.text);
        if !spaced.contains(' ') {
            spaced = spaced.replacen('[', "[ ", 1).replacen(']', " ]", 1);
        }
        let remedy = format!("write `{}`", text::excerpt(&spaced));
        self.warn_of_text(calculation.span, &remedy);
    }

    /// Warns that what looks like a calculation is taken as text. `remedy` says what to do.
    pub fn warn_of_text(&self, span: Span, remedy: &str) {
        let written = text::excerpt(self.frame.written(span));
        self.warn_once(format!(
            "`{written}` is taken as text; to work it out, {remedy}, or else put it in quotes"
        ));
    }

    fn warn_of_compared_names(&self, expression: &Expression) {
        for name in lone_words::compared_names(expression) {
            self.warn_if_variable(name);
        }
    }

    fn warn_if_variable(&self, name: &str) {
        if self.session.variables.contains_key(name) {
            self.warn_once(format!(
                "`{name}` is taken as text; for the variable, write `${name}`, or else put it in \
                 quotes"
            ));
        }
    }
}
