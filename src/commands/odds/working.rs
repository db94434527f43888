//! `--tree` and `--grid`: the working of a chance, as a diagram and the sums under it.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use itertools::Itertools;

use super::sample_space::{Outcome, SampleSpace, StageResult};
use super::{GRID, LIST, RUNNING, TREE};
use crate::base::error::{Error, Result, error};
use crate::base::number::{Number, Precision, format};
use crate::base::{limits, text};
use crate::commands::framework::Call;
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Branch, Cell, Chart, Grid, Leaf, Mark, Node, Plot, Report, Tree};

/// A fraction with more digits is written as a decimal.
const FRACTION_DIGITS: usize = 14;
/// The most terms of a sum that are written out.
const MOST_TERMS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Diagram {
    Tree,
    Grid,
}

impl Diagram {
    pub fn too_large(self) -> Error {
        match self {
            Diagram::Tree => error!(
                "this tree is past the limit of {} leaves, or of {} stages",
                limits::TREE_LEAVES,
                limits::TREE_STAGES
            )
            .help("ask about fewer draws or dice, or leave out `--tree`"),
            Diagram::Grid => error!(
                "a grid has exactly two stages, of at most {} results each",
                limits::GRID_SIDE
            )
            .help("ask about two draws or two dice; `--tree` takes any number"),
        }
    }
}

/// Adds to the report of a chance the diagram that the call asks for, if it asks for one.
pub fn with_diagram<'a>(
    call: &Call,
    report: Report,
    space: impl FnOnce(Diagram) -> Result<SampleSpace<'a>>,
) -> Result<Report> {
    let diagram = if call.get(TREE) {
        call.forbid(&[GRID.spec], "does not go with `--tree`")?;
        Diagram::Tree
    } else if call.get(GRID) {
        Diagram::Grid
    } else {
        return Ok(report);
    };
    call.forbid(
        &[RUNNING.spec, LIST.spec],
        "does not go with `--tree` or `--grid`",
    )?;

    let mut space = space(diagram)?;
    let names = match diagram {
        Diagram::Tree => space.merge_branches(),
        Diagram::Grid => each_name(&space),
    };
    space.outcomes.sort_by(|a, b| a.path.cmp(&b.path));
    check_sum(&space, report.value.as_ref().and_then(Value::to_number))?;
    let working = Working {
        space,
        names,
        has_given: call.question().is_some_and(|it| it.given.is_some()),
    };

    let plot = match diagram {
        Diagram::Tree => working.tree().map(Plot::Tree),
        Diagram::Grid => working.grid().map(Plot::Grid),
    };
    let plot = plot.ok_or_else(|| diagram.too_large())?;
    let title = report.chart.as_ref().map(|chart| chart.title.clone());
    Ok(report
        .rows_field("leaves", working.leaves())
        .line("")
        .drawn_chart(Chart::of_diagram(title.unwrap_or_default(), plot)))
}

/// A diagram makes every stage happen. That changes the answer if a `draw` is sometimes skipped,
/// and later draws depend on it.
fn check_sum(space: &SampleSpace, answer: Option<Number>) -> Result<()> {
    let given = space.outcomes.iter().filter(|it| it.meets_given);
    let counted = total(given.clone().filter(|it| it.holds));
    let given = total(given);
    let agrees = !given.is_zero()
        && match (answer, space.precision) {
            (Some(Number::Exact(answer)), Precision::Exact) => counted / given == answer,
            _ => true,
        };
    if !agrees {
        return Err(
            error!("this question does not go through the same stages in every trial")
                .help("name its stages with `where`"),
        );
    }
    Ok(())
}

/// The name of every result of every stage.
fn each_name(space: &SampleSpace) -> BTreeMap<(usize, StageResult), String> {
    let results = space
        .outcomes
        .iter()
        .flat_map(|it| it.path.iter().copied().enumerate());
    let named = |(stage, result)| ((stage, result), (space.name)(stage, &[result]));
    results.unique().map(named).collect()
}

pub fn total<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>) -> RBig {
    outcomes
        .into_iter()
        .fold(RBig::ZERO, |sum, it| sum + &it.chance)
}

struct Working<'a> {
    /// Its outcomes are in the order of their paths.
    space: SampleSpace<'a>,
    names: BTreeMap<(usize, StageResult), String>,
    has_given: bool,
}

