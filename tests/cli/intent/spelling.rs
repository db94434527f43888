//! Blocks are the ones that were meant, and are printed so.

use crate::harness::{Desk, column, json, script};

#[test]
fn commas_part_the_words_of_a_design() {
    assert_eq!(
        column(&json("design Anna,Ben,Clara")["words"], "/word"),
        ["Anna", "Ben", "Clara"]
    );
    assert_eq!(column(&json("design \"A,B\"")["words"], "/word"), ["A,B"]);
}

#[test]
fn a_near_miss_of_a_set_offers_the_set_and_the_block() {
    script("blocks bogle").fails_with(&["`blocks boggle`", "`blocks b:o:g:l:e`"]);
}

#[test]
fn a_flip_to_several_letters_takes_a_block_for_each() {
    for (blocks, word, is_spelled) in [
        ("S T R A S S E", "Straße", true),
        ("S T R A S E", "Straße", false),
        ("S T R A ß E", "Strasse", true),
        ("S S ?", "ßß", true),
    ] {
        let verdict = json(&format!("blocks {blocks} --flip ß/SS; spell {word}"));
        assert_eq!(verdict["ok"], is_spelled, "{blocks}");
    }
    let odds = json("blocks --flip ß/SS; pool SSAX; odds spells(\"Aß\") within 3");
    assert_eq!(odds["chance"]["exact"], "1/4");
}

/// What is said of a design's sheet, and the texts on it.
fn printed(design: &str) -> (String, Vec<String>) {
    let desk = Desk::new();
    let said = desk
        .script(&format!("design {design} --out c.svg"))
        .text()
        .to_owned();
    let svg = desk.read("c.svg");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts = document.descendants().filter(|node| node.is_text());
    (
        said,
        texts
            .map(|node| node.text().unwrap().trim().to_owned())
            .collect(),
    )
}

#[test]
fn a_letter_is_printed_in_the_case_that_flips() {
    let (_, texts) = printed("jan jun --flip n/u");
    let has = |letter: &str| texts.iter().any(|text| text == letter);
    assert!(
        has("J") && (has("n") || has("u")) && !has("N") && !has("U"),
        "{texts:?}"
    );
}

#[test]
fn cubes_with_few_letters_are_still_cubes() {
    let (said, texts) = printed("MIA EVA AVA");
    assert!(said.contains("3 cubes to fold, on 3 pages"), "{said}");
    assert!(texts.iter().all(|text| !text.contains("labels")));
}

#[test]
fn a_printout_names_the_words_that_were_left_out() {
    let (said, _) = printed("ANNA BEN CLARA --max 3");
    assert!(
        said.contains("3 cubes") && said.contains("Left out: ANNA and CLARA"),
        "{said}"
    );
}
