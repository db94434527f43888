//! Loot tables as rows, with the columns Item and Weight, and perhaps Table, Count and Rolls.

use dashu_ratio::{RBig, Relaxed};
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{LootRequest, Outcome, RuleText, check_depth, rolls_on_itself};
use crate::arithmetic::dice::notation::is_dice;
use crate::base::error::{OnLine, Result, error};
use crate::base::number::{format, ratio};
use crate::base::{limits, text};
use crate::input::choices;
use crate::input::lines::is_digits;
use crate::input::records::{Content, FileContext};
use crate::input::table::{self, TableAmount, TableOptions, TablePurpose};

const NOTHING: &str = "nothing";

struct LootTable<'a> {
    name: &'a str,
    /// An expression, if any row says.
    rolls: Option<String>,
    rows: Vec<LootRow<'a>>,
    has_percentage: bool,
}

struct LootRow<'a> {
    item: &'a str,
    /// Absent for `rest`.
    weight: Option<RBig>,
    /// An expression.
    count: String,
    line: usize,
}

pub fn write(
    rule: &mut RuleText,
    content: Content,
    file: FileContext,
    request: &LootRequest,
) -> Result<()> {
    if !request.assumptions.is_empty() {
        return Err(error!(
            "`--assume` is for Minecraft's tables, and this is not one"
        ));
    }
    let options = TableOptions {
        is_loot: true,
        section: Some("all"),
        ..TableOptions::default()
    };
    let reading = table::read(content, TablePurpose::Weights.request(options, file))?;

    let mut tables: IndexMap<String, LootTable> = IndexMap::new();
    let mut name = "";
    let others = reading.other_cells(["table", "count quantity qty amount", "roll"]);
    for (entry, [table, count, rolls]) in reading.entries().zip(others) {
        let entry = entry?;

        // A table's name may stand on only the first of its rows.
        name = if table.is_empty() { name } else { table };
        let table = tables
            .entry(text::folded(name))
            .or_insert_with(|| LootTable {
                name,
                rolls: (reading.rolls != 1).then(|| reading.rolls.to_string()),
                rows: Vec::new(),
                has_percentage: false,
            });

        if let Some(rolls) = quantity(rolls).on_line(entry.line)?
            && *table.rolls.get_or_insert_with(|| rolls.clone()) != rolls
        {
            let error = error!("an earlier row of this table has another number of rolls");
            return Err(error.on_line(entry.line));
        }
        table.has_percentage |= matches!(entry.amount, TableAmount::Percentage(_));
        let count = quantity(count).on_line(entry.line)?;
        table.rows.push(LootRow {
            item: entry.name,
            weight: entry.amount.into_number().map(Relaxed::canonicalize),
            count: count.unwrap_or_else(|| "1".to_owned()),
            line: entry.line,
        });
    }

    let writer = SheetWriter {
        tables: &tables,
        are_chances: reading.states_odds() || reading.is_headed_as_chances(),
        is_independent: request.is_independent,
    };
    writer.write_round(rule, request.table)
}

/// The expression for `3`, `2-4` or `1d4+1`, unless the cell is empty.
fn quantity(cell: &str) -> Result<Option<String>> {
    let written = cell.replace(' ', "").replace(['–', '—'], "-");
    let whole = |digits: &str| digits.parse::<u32>().ok().filter(|_| is_digits(digits));
    let is_term = |term: &str| {
        whole(term).is_some() || (term.chars().all(char::is_alphanumeric) && is_dice(term))
    };
    let range = written
        .split_once('-')
        .and_then(|(least, most)| whole(least).zip(whole(most)));
    match (range, whole(&written)) {
        _ if written.is_empty() => Ok(None),
        (_, Some(number)) => Ok(Some(number.to_string())),
        (Some((least, most)), _) if least <= most => Ok(Some(format!("pick({least}..{most})"))),
        _ if written.split('+').all(is_term) => Ok(Some(written.replace('+', " + "))),
        _ => {
            Err(error!("`{}` is not a count", text::excerpt(cell))
                .help("write it as 3, 2-4 or 1d4+1"))
        }
    }
}

struct SheetWriter<'a> {
    tables: &'a IndexMap<String, LootTable<'a>>,
    /// Whether the heading or the cells say so.
    are_chances: bool,
    is_independent: bool,
}

