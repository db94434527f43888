//! Turning what was run into statements that give the same results anywhere.
//!
//! Most statements go into the journal as they were written. Three things cannot: a seed that was
//! not written out, a script's arguments, and the commands that a saved session leaves out or, for
//! `run`, replaces with what they ran, under its options. A block that has such a seed or command
//! in it is recorded a step at a time.

use std::collections::BTreeMap;

use super::frame::Frame;
use super::walk::{Leaf, ResultUse, Subtree};
use crate::base::error::Result;
use crate::base::number::parse;
use crate::base::quoting;
use crate::base::source::Span;
use crate::base::watch::Watch;
use crate::commands::framework::option::{JSON, QUIET};
use crate::commands::{self, Handler, WordKind, bind};
use crate::language::Value;
use crate::language::syntax::{Complement, Invocation, Reference, Statement, StatementKind, Word};
use crate::session::Session;
use crate::session::journal::INTERNAL_PREFIX;

/// How a statement goes into the journal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Journaling {
    /// As one text, once it has succeeded.
    Whole,
    /// As whatever it does, while it does it.
    StepByStep,
    /// Not at all, since a statement around it goes in whole.
    Covered,
}

impl Journaling {
    pub fn of(statement: &Statement, watch: &dyn Watch) -> Result<Journaling> {
        let needs_steps = match &statement.kind {
            StatementKind::Comment => return Ok(Journaling::Covered),
            StatementKind::Invoke(invocation) => is_left_out(invocation),
            StatementKind::Let { .. } | StatementKind::Assert(_) => false,
            _ => Subtree::Statement(statement).any(watch, &mut |leaf| {
                Ok(matches!(leaf, Leaf::Invocation(invocation, _)
                    if is_left_out(invocation) || open_seed(invocation).is_some()))
            })?,
        };

        Ok(if needs_steps {
            Journaling::StepByStep
        } else {
            Journaling::Whole
        })
    }
}

fn is_left_out(invocation: &Invocation) -> bool {
    let command = invocation.name.bare().and_then(commands::find);
    command.is_some_and(|command| matches!(command.handler, Handler::Acts(_)))
}

/// The word from which the session takes a new seed, unless that is written out.
fn open_seed(invocation: &Invocation) -> Option<&Word> {
    let command = invocation.name.bare().and_then(commands::find)?;
    if !command.takes(WordKind::Seed) {
        return None;
    }
    let seed = bind(invocation).ok()?.argument(WordKind::Seed)?;
    (seed.bare().is_none() || seed.is("random")).then_some(seed)
}

/// A `let` that gives a name a word or a text.
pub fn binding(name: &str, value: &Value) -> Option<String> {
    let is_plain_number =
        |word: &str| word.is_ascii() && !word.contains([' ', '\'']) && parse::number(word).is_ok();

    let written = match value {
        Value::Word(word) if is_plain_number(word) => word.to_string(),
        Value::Word(text) | Value::Datum(crate::arithmetic::Datum::Text(text)) => {
            quoting::quoted(text)
        }
        _ => return None,
    };
    Some(format!("let {name} = {written}"))
}

/// The variable that stands for a script's argument in a saved session.
fn argument_variable(position: &str) -> String {
    format!("{INTERNAL_PREFIX}argument_{position}")
}

/// A statement with `$1` in the place of any such variable, so that a replay labels it as before.
pub fn label(written: &str) -> String {
    let opening = format!("${{{}", argument_variable(""));
    let mut pieces = written.split(&opening);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |label, piece| {
        label + "$" + &piece.replacen('}', "", 1)
    })
}

/// A statement that works something out only for what that does to the session.
pub fn discarding(value: String) -> String {
    format!("let {INTERNAL_PREFIX}unused = {value}")
}

/// Part of a script that has just run, on its way into the journal.
pub struct Transcript<'a> {
    frame: &'a Frame<'a>,
    session: &'a mut Session,
    /// What takes the place of each span, by where the span starts.
    edits: BTreeMap<usize, (Span, String)>,
    /// The end of the last search. What ran within it left nothing in the session.
    searched_to: usize,
}

impl<'a> Transcript<'a> {
    pub fn new(frame: &'a Frame<'a>, session: &'a mut Session) -> Transcript<'a> {
        Transcript {
            frame,
            session,
            edits: BTreeMap::new(),
            searched_to: 0,
        }
    }

    /// The text of `part`, which lies at `span`. Any arguments that it uses are recorded now.
    pub fn text(mut self, part: Subtree, span: Span, watch: &dyn Watch) -> Result<String> {
        let imposed = self.frame.imposed;
        let is_block = matches!(part, Subtree::Statement(statement) if statement.has_block());
        if !is_block || imposed.quiet || imposed.json || !self.frame.arguments.is_empty() {
            part.each(watch, |leaf| {
                self.edit(leaf);
                Ok(())
            })?;
        }

        let source = &self.frame.script.source.text;
        let mut text = String::new();
        let mut done = span.start;
        // An argument within a seed's word has gone with the word.
        for (edited, replacement) in self.edits.values() {
            if edited.start >= done {
                text.extend([&source[done..edited.start], replacement]);
                done = edited.end;
            }
        }
        Ok(text + &source[done..span.end])
    }

    fn edit(&mut self, leaf: Leaf) {
        if let Leaf::Invocation(invocation, result_use) = leaf
            && invocation.span.start >= self.searched_to
        {
            if let Some(seed) = open_seed(invocation) {
                self.replace(seed.span, self.session.seed.to_string());
            }
            if result_use == ResultUse::Showing {
                self.impose_options(invocation);
            }
            if let Some(Complement::Search { body, .. }) = invocation.complement.as_deref() {
                self.searched_to = body.last().map_or(0, |last| last.span.end);
            }
        }

        if !self.frame.arguments.is_empty() {
            leaf.each_reference(&mut |reference| self.name_argument(reference));
        }
    }

    fn replace(&mut self, span: Span, replacement: String) {
        self.edits.entry(span.start).or_insert((span, replacement));
    }

    fn impose_options(&mut self, invocation: &Invocation) {
        // A setting is shown for a `--json` of its own, but not for that of a `run`.
        let confirms = self
            .frame
            .confirming
            .borrow()
            .contains(&invocation.span.start);
        let imposed = [
            (QUIET.spec.name, self.frame.imposed.quiet),
            (JSON.spec.name, self.frame.imposed.json && !confirms),
        ];

        let mut options = String::new();
        for (name, is_imposed) in imposed {
            let mut given = invocation.words.iter().filter_map(Word::option);
            if is_imposed && !given.any(|given| given.eq_ignore_ascii_case(name)) {
                options += &format!(" --{name}");
            }
        }

        let end = invocation.span.end;
        self.replace(Span { start: end, end }, options);
    }

    /// Puts a variable in the place of one of the script's arguments.
    fn name_argument(&mut self, reference: &Reference) {
        let index = reference.position().and_then(|place| place.checked_sub(1));
        let Some(argument) = index.and_then(|index| self.frame.arguments.get(index)) else {
            return;
        };
        // An empty one is left as it is, to fall back on its default again.
        let takes_default = argument.is_empty() && reference.default.is_some();
        if takes_default || self.edits.contains_key(&reference.span.start) {
            return;
        }

        let name = argument_variable(&reference.name);
        if let Some(binding) = binding(&name, &Value::word(argument)) {
            self.session.journal.record(binding);
        }

        let mut replacement = format!("${{{name}}}");
        for field in &reference.fields {
            replacement.extend([".", field]);
        }
        self.replace(reference.span, replacement);
    }
}
