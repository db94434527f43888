//! The forms that a table may be in, and which of them have the best claim to a text.

mod claim;

pub mod list;
pub mod nested;
mod pairs;
mod rivals;
mod rolls;
mod shapes;
mod spaced;

use std::cmp::Ordering;

use itertools::Itertools;

use super::amount::is_number;
use super::deck::listing::DeckStyle;
use super::tabulate::is_data;
use super::{Cut, Grid, Headed, MarkCustom, TableFormat, TableReading, TableRequest, deck, dice};
use crate::base::error::Result;
use crate::input::Passage;
use crate::input::lines::is_table_rule;
use crate::input::records::delimited::{self, declared};
use claim::{Evidence, FormClaim, has_delimited_header, has_stray_delimiter};

pub use rivals::read;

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
        if format == Some(TableFormat::List) {
            return vec![LineForm::List];
        } else if let Some(delimiter) = declared(passage.text) {
            return vec![LineForm::Delimited(delimiter)];
        }

        // Rolls may stand in a table of any form.
        let is_allowed = |form: &LineForm| match format {
            Some(TableFormat::Rolls) => !matches!(form, LineForm::Deck | LineForm::NamesFirst),
            Some(format) => form.format() == format,
            None => true,
        };
        let allowed = TABLES.into_iter().filter(is_allowed);
        let claim = |form: LineForm| Some((form, form.claim(sample, request)?));
        let claims = allowed.clone().filter_map(claim).max_set_by_key(|it| it.1);
        let mut leaders = claims.iter().map(|&(form, _)| form).collect_vec();

        // Where the user names a form or a column, its reader says best what is wrong.
        let names_columns =
            request.options.columns().next().is_some() || !request.file.options.only.is_empty();
        if request.is_pool() && format.is_none() && !names_columns {
            match list_against(claims.first().copied(), sample) {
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

    fn claim(self, sample: Passage, request: TableRequest) -> Option<FormClaim> {
        match self {
            LineForm::Delimited(delimiter) => {
                let grid = dice::with_dice_joined(delimited::split_sample(sample, delimiter));
                let evidence = match delimiter {
                    b',' => Evidence::Ordinary,
                    _ => Evidence::Delimiter,
                };
                FormClaim::of_marked(&grid, evidence)
            }
            LineForm::Pairs(mark) => pairs::claim(sample, mark, request),
            LineForm::Columns => spaced::claim_columns(sample, request),
            LineForm::NamesFirst => spaced::claim_names_first(sample, request),
            LineForm::Deck => deck_claim(sample),
            LineForm::Rolls => rolls::claim(sample, request),
            LineForm::List => None,
        }
    }

    fn read(self, passage: Passage, mut request: TableRequest) -> Result<TableReading> {
        let cut = match self {
            LineForm::Deck => return deck::listing::read(passage, request),
            LineForm::List => return list::read(passage, request),
            LineForm::Delimited(delimiter) => cut_delimited(passage, delimiter, request),
            LineForm::Pairs(mark) => pairs::cut(passage, mark, request),
            LineForm::Columns => spaced::cut_columns(passage, request),
            LineForm::NamesFirst => spaced::cut_names_first(passage, request),
            LineForm::Rolls => {
                request.options.format = Some(TableFormat::Rolls);
                rolls::cut(passage, request)
            }
        };
        cut?.tabulate(request)
    }
}

fn cut_delimited(passage: Passage, delimiter: u8, request: TableRequest) -> Result<Cut> {
    let mut grid = Grid::default();
    delimited::split(passage, delimiter, &mut grid, request.file.host)?;

    let (form, custom) = match delimiter {
        b',' => ("CSV", MarkCustom::Point),
        b';' => ("CSV with semicolons", MarkCustom::Either),
        b'\t' => ("TSV", MarkCustom::Unknown),
        b'|' => ("a Markdown table", MarkCustom::Unknown),
        _ => ("delimited text", MarkCustom::Unknown),
    };
    let second = passage.content().nth(1).unwrap_or_default().1;
    let has_header = is_table_rule(second) && !grid.rows().take(1).any(is_data);
    Ok(Cut {
        custom,
        header: has_header.then_some(Headed::Yes),
        ..Cut::new(dice::with_dice_joined(grid), form)
    })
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
    let texts = sample.content().map(|(_, text)| text).collect_vec();
    let is_mostly_plain = 2 * texts.iter().filter(|it| list::is_plain(it)).count() > texts.len();
    let against_half = |claim: FormClaim| texts.len().cmp(&(2 * claim.lines));

    let wins = match (best, &texts[..]) {
        (None, _) => is_mostly_plain,
        (Some((LineForm::Pairs(_), claim)), _) => claim.lines == 0 && is_mostly_plain,
        (Some((LineForm::Delimited(delimiter), claim)), _) => {
            let cells =
                |text| str::split(text, char::from(delimiter)).filter(|it| !it.trim().is_empty());
            match texts.iter().map(|text| cells(text).count()).max() {
                Some(widest) if texts.len() == 1 => claim.lines == 0 || widest > 2,
                widest => widest == Some(1),
            }
        }
        (Some((_, claim)), _) if claim.evidence == Evidence::Marks => false,
        // `Sword 5` is one entry, and `J Q K 10` a list, but `4 Ember Fox` could be either.
        (_, [only]) => {
            let words = only.split_whitespace();
            let short_words = words.clone().filter(|it| it.len() == 1 || is_number(it));
            match words.count() {
                ..=2 => false,
                _ if short_words.count() > 1 || only.contains(',') => true,
                _ => return Ordering::Equal,
            }
        }
        (Some((LineForm::Columns | LineForm::Rolls, claim)), _) => against_half(claim).is_gt(),
        (Some((LineForm::NamesFirst, claim)), _) if spaced::lines_sharing_a_name(sample) > 0 => {
            return against_half(claim).max(Ordering::Equal);
        }
        (Some((_, claim)), _) => return against_half(claim),
    };
    if wins {
        Ordering::Greater
    } else {
        Ordering::Less
    }
}
