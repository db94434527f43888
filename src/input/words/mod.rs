//! Lists of words and phrases: one a line, a column of a table, or an array in JSON or its kin.

mod layout;

use std::io::{Cursor, Read};

use itertools::Itertools;

use super::cells::{MOST_COMMENTS, comment_warning, is_doubtful_comment};
use super::decode::{self, Capacity, TextStream, UnixLines, read_chunk};
use super::tree::{self, NodeKind, Tree, TreeNode, TreeNotation};
use super::{Origin, Passage, Warn, foreign};
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::watch::Watch;
use layout::{WordLayout, heads_words};

/// The built-in English list. `data/README.md` says how it is made.
const ENGLISH: &str = include_str!("../../../data/words.txt");

/// The words of the built-in English list, in order.
pub fn english() -> impl Iterator<Item = &'static str> {
    ENGLISH.lines()
}

/// Gives `visit` each entry of a list in turn, none of them blank. `size` is its file's length, if
/// that is known.
pub fn stream(
    text: &mut TextStream,
    size: Option<u64>,
    warn: Warn,
    watch: &dyn Watch,
    mut visit: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let name = text.origin().file().unwrap_or_default().to_owned();
    let origin = Origin::File(&name);
    let lowered = name.to_lowercase();
    let is_table = lowered.ends_with(".csv") || lowered.ends_with(".tsv") || text.sheet().is_some();

    let mut text = UnixLines::new(text);
    let mut head = Vec::new();
    read_chunk(&mut text, &mut head)?;
    let sample = String::from_utf8_lossy(&head).into_owned();
    let sample = Passage::whole(&sample);
    foreign::refuse(sample.text).map_err(|error| origin.blame_whole(error))?;

    let mut text: Box<dyn Read> = Box::new(Cursor::new(head).chain(text));
    if TreeNotation::of(sample, origin).is_some() {
        let whole = decode::read_all(text, size, Capacity::ITEMS, origin, watch)?;
        if let Some((notation, tree)) = tree::recognize(Passage::whole(&whole), origin, watch)?
            && let Some(words) = words_of_tree(&tree, notation, origin)?
        {
            return words.into_iter().try_for_each(visit);
        }
        text = Box::new(Cursor::new(whole));
    }

    let layout = WordLayout::of(sample, is_table, origin, warn);
    let mut comments = 0;
    each_line(text, size, origin, watch, |line, text| {
        if let Some(word) = layout.word(line, text) {
            return visit(&word);
        }
        if comments < MOST_COMMENTS && is_doubtful_comment(text.trim()) {
            comments += 1;
            warn(comment_warning(origin, line, text.trim()));
        }
        Ok(())
    })
}

/// Gives `visit` each line of a stream of UTF-8, with its number.
fn each_line(
    mut text: impl Read,
    size: Option<u64>,
    origin: Origin,
    watch: &dyn Watch,
    mut visit: impl FnMut(usize, &str) -> Result<()>,
) -> Result<()> {
    let mut buffer = Vec::new();
    let mut line = 1;
    let mut done = 0;
    loop {
        let read = read_chunk(&mut text, &mut buffer)?;
        done += read as u64;
        watch.progress(done, size)?;
        if read == 0 {
            // DOS programs end a file with Ctrl-Z.
            buffer.pop_if(|last| *last == 0x1a);
            buffer.push(b'\n');
        }

        let whole_lines = memchr::memrchr(b'\n', &buffer).map_or(0, |end| end + 1);
        let lines = decode::to_text(&buffer[..whole_lines]);
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', lines.as_bytes()) {
            visit(line, &lines[start..end])?;
            start = end + 1;
            line += 1;
        }
        buffer.drain(..whole_lines);

        if read == 0 {
            return Ok(());
        }
        if buffer.len() > limits::TOKEN_BYTES {
            let error = limits::exceeded_bytes("this line", limits::TOKEN_BYTES);
            return Err(origin.blame(line, error.help("put each word on a line of its own")));
        }
    }
}

/// The words of a tree. Text that merely parses as YAML or TOML, and has no list, gives none.
fn words_of_tree<'a>(
    tree: &'a Tree,
    notation: TreeNotation,
    origin: Origin,
) -> Result<Option<Vec<&'a str>>> {
    let words = match tree.roots().exactly_one() {
        Ok(root) => words_in(root),
        Err(roots) => roots.map(word_of).collect(),
    };

    match words {
        Some(mut words) => {
            words.retain(|word| !word.trim().is_empty());
            Ok(Some(words))
        }
        None if notation == TreeNotation::Json => {
            let error = error!("this JSON is not a list of words");
            Err(origin.blame_whole(error.help(r#"write ["batch", "jest"]"#)))
        }
        None => Ok(None),
    }
}

/// The words of an array, or of an object's `words`, or of the only array in it.
fn words_in(value: TreeNode<'_>) -> Option<Vec<&str>> {
    if value.kind() == NodeKind::Array {
        return value.children().map(word_of).collect();
    }

    let nested = value.children().filter(|child| child.text().is_none());
    words_in(value.field("words").or(nested.exactly_one().ok())?)
}

/// A scalar, or a record's `word`.
fn word_of(value: TreeNode<'_>) -> Option<&str> {
    let field = || value.children().find(|field| heads_words(field.key()));
    value.text().or_else(|| field()?.text())
}
