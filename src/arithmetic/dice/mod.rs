//! A term of dice notation, such as `4d6ro1kh3`, once its numbers are known.

pub mod notation;

use std::fmt;

use itertools::{Either, Itertools};

use super::datum::Datum;
use super::lexicon::Lexicon;
use super::real::Real;
use crate::base::error::{Result, error};
use crate::base::limits;

/// Which modifiers a term has. Its operands are the count, the faces, and then one for each
/// modifier, in the order of these fields. An explosion has one only if it lists its faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DiceForm {
    pub reroll_once: Option<Relation>,
    pub reroll: Option<Relation>,
    pub explosion: Option<Explosion>,
    pub lists_exploding_faces: bool,
    pub selection: Option<Selection>,
    pub counted: Option<Relation>,
}

/// How a face is compared with a modifier's operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Among,
    AtMost,
    AtLeast,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Explosion {
    /// `!`: each extra roll is another die.
    Separate,
    /// `!!`: the extra rolls are added to the die that exploded.
    Compound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Selection {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dice {
    pub count: u64,
    pub faces: Faces,
    pub reroll_once: Option<Match>,
    pub reroll: Option<Match>,
    pub explosion: Option<(Explosion, Match)>,
    pub selection: Option<(Selection, u64)>,
    pub counted: Option<Match>,
}

/// The faces of a die. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Faces {
    /// From 1 to this number.
    Sides(u64),
    Listed(Vec<Real>),
}

/// The faces that a modifier applies to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Match {
    Among(Vec<Real>),
    AtMost(Real),
    AtLeast(Real),
}

impl Dice {
    /// Fails for operands that do not fit, and for a die that would be rolled for ever.
    pub fn new<T: Clone + Eq>(
        form: DiceForm,
        operands: &[Datum<T>],
        texts: &impl Lexicon<T>,
    ) -> Result<Dice> {
        let mut operands = operands.iter();
        let mut next = || operands.next().expect("each modifier has its operand");

        let count = dice_count(next(), texts)?;
        let faces = Faces::new(next(), texts)?;
        let reroll_once = form
            .reroll_once
            .map(|it| Match::new(it, next(), "ro", texts));
        let reroll = form.reroll.map(|it| Match::new(it, next(), "rr", texts));
        let exploding = form.explosion.map(|_| match form.lists_exploding_faces {
            true => Match::new(Relation::Among, next(), "!", texts),
            false => Ok(Match::Among(vec![faces.highest()])),
        });
        let selected = form.selection.map(|it| next().count(it.written(), texts));
        let counted = form.counted.map(|it| Match::new(it, next(), "cs", texts));

        let dice = Dice {
            count,
            faces,
            reroll_once: reroll_once.transpose()?,
            reroll: reroll.transpose()?,
            explosion: form.explosion.zip(exploding.transpose()?),
            selection: form.selection.zip(selected.transpose()?),
            counted: counted.transpose()?,
        };
        dice.check_that_it_ends()?;
        Ok(dice)
    }

    pub fn explodes_on(&self, face: &Real) -> bool {
        let explosion = self.explosion.as_ref();
        explosion.is_some_and(|(_, faces)| faces.contains(face))
    }

    /// Whether a face is rolled again until it shows something else.
    pub fn rerolls(&self, face: &Real) -> bool {
        self.reroll.as_ref().is_some_and(|it| it.contains(face))
    }

    pub fn rerolls_once(&self, face: &Real) -> bool {
        self.reroll_once
            .as_ref()
            .is_some_and(|it| it.contains(face))
    }

    /// What a kept die adds to the total.
    pub fn score(&self, value: &Real) -> Real {
        match &self.counted {
            Some(counted) => Real::whole(counted.contains(value).into()),
            None => value.clone(),
        }
    }

    /// The positions of the kept dice, once so many have been sorted from the lowest up.
    pub fn kept(&self, rolled: usize) -> std::ops::Range<usize> {
        let Some((selection, count)) = self.selection else {
            return 0..rolled;
        };
        let count = count.min(rolled as u64) as usize;
        match selection {
            Selection::KeepHighest => rolled - count..rolled,
            Selection::KeepLowest => 0..count,
            Selection::DropHighest => 0..rolled - count,
            Selection::DropLowest => count..rolled,
        }
    }

    fn check_that_it_ends(&self) -> Result<()> {
        let exploding = self.explosion.as_ref().map(|(_, faces)| faces);
        let listed: usize = self.reroll.iter().chain(exploding).map(Match::listed).sum();

        // If any face escapes both modifiers, then one does near an end of the die.
        let near_ends = || match &self.faces {
            Faces::Listed(faces) => Either::Left(faces.iter().cloned()),
            Faces::Sides(_) => {
                let lowest = self.faces.iter().take(listed + 1);
                Either::Right(lowest.chain(self.faces.iter().rev().take(listed + 1)))
            }
        };
        if near_ends().all(|face| self.rerolls(&face)) {
            return Err(
                error!("`{self}` rerolls every face, so it would never stop")
                    .help("`ro` rerolls only once"),
            );
        }
        if near_ends().all(|face| self.rerolls(&face) || self.explodes_on(&face)) {
            return Err(error!("`{self}` always explodes, so it would never stop")
                .help("leave a face that does not explode"));
        }
        Ok(())
    }
}

