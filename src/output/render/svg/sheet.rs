//! Blocks to print, at true size: a net to cut and fold for a block of six faces, and labels for
//! any other. Every length is in millimetres.
//!
//! SVG has no pages, so the picture is a column of them, and tells a browser how tall each is.

use svg::node::element::{Group, Polygon, Style, Text, Title};
use svg::{Document, Node};
use unicode_width::UnicodeWidthStr;

use super::shapes::{
    Anchor, INK, PAPER, Point, clipped, label, point_list, rectangle, short, stroke,
};
use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::base::{limits, text};

use crate::blocks::BLANK;
use crate::output::report::{BlockSheet, Line};

/// A page is as wide as A4 and as tall as US Letter, so that it fits both.
const PAGE_WIDTH: f64 = 210.0;
const PAGE_HEIGHT: f64 = 279.0;
const MARGIN: f64 = 12.0;
/// Where a page's contents start, under its heading.
const CONTENTS_TOP: f64 = 24.0;

const CUBE_EDGE: f64 = 36.0;
const TAB_DEPTH: f64 = 7.0;
const LABEL_EDGE: f64 = 30.0;
const LABELS_A_ROW: usize = 6;
const LINE_HEIGHT: f64 = 6.0;
const CHEAT_SHEET_COLUMNS: usize = 84;
const FAINT: &str = "#8a8a8a";

