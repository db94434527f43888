//! Choosing, dividing and ordering the rows of a log.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::Value;

use super::sample::with_file;
use crate::harness::{Desk, column};

fn stats(log: &str, options: &str) -> Value {
    let outcome = with_file(log, &format!("pool a b c; stats @f.csv {options}"));
    assert_eq!(outcome.err, "", "{options}\n{log}");
    outcome.json()["items"].clone()
}

#[test]
fn a_shuffled_log_with_repeats_is_put_back_as_its_games() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(21);
    let mut games = [String::new(), String::new(), String::new()];
    let mut draws = Vec::new();
    for id in 0..300 {
        let (player, piece) = (
            random.random_range(0..3),
            ['a', 'b', 'c'][random.random_range(0..3)],
        );
        games[player].push(piece);
        let time = format!("2024-02-{:02} {}:05", 1 + id / 24, id % 24);
        draws.push((id, time, player, piece));
    }
    draws.extend_from_within(100..140);
    draws.shuffle(&mut random);

    let lines = |line: fn(&(i32, String, usize, char)) -> String| {
        draws
            .iter()
            .map(|draw| line(draw) + "\n")
            .collect::<String>()
    };
    let rows = lines(|(id, time, player, piece)| format!("{id},{time},p{player},{piece}"));
    let records = lines(|(id, time, player, piece)| {
        format!(r#"{{"id":{id},"time":"{time}","player":"p{player}","piece":"{piece}"}}"#)
    });
    let logs = [
        format!("id,time,player,piece\n{rows}"),
        format!(
            r#"{{"version": 2, "pulls": [{}]}}"#,
            records.replace('\n', ",")
        ),
        records,
    ];
    for log in logs {
        for order in ["time", "id"] {
            let options = format!("--once id --order {order}");
            assert_eq!(
                stats(&log, &format!("{options} --by player")),
                stats(&games.join("\n"), "--each")
            );
            assert_eq!(
                stats(&log, &format!("{options} --only player=P1")),
                stats(&games[1], "")
            );
        }
    }
}

#[test]
fn draws_that_share_a_time_are_put_right_by_reversing() {
    let log = "time,piece\n10:05,b\n10:05,a\n10:01,a\n10:01,b\n10:01,a\n";
    let verify = |options| with_file(log, &format!("pool a b; verify @f.csv {options}"));
    verify("").fails_with(&["f.csv:2", "backwards", "--reverse"]);
    assert_eq!(verify("--reverse").json()["position"], 4);
    assert_eq!(verify("--order time").json()["ok"], true);
}

#[test]
fn equal_rows_without_an_id_are_normal() {
    assert_eq!(
        column(&stats("time,piece\n5,a\n5,a\n5,b\n", ""), "/count"),
        ["2", "1", "0"]
    );
}

#[test]
fn conditions_on_one_column_are_alternatives() {
    let log = "who,mode,piece\nAnn,1,a\nBob,1,b\nCy,1,c\nAnn,2,a\n";
    let items = stats(log, "--only who=Ann --only who=Bob --only mode=1");
    assert_eq!(column(&items, "/count"), ["1", "1", "0"]);
    with_file(log, "pool a b c; stats @f.csv --only who=Dee").fails_with(&["no row has `who=Dee`"]);
    with_file(log, "pool a b c; stats @f.csv --by whom").fails_with(&["no column `whom`"]);
}

#[test]
fn one_of_several_lists_must_be_chosen() {
    let log = r#"{"old": [{"piece": "a"}], "new": {"rows": [{"piece": "b"}, {"piece": "b"}]}}"#;
    with_file(log, "pool a b c; stats @f.csv").fails_with(&["old and new.rows", "--path new.rows"]);
    assert_eq!(
        column(&stats(log, "--path new.rows"), "/count"),
        ["0", "2", "0"]
    );
}

#[test]
fn a_list_is_as_many_draws_as_it_has() {
    let log = "{\"drops\": []}\n{\"drops\": [{\"name\": \"a\"}, {\"name\": \"c\"}]}\n";
    assert_eq!(
        column(&stats(log, "--column drops.name"), "/count"),
        ["1", "0", "1"]
    );
}

#[test]
fn a_log_may_be_yaml() {
    let desk = Desk::new().with(
        "log.yaml",
        "pulls:\n  - {t: 1, piece: T}\n  - {t: 2, piece: T}\n",
    );
    assert_eq!(
        desk.run(&["verify", "@log.yaml", "--json"]).json()["position"],
        2
    );
}

#[test]
fn a_row_that_may_be_a_comment_is_an_error() {
    let log = "turn,piece\n1,a\n#2,b\n#todo\n3,c\n";
    with_file(log, "pool a b c; stats @f.csv").fails_with(&["f.csv:3", "--take 3", "--skip 3"]);
    assert_eq!(column(&stats(log, "--skip 3"), "/count"), ["1", "0", "1"]);
}

#[test]
fn a_time_that_could_have_its_day_or_its_month_first_is_not_sorted() {
    with_file(
        "date,piece\n01/02/2024,T\n02/01/2024,L\n",
        "verify @f.csv --order date",
    )
    .fails_with(&["f.csv:2", "`01/02/2024`", "--reverse"]);
}

#[test]
fn verify_stops_soon_after_a_symbol_that_is_no_item() {
    let verdict = with_file("a".repeat(1 << 20), "verify @f.csv").json();
    assert_eq!(verdict["position"], 1);
    assert!(verdict["count"].as_u64().unwrap() < 20_000);
}

#[test]
fn a_fault_in_a_game_that_was_held_has_its_line() {
    let log = "who,piece\nAnn,a\nBob,b\nBob,x\nAnn,b\nAnn,c\n";
    with_file(log, "pool a b c; stats @f.csv --by who").fails_with(&["f.csv:4", "`x`"]);
}

#[test]
fn a_long_string_may_be_cut_inside_a_character() {
    let log = format!("[\"a{}\"]", "é".repeat(70_000));
    let stats = with_file(log, "pool a é; stats @f.csv").json();
    assert_eq!(column(&stats["items"], "/count"), ["1", "70000"]);
}
