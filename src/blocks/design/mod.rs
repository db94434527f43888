//! Designing blocks for a list of words: the fewest that spell them all, or the most words that so
//! many can spell.
//!
//! Either way, a greedy pass gives a set, annealing improves it, and a SAT solver tries to improve
//! it further or to prove that it is the best. Every search is bounded in steps and seeded alike,
//! so a list always gets the same design.

mod anneal;
mod greedy;
mod problem;
mod prove;
mod spare;

use super::set::{Block, Blocks, check_size};
use super::spell::{Placement, written_out};
use crate::base::error::{Result, error};
use crate::base::watch::Watch;
use anneal::{Annealer, improve};
use problem::{NewBlocks, Problem};
use prove::Proof;

pub struct DesignRequest<'a> {
    pub words: &'a [String],
    /// The faces of each new block. It is not zero.
    pub faces: usize,
    /// The blocks to start from, which may be none, and the flips.
    pub kept: &'a Blocks,
    /// The most blocks that may be added.
    pub most_new: Option<usize>,
}

pub struct Design {
    /// The kept blocks, then the new.
    pub blocks: Blocks,
    /// For each word, how to spell it, unless it is left out.
    pub spellings: Vec<Option<Vec<Placement>>>,
    /// For each block, the faces that can all be left off without losing a word.
    pub spare_faces: Vec<Vec<String>>,
    /// No set that includes the kept blocks spells every word with fewer in all.
    pub lower_bound: usize,
    /// No set of the size allowed spells more of the words.
    pub upper_bound: usize,
}

impl Design {
    pub fn words_spelled(&self) -> usize {
        self.spellings.iter().flatten().count()
    }

    pub fn spells_all(&self) -> bool {
        self.spellings.iter().all(Option::is_some)
    }

    /// Whether it is proved to spell the most words, and if that is all, to have the fewest blocks.
    pub fn is_optimal(&self) -> bool {
        if self.spells_all() {
            self.blocks.blocks().len() == self.lower_bound
        } else {
            self.words_spelled() == self.upper_bound
        }
    }
}

/// What the searches found.
struct Candidate {
    new_blocks: Vec<Block>,
    least_new: usize,
    /// How many words any set of the size allowed must leave out.
    must_leave_out: usize,
}

pub fn design(request: &DesignRequest, watch: &dyn Watch) -> Result<Design> {
    let DesignRequest { words, kept, .. } = *request;
    let mut candidate = search(request, watch)?;
    // The searches never use a kept face of several letters. If one might help, some new blocks may
    // be needless, and all that is certain is that one is not.
    if long_face_may_help(kept, words) {
        candidate.least_new = candidate.least_new.min(1);
        candidate.must_leave_out = 0;
        drop_needless_blocks(request, &mut candidate.new_blocks, watch)?;
    }

    let blocks = with_new_blocks(kept, &candidate.new_blocks)?;
    let mut spellings = Vec::new();
    for word in words {
        watch.poll()?;
        let spelling = blocks.spell(word, watch)?.placements();
        if spelling.is_none() && request.most_new.is_none() {
            return Err(error!("the design failed its own check on `{word}`")
                .help("this is a bug in tetro"));
        }
        spellings.push(spelling);
    }

    let spare_faces = spare::find(&blocks, kept.blocks().len(), words, &mut spellings, watch)?;
    Ok(Design {
        blocks,
        spellings,
        spare_faces,
        lower_bound: kept.blocks().len() + candidate.least_new,
        upper_bound: words.len() - candidate.must_leave_out,
    })
}

fn search(request: &DesignRequest, watch: &dyn Watch) -> Result<Candidate> {
    let mut problem = Problem::new(request.words, request.faces, request.kept, watch)?;
    let most_new = request.most_new.unwrap_or(usize::MAX);
    let mut least_new = problem.lower_bound(watch)?;
    if least_new <= most_new {
        let best = fewest_blocks(&problem, &mut least_new, watch)?;
        if best.len() <= most_new {
            let new_blocks = problem.painted(best);
            return Ok(Candidate {
                new_blocks,
                least_new,
                must_leave_out: 0,
            });
        }
    }

    let word_count = |problem: &Problem| problem.words.iter().map(|word| word.count).sum::<usize>();
    let all_words = word_count(&problem);
    problem.keep_words_within(most_new, watch)?;
    let too_long = all_words - word_count(&problem);

    let (best, more_left_out) = most_words(&problem, most_new, watch)?;
    Ok(Candidate {
        new_blocks: problem.painted(best),
        least_new,
        must_leave_out: (too_long + more_left_out).max(usize::from(least_new > most_new)),
    })
}

