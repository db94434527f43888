//! The decisions that best play can come to, and what the player sees at each.

use std::collections::VecDeque;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::graph::{State, Tick};
use super::table::{DecisionTable, Sightings};
use super::{BestPlay, Objective};
use crate::arithmetic::{Datum, Phrase, Real};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::number::Number;
use crate::base::work::Work;
use crate::markov::decisions::{Edge, Node, NodeId};
use crate::odds::machine::{GameEnd, Problem, Reductions};
use crate::odds::{Formula, Goal};
use crate::randomizer::program::{Address, Constant, Feature, FeatureKind, PlayerView};

/// What a player should do.
pub struct Strategy {
    /// One for each `decide` that best play reaches.
    pub tables: Vec<DecisionTable>,
    /// The earliest ones, up to the limit.
    pub situations: Vec<Situation>,
    /// Whether the first of those comes before any chance.
    pub opens_with_decision: bool,
}

pub struct Situation {
    /// That of its `decide`.
    pub line: usize,
    pub state: Vec<(String, Datum<Phrase>)>,
    pub best: Vec<Datum<Phrase>>,
    /// An option has no value if no strategy is sure to end after it.
    pub options: Vec<(Datum<Phrase>, Option<Number>)>,
}

/// A decision that has been reached, until it is known which of its features are worth showing.
struct Reached {
    node: NodeId,
    address: Address,
    seen: Vec<u32>,
    options: Vec<Constant>,
}

