//! The setting of a command: which randomizer it is about, and how its game starts.

use std::cmp::Reverse;

use itertools::Itertools;

use super::option::{Flag, RepeatedOption, WordOption};
use super::{Arg, Call, WordKind};
use crate::arithmetic::{Datum, Real};
use crate::base::error::{Error, Result, error};
use crate::base::names::Item;
use crate::base::source::Source;
use crate::base::text;
use crate::language::resolve::Wanted;
use crate::language::{Phrase, syntax};
use crate::randomizer::{Override, Partition, Randomizer};

/// The most randomizers whose items an error lists.
const MOST_DESCRIBED: usize = 3;

pub const AS: WordOption = WordOption::new(
    "as",
    "RANDOMIZER",
    WordKind::Randomizer,
    "The randomizer that it is about",
);
pub const ANYWHERE: Flag = Flag::new(
    "anywhere",
    "The recording may have begun at any point of a game",
);
pub const SET: RepeatedOption = RepeatedOption::new(
    "set",
    "NAME=VALUE",
    "Start a rule's game from another remembered value",
);
pub const ROUNDS: Flag = Flag::new(
    "rounds",
    "Count rounds: runs of a rule, bags, or rolls of all the blocks",
);

/// The randomizer that a call is about, started as `--set` says. It is the one that `--as` names;
/// else the first of `candidates` that `fits`; else the first of them.
///
/// `candidates` is not empty. It is most often the session's `default_randomizers`.
pub fn randomizer(
    call: &Call,
    candidates: &[Randomizer],
    fits: impl Fn(&Randomizer) -> bool,
) -> Result<Randomizer> {
    first_fitting(allowed(call, candidates)?, fits).of_chance_alone()
}

/// As [`randomizer`], for the first of those that fit best.
pub fn best_randomizer(
    call: &Call,
    candidates: &[Randomizer],
    fit: impl Fn(&Randomizer) -> usize,
) -> Result<Randomizer> {
    let mut allowed = allowed(call, candidates)?;
    // None can do better than a perfect fit, and each try reads the start of a file.
    if allowed.len() > 1 && fit(&allowed[0]) < usize::MAX {
        allowed.sort_by_cached_key(|candidate| Reverse(fit(candidate)));
    }
    allowed.swap_remove(0).of_chance_alone()
}

/// The randomizers that a call's options allow, started as `--set` says: the one that `--as` names,
/// or else those of `candidates` that can be so started. There is at least one.
fn allowed(call: &Call, candidates: &[Randomizer]) -> Result<Vec<Randomizer>> {
    if let Some(name) = call.get(AS) {
        return Ok(vec![started_by_name(call, name)?]);
    }

    let attempts = candidates.iter().map(|it| started(call, it.clone()));
    let mut attempts = attempts.collect_vec();
    if attempts.iter().any(Result::is_ok) {
        attempts.retain(Result::is_ok);
    }
    attempts.into_iter().collect()
}

/// What the call's options allow of `bag`, `weights` and the user's own.
pub fn defaults(call: &Call) -> Result<Vec<Randomizer>> {
    allowed(call, &call.session.default_randomizers())
}

/// The first randomizer that `fits`, or else the first. There is at least one.
pub fn first_fitting(
    mut allowed: Vec<Randomizer>,
    fits: impl Fn(&Randomizer) -> bool,
) -> Randomizer {
    let place = match allowed.len() {
        1 => 0,
        _ => allowed.iter().position(fits).unwrap_or(0),
    };
    allowed.swap_remove(place)
}

/// The randomizer that a word names, started as `--set` says.
pub fn named(call: &Call, name: &Arg) -> Result<Randomizer> {
    started_by_name(call, name)?
        .of_chance_alone()
        .map_err(name.blame())
}

fn started_by_name(call: &Call, name: &Arg) -> Result<Randomizer> {
    let randomizer = call.randomizer(&name.text).map_err(name.blame())?;
    started(call, randomizer)
}

fn started(call: &Call, randomizer: Randomizer) -> Result<Randomizer> {
    let overrides = call.get(SET).into_iter().map(|it| read_override(call, it));
    randomizer.starting_from(&overrides.collect::<Result<Vec<_>>>()?, call.host)
}

