//! How often `identify` names the wrong randomizer, and how often it says "none of these".

use std::collections::BTreeMap;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::session::lines;

const BUILT_IN: &str =
    "7-bag 7+x 14-bag 7+1 7+2 memoryless classic nes gameboy tgm1 tgm2 tgm3 tetrio-pairs";
const OTHERS: &str = include_str!("others.tetro");

/// The recordings of each randomizer that are ranked against all the built-in ones.
const RANKED: usize = 20;
/// Those that are tested against their own randomizer alone, which is much quicker.
const FITTED: usize = 100;

struct Guess {
    best: String,
    certain: bool,
    fits: bool,
}

/// What `identify` makes of recordings of 1,000 pieces. Half of them start in a game's first 50
/// pieces, and the others anywhere in its first 5,000.
fn guesses(dealer: &str, options: &str, recordings: usize, seed: u64) -> Vec<Guess> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut script = OTHERS.to_owned();
    for latest_start in [50, 5_000].repeat(recordings / 2) {
        let skipped = rng.random_range(0..latest_start);
        script += &format!(
            "deal {dealer} {skipped} --quiet; let log = next 1000
             let guess = identify $log {options}; echo $guess $guess.certain $guess.fits\n"
        );
    }

    let guess = |line: String| match line.split(' ').collect::<Vec<_>>()[..] {
        [best, certain, fits] => Guess {
            best: best.to_owned(),
            certain: certain == "true",
            fits: fits == "true",
        },
        _ => panic!("`{line}` is no guess"),
    };
    let guesses: Vec<Guess> = lines(seed, &script).into_iter().map(guess).collect();
    assert_eq!(guesses.len(), recordings);
    guesses
}

fn count(guesses: &[Guess], counts: impl Fn(&Guess) -> bool) -> usize {
    guesses.iter().filter(|guess| counts(guess)).count()
}

/// `` `classic` 19, `nes` 1 ``.
fn leaders(guesses: &[Guess]) -> String {
    let mut times = BTreeMap::<&str, u32>::new();
    for guess in guesses {
        *times.entry(&guess.best).or_default() += 1;
    }

    let entries = times
        .iter()
        .map(|(best, times)| format!("`{best}` {times}"));
    entries.collect::<Vec<_>>().join(", ")
}

pub fn confusion() {
    println!("\n| Dealt by | Ranked first, of {RANKED} | Certain | Wrongly so | None of these |");
    println!("|---|---|---|---|---|");

    for (seed, dealer) in (1..).zip(BUILT_IN.split(' ')) {
        let guesses = guesses(dealer, "", RANKED, seed);

        let certain = count(&guesses, |guess| guess.certain);
        let wrong = count(&guesses, |guess| guess.certain && guess.best != dealer);
        let misfits = count(&guesses, |guess| !guess.fits);
        let leaders = leaders(&guesses);
        println!("| `{dealer}` | {leaders} | {certain} | {wrong} | {misfits} |");
    }
}

pub fn false_misfits() {
    println!("\n| Dealt by, and among itself alone | None of these, of {FITTED} |\n|---|---|");

    for (seed, dealer) in (100..).zip(BUILT_IN.split(' ')) {
        let guesses = guesses(dealer, &format!("--among {dealer}"), FITTED, seed);
        println!("| `{dealer}` | {} |", count(&guesses, |guess| !guess.fits));
    }
}

pub fn other_randomizers() {
    println!("\n| Dealt by | Comes nearest | None of these, of {RANKED} |\n|---|---|---|");

    let definitions = OTHERS.lines().filter_map(|l| l.strip_prefix("randomizer "));
    let names = definitions.filter_map(|definition| definition.split(' ').next());
    for (seed, dealer) in (200..).zip(names) {
        let guesses = guesses(dealer, "", RANKED, seed);

        let misfits = count(&guesses, |guess| !guess.fits);
        println!("| `{dealer}` | {} | {misfits} |", leaders(&guesses));
    }
}
