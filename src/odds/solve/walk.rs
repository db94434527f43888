//! Carrying every game forward, a step at a time.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::calculation::{Mass, bits_added_by};
use super::leap::Leap;
use super::product::{EndId, LinkTarget, Product, VertexId};
use crate::base::error::{Error, Result};

use crate::base::number::include_factor;
use crate::base::work::obstacle;
use crate::markov::{Budget, Scalar};
use crate::odds::Step;

/// A chance this small beside another changes no digit of it.
pub const NEGLIGIBLE: f64 = 1e-17;
/// A round that has gone on for this many draws is taken to have no longest length.
const LONG_ROUND: u64 = 256;
/// The links that are followed in a unit of work.
const LINKS_PER_UNIT: u64 = 2;
/// The room that the exact masses of one time may take: 64 MiB.
const MOST_BITS_HELD: u64 = 1 << 29;

/// The error of a walk that would take too long.
pub fn too_many_draws() -> Error {
    let cause = "this has too many draws to follow one by one";
    obstacle(cause, "ask about fewer draws, with `within`")
}

/// Masses, each at a numbered place. A place is occupied once anything has come to it, even if
/// that is too little for a float to show.
pub struct Occupied<M> {
    masses: Vec<Option<M>>,
    places: Vec<usize>,
}

impl<M: Mass> Occupied<M> {
    fn new() -> Occupied<M> {
        Occupied {
            masses: Vec::new(),
            places: Vec::new(),
        }
    }

