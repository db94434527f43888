//! Dealing, and the settings that it depends on.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::harness::{Desk, column, json, script, text};

/// Commands that start a game, with `N` for the count.
const GAMES: [&str; 12] = [
    "bag N",
    "pick N",
    "pick N --method alias",
    "pick N --method cumulative",
    "pick N --unique",
    "deal tgm3 N",
    "deal 7+x N",
    "deal pity N",
    "deal odd N",
    "deal runs N",
    "deal hands N",
    "replay tetrio 7 N",
];
const SETTINGS: &str = "pool OISZLJTT; weights A..Z=2 a..z=3
    randomizer pity weights --pity A=5
    randomizer odd bag --extra 2 --no-repeat
    randomizer runs { repeat roll(3) { give pick([a, b]) } }
    randomizer hands { give sample([a, a, b, c], 2) }";

#[test]
fn a_short_game_starts_a_long_one_and_next_goes_on_with_it() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut lines = vec![SETTINGS.to_owned()];
    for game in GAMES.iter().cycle().take(200) {
        let seed: u64 = rng.random();
        let [first, second, third]: [u32; 3] = std::array::from_fn(|_| rng.random_range(0..17));
        let whole = game.replace('N', &(first + second + third).to_string());
        let start = game.replace('N', &first.to_string());
        lines.push(format!(
            r#"seed {seed}; let whole = {whole}
            seed {seed}; let a = {start}; let b = next {second}; let c = next {third}
            assert "$whole" == "$a$b$c""#
        ));
    }
    assert_eq!(text(&(lines.join("\n") + "\necho done")), "done");
}

#[test]
fn every_game_verifies_as_its_own_randomizer() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut lines = vec![SETTINGS.to_owned()];
    for _ in 0..100 {
        let pool: Vec<String> = (0..rng.random_range(1..30))
            .map(|item| format!("i{item}={}", rng.random_range(1..4)))
            .collect();
        lines.push(format!(
            "pool {}; let q = bag {}; assert verify \"$q\"",
            pool.join(" "),
            rng.random_range(1..300)
        ));
    }

    let names = column(
        &json(&format!("{SETTINGS}; randomizer"))["randomizers"],
        "/name",
    );
    assert!(names.len() > 20);
    for name in names {
        lines.push(format!(
            "deal {name} 3000 --quiet; assert verify; assert verify --anywhere
            let q = next 500; assert verify $q --as {name} --anywhere"
        ));
    }
    assert_eq!(text(&(lines.join("\n") + "\necho done")), "done");
}

#[test]
fn looking_never_changes_what_is_dealt() {
    let looks = "help; verify; stats; odds I --as tgm3; design CAT DOG; methods; state; demo bag
        pick --roll 3; replay tgm1 1; identify; randomizer r { give roll(6) }";
    let last = |script: &str| text(script).lines().last().unwrap().to_owned();
    assert_eq!(
        last(&format!("seed 1; bag 9 --explain; {looks}; bag 30")),
        last("seed 1; bag 9; bag 30")
    );
}

#[test]
fn a_game_keeps_its_pool_until_a_seed_ends_it() {
    assert_eq!(
        text("seed 3; let q = bag 3; pool XY; let r = next 4; echo $q$r"),
        text("seed 3; bag 7")
    );
    script("bag 3; seed 1; next").fails_with(&["no game"]);
}

#[test]
fn deal_is_bag_and_pick_under_another_name() {
    assert_eq!(
        text("seed 5; deal bag; deal weights 9"),
        text("seed 5; bag; pick 9")
    );
}

#[test]
fn a_tally_counts_the_very_draws() {
    let picks = text("seed 9; pick 1001");
    let tally = json("seed 9; pick 1001 --tally");
    let counted = |name: String| {
        picks
            .split(' ')
            .filter(|pick| *pick == name)
            .count()
            .to_string()
    };
    assert_eq!(
        column(&tally["items"], "/count"),
        column(&tally["items"], "/name")
            .into_iter()
            .map(counted)
            .collect::<Vec<_>>()
    );
    assert!(tally.get("sequence").is_none());
}

#[test]
fn a_weight_of_zero_is_shown_and_never_picked() {
    for method in ["--method table", "--method cumulative", "--method alias"] {
        assert_eq!(
            column(
                &json(&format!(
                    "weights never=0 always=1; pick 5000 --tally {method}"
                ))["items"],
                "/count"
            ),
            ["0", "5000"]
        );
    }
}

