//! Resolves a question for the randomizer that it suits, and says it back in words.

use itertools::chain;

use super::phrasing::Phrasing;
use super::refusal::{self, Spots};
use super::start::GameStart;
use super::{AT_LEAST, SIMULATE, WITHIN};
use crate::base::error::{Error, Result};
use crate::base::work::Work;
use crate::base::{quoting, text};
use crate::commands::framework::Call;
use crate::commands::framework::setting::{self, AS, ROUNDS, SET};
use crate::language::question::{
    AskedQuestion, Mismatch, Missing, Namespace, QuestionKind, QuestionLine, ResolvedQuestion,
    resolve_question,
};
use crate::language::syntax::Question;
use crate::odds::{Drawing, Formula, Goal, Measure, Observations, Refusal, Step, ask};
use crate::randomizer::{Randomizer, Rounds};

pub struct QuestionRequest {
    pub start: GameStart,
    pub question: ResolvedQuestion,
    pub unit: Step,
    spots: Spots,
}

impl QuestionRequest {
    /// What a call asks, unless it has no words.
    pub fn of(call: &Call, kind: QuestionKind) -> Result<Option<QuestionRequest>> {
        let Some(reader) = QuestionReader::of(call, kind)? else {
            return Ok(None);
        };
        let mut readings = reader.readings()?;
        let candidates = readings.iter().map(|(randomizer, _)| randomizer.clone());
        let start = GameStart::of(call, candidates.collect())?;

        readings.retain(|(randomizer, _)| randomizer.name == start.randomizer.name);
        let (_, question) = readings.swap_remove(0);
        for warning in &question.warnings {
            call.host.warn(warning);
        }

        let request = QuestionRequest {
            spots: Spots::of(call, reader.asked.question, &reader.asked.line),
            unit: reader.asked.unit,
            start,
            question,
        };
        request.warn_of_alike_cards(call);
        Ok(Some(request))
    }

    pub fn drawing(&self) -> Drawing<'_> {
        Drawing {
            rule: &*self.start.randomizer.rule,
            start: self.start.moment.clone(),
            unit: self.unit,
            within: self.question.within,
            until: self.question.until.clone(),
            given: self.question.given.clone(),
        }
    }

    /// The games that `--simulate` asks for, if it does.
    pub fn observe(&self, call: &mut Call, goal: Goal) -> Result<Option<Observations>> {
        let Some(games) = call.get(SIMULATE)? else {
            return Ok(None);
        };
        let generator = call.session.simulations.fork();
        let work = Work::new(call.host);
        let observed = ask::observe(&self.drawing(), goal, games, generator, &work);
        observed.map(Some).map_err(|refusal| self.refused(refusal))
    }

    pub fn refused(&self, refusal: Refusal) -> Error {
        refusal::of_question(refusal, &self.start.randomizer, &self.spots)
    }

    /// `round`, or a word for one draw, such as `roll`.
    pub fn step(&self) -> &'static str {
        match self.unit {
            Step::Draw => self.question.wording.draw_noun(),
            Step::Round => "round",
        }
    }

    /// The whole question in words, given those for its subject.
    pub fn phrasing(&self, subject: String) -> Phrasing {
        let ResolvedQuestion { given, wording, .. } = &self.question;
        let note = rounds_note(&self.start).filter(|_| self.unit == Step::Draw);
        Phrasing {
            randomizer: Some(self.start.randomizer.name.clone()),
            start: Some(self.start.words.clone()),
            stop: Some(self.stop()),
            subject,
            given: given.as_ref().map(|given| wording.condition(given)),
            notes: note.into_iter().collect(),
        }
    }

    /// When the question is judged: `after 2 draws`.
    fn stop(&self) -> String {
        let within = self.question.within;
        let steps = text::counted(within.unwrap_or(1), self.step());
        let Some(until) = &self.question.until else {
            return format!("after {steps}");
        };

        let until = self.question.wording.goal(until);
        let stop = match self.unit {
            Step::Draw => format!("stopping as soon as {until}"),
            Step::Round => format!("stopping after the first round by whose end {until}"),
        };
        match within {
            Some(_) => format!("{stop}, or else after {steps}"),
            None => stop,
        }
    }

    /// No card comes twice in a deck, so `alike` there was meant for the ranks.
    fn warn_of_alike_cards(&self, call: &Call) {
        let randomizer = &self.start.randomizer;
        if &*randomizer.name != "cards" || !call.session.is_tabletop(randomizer) {
            return;
        }

        let question = &self.question;
        let formulas = chain!([&question.subject], &question.until, &question.given);
        let mut measures = formulas.flat_map(Formula::variables);
        if measures.any(|measure| matches!(measure, Measure::Alike(..))) {
            call.host
                .warn("no two `cards` are alike; for pairs and full houses, use `--as ranks`");
        }
    }
}

