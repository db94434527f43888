//! Workbooks.

use std::io::{Cursor, Write};

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};
use serde_json::json;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::sample::{pool, weights, with_file};
use crate::harness::Desk;

/// A sheet whose rows are parted by line ends, and whose cells by commas.
fn sheet(name: &str, rows: &str) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.set_name(name).unwrap();
    for (row, cells) in (0..).zip(rows.lines()) {
        for (column, cell) in (0..).zip(cells.split(',')) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    sheet
}

pub fn xlsx(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut workbook = Workbook::new();
    for sheet in sheets {
        workbook.push_worksheet(sheet);
    }
    workbook.save_to_buffer().unwrap()
}

fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(contents.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet>
           <table:table table:name="Loot">{rows}</table:table>
           </office:spreadsheet></office:body></office:document-content>"#
    );
    archive(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest/>"),
        ("content.xml", &content),
    ])
}

fn ods_row(name: &str, weight: f64) -> String {
    format!(
        "<table:table-row>\
         <table:table-cell office:value-type=\"string\"><text:p>{name}</text:p></table:table-cell>\
         <table:table-cell office:value-type=\"float\" office:value=\"{weight}\"/>\
         <table:table-cell table:number-columns-repeated=\"16000\"/></table:table-row>"
    )
}

#[test]
fn every_kind_of_workbook_reads_the_same() {
    let mut loot = sheet("Loot", "Item,Weight\nÉpée,0.1\n,0.9");
    loot.write(2, 0, "Shield, tall").unwrap();
    let books = [
        xlsx([loot]),
        include_bytes!("../../data/inputs/loot.xls").to_vec(),
        ods(&(ods_row("Épée", 0.1) + &ods_row("Shield, tall", 0.9))),
    ];
    for book in books {
        weights(book, "").has_items("Épée=1/10 Shield, tall=9/10");
    }
}

#[test]
fn every_reader_takes_a_workbook() {
    let book = |rows| xlsx([sheet("Sheet1", rows)]);
    pool(book("4 Ember Fox\n20 Island"), "").has_items("Ember Fox=4 Island=20");

    let blocks = with_file(book("B,O\nX,K"), "blocks @f.csv; blocks");
    assert_eq!(blocks.json()["blocks"], json!([["B", "O"], ["X", "K"]]));
    let words = with_file(book("word\nbatch\nbutch"), "words @f.csv");
    assert_eq!(words.json()["words"], json!(["batch"]));
    let verdict = with_file(book("frame,piece\n10,T\n20,L\n30,T"), "verify @f.csv");
    assert_eq!(verdict.json()["position"], 3);
}

#[test]
fn a_workbook_may_be_piped() {
    let book = xlsx([sheet("Loot", "a,1\nb,3")]);
    Desk::new()
        .piped(&["weights", "@-", "--json"], book)
        .has_items("a=1/4 b=3/4");
}

#[test]
fn a_cell_is_the_number_that_it_shows() {
    let mut loot = sheet("Loot", "a\nb\nc");
    let percent = Format::new().set_num_format("0.0%");
    for (row, share) in (0..).zip([0.125, 0.1 + 0.2, 0.575]) {
        loot.write_with_format(row, 1, share, &percent).unwrap();
    }
    weights(xlsx([loot]), "").has_items("a=1/8 b=3/10 c=23/40");
}

#[test]
fn a_fraction_that_became_a_date_is_no_weight() {
    let mut loot = sheet("Loot", "a,0.5\n\nb");
    let date = ExcelDateTime::from_ymd(2024, 1, 3).unwrap();
    loot.write_with_format(2, 1, &date, &Format::new().set_num_format("m/d"))
        .unwrap();
    weights(xlsx([loot]), "").fails_with(&["f.csv:3", "2024-01-03"]);
}

#[test]
fn a_fraction_format_is_followed_only_where_it_is_exact() {
    let mut loot = sheet("Loot", "a\nb");
    for (row, number) in (0..).zip([4.0 / 3.0, 0.33]) {
        loot.write_with_format(row, 1, number, &Format::new().set_num_format("# ?/?"))
            .unwrap();
    }
    weights(xlsx([loot]), "").has_items("a=400/499 b=99/499");
}

