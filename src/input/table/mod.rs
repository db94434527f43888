//! Tables of names and numbers: the weights of a table, the copies of a pool, or counts.
//!
//! Each form has a recognizer. The form that accounts for the most lines must fit the whole file,
//! and no rival that does as well may read it differently. Most forms only cut their text into a
//! grid, whose header and columns are then found in one way. Whatever is truly ambiguous is an
//! error that names the option that settles it.

mod amount;
mod columns;
mod counts;
mod deck;
mod dice;
mod forms;
mod marks;
mod reading;
mod recognize;
mod sections;
mod tabulate;
mod totals;

use super::records::{FileContext, Grid, Headed, Header, Row};
use crate::base::error::Result;
use crate::base::number::parse::DecimalMark;
use dice::Faces;
use marks::MarkCustom;
use tabulate::Cut;

pub use amount::TableAmount;
pub use counts::{lists_counts, read_counts};
pub use reading::{Repeats, TableEntry, TableReading};
pub use recognize::read;

#[derive(Clone, Copy)]
pub struct TableRequest<'a> {
    pub purpose: TablePurpose,
    pub options: TableOptions<'a>,
    pub file: FileContext<'a>,
}

impl TableRequest<'_> {
    fn is_pool(self) -> bool {
        self.purpose == TablePurpose::Pool
    }

    fn poll(self) -> Result<()> {
        self.file.host.poll()
    }
}

/// What a table's numbers are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TablePurpose {
    /// Copies, so a name may come without a number, or more than once.
    Pool,
    Weights,
    /// How often each item came.
    Counts,
}

impl TablePurpose {
    pub fn request<'a>(self, options: TableOptions<'a>, file: FileContext<'a>) -> TableRequest<'a> {
        TableRequest {
            purpose: self,
            options,
            file,
        }
    }

    pub fn noun(self) -> &'static str {
        match self {
            TablePurpose::Pool => "copies",
            TablePurpose::Weights => "weights",
            TablePurpose::Counts => "counts",
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct TableOptions<'a> {
    pub format: Option<TableFormat>,

    /// The heading, or the number from 1, of the column of numbers.
    pub column: Option<&'a str>,
    /// Likewise for the names.
    pub names: Option<&'a str>,
    /// Likewise for the group that each item is in.
    pub groups: Option<&'a str>,
    pub decimal: Option<DecimalMark>,
    /// One part of a file that has several, by name or from 1.
    pub section: Option<&'a str>,
    /// The keys that lead to the table in JSON, YAML or TOML.
    pub path: Option<&'a str>,
    /// Whether 512 means 1 in 512.
    pub is_one_in: bool,
    /// Whether the headings Item and Weight say which columns to read, as in a loot table.
    pub is_loot: bool,
}

impl<'a> TableOptions<'a> {
    /// The columns that the user has named.
    pub fn columns(self) -> impl Iterator<Item = &'a str> {
        let numbers = self.column.filter(|_| !self.ignores_numbers());
        [numbers, self.names, self.groups].into_iter().flatten()
    }

    /// The one section that the user has asked for.
    fn lone_section(self) -> Option<&'a str> {
        self.section.filter(|_| !self.takes_all_sections())
    }

    /// Whether each row is one copy, whatever numbers it has.
    fn ignores_numbers(self) -> bool {
        self.column == Some("none")
    }

    /// Whether the user has asked for every part of a file together.
    fn takes_all_sections(self) -> bool {
        self.section == Some("all")
    }
}

/// The forms that a user can ask for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    /// Commas or semicolons.
    Csv,
    Tsv,
    Markdown,
    /// `name=number` or `name: number`.
    Pairs,
    /// A name, a space and a number.
    Spaced,
    /// Columns that are lined up with spaces.
    Columns,
    /// A count and then a name.
    Deck,
    /// The faces of a die, and what each gives.
    Rolls,
    /// Names alone.
    List,
    Json,
    Yaml,
    Toml,
}

impl TableFormat {
    pub const NAMES: [&str; 12] = [
        "csv", "tsv", "markdown", "pairs", "spaced", "columns", "deck", "rolls", "list", "json",
        "yaml", "toml",
    ];
    /// In the order of [`NAMES`](Self::NAMES).
    pub const ALL: [TableFormat; 12] = {
        use TableFormat::*;
        [
            Csv, Tsv, Markdown, Pairs, Spaced, Columns, Deck, Rolls, List, Json, Yaml, Toml,
        ]
    };

    pub fn name(self) -> &'static str {
        TableFormat::NAMES[self as usize]
    }
}