#[test]
fn unique_picks_go_by_what_is_left() {
    // After A (1/2), B has 2/3 of the rest; after C (1/6), 2/5.
    let seconds = text("weights A=3 B=2 C=1; seed 1; repeat 6000 { pick 2 --unique }");
    let share = seconds.lines().filter(|pair| pair.ends_with('B')).count() as f64 / 6000.0;
    assert!(
        (share - 0.4).abs() < 0.02 && seconds.lines().all(|pair| pair[..1] != pair[1..]),
        "{share}"
    );
}

#[test]
fn unique_picks_end_with_the_items() {
    let refused = script("weights a=1 b=0 c=1; pick 3 --unique");
    refused.fails_with(&["2 items left"]);
    assert_eq!(refused.out, "");
}

#[test]
fn rolls_select_by_the_weights_as_given() {
    assert_eq!(
        text("for roll in 0 7 8 21 25 26 { pick --roll $roll }"),
        "ZigZag\nZigZag\nLeftZigZag\nLeftL\nSquare\nLine"
    );
    assert_eq!(
        text("weights a=10 b=20; pick --roll 9; pick --roll 29"),
        "a\nb"
    );
    script("pick --roll 27").fails_with(&["0 to 26"]);
}

#[test]
fn an_update_sets_a_weight_or_a_chance() {
    let chances = |script: &str| {
        column(
            &json(&format!("weights a=10 b=20 c=10; {script}; weights"))["items"],
            "/chance/exact",
        )
        .join(" ")
    };
    assert_eq!(chances("weights --update A=50"), "5/8 1/4 1/8");
    assert_eq!(chances("weights --update a=10%"), "1/10 3/5 3/10");
    assert_eq!(chances("weights --update a=10% c=0"), "1/10 9/10 0");
    script("weights --update Line=60% L=50%").fails_with(&["more than 100%"]);
}

#[test]
fn pools_and_ranges() {
    let pool = |words: &str| {
        let items = &json(&format!("pool {words}; pool"))["items"];
        column(items, "/name")
            .iter()
            .zip(column(items, "/copies"))
            .map(|(name, copies)| format!("{name}:{copies}"))
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(pool("ABA"), "A:2 B:1");
    assert_eq!(
        pool("hit=3 miss \"near miss\" O'Neil miss"),
        "hit:3 miss:2 near miss:1 O'Neil:1"
    );
    assert_eq!(
        pool("d08..10=2 -1..1 'a..c'"),
        "d08:2 d09:2 d10:2 -1:1 0:1 1:1 a..c:1"
    );
    assert_eq!(pool("\"ABA\""), "ABA:1");
}

#[test]
fn an_explanation_of_a_bag_shows_the_draws_that_gave_the_result() {
    let explained = text("seed 4; bag 14 --explain");
    let dealt: String = explained
        .lines()
        .filter_map(|line| line.split_once("deal ")?.1.split_once(" from"))
        .map(|(piece, _)| piece)
        .collect();
    assert_eq!(
        (&*dealt, &*dealt),
        (explained.lines().last().unwrap(), &*text("seed 4; bag 14"))
    );
}

#[test]
fn an_explanation_of_picks_shows_the_draws_that_gave_the_result() {
    for method in [
        "--method table",
        "--method cumulative",
        "--method alias",
        "--unique",
    ] {
        let explained = text(&format!("seed 4; pick 4 {method} --explain"));
        let picks = text(&format!("seed 4; pick 4 {method}"));
        let steps: Vec<&str> = explained
            .split("\n\n")
            .filter(|step| step.starts_with("Pick "))
            .collect();
        assert_eq!([steps.len(), picks.split(' ').count()], [4, 4]);
        assert!(
            steps
                .iter()
                .zip(picks.split(' '))
                .all(|(step, pick)| step.contains(&format!(" {pick}."))
                    || step.contains(&format!(" {pick},"))),
            "{explained}"
        );
    }
}

#[test]
fn explanations_are_short_and_fit_80_columns() {
    let long = text(
        "bag 1e4 --explain --tally; verify --explain; pick 99 --explain --tally
        blocks scrabble; spell \"the quick brown fox\" --explain --quiet",
    );
    assert!(
        long.lines().count() < 110 && long.lines().all(|line| line.chars().count() <= 80),
        "{long}"
    );
}

#[test]
fn methods_reports_a_table_that_it_cannot_build() {
    let rows = &Desk::new()
        .run(&["--json", "-e", "weights a=1 b=1e12; methods"])
        .json()["rows"];
    assert_eq!(column(rows, "/bytes")[..2], ["4000000000004", "16"]);
    assert_eq!(
        column(rows, "/pick_seconds")
            .iter()
            .map(|time| time == "null")
            .collect::<Vec<_>>(),
        [true, false, false]
    );
}