/// Where each face lies in the net, a cross on its side, as its column and row.
const NET: [(u8, u8); 6] = [(0, 1), (1, 1), (2, 1), (3, 1), (1, 0), (1, 2)];
/// The corners of the net, clockwise, each with what lies along the edge to the next. The edges
/// meet in seven pairs, and one of each pair has a tab.
const OUTLINE: [((u8, u8), Rim); 14] = [
    ((0, 1), Rim::Tab),
    ((1, 1), Rim::Cut),
    ((1, 0), Rim::Cut),
    ((2, 0), Rim::Cut),
    ((2, 1), Rim::Tab),
    ((3, 1), Rim::Tab),
    ((4, 1), Rim::Tab),
    ((4, 2), Rim::Tab),
    ((3, 2), Rim::Tab),
    ((2, 2), Rim::Cut),
    ((2, 3), Rim::Cut),
    ((1, 3), Rim::Cut),
    ((1, 2), Rim::Tab),
    ((0, 2), Rim::Cut),
];
/// The edges along which two faces of the net meet.
const HINGES: [[(u8, u8); 2]; 5] = [
    [(1, 1), (1, 2)],
    [(2, 1), (2, 2)],
    [(3, 1), (3, 2)],
    [(1, 1), (2, 1)],
    [(1, 2), (2, 2)],
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rim {
    Cut,
    Tab,
}

pub fn sheet(sheet: &BlockSheet, watch: &dyn Watch) -> Result<String> {
    Ok(pages(sheet, watch)?.finish())
}

/// What a sheet has on it, in a sentence or two.
pub fn sheet_summary(sheet: &BlockSheet, watch: &dyn Watch) -> Result<String> {
    let blocks = sheet.blocks.blocks().len();
    let cubes = (0..blocks).filter(|&block| is_cube(sheet, block)).count();
    let nets = (cubes > 0).then(|| format!("{} to fold", text::counted(cubes, "cube")));
    let labels =
        (cubes < blocks).then(|| format!("labels for {}", text::counted(blocks - cubes, "block")));
    let contents = text::listed(nets.into_iter().chain(labels), "and");
    let pages = text::counted(pages(sheet, watch)?.count, "page");

    let mut summary = format!("{contents}, on {pages}.");
    if !sheet.left_out.is_empty() {
        summary += &format!(" Left out: {}.", text::listed(&sheet.left_out, "and"));
    }
    Ok(summary)
}

fn is_cube(sheet: &BlockSheet, block: usize) -> bool {
    sheet.blocks.blocks()[block].len() == NET.len() || sheet.cubes.contains(&block)
}

fn pages(sheet: &BlockSheet, watch: &dyn Watch) -> Result<Pages> {
    let mut pages = Pages::default();
    let blocks = sheet.blocks.blocks().iter().enumerate();
    let (cubes, others): (Vec<_>, Vec<_>) = blocks.partition(|&(block, _)| is_cube(sheet, block));

    pages.start_section("Cut along solid lines, fold along dashed ones, and glue the grey tabs.");
    for (block, faces) in cubes {
        watch.poll()?;
        let top = pages.make_room(3.0 * CUBE_EDGE + 10.0)?;
        let corners = draw_net(&mut pages.drawing, top);
        for (face, corner) in faces.iter().zip(corners) {
            draw_face(&mut pages.drawing, corner, CUBE_EDGE, sheet, block, face);
        }
    }

    pages.start_section("Cut out the labels, and stick each on the block that has its number.");
    let labels: Vec<(usize, &String)> = others
        .into_iter()
        .flat_map(|(block, faces)| faces.iter().map(move |face| (block, face)))
        .collect();
    for row in labels.chunks(LABELS_A_ROW) {
        watch.poll()?;
        let top = pages.make_room(LABEL_EDGE)?;
        let left = (PAGE_WIDTH - LABELS_A_ROW as f64 * LABEL_EDGE) / 2.0;
        for (place, &(block, face)) in row.iter().enumerate() {
            let corner = (left + place as f64 * LABEL_EDGE, top);
            let border = rectangle(corner, LABEL_EDGE, LABEL_EDGE, "none").set("stroke", INK);
            pages.drawing.append(border);
            draw_face(&mut pages.drawing, corner, LABEL_EDGE, sheet, block, face);
        }
    }

    pages.start_section("Which block to use for each letter.");
    for entry in &sheet.cheat_sheet {
        watch.poll()?;

        for line in Line::from(entry.as_str()).wrapped(CHEAT_SHEET_COLUMNS) {
            let top = pages.make_room(LINE_HEIGHT)?;
            let words = line.plain();
            let indent = (words.len() - words.trim_start().len()) as f64 * 2.0;
            let place = (MARGIN + indent, top + 4.0);
            let text = label(words.trim_start(), place, Anchor::Start);
            pages.drawing.append(text);
        }
    }
    Ok(pages)
}

/// A column of pages that is filled from the top.
#[derive(Default)]
struct Pages {
    drawing: Group,
    count: usize,
    /// What is left of the last page's height.
    room: f64,
    /// What heads each page of the present section.
    instructions: &'static str,
}

impl Pages {
    /// Whatever comes next begins a page.
    fn start_section(&mut self, instructions: &'static str) {
        self.instructions = instructions;
        self.room = 0.0;
    }

    /// Takes a band of this height, on a new page if need be, and gives its top.
    fn make_room(&mut self, height: f64) -> Result<f64> {
        if height > self.room {
            self.add_page()?;
        }
        let top = self.count as f64 * PAGE_HEIGHT - MARGIN - self.room;
        self.room -= height;
        Ok(top)
    }

    fn add_page(&mut self) -> Result<()> {
        if self.count == limits::PRINTED_PAGES {
            let error = limits::exceeded("this printout", limits::PRINTED_PAGES, "pages");
            return Err(error.help("a .csv or .xlsx file holds a list of any length"));
        }
        let top = self.count as f64 * PAGE_HEIGHT;
        self.count += 1;
        self.room = PAGE_HEIGHT - CONTENTS_TOP - MARGIN;

        let heading = label(self.instructions, (MARGIN, top + 15.0), Anchor::Start);
        self.drawing.append(heading.set("font-weight", "bold"));

        let y = top + PAGE_HEIGHT - MARGIN + 1.0;
        self.drawing
            .append(stroke((MARGIN, y), (MARGIN + 50.0, y), INK));
        let page = self.count;
        let check = format!("Page {page}. Printed at 100%, this line is 50 mm long.");
        self.drawing
            .append(small_print(&check, (MARGIN + 53.0, y + 1.0), Anchor::Start));
        Ok(())
    }

    fn finish(self) -> String {
        let height = self.count.max(1) as f64 * PAGE_HEIGHT;
        let pages = text::counted(self.count, "page");
        let paging = format!("@page {{ size: {PAGE_WIDTH}mm {PAGE_HEIGHT}mm; margin: 0 }}");
        let document = Document::new()
            .set("viewBox", (0, 0, PAGE_WIDTH, height))
            .set("width", format!("{PAGE_WIDTH}mm"))
            .set("height", format!("{height}mm"))
            .set("font-family", "sans-serif")
            .set("font-size", 3.8)
            .set("fill", INK)
            .set("stroke-width", 0.3)
            .add(Title::new(format!("Blocks to print, on {pages}")))
            .add(Style::new(paging))
            .add(rectangle((0.0, 0.0), PAGE_WIDTH, height, PAPER))
            .add(self.drawing);
        format!("{document}\n")
    }
}

/// Draws the net of a cube, and returns the top left corner of each face.
fn draw_net(drawing: &mut Group, top: f64) -> [Point; 6] {
    let left = (PAGE_WIDTH - 4.0 * CUBE_EDGE) / 2.0;
    let corner = |(column, row): (u8, u8)| {
        let x = left + CUBE_EDGE * f64::from(column);
        (x, top + CUBE_EDGE * f64::from(row))
    };

    let mut outline = Vec::new();
    let mut folds: Vec<[Point; 2]> = HINGES.iter().map(|hinge| hinge.map(corner)).collect();
    for (place, &(from, rim)) in OUTLINE.iter().enumerate() {
        let (to, _) = OUTLINE[(place + 1) % OUTLINE.len()];
        let edge = [corner(from), corner(to)];
        outline.push(edge[0]);
        if rim == Rim::Tab {
            let [near, far] = tab_corners(edge);
            let tab = Polygon::new().set("points", point_list([edge[0], near, far, edge[1]]));
            drawing.append(tab.set("fill", "#e2e2e2"));
            outline.extend([near, far]);
            folds.push(edge);
        }
    }

    let cut = Polygon::new().set("points", point_list(outline));
    drawing.append(cut.set("fill", "none").set("stroke", INK));
    for [from, to] in folds {
        drawing.append(stroke(from, to, FAINT).set("stroke-dasharray", "2 1.5"));
    }
    NET.map(corner)
}

/// The outer corners of a tab, on the left of an edge that runs clockwise.
fn tab_corners([(x1, y1), (x2, y2)]: [Point; 2]) -> [Point; 2] {
    let along_x = (x2 - x1) / CUBE_EDGE * TAB_DEPTH;
    let along_y = (y2 - y1) / CUBE_EDGE * TAB_DEPTH;
    [
        (x1 + along_x + along_y, y1 + along_y - along_x),
        (x2 - along_x + along_y, y2 - along_y - along_x),
    ]
}

/// Fills a square with a face's letters, and in small print the number of its block.
fn draw_face(
    drawing: &mut Group,
    (x, y): Point,
    edge: f64,
    sheet: &BlockSheet,
    block: usize,
    face: &String,
) {
    let is_spare = sheet.spare.get(block).is_some_and(|it| it.contains(face));
    // An `n` turns into a `u`, and an `N` does not.
    let flip = sheet.blocks.flip_of(face);
    let shown = flip.map_or(face.as_str(), |[as_flipped, _]| as_flipped);
    let letters = clipped(if face == BLANK { "" } else { shown }, 12);
    let size = edge * (1.0 / letters.width().max(1) as f64).min(0.62);
    let centre = x + edge / 2.0;
    let baseline = y + edge / 2.0 + size * 0.35;
    let painted = label(&letters, (centre, baseline), Anchor::Middle)
        .set("font-size", short(size))
        .set("font-weight", "bold");
    drawing.append(painted.set("fill", if is_spare { FAINT } else { INK }));

    if let Some([_, turned]) = flip {
        let note = format!("{letters}, or turn for {}", clipped(turned, 3));
        drawing.append(small_print(&note, (centre, y + 4.0), Anchor::Middle));
    } else if is_another_number_upside_down(face) {
        let bar = (centre - size * 0.3, baseline + size * 0.08);
        drawing.append(rectangle(bar, size * 0.6, size * 0.07, INK).set("class", "underline"));
    }

    let foot = y + edge - 2.0;
    let number = (block + 1).to_string();
    drawing.append(small_print(&number, (x + edge - 2.0, foot), Anchor::End));
    if is_spare {
        drawing.append(small_print("spare", (x + 2.0, foot), Anchor::Start));
    }
}

/// Whether a face such as 6, 9 or 68 needs a line under it to show which way is up.
fn is_another_number_upside_down(face: &str) -> bool {
    let turn = |digit| match digit {
        '6' => Some('9'),
        '9' => Some('6'),
        '0' | '8' => Some(digit),
        _ => None,
    };
    let turned: Option<String> = face.chars().rev().map(turn).collect();
    turned.is_some_and(|turned| turned != face)
}

fn small_print(words: &str, place: Point, anchor: Anchor) -> Text {
    label(words, place, anchor)
        .set("font-size", 2.8)
        .set("fill", FAINT)
}
