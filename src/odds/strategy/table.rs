//! Boiling the situations of one `decide` down to a table that a player can read.

use std::cmp::Reverse;
use std::iter::zip;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::arithmetic::{Datum, Phrase, Real, Verbatim, sorting_order};
use crate::base::error::Result;
use crate::base::work::Work;
use crate::randomizer::program::{
    Constant, DecisionGame, Feature, FeatureKind, PackedPosition, Packer, PlayerView, Program,
};

/// The most cells of a grid, before its neighbours are merged.
const MOST_GRID_CELLS: usize = 20_000;

/// The best options of a situation.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Choice<T> {
    Among(Vec<T>),
    /// There are more than two options, and all are as good.
    Any,
}

/// Neighbouring values of a feature, from the first to the last. A variable may have no value.
#[derive(Clone, PartialEq)]
pub struct Run<T>(pub T, pub T);

type Cell = Option<Datum<Phrase>>;

pub struct DecisionTable {
    pub line: usize,
    /// Those that change the choice.
    pub features: Vec<Feature>,
    pub choices: Vec<Choice<Datum<Phrase>>>,
    /// The values of each feature, in order.
    values: Vec<Vec<Cell>>,
    rows: Vec<MergedRow>,
    /// The same, if there are two features.
    pub grid: Option<Grid>,
}

impl DecisionTable {
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// A run of each feature, and the index of a choice.
    pub fn row(&self, index: usize) -> (Vec<Run<Cell>>, usize) {
        let (runs, choice) = &self.rows[index];
        let runs = zip(runs, &self.values).map(|(run, values)| run.among(values));
        (runs.collect(), *choice as usize)
    }
}

impl Run<u32> {
    fn widened(&self, other: &Run<u32>) -> Run<u32> {
        Run(self.0.min(other.0), self.1.max(other.1))
    }

    /// The values that have its ranks.
    fn among(&self, values: &[Cell]) -> Run<Cell> {
        Run(
            values[self.0 as usize].clone(),
            values[self.1 as usize].clone(),
        )
    }
}

pub struct Grid {
    pub rows: Vec<Run<Cell>>,
    pub columns: Vec<Run<Cell>>,
    /// The index of a choice, unless best play never comes there.
    pub cells: Vec<Vec<Option<usize>>>,
}

/// Every situation in which one `decide` has been seen.
pub struct Sightings<'a> {
    pub view: PlayerView<'a>,
    /// Those of the view, and then those of the question.
    pub features: Vec<Feature>,
    /// The packer's numbers for the values that each feature has had.
    values: Vec<IndexSet<u32, FxBuildHasher>>,
    choices: IndexSet<Choice<Constant>, FxBuildHasher>,
    /// The index of a choice, by the number of the options and the places of the best.
    known_choices: FxHashMap<(u32, SmallVec<[usize; 4]>), u32>,
    /// For each situation, the index of each feature's value, and then that of the choice.
    cells: Vec<u32>,
}

/// Runs of ranks, and a choice.
type MergedRow = (SmallVec<[Run<u32>; 4]>, u32);

impl Choice<Constant> {
    pub fn new(best: Vec<Constant>, options: usize) -> Self {
        match best.len() {
            tied if tied == options && tied > 2 => Choice::Any,
            _ => Choice::Among(best),
        }
    }
}

