//! The commands that work out odds, with their shared options and the text of `help questions`.

mod chance;
mod collect;
mod compare;
mod comparison;
mod distribution;
mod drought;
mod histogram;
mod loot;
mod methods;
mod optimize;
mod phrasing;
pub mod randomizer;
mod refusal;
mod request;
mod rounds;
mod running;
mod sample_space;
mod start;
mod strategy;
pub mod summary;
mod trial;
mod trial_stages;
mod working;

use self::histogram::Reading;
use super::framework::option::{ChoiceOption, Flag, WholeOption, WordOption};
use super::framework::setting::ANYWHERE;
use super::framework::{Command, OptionSpec, WordKind};
use crate::base::limits;

pub static COMMANDS: &[&Command] = &[
    &chance::ODDS,
    &distribution::WAIT,
    &distribution::DISTRIBUTION,
    &optimize::MAXIMIZE,
    &optimize::MINIMIZE,
    &drought::DROUGHT,
    &collect::COLLECT,
    &compare::COMPARE,
    &randomizer::RANDOMIZER,
    &methods::METHODS,
];

pub const WITHIN: WholeOption = WholeOption::new(
    "within",
    "N",
    1..=limits::COUNT,
    "The same as `within N`: stop after N draws",
);
pub const AT_LEAST: WholeOption = WholeOption::new(
    "at-least",
    "K",
    1..=limits::COUNT,
    "With --within: at least K times",
);
pub const AFTER: WordOption = WordOption::new(
    "after",
    "SEQUENCE",
    WordKind::Sequence,
    "What has been seen so far",
);
pub const FROM_ANYWHERE: OptionSpec = ANYWHERE
    .spec
    .with_help("Count from a random point of a long game, not from its start");
pub const SIMULATE: WholeOption = WholeOption::new(
    "simulate",
    "N",
    1..=limits::COUNT,
    "Also play N games, and show what happened",
);
pub const RUNNING: Flag = Flag::new(
    "running",
    "With --simulate: chart how the result settles as the games go on",
);
const CHART: ChoiceOption<Reading> = ChoiceOption::one_of(
    "chart",
    "CHANCE",
    "Chart the chance of `exactly`, `at-least` or `at-most` each value",
);
const ALL: Flag = Flag::new("all", "Show every row, with no bins");
const HOLD: Flag = Flag::new(
    "hold",
    "Whether a player with a hold slot can place N pieces so that it is true",
);
const HELD: WordOption = WordOption::new(
    "held",
    "ITEM",
    WordKind::Item,
    "As --hold, with this piece in the slot already",
);
const TREE: Flag = Flag::new("tree", "Also draw the tree diagram");
const GRID: Flag = Flag::new("grid", "Also draw the table of all outcomes of two stages");
pub const LIST: Flag = Flag::new("list", "Also list the sequences for which it holds");

/// Each indented line is an example that runs, and then its meaning as a comment.
pub const QUESTIONS_GUIDE: &str = "\
odds CONDITION, distribution QUANTITY and wait CONDITION ask about the draws.
Drawing stops at `within N` or `until C`; then all is judged, `given C` too.

  odds T or I                               # the next piece is one of these
  odds 6 within 4 --as d6                   # at least one 6 in four rolls
  odds count(6) = 2 within 5 --as d6        # exactly two; a bare 6 is a number
  odds sum >= 10 within 2 given 6 --as d6   # if one of the dice is a 6
  odds ace then king --as cards --tree      # a group is any of its items
  odds first < second --as d6 --grid        # the table of two dice
  odds alike >= 2 within 23 --as d365       # a shared birthday
  odds THH before HHT --as coin             # which pattern comes first
  odds no S within 4 --hold                 # with the help of a hold slot
  distribution highest vs mean within 2 --as d6   # two quantities in one chart
  wait distinct = 6 --as d6 --simulate 100  # every face; and 100 games

An item, group, list or pattern is how often it is drawn. The other measures:
count(X)  when(X)  streak(X)  at(K, X)  hold(X)  distinct(X)  alike(X)  draws
sum  mean  product  highest  lowest  first  second  third  nth(K)  spells(WORD)
To look at only some draws, write count(I, draws 1..7) or sum(draws 1..2).

Ask about coin, d6 or any dN, cards, ranks, scrabble or blocks with --as. Else
it is the pool, weights or randomizer you set last. `group` names some items.";
