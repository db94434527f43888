//! What all readers know about lines and cells.

use super::origin::Origin;
use crate::base::text;

/// Whether a trimmed line is neither blank, a comment nor a Markdown fence.
pub fn is_content(line: &str) -> bool {
    !line.is_empty() && !line.starts_with('#') && !is_fence(line)
}

pub fn is_fence(line: &str) -> bool {
    line.starts_with("```") || line.starts_with("~~~")
}

/// Whether a line is the rule under the header of a Markdown table.
pub fn is_table_rule(line: &str) -> bool {
    line.contains('|') && line.contains('-') && line.chars().all(|c| "|-:+ ".contains(c))
}

/// Whether a trimmed line that is skipped as a comment may have been meant as data, as `#1 DAD`.
pub fn is_doubtful_comment(line: &str) -> bool {
    let is_usual = |next: char| next.is_whitespace() || "#!,;|".contains(next);
    let rest = line.strip_prefix('#').unwrap_or_default();
    !rest.is_empty() && !rest.starts_with(is_usual)
}

/// The most such lines of a file that get a warning.
pub const MOST_COMMENTS: usize = 5;

/// The warning for such a line.
pub fn comment_warning(origin: Origin, line: usize, comment: &str) -> String {
    let comment = text::excerpt(comment);
    let remark = format!("`{comment}` is skipped as a comment; to keep it, put it in quotes");
    origin.remark(line, remark)
}

/// Whether a cell is what a spreadsheet writes for a formula that failed. It is not a comment.
pub fn is_formula_error(cell: &str) -> bool {
    is_among("#DIV/0! #VALUE! #REF! #N/A #NUM! #NAME? #ERROR!", cell)
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a word is one of some that are parted by spaces.
pub fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// Whether a cell is one of some headings, in any case, perhaps as a plural or with `(%)` or `:`.
pub fn is_headed(headings: &str, cell: &str) -> bool {
    let cell = cell.trim_end_matches([' ', '(', '%', ')', ':']);
    let cell = cell.to_lowercase();
    let singular = cell.strip_suffix('s').unwrap_or(&cell);
    is_among(headings, &cell) || is_among(headings, singular)
}

/// Whether a cell is one of the words that usually head a column.
pub fn is_heading(cell: &str) -> bool {
    const HEADINGS: &str = "name item piece letter card word block face tile pick result value \
        weight chance count copies probability frequency percent rate odds amount quantity share \
        queue sequence student player roll x";
    is_headed(HEADINGS, cell)
}

/// Whether a heading is that of a column that only numbers the rows, as those of pandas and R do.
pub fn is_index_heading(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    cell.is_empty() || cell == "unnamed: 0" || is_among("# index id rank no no. row x ...1", &cell)
}

/// What is between the double quotes round a cell, if it has them.
pub fn inside_quotes(cell: &str) -> Option<&str> {
    cell.strip_prefix('"')?.strip_suffix('"')
}

/// The index of the thing, among `count`, that a number from 1 selects.
pub fn numbered(wanted: &str, count: usize) -> Option<usize> {
    let index = wanted.parse::<usize>().ok()?.checked_sub(1)?;
    (index < count).then_some(index)
}

/// The index of the name that is wanted, in any case or by its number from 1.
pub fn named_or_numbered(wanted: &str, names: &[impl AsRef<str>]) -> Option<usize> {
    let is_wanted = |name: &_| text::folded(AsRef::as_ref(name)) == text::folded(wanted);
    let by_name = names.iter().position(is_wanted);
    by_name.or_else(|| numbered(wanted, names.len()))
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

/// The delimiter that a first line such as Excel's `sep=;` declares.
pub fn declared_delimiter(text: &str) -> Option<u8> {
    let text = text.trim_start_matches('"');
    let (label, rest) = text.split_at_checked("sep=".len())?;
    let delimiter = rest.bytes().next()?;
    let can_part_cells = matches!(delimiter, b'\t' | b' ') || delimiter.is_ascii_punctuation();
    let is_declared = label.eq_ignore_ascii_case("sep=") && can_part_cells && delimiter != b'-';
    is_declared.then_some(delimiter)
}

/// A reader of delimited rows of any lengths, with no header.
pub fn delimited<R: std::io::Read>(reader: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(reader)
}