/// A mention of `--rounds`, where draws are easily taken for rounds.
pub fn rounds_note(start: &GameStart) -> Option<String> {
    let name = &start.randomizer.name;
    (start.randomizer.rule.rounds() == Rounds::Runs).then(|| {
        format!("This counts items. A round of {name} can give several; `--rounds` counts rounds.")
    })
}

/// The built-in randomizers that an error may suggest. The tiles would fit nearly any word.
const SUGGESTED: [&str; 5] = ["coin", "d6", "d20", "cards", "ranks"];

type Resolution = Result<ResolvedQuestion, Box<Mismatch>>;

/// A call's question, before a randomizer gives its names their meaning.
struct QuestionReader<'a> {
    call: &'a Call<'a>,
    asked: AskedQuestion<'a>,
}

impl<'a> QuestionReader<'a> {
    /// Nothing, if the call has no question.
    fn of(call: &'a Call<'a>, kind: QuestionKind) -> Result<Option<QuestionReader<'a>>> {
        let Some(question) = call.question() else {
            return Ok(None);
        };
        if question.within.is_some() {
            call.forbid(&[WITHIN.spec], "says again what `within` says")?;
        }

        let counts_rounds = call.get(ROUNDS);
        let asked = AskedQuestion {
            kind,
            question,
            line: line(call, kind, question),
            within: call.get(WITHIN)?,
            at_least: call.get(AT_LEAST)?,
            unit: if counts_rounds {
                Step::Round
            } else {
                Step::Draw
            },
        };
        Ok(Some(QuestionReader { call, asked }))
    }

    /// The question as it is for each randomizer that it can be asked of, the likeliest first.
    /// There is at least one.
    fn readings(&self) -> Result<Vec<(Randomizer, ResolvedQuestion)>> {
        let candidates = setting::defaults(self.call)?;
        let mut readings = Vec::new();
        let mut mismatches = Vec::new();
        for candidate in &candidates {
            match self.resolution(candidate) {
                Ok(question) => readings.push((candidate.clone(), question)),
                Err(mismatch) => mismatches.push((candidate, mismatch)),
            }
        }

        if readings.is_empty()
            && let Some((candidate, mismatch)) =
                mismatches.into_iter().min_by_key(|(_, it)| it.distance())
        {
            return Err(self.explain(*mismatch, candidate, &candidates));
        }
        readings.sort_by_key(|(_, question)| question.lacks_members);
        Ok(readings)
    }

    fn resolution(&self, randomizer: &Randomizer) -> Resolution {
        let namespace = self.namespace(randomizer);
        resolve_question(&self.asked, namespace, &mut self.call.scope())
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

        let other = self.other_randomizer();
        let other = other.map(|other| format!("--as {}", quoting::word(&other.name)));
        let Missing::Word(word, span) = missing else {
            return other.into_iter().fold(mismatch.error, Error::adding);
        };

        let has_word = |candidate: &Randomizer| self.namespace(candidate).knows(&word);
        let (error, known) = if all.len() == 1 {
            let items = text::listed(nearest.names().iter(), "and");
            (mismatch.error, format!("it has {items}"))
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
        match (other, meant) {
            (Some(option), _) => error.adding(option),
            (None, Some(meant)) => error.instead(span, meant),
            (None, None) => error.help(known),
        }
        .at(span)
    }

    /// A randomizer that the call did not name, and of which it could be asked.
    fn other_randomizer(&self) -> Option<Randomizer> {
        if self.call.get(AS).is_some() || !self.call.get(SET).is_empty() {
            return None;
        }
        let session = &*self.call.session;
        let built_in = SUGGESTED.iter().flat_map(|name| session.randomizer(name));
        let mut others = session.user_randomizers().cloned().chain(built_in);
        others.find(|other| self.resolution(other).is_ok())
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
        name: call.name,
        source: &call.source.text,
        question: question.span,
        options,
    }
}
