//! The forms that a table may be in, and which of them have the best claim to a text.

mod claim;
mod delimited;
pub mod list;
pub mod nested;
mod pairs;
mod rolls;
mod spaced;

use std::cmp::Ordering;

use super::amount::is_number;
use super::deck::listing::DeckStyle;
use super::{TableFormat, TablePurpose, TableReading, TableRequest, deck};
use crate::base::error::Result;
use crate::input::Passage;
use crate::input::records::delimited::declared;
use claim::{Evidence, FormClaim, has_delimited_header, has_stray_delimiter};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineForm {
    Delimited(u8),
    Pairs(&'static str),
    Columns,
    NamesFirst,
    Deck,
    Rolls,
    List,
}

/// Every form that has numbers.
const TABLES: [LineForm; 11] = [
    LineForm::Delimited(b','),
    LineForm::Delimited(b'\t'),
    LineForm::Delimited(b';'),
    LineForm::Delimited(b'|'),
    LineForm::Pairs("="),
    LineForm::Pairs(": "),
    LineForm::Pairs(":"),
    LineForm::Rolls,
    LineForm::Deck,
    LineForm::Columns,
    LineForm::NamesFirst,
];

impl LineForm {
    /// The forms that account for the most lines at the start of a text, with the best evidence.
    pub fn leaders(passage: Passage, request: TableRequest) -> Vec<LineForm> {
        let sample = passage.sample();
        let format = request.options.format;
        let declared = declared(passage.text).map(LineForm::Delimited);
        if format == Some(TableFormat::List) {
            return vec![LineForm::List];
        }
        if declared.is_some() {
            return declared.into_iter().collect();
        }

        // Rolls may stand in a table of any form.
        let is_allowed = |form: &LineForm| match format {
            Some(TableFormat::Rolls) => !matches!(form, LineForm::Deck | LineForm::NamesFirst),
            Some(format) => form.format() == format,
            None => true,
        };
        let allowed = TABLES.into_iter().filter(is_allowed);
        let claims: Vec<_> = allowed
            .clone()
            .filter_map(|form| Some((form, form.claim(sample, request)?)))
            .collect();
        let best = claims.iter().map(|&(_, claim)| claim).max();
        let leading = claims.iter().filter(|&&(_, claim)| Some(claim) == best);
        let mut leaders: Vec<LineForm> = leading.map(|&(form, _)| form).collect();

        // Where the user names a form or a column, its reader says best what is wrong.
        let names_columns =
            request.options.columns().next().is_some() || !request.file.options.only.is_empty();
        let may_be_list =
            request.purpose == TablePurpose::Pool && format.is_none() && !names_columns;
        if may_be_list {
            match list_against(leaders.first().copied().zip(best), sample) {
                Ordering::Greater => leaders = vec![LineForm::List],
                Ordering::Equal => leaders.push(LineForm::List),
                Ordering::Less => {}
            }
        } else if leaders.is_empty() && format == Some(TableFormat::Rolls) {
            leaders.push(LineForm::Rolls);
        } else if leaders.is_empty() && (format.is_some() || names_columns) {
            leaders.extend(allowed.take(1));
        }
        leaders
    }

    /// What `--format` calls it.
    pub fn format(self) -> TableFormat {
        match self {
            LineForm::Delimited(b'\t') => TableFormat::Tsv,
            LineForm::Delimited(b'|') => TableFormat::Markdown,
            LineForm::Delimited(_) => TableFormat::Csv,
            LineForm::Pairs(_) => TableFormat::Pairs,
            LineForm::Columns => TableFormat::Columns,
            LineForm::NamesFirst => TableFormat::Spaced,
            LineForm::Deck => TableFormat::Deck,
            LineForm::Rolls => TableFormat::Rolls,
            LineForm::List => TableFormat::List,
        }
    }

    pub fn has_no_columns(self) -> bool {
        matches!(self, LineForm::Pairs(_) | LineForm::Deck | LineForm::List)
    }

    fn claim(self, sample: Passage, request: TableRequest) -> Option<FormClaim> {
        match self {
            LineForm::Delimited(delimiter) => delimited::claim(sample, delimiter),
            LineForm::Pairs(mark) => pairs::claim(sample, mark, request),
            LineForm::Columns => spaced::claim_columns(sample, request),
            LineForm::NamesFirst => spaced::claim_names_first(sample, request),
            LineForm::Deck => deck_claim(sample),
            LineForm::Rolls => rolls::claim(sample, request),
            LineForm::List => None,
        }
    }

    pub fn read(self, passage: Passage, request: TableRequest) -> Result<TableReading> {
        match self {
            LineForm::Delimited(delimiter) => delimited::read(passage, delimiter, request),
            LineForm::Pairs(mark) => pairs::read(passage, mark, request),
            LineForm::Columns => spaced::read_columns(passage, request),
            LineForm::NamesFirst => spaced::read_names_first(passage, request),
            LineForm::Deck => deck::listing::read(passage, request),
            LineForm::Rolls => rolls::read(passage, request),
            LineForm::List => list::read(passage, request),
        }
    }
}

fn deck_claim(sample: Passage) -> Option<FormClaim> {
    let style = DeckStyle::of(sample);

    // In `2x Land,5` the count has a cell of its own, and `2x` is part of a name.
    let has_number_cell = |(_, text): (usize, &str)| {
        let mut cells = text.split(',').map(str::trim);
        text.contains(',') && cells.any(is_number)
    };
    if style.has_times && sample.content().all(has_number_cell) {
        return None;
    }
    if style.is_marked() {
        return FormClaim::of_lines(style.lines, Evidence::Marks);
    }

    // `7 Wonders, 5` has a better number than its first.
    let is_delimited = |name: &str| {
        let last = name.rsplit_once([',', ':']).map(|(_, last)| last.trim());
        let ends_in_number = last.is_some_and(is_number);
        ends_in_number || has_stray_delimiter(name.trim_end_matches([',', ';']))
    };
    let after_counts = sample.content().filter_map(|it| it.1.split_once(' '));
    let delimited = after_counts.filter(|(_, name)| is_delimited(name)).count();
    if 2 * delimited > style.lines || has_delimited_header(sample) {
        return None;
    }
    FormClaim::of_lines(style.lines, Evidence::Ordinary)
}

/// How a plain list of names, some of which have numbers in them, fares against the best table.
fn list_against(best: Option<(LineForm, FormClaim)>, sample: Passage) -> Ordering {
    let texts: Vec<&str> = sample.content().map(|(_, text)| text).collect();
    let wins_if = |condition| {
        if condition {
            Ordering::Greater
        } else {
            Ordering::Less
        }
    };
    let is_mostly_plain = 2 * list::plain_lines(sample) > texts.len();
    let Some((form, claim)) = best else {
        return wins_if(is_mostly_plain);
    };

    match (form, &texts[..]) {
        (LineForm::Delimited(delimiter), _) => {
            let cells = |text: &&str| {
                let cells = text.split(char::from(delimiter));
                cells.filter(|cell| !cell.trim().is_empty()).count()
            };
            match texts.iter().map(cells).max() {
                Some(widest) if texts.len() == 1 => wins_if(claim.lines == 0 || widest > 2),
                widest => wins_if(widest == Some(1)),
            }
        }
        (LineForm::Pairs(_), _) => wins_if(claim.lines == 0 && is_mostly_plain),
        _ if claim.evidence == Evidence::Marks => Ordering::Less,
        (_, [only]) => list_against_one_entry(only),
        (LineForm::NamesFirst, _) if spaced::lines_sharing_a_name(sample) > 0 => {
            texts.len().cmp(&(2 * claim.lines)).max(Ordering::Equal)
        }
        (LineForm::Columns | LineForm::Rolls, _) => wins_if(texts.len() > 2 * claim.lines),
        _ => texts.len().cmp(&(2 * claim.lines)),
    }
}

/// `Sword 5` is one entry, and `J Q K 10` a list, but `4 Ember Fox` could be either.
fn list_against_one_entry(line: &str) -> Ordering {
    let words = line.split_whitespace();
    let short_words = words.clone().filter(|it| it.len() == 1 || is_number(it));
    if words.count() <= 2 {
        Ordering::Less
    } else if short_words.count() > 1 || line.contains(',') {
        Ordering::Greater
    } else {
        Ordering::Equal
    }
}
