//! Sets of blocks: `B:O`, `B/O`, `BO`, `(B O)`, `'B:O',`, `E*12`, JSON, or a row of faces for each block.

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1, take_while};
use nom::character::complete::{anychar, char, digit1, one_of};
use nom::combinator::{fail, opt};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use super::json::{self, Json};
use super::{Origin, Warn, content_lines, declared_delimiter, is_heading};
use crate::blocks::{Block, Flip, check_size};
use crate::error::{Result, error};
use crate::quoting::{opens_quote, unguarded};
use crate::text;

/// The blocks of a text, which holds at least one; and its flips, if it is tetro's own JSON.
pub fn read(text: &str, origin: Origin, warn: Warn) -> Result<(Vec<Block>, Vec<Flip>)> {
    let text = text::composed(text);
    let mut set = Set::default();
    if json::without_comments(&text).starts_with(['[', '{'])
        && let Ok([value]) = json::values(&text, origin).as_deref()
    {
        set.add_json(Json::open(value)).map_err(|error| origin.blame_whole(error))?;
    } else if let Origin::Typed = origin {
        set.add_written(&text).map_err(|(_, error)| error)?;
    } else {
        set.add_lines(&text, origin, warn)?;
    }
    if set.blocks.is_empty() {
        return Err(origin.blame_whole(error!("there are no blocks")).help("write them as B:O X:K"));
    }
    Ok((set.blocks, set.flips))
}

#[derive(Default)]
struct Set {
    blocks: Vec<Block>,
    flips: Vec<Flip>,
    faces: usize,
}

/// A block as one word, or some things in brackets; and how many of it.
enum Node<'a> {
    Word(&'a str),
    Group(Vec<(Node<'a>, &'a str)>),
}

