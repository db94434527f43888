//! The encoding that the first release guessed for a file that is not UTF-8.

use std::borrow::Cow;
use std::io::Read;
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GBK, SHIFT_JIS, UTF_16BE, UTF_16LE, WINDOWS_1251, WINDOWS_1252};

use crate::base::host::Host;
use crate::input::decode::{CHUNK, read_chunk};
use crate::session::saved::CARRIED_BYTES;

/// With fewer bytes past ASCII than this, the detector takes Russian for Greek.
const ENOUGH_OF_A_SCRIPT: usize = 24;

/// A file that is not UTF-8 as the first release read it, if a session can carry that. It serves
/// `for` and `run`, which have no option to name an encoding. Its mark overrules any such option.
pub fn as_utf_8(path: &str, host: &dyn Host) -> Option<Vec<u8>> {
    let encoding = guessed(path, host)?;
    let mut bytes = Vec::new();
    let file = host.open(Path::new(path)).ok()?;
    file.reader
        .take(CARRIED_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    let text = format!("\u{feff}{}", decoded(&bytes, encoding));
    (bytes.len().max(text.len()) < CARRIED_BYTES as usize).then(|| text.into())
}

/// The guess for an ordinary file, which went by its first stretch that is not ASCII.
pub fn guessed(path: &str, host: &dyn Host) -> Option<&'static Encoding> {
    let mut file = host
        .open(Path::new(path))
        .ok()
        .filter(|file| file.size.is_some())?;
    let mut sample = Vec::new();
    read_chunk(&mut file.reader, &mut sample).ok()?;
    match sample[..] {
        _ if Encoding::for_bom(&sample).is_some() => return None,
        [1..=255, 0, ..] => return Some(UTF_16LE),
        [0, 1..=255, ..] => return Some(UTF_16BE),
        // A workbook has zeros.
        _ if sample.contains(&0) => return None,
        _ => {}
    }

    while sample.is_ascii() {
        host.poll().ok()?;
        sample.clear();
        read_chunk(&mut file.reader, &mut sample)
            .ok()
            .filter(|&read| read > 0)?;
    }
    let is_cut_off =
        |fault: std::str::Utf8Error| fault.error_len().is_none() && sample.len() == CHUNK;
    str::from_utf8(&sample)
        .is_err_and(|fault| !is_cut_off(fault))
        .then(|| likeliest(&sample))
}

fn likeliest(sample: &[u8]) -> &'static Encoding {
    if looks_western(sample) {
        return WINDOWS_1252;
    }
    let accents = sample.iter().filter(|byte| !byte.is_ascii()).count();
    let script = widespread_script(sample).filter(|_| accents < ENOUGH_OF_A_SCRIPT);
    script.unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, false);
        detector.guess(None, Utf8Detection::Deny)
    })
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
