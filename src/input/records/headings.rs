//! What the usual headings of a table's columns mean.

use crate::input::lines::{is_among, is_digits};

/// Whether a cell is one of some headings, in any case, perhaps as a plural or with `(%)` or `:`.
pub fn is_headed(headings: &str, cell: &str) -> bool {
    let cell = cell.trim_end_matches([' ', '(', '%', ')', ':']);
    let cell = cell.to_lowercase();
    let singular = cell.strip_suffix('s').unwrap_or(&cell);
    is_among(headings, &cell) || is_among(headings, singular)
}

/// Whether the last word of a heading is one of these, as that of `drop_rate` may be.
fn ends_as(headings: &str, cell: &str) -> bool {
    let cell = cell.trim_end_matches([' ', '(', '%', ')', ':']);
    is_headed(
        headings,
        cell.rsplit([' ', '_', '.']).next().unwrap_or(cell),
    )
}

/// Whether a cell is one of the words that head even a list of one column.
pub fn is_heading(cell: &str) -> bool {
    const HEADINGS: &str = "name item piece letter card word block face tile pick result value \
        weight chance count copies probability frequency percent rate odds amount quantity share \
        queue sequence student player roll x";
    is_headed(HEADINGS, cell)
}

/// Whether a heading is that of a column that only numbers the rows, as those of pandas and R do.
pub fn heads_index(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    cell.is_empty() || cell == "unnamed: 0" || is_among("# index id rank no no. row x ...1", &cell)
}

/// Whether a heading is that of when each row of a log happened.
pub fn heads_times(cell: &str) -> bool {
    const TIMES: &str = "time timestamp date datetime when ts at";
    ends_as(TIMES, cell) || is_headed("createdat frame turn t position draw pull", cell)
}

/// Whether a heading is that of the things that a table is about.
pub fn heads_names(cell: &str) -> bool {
    const NAMES: &str = "name item card cardname piece letter word result outcome label title \
        drop loot prize reward encounter student player";
    is_headed(NAMES, &cell.replace([' ', '_'], "")) || cell.to_lowercase().ends_with("_name")
}

/// Whether a heading is that of the copies of each card or item.
pub fn heads_copies(cell: &str) -> bool {
    ends_as(
        "count copies quantity qty amount anzahl menge cantidad quantité",
        cell,
    )
}

/// Whether a heading is that of how often each item came.
pub fn heads_counts(cell: &str) -> bool {
    const COUNTS: &str = "count n freq frequency frequencies times observed occurrence tally total \
        hit drop seen quantity qty amount copies";
    is_headed(COUNTS, cell) || cell.to_lowercase().ends_with("count")
}

/// Whether a heading is that of weights, of chances or of copies.
pub fn heads_amounts(cell: &str) -> bool {
    const AMOUNTS: &str = "weight chance probability prob frequency percent percentage rate odds \
        share gewicht poids peso вес шанс";
    ends_as(AMOUNTS, cell) || is_headed("w p", cell) || heads_copies(cell)
}

pub fn heads_chances(cell: &str) -> bool {
    ends_as("chance probability prob rate", cell)
}

/// Whether a heading says that 5 below it means 5%.
pub fn heads_percentages(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    let mut words = cell.split(|c: char| !c.is_alphabetic());
    cell.contains('%') || words.any(|word| is_among("percent percentage pct", word))
}

/// Whether a heading says that 512 below it means 1 in 512.
pub fn heads_reciprocals(cell: &str) -> bool {
    let cell = cell.to_lowercase();
    let words: Vec<&str> = cell.split([' ', '_', '-', '(', ')', '.', '…']).collect();
    let is_unknown = |word: &&str| matches!(*word, "" | "x" | "n" | "?");
    let is_one_in = |pair: &[&str]| matches!(pair, ["1" | "one", "in"]);
    let one_in = words.windows(2).position(is_one_in);
    one_in.is_some_and(|place| words[place + 2..].iter().all(is_unknown))
}

/// Whether a heading is one that only a deck builder's export has.
pub fn heads_printings(cell: &str) -> bool {
    const PRINTINGS: &str = "edition set setcode setname editioncode collectornumber collector# \
        cardnumber printing foil";
    is_headed(PRINTINGS, &cell.replace([' ', '_'], ""))
}

/// Whether a cell is any word that usually heads a column of a table.
pub fn is_usual(cell: &str) -> bool {
    const KINDS: &str = "type kind category class group rarity tier color colour country state \
        city county region province district area team product species language nom nombre nome";
    let names_dice = |word: &str| {
        let sides = word
            .trim_start_matches(char::is_numeric)
            .strip_prefix(['d', 'D', 'w', 'W']);
        sides.is_some_and(|sides| sides == "%" || is_digits(sides))
    };
    let heads = [
        is_heading,
        heads_names,
        heads_amounts,
        heads_counts,
        heads_times,
    ];
    heads.iter().any(|heads| heads(cell))
        || is_headed(KINDS, cell)
        || cell.split([' ', '(', ')', '+', ';']).any(names_dice)
}