impl Working<'_> {
    fn tree(&self) -> Option<Tree> {
        let outcomes = &self.space.outcomes;
        (outcomes.len() <= limits::TREE_LEAVES).then(|| Tree {
            stages: self.space.stages.clone(),
            branches: self.branches(outcomes, &[]),
            sums: self.sums(),
        })
    }

    /// The branches from the node that these outcomes share. `factors` are the chances before it.
    fn branches(&self, outcomes: &[Outcome], factors: &[String]) -> Vec<Branch> {
        let stage = factors.len();
        let reached = total(outcomes);
        let branch = |outcomes: &[Outcome]| {
            let chance = self.written(&(total(outcomes) / &reached));
            let factors = [factors, std::slice::from_ref(&chance)].concat();
            let node = match outcomes {
                [only] if only.path.len() <= stage + 1 => Node::Leaf(Leaf {
                    factors,
                    chance: self.written(&only.chance),
                    mark: self.mark(only),
                }),
                _ => Node::Fork(self.branches(outcomes, &factors)),
            };
            // A round may end here in some games, and go on in others.
            let result = outcomes[0].path.get(stage);
            let name = result.map_or("(no more)", |&result| &self.names[&(stage, result)]);
            Branch {
                name: name.to_owned(),
                chance,
                node,
            }
        };
        let share_branch = |a: &Outcome, b: &Outcome| a.path.get(stage) == b.path.get(stage);
        outcomes.chunk_by(share_branch).map(branch).collect()
    }

    fn grid(&self) -> Option<Grid> {
        let outcomes = &self.space.outcomes;
        let [down, across] = <[String; 2]>::try_from(self.space.stages.clone()).ok()?;
        let [rows, columns] =
            [0, 1].map(|stage| self.names.range((stage, 0)..(stage + 1, 0)).collect_vec());
        let fits = rows.len().max(columns.len()) <= limits::GRID_SIDE;
        if !fits || outcomes.iter().any(|it| it.path.len() != 2) {
            return None;
        }

        let are_equally_likely = outcomes.iter().map(|it| &it.chance).all_equal();
        let cell = |path: [StageResult; 2]| {
            let place = outcomes
                .binary_search_by(|it| it.path[..].cmp(&path))
                .ok()?;
            let outcome = &outcomes[place];
            Some(Cell {
                quantity: outcome.quantity.clone(),
                chance: (!are_equally_likely).then(|| self.written(&outcome.chance)),
                mark: self.mark(outcome),
            })
        };
        let row = |&(&(_, first), name): &(&(usize, StageResult), &String)| {
            let cells = columns
                .iter()
                .map(|&(&(_, second), _)| cell([first, second]));
            (name.clone(), cells.collect())
        };
        Some(Grid {
            down,
            across,
            columns: columns.iter().map(|&(_, name)| name.clone()).collect(),
            rows: rows.iter().map(row).collect(),
            sums: self.sums(),
        })
    }

    fn mark(&self, outcome: &Outcome) -> Mark {
        match (outcome.meets_given, outcome.holds) {
            (false, _) => Mark::RuledOut,
            (true, true) => Mark::Counts,
            (true, false) if self.has_given => Mark::Given,
            (true, false) => Mark::Plain,
        }
    }

    /// The lines that add up the marked outcomes, and divide if something is given.
    fn sums(&self) -> Vec<String> {
        let given = self
            .space
            .outcomes
            .iter()
            .filter(|it| it.meets_given)
            .collect_vec();
        let counted = given.iter().copied().filter(|it| it.holds).collect_vec();
        let (counts, is_given) = (Mark::Counts.sign(), Mark::Given.sign());
        if !self.has_given {
            return vec![format!(
                "The outcomes that count ({counts}):  {}",
                self.sum(&counted)
            )];
        }

        let [part, whole] = [&counted, &given].map(|outcomes| total(outcomes.iter().copied()));
        let [quotient, part, whole] = [&part / &whole, part, whole].map(|it| self.written(&it));
        vec![
            format!(
                "All that fit what is given ({counts} and {is_given}):  {}",
                self.sum(&given)
            ),
            format!(
                "Those of them that count ({counts}):  {}",
                self.sum(&counted)
            ),
            format!("Their share:  {part} ÷ {whole} = {quotient}"),
        ]
    }

    /// `3/10 + 1/10 = 2/5`, or with many equal terms `6 × 1/36 = 1/6`.
    fn sum(&self, outcomes: &[&Outcome]) -> String {
        let total = self.written(&total(outcomes.iter().copied()));
        let chances = outcomes.iter().map(|it| &it.chance);
        let mut terms = chances.clone().map(|it| self.written(it)).collect_vec();
        if terms.len() > 3 {
            let term = |(times, chance)| match times {
                1 => self.written(chance),
                _ => format!("{times} × {}", self.written(chance)),
            };
            terms = chances
                .sorted()
                .rev()
                .dedup_with_count()
                .map(term)
                .collect();
        }

        match outcomes.len() {
            0 | 1 => total,
            count if terms.len() > MOST_TERMS => {
                format!("{} add up to {total}", text::counted(count, "chance"))
            }
            _ => format!("{} = {total}", terms.join(" + ")),
        }
    }

    fn written(&self, chance: &RBig) -> String {
        let fraction = format::fraction(chance, FRACTION_DIGITS);
        let fraction = fraction.filter(|_| self.space.precision == Precision::Exact);
        fraction.unwrap_or_else(|| format::significant(&Number::Exact(chance.clone()), 4))
    }

    fn leaves(&self) -> Table {
        let columns = [
            Column::new("path", Form::Label),
            Column::new("chance", Form::Chance),
            Column::new("holds", Form::Label),
            Column::new("given", Form::Label),
        ];
        let row = |outcome: &Outcome| {
            let steps = outcome.path.iter().copied().enumerate();
            let chance = Number::Exact(outcome.chance.clone());
            vec![
                Value::list(steps.map(|step| &*self.names[&step])),
                chance.no_better_than(self.space.precision).into(),
                outcome.holds.into(),
                outcome.meets_given.into(),
            ]
        };
        Table::new(columns, self.space.outcomes.iter().map(row))
    }
}