impl<'a> SheetWriter<'a> {
    fn find(&self, name: &str) -> Option<&'a LootTable<'a>> {
        self.tables.get(&text::folded(name))
    }

    fn write_round(&self, rule: &mut RuleText, wanted: Option<&str>) -> Result<()> {
        if let Some(wanted) = wanted {
            let names = self.tables.values().map(|table| table.name).collect_vec();
            let table = &self.tables[choices::among("table", &names).find(wanted)?];
            return self.write_table(rule, table, &[]);
        }

        let rows = self.tables.values().flat_map(|table| &table.rows);
        let named: FxHashSet<String> = rows.map(|row| text::folded(row.item)).collect();
        for (key, table) in self.tables {
            if named.contains(key) {
                // Tables that only roll on each other would otherwise be left out.
                self.write_table(&mut RuleText::default(), table, &[])?;
            } else {
                self.write_table(rule, table, &[])?;
            }
        }
        Ok(())
    }

    /// `outer` are the tables whose rolls have led to it.
    fn write_table(&self, rule: &mut RuleText, table: &LootTable, outer: &[&str]) -> Result<()> {
        let line = table.rows[0].line;
        if outer.contains(&table.name) {
            return Err(rolls_on_itself(table.name).on_line(line));
        }
        check_depth(outer.len(), limits::NESTING).on_line(line)?;

        let outer = [outer, &[table.name]].concat();
        let write_row = |rule: &mut RuleText, row: &LootRow| {
            rule.repeat(&row.count, |rule| match self.find(row.item) {
                Some(inner) => self.write_table(rule, inner, &outer),
                None if row.item.eq_ignore_ascii_case(NOTHING) => Ok(()),
                None => rule.give(row.item),
            })
        };

        let (weights, left) = self.weights(table).on_line(line)?;
        let rows = table
            .rows
            .iter()
            .zip(weights)
            .filter(|(_, weight)| !weight.is_zero());
        rule.repeat(table.rolls.as_deref().unwrap_or("1"), |rule| {
            if self.is_independent {
                return rows.into_iter().try_for_each(|(row, chance)| {
                    rule.block(&format!("if chance({})", format::weight(&chance)), |rule| {
                        write_row(rule, row)
                    })
                });
            }
            let rows = rows.map(|(row, weight)| (row.item, weight, Some(row)));
            let rows = rows.chain((!left.is_zero()).then_some((NOTHING, left, None)));
            let outcome = |(name, weight, entry): (&str, RBig, _)| Outcome {
                name: name.to_owned(),
                weight: format::weight(&weight),
                entry,
            };
            rule.pick(rows.map(outcome).collect(), |rule, row| {
                row.map_or(Ok(()), |row| write_row(rule, row))
            })
        })
    }

    /// The weight of each row, and the chance that is left for nothing.
    fn weights(&self, table: &LootTable) -> Result<(Vec<RBig>, RBig)> {
        let stated = || table.rows.iter().filter_map(|row| row.weight.as_ref());
        let sum = stated().fold(RBig::ZERO, |sum, weight| sum + weight);
        let rests = table.rows.len() - stated().count();
        let are_chances = self.are_chances
            || self.is_independent
            || table.has_percentage
            || rests > 0
            || stated().all(|weight| *weight < RBig::ONE);

        let mut left = RBig::ZERO;
        if are_chances && stated().any(|chance| *chance > RBig::ONE) {
            let error = error!("a chance in this table is above 100%");
            return Err(error.help(
                "write chances as 5% or 1/20, or head their column `Weight` or `Chance (%)`",
            ));
        } else if rests > usize::from(!self.is_independent) {
            return Err(error!(
                "only one row can have the rest, and none with `--independent`"
            ));
        } else if are_chances && sum <= RBig::ONE {
            left = RBig::ONE - sum;
        } else if are_chances && !self.is_independent && (rests > 0 || sum > ratio(101u8, 100u8)) {
            let error = error!("the chances of this table add up to more than 100%");
            return Err(error.offer("--independent", "try each on its own"));
        }

        let weight = |row: &LootRow| {
            row.weight
                .clone()
                .unwrap_or_else(|| std::mem::take(&mut left))
        };
        let weights = table.rows.iter().map(weight).collect();
        Ok((weights, left))
    }
}
