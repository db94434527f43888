//! Which randomizers a question can be asked of, and what it means for each.

use super::options::{AT_LEAST, WITHIN};
use crate::base::error::{Error, Result};

use crate::base::{quoting, text};
use crate::commands::framework::Call;
use crate::commands::framework::setting::{self, AS, ROUNDS, SET};

use crate::language::question::{
    self, AskedQuestion, Mismatch, Missing, Namespace, QuestionKind, QuestionLine, ResolvedQuestion,
};
use crate::language::syntax::Question;
use crate::odds::Step;
use crate::randomizer::Randomizer;

/// The built-in randomizers that an error may suggest. The tiles would fit nearly any word.
const SUGGESTED: [&str; 5] = ["coin", "d6", "d20", "cards", "ranks"];

type Resolution = Result<ResolvedQuestion, Box<Mismatch>>;

/// A call's question, before a randomizer gives its names their meaning.
pub struct QuestionReader<'a> {
    call: &'a Call<'a>,
    pub asked: AskedQuestion<'a>,
}

impl<'a> QuestionReader<'a> {
    /// Nothing, if the call has no question.
    pub fn of(call: &'a Call<'a>, kind: QuestionKind) -> Result<Option<QuestionReader<'a>>> {
        let Some(question) = call.question() else {
            return Ok(None);
        };
        if question.within.is_some() {
            call.forbid(&[WITHIN.spec], "says again what `within` says")?;
        }

        let asked = AskedQuestion {
            kind,
            question,
            line: line(call, kind, question),
            within: call.get(WITHIN)?,
            at_least: call.get(AT_LEAST)?,
            unit: unit(call),
        };
        Ok(Some(QuestionReader { call, asked }))
    }

    /// The question as it is for each randomizer that it can be asked of, the likeliest first.
    /// There is at least one.
    pub fn readings(&self) -> Result<Vec<(Randomizer, ResolvedQuestion)>> {
        let candidates = setting::defaults(self.call)?;
        let mut readings = Vec::new();
        let mut nearest: Option<(&Randomizer, Box<Mismatch>)> = None;
        for candidate in &candidates {
            match self.resolution(candidate) {
                Ok(question) => readings.push((candidate.clone(), question)),
                Err(miss)
                    if nearest
                        .as_ref()
                        .is_none_or(|(_, it)| miss.is_nearer_than(it)) =>
                {
                    nearest = Some((candidate, miss));
                }
                Err(_) => {}
            }
        }

        if readings.is_empty()
            && let Some((candidate, mismatch)) = nearest
        {
            return Err(self.explain(*mismatch, candidate, &candidates));
        }
        readings.sort_by_key(|(_, question)| question.lacks_members);
        Ok(readings)
    }

    fn resolution(&self, randomizer: &Randomizer) -> Resolution {
        question::resolve(
            &self.asked,
            self.namespace(randomizer),
            &mut self.call.scope(),
        )
    }

    fn namespace<'v>(&'v self, randomizer: &'v Randomizer) -> Namespace<'v> {
        Namespace {
            randomizer,
            groups: &self.call.session.groups,
            flips: self.call.session.blocks.flips(),
        }
    }

    /// The error for words that no candidate can be asked. `nearest` came nearest.
    fn explain(&self, mismatch: Mismatch, nearest: &Randomizer, all: &[Randomizer]) -> Error {
        let Some(missing) = mismatch.missing else {
            return mismatch.error;
        };

        let line = &self.asked.line;
        let other = self.other_randomizer().map(|other| {
            let option = format!("--as {}", quoting::word(&other.name));
            format!("did you mean `{}`?", line.adding(&option))
        });
        let Missing::Word(word, span) = missing else {
            return other.into_iter().fold(mismatch.error, Error::help);
        };

        let has_word = |candidate: &Randomizer| self.namespace(candidate).knows(&word);
        let (error, known) = if all.len() == 1 {
            (
                mismatch.error,
                format!("it has {}", text::listed(nearest.names().iter(), "and")),
            )
        } else if let Some(holder) = all.iter().find(|candidate| has_word(candidate)) {
            let known = format!("{} has it, but not all the rest", holder.name);
            return mismatch.error.help(known);
        } else {
            setting::no_such_item(&word, all)
        };
        if error.advice().is_some() {
            return error;
        }

        let mut likeliest = [nearest].into_iter().chain(all);
        let meant = likeliest.find_map(|candidate| self.namespace(candidate).nearest(&word));
        let meant = meant.map(|meant| line.suggestion(span, &meant));
        error.help(other.or(meant).unwrap_or(known)).at(span)
    }

    /// A randomizer that the call did not name, and of which it could be asked.
    fn other_randomizer(&self) -> Option<Randomizer> {
        if self.call.get(AS).is_some() || !self.call.get(SET).is_empty() {
            return None;
        }
        let session = &*self.call.session;
        let built_in = SUGGESTED
            .iter()
            .filter_map(|name| session.randomizer(name).ok());
        let mut others = session.user_randomizers().cloned().chain(built_in);
        others.find(|other| self.resolution(other).is_ok())
    }
}

/// What `within` and a wait count.
pub fn unit(call: &Call) -> Step {
    if call.get(ROUNDS) {
        Step::Round
    } else {
        Step::Draw
    }
}

/// The line on which a question was asked.
fn line<'a>(call: &Call<'a>, kind: QuestionKind, question: &Question) -> QuestionLine<'a> {
    let mut options = String::new();
    for (option, value) in call.options {
        if !question.span.range().contains(&value.span.start) {
            options += &format!(" --{}", option.name);
            if option.value.is_some() {
                options += &format!(" {}", quoting::word(&text::excerpt(&value.text)));
            }
        }
    }

    QuestionLine {
        command: match kind {
            QuestionKind::Chance => "odds",
            QuestionKind::Distribution => "distribution",
            QuestionKind::Wait => "wait",
        },
        source: &call.source.text,
        question: question.span,
        options,
    }
}
