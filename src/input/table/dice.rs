//! Tables that are rolled on: each row has some faces of a die, or some sums of several dice.

use itertools::Itertools;

use super::columns::ChosenColumns;
use super::{Grid, Row, TableReading, TableRequest};
use crate::base::error::{Result, error};
use crate::base::text;
use crate::input::lines::is_digits;
use crate::input::records::headings::is_headed;

/// The highest sum of several dice.
const HIGHEST_SUM: u64 = 1_000;
const DASHES: [char; 5] = ['-', '–', '—', '−', '‑'];

/// The rolls that select a row, as written: `4`, `01-60`, `91–00` or `18+`.
#[derive(Clone, Copy)]
pub struct Faces<'a> {
    first: &'a str,
    /// Absent if they run to the highest roll.
    last: Option<&'a str>,
}

impl<'a> Faces<'a> {
    pub fn parse(cell: &'a str) -> Option<Faces<'a>> {
        let range = cell.split_once(DASHES).or_else(|| cell.split_once(" to "));
        let (first, last) = match (range, cell.strip_suffix('+')) {
            (Some((first, last)), _) => (first.trim_end(), Some(last.trim_start())),
            (None, Some(first)) => (first, None),
            (None, None) => (cell, Some(cell)),
        };

        let is_face = |digits: &str| is_digits(digits) && digits.len() < 10;
        let faces = Faces { first, last };
        let is_valid = is_face(first) && last.is_none_or(is_face);
        (is_valid && faces.low(true) <= faces.high(false)).then_some(faces)
    }

    pub fn is_range(self) -> bool {
        self.last.is_some_and(|last| last != self.first)
    }

    pub fn low(self, is_first_row: bool) -> u64 {
        face(self.first, is_first_row || self.is_range())
    }

    fn high(self, is_first_row: bool) -> u64 {
        let starts_table = is_first_row && !self.is_range();
        self.last.map_or(u64::MAX, |last| face(last, starts_table))
    }
}

/// `00` is the lowest face where a table or a range starts, and the highest elsewhere.
fn face(digits: &str, is_start: bool) -> u64 {
    match digits.parse().unwrap_or(0) {
        0 if !is_start => 10u64.pow(digits.len() as u32),
        face => face,
    }
}

/// Whether a heading is that of a column of rolls.
pub fn heads_rolls(cell: &str) -> bool {
    let is_roll = |word| is_headed("roll die dice", word);
    DiceRoll::in_heading(cell).is_some() || cell.split(' ').all(is_roll)
}

/// What is rolled.
pub struct DiceRoll {
    name: String,
    lowest: u64,
    pub highest: u64,
    /// The ways to roll each number from the lowest, unless there is one way for each.
    ways: Option<Vec<u64>>,
}

impl DiceRoll {
    fn even(lowest: u64, highest: u64) -> DiceRoll {
        DiceRoll {
            name: format!("d{}", highest - lowest + 1),
            lowest,
            highest,
            ways: None,
        }
    }

    /// The dice in a heading such as `d20`, `Roll (2d6)`, `d%` or `d8 + d12`.
    pub fn in_heading(heading: &str) -> Option<DiceRoll> {
        let heading = heading.to_lowercase().replace(" + ", "+");
        let mut words = heading.split(|c: char| !c.is_alphanumeric() && !"+%".contains(c));
        words.find_map(DiceRoll::named)
    }

    pub fn named(name: &str) -> Option<DiceRoll> {
        let mut dice = Vec::new();
        for term in name.split('+') {
            // German rule books write W for Würfel.
            let (count, sides) = term.split_once(['d', 'w'])?;
            let count: u8 = match count {
                "" => 1,
                digits => digits.parse().ok()?,
            };
            let sides: u32 = match sides {
                "%" | "00" => 100,
                digits => digits.parse().ok().filter(|&sides| sides > 1)?,
            };
            dice.extend(std::iter::repeat_n(u64::from(sides), count.into()));
        }

        let roll = match dice[..] {
            [] => return None,
            [66] => DiceRoll::two_digits(),
            [sides] => DiceRoll::even(1, sides),
            _ => DiceRoll::sum(&dice)?,
        };
        let name = name.to_owned();
        Some(DiceRoll { name, ..roll })
    }