impl BestPlay<'_> {
    /// `measures` are the figures that the question depends on, each with its name.
    pub fn strategy(&mut self, measures: &[(String, Formula)], work: &Work) -> Result<Strategy> {
        let (game, policy) = (self.graph.game, self.policy.clone());
        let figures = self.figures(measures);
        let trackers = trackers(self.objective, measures, work)?;
        let blank: Vec<_> = trackers.iter().map(|it| it.machine.blank()).collect();

        let mut sites = IndexMap::<Address, Sightings, FxBuildHasher>::default();
        let (mut earliest, mut seen) = (Vec::new(), Vec::new());
        let (mut playing, mut followed) = (self.graph.new_game(), Vec::new());
        let mut is_seen = vec![false; policy.process.node_count()];
        is_seen[policy.start as usize] = true;
        let mut pending = VecDeque::from([(policy.start, blank)]);
        while let Some((node, mut memories)) = pending.pop_front() {
            work.spend(1)?;
            if policy.is_lost(node) {
                continue;
            }
            let is_choice = matches!(policy.process.node(node), Node::Choice);
            let is_followed = |edge: &Edge| !is_choice || policy.solution.is_best(node, edge.to);
            let edges = policy.process.edges(node);
            followed.clear();
            followed.extend(edges.iter().positions(is_followed));

            match (is_choice || !trackers.is_empty()).then(|| self.graph.state(node, &mut playing))
            {
                Some(State::Tick(Tick::Item(item), _)) => {
                    for (Problem { machine, .. }, memory) in trackers.iter().zip(&mut memories) {
                        machine.read(memory, machine.partition.class(item))?;
                    }
                }
                Some(State::Playing) if is_choice => {
                    let (position, steps) = (&playing.position, playing.steps);
                    let address = position.address;
                    let site = sites.entry(address).or_insert_with(|| {
                        Sightings::new(PlayerView::at(game, address), figures.iter().cloned())
                    });

                    let packer = &mut self.graph.moves.packer;
                    seen.clear();
                    site.view.observe(position, packer, &mut seen, work)?;
                    for (tracker, memory) in trackers.iter().zip(&memories) {
                        seen.push(match tracker.machine.judge(memory)? {
                            GameEnd::Value(value) => packer.number_of_value(Some(&value.into())),
                            _ => packer.number_of_value(None),
                        });
                    }
                    let steps = self
                        .graph
                        .scoring
                        .within()
                        .map(|_| Real::whole(steps.into()).into());
                    seen.extend(steps.map(|steps| packer.number_of_value(Some(&steps))));

                    site.add(&seen, &followed, position, packer)?;
                    if earliest.len() < limits::SITUATIONS {
                        earliest.push(Reached {
                            node,
                            address,
                            seen: seen.clone(),
                            options: site.view.options(position, packer)?,
                        });
                    }
                }
                _ => {}
            }

            for to in followed.iter().map(|&edge| edges[edge].to) {
                if !std::mem::replace(&mut is_seen[to as usize], true) {
                    pending.push_back((to, memories.clone()));
                }
            }
        }

        let mut tables = IndexMap::new();
        for (&address, site) in &sites {
            tables.insert(address, site.table(game, &self.graph.moves.packer, work)?);
        }
        let situations = earliest.into_iter().map(|reached| {
            let address = reached.address;
            self.situation(reached, &sites[&address], &tables[&address])
        });
        let situations = situations.collect::<Result<_>>()?;
        tables.sort_keys();
        Ok(Strategy {
            situations,
            tables: tables.into_values().collect(),
            opens_with_decision: self.opens_with_decision(),
        })
    }

    /// The features that belong to the question.
    fn figures(&self, measures: &[(String, Formula)]) -> Vec<Feature> {
        let figure = |(name, _): &(String, _)| Feature {
            name: name.clone(),
            kind: FeatureKind::Figure,
        };
        let steps = self.graph.scoring.within().map(|steps| Feature {
            name: "draws".to_owned(),
            kind: FeatureKind::Steps(steps),
        });
        measures.iter().map(figure).chain(steps).collect()
    }

    fn situation(
        &self,
        reached: Reached,
        site: &Sightings,
        table: &DecisionTable,
    ) -> Result<Situation> {
        let (program, policy) = (self.graph.game.program(), &*self.policy);
        let mut state = Vec::new();
        for (place, (feature, number)) in site.features.iter().zip(reached.seen).enumerate() {
            let value = site.view.shown(place, number, &self.graph.moves.packer)?;
            let matters = table.features.iter().any(|it| it.name == feature.name);
            if let Some(value) = value.filter(|_| matters || feature.kind != FeatureKind::Unnamed) {
                state.push((feature.name.clone(), program.spelt(&value)?));
            }
        }

        let mut situation = Situation {
            line: table.line,
            state,
            best: Vec::new(),
            options: Vec::new(),
        };
        for (option, edge) in reached
            .options
            .iter()
            .zip(policy.process.edges(reached.node))
        {
            let option = program.spelt(option)?;
            if policy.solution.is_best(reached.node, edge.to) {
                situation.best.push(option.clone());
            }
            situation.options.push((option, self.value(edge.to)));
        }
        Ok(situation)
    }

    /// The answer to the question, from a node on.
    fn value(&self, node: NodeId) -> Option<Number> {
        let value = self
            .policy
            .solution
            .value(node)?
            .no_better_than(self.precision);
        match self.objective {
            Objective::TrialWait => {
                let chance = Real::from_number(&value).ok()?;
                Some(Real::ONE.divided_by(&chance).ok()?.to_number())
            }
            _ => Some(value),
        }
    }

    fn opens_with_decision(&self) -> bool {
        let process = &self.policy.process;
        let mut node = self.policy.start;
        for _ in 0..process.node_count() {
            match (process.node(node), process.edges(node)) {
                (Node::Choice, _) => return !self.policy.is_lost(node),
                (_, [only]) => node = only.to,
                _ => break,
            }
        }
        false
    }
}

/// A machine for each measure, which keeps its whole value.
fn trackers<'a>(
    objective: Objective<'a>,
    measures: &[(String, Formula)],
    work: &'a Work,
) -> Result<Vec<Problem<'a>>> {
    let Objective::Draws(drawing, _) = objective else {
        return Ok(Vec::new());
    };
    let tracker = |(_, measure): &(_, Formula)| {
        Problem::new(
            drawing,
            Goal::Quantity(measure),
            Reductions::OF_MEMORY,
            work,
        )
    };
    measures.iter().map(tracker).collect()
}