fn separators(input: &str) -> IResult<&str, &str, ()> {
    take_while(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|')).parse(input)
}

fn nodes(input: &str, depth: usize) -> IResult<&str, Vec<(Node<'_>, &str)>, ()> {
    let inner = |input| if depth < 3 { nodes(input, depth + 1) } else { fail().parse(input) };
    let group = delimited(one_of("(["), inner, one_of(")]")).map(Node::Group);
    let quoted = anychar
        .map_opt(opens_quote)
        .flat_map(|(_, closers)| (take_till(|c| c == '\n' || closers.contains(c)), one_of(closers)));
    let bare = take_till1(|c: char| c.is_whitespace() || ",;|()[]".contains(c));
    let node = alt((group, quoted.map(|(word, _)| Node::Word(word)), bare.map(Node::Word)));
    let copies = opt(preceded(char('*'), digit1)).map(|digits| digits.unwrap_or("1"));
    preceded(separators, many0((node, copies, separators).map(|(node, copies, _)| (node, copies)))).parse(input)
}

fn is_one_character(cell: &str) -> bool {
    text::characters(cell).nth(1).is_none()
}

impl Set {
    fn add(&mut self, faces: Block, copies: &str) -> Result<()> {
        let number = self.blocks.len() + 1;
        let copies: usize = copies.parse().unwrap_or(usize::MAX / 2);
        if faces.is_empty() || copies == 0 {
            return Err(error!("block {number} has {}", if copies == 0 { "no copies" } else { "no face" })
                .help("write a block as B:O, and a blank as ?"));
        }
        self.faces = self.faces.saturating_add(faces.len().saturating_mul(copies));
        check_size(self.blocks.len().saturating_add(copies), self.faces)?;
        self.blocks.extend(std::iter::repeat_n(faces, copies));
        Ok(())
    }

    /// Adds a block written as one word.
    fn add_word(&mut self, word: &str, copies: &str) -> Result<()> {
        let counted =
            word.rsplit_once('*').filter(|(block, digits)| !block.is_empty() && digits.parse::<u128>().is_ok());
        let word = counted.map_or(word, |(block, _)| block).trim();
        let copies = counted.map_or(copies, |(_, digits)| digits);
        let faces: Vec<&str> = match [':', '/'].into_iter().find(|&mark| word.contains(mark)) {
            Some(mark) => word.strip_suffix(mark).unwrap_or(word).split(mark).map(str::trim).collect(),
            None if word.contains([' ', ',']) => word.split([' ', ',']).filter(|face| !face.is_empty()).collect(),
            None => text::characters(word).take(crate::limits::FACES + 1).collect(),
        };
        if faces.contains(&"") {
            let lack = if faces.concat().is_empty() { "no face" } else { "an empty face" };
            return Err(error!("block {}, `{word}`, has {lack}", self.blocks.len() + 1)
                .help("write a block as B:O, and a blank as ?"));
        }
        self.add(faces.into_iter().map(str::to_owned).collect(), copies)
    }

    /// Brackets hold the faces of one block, unless what is in them looks like whole blocks.
    fn add_node(&mut self, node: &Node, copies: &str) -> Result<()> {
        let inside = match node {
            Node::Word(word) => return self.add_word(word, copies),
            Node::Group(inside) => inside,
        };
        let as_face = |(node, copies): &(Node, &str)| match node {
            Node::Word(face) if *copies == "1" && (is_one_character(face) || !face.contains([':', '/', '*'])) => {
                Some((*face).to_owned())
            }
            _ => None,
        };
        match (inside.iter().map(as_face).collect::<Option<Block>>(), &inside[..]) {
            (Some(faces), _) if faces.is_empty() || faces.iter().any(|face| is_one_character(face)) => {
                self.add(faces, copies)
            }
            (_, [(only, "1")]) => self.add_node(only, copies),
            _ if copies != "1" => {
                Err(error!("`*{copies}` follows several blocks").help("put it after one block, as in E*12"))
            }
            _ => inside.iter().try_for_each(|(node, copies)| self.add_node(node, copies)),
        }
    }

    /// Adds blocks parted by spaces and commas. An error comes with the number of its line in `text`.
    fn add_written(&mut self, text: &str) -> Result<(), (usize, crate::error::Error)> {
        let line = |spot: &str| 1 + text[..spot.as_ptr().addr() - text.as_ptr().addr()].matches('\n').count();
        let (rest, nodes) = nodes(text, 0).unwrap_or((text, Vec::new()));
        if !rest.is_empty() {
            return Err((
                line(rest),
                error!("the brackets do not match at `{}`", text::excerpt(rest.lines().next().unwrap_or(rest))),
            ));
        }
        nodes.iter().try_for_each(|(node, copies)| {
            self.add_node(node, copies)
                .map_err(|error| (if let Node::Word(word) = node { line(word) } else { 1 }, error))
        })
    }

    fn add_json(&mut self, value: Json) -> Result<()> {
        let wrong =
            || error!("this JSON is not a list of blocks").help(r#"write ["BO", "XK"] or [["B", "O"], ["X", "K"]]"#);
        let blocks = match value {
            Json::Array(blocks) => blocks,
            Json::Object(fields) => {
                let field = |name: &str| fields.iter().find(|(key, _)| key == name).map(|&(_, value)| value);
                self.flips =
                    serde_json::from_str(field("flips").map_or("[]", |flips| flips.get())).map_err(|_| wrong())?;
                return self.add_json(Json::open(
                    field("blocks").filter(|blocks| blocks.get().starts_with('[')).ok_or_else(wrong)?,
                ));
            }
            Json::Scalar(_) => return Err(wrong()),
        };
        blocks.into_iter().try_for_each(|block| match Json::open(block) {
            Json::Scalar(word) => self.add_word(&word, "1"),
            Json::Array(faces) => self.add(
                faces
                    .into_iter()
                    .map(|face| Some(Json::scalar(face)?.into_owned()))
                    .collect::<Option<_>>()
                    .ok_or_else(wrong)?,
                "1",
            ),
            Json::Object(_) => Err(wrong()),
        })
    }

    fn add_lines(&mut self, text: &str, origin: Origin, warn: Warn) -> Result<()> {
        let mut lines: Vec<(usize, &str)> =
            content_lines(text).skip(usize::from(declared_delimiter(text).is_some())).collect();
        lines.retain(|(_, line)| !cells(line).is_empty());
        // A heading, and any title above it, have no cell that is a single face.
        let is_label = |line: &str| {
            cells(line)
                .iter()
                .any(|cell| is_heading(cell.trim_end_matches(|c: char| c.is_ascii_digit() || " _".contains(c))))
        };
        let heading =
            lines.iter().take(5).rposition(|(_, line)| is_label(line)).filter(|&place| place + 1 < lines.len());
        let numbered = heading.is_some_and(|place| {
            let first =
                lines[place].1.split([',', ';', '\t']).next().unwrap_or_default().trim_matches('"').to_lowercase();
            cells(lines[place + 1].1).len() > 1 && ["", "block", "index", "id", "number"].contains(&first.as_str())
        });
        for (line, text) in lines.drain(..heading.map_or(0, |place| place + 1)) {
            warn(origin.remark(line, format!("`{}` is taken as a heading, not as blocks", text::excerpt(text))));
        }

        let rows: Vec<Vec<&str>> = lines.iter().map(|(_, line)| cells(line).split_off(usize::from(numbered))).collect();
        let singles = rows.iter().flatten().filter(|cell| is_one_character(cell)).count();
        let is_grid =
            rows.len() > 1 && singles * 4 >= rows.iter().map(Vec::len).sum::<usize>() * 3 && !text.contains(['(', '[']);
        if is_grid || numbered {
            return rows.iter().zip(&lines).try_for_each(|(row, &(line, _))| {
                let added = match row[..] {
                    [word] if !is_one_character(word) => self.add_word(word, "1"),
                    _ => self.add(row.iter().map(|&face| face.to_owned()).collect(), "1"),
                };
                added.map_err(|error| origin.blame(line, error))
            });
        }
        let joined = lines.iter().map(|&(_, line)| line).collect::<Vec<_>>().join("\n");
        self.add_written(&joined)
            .map_err(|(line, error)| origin.blame(lines.get(line - 1).map_or(1, |&(line, _)| line), error))
    }
}

/// The cells of a row that are not empty, without their quotes.
fn cells(line: &str) -> Vec<&str> {
    let cells = line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|'));
    let unquoted = |cell| {
        ['"', '\''].iter().find_map(|&quote| str::strip_prefix(cell, quote)?.strip_suffix(quote)).unwrap_or(cell)
    };
    cells.map(|cell| unguarded(unquoted(cell))).filter(|cell| !cell.is_empty()).collect()
}
