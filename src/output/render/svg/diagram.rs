//! Grids and tetrominoes as SVG, and what they share with trees. `room` is the width that a picture
//! has, and it is wider only if it must be.

use svg::node::element::{Group, Text, Title};
use svg::{Document, Node as _};
use unicode_width::UnicodeWidthChar;

use super::shapes::{Anchor, INK, PAPER, Point, label, rectangle, short, stroke, turned_label};
use crate::base::text;
use crate::output::report::{Cell, Grid, Mark, squares};

const MARGIN: f64 = 28.0;
pub const SIDE_MARGIN: f64 = 6.0;
/// The width of a page. A picture with less room than this is drawn more tightly.
pub const PAGE_WIDTH: f64 = 760.0;
const TYPE_SIZE: f64 = 16.0;
const SMALL_TYPE_SIZE: f64 = 13.0;
/// About how wide a character is, and how far its middle is above its base, at the usual size.
pub const CHARACTER_WIDTH: f64 = 9.8;
const HALF_HEIGHT: f64 = 5.5;
pub const LINE_HEIGHT: f64 = 25.0;
/// The space around a name.
pub const GAP: f64 = 8.0;
/// The characters of a name that are shown.
const LONGEST_NAME: usize = 32;
/// What lies behind an outcome that counts. It is light enough to print in grey.
pub const HIGHLIGHT: &str = "#cfe6f7";
pub const FAINT: &str = "#8a8a8a";

/// A whole picture: a title, a drawing of some size, and lines of text under it.
pub fn picture(
    title: &str,
    room: f64,
    drawing: Group,
    (width, height): (f64, f64),
    sums: &[String],
) -> String {
    let page_width = (width + 2.0 * SIDE_MARGIN).max(room.min(PAGE_WIDTH)).ceil();
    let wrapped = |words: &str, character_width: f64| {
        let characters = ((page_width - 2.0 * SIDE_MARGIN) / character_width) as usize;
        let lines = textwrap::wrap(words, characters).into_iter();
        lines.map(String::from).collect::<Vec<_>>()
    };

    let mut content = Group::new();
    let mut y = MARGIN - 10.0;
    for line in wrapped(title, CHARACTER_WIDTH * 1.05) {
        y += LINE_HEIGHT;
        let heading = label(&line, (page_width / 2.0, y), Anchor::Middle);
        content.append(heading.set("font-weight", "bold"));
    }
    y += 1.5 * LINE_HEIGHT;
    let shift = format!("translate({} {y})", short((page_width - width) / 2.0));
    content.append(drawing.set("transform", shift));
    y += height + 8.0;
    for line in sums
        .iter()
        .flat_map(|sum| wrapped(sum, CHARACTER_WIDTH * 0.92))
    {
        y += LINE_HEIGHT;
        content.append(label(&line, (page_width / 2.0, y), Anchor::Middle));
    }

    let page_height = (y + MARGIN).ceil();
    let document = Document::new()
        .set("viewBox", (0, 0, page_width, page_height))
        .set("width", page_width)
        .set("height", page_height)
        .set("font-family", "sans-serif")
        .set("font-size", TYPE_SIZE)
        .set("fill", INK)
        .set("role", "img")
        .add(Title::new(text::visible(title)))
        .add(rectangle((0.0, 0.0), page_width, page_height, PAPER))
        .add(content);
    format!("{document}\n")
}

pub fn shown(name: &str) -> String {
    text::abridged(&text::visible(name), LONGEST_NAME)
}

/// About how wide the widest of some texts is.
pub fn widest(texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
    let share = |c: char| match c {
        'M' | 'W' | 'm' | 'w' | '%' | '@' | '…' => 1.65,
        'f' | 'i' | 'j' | 'l' | 'r' | 't' | ' ' | '/' | '.' | ',' => 0.65,
        '<' | '>' | '&' | '=' | '+' | '×' => 1.35,
        _ if c.is_uppercase() => 1.2,
        _ => c.width().unwrap_or(0) as f64,
    };
    let widths = texts
        .into_iter()
        .map(|text| text.as_ref().chars().map(share).sum());
    widths.fold(0.0, f64::max) * CHARACTER_WIDTH
}

/// A label whose middle is at the height of its place.
pub fn level_label(words: &str, (x, y): Point, anchor: Anchor) -> Text {
    label(words, (x, y + HALF_HEIGHT), anchor)
}

/// A label in the weight and the shade of an outcome.
pub fn marked(label: Text, mark: Mark) -> Text {
    match mark {
        Mark::Counts => label.set("font-weight", "bold"),
        Mark::Plain | Mark::Given => label,
        Mark::RuledOut => label.set("fill", FAINT),
    }
}

/// The least width and height of a cell.
const CELL: f64 = 44.0;
/// The headings of wider columns than this are turned upright.
const WIDEST_HEADING: f64 = 130.0;

