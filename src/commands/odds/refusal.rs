//! Why a question has no answer, in words.

use super::{AFTER, LIST};
use crate::base::error::{Error, error};
use crate::base::number::format;
use crate::base::source::Span;
use crate::base::{limits, text};
use crate::commands::framework::Call;
use crate::language::question::QuestionLine;
use crate::language::syntax::Question;
use crate::odds::Refusal;
use crate::randomizer::Randomizer;

/// The parts of a line that a refusal may point at.
pub struct Spots {
    subject: Span,
    until: Span,
    given: Span,
    after: Span,
    list: Span,
    /// Where more words of the question would go.
    end: Span,
    /// The name of the command, if it is one that takes no `within`.
    wait: Option<Span>,
}

impl Spots {
    pub fn of(call: &Call, question: &Question, line: &QuestionLine) -> Spots {
        let subject = question.subject.span;
        let mut options = call.options.iter();
        let list = options.find(|(option, _)| option.name == LIST.spec.name);

        Spots {
            subject,
            until: question.until.as_ref().map_or(subject, |until| until.span),
            given: question.given.as_ref().map_or(subject, |given| given.span),
            after: call.get(AFTER).map_or(subject, |after| after.span),
            list: list.map_or(subject, |(_, flag)| flag.span),
            end: line.end(),
            wait: (line.command == "wait").then_some(line.name),
        }
    }
}

/// The error, with its spot and what to do about it.
pub fn of_question(refusal: Refusal, randomizer: &Randomizer, spots: &Spots) -> Error {
    let span = match &refusal {
        Refusal::ImpossibleAfter { .. } | Refusal::AfterNeedsModel => spots.after,
        Refusal::ImpossibleGiven | Refusal::GivenNotSeen { .. } => spots.given,
        Refusal::MayNeverStop { .. } | Refusal::Unfinished { .. } => {
            return with_a_limit(error_of(refusal, randomizer), spots).at(spots.until);
        }
        Refusal::LengthNotFixed | Refusal::TooManySequences => spots.list,
        Refusal::NoValue | Refusal::NeverComes | Refusal::Failed(_) => spots.subject,
    };

    error_of(refusal, randomizer).at(span)
}

fn with_a_limit(error: Error, spots: &Spots) -> Error {
    let limited = error.instead(spots.end, " within 100");
    match spots.wait {
        Some(name) => limited
            .and_instead(name, "odds")
            .in_order_to("ask whether it takes at most 100"),
        None => limited.in_order_to("stop after 100 at most"),
    }
}

/// The error alone.
pub fn error_of(refusal: Refusal, randomizer: &Randomizer) -> Error {
    let title = randomizer.title();
    match refusal {
        Refusal::ImpossibleAfter { index } => {
            let piece = index + 1;
            error!("{title} could not have dealt piece {piece} of `--after`")
        }
        Refusal::AfterNeedsModel => {
            error!("{title} has too many states to follow through so long an `--after`")
        }
        Refusal::ImpossibleGiven => error!("with {title}, what is given can never be so")
            .help("`given` is judged when drawing stops; `at(K, X)` is about one draw"),
        Refusal::GivenNotSeen { games } => error!(
            "this is too large to work out, and none of {} met the `given`",
            text::counted(games, "simulated game")
        ),
        Refusal::MayNeverStop { ever } if ever.value() == 0.0 => {
            error!("drawing would never stop: with {title}, this can never be so")
        }
        Refusal::MayNeverStop { ever } => error!(
            "drawing might never stop: the chance that this is ever so is only {}",
            format::percent(ever.value())
        ),
        Refusal::NoValue => error!("in some games this has no value when drawing stops").help(
            "`when(X)` has none until X comes, nor has `highest` or `lowest` of no numbers: \
             add `given X`, or cap it as in `min(when(X), 99)`",
        ),
        Refusal::Unfinished {
            unfinished,
            games,
            draws,
        } => error!(
            "this is too large to work out, and {} of {} had not ended after {}",
            text::grouped(unfinished),
            text::counted(games, "simulated game"),
            text::counted(draws, "draw")
        ),
        Refusal::NeverComes => error!("this item does not keep coming in a long game of {title}"),
        Refusal::LengthNotFixed => error!("`--list` needs sequences that all have one length")
            .help("ask with `within N`, and without `until`"),
        Refusal::TooManySequences => error!(
            "`--list` would give more than the limit of {} sequences",
            text::grouped(limits::LISTED_SEQUENCES)
        ),
        Refusal::Failed(error) => error,
    }
}
