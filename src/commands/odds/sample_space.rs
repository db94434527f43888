//! Every outcome of a question's stages, from which its tree or its grid is drawn.

use std::collections::BTreeMap;

use dashu_ratio::RBig;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::request::QuestionRequest;
use super::working::{self, Diagram};
use crate::arithmetic::{Operation, Term};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::number::Precision;
use crate::base::work::Work;
use crate::base::{limits, text};
use crate::commands::framework::Call;
use crate::language::question::figure;
use crate::odds::{self, DrawPath, DrawPaths, Formula, Measure};

/// A stage with no more results than this keeps them all, even if none matters to the question.
const FEW_RESULTS: usize = 3;

/// A result of one stage, by its place in the order in which they are drawn.
pub type StageResult = usize;

pub struct SampleSpace<'a> {
    /// The name of each stage.
    pub stages: Vec<String>,
    pub outcomes: Vec<Outcome>,
    /// That of their chances.
    pub precision: Precision,
    pub name: Box<ResultNamer<'a>>,
}

/// Gives one name to some results of the stage at a place.
pub type ResultNamer<'a> = dyn Fn(usize, &[StageResult]) -> String + 'a;

pub struct Outcome {
    /// A result for each stage that it goes through.
    pub path: Vec<StageResult>,
    /// It takes no account of `given`.
    pub chance: RBig,
    pub holds: bool,
    pub meets_given: bool,
    /// The quantity that the question compares, in words.
    pub quantity: Option<String>,
}

impl SampleSpace<'_> {
    /// Lets the results of a stage share a branch if the same happens after each. Gives the name of
    /// every branch, by its stage and the first of its results.
    pub fn merge_branches(&mut self) -> BTreeMap<(usize, StageResult), String> {
        let mut names = BTreeMap::new();
        for stage in (0..self.stages.len()).rev() {
            self.outcomes.sort_by(|a, b| a.path.cmp(&b.path));
            let mut first_of = FxHashMap::default();
            for branch in self.branches(stage) {
                names.insert((stage, branch[0]), (self.name)(stage, &branch));
                first_of.extend(branch.iter().map(|&result| (result, branch[0])));
            }

            for result in self
                .outcomes
                .iter_mut()
                .filter_map(|it| it.path.get_mut(stage))
            {
                *result = first_of[result];
            }
            self.outcomes.sort_by(|a, b| a.path.cmp(&b.path));
            self.outcomes.dedup_by(|later, kept| {
                let is_same = later.path == kept.path;
                if is_same {
                    kept.chance += &later.chance;
                }
                is_same
            });
        }
        names
    }

    /// The results of a stage, in groups that can be reached in the same ways and have the same
    /// subtrees. The outcomes are in the order of their paths.
    fn branches(&self, stage: usize) -> Vec<Vec<StageResult>> {
        let mut futures = BTreeMap::<StageResult, Vec<_>>::new();
        let share_node = |a: &Outcome, b: &Outcome| a.path.get(..=stage) == b.path.get(..=stage);
        for subtree in self.outcomes.chunk_by(share_node) {
            let Some(&result) = subtree[0].path.get(stage) else {
                continue;
            };
            let reached = working::total(subtree);
            futures
                .entry(result)
                .or_default()
                .extend(subtree.iter().map(|it| {
                    let around = (&it.path[..stage], &it.path[stage + 1..]);
                    (around, it.holds, it.meets_given, &it.chance / &reached)
                }));
        }

        let by_future = futures.iter().map(|(&result, future)| (future, result));
        let branches = by_future
            .into_group_map()
            .into_values()
            .sorted()
            .collect_vec();
        if branches.len() == 1 && futures.len() <= FEW_RESULTS {
            return futures.into_keys().map(|result| vec![result]).collect();
        }
        branches
    }
}

