//! Resolves a question for the randomizer that it suits, and says it back in words.

use itertools::chain;

use super::phrasing::Phrasing;
use super::refusal::{self, Spots};
use super::start::GameStart;
use super::{AT_LEAST, HELD, HOLD, SIMULATE, WITHIN, optimize};
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::names::Names;
use crate::base::work::Work;
use crate::base::{quoting, text};
use crate::commands::framework::Call;
use crate::commands::framework::setting::{self, AS, ROUNDS, SET};
use crate::language::question::{
    AskedQuestion, HoldSlot, Mismatch, Missing, Namespace, QuestionKind, QuestionLine,
    ResolvedQuestion, resolve_question,
};
use crate::language::syntax::{Question, translation};
use crate::odds::{Drawing, Formula, Goal, Measure, Observations, Refusal, Step, ask};
use crate::randomizer::{Randomizer, Rounds, Shape};

/// The work that may go into finding out whether a bag is refilled.
const REFILL_WORK: u64 = 20_000_000;

pub struct QuestionRequest {
    pub start: GameStart,
    pub question: ResolvedQuestion,
    pub unit: Step,
    spots: Spots,
    /// The size of the user's own bag, if it may be refilled before drawing stops.
    refilled: Option<u64>,
    /// The question as `--rounds` would have it, if that could be what was meant.
    in_rounds: Option<(ResolvedQuestion, String)>,
}

impl QuestionRequest {
    /// What a call asks, unless it has no words.
    pub fn of(call: &Call, kind: QuestionKind) -> Result<Option<QuestionRequest>> {
        match QuestionRequest::deciding(call, kind)? {
            Some(request) if request.start.randomizer.rule.decides() => Err(
                optimize::needs_strategy(call, &request.start.randomizer.title()),
            ),
            request => Ok(request),
        }
    }

    /// The same, of a randomizer that may leave choices to a player.
    pub fn deciding(call: &Call, kind: QuestionKind) -> Result<Option<QuestionRequest>> {
        let Some(reader) = QuestionReader::of(call, kind)? else {
            return Ok(None);
        };
        let mut readings = reader.readings()?;
        let candidates = readings.iter().map(|(randomizer, _)| randomizer.clone());
        let start = GameStart::of(call, candidates.collect())?;

        readings.retain(|(randomizer, _)| randomizer.name == start.randomizer.name);
        let (_, mut question) = readings.swap_remove(0);
        let alike_cards = reader.alike_cards(&start.randomizer, &question);
        for doubt in question.doubts.drain(..).chain(alike_cards) {
            call.doubt(doubt)?;
        }
        for warning in &question.warnings {
            call.host.warn(warning);
        }

        let may_mean_rounds = start.randomizer.rule.rounds() == Rounds::Runs
            && reader.asked.unit == Step::Draw
            && reader.asked.hold.is_none()
            && start.moment.after.is_empty()
            && !start.randomizer.rule.decides();
        let in_rounds = may_mean_rounds.then(|| reader.in_rounds(&start.randomizer));
        let mut request = QuestionRequest {
            refilled: None,
            in_rounds: in_rounds.flatten(),
            spots: Spots::of(call, reader.asked.question, &reader.asked.line),
            unit: reader.asked.unit,
            start,
            question,
        };
        request.refilled = request.refilled_bag(call)?;
        Ok(Some(request))
    }

    /// The size of the bag, if it is the user's own and some game draws past its end.
    fn refilled_bag(&self, call: &Call) -> Result<Option<u64>> {
        let GameStart {
            randomizer, moment, ..
        } = &self.start;
        let Shape::Bags(bags) = randomizer.rule.shape() else {
            return Ok(None);
        };
        let names = randomizer.names();
        let is_built_in =
            call.session.is_tabletop(randomizer) || names.iter().eq(Names::tetrominoes().iter());
        if is_built_in || self.unit == Step::Round || moment.anywhere {
            return Ok(None);
        }

        let left = bags.size().saturating_sub(moment.after.len() as u64);
        let is_refilled = match (self.question.within, &self.question.until) {
            (Some(draws), _) if draws <= left => false,
            (_, Some(until)) if left > 0 => {
                let first_bag = Drawing {
                    within: Some(left),
                    given: None,
                    ..self.drawing()
                };
                let work = Work::new(call.host).limited(REFILL_WORK);
                match ask::chance(&first_bag, until, &work) {
                    Err(Refusal::Failed(error)) if error.kind() == ErrorKind::Interrupted => {
                        return Err(error);
                    }
                    stops => stops.is_ok_and(|chance| chance.value() < 1.0 - 1e-12),
                }
            }
            _ => true,
        };
        Ok(is_refilled.then_some(bags.size()))
    }

