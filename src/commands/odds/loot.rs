//! `randomizer NAME loot @FILE`.

use crate::base::error::{Result, error};
use crate::commands::framework::document::NamedFile;
use crate::commands::framework::option::{Flag, RepeatedOption, WordOption};
use crate::commands::framework::{Arg, Call, WordKind};
use crate::input::loot::{self, LootRequest};

pub const TABLE: WordOption = WordOption::new(
    "table",
    "NAME",
    WordKind::Free,
    "loot: the table that a round rolls on",
);
pub const INDEPENDENT: Flag = Flag::new("independent", "loot: try each row's chance on its own");
pub const ASSUME: RepeatedOption = RepeatedOption::new(
    "assume",
    "NAME=TRUTH",
    "loot: whether a condition holds: killed_by_player=true",
);

/// The rule that plays the tables in a file.
pub fn rule_text(call: &Call, file: Option<&Arg>) -> Result<String> {
    let Some(file) = file
        .map(|word| NamedFile::named_by(word, call))
        .transpose()?
        .flatten()
    else {
        let error = error!("loot tables come from a file, with an @");
        return Err(call.blame_args()(
            error.help("for example: randomizer chest loot @chest.json"),
        ));
    };
    let assumptions: Vec<_> = call
        .get(ASSUME)
        .into_iter()
        .map(assumption)
        .collect::<Result<_>>()?;
    let request = LootRequest {
        table: call.get(TABLE).map(|name| &*name.text),
        is_independent: call.get(INDEPENDENT),
        assumptions: &assumptions,
        open: &|path| file.referring_to(path).read(loot::read_tree),
    };
    file.read(|content, context| loot::read(content, context, &request))
}

fn assumption(word: &Arg) -> Result<(&str, bool)> {
    let written = word.text.trim_start_matches("minecraft:").split_once('=');
    let assumption = written.and_then(|(name, truth)| Some((name, truth.parse().ok()?)));
    assumption.ok_or_else(|| {
        let error = error!("`--assume` takes a condition, and true or false").at(word.span);
        error.help("for example: --assume killed_by_player=true")
    })
}
