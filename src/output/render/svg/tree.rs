//! Trees as SVG: fanning out to the right, or as an indented list where there is no room for that.

use itertools::{Itertools, chain};
use svg::Node as _;
use svg::node::element::{Group, Line, Rectangle};

use super::diagram::{
    CHARACTER_WIDTH, FAINT, GAP, HIGHLIGHT, LINE_HEIGHT, PAGE_WIDTH, SIDE_MARGIN, level_label,
    marked, picture, shown, widest,
};
use super::shapes::{Anchor, INK, Point, label, rectangle, stroke};
use crate::output::report::{Branch, Leaf, Mark, Node, Tree};

/// The height of a leaf's row, and the width of the slanting part of a branch.
const LEAF_HEIGHT: f64 = 36.0;
const SLANT: f64 = 56.0;
const TIGHT_SLANT: f64 = 16.0;
/// The room for a leaf's sign.
const SIGN_WIDTH: f64 = 34.0;
/// A wider column of products leaves out their factors.
const WIDEST_PRODUCT: f64 = 440.0;
/// How many times as wide as its room a picture may be, and still be read when it is shrunk to fit.
const MOST_OVERFLOW: f64 = 1.12;

pub fn tree(title: &str, room: f64, tree: &Tree) -> String {
    let (mut drawing, mut size) = fanned(room, tree);
    if room < PAGE_WIDTH && size.0 > room * MOST_OVERFLOW {
        (drawing, size) = indented(room, tree);
    }
    picture(title, room, drawing, size, &tree.sums)
}

/// The room for the leaves' chances and signs.
fn ending_width(tree: &Tree) -> f64 {
    widest(tree.leaves().map(|leaf| &leaf.chance)) * 1.15 + SIGN_WIDTH
}

/// A stretch of a branch, which is bold on the way to an outcome that counts.
fn limb(branch: &Branch, from: Point, to: Point) -> Line {
    let weight = if leads_to_a_count(branch) { 2.4 } else { 1.0 };
    stroke(from, to, INK)
        .set("stroke-width", weight)
        .set("stroke-linecap", "round")
}

/// What lies behind a leaf that counts.
fn band(corner: Point, width: f64, height: f64) -> Rectangle {
    rectangle(corner, width, height, HIGHLIGHT).set("rx", 5)
}

/// A drawing with a column for each stage, and its size.
fn fanned(room: f64, tree: &Tree) -> (Group, (f64, f64)) {
    let is_tight = room < PAGE_WIDTH;
    let slant = if is_tight { TIGHT_SLANT } else { SLANT };
    let mut stages = Vec::new();
    let mut group = Group::new();
    let mut left = 0.0;
    for (place, level) in tree.levels().iter().enumerate() {
        let heading = tree
            .stages
            .get(place)
            .map(|name| shown(name))
            .unwrap_or_default();
        let name = left + slant + widest(level.iter().map(|it| &it.chance)) + 2.0 * GAP;
        let names = widest(level.iter().map(|it| shown(&it.name)));
        let end = (name + names + 2.0 * GAP).max(left + slant / 2.0 + widest([&heading]));
        let above = ((left + slant).midpoint(end), 0.0);
        group.append(level_label(&heading, above, Anchor::Middle).set("font-style", "italic"));
        stages.push(TreeStage {
            start: left,
            name,
            end,
        });
        left = end;
    }

    let products = widest(tree.leaves().map(Leaf::product));
    let ending = ending_width(tree);
    let has_factors = products <= WIDEST_PRODUCT && !(is_tight && left + products + ending > room);
    let chances = left + 4.0 * GAP + if has_factors { products } else { 0.0 };
    let mut drawing = FannedTree {
        group,
        stages,
        slant,
        has_factors,
        chances,
        width: chances + ending,
        height: LINE_HEIGHT,
    };
    drawing.fork(&tree.branches, 0);
    (drawing.group, (drawing.width, drawing.height))
}

/// Where across the picture a stage's branches start, have their names, and fork again.
#[derive(Clone, Copy)]
struct TreeStage {
    start: f64,
    name: f64,
    end: f64,
}

struct FannedTree {
    group: Group,
    stages: Vec<TreeStage>,
    slant: f64,
    has_factors: bool,
    /// Where the leaves' chances start.
    chances: f64,
    width: f64,
    /// That of the leaves drawn so far.
    height: f64,
}

impl FannedTree {
    /// Draws some branches and all that follows them, and gives the height at which they meet.
    ///
    /// A branch slants and then runs level under its chance, so that no two chances can collide.
    fn fork(&mut self, branches: &[Branch], stage: usize) -> f64 {
        let TreeStage { start, name, end } = self.stages[stage];
        let place = |branch: &Branch| match &branch.node {
            Node::Fork(onward) => self.fork(onward, stage + 1),
            Node::Leaf(leaf) => self.leaf(leaf, name),
        };
        let heights: Vec<f64> = branches.iter().map(place).collect();
        let middle = heights[0].midpoint(heights[heights.len() - 1]);

        for (branch, y) in branches.iter().zip(heights) {
            let line = |from, to| limb(branch, from, to);
            let bend = (start + self.slant, y);
            self.group.append(line((start, middle), bend));
            self.group.append(line(bend, (name, y)));
            let above = (bend.0.midpoint(name), y - 6.0);
            self.group
                .append(label(&branch.chance, above, Anchor::Middle).set("font-size", 15));

            let words = shown(&branch.name);
            let after = name + widest([&words]) + 2.0 * GAP;
            let written = level_label(&words, (name + GAP, y), Anchor::Start);
            match &branch.node {
                Node::Leaf(leaf) => self.group.append(marked(written, leaf.mark)),
                Node::Fork(_) => {
                    self.group.append(written);
                    self.group.append(line((after, y), (end, y)));
                }
            }
        }
        middle
    }

