//! `audit` of a sequence.

use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use super::{assert_blames, with_log};
use crate::harness::{json, script, text};

type Shuffle = fn(&mut [usize], &mut Rng);

fn fisher_yates(bag: &mut [usize], rng: &mut Rng) {
    bag.shuffle(rng);
}

fn swap_with_any(bag: &mut [usize], rng: &mut Rng) {
    for place in 0..bag.len() {
        bag.swap(place, rng.random_range(0..bag.len()));
    }
}

fn swap_with_earlier(bag: &mut [usize], rng: &mut Rng) {
    for place in (1..bag.len()).rev() {
        bag.swap(place, rng.random_range(0..place));
    }
}

/// An insertion sort whose comparator tosses a coin.
fn sort_at_random(bag: &mut [usize], rng: &mut Rng) {
    for end in 1..bag.len() {
        for place in (1..=end).rev().take_while(|_| rng.random()) {
            bag.swap(place, place - 1);
        }
    }
}

const FAULTS: [(Shuffle, &str); 3] = [
    (swap_with_any, "swapped with any place"),
    (swap_with_earlier, "never with itself"),
    (sort_at_random, "random comparator"),
];

/// What each bag is shuffled from.
#[derive(Clone, Copy, PartialEq)]
enum Array {
    Fresh,
    Kept,
}

/// The numbers of the pieces of 5,000 bags.
fn bags(size: usize, shuffle: Shuffle, array: Array, rng: &mut Rng) -> Vec<usize> {
    let mut bag: Vec<usize> = (0..size).collect();
    let mut pieces = Vec::new();
    for _ in 0..5_000 {
        if array == Array::Fresh {
            bag.sort_unstable();
        }
        shuffle(&mut bag, rng);
        pieces.extend(&bag);
    }
    pieces
}

fn tetrominoes(shuffle: Shuffle, array: Array, rng: &mut Rng) -> Vec<u8> {
    let pieces = bags(7, shuffle, array, rng);
    pieces.iter().map(|&piece| b"IJLOSTZ"[piece]).collect()
}

fn audited(log: impl AsRef<[u8]>, options: &str) -> Value {
    with_log(log, &format!("audit @log {options}")).json()
}

#[test]
fn each_faulty_shuffle_is_named() {
    let mut rng = Rng::seed_from_u64(1);
    for (shuffle, bug) in FAULTS.repeat(4) {
        for array in [Array::Fresh, Array::Kept] {
            let audit = audited(tetrominoes(shuffle, array, &mut rng), "");
            assert_blames(&audit, bug);

            let blames_array = audit["reason"].as_str().unwrap().contains("kept from bag");
            assert_eq!(blames_array, array == Array::Kept);
        }
    }
}

#[test]
fn each_faulty_shuffle_of_52_cards_is_named() {
    let mut rng = Rng::seed_from_u64(2);
    for (shuffle, bug) in FAULTS {
        let cards = bags(52, shuffle, Array::Fresh, &mut rng);
        let log: String = cards.iter().map(|card| format!("c{card} ")).collect();

        assert_blames(&with_log(log, "pool c0..51; audit @log").json(), bug);
    }
}

#[test]
fn a_faulty_shuffle_of_a_pool_with_copies_is_named() {
    let mut rng = Rng::seed_from_u64(8);
    for (shuffle, bug) in FAULTS {
        let pieces = bags(12, shuffle, Array::Fresh, &mut rng);
        let log: Vec<u8> = pieces.iter().map(|&piece| b"ABCD"[piece / 3]).collect();

        assert_blames(&with_log(log, "pool AAABBBCCCDDD; audit @log").json(), bug);
    }
}

#[test]
fn a_yes_that_was_nearly_a_no_is_suspicious() {
    // Two tails of 0.00089 each.
    let counts = "audit --counts H=66 T=34 --as coin";
    let audit = json(counts);

    assert_eq!(
        (&audit["ok"], &audit["suspicious"]),
        (&true.into(), &true.into())
    );
    assert!(text(counts).starts_with("yes, but suspicious"));
    assert_eq!(
        json("audit --counts H=60 T=40 --as coin")["suspicious"],
        false
    );

    let pieces = 100 + audit["log_more"].as_u64().unwrap();
    let heads = pieces * 66 / 100;
    let more = format!("audit --counts H={heads} T={} --as coin", pieces - heads);
    assert_eq!(json(&more)["ok"], false);
}

#[test]
fn a_faulty_shuffle_is_named_from_inside_a_bag() {
    let log = tetrominoes(swap_with_earlier, Array::Kept, &mut Rng::seed_from_u64(3));
    assert_blames(&audited(&log[3..], "--anywhere"), "never with itself");
}

#[test]
fn a_fair_shuffle_passes_from_the_start_and_from_inside_a_bag() {
    let log = tetrominoes(fisher_yates, Array::Kept, &mut Rng::seed_from_u64(4));

    assert_eq!(audited(&log, "")["ok"], true);
    assert_eq!(audited(&log[3..], "--anywhere")["ok"], true);
}

#[test]
fn two_7_bags_do_not_pass_for_a_14_bag() {
    let audit = json("seed 1; bag 35000; audit --as 14-bag");
    assert_blames(&audit, "not shuffled together");
}

