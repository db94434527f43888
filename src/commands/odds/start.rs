//! The point of a game from which a question counts: `--after`, `--anywhere` and `--set`.

use itertools::Itertools;

use super::AFTER;
use crate::base::error::{Result, error};
use crate::base::names::{Item, Names};
use crate::base::{quoting, text};
use crate::check::Sink;
use crate::check::legality::{Verifier, VerifyOptions};
use crate::commands::checking::{reasons, subject};
use crate::commands::framework::setting::{self, ANYWHERE, ROUNDS, SET};
use crate::commands::framework::{Arg, Call};
use crate::odds::Moment;
use crate::randomizer::{Randomizer, Shape};
use crate::session::recording::Recording;

/// More pieces than fill an excerpt.
const MOST_WRITTEN: usize = 70;

/// A randomizer, and the point of its game from which a question counts.
pub struct GameStart {
    pub randomizer: Randomizer,
    pub moment: Moment,
    /// Both in words: `the bag, from the start of a game`.
    pub words: String,
}

impl GameStart {
    /// The start that a call asks for, with the first of `candidates` that has the items of
    /// `--after`.
    pub fn of(call: &Call, candidates: Vec<Randomizer>) -> Result<GameStart> {
        let Some(word) = call.get(AFTER) else {
            let randomizer = setting::first_fitting(candidates, |_| true);
            return Ok(GameStart::after(Vec::new(), randomizer, call));
        };
        let why = "does not go with `--after`, which may end in the middle of a round";
        call.forbid(&[ROUNDS.spec], why)?;

        let location = subject::location(std::slice::from_ref(word), call.host);
        let seen = Recording::of(location.map_err(word.blame())?);
        let randomizer = setting::first_fitting(candidates, |randomizer| {
            seen.begins_with_items_of(randomizer.names(), call.host)
        });

        let names = randomizer.names();
        let pieces = seen.pieces(names, call.host).map_err(word.blame())?;
        refuse_pattern(call, word, &pieces, names)?;
        check_possible(call, &pieces, &randomizer).map_err(word.blame())?;
        Ok(GameStart::after(pieces, randomizer, call))
    }

    /// The start of one of the default randomizers, which leaves no choice to a player.
    pub fn of_defaults(call: &Call) -> Result<GameStart> {
        let start = GameStart::of(call, setting::defaults(call)?)?;
        Ok(GameStart {
            randomizer: start.randomizer.of_chance_alone()?,
            ..start
        })
    }

    fn after(pieces: Vec<Item>, randomizer: Randomizer, call: &Call) -> GameStart {
        let anywhere = call.get(ANYWHERE);
        let seen = written(&pieces, randomizer.names());
        let point = match (&pieces[..], anywhere) {
            ([], false) => "from the start of a game".to_owned(),
            ([], true) => "from a random point of a long game".to_owned(),
            (_, false) => format!("in a game that began {seen}"),
            (_, true) => format!("after {seen} at a random point of a long game"),
        };

        // A coin or a die has no game to speak of.
        let is_memoryless = matches!(randomizer.rule.shape(), Shape::Independent(_));
        let mut words = title(call, &randomizer);
        if !(is_memoryless && call.session.is_tabletop(&randomizer) && pieces.is_empty()) {
            words += &format!(", {point}");
        }
        GameStart {
            words,
            randomizer,
            moment: Moment {
                after: pieces,
                anywhere,
            },
        }
    }
}

/// A randomizer as it reads in a sentence, with whatever `--set` changed.
fn title(call: &Call, randomizer: &Randomizer) -> String {
    let changes = call.get(SET);
    if changes.is_empty() {
        return randomizer.title();
    }
    let changes = changes.iter().map(|change| text::excerpt(&change.text));
    format!("{} ({})", randomizer.title(), text::listed(changes, "and"))
}

/// Some pieces as they would be typed.
pub fn joined(pieces: &[Item], names: &Names) -> String {
    let is_compact = names.are_single_characters();
    let gap = if is_compact { "" } else { " " };
    pieces.iter().map(|&piece| &names[piece]).join(gap)
}

fn written(pieces: &[Item], names: &Names) -> String {
    let first = &pieces[..pieces.len().min(MOST_WRITTEN)];
    text::excerpt(&joined(first, names)).into_owned()
}

/// A sequence may have brackets around it, but those of `[LJ]O` were meant as a pattern.
fn refuse_pattern(call: &Call, word: &Arg, pieces: &[Item], names: &Names) -> Result<()> {
    let typed = word.text.trim();
    let inside = typed.strip_prefix('[').and_then(|it| it.strip_suffix(']'));
    let is_marked = inside.unwrap_or(typed).contains('[') && !typed.starts_with(['@', '#']);
    if !is_marked || pieces.iter().any(|&piece| names[piece].contains('[')) {
        return Ok(());
    }

    let plain = quoting::word(&joined(pieces, names)).into_owned();
    let is_after_equals_sign = call.source.written(word.span).starts_with("--");
    let option = if is_after_equals_sign { "--after " } else { "" };
    let error = error!("`--after` takes pieces, and only `given at(1, X)` can ask about a pattern");
    let error = error
        .at(word.span)
        .instead(word.span, format!("{option}{plain}"));
    Err(error
        .in_order_to("have seen each of these in turn")
        .literally())
}

fn check_possible(call: &Call, pieces: &[Item], randomizer: &Randomizer) -> Result<()> {
    if !setting::has_model(randomizer) {
        return Ok(());
    }
    let options = VerifyOptions {
        anywhere: call.get(ANYWHERE),
        hold: false,
    };
    let mut verifier = Verifier::new(&*randomizer.rule, options, call.host)?;
    verifier.take(pieces)?;
    let Some(failure) = verifier.failure else {
        return Ok(());
    };

    let error = error!(
        "{} could not have dealt `--after {}`: piece {}: {}",
        randomizer.title(),
        written(pieces, randomizer.names()),
        failure.position,
        reasons::reason(&failure.cause, randomizer.names())
    );
    if call.get(ANYWHERE) {
        return Err(error);
    }
    Err(error.help("it counts from the start of a game unless you add `--anywhere`"))
}
