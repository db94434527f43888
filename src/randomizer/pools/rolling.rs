//! How a term of dice draws from a generator. `docs/seeds.md` promises this for good.

use std::ops::Range;

use crate::arithmetic::Real;
use crate::arithmetic::dice::{Dice, Explosion};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::random::Generator;

/// A term that has been rolled.
pub struct Roll {
    pub dice: Dice,
    pub total: Real,
    /// Every face that came up, in order.
    pub faces: Vec<(Real, Fate)>,
}

/// What became of a face that came up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    Kept,
    Dropped,
    Rerolled,
}

/// One die of the pool. A compounded one has several faces.
struct RolledDie {
    value: Real,
    faces: Range<usize>,
}

/// Rolls the dice one after another, each with all its rerolls and explosions before the next.
pub fn roll(dice: &Dice, generator: &mut Generator) -> Result<Roll> {
    let compounds = matches!(dice.explosion, Some((Explosion::Compound, _)));
    let mut faces = Vec::new();
    let mut pool: Vec<RolledDie> = Vec::new();
    for _ in 0..dice.count {
        let mut is_extra = false;
        loop {
            let start = faces.len();
            let face = settled_face(dice, generator, &mut faces)?;
            let explodes = dice.explodes_on(&face);
            match pool.last_mut() {
                Some(die) if is_extra && compounds => {
                    die.value = die.value.plus(&face)?;
                    die.faces.end = faces.len();
                }
                _ => pool.push(RolledDie {
                    value: face,
                    faces: start..faces.len(),
                }),
            }
            if !explodes {
                break;
            }
            is_extra = true;
        }
    }

    if dice.selection.is_some() {
        pool.sort_by(|a, b| a.value.compare(&b.value));
    }
    let mut total = Real::ZERO;
    for die in &pool[dice.kept(pool.len())] {
        total = total.plus(&dice.score(&die.value))?;
        for (_, fate) in &mut faces[die.faces.clone()] {
            if *fate == Fate::Dropped {
                *fate = Fate::Kept;
            }
        }
    }
    Ok(Roll {
        dice: dice.clone(),
        total,
        faces,
    })
}

/// Rolls until a face stands, and adds each one to `faces`.
fn settled_face(
    dice: &Dice,
    generator: &mut Generator,
    faces: &mut Vec<(Real, Fate)>,
) -> Result<Real> {
    let mut is_first = true;
    loop {
        limits::check("this term", faces.len() + 1, limits::ROLLS, "rolls")?;
        let face = dice.faces.get(generator.below(dice.faces.count()));
        if !(dice.rerolls(&face) || (is_first && dice.rerolls_once(&face))) {
            faces.push((face.clone(), Fate::Dropped));
            return Ok(face);
        }
        faces.push((face, Fate::Rerolled));
        is_first = false;
    }
}
