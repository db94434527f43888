//! The limits that users can meet, and the error for passing one.
//!
//! They turn running out of time or memory into a quick error, or into a cheaper method. The
//! "Limits" sections of the manual state the same figures.

use std::fmt::Display;

use crate::base::error::{Error, Result, error};
use crate::base::text;

const MIB: usize = 1 << 20;

// Files

/// The bytes of a script.
pub const SCRIPT_BYTES: usize = 64 * MIB;
/// The bytes of a table or list, which is read whole. Sequences stream and have no limit.
pub const FILE_BYTES: usize = 1024 * MIB;
/// The bytes of one line of a file that is read whole, unless it is JSON.
pub const LINE_BYTES: usize = 128 * MIB;
/// The bytes of one name, row or line of a file that is streamed.
pub const TOKEN_BYTES: usize = MIB;
/// The bytes of a file of blocks, YAML or TOML, whose parsers take many times that in memory. The
/// copies that YAML's aliases make may take as much again.
pub const MARKUP_BYTES: usize = 16 * MIB;
/// The bytes of a workbook once it is unpacked, and of one sheet as CSV.
pub const WORKBOOK_BYTES: usize = 256 * MIB;
/// The cells in the bounding rectangle of a sheet that is read.
pub const SHEET_CELLS: u64 = 8_000_000;
/// The games into which a column divides a log.
pub const LOG_GAMES: usize = 400_000;
/// The columns of a table or log that are considered.
pub const COLUMNS: usize = 1_000;
/// The keys of a JSON record that are considered.
pub const JSON_KEYS: usize = 100;

// Values and scripts

/// How deep blocks, `run`s, expressions, lists, and rules that draw from rules may nest.
pub const NESTING: usize = 64;
/// The bytes of a value as text.
pub const TEXT_BYTES: usize = 256 * MIB;
/// The bytes that all the variables, randomizers and groups of a session hold.
pub const HELD_BYTES: usize = 1024 * MIB;
/// The items of a pool, a table or a list.
pub const ITEMS: usize = 10_000_000;
/// A count to deal or repeat.
pub const COUNT: u64 = 1_000_000_000_000_000;
/// The digits of a written number.
pub const DIGITS: usize = 1_000;
/// The magnitude of a written number's exponent.
pub const EXPONENT: u32 = 1_000;
/// The digits of a computed number.
pub const COMPUTED_DIGITS: usize = 100_000;
/// The statements in one top-level statement, which is parsed whole.
pub const BLOCK_STATEMENTS: usize = 1_000_000;
/// The bytes of one expression or rule.
pub const EXPRESSION_BYTES: usize = 2 * MIB;
/// The operators in a row whose operands are known only during a game.
pub const UNFOLDED_STEPS: usize = 2_000;
/// The numbers, names and operators of a question.
pub const QUESTION_PARTS: usize = 2_000;
/// The answers that one run of a search's block gives.
pub const SEARCH_ANSWERS: usize = 10_000;
/// The answers that a comparison sets side by side.
pub const COMPARED_SERIES: usize = 100;
/// The values of one `--try`.
pub const TRIED_VALUES: usize = 10_000;
/// The rows of a sweep.
pub const SWEEP_ROWS: usize = 100_000;
/// The answers in all the rows of a sweep.
pub const SWEEP_ANSWERS: usize = 2_000_000;

// Bags, weights and built-in randomizers

/// The pieces in one bag.
pub const BAG_PIECES: u64 = 100_000_000;
/// The bytes of all the weights of a table, as whole numbers in lowest terms.
pub const WEIGHT_BYTES: usize = 256 * MIB;
/// The slots of the table that `--method table` builds.
pub const TABLE_SLOTS: u64 = 1 << 28;
/// The length of a history, and the rolls that it may make for a piece.
pub const HISTORY: u64 = 1_000;
/// The draws after which pity guarantees an item.
pub const PITY: u64 = 1_000_000_000;

// Blocks

/// The blocks of a set.
pub const BLOCKS: usize = 10_000;
/// The faces of all the blocks of a set.
pub const FACES: usize = 1_000_000;
/// The characters on one face of a block.
pub const FACE: usize = 100;
/// The faces of one block that `design` makes.
pub const DESIGNED_FACES: u64 = 1_000;
/// The flips of a set.
pub const FLIPS: usize = 1_000;
/// The characters of a word or phrase.
pub const PHRASE: usize = 10_000;
/// The steps of the search for one word's spelling.
pub const SPELLING_STEPS: u64 = 500_000_000;

// Rules

/// The instructions that a rule compiles to.
pub const RULE_STEPS: usize = 50_000;
/// The variables of a rule.
pub const RULE_VARIABLES: usize = 1_000;
/// The games that one game draws from, directly or not.
pub const RULE_GAMES: usize = 10_000;
/// The statements that a rule runs between two `give`s.
pub const RULE_STATEMENTS: u64 = 10_000_000;
/// The entries in all the lists of one game.
pub const RULE_ENTRIES: usize = 15_000_000;
/// The bytes of all the texts that a rule makes.
pub const RULE_TEXT_BYTES: usize = 128 * MIB;
/// The numbers among a rule's items.
pub const RULE_NUMBERS: usize = 1_000_000;
/// The distinct positions between two `give`s, for an exact answer.
pub const RULE_POSITIONS: usize = 400_000;

