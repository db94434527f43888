//! Compiled rules against a plain evaluator, and against the built-in randomizers.

mod built_in;
mod random_rules;
mod reductions;
mod sketch;
mod trials;

use std::collections::BTreeMap;
use std::sync::Arc;

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::{RuleSurroundings, compile};
use crate::base::error::{Result, error};
use crate::base::names::Item;
use crate::base::number::ratio;
use crate::base::source::Source;
use crate::base::watch::Unwatched;
use crate::base::work::Work;
use crate::language::Variables;
use crate::language::resolve::Functions;
use crate::language::syntax::parse_rule;
use crate::randomizer::program::WrittenRule;
use crate::randomizer::{Partition, Randomizer, Rule, State};

/// The start of a game: each item's name, and whether it ends a round.
type Opening = Vec<(String, bool)>;

/// The rule that a block describes. Whatever it draws from is `drawn`.
fn compiled(block: &str, drawn: Option<&Randomizer>) -> Result<WrittenRule> {
    let source = &Source::new("rule", block);
    let block = parse_rule(source)?;
    surroundings(source, drawn, |outside| {
        compile("tested", &block, outside, |_| Ok(()))
    })
}

/// Compiles something in a session that has nothing but the randomizer `drawn`.
fn surroundings<T>(
    source: &Arc<Source>,
    drawn: Option<&Randomizer>,
    compile: impl FnOnce(&RuleSurroundings) -> T,
) -> T {
    compile(&RuleSurroundings {
        source,
        variables: &Variables::new(),
        functions: &Functions::new(),
        groups: &Default::default(),
        arguments: &[],
        randomizers: &|_| drawn.cloned().ok_or_else(|| error!("none")),
        host: &Unwatched,
    })
}

/// The chance of each opening of so many items, by the rule's model.
fn modelled_openings(rule: &dyn Rule, length: usize) -> BTreeMap<Opening, RBig> {
    let partition = Partition::each(rule.names().count());
    let model = rule.model(partition.clone()).unwrap();

    let mut paths = BTreeMap::from([((Opening::new(), State::new()), RBig::ONE)]);
    for _ in 0..length {
        for ((seen, state), chance) in std::mem::take(&mut paths) {
            let transitions = model.transitions(&state, &Work::unwatched()).unwrap();
            let total: UBig = transitions.iter().map(|found| &found.weight).sum();
            for transition in transitions {
                let name = rule.names()[Item(transition.class.0)].to_owned();
                let mut longer = seen.clone();
                longer.push((name, model.is_between_rounds(&transition.next)));
                *paths.entry((longer, transition.next)).or_default() +=
                    &chance * ratio(transition.weight, total.clone());
            }
        }
    }

    let mut openings = BTreeMap::<Opening, RBig>::new();
    for ((seen, _), chance) in paths {
        *openings.entry(seen).or_default() += chance;
    }
    openings
}