/// The number of dice in a term or in a call of `dice`.
pub fn dice_count<T: Clone + Eq>(count: &Datum<T>, texts: &impl Lexicon<T>) -> Result<u64> {
    let count = count.count("a count of dice", texts)?;
    limits::check("this roll", count, limits::DICE, "dice")?;
    Ok(count)
}

fn numbers<T: Clone + Eq>(
    list: &[Datum<T>],
    user: &str,
    texts: &impl Lexicon<T>,
) -> Result<Vec<Real>> {
    list.iter().map(|it| it.number(user, texts)).collect()
}

impl Faces {
    fn new<T: Clone + Eq>(written: &Datum<T>, texts: &impl Lexicon<T>) -> Result<Faces> {
        match written {
            Datum::List(faces) if faces.is_empty() => Err(error!("a die needs at least one face")),
            Datum::List(faces) => numbers(faces, "d[ ]", texts).map(Faces::Listed),
            sides => match sides.count("d", texts)? {
                0 => Err(error!("a die needs at least one side")),
                sides => {
                    limits::check("this die", sides, limits::SIDES, "sides")?;
                    Ok(Faces::Sides(sides))
                }
            },
        }
    }

    pub fn count(&self) -> u64 {
        match self {
            Faces::Sides(sides) => *sides,
            Faces::Listed(faces) => faces.len() as u64,
        }
    }

    /// The face with this index, from 0.
    pub fn get(&self, index: u64) -> Real {
        match self {
            Faces::Sides(_) => Real::whole(index as i64 + 1),
            Faces::Listed(faces) => faces[index as usize].clone(),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Real> {
        (0..self.count()).map(|index| self.get(index))
    }

    fn highest(&self) -> Real {
        match self {
            Faces::Sides(sides) => self.get(sides - 1),
            Faces::Listed(_) => self.iter().max().expect("a die has a face"),
        }
    }
}

impl Match {
    fn new<T: Clone + Eq>(
        relation: Relation,
        operand: &Datum<T>,
        modifier: &str,
        texts: &impl Lexicon<T>,
    ) -> Result<Match> {
        Ok(match (relation, operand) {
            (Relation::Among, Datum::List(faces)) => Match::Among(numbers(faces, modifier, texts)?),
            (Relation::Among, face) => Match::Among(vec![face.number(modifier, texts)?]),
            (Relation::AtMost, bound) => Match::AtMost(bound.number(modifier, texts)?),
            (Relation::AtLeast, bound) => Match::AtLeast(bound.number(modifier, texts)?),
        })
    }

    pub fn contains(&self, face: &Real) -> bool {
        match self {
            Match::Among(faces) => faces.iter().any(|it| it.compare(face).is_eq()),
            Match::AtMost(bound) => face.compare(bound).is_le(),
            Match::AtLeast(bound) => face.compare(bound).is_ge(),
        }
    }

    /// Whether it treats all numbers from this one up alike.
    pub fn is_settled_from(&self, least: &Real) -> bool {
        match self {
            Match::Among(faces) => faces.iter().all(|face| face < least),
            Match::AtMost(bound) | Match::AtLeast(bound) => bound < least,
        }
    }

    fn listed(&self) -> usize {
        match self {
            Match::Among(faces) => faces.len(),
            Match::AtMost(_) | Match::AtLeast(_) => 0,
        }
    }
}

impl Selection {
    fn written(self) -> &'static str {
        match self {
            Selection::KeepHighest => "kh",
            Selection::KeepLowest => "kl",
            Selection::DropHighest => "dh",
            Selection::DropLowest => "dl",
        }
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.count != 1 {
            write!(f, "{}", self.count)?;
        }
        match &self.faces {
            Faces::Sides(sides) => write!(f, "d{sides}")?,
            Faces::Listed(faces) if *faces == notation::fate_faces() => f.write_str("dF")?,
            Faces::Listed(faces) => write!(f, "d[{}]", faces.iter().format(", "))?,
        }
        if let Some(faces) = &self.reroll_once {
            write!(f, "ro{faces}")?;
        }
        if let Some(faces) = &self.reroll {
            write!(f, "rr{faces}")?;
        }
        if let Some((explosion, Match::Among(faces))) = &self.explosion {
            f.write_str(match explosion {
                Explosion::Separate => "!",
                Explosion::Compound => "!!",
            })?;
            if *faces != [self.faces.highest()] {
                write!(f, "[{}]", faces.iter().format(", "))?;
            }
        }
        if let Some((selection, count)) = self.selection {
            write!(f, "{}{count}", selection.written())?;
        }
        if let Some(faces) = &self.counted {
            write!(f, "cs{faces}")?;
        }
        Ok(())
    }
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Match::Among(faces) if let [only] = &faces[..] => write!(f, "{only}"),
            Match::Among(faces) => write!(f, "[{}]", faces.iter().format(", ")),
            Match::AtMost(bound) => write!(f, "<={bound}"),
            Match::AtLeast(bound) => write!(f, ">={bound}"),
        }
    }
}
