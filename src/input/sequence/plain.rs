//! Plain text: pieces with or without separators, among bullets, ellipses and comments.

use super::feed::{Feed, SequenceContext};
use super::letters::Letters;
use super::tokens::Tokens;
use super::{Beyond, is_aside, is_separator};
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::{limits, text};
use crate::input::decode::{CHUNK, whole_characters};
use crate::input::records::{Cell, LIST_SEPARATOR, Text};

/// A fumen quiz lists the hold, the current piece and the rest, in the order dealt. What follows
/// its semicolon is a comment: `#Q=[](T)ZOIJSL;stilt`.
const QUIZ: &str = "#Q=";
const BULLETS: &str = "•·◦▪‣●-–—*>";
/// The bytes that are enough to tell any mark from what it may be the start of.
const LOOKAHEAD: usize = 16;
const SEAM: usize = 256;

pub fn read(Text { start, mut rest }: Text, feed: &mut Feed) -> Result<()> {
    let file = feed.context.file;
    let mut scanner = Scanner::new(feed.context);
    scanner.push(&start, feed)?;

    let mut buffer = vec![0; CHUNK];
    let mut done = start.len() as u64;
    while feed.demand().is_continue() {
        file.host.progress(done, file.size)?;
        let skim = |bytes: &[u8]| {
            done += bytes.len() as u64;
            scanner.skim(bytes, feed)
        };
        match rest.stretch(&mut buffer, skim)? {
            Some(stretch) => scanner.push(stretch, feed)?,
            None => return scanner.finish(feed),
        }
    }
    Ok(())
}

/// Whether a text is nothing but pieces and what may stand between them.
pub fn is_plain(text: &str, context: SequenceContext) -> bool {
    let mut pieces = Vec::<Item>::new();
    let mut feed = Feed::new(context, &mut pieces);
    Scanner::new(context).read_whole(text, &mut feed).is_ok()
}

/// Passes on a cell's piece, its list of them, or its run of them if there is a scanner to read it.
#[inline]
pub fn read_cell(cell: Cell, scanner: Option<&mut Scanner>, feed: &mut Feed) -> Result<()> {
    match feed.context.names.find(cell.text) {
        Some(item) => feed.piece(item),
        None => read_entries(cell, scanner, feed),
    }
}

fn read_entries(cell: Cell, mut scanner: Option<&mut Scanner>, feed: &mut Feed) -> Result<()> {
    let context = feed.context;
    if let Some(fault) = cell.fault() {
        return Err(fault.on_line(feed.line));
    }

    let entries = cell.text.split(LIST_SEPARATOR);
    for entry in entries.filter(|entry| !entry.is_empty()) {
        let entry = context.without_key(entry);
        match &mut scanner {
            Some(scanner) if context.names.find(entry).is_none() => {
                scanner.read_whole(entry, feed)?
            }
            _ => feed.symbol(entry)?,
        }
    }
    Ok(())
}

/// Reads text a stretch at a time.
pub struct Scanner {
    spelling: NameSpelling,
    /// The end of the last stretch, which could not be understood without the next.
    carried: Vec<u8>,
    within: Within,
    /// Whether the line so far is blank, and whether a space came last.
    at_line_start: bool,
    after_space: bool,
}

enum NameSpelling {
    /// Every name is one character, so none needs a separator.
    Letters(Box<Letters>),
    Tokens(Tokens),
}

/// What the rest of the line is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Pieces,
    Quiz,
    Comment,
}

impl Scanner {
    pub fn new(context: SequenceContext) -> Scanner {
        let spelling = if context.names.are_single_characters() {
            NameSpelling::Letters(Box::new(Letters::new(context.names, context.games)))
        } else {
            NameSpelling::Tokens(Tokens::new(context.names))
        };
        Scanner {
            spelling,
            carried: Vec::new(),
            within: Within::Pieces,
            at_line_start: true,
            after_space: true,
        }
    }

    /// Reads a text that is complete in itself, such as a cell.
    pub fn read_whole(&mut self, text: &str, feed: &mut Feed) -> Result<()> {
        self.scan(text, Beyond::Nothing, feed)?;
        self.within = Within::Pieces;
        Ok(())
    }

    /// Reads the next stretch of a text in UTF-8. It may be cut anywhere.
    pub fn push(&mut self, stretch: &[u8], feed: &mut Feed) -> Result<()> {
        if self.carried.is_empty() {
            return self.push_uncut(stretch, feed);
        }
        // What was carried is nearly always settled by the next few bytes, and the rest is not copied.
        let (head, rest) = stretch.split_at(stretch.len().min(SEAM));
        let seam = [&std::mem::take(&mut self.carried), head].concat();
        self.push_uncut(&seam, feed)?;
        let carried = std::mem::take(&mut self.carried);
        match head.len().checked_sub(carried.len()) {
            Some(used) => self.push_uncut(&stretch[used..], feed),
            None => self.push_uncut(&[&carried, rest].concat(), feed),
        }
    }

    /// Reads text that starts where something does, and carries what may go on past its end.
    fn push_uncut(&mut self, bytes: &[u8], feed: &mut Feed) -> Result<()> {
        let skimmed = self.skim(bytes, feed)?;
        let scanned = self.scan(whole_characters(&bytes[skimmed..]), Beyond::More, feed)?;
        self.carried.extend(&bytes[skimmed + scanned..]);

        if self.carried.len() > limits::TOKEN_BYTES {
            let name = text::excerpt(whole_characters(&self.carried));
            let error = limits::exceeded_bytes(&format!("the name `{name}`"), limits::TOKEN_BYTES);
            return Err(error.on_line(feed.line));
        }
        Ok(())
    }