/// The name of a branch that has some of a stage's results, which are in order, and not the others.
pub fn branch_name(own: &[&str], others: &[&str]) -> String {
    let number = |name: &&str| name.replace(',', "").parse::<i64>().ok();
    let numbers: Option<Vec<i64>> = own.iter().map(number).collect();
    let is_run = |numbers: Vec<i64>| {
        let span = numbers[0]..=numbers[numbers.len() - 1];
        numbers.is_sorted()
            && !others
                .iter()
                .filter_map(number)
                .any(|it| span.contains(&it))
    };
    match (own, others) {
        ([only], _) => (*only).to_owned(),
        (_, []) => "any".to_owned(),
        (_, [other]) => format!("not {other}"),
        ([first, _, .., last], _) if numbers.is_some_and(is_run) => format!("{first} to {last}"),
        _ if own.len() <= 4 => text::listed(own, "or"),
        _ if own.len() > others.len() => "other".to_owned(),
        _ => format!(
            "{} or one of {} others",
            own[..3].join(", "),
            text::grouped(own.len() - 3)
        ),
    }
}

/// The sample space of a question about draws, which has a stage for each draw.
pub fn of_draws<'a>(
    call: &Call,
    request: &'a QuestionRequest,
    diagram: Diagram,
) -> Result<SampleSpace<'a>> {
    let (condition, wording) = (&request.question.subject, &request.question.wording);
    let names = request.start.randomizer.names();
    let is_grid = diagram == Diagram::Grid;
    let quantity = compared(condition).filter(|_| is_grid);
    let is_each_item = is_grid && names.count() <= limits::GRID_SIDE;

    let work = Work::new(call.host).limited(limits::EXACT_WORK);
    let found = odds::paths(&request.drawing(), condition, quantity, is_each_item, &work);
    let found = found.map_err(|refusal| request.refused(call, refusal))?;
    let DrawPaths { partition, paths } = found.ok_or_else(|| diagram.too_large())?;

    // A class of all the rest, such as "not 6", is drawn last.
    let mut classes = partition.members();
    classes.sort_by_key(|items| 2 * items.len() > names.count());
    let places = classes.iter().enumerate();
    let places: FxHashMap<_, _> = places
        .map(|(place, items)| (partition.class(items[0]), place))
        .collect();
    let outcome = |path: DrawPath| Outcome {
        path: path.draws.iter().map(|class| places[class]).collect(),
        chance: path.chance,
        holds: path.holds,
        meets_given: path.meets_given,
        quantity: path.quantity.as_ref().map(figure),
    };
    let outcomes = paths.into_iter().map(outcome).collect_vec();

    let name = move |_, results: &[StageResult]| {
        let items = results.iter().flat_map(|&result| &classes[result]);
        let items: Vec<Item> = items.copied().sorted().collect();
        if let [only] = items[..] {
            return names[only].to_owned();
        }
        wording.name_of_items(&items, names).unwrap_or_else(|| {
            let others = names
                .items()
                .filter(|item| items.binary_search(item).is_err());
            let own = items.iter().map(|&item| &names[item]).collect_vec();
            branch_name(&own, &others.map(|item| &names[item]).collect_vec())
        })
    };
    let draws = outcomes.iter().map(|it| it.path.len()).max().unwrap_or(0);
    let stage = |draw| format!("{} {}", text::ordinal(draw), wording.draw_noun());
    Ok(SampleSpace {
        stages: (1..=draws as u64).map(stage).collect(),
        outcomes,
        precision: request.start.randomizer.rule.precision(),
        name: Box::new(name),
    })
}

/// The one quantity that a condition is about, if there is one: the sum, in `sum >= 10`.
fn compared(condition: &Formula) -> Option<&Formula> {
    match condition {
        Term::Variable(Measure::Count(..)) => Some(condition),
        Term::Apply(Operation::Not, parts, _) => compared(&parts[0]),
        Term::Apply(Operation::Compare(_) | Operation::Call(_), parts, _) => {
            let varying = parts.iter().filter(|part| part.constant().is_none());
            let only = varying.exactly_one().ok()?;
            (!matches!(only, Term::Variable(Measure::Same(_)))).then_some(only)
        }
        Term::Connect(_, parts, _) => parts.iter().map(compared).all_equal_value().ok()?,
        _ => None,
    }
}
