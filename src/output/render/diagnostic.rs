//! Errors as users see them: the cause, the line with the spot underlined, and what would be right.

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use itertools::Itertools;

use super::json;
use crate::base::error::{Error, ErrorKind};
use crate::base::host::Screen;
use crate::base::source::Place;
use crate::base::text;
use crate::output::report::Line;

/// A longer line is not shown, only its place.
const LONGEST_LINE: usize = 100_000;
/// The columns that come before a message or its help.
const MARGIN: usize = 12;
/// The columns of a script's line that are shown in a log.
const LOG_WIDTH: usize = 140;

/// An error, ready for a screen. It has no line end after it.
pub fn render(error: &Error, screen: Screen) -> String {
    if error.kind() == ErrorKind::Interrupted {
        return error.message().to_owned();
    }

    let title = Level::ERROR.secondary_title(fitted(error.message(), screen));
    let mut group = Group::with_title(title);
    match error.place() {
        Some(place) if place.line_span().range().len() <= LONGEST_LINE => {
            group = group.element(snippet(place));
        }
        Some(place) => group = group.element(origin(place)),
        None => {}
    }

    for caller in error.callers().iter().map(Place::to_string).dedup() {
        group =
            group.element(Level::NOTE.message(format!("called from {}", text::visible(&caller))));
    }
    if let Some(help) = error.advice() {
        group = group.element(Level::HELP.message(fitted(&help, screen)));
    }

    renderer(screen).render(&[group])
}

/// An error as one line of JSON, with no line end after it.
pub fn render_json(error: &Error) -> String {
    let place = error.place();
    let suggestions = error.suggestions();
    let statement = place.zip(suggestions.first());
    json::to_line(&serde_json::json!({
        "error": error.message(),
        "help": error.advice(),
        "statement": statement.map(|(place, first)| place.source.written(first.span)),
        "suggestions": suggestions.iter().map(|it| &it.text).collect_vec(),
        "file": place.map(|place| &place.source.name),
        "line": place.map(Place::line),
        "column": place.map(Place::column),
    }))
}

fn renderer(screen: Screen) -> Renderer {
    let renderer = if screen.color {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let width = if screen.is_terminal {
        screen.width.max(40)
    } else {
        LOG_WIDTH
    };
    renderer.term_width(width)
}

/// A terminal would break a long message in the middle of a word. Elsewhere it stays on one line,
/// for programs to find.
fn fitted(message: &str, screen: Screen) -> String {
    if !screen.is_terminal {
        return text::visible(message).into_owned();
    }

    let width = screen.width.saturating_sub(MARGIN).max(20);
    let lines = Line::from(message).wrapped(width);
    let shown = |line: &Line| text::visible(&line.plain()).into_owned();
    lines.iter().map(shown).join("\n")
}

fn origin(place: &Place) -> Origin<'_> {
    Origin::path(text::visible(&place.source.name))
        .line(place.line())
        .char_column(place.column())
}

fn snippet(place: &Place) -> Snippet<'_, Annotation<'_>> {
    // One mark for each control character keeps the columns true.
    let safe = |from: usize, to: usize| {
        place.source.text[from..to].replace(|c| c != '\t' && text::is_control(c), "\u{fffd}")
    };
    let line = place.line_span();
    let spot_end = place.span.end.min(line.end);
    let before = safe(line.start, place.span.start);
    let spot = safe(place.span.start, spot_end);
    let after = safe(spot_end, line.end);

    let underline = AnnotationKind::Primary.span(before.len()..before.len() + spot.len());
    Snippet::source(before + &spot + &after)
        .line_start(place.line())
        .path(text::visible(&place.source.name))
        .annotation(underline)
}
