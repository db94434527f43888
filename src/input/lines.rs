//! What all readers know about lines and words.

/// Whether a trimmed line is neither blank, a comment nor a Markdown fence.
pub fn is_content(line: &str) -> bool {
    !line.is_empty() && !is_comment(line) && !is_fence(line)
}

/// Whether a trimmed line is surely a comment, as it is if a space follows its `#`.
pub fn is_comment(line: &str) -> bool {
    let is_gap = |next: char| next.is_whitespace() || "#!,;|".contains(next);
    line.strip_prefix('#')
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(is_gap))
}

/// Whether a trimmed line may be a comment or data, as `#Crown,10` may. A colour is data, and so
/// is a formula that failed.
pub fn is_doubtful_comment(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('#').filter(|_| !is_comment(line)) else {
        return false;
    };
    let word = rest
        .split([',', ';', '|', '\t', '=', ':', ' '])
        .next()
        .unwrap_or_default();
    let is_colour =
        matches!(word.len(), 3 | 6 | 8) && word.bytes().all(|it| it.is_ascii_hexdigit());
    !is_colour && !is_formula_error(&line[..=word.len()])
}

/// The lines that end in some text.
pub fn count_lines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

pub fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

/// Whether a line is the rule under the header of a Markdown table.
pub fn is_table_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-:+ ".contains(c))
}

/// Whether a cell is what a spreadsheet writes for a formula that failed.
pub fn is_formula_error(cell: &str) -> bool {
    const ERRORS: &str = "#DIV/0! #VALUE! #REF! #N/A #NUM! #NAME? #NULL! #SPILL! #CALC! #ERROR!";
    cell.starts_with('#') && is_among(ERRORS, cell)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a word is one of some that are parted by spaces.
pub fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// What is between the double quotes round a cell, if it has them.
pub fn inside_quotes(cell: &str) -> Option<&str> {
    cell.strip_prefix('"')?.strip_suffix('"')
}

/// A cell without the spaces and the pair of quotes round it.
pub fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    let inside = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(cell)
}

/// A line of a list without its bullet or its number.
pub fn without_bullet(line: &str) -> &str {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = if after_number.len() < line.len() {
        after_number.strip_prefix(['.', ')'])
    } else {
        line.strip_prefix(['•', '◦', '▪', '‣', '●'])
    };
    rest.filter(|rest| rest.starts_with(char::is_whitespace))
        .map_or(line, str::trim_start)
}

/// As [`without_bullet`], and also without the `-` or `*` of Markdown, which cannot be a face here.
pub fn without_list_mark(line: &str) -> &str {
    let rest = line.strip_prefix("- ").or_else(|| line.strip_prefix("* "));
    rest.map_or_else(|| without_bullet(line), str::trim_start)
}

/// A line without a comment that follows its number.
pub fn without_remark(line: &str) -> &str {
    if !line.as_bytes().contains(&b'#') {
        return line;
    }
    let Some((before, remark)) = line.rsplit_once(" # ") else {
        return line;
    };

    let ends_number = |c: char| c.is_ascii_digit() || c == '%';
    let is_remark =
        before.trim_end().ends_with(ends_number) && !remark.contains([',', ';', '\t', '=']);
    if is_remark { before } else { line }
}
