//! `replay`.

use super::dealt::{self, COUNT, LINES, SHAPES, TALLY};
use crate::base::error::{Result, error};
use crate::base::quoting;
use crate::commands::framework::option::{ANYWAY, Flag, WordOption};
use crate::commands::framework::{Arg, Call, Command, Handler, Param, WordKind};
use crate::output::report::Report;
use crate::randomizer::game::Game;
use crate::randomizer::replay::{Settings, TITLES, Title};

const MODE: WordOption = WordOption::new(
    "mode",
    "MODE",
    WordKind::Mode,
    "tetrio: 7-bag, 14-bag, 7+1, 7+2, 7+x, classic, memoryless or pairs; jstris: sprint",
);
const NO_SZO: Flag = Flag::new(
    "no-szo",
    "For tetrio: move a leading S, Z or O to the end of the first bag",
);

pub static REPLAY: Command = Command {
    name: "replay",
    summary: "Deal the N pieces (50) that a real game deals for its seed",
    params: &[
        Param::required("GAME", WordKind::Game),
        Param::required("SEED", WordKind::Free),
        COUNT,
    ],
    options: &[
        MODE.spec,
        NO_SZO.spec,
        LINES.spec,
        SHAPES.spec,
        TALLY.spec,
        ANYWAY.spec,
    ],
    details: &[
        "The games and their seeds are `tetrio` (0 to 2^53), `jstris` (any text), `tgm1`, `tgm2` \
         and `tgm3` (0 to 2^32-1), and `tetrisgym` (six hex digits). The session's own seed is \
         not touched.",
    ],
    examples: &[
        "replay tetrio 42",
        "replay tetrio 42 20 --mode 7+x",
        "replay jstris 4fkj9 14",
        "replay tetrisgym 87AB12",
    ],
    handler: Handler::Reports(replay),
};

fn replay(call: &mut Call) -> Result<Report> {
    let names = TITLES.each_ref().map(|title| title.name);
    let title = &TITLES[call.args[0].choice("a game that can be replayed", &names)?];
    let settings = settings(call, title)?;

    let seed = &call.args[1];
    if matches!(seed.file(), Ok(Some(_))) {
        let error = error!("a seed is not read from a file").at(seed.span);
        let quoted = error.instead(seed.span, quoting::quoted(&seed.text));
        return Err(quoted.in_order_to("use this text as the seed").literally());
    }
    let player = title.play(&seed.text, settings).map_err(seed.blame())?;
    if let Some(refusal) = (title.refusal)(&seed.text) {
        call.doubt(refusal.at(seed.span))?;
    }

    let randomizer = call.session.randomizer(settings.randomizer())?;
    let game = Game::new(randomizer, seed.text.clone(), player);
    let count = call.count(2, 50)?;
    Ok(dealt::report(call, game.opening(count))?.field("game", title.name))
}

fn settings(call: &Call, title: &Title) -> Result<Settings> {
    let named = call.get(MODE);
    let mode = named.map_or(Ok(title.modes[0]), |word| mode(word, title))?;

    if !title.has_no_szo {
        let why = format!("is a setting of tetrio, not of {}", title.name);
        call.forbid(&[NO_SZO.spec], &why)?;
    }
    if matches!(mode, "classic" | "memoryless" | "pairs") {
        let why = format!(
            "rearranges a bag of all seven, and `{mode}` has none; the modes with such bags are 7-bag, \
             14-bag, 7+1, 7+2 and 7+x"
        );
        call.forbid(&[NO_SZO.spec], &why)?;
    }

    let no_szo = call.get(NO_SZO);
    Ok(Settings { mode, no_szo })
}

fn mode(word: &Arg, title: &Title) -> Result<&'static str> {
    let mut aliases = title.aliases.iter();
    if let Some((_, mode)) = aliases.find(|(alias, _)| alias.eq_ignore_ascii_case(&word.text)) {
        return Ok(mode);
    }
    let what = format!("a mode of {}", title.name);
    Ok(title.modes[word.choice(&what, title.modes)?])
}
