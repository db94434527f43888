//! Taking very many steps of a small chain at once, by squaring its matrix again and again.

use super::product::{LinkTarget, Product};
use crate::base::error::Result;
use crate::base::work::Work;

/// The most vertices and ends, and the room in which they must be found.
const MOST_PLACES: usize = 160;
const MOST_BYTES: usize = 1 << 20;

/// The chance of each vertex and then of each end. It is `None` where no game can be.
pub type Spread = Vec<Option<f64>>;

/// The chances of going from each place to each other in some number of draws.
pub struct Leap(Vec<Spread>);

impl Leap {
    /// That of one draw, if the product is so small that squaring is quicker than so many `draws`.
    pub fn of(product: &mut Product, draws: u64) -> Result<Option<Leap>> {
        if product.vertices() > MOST_PLACES || !product.explore(Some(MOST_BYTES))? {
            return Ok(None);
        }
        let vertices = product.vertices();
        let places = vertices + product.ends.len();
        if places > MOST_PLACES
            || draws < u64::from(draws.max(1).ilog2()) * (places * places) as u64
        {
            return Ok(None);
        }

        let mut rows = vec![vec![None; places]; places];
        for (from, row) in rows.iter_mut().enumerate() {
            if from >= vertices {
                row[from] = Some(1.0);
                continue;
            }
            for link in product.links(from)? {
                let to = match link.to {
                    LinkTarget::Vertex(to) => to as usize,
                    LinkTarget::End(end) => vertices + end as usize,
                };
                *row[to].get_or_insert(0.0) += link.chance;
            }
        }
        Ok(Some(Leap(rows)))
    }

    /// Where games are after so many of these leaps.
    pub fn repeated(mut self, mut spread: Spread, mut times: u64, work: &Work) -> Result<Spread> {
        while times > 0 {
            work.spend_on_floats(self.0.len().pow(3))?;
            if times % 2 == 1 {
                spread = self.apply(&spread);
            }
            self = Leap(self.0.iter().map(|row| self.apply(row)).collect());
            times /= 2;
        }
        Ok(spread)
    }

    /// The total is kept as it was, or each squaring would double its rounding error.
    fn apply(&self, before: &Spread) -> Spread {
        let mut after = vec![None; self.0.len()];
        for (mass, row) in before.iter().zip(&self.0) {
            let Some(mass) = mass else { continue };
            for (sum, chance) in after.iter_mut().zip(row) {
                if let Some(chance) = chance {
                    *sum.get_or_insert(0.0) += mass * chance;
                }
            }
        }

        let total = |spread: &Spread| spread.iter().flatten().sum::<f64>();
        let correction = total(before) / total(&after);
        after
            .iter_mut()
            .flatten()
            .for_each(|mass| *mass *= correction);
        after
    }
}