    /// The line with `--rounds`, if this chance, which is 0 or undefined, would then be above 0.
    pub fn line_in_rounds(&self, call: &Call) -> Option<&str> {
        let (question, line) = self.in_rounds.as_ref()?;
        let drawing = Drawing {
            unit: Step::Round,
            within: question.within,
            until: question.until.clone(),
            given: question.given.clone(),
            ..self.drawing()
        };
        // Of a quantity, it is enough that what is given becomes possible.
        let is_event = question.subject.is_condition();
        let event = if is_event {
            &question.subject
        } else {
            question.given.as_ref()?
        };
        let chance = ask::chance(&drawing, event, &Work::new(call.host)).ok()?;
        (chance.value() > 0.0).then_some(line)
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
        observed
            .map(Some)
            .map_err(|refusal| self.refused(call, refusal))
    }

    pub fn refused(&self, call: &Call, refusal: Refusal) -> Error {
        let needs_rounds =
            matches!(refusal, Refusal::ImpossibleGiven) && self.line_in_rounds(call).is_some();
        let error = refusal::of_question(refusal, &self.start.randomizer, &self.spots);
        if needs_rounds {
            return error
                .without_advice()
                .adding("--rounds")
                .in_order_to("ask about a whole round");
        }
        error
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
            start: Some(match self.refilled {
                Some(size) => format!(
                    "{}, refilling it after every {}",
                    self.start.words,
                    text::counted(size, "draw")
                ),
                None => self.start.words.clone(),
            }),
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
}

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

        let hold = match call.get(HELD) {
            Some(piece) => Some(HoldSlot::Holding(&piece.text, piece.span)),
            None => call.get(HOLD).then_some(HoldSlot::Empty),
        };
        if question.until.is_some() || call.get(ROUNDS) {
            let why =
                "needs a fixed number of pieces, and so goes with neither `until` nor `--rounds`";
            call.forbid(&[HOLD.spec, HELD.spec], why)?;
        }

        let counts_rounds = call.get(ROUNDS);
        let asked = AskedQuestion {
            kind,
            question,
            line: line(call, kind, question),
            within: call.get(WITHIN)?,
            at_least: call.get(AT_LEAST)?,
            hold,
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

    /// The question with `--rounds`, and the line that asks it so.
    fn in_rounds(&self, randomizer: &Randomizer) -> Option<(ResolvedQuestion, String)> {
        let asked = AskedQuestion {
            unit: Step::Round,
            line: self.asked.line.clone(),
            ..self.asked
        };
        let question = resolve_question(&asked, self.namespace(randomizer), &mut self.call.scope());
        Some((question.ok()?, asked.line.adding("--rounds")))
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

        let line = &self.asked.line;
        if let Some(meant) = translation(line.text(line.question))
            && !meant.contains(&word)
        {
            return mismatch
                .error
                .without_advice()
                .instead(line.question, meant);
        }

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

    /// No card comes twice in a deck, so `alike` there was meant for the ranks.
    fn alike_cards(&self, randomizer: &Randomizer, question: &ResolvedQuestion) -> Option<Error> {
        let session = &*self.call.session;
        let formulas = chain!([&question.subject], &question.until, &question.given);
        let mut measures = formulas.flat_map(Formula::variables);
        if &*randomizer.name != "cards"
            || !session.is_tabletop(randomizer)
            || !measures.any(|measure| matches!(measure, Measure::Alike(..) | Measure::Same(_)))
        {
            return None;
        }

        let named = self.call.get(AS)?;
        let error = error!("no two `cards` are alike").at(named.span);
        let ranks = session.randomizer("ranks").ok();
        if ranks.is_none_or(|ranks| self.resolution(&ranks).is_err()) {
            return Some(error.help("pairs and full houses are about `ranks`"));
        }
        let written = self.call.source.written(named.span);
        let meant = if written.starts_with("--") {
            "--as ranks"
        } else {
            "ranks"
        };
        Some(error.instead(named.span, meant))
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
        name: optimize::kind_word(call),
        source: &call.source.text,
        question: question.span,
        options,
    }
}