    /// Draws the next leaf's row, which starts at `left`, and gives its height.
    fn leaf(&mut self, leaf: &Leaf, left: f64) -> f64 {
        let y = self.height + LEAF_HEIGHT / 2.0;
        self.height += LEAF_HEIGHT;
        if leaf.mark == Mark::Counts {
            self.group
                .append(band((left + 2.0, y - 14.0), self.width - left, 28.0));
        }

        if self.has_factors {
            let product = level_label(&leaf.product(), (self.chances - 6.0, y), Anchor::End);
            let mark = if leaf.mark == Mark::Counts {
                Mark::Plain
            } else {
                leaf.mark
            };
            self.group.append(marked(product, mark));
        }
        let chance = level_label(&leaf.chance, (self.chances, y), Anchor::Start);
        self.group.append(marked(chance, leaf.mark));
        self.group.append(level_label(
            leaf.mark.sign(),
            (self.width - GAP, y),
            Anchor::End,
        ));
        y
    }
}

/// How far each stage of an indented tree is set in, and the least room for a name in it.
const INDENT: f64 = 20.0;
const LEAST_NAME_WIDTH: f64 = 70.0;

/// A drawing with a row for each branch, under a row for each stage's heading, and its size.
fn indented(room: f64, tree: &Tree) -> (Group, (f64, f64)) {
    let levels = tree.levels();
    let chance_width = widest(levels.iter().flatten().map(|branch| &branch.chance));
    let ending = ending_width(tree);
    let least = INDENT * levels.len() as f64 + chance_width + LEAST_NAME_WIDTH + ending;
    let width = least.max(room - 2.0 * SIDE_MARGIN);
    let mut drawing = IndentedTree {
        group: Group::new(),
        chances: width - ending,
        width,
        height: -LINE_HEIGHT / 2.0,
    };

    for (stage, heading) in (1..).zip(&tree.stages) {
        let place = (
            INDENT * f64::from(stage),
            drawing.height + LINE_HEIGHT / 2.0,
        );
        let heading = level_label(&shown(heading), place, Anchor::Start);
        drawing.group.append(heading.set("font-style", "italic"));
        drawing.height += LINE_HEIGHT;
    }
    drawing.fork(&tree.branches, INDENT);
    (drawing.group, (width, drawing.height))
}

struct IndentedTree {
    group: Group,
    /// Where the leaves' chances start.
    chances: f64,
    width: f64,
    /// That of the rows drawn so far.
    height: f64,
}

impl IndentedTree {
    /// Draws some branches, whose rows start at `left`, and under each all that follows it.
    fn fork(&mut self, branches: &[Branch], left: f64) {
        let root = (left - INDENT + GAP / 2.0, self.height);
        let name = left + widest(branches.iter().map(|branch| &branch.chance)) + GAP;
        for branch in branches {
            let y = self.height + LEAF_HEIGHT / 2.0;
            let bend = (root.0, y);
            self.group.append(limb(branch, root, bend));
            self.group.append(limb(branch, bend, (left - GAP / 2.0, y)));
            let chance = level_label(&branch.chance, (left, y), Anchor::Start);
            self.group.append(chance.set("fill", FAINT));
            self.row(branch, (name, y));
            self.fork(branch.onward(), left + INDENT);
        }
    }

    /// Writes a branch's name from this place, on as many lines as it needs, and any leaf's chance.
    fn row(&mut self, branch: &Branch, (left, y): Point) {
        let name = shown(&branch.name);
        let columns = (self.chances - left) / (CHARACTER_WIDTH * 1.2);
        let lines = textwrap::wrap(&name, columns as usize);
        let height = LEAF_HEIGHT + LINE_HEIGHT * (lines.len() - 1) as f64;
        self.height += height;

        let mut labels = (0..)
            .zip(&lines)
            .map(|(place, line)| {
                level_label(
                    line,
                    (left, y + LINE_HEIGHT * f64::from(place)),
                    Anchor::Start,
                )
            })
            .collect_vec();
        if let Node::Leaf(leaf) = &branch.node {
            if leaf.mark == Mark::Counts {
                let corner = (left - GAP / 2.0, y - 14.0);
                self.group
                    .append(band(corner, self.width - corner.0, height - GAP));
            }
            let ending = [
                level_label(&leaf.chance, (self.chances, y), Anchor::Start),
                level_label(leaf.mark.sign(), (self.width - GAP, y), Anchor::End),
            ];
            labels = chain(labels, ending)
                .map(|it| marked(it, leaf.mark))
                .collect();
        }
        labels.into_iter().for_each(|it| self.group.append(it));
    }
}

fn leads_to_a_count(branch: &Branch) -> bool {
    match &branch.node {
        Node::Fork(onward) => onward.iter().any(leads_to_a_count),
        Node::Leaf(leaf) => leaf.mark == Mark::Counts,
    }
}
