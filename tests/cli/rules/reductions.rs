//! Rules that are too large as they are written, and that the engine makes small by itself.

use itertools::Itertools;

use super::exact;
use crate::harness::{Desk, json, script};

/// The exact mean that a script's last command finds.
#[track_caller]
fn exact_mean(script: &str) -> f64 {
    let mean = &json(script)["mean"];
    assert_eq!(mean["method"], "exact");
    mean["value"].as_f64().unwrap()
}

#[test]
fn only_the_number_of_interchangeable_items_that_are_owned_matters() {
    let boxes = "randomizer boxes {
        remember owned = []
        let skin = roll(60)
        if $skin in $owned { let skin = roll(60) }
        if not $skin in $owned { let owned = sort($owned + [$skin]) }
        give $skin
    }";
    let wait = |owned: i32| 1.0 / (1.0 - f64::from(owned * owned) / 3_600.0);
    let found = exact_mean(&format!("{boxes}; collect"));
    assert!((found - (0..60).map(wait).sum::<f64>()).abs() < 1e-9);

    // By symmetry, each box is as likely to hold one skin as another.
    assert_eq!(exact(&format!("{boxes}; odds at(20, 7)")), "1/60");
}

#[test]
fn the_items_of_a_sample_are_tallied_by_how_many_are_new() {
    let packs = "randomizer packs { give sample(1..100, 10) }";
    let mean = exact_mean(&format!("{packs}; distribution distinct within 3 --rounds"));
    assert!((mean - 100.0 * (1.0 - 0.9f64.powi(3))).abs() < 1e-9);
}

#[test]
fn the_equal_rows_of_a_loot_table_are_interchangeable() {
    let rows = (1..=24)
        .map(|piece| format!("Gear,,piece{piece},1"))
        .join("\n");
    let sheet = format!("Table,Rolls,Item,Weight\nChest,3,coin,9\nChest,,Gear,1\n{rows}");
    let desk = Desk::new().with("chest.csv", sheet);
    let mean = |question: &str| {
        let script = format!("randomizer chest loot @chest.csv; {question}");
        let mean = &desk.run(&["--json", "-e", &script]).json()["mean"];
        assert_eq!(mean["method"], "exact");
        mean["value"].as_f64().unwrap()
    };

    let comes = |chance: f64| 1.0 - (1.0 - chance).powi(12);
    let expected = comes(0.9) + 24.0 * comes(0.1 / 24.0);
    assert!((mean("distribution distinct within 4 --rounds") - expected).abs() < 1e-9);

    // The coin all but surely comes before the last piece.
    let expected: f64 = (1..=24).map(|missing| 240.0 / f64::from(missing)).sum();
    assert!((mean("collect") - expected).abs() < 1e-6);
}

#[test]
fn entries_that_pass_the_same_tests_are_one_outcome() {
    let hand = "randomizer r { let h = sample(1..52, 5); give count($h, 1) }; odds 1";
    assert_eq!(exact(hand), "5/52");

    let cut = "randomizer r {
        let deck = shuffle(1..20)
        if find($deck, 1) < find($deck, 2) { give before } else { give after }
    }; odds before";
    assert_eq!(exact(cut), "1/2");
}

#[test]
fn a_lottery_is_exact_however_it_is_written() {
    let tickets = ["[3, 11, 19, 27, 35, 43]", "sample(1..49, 6)"];
    let loops = [("ticket", "drawn"), ("drawn", "ticket")];
    for (ticket, (one, other)) in tickets.iter().cartesian_product(loops) {
        let rule = format!(
            "let ticket = {ticket}; let drawn = sample(1..49, 6); let n = 0
            for x in ${one} {{ if $x in ${other} {{ let n = $n + 1 }} }}
            give $n"
        );
        let found = exact(&format!("randomizer r {{ {rule} }}; odds 6"));
        assert_eq!(found, "1/13983816", "{rule}");
    }
    assert_eq!(exact("odds 7 in sample(1..49, 6)"), "6/49");
}

#[test]
fn a_list_whose_order_is_never_read_is_kept_sorted() {
    let rolls = ["roll(6)"; 8].join(", ");
    let written = format!("let all = [{rolls}]");
    let grown = "let all = []; repeat 8 { let all = $all + [roll(6)] }";
    for list in [&written, grown] {
        let rule = format!("randomizer r {{ {list}; give sum(sort($all)[6..8]) }}");
        assert_eq!(
            exact(&format!("{rule}; odds 17")),
            exact("odds 8d6kh3 == 17")
        );
    }
}

#[test]
fn a_counter_is_capped_once_no_comparison_can_change() {
    let heads = "randomizer r {
        let n = 0
        while chance(1/2) { let n = $n + 1 }
        if $n >= 3 { give big } else { give small }
    }";
    assert_eq!(exact(&format!("{heads}; odds big")), "1/8");

    let exploding = "randomizer r {
        let t = 0
        let die = 6
        while $die == 6 { let die = roll(6); let t = $t + $die }
        give min($t, 30)
    }";
    assert_eq!(exact(&format!("{exploding}; odds 30")), "1/7776");
}

#[test]
fn random_calls_that_cannot_affect_what_is_given_are_left_out() {
    // Each of the last 17 depends on two of the first 20, and so would keep them all in memory.
    let roots = (1..=20).map(|root| format!("let v{root} = chance(1/3)"));
    let children = (21..=37).map(|child| {
        let [one, other] = [child - 20, 41 - child];
        format!(
            "if $v{one} and $v{other} {{ let v{child} = chance(0.9) }} \
             else {{ let v{child} = chance(0.2) }}"
        )
    });
    let network = roots.chain(children).join("\n");
    let rule = format!("randomizer r {{ {network}; if $v37 {{ give yes }} else {{ give no }} }}");

    // 1/9 * 9/10 + 8/9 * 2/10
    let outcome = Desk::new().run(&["--json", "-e", &format!("{rule}; odds yes")]);
    assert!(outcome.out.contains(r#""exact":"5/18""#), "{}", outcome.out);
}

#[test]
fn a_fault_in_what_cannot_affect_the_items_is_still_met() {
    let rule = "randomizer r { let x = 1 / (roll(1000) - 1); give pick([a, b]) }";
    script(&format!("{rule}; odds a")).fails_with(&["zero"]);
}

#[test]
fn a_shuffle_of_millions_is_refused() {
    script("randomizer r { give shuffle(1..9000000) }").fails_with(&["too many to list"]);
}