    /// A d66: one d6 for the tens, and another for the units.
    fn two_digits() -> DiceRoll {
        let ways = (11..=66).map(|roll| u64::from((1..=6).contains(&(roll % 10))));
        DiceRoll {
            ways: Some(ways.collect()),
            ..DiceRoll::even(11, 66)
        }
    }

    /// The sum of dice with these sides, unless their ways are too many to count.
    fn sum(dice: &[u64]) -> Option<DiceRoll> {
        let highest = Some(dice.iter().sum()).filter(|&highest| highest <= HIGHEST_SUM)?;
        dice.iter()
            .try_fold(1u64, |all, &sides| all.checked_mul(sides))?;

        let mut ways = vec![1];
        for &sides in dice {
            let mut next = vec![0; ways.len() + sides as usize - 1];
            for (sum, count) in ways.iter().enumerate() {
                for later in &mut next[sum..sum + sides as usize] {
                    *later += count;
                }
            }
            ways = next;
        }
        Some(DiceRoll {
            ways: Some(ways),
            ..DiceRoll::even(dice.len() as u64, highest)
        })
    }

    /// The ways to roll from `low` up to but not including `end`, both within its range.
    fn ways(&self, low: u64, end: u64) -> u64 {
        let place = |roll: u64| (roll - self.lowest) as usize;
        match &self.ways {
            Some(ways) => ways[place(low)..place(end)].iter().sum(),
            None => end - low,
        }
    }
}

struct RolledRow {
    low: u64,
    high: u64,
    line: usize,
}

/// Each row with the ways to roll it. Every roll must select exactly one. A row that has a dash
/// for its rolls is in another column's table.
pub fn reading(
    grid: &Grid,
    column: usize,
    heading: &str,
    chosen: ChosenColumns,
    request: TableRequest,
) -> Result<TableReading> {
    let is_dash = |cell: &str| cell.strip_prefix(DASHES) == Some("");
    let rows = grid.rows().filter(|row| !is_dash(row.cell(column)));

    let mut rolled = Vec::new();
    for row in rows.clone() {
        let cell = row.cell(column);
        let Some(faces) = Faces::parse(cell) else {
            let error = error!("`{}` is not a roll", text::excerpt(cell));
            return Err(error
                .help("write rolls as 4, 01-60 or 91-00")
                .on_line(row.line));
        };
        let is_first_row = rolled.is_empty();
        rolled.push(RolledRow {
            low: faces.low(is_first_row),
            high: faces.high(is_first_row),
            line: row.line,
        });
    }

    let dice = dice_for(&rolled, heading)?;
    for row in rolled.iter_mut().filter(|row| row.high == u64::MAX) {
        row.high = dice.highest.max(row.low);
    }
    check_cover(&rolled, &dice)?;

    let mut weighed = Grid::default();
    for (row, rolled) in rows.zip(rolled) {
        let ways = dice.ways(rolled.low, rolled.high + 1).to_string();
        weighed.push(row.line, chosen.cells(row, &ways));
    }
    TableReading::adding_up(weighed, format!("a table of {} rolls", dice.name), request)
}

/// Rewrites a table of two dice that are rolled apart, whose header has `1d6;1d6` and whose rows
/// have `1-2;1-6`, as one of a die with a face for each pair of theirs.
pub fn with_dice_joined(grid: Grid) -> Grid {
    const MOST_SIDES: u64 = 100;

    let sides = |dice: &str| {
        DiceRoll::in_heading(dice).filter(|die| die.ways.is_none() && die.highest <= MOST_SIDES)
    };
    let paired = |heading: &str| {
        let (first, second) = heading.split_once(';')?;
        Some((sides(first)?.highest, sides(second)?.highest))
    };
    let headings = grid.rows().take(1).flat_map(Row::cells);
    let found = headings
        .enumerate()
        .find_map(|(column, it)| Some((column, paired(it)?)));
    let Some((column, (outer, inner))) = found else {
        return grid;
    };

    let joined_rolls = |cell: &str| {
        let (first, second) = cell.split_once(';')?;
        let [first, second] = [Faces::parse(first.trim())?, Faces::parse(second.trim())?];
        let is_within = |faces: Faces, sides| faces.low(true) >= 1 && faces.high(true) <= sides;
        let starts = (first.low(true)..=first.high(true)).map(|face| (face - 1) * inner);
        let ranges = starts
            .map(|start| format!("{}-{}", start + second.low(true), start + second.high(true)));
        (is_within(first, outer) && is_within(second, inner)).then(|| ranges.collect_vec())
    };
    let mut joined = Grid::default();
    for (index, row) in grid.rows().enumerate() {
        let cell = row.cell(column);
        let rolls = match index {
            0 => vec![format!("d{}", outer * inner)],
            _ => joined_rolls(cell).unwrap_or_else(|| vec![cell.to_owned()]),
        };
        for rolls in &rolls {
            let mut cells = row.cells().collect_vec();
            cells.resize(cells.len().max(column + 1), "");
            cells[column] = rolls;
            joined.push(row.line, cells);
        }
    }
    joined
}

/// The dice that the heading names, or else one die with as many faces as the rows reach.
fn dice_for(rows: &[RolledRow], heading: &str) -> Result<DiceRoll> {
    let first_line = rows.first().map_or(1, |row| row.line);
    let lowest = rows.iter().map(|row| row.low).min().unwrap_or(1);
    let highest = rows.iter().map(|row| row.high).max().unwrap_or(1);

    match DiceRoll::in_heading(heading) {
        // A d10 and a d100 may be read from zero.
        Some(die) if lowest == 0 && die.ways.is_none() => Ok(DiceRoll::even(0, die.highest - 1)),
        Some(dice) => Ok(dice),
        None if lowest <= 1 && highest < u64::MAX => Ok(DiceRoll::even(lowest, highest)),
        None => {
            let doubt = match lowest {
                0 | 1 => "have no highest".to_owned(),
                _ => format!("start at {lowest}, and no row has 1"),
            };
            let error = error!("the rolls {doubt}")
                .help("name the dice in the heading of their column, as in `d20` or `2d6`");
            Err(error.on_line(first_line))
        }
    }
}

fn check_cover(rows: &[RolledRow], dice: &DiceRoll) -> Result<()> {
    let mut rising: Vec<&RolledRow> = rows.iter().collect();
    rising.sort_by_key(|row| row.low);
    let gap = |low: u64, end: u64, line: usize| {
        if dice.ways(low, end) == 0 {
            return Ok(());
        }
        let error = error!("there is a gap: no row has {}", rolls(low, end - 1));
        let error = error.help("give every roll a row, if only for `nothing`");
        Err(error.on_line(line))
    };

    let mut next = dice.lowest;
    let mut line_before = 0;
    for row in rising {
        let is_too_low = row.low < dice.lowest;
        if is_too_low || row.high > dice.highest {
            let outside = if is_too_low { row.low } else { row.high };
            let error = error!("{} cannot roll {outside}", dice.name);
            return Err(error.on_line(row.line));
        }
        if row.low < next {
            let shared = rolls(row.low, row.high.min(next - 1));
            let error = error!("there is an overlap: line {line_before} also has {shared}");
            return Err(error.help("give each roll to one row").on_line(row.line));
        }

        gap(next, row.low, row.line)?;
        next = row.high + 1;
        line_before = row.line;
    }
    gap(next, dice.highest + 1, line_before)
}

fn rolls(low: u64, high: u64) -> String {
    if low == high {
        format!("the roll {low}")
    } else {
        format!("the rolls {low}-{high}")
    }
}