#[test]
fn a_formula_may_come_to_zero() {
    let mut loot = sheet("Loot", "a\nb");
    loot.write(0, 1, Formula::new("1-1").set_result("0"))
        .unwrap();
    loot.write(1, 1, Formula::new("1+1").set_result("2"))
        .unwrap();
    weights(xlsx([loot]), "").has_items("a=0 b=1");
}

#[test]
fn one_of_several_sheets_must_be_chosen() {
    let book = xlsx([sheet("Easy", "a,1"), sheet("Boss drops", "b,1\nc,3")]);
    weights(&book, "").fails_with(&["Easy and", "Boss drops", "--sheet Easy"]);
    weights(&book, "--sheet 'boss drops'").has_items("b=1/4 c=3/4");
    weights(&book, "--sheet 1").has_items("a=1");
    weights(&book, "--sheet Eazy").fails_with(&["did you mean `Easy`"]);
    weights("a,1", "--sheet 1").fails_with(&["not a workbook"]);
}

#[test]
fn empty_and_hidden_sheets_are_passed_over() {
    let mut hidden = sheet("Lookups", "x,1");
    hidden.set_hidden(true);
    let book = xlsx([sheet("Sheet1", ""), sheet("Loot", "a,1\nb,3"), hidden]);
    weights(book, "").has_items("a=1/4 b=3/4");
}

#[test]
fn another_archive_is_named() {
    weights(archive(&[("word/document.xml", "<w/>")]), "").fails_with(&["not a workbook"]);
}

#[test]
fn an_archive_that_declares_too_much_is_refused() {
    let mut book = archive(&[("xl/workbook.xml", "<workbook/>")]);
    let directory = book
        .windows(4)
        .position(|bytes| bytes == b"PK\x01\x02")
        .unwrap();
    book[directory + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    weights(book, "").fails_with(&["256 MiB"]);
}

#[test]
fn a_sheet_cannot_span_without_end() {
    let mut corners = sheet("Loot", "a,1");
    corners.write(1_000_000, 16_000, "b").unwrap();
    let repeated = r#"<table:table-row table:number-rows-repeated="90000">
        <table:table-cell table:number-columns-repeated="1000" office:value="1"/>
        </table:table-row>"#;
    for book in [xlsx([corners]), ods(repeated)] {
        weights(book, "").fails_with(&["8,000,000 cells"]);
    }
}

#[test]
fn a_merged_cell_of_an_ods_sheet_is_in_every_row_that_it_covers() {
    let text = |text| {
        format!(
            "<table:table-cell office:value-type=\"string\"><text:p>{text}</text:p></table:table-cell>"
        )
    };
    let row = |first: &str, cells: [&str; 2]| {
        let cells = cells.map(|cell| text(cell.to_owned())).concat();
        format!("<table:table-row><table:table-cell/>{first}{cells}</table:table-row>")
    };
    let tier = |name: &str| text(name.to_owned());
    let merged = tier("Rare").replacen(' ', " table:number-rows-spanned=\"2\" ", 1);
    let rows = [
        "<table:table-row table:number-rows-repeated=\"2\"><table:table-cell/></table:table-row>"
            .to_owned(),
        row(&tier("Tier"), ["Item", "Weight"]),
        row(&merged, ["a", "1"]),
        row("<table:covered-table-cell/>", ["b", "3"]),
        row("<table:table-cell/>", ["c", "4"]),
    ];
    weights(ods(&rows.concat()), "--only Tier=Rare").has_items("a=1/4 b=3/4");
}

#[test]
fn a_sheet_may_have_a_title_empty_rows_and_several_tables() {
    let book = |rows| xlsx([sheet("Loot", rows)]);
    weights(book("Saved on Friday\n\nITEM,WEIGHT\na,1\n\nb,3"), "").has_items("a=1/4 b=3/4");
    weights(book("item,w\nc,1\n\nitem,w\na,1\nb,3"), "--section 2").has_items("a=1/4 b=3/4");
}
