//! A set of blocks, and the index from a letter to the blocks that show it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::base::error::{Result, error};
use crate::base::{limits, text};

/// A set of blocks.
#[derive(Clone, Debug)]
pub struct Blocks {
    blocks: Vec<Block>,
    flips: Vec<Flip>,
    pub(super) index: FaceIndex,
    /// The lengths, in characters and rising, of the faces that have several.
    pub(super) long_face_lengths: Vec<usize>,
}

impl Blocks {
    /// A set of these blocks, each with at least one face.
    pub fn new(blocks: Vec<Block>, flips: Vec<Flip>) -> Result<Blocks> {
        check_size(blocks.len(), blocks.iter().map(Vec::len).sum())?;
        limits::check("this set", flips.len(), limits::FLIPS, "flips")?;
        if flips.as_flattened().iter().any(|face| face == BLANK) {
            return Err(error!("a blank cannot be flipped"));
        }
        for (number, faces) in (1..).zip(&blocks) {
            if faces.is_empty() {
                return Err(error!("block {number} has no face"));
            }
            if faces.iter().any(String::is_empty) {
                return Err(error!("block {number} has an empty face"));
            }
        }

        let index = FaceIndex::new(&blocks, &flips);
        let lengths = index.long_faces().map(|it| text::characters(it).count());
        let long_face_lengths = lengths.sorted().dedup().collect_vec();
        let longest_face = long_face_lengths.last().copied().unwrap_or(1);
        limits::check("a face", longest_face, limits::FACE, "characters")?;

        Ok(Blocks {
            blocks,
            flips,
            index,
            long_face_lengths,
        })
    }

    /// The blocks, with their faces as they were given.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The faces that can serve for each other.
    pub fn flips(&self) -> &[Flip] {
        &self.flips
    }

    /// The first flip that has this face, as it was written and with that face first.
    pub fn flip_of(&self, face: &str) -> Option<[&str; 2]> {
        let is_face = |other: &str| text::folded(other) == text::folded(face);
        let mut both_ways = self.flips.iter().flat_map(|[a, b]| [(a, b), (b, a)]);
        both_ways.find_map(|(one, other)| is_face(one).then_some([one.as_str(), other]))
    }

    /// One block as it is usually written: `B:O`.
    pub fn written(&self, block: BlockId) -> String {
        self.blocks[block.index()].join(":")
    }
}

/// Fails if a set would have too many blocks or faces.
pub fn check_size(blocks: usize, faces: usize) -> Result<()> {
    limits::check("this set", blocks, limits::BLOCKS, "blocks")?;
    limits::check("this set", faces, limits::FACES, "faces")
}

/// The face that stands for any one character.
pub const BLANK: &str = "?";

/// The faces of one block.
pub type Block = Vec<String>;
/// Two faces that can serve for each other, such as 6 and 9.
pub type Flip = [String; 2];

/// A block, by its place in its set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BlockId(u32);

impl BlockId {
    pub(super) fn at(index: usize) -> BlockId {
        BlockId(index as u32)
    }

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    /// The number that users know it by, from 1.
    pub fn number(self) -> u64 {
        u64::from(self.0) + 1
    }
}

/// What a face shows, without its case, and with faces that flip into each other as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Letter(u32);

impl Letter {
    /// Any character that no block shows.
    pub const ABSENT: Letter = Letter(0);

    pub fn at(index: usize) -> Letter {
        Letter(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Which blocks can show each letter.
#[derive(Clone, Debug)]
pub struct FaceIndex {
    /// The letter of each face, once its case is folded.
    letters: FxHashMap<String, Letter>,
    /// For each letter, the blocks that have it.
    pub showing: Vec<Vec<BlockId>>,
    pub blanks: Vec<BlockId>,
    pub block_count: usize,
}

impl FaceIndex {
    pub fn new(blocks: &[Block], flips: &[Flip]) -> FaceIndex {
        let mut index = FaceIndex {
            letters: FxHashMap::default(),
            showing: vec![Vec::new()],
            blanks: Vec::new(),
            block_count: blocks.len(),
        };
        for flip in flips {
            index.add_flip(flip);
        }
        for (place, faces) in blocks.iter().enumerate() {
            for face in faces {
                index.add_face(face, BlockId::at(place));
            }
        }
        index
    }

    fn add_flip(&mut self, [face, flipped]: &Flip) {
        let kept = self.intern(&text::folded(face));
        let merged = self.intern(&text::folded(flipped));
        for letter in self.letters.values_mut() {
            if *letter == merged {
                *letter = kept;
            }
        }
    }

    fn add_face(&mut self, face: &str, block: BlockId) {
        let holders = if face == BLANK {
            &mut self.blanks
        } else {
            let letter = self.intern(&text::folded(face));
            &mut self.showing[letter.index()]
        };
        if holders.last() != Some(&block) {
            holders.push(block);
        }
    }

    pub fn letter(&self, folded: &str) -> Letter {
        self.letters.get(folded).copied().unwrap_or(Letter::ABSENT)
    }

    /// The letter of a face, numbered now if it is new.
    pub fn intern(&mut self, folded: &str) -> Letter {
        if self.letter(folded) == Letter::ABSENT {
            let new = Letter::at(self.showing.len());
            self.letters.insert(folded.to_owned(), new);
            self.showing.push(Vec::new());
        }
        self.letter(folded)
    }

    /// The blocks that can serve for a single character.
    pub fn serving(&self, letter: Letter) -> impl Iterator<Item = BlockId> {
        let showing = &self.showing[letter.index()];
        showing.iter().chain(&self.blanks).copied()
    }

    /// The faces that have several characters, folded.
    pub fn long_faces(&self) -> impl Iterator<Item = &str> {
        let faces = self.letters.keys().map(String::as_str);
        faces.filter(|face| text::characters(face).count() > 1)
    }

    /// A phrase in capitals. As in Turkish, `i` is `İ` for a set that has that and no `I`.
    pub fn folded(&self, phrase: &str) -> String {
        if self.letter("İ") != Letter::ABSENT && self.letter("I") == Letter::ABSENT {
            text::folded(&text::composed(phrase).replace('i', "İ"))
        } else {
            text::folded(phrase)
        }
    }
}
