//! Tables that are rolled on.

use super::sample::{all_read_as, pool, weights};

#[test]
fn a_range_of_rolls_weighs_as_many() {
    let forms = [
        "01-60 Rock\n61-90 Coin\n91-00 Gem",
        "01–60 Rock\n61–90 Coin\n91–100 Gem",
        "d100 Find\n1 - 60 Rock\n61 - 90 Coin\n91+ Gem",
        "00-59: Rock\n60-89: Coin\n90-99: Gem",
        "01-60,Rock\n61-90,Coin\n91-00,Gem",
        "d%\tFind\n01-60\tRock\n61-90\tCoin\n91-99\tGem\n00\tGem",
        "Find,Roll (1d100),Price\nRock,1 to 60,0\nCoin,61 to 90,1\nGem,91 to 100,50",
        "| d100 | Find |\n|:-:|--|\n| 01–60 | Rock |\n| 61–90 | Coin |\n| 91–00 | Gem |",
        "d100    Find\n01-60   Rock\n61-90   Coin\n91-00   Gem",
        r#"{"1-60": "Rock", "61-90": "Coin", "91-100": "Gem"}"#,
    ];
    all_read_as("Rock=60 Coin=30 Gem=10", |form| pool(form, ""), &forms);
    all_read_as(
        "Rock=3/5 Coin=3/10 Gem=1/10",
        |form| weights(form, ""),
        &forms,
    );
}

#[test]
fn faces_weigh_the_same_and_add_up() {
    let forms = [
        "d4,Find\n1,Rope\n2,Lamp\n3,Key\n4,Rope",
        "Roll,Find\n1,Rope\n2,Lamp\n3,Key\n4,Rope",
        "| 1d4 | Find |\n|---|---|\n| 1 | Rope |\n| 2 | Lamp |\n| 3 | Key |\n| 4 | Rope |",
        "d4 Find\n1 Rope\n2 Lamp\n3 Key\n4 Rope",
        "1. Rope\n2. Lamp\n3. Key\n4. Rope",
    ];
    all_read_as(
        "Rope=1/2 Lamp=1/4 Key=1/4",
        |form| weights(form, ""),
        &forms,
    );
}

#[test]
fn sums_of_dice_weigh_as_often_as_they_are_rolled() {
    let sums = |sides: &[u32]| {
        let add = |sums: Vec<u32>, &sides| {
            sums.iter()
                .flat_map(|sum| (1..=sides).map(move |face| sum + face))
                .collect()
        };
        sides.iter().fold(vec![0], add)
    };
    for (dice, sides) in [
        ("2d6", &[6, 6][..]),
        ("3d4", &[4, 4, 4]),
        ("d8 + d12", &[8, 12]),
    ] {
        let all = sums(sides);
        let low = all.iter().filter(|&&sum| sum <= 5).count();
        let file = format!("{dice},Event\n{}-5,low\n6+,high", sides.len());
        pool(file, "").has_items(&format!("low={low} high={}", all.len() - low));
    }
}

#[test]
fn a_d66_has_thirty_six_rolls() {
    pool("d66,Event\n11-26,a\n31-65,b\n66,c", "").has_items("a=12 b=23 c=1");
}

#[test]
fn a_gap_or_an_overlap_is_named() {
    let faults: [(&str, &[&str]); 5] = [
        (
            "01-60 Rock\n65-90 Coin\n91-00 Gem",
            &["f.csv:2", "gap", "61-64"],
        ),
        (
            "01-60 Rock\n60-90 Coin\n91-00 Gem",
            &["f.csv:2", "overlap", "line 1", "60"],
        ),
        ("d6,Find\n1-3,a\n4-5,b", &["f.csv:3", "gap", "roll 6"]),
        ("d6,Find\n1-3,a\n4-7,b", &["f.csv:3", "cannot roll 7"]),
        (
            "Roll,Event\n2-6,a\n7-12,b",
            &["f.csv:2", "start at 2", "2d6"],
        ),
    ];
    for (form, phrases) in faults {
        weights(form, "").fails_with(phrases);
    }
}

#[test]
fn rows_that_are_only_numbered_are_an_error() {
    for file in ["1,Rope\n2,Lamp\n3,Key", "1 Rope\n2 Lamp\n3 Key"] {
        weights(file, "").fails_with(&["f.csv:1", "--format rolls"]);
        weights(file, "--format rolls").has_items("Rope=1/3 Lamp=1/3 Key=1/3");
    }
}

#[test]
fn what_players_rolled_is_a_number() {
    weights("Name,Roll\nAnn,15\nBob,5", "").has_items("Ann=3/4 Bob=1/4");
}
