//! `seed`, `state` and `reset`.

use std::sync::Arc;

use super::{blocks, group, pool, weights};
use crate::bag::Pool;
use crate::base::error::Result;
use crate::base::number::parse;
use crate::base::text;

use crate::commands::framework::{Call, Command, Handler, Param, WordKind};
use crate::language::Value;
use crate::language::question::Groups;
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
         put back. The seed, your randomizers and your variables stay.",
    ],
    examples: &["reset", "reset weights"],
    handler: Handler::Reports(reset),
};

const SETTINGS: [&str; 4] = ["pool", "weights", "blocks", "groups"];
/// What resets each of the [`SETTINGS`].
const RESETS: [fn(&mut Session); 4] = [
    |session| session.pool = Arc::default(),
    Session::reset_weights,
    |session| session.blocks = Arc::default(),
    |session| session.groups = Groups::default(),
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
    let groups = session.groups.iter().map(|group| &group.name);

    let report = Report::default()
        .field("seed", Value::word(session.seed))
        .field("pool", pool::table(&session.pool))
        .field("weights", weights::table(&session.weights));
    let mut report = blocks::with_fields(report, &session.blocks)
        .field("randomizers", Value::list(randomizers.iter().copied()))
        .field("variables", Value::list(variables.iter().copied()))
        .field("groups", group::table(session.groups.iter()));

    let summaries = [
        ("seed", session.seed.to_string()),
        ("pool", pool::summary(&session.pool)),
        ("weights", weights::summary(&session.weights)),
        ("blocks", blocks::summary(&session.blocks)),
        ("groups", text::listed(groups, "and")),
        ("randomizers", text::listed(randomizers, "and")),
        ("variables", text::listed(variables, "and")),
        ("game", game_summary(session)),
    ];
    for (name, summary) in summaries {
        if !summary.is_empty() {
            report = report.prose(line![Style::Strong.of(format!("{name:<13}")), summary]);
        }
    }
    Ok(report)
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
        // The groups are mentioned only if there were any.
        _ => 0..SETTINGS.len() - usize::from(session.groups.is_empty()),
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
