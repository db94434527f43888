//! Blocks as they are typed: words and bracketed faces, parted by spaces and commas.

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1, take_while};
use nom::character::complete::{anychar, char, digit1, one_of};
use nom::combinator::{fail, opt};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::set::{BlockSet, add_tree, copies, is_one_character};
use crate::base::error::{Error, Result, error};
use crate::base::quoting::opens_quote;
use crate::base::text;
use crate::base::watch::Unwatched;
use crate::blocks::Block;
use crate::input::Passage;
use crate::input::records::tree::TreeNotation;

/// How deep brackets may nest.
const DEPTH: usize = 3;

/// Something written, and how many of it.
struct Counted<'a> {
    written: WrittenBlock<'a>,
    copies: usize,
}

enum WrittenBlock<'a> {
    Word(&'a str),
    Bracketed(Vec<Counted<'a>>),
}

pub fn add(set: &mut BlockSet, passage: Passage) -> Result<()> {
    let fault = |spot, error: Error| error.on_line(passage.starting_at(spot).first_line);
    let mut rest = passage.text.trim_start_matches(is_separator);
    while !rest.is_empty() {
        let Ok((after, block)) = counted(rest, 0) else {
            let line = text::excerpt(rest.lines().next().unwrap_or(rest));
            return Err(fault(rest, error!("the brackets do not match at `{line}`")));
        };
        add_counted(set, &block).map_err(|error| fault(rest, error))?;
        rest = after;
    }
    Ok(())
}

pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '|')
}

/// A word or a bracket, its count, and the separators after it.
fn counted(input: &str, depth: usize) -> IResult<&str, Counted<'_>, ()> {
    let inner = |input| {
        if depth == DEPTH {
            return fail().parse(input);
        }
        let blocks = many0(|input| counted(input, depth + 1));
        preceded(take_while(is_separator), blocks).parse(input)
    };
    let bracketed = delimited(one_of("(["), inner, one_of(")]"));
    let quoted = anychar.map_opt(opens_quote).flat_map(|(_, closers)| {
        let inside = take_till(|c| c == '\n' || closers.contains(c));
        terminated(inside, one_of(closers))
    });
    let bare = take_till1(|c| is_separator(c) || "()[]".contains(c));

    let written = alt((
        bracketed.map(WrittenBlock::Bracketed),
        alt((quoted, bare)).map(WrittenBlock::Word),
    ));
    let count = opt(preceded(char('*'), digit1.map_opt(copies)));
    let block = (written, count).map(|(written, count)| Counted {
        written,
        copies: count.unwrap_or(1),
    });
    terminated(block, take_while(is_separator)).parse(input)
}

fn add_counted(set: &mut BlockSet, block: &Counted) -> Result<()> {
    add_copies(set, &block.written, block.copies)
}

/// Brackets hold the faces of one block, unless what is in them looks like whole blocks.
fn add_copies(set: &mut BlockSet, written: &WrittenBlock, copies: usize) -> Result<()> {
    let inside = match written {
        WrittenBlock::Word(word) => return add_word(set, word, copies),
        WrittenBlock::Bracketed(inside) => inside,
    };

    let faces: Option<Block> = inside.iter().map(as_face).collect();
    let are_faces =
        |faces: &Block| faces.is_empty() || faces.iter().any(|face| is_one_character(face));
    if let Some(faces) = faces.filter(are_faces) {
        return set.add(faces, copies);
    }
    match &inside[..] {
        [only] if only.copies == 1 => add_copies(set, &only.written, copies),
        _ if copies != 1 => {
            Err(error!("`*{copies}` follows several blocks")
                .help("put it after one block, as in E*12"))
        }
        _ => inside.iter().try_for_each(|block| add_counted(set, block)),
    }
}

fn as_face(counted: &Counted) -> Option<String> {
    let WrittenBlock::Word(word) = counted.written else {
        return None;
    };
    let could_be_face = is_one_character(word) || !word.contains([':', '/', '*']);
    (counted.copies == 1 && could_be_face).then(|| word.to_owned())
}

/// Adds a word, which may be a whole set as tetro quotes it in JSON.
fn add_word(set: &mut BlockSet, word: &str, copies: usize) -> Result<()> {
    if word.starts_with("[[")
        && let Ok(tree) = TreeNotation::Json.parse(Passage::whole(word), &Unwatched)
    {
        return add_tree(set, &tree);
    }
    set.add_word(word, copies)
}
