//! The generators of real games, which deal what those games deal for their own seeds.

mod jstris;
mod tetrio;
mod tetrisgym;
mod tgm;

use super::player::{self, Player, RoundLengths};
use super::{pairs, seven_x};
use crate::base::error::{Error, Result};
use crate::base::random::Dealer;

/// A game whose seeds can be replayed.
pub struct Title {
    pub name: &'static str,
    /// What it can be set to, the default first.
    pub modes: &'static [&'static str],
    /// The game's own names for some of those.
    pub aliases: &'static [(&'static str, &'static str)],
    /// Whether it can move S, Z and O away from the start.
    pub has_no_szo: bool,
    /// Why the game would not accept a seed that is well formed.
    pub refusal: fn(seed: &str) -> Option<Error>,
    start: fn(seed: &str, Settings) -> Result<Box<dyn Dealer>>,
}

impl Title {
    /// A game with no settings but its mode.
    const fn plain(
        name: &'static str,
        modes: &'static [&'static str],
        start: fn(&str, Settings) -> Result<Box<dyn Dealer>>,
    ) -> Title {
        Title {
            name,
            modes,
            aliases: &[],
            has_no_szo: false,
            refusal: |_| None,
            start,
        }
    }

    /// A new game. Fails on a seed that the game could not have.
    pub fn play(&self, seed: &str, settings: Settings) -> Result<Box<dyn Player>> {
        let rounds = match settings.randomizer() {
            "7-bag" => RoundLengths::all(7),
            "7+1" => RoundLengths::all(8),
            "7+2" => RoundLengths::all(9),
            "14-bag" => RoundLengths::all(14),
            "7+x" => seven_x::SIZES,
            "tetrio-pairs" => pairs::SIZES,
            _ => RoundLengths::all(1),
        };
        Ok(player::in_rounds(rounds, (self.start)(seed, settings)?))
    }
}

/// Every game that can be replayed.
pub const TITLES: [Title; 6] = [
    Title {
        aliases: &tetrio::ALIASES,
        has_no_szo: true,
        ..Title::plain("tetrio", &tetrio::MODES, tetrio::start)
    },
    Title::plain("jstris", &["7-bag", "sprint"], jstris::start),
    Title::plain("tgm1", &["tgm1"], tgm::start),
    Title::plain("tgm2", &["tgm2"], tgm::start),
    Title::plain("tgm3", &["tgm3"], tgm::start),
    Title {
        refusal: tetrisgym::refusal,
        ..Title::plain("tetrisgym", &["nes"], tetrisgym::start)
    },
];

#[derive(Clone, Copy)]
pub struct Settings {
    /// One of the title's modes.
    pub mode: &'static str,
    pub no_szo: bool,
}

impl Settings {
    /// The name of the built-in randomizer that the game then follows.
    pub fn randomizer(self) -> &'static str {
        match self.mode {
            "sprint" => "7-bag",
            "pairs" => "tetrio-pairs",
            mode => mode,
        }
    }
}
