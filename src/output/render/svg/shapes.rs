//! The few shapes that pictures are made of.

use itertools::Itertools;
use svg::node::element::{Line, Rectangle, Text};

use crate::base::text;

pub const INK: &str = "#222222";
pub const PAPER: &str = "#ffffff";

/// A place in a picture: across from the left, and down from the top.
pub type Point = (f64, f64);

/// Which part of a text is at its place.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// A coordinate, to the tenth that anyone could see.
pub fn short(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}

pub fn label(words: &str, (x, y): Point, anchor: Anchor) -> Text {
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    Text::new(text::visible(words))
        .set("x", short(x))
        .set("y", short(y))
        .set("text-anchor", anchor)
}

/// A label that is turned clockwise about its place.
pub fn turned_label(words: &str, (x, y): Point, anchor: Anchor, degrees: i32) -> Text {
    let turn = format!("rotate({degrees} {} {})", short(x), short(y));
    label(words, (x, y), anchor).set("transform", turn)
}

pub fn stroke((x1, y1): Point, (x2, y2): Point, color: &str) -> Line {
    Line::new()
        .set("x1", short(x1))
        .set("y1", short(y1))
        .set("x2", short(x2))
        .set("y2", short(y2))
        .set("stroke", color)
}

pub fn rectangle((x, y): Point, width: f64, height: f64, color: &str) -> Rectangle {
    Rectangle::new()
        .set("x", short(x))
        .set("y", short(y))
        .set("width", short(width))
        .set("height", short(height))
        .set("fill", color)
}

/// The `points` of a polyline or a polygon.
pub fn point_list(points: impl IntoIterator<Item = Point>) -> String {
    let written = |(x, y)| format!("{},{}", short(x), short(y));
    points.into_iter().map(written).dedup().join(" ")
}

/// The text, cut short with an ellipsis if it has more characters than this.
pub fn clipped(words: &str, characters: usize) -> String {
    let kept: String = text::characters(words).take(characters).collect();
    if kept.len() < words.len() {
        kept + "…"
    } else {
        kept
    }
}
