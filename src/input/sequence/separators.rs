//! What may stand between pieces, and how long a piece may be.

/// Whether a character may stand between pieces, unless it is one itself.
pub fn is_separator(c: char) -> bool {
    c.is_whitespace() || ",;|[]()\"'“”‘’→\u{feff}\u{200b}\u{1a}".contains(c)
}

/// Whether a line is a comment as code has them, or a Markdown fence. Comments that start with `#`
/// need more care, since so do other things.
pub fn is_aside(line: &str) -> bool {
    line.starts_with("//") || line.starts_with("```")
}

/// What lies beyond the end of a stretch of text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Beyond {
    More,
    Nothing,
}