/// `pulls=40`, `owed=true`, `last=[S,Z]` or `last=T`.
pub fn read_override(call: &Call, word: &Arg) -> Result<Override> {
    let (name, written) = word.text.split_once('=').unwrap_or_default();
    if written.is_empty() {
        let error = error!("`--set` takes a name and a value");
        return Err(error.help("for example: --set pulls=40").at(word.span));
    }

    let given = word.slice(name.len() + 1..word.text.len());
    let value = match (given.lone_value(), given.number()) {
        (Some(held), _) => owned(&held.to_datum(call.host).map_err(word.blame())?)?,
        (None, Ok(number)) => Datum::Number(Real::from_number(&number)?),
        (None, Err(_)) => read_datum(call, word, written)?,
    };
    Ok(Override {
        name: name.trim().to_owned(),
        value,
        span: word.span,
    })
}

/// The value of `--set`, if it is no number and no lone value. `filled_in` is its text.
fn read_datum(call: &Call, word: &Arg, filled_in: &str) -> Result<Datum<String>> {
    let evaluate = |text: &str| {
        let expression = syntax::parse_expression(&Source::verbatim(text))?;
        owned(&call.scope().datum(Wanted::Entry, &expression)?)
    };

    // `$queue[2]` and `$n+1` are expressions, as they were typed.
    let typed = call.source.written(word.span);
    if let Some((_, value)) = typed.split_once('=')
        && value.starts_with('$')
    {
        return evaluate(value).map_err(|error| {
            let error = Error::new(error.message());
            error.help("put a text in quotes").at(word.span)
        });
    }
    if filled_in.starts_with('[') {
        return evaluate(filled_in).map_err(|error| {
            let cause = error.message();
            error!("`{}` is not a list: {cause}", text::excerpt(filled_in)).at(word.span)
        });
    }

    Ok(match filled_in.to_lowercase().parse() {
        Ok(truth) => Datum::Bool(truth),
        Err(_) => Datum::Text(filled_in.to_owned()),
    })
}

fn owned(datum: &Datum<Phrase>) -> Result<Datum<String>> {
    datum.convert(&mut |phrase| Ok(phrase.to_string()))
}

/// The item that a word names, and the randomizer that the call is therefore about.
pub fn with_item(call: &Call, word: &Arg) -> Result<(Randomizer, Item)> {
    let candidates = defaults(call)?;
    let has_item = |candidate: &Randomizer| candidate.names().find(&word.text).is_some();
    if candidates.len() > 1 && !candidates.iter().any(has_item) {
        let (error, known) = no_such_item(&word.text, &candidates);
        let names = candidates.iter().flat_map(|it| it.names().iter());
        return Err(error.suggest(&word.text, names, known).at(word.span));
    }

    let randomizer = first_fitting(candidates, has_item).of_chance_alone()?;
    let item = item(&randomizer, word)?;
    Ok((randomizer, item))
}

/// The item that a word names, which must be able to come.
pub fn item(randomizer: &Randomizer, word: &Arg) -> Result<Item> {
    let item = randomizer.names().require(&word.text, &randomizer.name);
    let item = item.map_err(word.blame())?;
    if randomizer.rule.can_deal(item) {
        return Ok(item);
    }
    let name = &randomizer.names()[item];
    Err(error!("`{name}` can never come from {}", randomizer.title()).at(word.span))
}

/// The error for a name that none of several randomizers has, and words for what they do have.
pub fn no_such_item(name: &str, candidates: &[Randomizer]) -> (Error, String) {
    let candidates = candidates.iter().sorted_by_key(|it| &it.name).collect_vec();
    let names = candidates.iter().map(|it| &it.name);
    let owners = match candidates[..] {
        [one, other] => format!("neither {} nor {}", one.name, other.name),
        _ => format!("none of {}", text::listed(names, "and")),
    };
    let contents = candidates.iter().map(|candidate| {
        let items = text::listed(candidate.names().iter(), "and");
        format!("{} has {items}", candidate.name)
    });
    let error = error!("{owners} has an item `{}`", text::excerpt(name));
    (error, contents.take(MOST_DESCRIBED).join("; "))
}

/// Fails for a randomizer whose state cannot be followed. `what` is what would need to.
pub fn needs_model(randomizer: &Randomizer, what: &str) -> Result<()> {
    if has_model(randomizer) {
        return Ok(());
    }
    Err(error!(
        "{} has too many states to follow, so {what} cannot be used with it",
        randomizer.name
    ))
}

pub fn has_model(randomizer: &Randomizer) -> bool {
    let all_alike = Partition::by(randomizer.names().count(), |_| ());
    randomizer.rule.model(all_alike).is_ok()
}