#[test]
fn reseeding_is_named_whatever_its_period() {
    let log = tetrominoes(fisher_yates, Array::Fresh, &mut Rng::seed_from_u64(5));
    for bags in [1, 3, 100] {
        let repeated = log[..7 * bags].repeat(5_000 / bags);
        assert_blames(&audited(repeated, ""), "reseeded");
    }
}

#[test]
fn one_item_all_the_time_is_not_put_down_to_reseeding() {
    let with_one_other = format!("{}b{}", "a".repeat(100), "a".repeat(199));
    for log in ["a".repeat(300), "a".repeat(40), with_one_other] {
        let audit = with_log(log, "weights a=1 b=1 c=2; audit @log").json();
        assert_blames(&audit, "One item comes far too often: a came");
    }
}

#[test]
fn a_lower_bound_search_of_the_running_sums_is_named() {
    let names = ["ZigZag", "LeftZigZag", "L", "LeftL", "Square", "Line"];
    let mut rng = Rng::seed_from_u64(2);
    let mut pick = |_| {
        let roll = rng.random_range(0..27);
        names[[8, 16, 20, 24, 26, 27].partition_point(|&sum| sum < roll)]
    };
    let picks: Vec<&str> = (0..2_000).map(&mut pick).collect();

    let audit = audited(picks.join("\n"), "");
    assert_blames(&audit, "Line, came 0 times");
    assert_blames(&audit, "off by one");
}

/// A 0.6% item that is certain at the 90th draw.
const GACHA: &str = "weights rare=6 other=994; randomizer gacha weights --pity rare=90";

fn gacha_log(mut is_rare: impl FnMut(usize) -> bool) -> String {
    let piece = |draw| if is_rare(draw) { "rare\n" } else { "other\n" };
    (1..=10_000).map(piece).collect()
}

#[test]
fn a_pity_counter_that_a_lucky_draw_does_not_reset_is_named() {
    let mut rng = Rng::seed_from_u64(6);
    for claimed in ["gacha", "weights"].repeat(5) {
        let log = gacha_log(|draw| draw % 90 == 0 || rng.random_bool(0.006));
        let audit = with_log(log, &format!("{GACHA}; audit @log --as {claimed}")).json();

        assert_blames(&audit, "waits for rare are not the model's");
        assert_blames(&audit, "every 90 draws");
    }
}

#[test]
fn waits_that_are_too_even_fail_though_the_count_is_right() {
    let mut rng = Rng::seed_from_u64(7);
    let mut next = 100;
    let log = gacha_log(|draw| {
        let is_due = draw == next;
        if is_due {
            next += rng.random_range(70..=130);
        }
        is_due
    });

    let audit = with_log(log, "weights rare=1 other=99; audit @log").json();
    assert_blames(&audit, "The test \"waits\" failed");
}

#[test]
fn what_could_be_missed_is_about_the_users_items() {
    let cases = [
        ("weights gem=1 coin=9; pick 2000", "for gem"),
        ("pool gem=1 coin=4; bag 5000", "gem takes a place"),
        (&format!("{GACHA}; deal gacha 10000"), "odds of rare"),
    ];
    for (deal, phrase) in cases {
        let audit = json(&format!("seed 1; {deal}; audit"));
        let missed = audit["could_miss"].as_str().unwrap();
        assert!(missed.contains(phrase), "{missed}");
    }
}

#[test]
fn one_finite_randomizer_does_not_pass_for_another() {
    let pairs = [
        ("tgm2", "tgm1"),
        ("classic", "memoryless"),
        ("memoryless", "nes"),
        ("7-bag", "7+1"),
        ("7-bag", "tgm2"),
    ];
    for (dealer, claimed) in pairs {
        let audit = json(&format!("seed 1; deal {dealer} 5000; audit --as {claimed}"));
        assert_eq!(audit["ok"], false, "{dealer} as {claimed}");
    }
}

#[test]
fn a_randomizer_with_no_model_is_refused() {
    script("deal tgm3 5000 --quiet; audit").fails_with(&["tgm3", "too many states"]);
}

#[test]
fn a_short_fair_sequence_is_too_little_data() {
    for deal in ["bag 70", "pick 50", "deal nes 200"] {
        script(&format!("seed 1; {deal} --quiet; audit")).fails_with(&["too few to tell"]);
    }
}

#[test]
fn fair_logs_raise_at_most_one_alarm_in_a_thousand() {
    let logs = [
        ("", "bag 700"),
        ("", "pick 300"),
        ("weights a=99 b1..99=0.1", "pick 900"),
        ("pool a=1 b=4", "bag 600"),
        ("", "deal nes 500"),
        (GACHA, "deal gacha 1000"),
    ];

    let mut answers = Vec::new();
    for (setting, deal) in logs {
        let audits = format!("repeat 500 {{ {deal} --quiet; let fair = audit; echo $fair }}");
        let printed = text(&format!("seed 1; {setting}; {audits}"));
        answers.extend(printed.lines().map(|answer| answer == "true"));
    }

    assert_eq!(answers.len(), 3_000);
    assert!(answers.iter().filter(|&&is_fair| !is_fair).count() <= 3);
}