pub fn grid(title: &str, room: f64, grid: &Grid) -> String {
    let cells = grid.rows.iter().flat_map(|(_, cells)| cells).flatten();
    let contents = widest(cells.flat_map(|cell| cell.quantity.iter().chain(&cell.chance)));
    let headings = widest(grid.columns.iter().map(|name| shown(name)));
    let are_upright = headings > WIDEST_HEADING && grid.columns.len() > 3;
    let (heading_width, heading_height) = if are_upright {
        (0.0, headings)
    } else {
        (headings, LINE_HEIGHT)
    };
    let pitch = (contents + 3.0 * GAP)
        .max(heading_width + 2.0 * GAP)
        .max(CELL);

    let left = LINE_HEIGHT + widest(grid.rows.iter().map(|(name, _)| shown(name))) + 2.0 * GAP;
    let top = LINE_HEIGHT + heading_height;
    let right = left + pitch * grid.columns.len() as f64;
    let bottom = top + CELL * grid.rows.len() as f64;

    let across = level_label(
        &shown(&grid.across),
        (left.midpoint(right), 0.0),
        Anchor::Middle,
    );
    let down = turned_label(
        &shown(&grid.down),
        (GAP, top.midpoint(bottom)),
        Anchor::Middle,
        -90,
    );
    let mut group = Group::new()
        .add(across.set("font-style", "italic"))
        .add(down.set("font-style", "italic"));
    for (column, name) in grid.columns.iter().enumerate() {
        let x = left + pitch * (column as f64 + 0.5);
        group.append(if are_upright {
            turned_label(
                &shown(name),
                (x + HALF_HEIGHT, top - GAP),
                Anchor::Start,
                -90,
            )
        } else {
            label(&shown(name), (x, top - GAP), Anchor::Middle)
        });
    }
    for (row, (name, cells)) in grid.rows.iter().enumerate() {
        let y = top + CELL * row as f64;
        group.append(level_label(
            &shown(name),
            (left - GAP, y + CELL / 2.0),
            Anchor::End,
        ));
        for (column, cell) in cells.iter().enumerate() {
            draw_cell(
                &mut group,
                cell.as_ref(),
                (left + pitch * column as f64, y),
                pitch,
            );
        }
    }
    picture(title, room, group, (right, bottom), &grid.sums)
}

/// A cell that cannot happen is struck through.
fn draw_cell(group: &mut Group, cell: Option<&Cell>, (x, y): Point, width: f64) {
    let counts = cell.is_some_and(|cell| cell.mark == Mark::Counts);
    let fill = if counts { HIGHLIGHT } else { PAPER };
    group.append(rectangle((x, y), width, CELL, fill).set("stroke", FAINT));
    let Some(cell) = cell else {
        return group.append(stroke((x, y + CELL), (x + width, y), FAINT));
    };

    let centre = |share: f64| (x + width / 2.0, y + CELL * share);
    let written =
        |words: &str, share| marked(level_label(words, centre(share), Anchor::Middle), cell.mark);
    match (&cell.quantity, &cell.chance) {
        (Some(quantity), Some(chance)) => {
            group.append(written(quantity, 0.32));
            group.append(written(chance, 0.72).set("font-size", SMALL_TYPE_SIZE));
        }
        (Some(only), None) | (None, Some(only)) => group.append(written(only, 0.5)),
        (None, None) => return group.append(written(cell.mark.sign(), 0.5)),
    }
    let corner = label(cell.mark.sign(), (x + width - 3.0, y + 13.0), Anchor::End);
    group.append(corner.set("font-size", SMALL_TYPE_SIZE));
}

/// The side of a tetromino's square, and the room that a piece takes.
const SQUARE: f64 = 22.0;
const PIECE_WIDTH: f64 = 5.0 * SQUARE;
const PIECE_HEIGHT: f64 = 3.5 * SQUARE;

pub fn shapes(title: &str, room: f64, rows: &[Vec<char>]) -> String {
    let mut group = Group::new();
    let per_line = (room / PIECE_WIDTH) as usize;
    let mut top = 0.0;
    for row in rows {
        for letters in row.chunks(per_line) {
            for (place, &letter) in letters.iter().enumerate() {
                draw_piece(
                    &mut group,
                    letter,
                    (PIECE_WIDTH * (place as f64 + 0.5), top),
                );
            }
            top += PIECE_HEIGHT;
        }
        top += SQUARE;
    }
    let longest = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = PIECE_WIDTH * longest.min(per_line) as f64;
    picture(title, room, group, (width, top - SQUARE), &[])
}

/// Draws a piece over its letter. The place is the middle of its top.
fn draw_piece(group: &mut Group, letter: char, (middle, top): Point) {
    let squares = squares(letter);
    let columns = squares
        .iter()
        .map(|(column, _)| column + 1)
        .max()
        .unwrap_or(0);
    let left = middle - SQUARE * columns as f64 / 2.0;
    for (column, row) in squares {
        let corner = (left + SQUARE * column as f64, top + SQUARE * row as f64);
        group.append(rectangle(corner, SQUARE, SQUARE, piece_color(letter)).set("stroke", INK));
    }
    let beneath = (middle, top + 2.5 * SQUARE);
    group.append(level_label(&letter.to_string(), beneath, Anchor::Middle));
}

/// The colours of the Tetris guideline.
fn piece_color(letter: char) -> &'static str {
    match letter {
        'I' => "#31c7ef",
        'O' => "#f7d308",
        'T' => "#ad4d9c",
        'S' => "#42b642",
        'Z' => "#ef2029",
        'J' => "#5a65ad",
        _ => "#ef7921",
    }
}
