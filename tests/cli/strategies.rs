//! `maximize` and `minimize`. The figures are from Storm, from backward induction on paper, or from
//! a brute force.

use std::collections::HashMap;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

use crate::harness::{Desk, column, json, script, text};
use crate::odds::{assert_chance, assert_is, assert_mean, value};

const THREE_ROLLS: &str = "function three() {
    repeat 2 { let x = d6; if decide(keep, again) == keep { return $x } }
    return d6
}\n";

const PIG: &str = "function turn() {
    let total = 0
    while $total < 100 and decide(roll, hold) == roll {
        let r = d6
        if $r == 1 { return 0 }
        let total = $total + $r
    }
    return $total
}\n";

const GAMBLER: &str = "randomizer gambler {
    remember money = 1
    if 0 < $money < 8 {
        let bet = decide(1..min($money, 8 - $money))
        let money = $money + if(chance(40%), $bet, -$bet)
    }
    give $money
}\n";

const FORGE: &str = "randomizer forge {
    remember level = 0
    let protected = decide(false, true)
    give attempt
    if $protected { give scroll }
    if chance([90%, 70%, 50%, 40%, 30%][min($level, 4) + 1]) {
        let level = min($level + 1, 5)
        if $level == 5 { give done }
    } else if not $protected { let level = max($level - 1, 0) }
}\n";

const STALLER: &str =
    "randomizer r { if decide(go, stop) == go { give coin } else { give end } }\n";

/// The lines of a script's output, with single spaces between their words.
fn lines(script: &str) -> Vec<String> {
    let words = |line: &str| line.split_whitespace().collect::<Vec<_>>().join(" ");
    text(script).lines().map(words).collect()
}

#[track_caller]
fn assert_shows(script: &str, rows: &[&str]) {
    let lines = lines(script);
    assert!(lines.windows(rows.len()).any(|it| it == rows), "{lines:#?}");
}

#[test]
fn the_best_and_the_worst_means() {
    assert_mean(
        &format!("{THREE_ROLLS}maximize distribution three()"),
        "14/3",
    );
    assert_mean(
        &format!("{THREE_ROLLS}minimise distribution three()"),
        "7/3",
    );
    assert_mean(
        &format!("{THREE_ROLLS}minimize wait three() == 6"),
        "216/91",
    );
    assert_mean(
        &format!("{PIG}maximize distribution turn()"),
        "492303203/60466176",
    );
    assert_mean(
        &format!("{FORGE}minimize distribution attempt + 4 * scroll until done"),
        "575/18",
    );
}

#[test]
fn a_table_has_only_what_changes_the_choice() {
    assert_shows(
        &format!("{PIG}maximize distribution turn()"),
        &[
            "total choose",
            "0 to 19 roll",
            "20 roll or hold",
            "21 to 26 hold",
        ],
    );
    assert_shows(
        &format!("{THREE_ROLLS}maximize odds three() == 6"),
        &["x choose", "1 to 5 again", "6 keep"],
    );
    assert_shows(
        "minimize wait sum >= 6 --as \"roll(decide(4, 6))\"",
        &["sum choose", "0 to 4 6", "5 4 or 6"],
    );
}

#[test]
fn two_features_make_a_grid_and_a_sheet() {
    let question = format!("{THREE_ROLLS}maximize distribution three()");
    assert_shows(
        &question,
        &[
            "turns left (line 2) 1 to 3 4 5 to 6",
            "1 again keep keep",
            "2 again again keep",
        ],
    );

    let desk = Desk::new();
    desk.script(&format!("{question} --out best.csv")).text();
    let sheet = desk.read("best.csv");
    assert_eq!(
        sheet.lines().collect::<Vec<_>>(),
        [
            "line,turns left (line 2),x,choose",
            "2,1,1 to 3,again",
            "2,1,4 to 6,keep",
            "2,2,1 to 4,again",
            "2,2,5 to 6,keep"
        ]
    );
}

#[test]
fn a_hand_is_shown_in_place_of_its_subsets() {
    let game = "function f() {
        let hand = dice(3, d6)
        let kept = decide(subsets($hand))
        let last = sort($kept + dice(3 - len($kept), d6))
        return $last[1] == $last[3]
    }
    maximize odds f()";
    // Three alike, or a pair and one chance in 6, or one die and one chance in 36.
    assert_chance(game, "73/648");
    assert_shows(
        game,
        &["hand choose", "[1, 1, 1] [1, 1, 1]", "[1, 1, 2] [1, 1]"],
    );
}

