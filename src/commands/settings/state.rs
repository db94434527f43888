//! `seed`, `state` and `reset`.

use std::sync::Arc;

use itertools::Itertools;

use super::{blocks, group, pool, weights};
use crate::arithmetic::{Datum, Phrase, Verbatim};
use crate::bag::Pool;
use crate::base::error::Result;
use crate::base::number::parse;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::base::{quoting, text};

use crate::commands::framework::{Call, Command, Handler, Param, WordKind};
use crate::language::Value;
use crate::language::question::Groups;
use crate::language::resolve::Functions;
use crate::output::report::{Report, Style, line};
use crate::session::Session;

pub static SEED: Command = Command {
    name: "seed",
    summary: "Show or set the seed that every draw follows from",
    params: &[Param::optional("SEED", WordKind::Seed)],
    options: &[],
    details: &[
        "A seed is 0 to 2^64-1, in decimal or after 0x in hexadecimal. `seed random` takes one \
         from the system, as a new session does. Setting a seed ends the game that `next` would \
         go on with.",
    ],
    examples: &["seed 42", "seed 0xFF", "seed random", "seed"],
    handler: Handler::Reports(seed),
};

pub static STATE: Command = Command {
    name: "state",
    summary: "Show every setting",
    params: &[],
    options: &[],
    details: &[],
    examples: &["state"],
    handler: Handler::Reports(state),
};

pub static RESET: Command = Command {
    name: "reset",
    summary: "Put the pool, weights and blocks back to the defaults",
    params: &[Param::optional("SETTING", WordKind::OneOf(&SETTINGS))],
    options: &[],
    details: &[
        "It also clears the groups. With `pool`, `weights`, `blocks` or `groups`, only that one is \
         put back. The seed and your randomizers, variables and functions stay; `reset functions` \
         removes the functions.",
    ],
    examples: &["reset", "reset weights"],
    handler: Handler::Reports(reset),
};

const SETTINGS: [&str; 5] = ["pool", "weights", "blocks", "groups", "functions"];
/// What resets each of the [`SETTINGS`].
const RESETS: [fn(&mut Session); 5] = [
    |session| session.pool = Arc::default(),
    Session::reset_weights,
    |session| session.blocks = Arc::default(),
    |session| session.groups = Groups::default(),
    |session| session.functions = Functions::new(),
];

fn seed(call: &mut Call) -> Result<Report> {
    if let [word] = call.args {
        let seed = if word.text.eq_ignore_ascii_case("random") {
            call.host.random_seed()?
        } else {
            parse::seed(&word.text, "a seed", u64::MAX).map_err(word.blame())?
        };
        call.session.set_seed(seed);
    }

    let seed = call.session.seed;
    Ok(Report::default()
        .confirming(!call.args.is_empty())
        .main_field("seed", Value::word(seed))
        .line(format!("seed {seed}")))
}

fn state(call: &mut Call) -> Result<Report> {
    let session = &*call.session;
    let randomizers: Vec<&str> = session.user_randomizers().map(|own| &*own.name).collect();
    let variables: Vec<&str> = session.variables.keys().map(String::as_str).collect();
    let functions: Vec<&str> = session
        .functions
        .values()
        .map(|it| &*it.program.name)
        .collect();
    let remembered = remembered(session, call.host)?;
    let groups = session.groups.iter().map(|group| &group.name);

    let report = Report::default()
        .field("seed", Value::word(session.seed))
        .field("pool", pool::table(&session.pool))
        .field("weights", weights::table(&session.weights));
    let mut report = blocks::with_fields(report, &session.blocks)
        .field("randomizers", Value::list(randomizers.iter().copied()))
        .field("variables", Value::list(variables.iter().copied()))
        .field("functions", Value::list(functions.iter().copied()))
        .field("remembered", Value::record(remembered.iter().cloned()))
        .field("groups", group::table(session.groups.iter()));

    let summaries = [
        ("seed", session.seed.to_string()),
        ("pool", pool::summary(&session.pool)),
        ("weights", weights::summary(&session.weights)),
        ("blocks", blocks::summary(&session.blocks)),
        ("groups", text::listed(groups, "and")),
        ("randomizers", text::listed(randomizers, "and")),
        ("variables", text::listed(variables, "and")),
        ("functions", text::listed(functions, "and")),
        ("game", game_summary(session)),
        ("remembered", remembered.iter().map(setting).join(" ")),
    ];
    for (name, summary) in summaries {
        if !summary.is_empty() {
            report = report.prose(line![Style::Strong.of(format!("{name:<13}")), summary]);
        }
    }
    Ok(report)
}

/// What the last game's rule remembers, once its present round has ended.
fn remembered(session: &Session, watch: &dyn Watch) -> Result<Vec<(String, Datum<Phrase>)>> {
    const LONGEST_ROUND: usize = 100_000;
    let Some(dealt) = session
        .game
        .as_ref()
        .filter(|it| it.game.randomizer.rule.keeps_variables())
    else {
        return Ok(Vec::new());
    };

    let work = Work::new(watch);
    let mut player = dealt.game.player_at(dealt.skipped + dealt.count, watch)?;
    // A fault in the rest of the round is for `next` to report.
    for _ in 0..LONGEST_ROUND {
        match player.is_between_rounds(&work) {
            Ok(true) => return player.settings(),
            Ok(false) if player.piece(&work).is_ok() => {}
            _ => break,
        }
    }
    Ok(Vec::new())
}

/// `--set pulls=40`
fn setting((name, value): &(String, Datum<Phrase>)) -> String {
    let written = match value {
        Datum::Text(text) => text.to_string(),
        other => other.literal(usize::MAX, &Verbatim).replace(", ", ","),
    };
    format!("--set {name}={}", quoting::word(&written))
}

/// How far the last game has been dealt, or nothing if there is none.
fn game_summary(session: &Session) -> String {
    let Some(dealt) = &session.game else {
        return String::new();
    };
    let pieces = text::counted(dealt.count, "piece");
    format!("{pieces} of {} dealt", dealt.game.randomizer.name)
}

fn reset(call: &mut Call) -> Result<Report> {
    let session = &mut *call.session;
    let chosen = match call.args {
        [word] => {
            let place = word.choice("a setting", &SETTINGS)?;
            place..place + 1
        }
        // The functions stay, and the groups are mentioned only if there were any.
        _ if session.groups.is_empty() => 0..3,
        _ => 0..4,
    };
    for reset in &RESETS[chosen.clone()] {
        reset(session);
    }
    if call.args.is_empty() {
        // As in a new session, questions are now about the bag.
        session.set_pool(Pool::default());
    }

    let names = &SETTINGS[chosen];
    let listed = text::listed(names, "and");
    Ok(Report::default()
        .confirming(true)
        .field("reset", Value::list(names.iter().copied()))
        .line(format!("back to the default {listed}")))
}