impl<'a> Sightings<'a> {
    pub fn new(view: PlayerView<'a>, figures: impl Iterator<Item = Feature>) -> Sightings<'a> {
        let features = view.features.iter().cloned().chain(figures).collect_vec();
        Sightings {
            values: vec![IndexSet::default(); features.len()],
            view,
            features,
            choices: IndexSet::default(),
            known_choices: FxHashMap::default(),
            cells: Vec::new(),
        }
    }

    /// Takes a situation, in which the options at these places are the best.
    pub fn add(
        &mut self,
        seen: &[u32],
        best: &[usize],
        position: &PackedPosition,
        packer: &mut Packer,
    ) -> Result<()> {
        for (values, &value) in self.values.iter_mut().zip(seen) {
            self.cells.push(values.insert_full(value).0 as u32);
        }
        let key = (self.view.options_number(position, packer), best.into());
        if let Some(&choice) = self.known_choices.get(&key) {
            self.cells.push(choice);
            return Ok(());
        }

        let options = self.view.options(position, packer)?;
        let best = best.iter().map(|&place| options[place].clone()).collect();
        let choice = self.choices.insert_full(Choice::new(best, options.len())).0 as u32;
        self.known_choices.insert(key, choice);
        self.cells.push(choice);
        Ok(())
    }

    pub fn table(
        &self,
        game: &DecisionGame,
        packer: &Packer,
        work: &Work,
    ) -> Result<DecisionTable> {
        let (line, program) = (game.line(self.view.address), game.program());
        let kept = self.deciding_features(work)?;
        let mut ranks = Vec::new();
        let mut sorted: Vec<Vec<Cell>> = Vec::new();
        for &feature in &kept {
            let (of_each, values) = self.ranked(feature, program, packer)?;
            ranks.push(of_each);
            sorted.push(values);
        }

        let rank = |place: usize, situation: &[u32]| ranks[place][situation[kept[place]] as usize];
        let radices = sorted.iter().map(Vec::len);
        let keys = self.keys(self.situations().len(), radices, rank);
        let width = self.features.len();
        let row = |(_, index): (u64, usize)| {
            let situation = &self.cells[index * (width + 1)..];
            let ranks = (0..kept.len()).map(|place| rank(place, situation));
            (ranks.map(|it| Run(it, it)).collect(), situation[width])
        };
        let in_order = zip(keys, 0..).sorted_unstable_by_key(|it| it.0);
        let rows: Vec<MergedRow> = in_order.dedup_by(|a, b| a.0 == b.0).map(row).collect();
        let is_number = |cell: &Cell| matches!(cell, Some(Datum::Number(_)));
        let has_runs = sorted
            .iter()
            .map(|values| values.iter().all(is_number))
            .collect_vec();

        let grid = match &sorted[..] {
            [down, across] if down.len() * across.len() <= MOST_GRID_CELLS => {
                let mut cells = vec![vec![None; across.len()]; down.len()];
                for (runs, choice) in &rows {
                    cells[runs[0].0 as usize][runs[1].0 as usize] = Some(*choice as usize);
                }
                let (row_runs, cells) = merged_lines(cells, has_runs[0]);
                let (column_runs, cells) = merged_lines(transposed(&cells), has_runs[1]);
                Some(Grid {
                    rows: row_runs.iter().map(|run| run.among(down)).collect(),
                    columns: column_runs.iter().map(|run| run.among(across)).collect(),
                    cells: transposed(&cells),
                })
            }
            _ => None,
        };

        let choice = |choice: &Choice<Constant>| match choice {
            Choice::Among(best) => best
                .iter()
                .map(|it| program.spelt(it))
                .try_collect()
                .map(Choice::Among),
            Choice::Any => Ok(Choice::Any),
        };
        Ok(DecisionTable {
            line,
            features: kept
                .iter()
                .map(|&feature| self.features[feature].clone())
                .collect(),
            choices: self.choices.iter().map(choice).try_collect()?,
            rows: merged(rows, &has_runs),
            values: sorted,
            grid,
        })
    }

    /// A key for each of so many situations, in the order of their digits, which are below `radices`.
    fn keys(
        &self,
        count: usize,
        radices: impl Iterator<Item = usize>,
        digit: impl Fn(usize, &[u32]) -> u32,
    ) -> Vec<u64> {
        let (mut keys, mut bound) = (vec![0u64; count], 1u64);
        for (place, radix) in radices.enumerate() {
            if bound > u32::MAX.into() {
                let distinct = keys.iter().copied().sorted_unstable().dedup().collect_vec();
                keys.iter_mut()
                    .for_each(|key| *key = distinct.partition_point(|it| it < key) as u64);
                bound = distinct.len() as u64;
            }
            for (key, situation) in keys.iter_mut().zip(self.situations()) {
                *key = *key * radix as u64 + u64::from(digit(place, situation));
            }
            bound *= radix as u64;
        }
        keys
    }

    fn situations(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        self.cells.chunks_exact(self.features.len() + 1)
    }

    /// Some features that settle the choice, none of which can be spared. The one with the fewest
    /// values is first. The user's own variables are the last to be tried for sparing.
    fn deciding_features(&self, work: &Work) -> Result<Vec<usize>> {
        let mut kept = (0..self.features.len()).collect_vec();
        let spared_first = |&feature: &usize| Reverse((self.features[feature].kind, feature));
        for feature in kept.iter().copied().sorted_by_key(spared_first) {
            work.spend(self.cells.len())?;
            let others = kept
                .iter()
                .copied()
                .filter(|&other| other != feature)
                .collect_vec();
            if self.values[feature].len() == 1 || self.are_enough(&others) {
                kept = others;
            }
        }
        kept.sort_by_key(|&feature| self.values[feature].len());
        Ok(kept)
    }

    /// Whether situations that agree in these features always have the same choice.
    fn are_enough(&self, features: &[usize]) -> bool {
        let agree_among_first = |count: usize| {
            let radices = features.iter().map(|&feature| self.values[feature].len());
            let keys = self.keys(count, radices, |place, situation| {
                situation[features[place]]
            });
            let choices = self.situations().map(|it| it[self.features.len()]);
            let in_order = keys
                .into_iter()
                .zip(choices)
                .sorted_unstable_by_key(|it| it.0);
            in_order
                .tuple_windows()
                .all(|(a, b)| a.0 != b.0 || a.1 == b.1)
        };
        // Most sets of features that fail do so early.
        let all = self.situations().len();
        agree_among_first(all / 16) && agree_among_first(all)
    }

    /// The rank of each of a feature's values, and those values in order, as the table shows them.
    fn ranked(
        &self,
        feature: usize,
        program: &Program,
        packer: &Packer,
    ) -> Result<(Vec<u32>, Vec<Cell>)> {
        let kind = self.features[feature].kind;
        let shown = |&number: &u32| match (kind, self.view.shown(feature, number, packer)?) {
            (FeatureKind::Steps(all), Some(Datum::Number(made))) => {
                Ok(Some(Real::from(all).minus(&made)?.into()))
            }
            (_, value) => value.map(|it| program.spelt(&it)).transpose(),
        };
        let values: Vec<Cell> = self.values[feature].iter().map(shown).try_collect()?;
        let order = |a: &Cell, b: &Cell| match (a, b) {
            (Some(a), Some(b)) => sorting_order(a, b, &Verbatim),
            _ => a.is_some().cmp(&b.is_some()),
        };
        let sorted = values
            .into_iter()
            .enumerate()
            .sorted_by(|a, b| order(&a.1, &b.1))
            .collect_vec();

        let mut ranks = vec![0; sorted.len()];
        (0..)
            .zip(&sorted)
            .for_each(|(rank, (number, _))| ranks[*number] = rank);
        Ok((ranks, sorted.into_iter().map(|(_, value)| value).collect()))
    }
}

/// Merges neighbouring values of each feature that `has_runs`, wherever the rows under them
/// agree. The rows are sorted.
fn merged(mut rows: Vec<MergedRow>, has_runs: &[bool]) -> Vec<MergedRow> {
    for feature in has_runs.iter().positions(|&merges| merges).rev() {
        // The rows that are kept come first, and the latest group is the last of those.
        let (mut latest, mut start) = (0..0, 0);
        while let Some((runs, _)) = rows.get(start) {
            let is_in_group = |row: &&MergedRow| row.0[..=feature] == runs[..=feature];
            let end = start + rows[start..].iter().take_while(is_in_group).count();
            let (kept, group) = rows[..end].split_at_mut(start);
            if !unite(&mut kept[latest.clone()], group, feature, has_runs) {
                latest = latest.end..latest.end + group.len();
                zip(latest.clone(), start..end).for_each(|(to, from)| rows.swap(to, from));
            }
            start = end;
        }
        rows.truncate(latest.end);
    }
    rows
}

/// Widens the runs of some rows so that they say all that the rows under the next value of a feature
/// do too, if that is enough.
fn unite(rows: &mut [MergedRow], next: &[MergedRow], feature: usize, has_runs: &[bool]) -> bool {
    let later = feature + 1;
    let pairs = || zip(&*rows, next);
    let are_alike = rows.len() == next.len()
        && rows[0].0[..feature] == next[0].0[..feature]
        && pairs().all(|(a, b)| a.1 == b.1);
    let are_equal = || pairs().all(|(a, b)| a.0[later..] == b.0[later..]);
    let stay_apart = || {
        let widened = pairs().map(|(a, b)| a.0[later].widened(&b.0[later]));
        widened.tuple_windows().all(|(a, b)| a.1 < b.0)
    };
    let may_widen = || !has_runs[later..].contains(&false) && stay_apart();
    if !are_alike || !(are_equal() || may_widen()) {
        return false;
    }

    for ((runs, _), (others, _)) in zip(rows, next) {
        zip(runs, others).for_each(|(run, other)| *run = run.widened(other));
    }
    true
}

type Lines = Vec<Vec<Option<usize>>>;

/// Merges the neighbouring lines of a grid that agree wherever both have a choice.
fn merged_lines(lines: Lines, merges: bool) -> (Vec<Run<u32>>, Lines) {
    let mut merged: Vec<(Run<u32>, Vec<Option<usize>>)> = Vec::new();
    for (rank, line) in (0..).zip(lines) {
        let agrees = |last: &[Option<usize>]| {
            last.iter()
                .zip(&line)
                .all(|(a, b)| a.is_none() || b.is_none() || a == b)
        };
        match merged.last_mut() {
            Some((run, last)) if merges && agrees(last) => {
                run.1 = rank;
                last.iter_mut()
                    .zip(line)
                    .for_each(|(cell, other)| *cell = cell.or(other));
            }
            _ => merged.push((Run(rank, rank), line)),
        }
    }
    merged.into_iter().unzip()
}

fn transposed(lines: &Lines) -> Lines {
    let column = |place: usize| lines.iter().map(|line| line[place]).collect();
    (0..lines[0].len()).map(column).collect()
}
