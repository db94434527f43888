//! Spelling one word or phrase, with the blocks that do it or the reason that none do.

use super::matching::{Matching, Need, Shortfall, SpellingStep};
use super::set::{BLANK, BlockId, Blocks, Letter};
use super::splits;
use crate::base::error::{Result, error};
use crate::base::watch::Watch;
use crate::base::{limits, text};

/// The answer for one phrase.
#[derive(Clone, Debug)]
pub enum Spelling {
    /// The faces to use, in order.
    Yes(Vec<Placement>),
    No(Shortfall),
}

impl Spelling {
    /// The faces to use, if it is a yes.
    pub fn placements(self) -> Option<Vec<Placement>> {
        match self {
            Spelling::Yes(placements) => Some(placements),
            Spelling::No(_) => None,
        }
    }
}

/// One block of a spelling.
#[derive(Clone, Debug)]
pub struct Placement {
    /// The letters that it stands for, in capitals.
    pub letters: String,
    pub block: BlockId,
    /// The face that is up: the letters, their flip, or a blank.
    pub face: String,
}

impl Blocks {
    /// Spells a phrase with each block used at most once, or says why that is impossible.
    pub fn spell(&self, phrase: &str, watch: &dyn Watch) -> Result<Spelling> {
        self.trace_spelling(phrase, watch, None)
    }

    /// Whether the set can spell a phrase.
    pub fn can_spell(&self, phrase: &str, watch: &dyn Watch) -> Result<bool> {
        Ok(matches!(self.spell(phrase, watch)?, Spelling::Yes(_)))
    }

    /// As [`spell`](Self::spell), telling `see` each step. Letters that make room move before the
    /// one that needs it.
    pub fn trace_spelling(
        &self,
        phrase: &str,
        watch: &dyn Watch,
        mut see: Option<&mut dyn FnMut(SpellingStep)>,
    ) -> Result<Spelling> {
        let folded = self.index.folded(phrase);
        let words = characters_by_word(&folded)?;
        let characters = words.concat();
        if characters.is_empty() {
            return Err(error!("there is nothing to spell"));
        }

        let letters = |need: &Need| characters[need.start..][..need.length].concat();
        let tell = |step: SpellingStep<Need>| {
            if let Some(see) = &mut see {
                see(SpellingStep {
                    letters: letters(&step.letters),
                    from: step.from,
                    to: step.to,
                });
            }
        };
        let mut matching = Matching::new(&self.index);
        if let Some(shortfall) = splits::search(&mut matching, &self.choices(&words), watch, tell)?
        {
            return Ok(Spelling::No(Shortfall {
                letters: shortfall.letters.iter().map(letters).collect(),
                blocks: shortfall.blocks,
                tried_other_splits: shortfall.tried_other_splits,
            }));
        }

        matching.pairs.sort_by_key(|(need, _)| need.start);
        let placements = matching.pairs.iter().map(|&(need, block)| Placement {
            letters: letters(&need),
            block,
            face: self.face_showing(need.letter, block).to_owned(),
        });
        Ok(Spelling::Yes(placements.collect()))
    }

    /// For each character, the faces that could start there: the longest first, and the character
    /// alone last.
    fn choices(&self, words: &[Vec<&str>]) -> Vec<Vec<Need>> {
        let mut choices = Vec::new();
        for word in words {
            for offset in 0..word.len() {
                choices.push(self.needs_starting(&word[offset..], choices.len()));
            }
        }
        choices
    }

    fn needs_starting(&self, rest: &[&str], start: usize) -> Vec<Need> {
        let mut needs = Vec::new();
        for &length in self.long_face_lengths.iter().rev() {
            let Some(characters) = rest.get(..length) else {
                continue;
            };
            let letter = self.index.letter(&characters.concat());
            if letter != Letter::ABSENT {
                needs.push(Need {
                    letter,
                    start,
                    length,
                });
            }
        }
        needs.push(Need::single(self.index.letter(rest[0]), start));
        needs
    }

    fn face_showing(&self, letter: Letter, block: BlockId) -> &str {
        let faces = self.blocks()[block.index()].iter().map(String::as_str);
        let mut painted = faces.filter(|&face| face != BLANK);
        painted
            .find(|face| self.letter_of(face) == letter)
            .unwrap_or(BLANK)
    }

    pub(super) fn letter_of(&self, face: &str) -> Letter {
        self.index.letter(&text::folded(face))
    }
}

/// The characters of a folded phrase, in its words. A space needs no block.
pub fn characters_by_word(phrase: &str) -> Result<Vec<Vec<&str>>> {
    if text::characters(phrase).nth(limits::PHRASE).is_some() {
        let subject = format!("`{}`", text::excerpt(phrase));
        return Err(limits::exceeded(&subject, limits::PHRASE, "characters"));
    }
    let words = phrase.split_whitespace();
    Ok(words.map(|word| text::characters(word).collect()).collect())
}
