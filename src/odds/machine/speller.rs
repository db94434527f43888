//! Whether the items so far, as one-faced blocks, spell a word.

use std::iter::repeat_n;

use super::matcher::Notes;
use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::base::text;
use crate::base::watch::{Unwatched, Watch};
use crate::blocks::{Blocks, Flip, Spelling, written_out};
use crate::randomizer::{Class, Partition};

/// Its notes count the useful items that have come, each up to the most that the word could use.
#[derive(Clone, Debug, PartialEq)]
pub struct Speller {
    word: String,
    flips: Vec<Flip>,
    /// The face of each useful class, and the number of places in the word where it fits.
    faces: Vec<(String, u32)>,
    /// Where each class is in `faces`.
    places: Vec<Option<usize>>,
}

impl Speller {
    /// The partition must keep apart the items that [`fits`] finds a use for.
    pub fn new(
        word: &str,
        flips: &[Flip],
        names: &Names,
        partition: &Partition,
        watch: &dyn Watch,
    ) -> Result<Speller> {
        let mut faces = Vec::new();
        let mut places = vec![None; partition.count()];
        for (item, fits) in fits(word, flips, names, watch)? {
            places[partition.class(item).index()] = Some(faces.len());
            faces.push((names[item].to_owned(), fits));
        }

        Ok(Speller {
            word: word.to_owned(),
            flips: flips.to_vec(),
            faces,
            places,
        })
    }

    /// Reads a draw, and says whether it completes the word.
    pub fn read(&self, counts: &mut Notes, class: Class) -> Result<bool> {
        let Some(place) = self.places[class.index()] else {
            return Ok(false);
        };
        counts.resize(self.faces.len(), 0);
        if counts[place] == self.faces[place].1 {
            return Ok(false);
        }
        counts[place] += 1;

        let held = self.faces.iter().zip(counts.iter());
        let blocks =
            held.flat_map(|((face, _), &count)| repeat_n(vec![face.clone()], count as usize));
        let blocks = Blocks::new(blocks.collect(), self.flips.clone())?;
        spells(&blocks, &self.word, &Unwatched)
    }
}

/// The items that are of use in the word, in order, each with the number of places where it fits.
pub fn fits(
    word: &str,
    flips: &[Flip],
    names: &Names,
    watch: &dyn Watch,
) -> Result<Vec<(Item, u32)>> {
    let length = |face: &str| text::characters(&text::folded(face)).count();
    let longest_flip = flips.iter().flatten().map(|face| length(face)).max();
    let mut folded = text::folded(word);
    for [letter, letters] in flips.iter().filter_map(written_out) {
        folded = folded.replace(&letter, &letters);
    }
    let words = folded.split_whitespace();
    let words: Vec<Vec<&str>> = words.map(|word| text::characters(word).collect()).collect();
    let longest_word = words.iter().map(Vec::len).max().unwrap_or(0);

    let mut useful = Vec::new();
    for item in names.items() {
        let longest = length(&names[item]).max(longest_flip.unwrap_or(0));
        if flips.is_empty() && longest > longest_word {
            continue;
        }
        watch.poll()?;

        let block = Blocks::new(vec![vec![names[item].to_owned()]], flips.to_vec())?;
        let parts =
            (1..=longest).flat_map(|size| words.iter().flat_map(move |word| word.windows(size)));
        let mut places = 0;
        for part in parts {
            places += u32::from(spells(&block, &part.concat(), watch)?);
        }
        if places > 0 {
            useful.push((item, places));
        }
    }
    Ok(useful)
}

fn spells(blocks: &Blocks, word: &str, watch: &dyn Watch) -> Result<bool> {
    Ok(matches!(blocks.spell(word, watch)?, Spelling::Yes(_)))
}
