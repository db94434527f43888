//! Pools as lists and as tables.

use super::sample::{all_read_as, pool};

#[test]
fn every_usual_form_reads_the_same() {
    let forms = [
        "AAB",
        "A, A, B",
        "A\nB\nA\n",
        "A=2\nB\n",
        "item,copies\nA,2\nB,1\n",
        ",name\n0,A\n1,A\n2,B\n",
        r#"["A", "A", "B"]"#,
        "      2 A\n      1 B\n",
        "item,cost,copies\nA,5,2\nB,7,1\n",
        "- A\n- B\n- A\n",
        "1. A\n2. B\n3. A\n",
    ];
    all_read_as("A=2 B=1", |form| pool(form, ""), &forms);
}

#[test]
fn names_may_have_numbers_and_commas_in_them() {
    pool("Room 1\nRoom 2\n", "").has_items("Room 1=1 Room 2=1");
    pool("Apollo 13\nAlien\nUp\n", "").has_items("Apollo 13=1 Alien=1 Up=1");
    pool("Ann, the Bold\nBob\n", "").has_items("Ann, the Bold=1 Bob=1");
}

#[test]
fn a_table_with_a_number_missing_is_no_list() {
    let file = "Sword 5\nShield 3\nBow\nAxe 2\nNet\n";
    pool(file, "").fails_with(&["f.csv:3", "`Bow`", "--format list"]);
    pool(file, "--format list").has_items("Sword 5=1 Shield 3=1 Bow=1 Axe 2=1 Net=1");
    pool("Sword=3 copies\nShield=2 copies\n", "").fails_with(&["f.csv:1"]);
}

#[test]
fn only_a_heading_that_is_no_likely_item_is_passed_over() {
    pool("Name\nGem\nCoin", "").has_items("Gem=1 Coin=1");
    pool("Card\nGem\nCoin", "").fails_with(&["f.csv:1", "--header no"]);
    pool("Schatz\nGem\nCoin", "--header yes").has_items("Gem=1 Coin=1");
}

#[test]
fn a_name_that_may_be_a_comment_is_an_error() {
    pool("#1 fan\nAnn\n", "").fails_with(&["f.csv:1", "comment"]);
    pool("#1 fan\nAnn\n", "--take 1").has_items("#1 fan=1 Ann=1");
    pool("\"#1 fan\"\nAnn\n", "").has_items("#1 fan=1 Ann=1");
}

#[test]
fn copies_are_whole() {
    pool("a,1.5\nb,2\n", "").fails_with(&["f.csv:1", "whole number", "`weights`"]);
}

#[test]
fn one_line_that_could_be_an_entry_or_a_list_is_a_question() {
    pool("4 Ember Fox", "").fails_with(&["--format deck", "--format list"]);
    pool("J Q K 10", "").has_items("J=1 Q=1 K=1 10=1");
    pool("Sword 5", "").has_items("Sword=5");
}
