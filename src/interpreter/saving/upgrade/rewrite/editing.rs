//! Looking at a statement's words, and changing them.

use crate::commands;
use crate::interpreter::saving::upgrade::words::Word;

pub(super) fn is(word: &Word, keyword: &str) -> bool {
    word.text.eq_ignore_ascii_case(keyword)
}

/// The name of the option that a word is.
pub(super) fn option(word: &Word) -> Option<String> {
    let name = word.text.strip_prefix("--")?.split('=').next()?;
    name.starts_with(char::is_alphabetic)
        .then(|| name.to_lowercase())
}

/// Those of a command's words that are no option and no option's value.
pub fn arguments<'w, 'a>(command: &str, words: &'w mut [Word<'a>]) -> Vec<&'w mut Word<'a>> {
    let takes_value = |name: String| commands::find(command)?.option(&name)?.value;
    let mut arguments = Vec::new();
    let mut words = words.iter_mut();
    while let Some(word) = words.next() {
        match option(word).map(takes_value) {
            None => arguments.push(word),
            Some(Some(_)) if !word.text.contains('=') => _ = words.next(),
            Some(_) => {}
        }
    }
    arguments
}

pub(super) fn append(words: &mut [Word], option: &str) {
    if let Some(last) = words.last_mut() {
        last.text += &format!(" {option}");
    }
}

pub(super) fn joined(words: &[Word]) -> String {
    let texts: Vec<&str> = words.iter().map(|word| &*word.text).collect();
    texts.join(" ")
}

/// Puts one text in the place of several words.
pub(super) fn replace_all(words: Vec<&mut Word>, text: String) {
    let mut words = words.into_iter();
    if let Some(first) = words.next() {
        first.text = text;
    }
    for word in words {
        word.gap = "";
        word.text.clear();
    }
}
