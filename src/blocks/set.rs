//! A set of blocks, and its limits.

use super::faces::{BLANK, Block, BlockId, FaceIndex, Flip};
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
        let mut long_face_lengths: Vec<usize> = index
            .long_faces()
            .map(|face| text::characters(face).count())
            .collect();
        long_face_lengths.sort_unstable();
        long_face_lengths.dedup();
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

    /// The first face that this one also serves for.
    pub fn flip_of(&self, face: &str) -> Option<&str> {
        let is_face = |other: &str| text::folded(other) == text::folded(face);
        self.flips
            .iter()
            .find_map(|[one, other]| match (is_face(one), is_face(other)) {
                (true, _) => Some(other.as_str()),
                (_, true) => Some(one.as_str()),
                _ => None,
            })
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
