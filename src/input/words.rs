//! Lists of words and phrases: one a line, or a JSON array.

use std::borrow::Cow;

use super::json::Json;

/// The built-in English list. `data/README.md` says how it is made.
pub const ENGLISH: &str = include_str!("../../data/words.txt");

/// The entries of a list, in order, none of them blank.
pub fn read(text: &str) -> Box<dyn Iterator<Item = Cow<'_, str>> + '_> {
    if text.trim_start().starts_with('[')
        && let Ok(Json::Array(values)) = serde_json::from_str(text).map(Json::open)
    {
        return Box::new(values.into_iter().filter_map(Json::scalar).filter(|word| !word.trim().is_empty()));
    }
    let mut start = 0;
    let lines = memchr::memchr_iter(b'\n', text.as_bytes())
        .chain([text.len()])
        .map(move |end| &text[std::mem::replace(&mut start, end + 1)..end]);
    Box::new(lines.filter_map(entry))
}

/// A line without its stray spaces, and without the quotes and empty cells that a spreadsheet adds.
#[inline]
fn entry(line: &str) -> Option<Cow<'_, str>> {
    if let [first, .., last] = line.as_bytes()
        && first.is_ascii_alphabetic() & last.is_ascii_alphabetic()
    {
        return Some(line.into());
    }
    let line = line.trim_start().trim_end_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
    let entry = match line.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => quoted.trim().replace("\"\"", "\"").into(),
        None => Cow::from(line),
    };
    (!entry.is_empty() && !line.starts_with('#')).then_some(entry)
}