#[test]
fn the_player_counts_the_cards() {
    let game = "pool red=2 black=2
    function f() {
        let won = 0
        repeat 4 {
            if decide(stop, turn) == stop { return $won }
            let won = $won + if(draw(bag) == red, 1, -1)
        }
        return $won
    }
    maximize distribution f()";
    assert_mean(game, "2/3");
}

#[test]
fn set_asks_what_to_do_now() {
    assert_chance(&format!("{GAMBLER}maximize odds 8 until 8 or 0"), "8/125");
    let now = json(&format!(
        "{GAMBLER}maximize odds 8 until 8 or 0 --set money=4"
    ));
    let first = &now["strategy"][0];
    assert_eq!(first["state"]["money"], 4);
    assert_eq!(first["best"], serde_json::json!([4]));
    assert_eq!(
        column(&first["options"], "/value/exact"),
        ["44/125", "44/125", "44/125", "2/5"]
    );
}

#[test]
fn a_tie_does_not_stall() {
    let game = "function f() {
        let n = 0
        while decide(go, stop) == go { let n = min($n + 1, 5) }
        return $n
    }
    maximize distribution f() --simulate 10";
    assert_mean(game, "5");
}

#[test]
fn a_wait_that_may_not_end_is_made_likely_to() {
    let wait = json(&format!("{GAMBLER}minimize wait 8"));
    assert!(wait["mean"].is_null());
    assert_is(&wait["ever"], "8/125");
}

#[test]
fn playing_the_strategy_agrees_with_its_value() {
    for question in [
        format!("{PIG}maximize distribution turn()"),
        format!("{FORGE}minimize distribution attempt + 4 * scroll until done"),
    ] {
        let result = json(&format!("seed 1; {question} --simulate 4000"));
        for row in result["rows"].as_array().unwrap() {
            let (chance, observed) = (value(&row["chance"]), value(&row["observed"]));
            assert!(
                (observed - chance).abs() <= 4.5 * (chance / 4000.0).sqrt() + 1e-3,
                "{row}"
            );
        }
    }
}

#[test]
fn what_decides_needs_a_strategy() {
    for line in [
        "odds three() == 6",
        "calc three()",
        "deal three() 3",
        "odds 8 within 3",
        "collect",
        "drought 8",
        "verify 1 2 --as gambler",
    ] {
        script(&format!("{THREE_ROLLS}{GAMBLER}{line}"))
            .fails_with(&["needs a strategy", "maximize"]);
    }
    script("maximize odds d6 == 1").fails_with(&["has no `decide`", "`odds d6 == 1`"]);
}

#[test]
fn a_game_with_no_fair_answer_is_an_error() {
    for (game, cause) in [
        (format!("{THREE_ROLLS}maximize odds three() == 6 given d6 == 1"), "cannot have a `given`"),
        (format!("{GAMBLER}maximize odds 8 within 3 --after 2"), "no option `--after`"),
        (format!("{STALLER}maximize distribution coin until end"), "no highest value"),
        (format!("{STALLER}maximize wait end"), "no highest value"),
        ("function f() { while true { let k = decide(1, 2) }; return 1 }; maximize distribution f()".to_owned(), "no strategy is sure to end"),
        ("function f() { let deck = shuffle([1, 2, 3]); let k = decide(1, 2); return $deck[$k] }; maximize distribution f()".to_owned(), "would see its order"),
        ("randomizer h { remember m = d2; give if(chance($m / 3), a, b) }; maximize odds draw(h) == decide(a, b)".to_owned(), "do not reveal its state"),
        ("maximize distribution decide(d6!, 4)".to_owned(), "too many states"),
    ] {
        script(&game).fails_with(&[cause]);
    }
}

/// A statement of a random game, whose variables are numbered.
enum Step {
    Mix(usize, [usize; 2]),
    Roll(usize),
    Decide(usize),
    IfOdd(usize, Vec<Step>),
    Twice(Vec<Step>),
}

const VARIABLES: usize = 6;

fn random_steps(random: &mut Xoshiro256PlusPlus, count: usize, depth: usize) -> Vec<Step> {
    let step = |_| {
        let [target, one, other] = [(); 3].map(|()| random.random_range(0..VARIABLES));
        match random.random_range(0..if depth == 0 { 4 } else { 6 }) {
            0 => Step::Roll(target),
            1 => Step::Decide(target),
            4 => Step::IfOdd(target, random_steps(random, 2, depth - 1)),
            5 => Step::Twice(random_steps(random, 2, depth - 1)),
            _ => Step::Mix(target, [one, other]),
        }
    };
    (0..count).map(step).collect()
}

