//! Giving each letter a block of its own: bipartite matching by augmenting paths.

use rustc_hash::FxHashSet;

use super::set::{BlockId, FaceIndex, Letter};

/// The work of looking for another block for one letter, beyond the blocks looked at.
const STEPS_A_VISIT: u64 = 4;

/// Some characters of a phrase that need one face.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub letter: Letter,
    /// The place of the first of them.
    pub start: usize,
    /// How many they are. A blank serves only for one.
    pub length: usize,
}

impl Need {
    pub fn single(letter: Letter, start: usize) -> Need {
        Need {
            letter,
            start,
            length: 1,
        }
    }
}

/// Some letters of a phrase, and all the blocks that can show any of them, which are one too few.
/// By Hall's theorem, every failure has such a set.
#[derive(Clone, Debug)]
pub struct Shortfall<Letters = String> {
    pub letters: Vec<Letters>,
    pub blocks: Vec<BlockId>,
    /// Whether the phrase can be split among faces in other ways, which failed too.
    pub tried_other_splits: bool,
}

/// One step of the search: some letters take a block.
pub struct SpellingStep<Letters = String> {
    pub letters: Letters,
    /// The block that they give up, if they had one.
    pub from: Option<BlockId>,
    pub to: BlockId,
}

/// A node of the breadth-first search: a need that might move.
#[derive(Clone, Copy)]
struct Visit {
    need: Need,
    /// The block that it has. Only the new need has none.
    block: Option<BlockId>,
    /// The visit that wants that block.
    parent: usize,
}

pub struct Matching<'a> {
    index: &'a FaceIndex,
    /// The needs met so far, each with its block.
    pub pairs: Vec<(Need, BlockId)>,
    /// For each block, its place in `pairs`.
    users: Vec<Option<usize>>,
    /// For each block, the last search that reached it.
    reached: Vec<u64>,
    searches: u64,
    /// The blocks looked at, as a measure of the work done.
    pub steps: u64,
}

impl<'a> Matching<'a> {
    pub fn new(index: &'a FaceIndex) -> Matching<'a> {
        Matching {
            index,
            pairs: Vec::new(),
            users: vec![None; index.block_count],
            reached: vec![0; index.block_count],
            searches: 0,
            steps: 0,
        }
    }

    /// Finds a block for one more need, by the shortest path of others moving over. `see` is told
    /// each move.
    pub fn add(
        &mut self,
        need: Need,
        see: impl FnMut(SpellingStep<Need>),
    ) -> Result<(), Shortfall<Need>> {
        self.searches += 1;
        let mut visits = vec![Visit {
            need,
            block: None,
            parent: 0,
        }];
        let mut letters_tried = FxHashSet::default();

        let mut current = 0;
        while let Some(&Visit { need, .. }) = visits.get(current) {
            if letters_tried.insert((need.letter, need.length == 1)) {
                if let Some(free) = self.free_block(need) {
                    self.augment(&visits, current, free, see);
                    return Ok(());
                }
                self.visit_users(&mut visits, current);
            }
            self.steps += STEPS_A_VISIT;
            current += 1;
        }

        let mut needs: Vec<Need> = visits.iter().map(|visit| visit.need).collect();
        let mut blocks: Vec<BlockId> = visits.iter().filter_map(|visit| visit.block).collect();
        needs.sort_by_key(|need| need.start);
        blocks.sort_unstable();
        Err(Shortfall {
            letters: needs,
            blocks,
            tried_other_splits: false,
        })
    }

    /// Takes back the need that was met last.
    pub fn remove_last(&mut self) {
        if let Some((_, block)) = self.pairs.pop() {
            self.users[block.index()] = None;
        }
    }

    pub fn is_used(&self, block: BlockId) -> bool {
        self.users[block.index()].is_some()
    }

    fn blocks_for(&self, need: Need) -> impl Iterator<Item = BlockId> + use<'a> {
        let blanks = match need.length {
            1 => self.index.blanks.as_slice(),
            _ => &[],
        };
        let showing = &self.index.showing[need.letter.index()];
        showing.iter().chain(blanks).copied()
    }

    fn free_block(&mut self, need: Need) -> Option<BlockId> {
        self.blocks_for(need).find(|&block| {
            self.steps += 1;
            !self.is_used(block)
        })
    }

    /// Queues the needs that hold the blocks that one visit could use.
    fn visit_users(&mut self, visits: &mut Vec<Visit>, parent: usize) {
        for block in self.blocks_for(visits[parent].need) {
            if self.reached[block.index()] != self.searches
                && let Some(user) = self.users[block.index()]
            {
                let (need, _) = self.pairs[user];
                visits.push(Visit {
                    need,
                    block: Some(block),
                    parent,
                });
            }
            self.reached[block.index()] = self.searches;
        }
    }

    /// Moves a visit to a free block, its parent to the block that it left, and so on back to the
    /// new need.
    fn augment(
        &mut self,
        visits: &[Visit],
        mut current: usize,
        mut to: BlockId,
        mut see: impl FnMut(SpellingStep<Need>),
    ) {
        loop {
            let visit = visits[current];
            let (letters, from) = (visit.need, visit.block);
            see(SpellingStep { letters, from, to });

            let Some(from) = from else {
                self.users[to.index()] = Some(self.pairs.len());
                self.pairs.push((letters, to));
                return;
            };
            let user = self.users[from.index()].expect("only used blocks are visited");
            self.pairs[user] = (letters, to);
            self.users[to.index()] = Some(user);

            current = visit.parent;
            to = from;
        }
    }
}
