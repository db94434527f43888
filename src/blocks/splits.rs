//! The search through the ways to split a phrase, for sets whose faces may have several letters.

use rustc_hash::FxHashSet;

use super::matching::{Matching, Need, Shortfall, SpellingStep};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::random::Generator;
use crate::base::watch::Watch;

/// What trying one more split costs, in the steps that a matching counts.
const STEPS_A_SPLIT: u64 = 250;
/// A shorter search is over before anyone could interrupt it.
const STEPS_BEFORE_POLLING: u64 = 10_000;

/// Meets one of `choices` at every character of a phrase, where `choices[i]` are the faces that
/// could start at `i`. Returns the reason if that fails.
///
/// Characters that can only stand alone go first: they are the whole search for most sets, and give
/// the plainest reasons.
pub fn search(
    matching: &mut Matching,
    choices: &[Vec<Need>],
    watch: &dyn Watch,
    mut see: impl FnMut(SpellingStep<Need>),
) -> Result<Option<Shortfall<Need>>> {
    let mut undecided = Vec::new();
    let mut long_faces_end = 0;
    for (start, needs) in choices.iter().enumerate() {
        for need in needs.iter().filter(|need| need.length > 1) {
            long_faces_end = long_faces_end.max(start + need.length);
        }

        if start < long_faces_end {
            undecided.push(needs.as_slice());
        } else if let Err(shortfall) = matching.add(needs[0], &mut see) {
            return Ok(Some(shortfall));
        }
        check_work(matching, watch)?;
    }

    backtrack(matching, &undecided, watch, see)
}

/// How far the search has got. Whether the end can be reached depends on nothing else.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Prefix {
    characters: usize,
    /// Stands for the letters used, as the sum of a random 128-bit code for each.
    letters: u128,
}

impl Prefix {
    fn then(self, need: Need) -> Prefix {
        let seed = (need.letter.index() as u64) << 1 | u64::from(need.length == 1);
        let mut generator = Generator::new(seed);
        let code = u128::from(generator.word()) << 64 | u128::from(generator.word());
        Prefix {
            characters: self.characters + need.length,
            letters: self.letters.wrapping_add(code),
        }
    }
}

/// Depth-first search, in which a prefix that has failed is not tried again.
fn backtrack(
    matching: &mut Matching,
    choices: &[&[Need]],
    watch: &dyn Watch,
    mut see: impl FnMut(SpellingStep<Need>),
) -> Result<Option<Shortfall<Need>>> {
    let mut failed = FxHashSet::default();
    let mut furthest_shortfall = None;
    let mut furthest = 0;
    // Each prefix on the way, with the number of choices that have been tried after it.
    let mut path = vec![(Prefix::default(), 0)];

    while let Some((prefix, tried)) = path.last_mut() {
        let Some(needs) = choices.get(prefix.characters) else {
            return Ok(None);
        };
        matching.steps += STEPS_A_SPLIT;
        check_work(matching, watch)?;

        let Some(&need) = needs.get(*tried) else {
            failed.insert(*prefix);
            path.pop();
            matching.remove_last();
            continue;
        };
        *tried += 1;

        let next = prefix.then(need);
        if failed.contains(&next) {
            continue;
        }
        match matching.add(need, &mut see) {
            Ok(()) => path.push((next, 0)),
            Err(mut shortfall) if next.characters > furthest => {
                shortfall.tried_other_splits = true;
                furthest = next.characters;
                furthest_shortfall = Some(shortfall);
            }
            Err(_) => {}
        }
    }

    let shortfall = furthest_shortfall.expect("a search that fails has met a shortfall");
    Ok(Some(shortfall))
}

fn check_work(matching: &Matching, watch: &dyn Watch) -> Result<()> {
    if matching.steps > limits::SPELLING_STEPS {
        let error = limits::exceeded("the search for a spelling", limits::SPELLING_STEPS, "steps");
        return Err(error.help("try a shorter phrase, or fewer faces of several letters"));
    }
    if matching.steps > STEPS_BEFORE_POLLING {
        watch.poll()?;
    }
    Ok(())
}
