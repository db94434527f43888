//! Styles as terminal colours.

use colored::{Color, Colorize};

use crate::output::report::Style;

/// Text that is safe to show, in a style if there is `color`.
pub fn paint(text: &str, style: Style, color: bool) -> String {
    if !color || text.is_empty() {
        return text.to_owned();
    }
    let painted = match style {
        Style::Plain => return text.to_owned(),
        Style::Strong => text.bold(),
        Style::Faint => text.dimmed(),
        Style::Yes => text.green().bold(),
        Style::No => text.red().bold(),
        Style::Command => text.cyan().bold(),
        Style::Option => text.yellow(),
        Style::Quotation => text.green(),
        Style::Variable => text.magenta(),
        Style::Bar => text.blue(),
        Style::Piece(letter) => text.color(piece_color(letter)),
    };
    painted.to_string()
}

/// The colours of the Tetris guideline.
fn piece_color(letter: char) -> Color {
    match letter {
        'I' => Color::Cyan,
        'O' => Color::Yellow,
        'T' => Color::Magenta,
        'S' => Color::Green,
        'Z' => Color::Red,
        'J' => Color::BrightBlue,
        _ => Color::AnsiColor(208),
    }
}
