//! Real games' seeds, against vectors from public implementations of them.

use crate::harness::{json, script, text};

#[test]
fn every_vector_matches_and_is_legal_for_its_randomizer() {
    let rows: Vec<&str> = include_str!("../data/replay.tsv").lines().skip(1).collect();
    assert!(rows.len() > 40);
    for row in rows {
        let [game, seed, options, pieces] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        assert_eq!(
            text(&format!(
                "replay {game} {seed} {} {options}; assert verify",
                pieces.len()
            )),
            pieces,
            "{row}"
        );
    }
}

#[test]
fn a_seed_or_mode_that_the_game_lacks_is_refused() {
    assert_eq!(json("replay tetrio 9007199254740992 1")["count"], 1);
    assert_eq!(
        text("replay tetrisgym 0x87ab12"),
        text("replay tetrisgym 87AB12")
    );
    script("replay tetrio 9007199254740993").fails_with(&["0 to 9,007,199,254,740,992"]);
    script("replay tetrisgym 12345").fails_with(&["six hex digits"]);
    script("replay jstris x --mode classic").fails_with(&["7-bag"]);
    script("replay tetrio 1 --mode classic --no-szo").fails_with(&["has none"]);
}

#[test]
fn a_jstris_sprint_does_not_start_with_s_or_z() {
    assert_eq!(text("replay jstris asdf 7"), "STZLJOI");
    assert_eq!(text("replay jstris asdf 7 --mode sprint"), "TSZLJOI");
    assert_eq!(
        text("replay jstris 42 --mode sprint"),
        text("replay jstris 42")
    );

    let games = text("for seed in 1..300 { replay jstris $seed 7 --mode sprint; assert verify }");
    assert_eq!(
        games
            .lines()
            .filter(|game| !game.starts_with(['S', 'Z']))
            .count(),
        300
    );
}

#[test]
fn the_modes_of_tetrio_go_by_its_own_names_too() {
    let names = [
        ("7+1-bag", "7+1"),
        ("7+2-bag", "7+2"),
        ("7+X-bag", "7+x"),
        ("total mayhem", "memoryless"),
    ];
    for (theirs, ours) in names {
        let replayed = |mode| text(&format!("replay tetrio 5 --mode '{mode}'"));
        assert_eq!(replayed(theirs), replayed(ours));
    }
}
