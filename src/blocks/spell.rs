//! Spelling one word or phrase, with the blocks that do it or the reason that none do.

use rustc_hash::FxHashSet;

use super::matching::{Matching, Need, Shortfall, SpellingStep};
use super::set::{BLANK, BlockId, Blocks, Flip, Letter};
use crate::base::error::{Result, error};
use crate::base::random::Generator;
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
        let mut folded = self.index.folded(phrase);
        let as_written = self.spell_folded(&folded, watch, &mut see)?;
        if matches!(as_written, Spelling::Yes(_)) {
            return Ok(as_written);
        }

        // Letters that are written out can still share a block with that face, but not a blank.
        for [letter, letters] in self.flips().iter().filter_map(written_out) {
            while folded.contains(&letter) {
                watch.poll()?;
                folded = folded.replacen(&letter, &letters, 1);
                if let spelling @ Spelling::Yes(_) = self.spell_folded(&folded, watch, &mut see)? {
                    return Ok(spelling);
                }
            }
        }
        Ok(as_written)
    }

    fn spell_folded(
        &self,
        folded: &str,
        watch: &dyn Watch,
        see: &mut Option<&mut dyn FnMut(SpellingStep)>,
    ) -> Result<Spelling> {
        let words = characters_by_word(folded)?;
        let characters = words.concat();
        if characters.is_empty() {
            return Err(error!("there is nothing to spell"));
        }

        let letters = |need: &Need| characters[need.start..][..need.length].concat();
        let tell = |step: SpellingStep<Need>| {
            if let Some(see) = see {
                see(SpellingStep {
                    letters: letters(&step.letters),
                    from: step.from,
                    to: step.to,
                });
            }
        };
        let mut matching = Matching::new(&self.index);
        if let Some(shortfall) = search_splits(&mut matching, &self.choices(&words), watch, tell)? {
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

/// For a flip such as `ß/SS`, the one letter and the several that may take a block each in its
/// place, folded.
pub fn written_out(flip: &Flip) -> Option<[String; 2]> {
    let mut faces = flip.each_ref().map(|face| text::folded(face));
    let length = |face: &String| text::characters(face).count();
    faces.sort_by_key(length);
    let [letter, letters] = &faces;
    (length(letter) == 1 && length(letters) > 1 && !letters.contains(letter)).then_some(faces)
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

/// What trying one more split costs, in the steps that a matching counts.
const STEPS_A_SPLIT: u64 = 250;
/// A shorter search is over before anyone could interrupt it.
const STEPS_BEFORE_POLLING: u64 = 10_000;

/// Searches the ways to split a phrase, for sets whose faces may have several letters.
///
/// Meets one of `choices` at every character of a phrase, where `choices[i]` are the faces that
/// could start at `i`. Returns the reason if that fails.
///
/// Characters that can only stand alone go first: they are the whole search for most sets, and give
/// the plainest reasons.
fn search_splits(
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