// Dice and functions

/// The dice of one term, or of one call of `dice`.
pub const DICE: u64 = 1_000_000;
/// The sides of a die.
pub const SIDES: u64 = 1_000_000_000;
/// The rolls that one term makes, with its rerolls and explosions.
pub const ROLLS: usize = 10_000_000;
/// The sorted hands of a pool that are listed for an exact answer.
pub const HANDS: usize = 2_000_000;
/// The selections that `subsets` gives.
pub const SUBSETS: usize = 1_000_000;
/// The largest number that `prime` tests.
pub const PRIME: i64 = 100_000_000_000_000;
/// The [work](super::work) of solving one trial, which allows for [`HANDS`].
pub const TRIAL_WORK: u64 = 1_000_000_000;
/// The parameters of a function.
pub const PARAMETERS: usize = 32;

// Strategies

/// The nodes of a game with decisions: its states at decisions, at random calls and after items.
pub const DECISION_NODES: usize = 24_000_000;
/// The bytes of those states, and of the edges between them.
pub const DECISION_BYTES: usize = 900 * MIB;
/// The situations that a strategy lists in JSON.
pub const SITUATIONS: usize = 10_000;

// Questions. Past most of these, the answer is numeric or simulated instead of exact.

/// The [work](super::work) of one question, from its first attempt to its last: under three seconds.
pub const ANSWER_WORK: u64 = 150_000_000;
/// The share of that which is kept for a simulation.
pub const SIMULATION_WORK: u64 = 40_000_000;
/// The work of attempts that may still be exact, which go on past that: about a minute.
pub const EXACT_WORK: u64 = 4_000_000_000;
/// The work of looking at a simpler question first, which may spare the whole one.
pub const PROBE_WORK: u64 = 10_000_000;
/// The states of a model that is solved rather than simulated.
pub const MODEL_STATES: usize = 500_000;
/// The transitions of a model that is solved rather than simulated.
pub const MODEL_STEPS: usize = 3_000_000;
/// The states of a linear system that is solved in fractions.
pub const EXACT_STATES: usize = 500_000;
/// The states at which a chain that may be infinite is first cut off, to find its long run.
pub const LONG_RUN_STATES: usize = 10_000;
/// The bytes of a question's chain that are in memory at one time.
pub const CHAIN_BYTES: usize = 128 * MIB;
/// The bytes that are explored before a chain that may be infinite is assumed to be so.
pub const ENDLESS_CHAIN_BYTES: usize = 12 * MIB;
/// The transitions that a walk with no `within` follows.
pub const OPEN_WALK_STEPS: u64 = 100_000_000;
/// The transitions that a walk follows before a rule that may have no end of states is explored.
pub const SHORT_WALK_STEPS: u64 = 80_000_000;
/// The draws of a simulated game with no `within`, if most games are short.
pub const SHORT_GAME_DRAWS: u64 = 1_000_000;
/// The draws of a simulated game with no `within`, if most games are long.
pub const LONG_GAME_DRAWS: u64 = 30_000_000;
/// The draws that a simulation spends to find one game that starts as `--after` says.
pub const DRAWS_TO_MATCH_AFTER: u64 = 10_000_000;
/// The leaves of a tree diagram, and the rows or columns of a grid.
pub const TREE_LEAVES: usize = 200;
pub const GRID_SIDE: usize = 30;
/// The outcomes from which a tree is made, before any share a branch, and the stages of each.
pub const TREE_OUTCOMES: usize = 50_000;
pub const TREE_STAGES: usize = 50;
/// The pieces that `--shapes` draws.
pub const DRAWN_SHAPES: usize = 1_000;
/// The sequences that `odds --list` lists.
pub const LISTED_SEQUENCES: usize = 1_000_000;

// Output

/// The rows that a sheet has room for under its headings.
pub const WORKBOOK_ROWS: u64 = (1 << 20) - 1;
/// The cells of a workbook that is written. It is built in memory, at about 200 bytes a cell.
pub const WORKBOOK_CELLS: u64 = 2 * WORKBOOK_ROWS;
/// The sheets of a workbook that is written.
pub const WORKBOOK_SHEETS: usize = 100;
/// The pages of a sheet to print.
pub const PRINTED_PAGES: usize = 500;

/// Fails with [`exceeded`] if `count` is above `limit`.
#[inline]
pub fn check<N: PartialOrd + Display>(subject: &str, count: N, limit: N, unit: &str) -> Result<()> {
    if count > limit {
        return Err(exceeded(subject, limit, unit));
    }
    Ok(())
}

/// An error such as "this sweep is past the limit of 100,000 rows".
#[cold]
pub fn exceeded(subject: &str, limit: impl Display, unit: &str) -> Error {
    let limit = text::grouped(limit);
    error!("{subject} is past the limit of {limit} {unit}")
}

/// [`exceeded`], for a limit in bytes.
pub fn exceeded_bytes(subject: &str, limit: usize) -> Error {
    exceeded(subject, limit / MIB, "MiB")
}
