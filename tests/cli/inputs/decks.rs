//! Deck lists, as their programs export them.

use super::sample::{all_read_as, pool, weights};

const MAIN: &str = "Ember Fox=4 Island=20";

#[test]
fn every_way_to_write_a_count_reads_the_same() {
    let forms = [
        "4 Ember Fox\n20 Island",
        "4x Ember Fox\n20x Island",
        "4 x Ember Fox\n20 × Island",
        "Ember Fox x4\nIsland x20",
        "Ember Fox (x4)\nIsland x 20",
        "- 4x Ember Fox\n- 20x Island",
        "4x\tEmber Fox\n20x\tIsland",
    ];
    all_read_as(MAIN, |form| pool(form, ""), &forms);
}

#[test]
fn a_printing_is_no_part_of_a_name_and_two_printings_add_up() {
    let forms = [
        "4 Ember Fox (ABC) 12\n20 Island (XYZ) 271",
        "4\u{a0}Ember\u{a0}Fox\u{a0}(ABC)\u{a0}12\n20 Island (XYZ) 271",
        "4 Ember Fox (ABC) 12\n15 Island (XYZ) 271\n5 Island (PLST) ABC-9",
        "4 Ember Fox (ABC) 12 *F* #Ramp\n20 Island (XYZ) 271a",
        "4x Ember Fox (abc) 12 [Creature]\n20x Island (xyz) 271 [Land] ^Have,#37d67a^",
        "[metadata]\nName=Foxes\n[Main]\n4 Ember Fox|ABC\n20 Island|XYZ|1",
        "Pokémon: 1\n4 Ember Fox ABC 12\n\nEnergy: 2\n12 Island XYZ 1\n8 Island XYZ 2\n\n\
         Total Cards: 24",
        "\"Count\",\"Tradelist Count\",\"Name\",\"Edition\",\"Collector Number\"\n\
         \"4\",\"0\",\"Ember Fox\",\"abc\",\"12\"\n\"15\",\"1\",\"Island\",\"xyz\",\"271\"\n\
         \"5\",\"0\",\"Island\",\"abc\",\"9\"",
    ];
    all_read_as(MAIN, |form| pool(form, ""), &forms);
}

#[test]
fn brackets_stay_in_the_names_of_a_plain_list() {
    pool("3 Potion (HP)\n2 Potion (MP)", "").has_items("Potion (HP)=3 Potion (MP)=2");
}

#[test]
fn headings_are_not_cards() {
    let forms = [
        "About\nName Foxes 2\n\nDeck\n4 Ember Fox\n20 Island",
        "// Creatures (4)\n4 Ember Fox\n\n// Lands (20)\n20 Island",
        "Creatures (4)\n4 Ember Fox\n\nLands: 20\n20 Island",
        "## Creatures\n4 Ember Fox\n\n## Lands\n20 Island",
        "4 CREATURES\n1 Ember Fox\n3 Ember Fox\n20 LANDS\n12 Island\n8 Island",
    ];
    all_read_as(MAIN, |form| pool(form, ""), &forms);
}

#[test]
fn a_kind_of_card_may_be_an_item() {
    pool("24 Lands\n36 Spells", "").has_items("Lands=24 Spells=36");
}