fn with_new_blocks(kept: &Blocks, new_blocks: &[Block]) -> Result<Blocks> {
    Blocks::new([kept.blocks(), new_blocks].concat(), kept.flips().to_vec())
}

fn long_face_may_help(kept: &Blocks, words: &[String]) -> bool {
    let expansions: Vec<_> = kept.flips().iter().filter_map(written_out).collect();
    let long_faces: Vec<&str> = kept
        .index
        .long_faces()
        .chain(expansions.iter().map(|[letter, _]| &**letter))
        .collect();
    let has_long_face = |word: &String| {
        let word = kept.index.folded(word);
        long_faces.iter().any(|face| word.contains(face))
    };
    !long_faces.is_empty() && words.iter().any(has_long_face)
}

/// Takes away, last first, each new block without which every word is still spelled.
fn drop_needless_blocks(
    request: &DesignRequest,
    new_blocks: &mut Vec<Block>,
    watch: &dyn Watch,
) -> Result<()> {
    for place in (0..new_blocks.len()).rev() {
        let block = new_blocks.remove(place);
        let without = with_new_blocks(request.kept, new_blocks)?;
        for word in request.words {
            watch.poll()?;
            if !without.can_spell(word, watch)? {
                new_blocks.insert(place, block);
                break;
            }
        }
    }
    Ok(())
}

/// The letters matched by a first attempt at annealing, and by a last one.
const SHORT_SEARCH: u64 = 4_000_000;
const LONG_SEARCH: u64 = 100_000_000;

/// The fewest new blocks found that spell every word. It removes a block at a time, down to
/// `lower_bound`, which rises if a proof allows.
fn fewest_blocks(
    problem: &Problem,
    lower_bound: &mut usize,
    watch: &dyn Watch,
) -> Result<NewBlocks> {
    check_size(problem.kept.block_count + *lower_bound, 0)?;
    let mut best = greedy::spell_all(problem, *lower_bound, watch)?;

    while best.len() > *lower_bound && problem.fits_masks(best.len() - 1) {
        match attempt(problem, best.len() - 1, watch)? {
            Proof::Found(fewer) => best = fewer,
            Proof::Impossible => *lower_bound = best.len(),
            Proof::Unsettled => break,
        }
    }
    Ok(best)
}

fn attempt(problem: &Problem, blocks: usize, watch: &dyn Watch) -> Result<Proof> {
    let mut annealer = Annealer::new(problem, blocks);
    if let Some(found) = annealer.run(SHORT_SEARCH, watch)? {
        return Ok(Proof::Found(found));
    }

    match prove::solve(problem, blocks, 0, watch)? {
        Proof::Unsettled => {
            let found = annealer.run(LONG_SEARCH, watch)?;
            Ok(found.map_or(Proof::Unsettled, Proof::Found))
        }
        settled => Ok(settled),
    }
}

/// The best blocks found, and a number of the problem's words that any so many must leave out.
/// Each word alone is within their reach.
fn most_words(problem: &Problem, blocks: usize, watch: &dyn Watch) -> Result<(NewBlocks, usize)> {
    let mut must_leave_out = usize::from(problem.lower_bound(watch)? > blocks);
    let (mut best, mut left_out) = greedy::spell_some(problem, blocks, watch)?;
    if left_out == must_leave_out || !problem.fits_masks(blocks) {
        return Ok((best, must_leave_out));
    }

    (best, left_out) = improve(problem, &best, watch)?;
    while left_out > must_leave_out {
        match prove::solve(problem, blocks, left_out - 1, watch)? {
            Proof::Found(better) => {
                best = better;
                left_out -= 1;
            }
            Proof::Impossible => must_leave_out = left_out,
            Proof::Unsettled => break,
        }
    }
    Ok((best, must_leave_out))
}
