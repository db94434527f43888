//! Telling UTF-8 from the encodings that came before it, and those from each other.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

/// With fewer bytes past ASCII than this, the Latin encodings cannot be told apart.
const ENOUGH_ACCENTS: usize = 8;

/// With fewer than this, the detector takes Russian for Greek, or Chinese for Korean.
const ENOUGH_OF_A_SCRIPT: usize = 24;

/// What a text without a byte-order mark seems to be in.
#[derive(Debug, PartialEq)]
pub enum Detected {
    /// UTF-8 or Windows-1252, which are too usual to remark on.
    Usual(&'static Encoding),
    /// An encoding that the user should know was guessed.
    Guessed(&'static Encoding),
    /// Windows-1252, though this other one is likelier by its statistics.
    WesternOr(&'static Encoding),
}

/// The encoding of a sample, which may stop in the middle of a character. UTF-8 with a few bad
/// bytes is UTF-8, so that decoding it points them out.
pub fn detect(sample: &[u8]) -> Detected {
    let as_utf8 = Utf8Evidence::of(sample);
    if as_utf8.bad <= as_utf8.good {
        return Detected::Usual(UTF_8);
    }

    let accents = sample.iter().filter(|byte| !byte.is_ascii()).count();
    let looks_western = looks_western(sample);
    if !looks_western
        && accents < ENOUGH_OF_A_SCRIPT
        && let Some(encoding) = widespread_script(sample)
    {
        return Detected::Guessed(encoding);
    }

    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, false);
    let likeliest = detector.guess(None, Utf8Detection::Deny);
    let reads_as_western = decoded(sample, likeliest) == decoded(sample, WINDOWS_1252);

    if !reads_as_western && !looks_western {
        Detected::Guessed(likeliest)
    } else if as_utf8.good_western > 0 {
        Detected::Usual(UTF_8)
    } else if reads_as_western || accents < ENOUGH_ACCENTS {
        Detected::Usual(WINDOWS_1252)
    } else {
        Detected::WesternOr(likeliest)
    }
}

fn decoded<'a>(sample: &'a [u8], encoding: &'static Encoding) -> Cow<'a, str> {
    encoding.decode_without_bom_handling(sample).0
}

/// The first of the most used encodings in which a short sample is nothing but likely words.
fn widespread_script(sample: &[u8]) -> Option<&'static Encoding> {
    let all_words = |encoding, is_likely: fn(&str) -> bool| {
        let text = decoded(sample, encoding);
        let words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic());
        words.filter(|word| !word.is_ascii()).all(is_likely)
    };
    // The common half of the Chinese characters has these bytes.
    let mut high_bytes = sample.to_vec();
    high_bytes.retain(|byte| !byte.is_ascii());
    let is_common_hanzi = |pair: &[u8]| matches!(pair, [0xb0..=0xd7, 0xa1..=0xfe]);

    if all_words(WINDOWS_1251, is_cyrillic_word) {
        Some(WINDOWS_1251)
    } else if all_words(GBK, is_ideographic) && high_bytes.chunks(2).all(is_common_hanzi) {
        Some(GBK)
    } else if all_words(SHIFT_JIS, is_ideographic) && high_bytes.first() < Some(&0xa0) {
        Some(SHIFT_JIS)
    } else {
        None
    }
}

/// Whether a word is Russian letters with a vowel, in one case after the first.
fn is_cyrillic_word(word: &str) -> bool {
    let later = || word.chars().skip(1);
    let has_one_case = later().all(char::is_lowercase) || word.chars().all(char::is_uppercase);
    let has_vowel = word.to_lowercase().contains(|c| "аеёиоуыэюя".contains(c));
    let is_russian = |c| matches!(c, 'А'..='я' | 'Ё' | 'ё');
    word.chars().all(is_russian) && has_one_case && (has_vowel || later().next().is_none())
}

/// Whether a word is kana and Chinese characters.
fn is_ideographic(word: &str) -> bool {
    word.chars()
        .all(|c| matches!(c, '\u{3000}'..='\u{30ff}' | '\u{4e00}'..='\u{9fff}'))
}

/// How a sample's bytes past ASCII fare as UTF-8.
#[derive(Default)]
struct Utf8Evidence {
    good: usize,
    /// The good characters that are Western letters or punctuation. Windows-1252 has their bytes
    /// only by mistake, as in `Ã©`.
    good_western: usize,
    bad: usize,
}

impl Utf8Evidence {
    fn of(sample: &[u8]) -> Utf8Evidence {
        let mut evidence = Utf8Evidence::default();
        for chunk in sample.utf8_chunks() {
            for character in chunk.valid().chars().filter(|c| !c.is_ascii()) {
                evidence.good += 1;
                evidence.good_western += usize::from(matches!(character, '¡'..='ÿ' | '–'..='€'));
            }
            evidence.bad += usize::from(!chunk.invalid().is_empty());
        }
        evidence
    }
}

/// Whether the bytes past ASCII stand as accents and punctuation do in Western text: alone, or two
/// together in a word. A detector has too little to go by in a short table of such text.
fn looks_western(sample: &[u8]) -> bool {
    // Unassigned or rare in Windows-1252, and common in Japanese and Polish.
    const FOREIGN: &[u8] = b"\x81\x82\x83\x8d\x8f\x90\x9d\xaf\xb3\xb9";

    let mut western = 0;
    let mut foreign = 0;
    for word in sample.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic()) {
        let longest_usual = if word.iter().any(u8::is_ascii) { 2 } else { 1 };
        for run in word.split(u8::is_ascii).filter(|run| !run.is_empty()) {
            // A no-break space parts words, as any other does.
            let length = run.iter().filter(|&&byte| byte != 0xa0).count();
            if length <= longest_usual && !run.iter().any(|byte| FOREIGN.contains(byte)) {
                western += 1;
            } else {
                foreign += 1;
            }
        }
    }
    western > 4 * foreign
}