fn written(steps: &[Step]) -> String {
    let line = |step: &Step| match step {
        Step::Mix(to, [one, other]) => format!("let v{to} = ($v{one} + 2 * $v{other} + 1) mod 5\n"),
        Step::Roll(to) => format!("let v{to} = d2\n"),
        Step::Decide(to) => format!("let v{to} = decide(0, 3)\n"),
        Step::IfOdd(tested, body) => format!("if odd($v{tested}) {{\n{}}}\n", written(body)),
        Step::Twice(body) => format!("repeat 2 {{\n{}}}\n", written(body)),
    };
    steps.iter().map(line).collect()
}

/// The highest mean score, by trying everything. The next step is the last of `left`.
fn expectimax(mut left: Vec<&Step>, values: [u32; VARIABLES]) -> f64 {
    let Some(step) = left.pop() else {
        return ((values[0] * values[1] + values[2] + values[3] * values[4]) % 7).into();
    };
    let after = |variable: usize, value: u32| {
        let mut values = values;
        values[variable] = value;
        expectimax(left.clone(), values)
    };
    let (body, turns) = match *step {
        Step::Mix(to, [one, other]) => return after(to, (values[one] + 2 * values[other] + 1) % 5),
        Step::Roll(to) => return (after(to, 1) + after(to, 2)) / 2.0,
        Step::Decide(to) => return after(to, 0).max(after(to, 3)),
        Step::IfOdd(tested, ref body) => (body, values[tested] % 2),
        Step::Twice(ref body) => (body, 2),
    };
    left.extend((0..turns).flat_map(|_| body.iter().rev()));
    expectimax(left, values)
}

#[test]
fn random_games_agree_with_trying_everything() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..40 {
        let mut steps = random_steps(&mut random, 6, 2);
        steps.insert(2, Step::Decide(0));
        let start: String = (0..VARIABLES)
            .map(|it| format!("let v{it} = {it}\n"))
            .collect();
        let game = format!(
            "function f() {{\n{start}{}return ($v0 * $v1 + $v2 + $v3 * $v4) mod 7\n}}
            maximize distribution f()",
            written(&steps)
        );
        let best = expectimax(
            steps.iter().rev().collect(),
            std::array::from_fn(|it| it as u32),
        );
        assert_eq!(value(&json(&game)["mean"]), best, "{game}");
    }
}

/// A stone's chance in percent, and the facets that are left and won in each row.
type Stone = (u32, [u32; 3], [u32; 3]);

fn best_cut(stone @ (percent, left, won): Stone, known: &mut HashMap<Stone, f64>) -> f64 {
    if left == [0; 3] {
        return f64::from(won[0] >= 4 && won[1] >= 3 && won[2] <= 2);
    }
    if let Some(&best) = known.get(&stone) {
        return best;
    }

    let cut = |row: usize| {
        let (mut left, mut more) = (left, won);
        left[row] -= 1;
        more[row] += 1;
        let success = best_cut(((percent - 10).max(25), left, more), known);
        let failure = best_cut(((percent + 10).min(75), left, won), known);
        (f64::from(percent) * success + f64::from(100 - percent) * failure) / 100.0
    };
    let open = (0..3).filter(|&row| left[row] > 0);
    let best = open.map(cut).fold(0.0, f64::max);
    known.insert(stone, best);
    best
}

/// It has enough states for those that follow a decision to be taken as new without a look.
#[test]
fn a_stone_of_five_facets_agrees_with_backward_induction() {
    let result = json(
        "function stone() {
            let p = 75; let left = [5, 5, 5]; let won = [0, 0, 0]
            repeat 15 {
                let open = []
                for row in 1..3 { if $left[$row] > 0 { let open = $open + [$row] } }
                let row = decide($open)
                let left[$row] = $left[$row] - 1
                if chance($p / 100) {
                    let won[$row] = $won[$row] + 1; let p = max($p - 10, 25)
                } else { let p = min($p + 10, 75) }
            }
            return $won[1] >= 4 and $won[2] >= 3 and $won[3] <= 2
        }
        maximize odds stone()",
    );
    let best = best_cut((75, [5; 3], [0; 3]), &mut HashMap::new());
    assert!((value(&result["chance"]) - best).abs() < 1e-12, "{best}");
}