#[test]
fn the_sideboard_is_left_out_unless_it_is_asked_for() {
    let forms = [
        "Deck\n4 Ember Fox (ABC) 12\n20 Island (XYZ) 271\n\nSideboard\n3 Stone Wall (ABC) 9",
        "4 Ember Fox\n20 Island\n\nSIDEBOARD:\n3 Stone Wall",
        "4 Ember Fox\nSB: 3 Stone Wall\n20 Island",
        "//Main\n4 Ember Fox\n20 Island\n//Sideboard\n// Creatures\n3 Stone Wall",
        "4x Ember Fox (abc) 1\n3x Stone Wall (abc) 9 [Sideboard]\n20x Island (xyz) 2",
        "Card Name,Quantity,ID #,Set,Sideboarded\nEmber Fox,4,71,ABC,No\nIsland,20,72,XYZ,No\n\
         Stone Wall,3,73,ABC,Yes",
        "Name,Qty,Board\nEmber Fox,4,main\nStone Wall,3,side\nIsland,20,main",
        r#"<?xml version="1.0" encoding="utf-8"?>
           <Deck><NetDeckID>0</NetDeckID>
           <Cards CatID="71" Quantity="4" Sideboard="false" Name="Ember&#32;Fox" />
           <Cards CatID="72" Quantity="20" Sideboard="false" Name="Island" />
           <Cards CatID="73" Quantity="3" Sideboard="true" Name="Stone Wall" /></Deck>"#,
        r#"<cockatrice_deck version="1"><zone name="main"><card number="4" name="Ember Fox"/>
           <card number="20" name="Island"/></zone>
           <zone name="side"><card number="3" name="Stone Wall"/></zone></cockatrice_deck>"#,
    ];
    for form in forms {
        pool(form, "").has_items_but_warns(MAIN, &["sideboard", "left out"]);
        pool(form, "--section Sideboard").has_items("Stone Wall=3");
        pool(form, "--section main").has_items(MAIN);
    }
}

#[test]
fn a_commander_and_a_companion_are_left_out() {
    let file = "Commander\n1 Fen, the Wise\n\nCompanion\n1 Owl\n\n4 Ember Fox\n20 Island";
    pool(file, "").has_items_but_warns(MAIN, &["--section Commander", "--section Companion"]);
    pool(file, "--section commander").has_items("Fen, the Wise=1");
}

#[test]
fn an_unnamed_last_part_may_be_a_sideboard() {
    let file = "4 Ember Fox\n56 Island\n\n3 Stone Wall";
    let all = "Ember Fox=4 Island=56 Stone Wall=3";
    pool(file, "").fails_with(&["f.csv:4", "sideboard", "--section 1"]);
    pool(file, "--section all").has_items(all);
    pool("4 Ember Fox\n\n20 Island", "").has_items(MAIN);
    pool(file, "--section 1").has_items("Ember Fox=4 Island=56");
    pool(file, "--section 2").has_items("Stone Wall=3");
    pool(file, "--section 3").fails_with(&["no section `3`", "1 and 2"]);
}

#[test]
fn a_ydk_file_gives_its_main_deck() {
    let file = "#created by a player\n#main\n123\n123\n765\n#extra\n555\n!side\n999";
    pool(file, "").has_items_but_warns("123=2 765=1", &["extra", "sideboard"]);
    pool(file, "--section extra").has_items("555=1");
    pool("#main\n123\nFox\n", "").fails_with(&["f.csv:3", "`Fox`"]);
}

#[test]
fn a_line_with_no_count_is_never_passed_in_silence() {
    pool("Ember Fox x4\nOwl", "").has_items_but_warns("Ember Fox=4 Owl=1", &["one copy"]);
    pool("Foxes\n\n4 Ember Fox\n20 Island", "").has_items_but_warns(MAIN, &["title"]);
    pool("Foxes\nEmber Fox x4\nOwl x2", "").fails_with(&["f.csv:1", "--skip 1", "--take 1"]);
    pool("4 Ember Fox\nOwl\n20 Island", "").fails_with(&["f.csv:2", "`Owl`"]);
}

#[test]
fn a_deck_serves_as_weights() {
    weights("1 Fox (ABC) 1\n2 Island (XYZ) 2\n1 Island (ABC) 3", "")
        .has_items("Fox=1/4 Island=3/4");
}

#[test]
fn a_multiplier_is_part_of_a_name_if_every_row_has_another_count() {
    let forms = [
        "5 Land x2\n7 Sea x3",
        "5,Land x2\n7,Sea x3",
        "5, Land x2\n7, Sea x3",
        "Land x2,5\nSea x3,7",
    ];
    all_read_as("Land x2=5 Sea x3=7", |form| pool(form, ""), &forms);
    pool("5 Land x2\n7 Sea", "").has_items("Land x2=5 Sea=7");
    pool("2x Land,5\n3x Sea,7", "").has_items("2x Land=5 3x Sea=7");
}

#[test]
fn a_name_may_start_with_a_number_where_the_counts_come_last() {
    pool("7 Wonders x2\nCatan x3", "").has_items("7 Wonders=2 Catan=3");
}
