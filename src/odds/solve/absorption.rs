//! Where games end up, by a linear solve over the whole of the product.

use std::collections::BTreeSet;

use super::product::{EndId, LinkTarget, Product, VertexId};
use crate::base::error::Result;
use crate::base::limits;
use crate::markov::{Budget, Flow, Scalar};
use crate::odds::machine::GameEnd;

/// A product that has been explored to its end.
pub struct Absorption<S> {
    /// It leaks wherever a game ends.
    pub flow: Flow<S>,
    /// The links at which games end, with their chances.
    pub exits: Vec<(VertexId, EndId, S)>,
    ends: Vec<GameEnd>,
}

impl<S: Scalar> Absorption<S> {
    /// The whole product from the vertices met so far, unless it seems to be endless.
    pub fn explore(product: &mut Product, budget: &mut Budget) -> Result<Option<Absorption<S>>> {
        let is_finite = product.machine.is_finite() && product.round_limit.is_none();
        if !product.explore((!is_finite).then_some(limits::ENDLESS_CHAIN_BYTES))? {
            return Ok(None);
        }

        let absorption = Absorption::of(product, &BTreeSet::new(), budget)?;
        let rejected = absorption.trapped_uncounted(product)?;
        if rejected.is_empty() {
            return Ok(Some(absorption));
        }
        Absorption::of(product, &rejected, budget).map(Some)
    }

    /// The vertices among which a game stays for ever, and at none of which `given` holds.
    fn trapped_uncounted(&self, product: &Product) -> Result<BTreeSet<VertexId>> {
        let mut rejected = BTreeSet::new();
        if product.drawing.given.is_none() {
            return Ok(rejected);
        }

        'components: for component in self.flow.components() {
            for &vertex in &component {
                let leaves = |(to, _)| component.binary_search(&to).is_err();
                if self.flow.leak(vertex).is_some()
                    || self.flow.edges(vertex).any(leaves)
                    || product.counts(vertex)?
                {
                    continue 'components;
                }
            }
            rejected.extend(component);
        }
        Ok(rejected)
    }

    /// That of an explored product, in which games end at once at the `rejected` vertices.
    fn of(
        product: &mut Product,
        rejected: &BTreeSet<VertexId>,
        budget: &mut Budget,
    ) -> Result<Absorption<S>> {
        let mut flow = Flow::new();
        let mut exits = Vec::new();
        let mut edges = Vec::new();
        for vertex in 0..product.vertices() {
            if rejected.contains(&vertex) {
                exits.push((
                    vertex,
                    product.number_end(GameEnd::Rejected) as EndId,
                    S::one(),
                ));
                flow.push([], Some(S::one()));
                continue;
            }
            let row = product.row(vertex)?;
            let mut leak = None;
            for (link, edge) in product.links(vertex)?.iter().zip(&row.edges) {
                let chance: S = row.chance(edge);
                budget.pay_for_fractions(1, &chance)?;
                match link.to {
                    LinkTarget::Vertex(to) => edges.push((to as usize, chance)),
                    LinkTarget::End(end) => {
                        *leak.get_or_insert_with(S::default) += &chance;
                        exits.push((vertex, end as usize, chance));
                    }
                }
            }
            flow.push(edges.drain(..), leak);
        }
        let ends = product.ends.iter().cloned().collect();
        Ok(Absorption { flow, exits, ends })
    }

    /// An amount for each vertex, from the amounts of some.
    pub fn spread(&self, amounts: &[(VertexId, S)]) -> Vec<S> {
        let mut spread = vec![S::default(); self.flow.states()];
        for (vertex, amount) in amounts {
            spread[*vertex] += amount;
        }
        spread
    }

    /// How much leaves by the ends that `counts` picks, given the visits to each vertex.
    pub fn leaving(
        &self,
        visits: &[S],
        counts: impl Fn(&GameEnd) -> bool,
        budget: &mut Budget,
    ) -> Result<S> {
        let mut total = S::default();
        for (vertex, end, chance) in &self.exits {
            if counts(&self.ends[*end]) {
                total += &visits[*vertex].times(chance);
                budget.pay_for_fractions(1, &total)?;
            }
        }
        Ok(total)
    }

    /// Whether any game comes to an end that `counts` picks.
    pub fn can_end(&self, counts: impl Fn(&GameEnd) -> bool) -> bool {
        self.exits
            .iter()
            .any(|&(_, end, _)| counts(&self.ends[end]))
    }
}
