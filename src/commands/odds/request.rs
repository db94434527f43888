//! A question with everything that it needs resolved, and the words that say it back.

use super::options::SIMULATE;
use super::reading::QuestionReader;
use super::refusal::{self, Spots};
use super::start::GameStart;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::base::work::Work;
use crate::commands::framework::Call;
use crate::language::question::{QuestionKind, ResolvedQuestion};
use crate::odds::{Drawing, Formula, Goal, Measure, Observations, Refusal, Step, ask};
use crate::randomizer::Rounds;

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
        question
            .warnings
            .iter()
            .for_each(|warning| call.host.warn(warning));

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
        let observed = ask::observe(
            &self.drawing(),
            goal,
            games,
            generator,
            &Work::new(call.host),
        );
        observed.map(Some).map_err(|refusal| self.refused(refusal))
    }

    pub fn refused(&self, refusal: Refusal) -> Error {
        refusal::of_question(refusal, &self.start.randomizer, &self.spots)
    }

    /// `draw` or `round`.
    pub fn step(&self) -> &'static str {
        match self.unit {
            Step::Draw => "draw",
            Step::Round => "round",
        }
    }

    /// When the question is judged: `after 2 draws`.
    pub fn stop(&self) -> String {
        let ResolvedQuestion {
            within,
            until,
            wording,
            ..
        } = &self.question;
        let steps = text::counted(within.unwrap_or(1), self.step());
        let Some(until) = until else {
            return format!("after {steps}");
        };

        let until = wording.condition(until);
        let stop = match self.unit {
            Step::Draw => format!("stopping as soon as {until}"),
            Step::Round => format!("stopping after the first round by whose end {until}"),
        };
        match within {
            Some(_) => format!("{stop}, or else after {steps}"),
            None => stop,
        }
    }

    /// `, given that 6 has come,` or nothing.
    pub fn given(&self) -> String {
        match &self.question.given {
            Some(given) => format!(", given that {},", self.question.wording.condition(given)),
            None => String::new(),
        }
    }

    /// A mention of `--rounds`, where draws are easily taken for rounds.
    pub fn rounds_note(&self) -> Option<String> {
        rounds_note(&self.start).filter(|_| self.unit == Step::Draw)
    }

    /// No card comes twice in a deck, so `alike` there was meant for the ranks.
    fn warn_of_alike_cards(&self, call: &Call) {
        let randomizer = &self.start.randomizer;
        if &*randomizer.name != "cards" || !call.session.is_tabletop(randomizer) {
            return;
        }

        let ResolvedQuestion {
            subject,
            until,
            given,
            ..
        } = &self.question;
        let formulas = [subject].into_iter().chain(until).chain(given);
        if formulas
            .flat_map(Formula::variables)
            .any(|it| matches!(it, Measure::Alike(..)))
        {
            call.host
                .warn("no two `cards` are alike; for pairs and full houses, use `--as ranks`");
        }
    }
}

pub fn rounds_note(start: &GameStart) -> Option<String> {
    let randomizer = &start.randomizer;
    (randomizer.rule.rounds() == Rounds::Runs).then(|| {
        format!(
            "This counts items. A round of {} can give several; `--rounds` counts rounds.",
            randomizer.name
        )
    })
}
