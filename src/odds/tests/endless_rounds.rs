//! Rounds that can go on for any number of draws, and so have no last draw to walk to.

use super::*;
use crate::arithmetic::Operator;
use crate::base::error::Result;
use crate::base::random::Generator;
use crate::base::work::Work;
use crate::odds::{Maximum, Step, ask};
use crate::randomizer::{Model, Partition, Player, Rounds, State, Transition};

/// Each round gives the first item, and goes on with a chance of 1/2. Its state is empty between
/// rounds.
struct Exploding;

struct ExplodingModel(Partition);

impl Rule for Exploding {
    fn play(&self, _: Generator) -> Box<dyn Player> {
        panic!("these questions need no simulation")
    }

    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>> {
        Ok(Box::new(ExplodingModel(partition)))
    }

    fn rounds(&self) -> Rounds {
        Rounds::Runs
    }
}

impl Model for ExplodingModel {
    fn transitions(&self, _: &[u32], _: &Work) -> Result<Vec<Transition>> {
        let giving = |next| Transition::new(self.0.class(Item(0)), 1u8, next);
        Ok(vec![giving(State::new()), giving(State::from_slice(&[1]))])
    }

    fn is_between_rounds(&self, state: &[u32]) -> bool {
        state.is_empty()
    }
}

fn two_rounds() -> Drawing<'static> {
    Drawing {
        unit: Step::Round,
        ..within(&Exploding, 2)
    }
}

#[test]
fn a_chance_within_endless_rounds_is_exact() {
    let odd = count(&[0]).operate(Operator::Modulo, Formula::whole(2));
    // A round is odd two times in three, and just one of the two must be.
    assert_eq!(
        ask::chance(&two_rounds(), &odd, &work()).unwrap(),
        exact("4/9")
    );
}

#[test]
fn a_count_within_endless_rounds_is_negative_binomial() {
    let given = ask::distribution(&two_rounds(), &count(&[0]), &work()).unwrap();
    assert_eq!(
        (given.mean, given.variance),
        (Some(exact("4")), Some(exact("4")))
    );
    assert_eq!(given.rows[2].chance, exact("3/16"));
    assert_eq!(given.max, Maximum::Unbounded);
}
