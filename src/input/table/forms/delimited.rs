//! CSV and its kin: cells parted by commas, semicolons, tabs or the bars of Markdown.

use super::claim::{Evidence, FormClaim};
use crate::base::error::Result;
use crate::input::Passage;
use crate::input::lines::is_table_rule;
use crate::input::records::delimited::{Splitter, split_sample};
use crate::input::table::tabulate::is_data;
use crate::input::table::{Cut, Grid, Headed, MarkCustom, TableReading, TableRequest, dice};

pub fn claim(sample: Passage, delimiter: u8) -> Option<FormClaim> {
    let evidence = match delimiter {
        b',' => Evidence::Ordinary,
        _ => Evidence::Delimiter,
    };
    FormClaim::of_marked(
        &dice::with_dice_joined(split_sample(sample, delimiter)),
        evidence,
    )
}

pub fn read(passage: Passage, delimiter: u8, request: TableRequest) -> Result<TableReading> {
    let mut grid = Grid::default();
    let mut splitter = Splitter::new(delimiter, request.file.origin);
    for (line, text) in passage.lines() {
        request.file.watch.poll()?;
        splitter.push(line, text, &mut grid)?;
    }
    splitter.finish()?;

    let (form, custom) = match delimiter {
        b',' => ("CSV", MarkCustom::Point),
        b';' => ("CSV with semicolons", MarkCustom::Either),
        b'\t' => ("TSV", MarkCustom::Unknown),
        b'|' => ("a Markdown table", MarkCustom::Unknown),
        _ => ("delimited text", MarkCustom::Unknown),
    };
    let has_rule = passage
        .content()
        .nth(1)
        .is_some_and(|(_, text)| is_table_rule(text));
    let has_header = has_rule && !grid.rows().take(1).any(is_data);
    let cut = Cut::new(dice::with_dice_joined(grid), form, custom, request);
    if has_header {
        cut.headed(Headed::Yes)
    } else {
        cut
    }
    .tabulate(request)
}
