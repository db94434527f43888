//! Seeded random trials: the short cuts against the plain program, and both against the dealer.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::surroundings;
use crate::arithmetic::Verbatim;
use crate::base::random::Generator;
use crate::base::source::Source;
use crate::base::work::Work;
use crate::language::resolve::Wanted;
use crate::language::rule::compile_trial;
use crate::language::syntax::parse_question;
use crate::markov::Scalar;
use crate::randomizer::program::Trial;

/// An expression whose value is a number. `N` stands for another, and `P` for a pool.
const NUMBERS: [&str; 15] = [
    "d3",
    "2d2ro1",
    "3d3kh2",
    "d[0, 2, 2]",
    "N + N",
    "if(N > 2, N, 0)",
    "sum(P)",
    "count(P, 2)",
    "max(P)",
    "min(P)",
    "P[2]",
    "sum(top(P, 2))",
    "sum(bottom(top(P, 3), 2))",
    "bottom(P, 2)[2]",
    "len(without(P, 1))",
];

fn number(generator: &mut Generator, depth: usize) -> String {
    let form = match depth {
        0 => NUMBERS[generator.index(4)],
        _ => NUMBERS[4 + generator.index(NUMBERS.len() - 4)],
    };
    let part = |letter: char| match letter {
        'N' => number(generator, depth - 1),
        'P' => {
            let count = ["2", "3", "4", "1 + d2"][generator.index(4)];
            format!("dice({count}, {})", number(generator, 0))
        }
        other => other.to_string(),
    };
    form.chars().map(part).collect()
}

pub fn trial(question: &str) -> Trial {
    let source = Source::new("trial", question);
    let question = parse_question(&source).unwrap();
    surroundings(&source, None, |outside| {
        compile_trial(&question, Wanted::Value, outside)
    })
    .unwrap()
}

pub fn chances(trial: &Trial, takes_short_cuts: bool) -> BTreeMap<String, RBig> {
    let found = trial.results(takes_short_cuts, &Work::unwatched()).unwrap();
    let results = found.results.into_iter();
    results
        .map(|it| (it.value.brief(&Verbatim), it.chance))
        .collect()
}

#[test]
fn a_pools_short_cuts_give_what_its_loop_does_and_what_is_dealt() {
    const PLAYS: usize = 200;
    let mut generator = Generator::new(3);
    for _ in 0..80 {
        let depth = 1 + generator.index(2);
        let expression = number(&mut generator, depth);
        let trial = trial(&expression);
        let plain = chances(&trial, false);
        assert_eq!(chances(&trial, true), plain, "{expression}");

        let mut counts = BTreeMap::<String, f64>::new();
        for _ in 0..PLAYS {
            let value = trial.play(generator.fork(), &Work::unwatched()).unwrap();
            *counts.entry(value.unwrap().brief(&Verbatim)).or_default() += 1.0;
        }
        for (value, count) in counts {
            let expected = plain[&value].float() * PLAYS as f64;
            assert!(
                (count - expected).abs() < 3.0 + 4.0 * expected.sqrt(),
                "{expression} = {value}"
            );
        }
    }
}

#[test]
fn a_hand_that_is_read_again_is_not_reduced_to_its_total() {
    let trial = trial("sum($hand) * 10 + $hand[1] where hand = dice(3, d3)");
    assert_eq!(chances(&trial, true), chances(&trial, false));
}
