//! The built-in randomizers.

use std::sync::{Arc, LazyLock};

use super::history::{History, TGM1, TGM2};
use super::pairs::Pairs;
use super::picks::Picks;
use super::recipe::Bags;
use super::rule::Randomizer;
use super::seven_x::SevenX;
use super::tgm3::Tgm3;
use super::{dice, nes};
use crate::bag::Pool;
use crate::base::names::Names;
use crate::weights::Weights;

/// Every randomizer of the seven tetrominoes.
pub fn tetromino_randomizers() -> &'static [Randomizer] {
    static ALL: LazyLock<Vec<Randomizer>> = LazyLock::new(|| {
        let bags =
            |copies, extras| Bags::new(&Pool::default(), copies, extras).expect("the bag is small");
        let uniform = Weights::new(Names::tetrominoes().clone(), vec![1u8.into(); 7])
            .expect("the weights are positive");

        vec![
            Randomizer::new("7-bag", "a shuffled bag of one of each piece", bags(1, 0)),
            Randomizer::new("14-bag", "a shuffled bag of two of each piece", bags(2, 0)),
            Randomizer::new(
                "7+1",
                "a 7-bag with one extra piece, chosen at random",
                bags(1, 1),
            ),
            Randomizer::new(
                "7+2",
                "a 7-bag with two extra pieces, chosen at random",
                bags(1, 2),
            ),
            Randomizer::new(
                "7+x",
                "a 7-bag, with a spare set of seven spread over bags 1 to 4",
                SevenX,
            ),
            Randomizer::new(
                "memoryless",
                "every piece equally likely, every time",
                Picks::new(Arc::new(uniform), None),
            ),
            Randomizer::new(
                "classic",
                "rolls once more after a repeat",
                dice::CLASSIC.tabulated(),
            ),
            Randomizer::new(
                "nes",
                "NES Tetris: rolls once more after a repeat, a little unevenly",
                nes::RULE.tabulated(),
            ),
            Randomizer::new(
                "gameboy",
                "Game Boy Tetris: up to three rolls, with a bitwise test",
                dice::GAME_BOY.tabulated(),
            ),
            Randomizer::new(
                "tgm1",
                "up to 4 rolls for a piece outside the last four",
                History::tgm(4, &TGM1),
            ),
            Randomizer::new(
                "tgm2",
                "up to 6 rolls for a piece outside the last four",
                History::tgm(6, &TGM2),
            ),
            Randomizer::new(
                "tgm3",
                "as tgm2, from 35 slots that favour the longest-missed piece",
                Tgm3,
            ),
            Randomizer::new(
                "tetrio-pairs",
                "bags of six, with three each of two pieces",
                Pairs,
            ),
        ]
    });
    &ALL
}

/// The tetromino randomizer with this name, in any case.
pub fn find(name: &str) -> Option<&'static Randomizer> {
    tetromino_randomizers()
        .iter()
        .find(|randomizer| randomizer.name.eq_ignore_ascii_case(name))
}

/// `bag`: plain bags of a pool.
pub fn bag(pool: &Arc<Pool>) -> Randomizer {
    Randomizer::new(
        "bag",
        "the session's pool, shuffled, dealt out and refilled",
        Bags::plain(pool.clone()),
    )
}

/// `weights`: independent picks from a table.
pub fn weights(weights: &Arc<Weights>) -> Randomizer {
    Randomizer::new(
        "weights",
        "independent picks from the session's weights",
        Picks::new(weights.clone(), None),
    )
}