    #[inline]
    fn at(&mut self, place: usize) -> &mut M {
        if place >= self.masses.len() {
            self.masses.resize(place + 1, None);
        }
        self.masses[place].get_or_insert_with(|| {
            self.places.push(place);
            M::default()
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &M)> {
        let places = self.places.iter();
        places.filter_map(|&place| Some((place, self.masses[place].as_ref()?)))
    }

    /// Takes every mass away.
    pub fn drain(&mut self) -> impl Iterator<Item = (usize, M)> {
        let places = self.places.drain(..);
        places.map(|place| (place, self.masses[place].take().unwrap_or_default()))
    }
}

/// All the games of a question, at one time.
pub struct ForwardWalk<M> {
    /// The games that go on, by vertex.
    pub going: Vec<(VertexId, M)>,
    /// The games that have ended, by their end.
    pub ended: Occupied<M>,
    pub denominator: M,
    /// The links followed so far.
    pub links_followed: u64,
    /// The most draws that any game has had.
    pub draws: u64,
    /// The negligible chance of the games that were left out within rounds, if any were.
    pub cut: Option<f64>,
    /// Whether it may renumber the product's vertices, to stay within its room.
    pub may_forget: bool,
    /// It is empty between draws.
    arriving: Occupied<M>,
    /// The size of the denominator, or in floats the size that an exact one would have.
    bits: f64,
}

impl<M: Mass> ForwardWalk<M> {
    pub fn new(start: Vec<(VertexId, M::Scalar)>) -> ForwardWalk<M> {
        let (vertices, chances): (Vec<_>, Vec<_>) = start.into_iter().unzip();
        let (masses, denominator) = M::of_chances(chances);
        ForwardWalk {
            going: vertices.into_iter().zip(masses).collect(),
            ended: Occupied::new(),
            links_followed: 0,
            draws: 0,
            cut: None,
            may_forget: true,
            arriving: Occupied::new(),
            bits: denominator.bits() as f64,
            denominator,
        }
    }

    /// The bits of the denominator that an exact walk has by now.
    pub fn bits(&self) -> u64 {
        self.bits as u64
    }

    /// The chance that a game is still going.
    pub fn chance_going(&self) -> f64 {
        M::total(self.going.iter().map(|(_, mass)| mass)).float_over(&self.denominator)
    }

    /// Takes one draw, or one round, in every game that goes on.
    pub fn step(&mut self, product: &mut Product, budget: &mut Budget) -> Result<()> {
        self.draw(product, budget, |_, _| true)?;
        if product.drawing.step() == Step::Draw {
            return Ok(());
        }

        let is_in_round = |product: &Product, vertex| !product.is_between_steps(vertex);
        for draws in 1.. {
            let in_round = || self.going.iter().filter(|it| is_in_round(product, it.0));
            if in_round().next().is_none() {
                break;
            }

            let may_cut = !M::Scalar::EXACT && (self.cut.is_some() || draws > LONG_ROUND);
            if may_cut
                && M::total(in_round().map(|(_, mass)| mass)).float_over(&self.denominator)
                    <= NEGLIGIBLE * NEGLIGIBLE
            {
                self.going.retain(|game| !is_in_round(product, game.0));
                *self.cut.get_or_insert(0.0) += NEGLIGIBLE * NEGLIGIBLE;
                return budget.rule_out_exactness();
            }
            self.draw(product, budget, is_in_round)?;
        }
        Ok(())
    }

    /// Takes so many draws at once, in floats, if that is quicker. Says whether it did.
    pub fn leap(&mut self, product: &mut Product, draws: u64) -> Result<bool> {
        let Some(leap) = Leap::of(product, draws)? else {
            return Ok(false);
        };
        let mut spread = vec![None; product.vertices()];
        for (vertex, mass) in self.going.drain(..) {
            spread[vertex] = Some(mass.float_over(&self.denominator));
        }

        let spread = leap.repeated(spread, draws, product.work)?;
        for (place, chance) in spread.into_iter().enumerate() {
            let Some(chance) = chance else { continue };
            let mass = M::either(|| unreachable!("an exact walk never leaps"), chance);
            match place.checked_sub(product.vertices()) {
                Some(end) => *self.ended.at(end) += &mass,
                None => self.going.push((place, mass)),
            }
        }
        Ok(true)
    }

    /// Takes a draw in the games that `draws` picks. The others wait.
    fn draw(
        &mut self,
        product: &mut Product,
        budget: &mut Budget,
        draws: impl Fn(&Product, VertexId) -> bool,
    ) -> Result<()> {
        let mut common = UBig::ONE;
        if !budget.is_spent() {
            for &(vertex, _) in &self.going {
                if draws(product, vertex) {
                    include_factor(&mut common, &product.row(vertex)?.total);
                }
            }
        }
        self.rescale(&common);

        let mut links_followed = 0;
        for (vertex, mut mass) in self.going.drain(..) {
            if !draws(product, vertex) {
                mass.rescale(&common);
                *self.arriving.at(vertex) += &mass;
                links_followed += 1;
                continue;
            }

            let row = M::Scalar::EXACT.then(|| product.row(vertex)).transpose()?;
            let scaled_row = row.map(|row| (&common / &row.total, row));
            let links = product.links(vertex)?;
            for (place, link) in links.iter().enumerate() {
                let scaled = scaled_row.iter();
                let weight = scaled.map(|(scale, row)| scale * &row.edges[place].weight);
                let factor = M::either(|| weight.sum(), link.chance);
                let sum = match link.to {
                    LinkTarget::Vertex(to) => self.arriving.at(to as usize),
                    LinkTarget::End(end) => self.ended.at(end as usize),
                };
                sum.add_product(&mass, &factor);
            }
            links_followed += links.len() as u64;
        }
        self.going.extend(self.arriving.drain());

        product
            .work
            .spend(1 + (links_followed / LINKS_PER_UNIT) as usize)?;
        self.draws += 1;
        self.links_followed += links_followed;
        let operations = links_followed + self.ended.places.len() as u64 / 2;
        budget.pay_for_wholes(operations, self.bits(), common.bit_len() as u64)?;
        if self.bits().saturating_mul(self.going.len() as u64) > MOST_BITS_HELD {
            budget.rule_out_exactness()?;
        }
        self.forget_if_crowded(product)
    }

    /// Multiplies the denominator, and the masses of the games that have ended, by a factor.
    fn rescale(&mut self, factor: &UBig) {
        if factor.is_one() {
            return;
        }
        self.bits += bits_added_by(factor);
        self.denominator.rescale(factor);
        if M::Scalar::EXACT {
            for mass in self.ended.masses.iter_mut().flatten() {
                mass.rescale(factor);
            }
        }
    }

    fn forget_if_crowded(&mut self, product: &mut Product) -> Result<()> {
        if self.may_forget && product.is_crowded(self.going.len()) {
            let mut vertices: Vec<VertexId> = self.going.iter().map(|game| game.0).collect();
            product.forget(&mut vertices)?;
            for (game, vertex) in self.going.iter_mut().zip(vertices) {
                game.0 = vertex;
            }
        }
        Ok(())
    }

    /// Ends the games for which `end` names an end.
    pub fn end_games(
        &mut self,
        mut end: impl FnMut(VertexId) -> Result<Option<EndId>>,
    ) -> Result<()> {
        let mut kept = 0;
        for index in 0..self.going.len() {
            match end(self.going[index].0)? {
                Some(end) => *self.ended.at(end) += &self.going[index].1,
                None => {
                    self.going.swap(kept, index);
                    kept += 1;
                }
            }
        }
        self.going.truncate(kept);
        Ok(())
    }
}