    /// Ends the text that has been [`push`](Self::push)ed.
    pub fn finish(&mut self, feed: &mut Feed) -> Result<()> {
        let rest = std::mem::take(&mut self.carried);
        self.read_whole(whole_characters(&rest), feed)
    }

    /// Lets the sink take what it can of the raw bytes.
    fn skim(&mut self, bytes: &[u8], feed: &mut Feed) -> Result<usize> {
        if self.within == Within::Comment || !self.carried.is_empty() {
            return Ok(0);
        }

        let taken = feed.skim(bytes)?;
        if taken > 0 {
            self.at_line_start = false;
            self.after_space = false;
        }
        Ok(taken)
    }

    /// Reads as much of `text` as can be understood without what follows, and says how much.
    fn scan(&mut self, text: &str, beyond: Beyond, feed: &mut Feed) -> Result<usize> {
        let mut rest = text;
        while !rest.is_empty() && feed.demand().is_continue() {
            let used = match self.hurry(rest, feed)? {
                0 => self.step(rest, beyond, feed)?,
                used => Some(used),
            };
            let Some(used) = used else { break };

            self.note_spacing(&rest[..used]);
            rest = &rest[used..];
        }
        Ok(text.len() - rest.len())
    }

    fn note_spacing(&mut self, passed: &str) {
        let visible = passed.trim_end();
        let spaces = &passed[visible.len()..];

        self.at_line_start &= visible.is_empty();
        self.at_line_start |= spaces.contains('\n');
        self.after_space = !spaces.is_empty();
    }

    /// Reads what needs no close look, and gives its length.
    fn hurry(&mut self, rest: &str, feed: &mut Feed) -> Result<usize> {
        match (self.within, &mut self.spelling) {
            (Within::Comment, _) => Ok(rest.find('\n').unwrap_or(rest.len())),
            (Within::Quiz, _) => Ok(0),
            (Within::Pieces, NameSpelling::Letters(letters)) => letters.run(rest, feed),
            (Within::Pieces, NameSpelling::Tokens(tokens)) => tokens.run(rest, feed),
        }
    }

    /// Reads one thing. Gives its length, or nothing if it may go on past the end of `rest`.
    fn step(&mut self, rest: &str, beyond: Beyond, feed: &mut Feed) -> Result<Option<usize>> {
        let may_go_on = |length: usize| beyond == Beyond::More && length >= rest.len();

        if rest.starts_with('\n') {
            self.within = Within::Pieces;
            feed.end_line()?;
            return Ok(Some(1));
        }

        let names = feed.context.names;
        let token = match &self.spelling {
            NameSpelling::Letters(_) => text::characters(rest).next().map(|c| (c.into(), c.len())),
            NameSpelling::Tokens(tokens) => tokens.next(rest, beyond, names),
        };
        let Some((symbol, length)) = token.filter(|&(_, length)| !may_go_on(length)) else {
            return Ok(None);
        };

        if let Some(item) = names.find(&symbol) {
            feed.piece(item)?;
            return Ok(Some(length));
        }
        if rest.starts_with(['.', '…']) {
            return dots(rest, beyond, feed);
        }
        if may_go_on(LOOKAHEAD - 1) {
            return Ok(None);
        }
        if let Some(mark) = self.mark(rest, length) {
            return Ok(Some(mark));
        }

        feed.symbol(&symbol)?;
        Ok(Some(length))
    }

    /// Reads a mark that is no piece, if `rest` starts with one, and gives its length.
    fn mark(&mut self, rest: &str, token_length: usize) -> Option<usize> {
        let first = rest.chars().next()?;
        match first {
            '#' if rest.starts_with(QUIZ) => {
                self.within = Within::Quiz;
                return Some(QUIZ.len());
            }
            '#' if self.after_space => self.within = Within::Comment,
            _ if self.at_line_start && is_aside(rest) => self.within = Within::Comment,
            ';' if self.within == Within::Quiz && !rest[1..].starts_with(QUIZ) => {
                self.within = Within::Comment;
            }
            '[' if self.at_line_start
                && let Some(length) = line_number(rest) =>
            {
                return Some(length);
            }
            _ if is_separator(first) && token_length == first.len_utf8() => {}
            _ if self.at_line_start && BULLETS.contains(first) => {}
            _ => return None,
        }
        Some(first.len_utf8())
    }
}

/// As [`Scanner::step`], for a run of dots. At the end of a line it is an ellipsis. Elsewhere it
/// marks a gap, which must not pass unseen.
fn dots(rest: &str, beyond: Beyond, feed: &mut Feed) -> Result<Option<usize>> {
    let after = rest.trim_start_matches(['.', '…']);
    let dots = &rest[..rest.len() - after.len()];

    let following = after.trim_start_matches([' ', '\t', '\u{a0}', '"', '\'']);
    match following.chars().next() {
        None if beyond == Beyond::More => return Ok(None),
        None | Some('\n' | '#') => {}
        Some(_) => feed.symbol(dots)?,
    }
    Ok(Some(dots.len()))
}

/// The length of the `[8] ` with which a text starts, if it does. R prints the number of each
/// line's first value so.
fn line_number(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('[')?;
    let digits = inside.find(|c: char| !c.is_ascii_digit())?;
    let after = inside[digits..].strip_prefix("] ")?;
    (digits > 0).then(|| text.len() - after.len())
}
