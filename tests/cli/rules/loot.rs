//! Rules that are written from loot tables, and `odds --rounds`.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use serde_json::{Value, json};

use crate::harness::{Desk, Outcome, column};

const CHEST: &str = include_str!("../../data/samples/chest.json");
const TROLL: &str = include_str!("../../data/samples/troll.csv");

fn rounds(file: impl AsRef<[u8]>, options: &str) -> Outcome {
    let script = format!("randomizer drops loot @loot {options}; odds --rounds");
    Desk::new()
        .with("loot", file)
        .run(&["--json", "-e", &script])
}

/// Checks the exact chance and mean count of some items.
#[track_caller]
fn assert_figures(outcome: &Outcome, expected: &[[&str; 3]]) {
    assert_eq!(outcome.err, "");
    let items = &outcome.json()["items"];
    let [names, chances, means] =
        ["/name", "/chance/exact", "/mean/exact"].map(|it| column(items, it));
    for [name, chance, mean] in expected {
        let row = names.iter().position(|it| it == name).unwrap();
        assert_eq!([&chances[row], &means[row]], [chance, mean], "{name}");
    }
}

fn pool(entries: Value) -> String {
    json!({"pools": [{"rolls": 1, "entries": entries}]}).to_string()
}

#[test]
fn a_chest_and_a_troll_have_their_figures() {
    assert_figures(
        &rounds(CHEST, ""),
        &[
            ["bone", "2873807/3145728", "513/64"],
            ["apple", "716693/3600000", "1/4"],
        ],
    );
    assert_figures(
        &rounds(TROLL, ""),
        &[
            ["Opal", "231/1600", "3/8"],
            ["Coins", "21/25", "18/5"],
            ["Bones", "1", "1"],
        ],
    );
    assert_figures(&rounds(TROLL, "--table gems"), &[["Opal", "3/4", "15/8"]]);
}

#[test]
fn the_shown_rule_defines_the_same_randomizer() {
    for file in [CHEST, TROLL] {
        let desk = Desk::new().with("loot", file);
        let shown = desk
            .run(&[
                "--json",
                "-e",
                "randomizer drops loot @loot; randomizer drops",
            ])
            .json();
        let script = format!("{}\nodds --rounds", shown["rule"].as_str().unwrap());
        assert_eq!(
            desk.run(&["--json", "-e", &script]).json(),
            rounds(file, "").json()
        );
    }
}

#[test]
fn any_randomizer_has_figures_for_several_rounds() {
    let outcome = Desk::new().run(&["--json", "-e", "odds --rounds --within 2 --as d6"]);
    assert_figures(&outcome, &[["6", "11/36", "1/3"]]);
}

#[test]
fn chances_leave_the_rest_to_nothing_or_are_tried_apart() {
    assert_figures(
        &rounds("Item,Chance\nWhip,1/512\nBones,50%\n", ""),
        &[["Whip", "1/512", "1/512"]],
    );

    let file = include_str!("../../data/samples/independent.csv");
    rounds(file, "").fails_with(&["loot:2", "more than 100%", "--independent"]);
    assert_figures(
        &rounds(file, "--independent"),
        &[["Club", "3/5", "3/5"], ["nothing", "4/25", "4/25"]],
    );
}

#[test]
fn a_fault_in_a_sheet_is_named() {
    let faults: [(&str, &[&str]); 4] = [
        ("A,,B,1,\nB,,A,1,\nC,,x,1,", &["`A` rolls on itself"]),
        ("A,2,x,1,\nA,3,y,1,", &["loot:3", "number of rolls"]),
        ("A,,x,1,\nA,,y,1,many", &["loot:3", "`many`"]),
        ("A,,nothing,1,", &["nothing can drop"]),
    ];
    for (rows, phrases) in faults {
        rounds(format!("Table,Rolls,Item,Weight,Count\n{rows}"), "").fails_with(phrases);
    }
}

#[test]
fn what_is_not_modelled_is_named() {
    let killed = pool(json!([
        {"type": "item", "name": "rod", "conditions": [{"condition": "minecraft:killed_by_player"}]},
        {"type": "item", "name": "ash"},
    ]));
    rounds(&killed, "").fails_with(&["`killed_by_player`", "--assume killed_by_player=true"]);
    assert_figures(
        &rounds(&killed, "--assume killed_by_player=true"),
        &[["rod", "1/2", "1/2"]],
    );
    assert_figures(
        &rounds(&killed, "--assume killed_by_player=false"),
        &[["ash", "1", "1"]],
    );

    let smelted =
        json!([{"type": "item", "name": "cod", "functions": [{"function": "furnace_smelt"}]}]);
    rounds(pool(smelted), "").fails_with(&["function `furnace_smelt`"]);
    rounds(pool(json!([{"type": "tag", "name": "planks"}])), "").fails_with(&["entry `tag`"]);
}

#[test]
fn a_table_is_found_in_its_data_pack() {
    let refers_to = |id| {
        pool(
            json!([{"type": "loot_table", "value": id, "functions": [{"function": "set_count", "count": 3}]}]),
        )
    };
    let book = json!([{"type": "item", "name": "minecraft:book", "functions": [{"function": "enchant_randomly"}]}]);
    let desk = Desk::new()
        .with(
            "data/mine/loot_table/chests/tomb.json",
            refers_to("minecraft:books"),
        )
        .with("data/mine/loot_table/loop.json", refers_to("mine:loop"))
        .with("data/mine/loot_table/out.json", refers_to("mine:../../x"))
        .with("data/minecraft/loot_table/books.json", pool(book));
    let read = |file| {
        desk.run(&[
            "--json",
            "-e",
            &format!("randomizer t loot @data/mine/loot_table/{file}.json; odds --rounds"),
        ])
    };

    assert_figures(&read("chests/tomb"), &[["enchanted_book", "1", "3"]]);
    read("loop").fails_with(&["`mine:loop` rolls on itself"]);
    read("out").fails_with(&["not the id of a table"]);
}

/// Each way that something can turn out, with its chance.
type Ways<T> = Vec<(T, f64)>;

fn then<T, U>(ways: Ways<T>, next: impl Fn(T) -> Ways<U>) -> Ways<U> {
    let weighed = |(value, chance)| {
        next(value)
            .into_iter()
            .map(move |(it, more)| (it, chance * more))
    };
    ways.into_iter().flat_map(weighed).collect()
}

fn passes(owner: &Value) -> Ways<bool> {
    match owner["conditions"][0]["chance"].as_f64() {
        Some(chance) => vec![(true, chance), (false, 1.0 - chance)],
        None => vec![(true, 1.0)],
    }
}

fn numbers(number: &Value) -> Ways<i64> {
    let [least, most] = ["min", "max"].map(|key| number[key].as_i64());
    match (least.zip(most), number["p"].as_f64()) {
        (Some((least, most)), _) => (least..=most)
            .map(|it| (it, 1.0 / (most - least + 1) as f64))
            .collect(),
        (_, Some(p)) => vec![
            (0, (1.0 - p) * (1.0 - p)),
            (1, 2.0 * p * (1.0 - p)),
            (2, p * p),
        ],
        _ => vec![(number.as_i64().unwrap(), 1.0)],
    }
}

/// Whether an entry succeeds, and the entries that it puts forward, in the game's own order of work.
fn expand(entry: &Value) -> Ways<(bool, Vec<&Value>)> {
    then(passes(entry), |passes| match entry["children"].as_array() {
        _ if !passes => vec![((false, vec![]), 1.0)],
        None => vec![((true, vec![entry]), 1.0)],
        Some(children) => in_turn(children, entry["type"] == "alternatives"),
    })
}

fn in_turn(entries: &[Value], stops_at_success: bool) -> Ways<(bool, Vec<&Value>)> {
    let Some((first, rest)) = entries.split_first() else {
        return vec![((!stops_at_success, vec![]), 1.0)];
    };
    then(expand(first), |(succeeded, found)| {
        if succeeded && stops_at_success {
            return vec![((true, found), 1.0)];
        }
        then(in_turn(rest, stops_at_success), |(succeeded, more)| {
            vec![((succeeded, [&found[..], &more].concat()), 1.0)]
        })
    })
}

/// How many of the item `a` one roll of a pool gives.
fn roll(pool: &Value) -> Ways<i64> {
    let weight = |entry: &Value| entry["weight"].as_f64().unwrap();
    let picked = then(
        in_turn(pool["entries"].as_array().unwrap(), false),
        |(_, found)| {
            let total: f64 = found.iter().map(|it| weight(it)).sum();
            let ways = found.iter().map(|&it| (Some(it), weight(it) / total));
            ways.chain(found.is_empty().then_some((None, 1.0)))
                .collect()
        },
    );
    then(picked, |entry| {
        let Some(entry) = entry.filter(|entry| entry["name"] == "a") else {
            return vec![(0, 1.0)];
        };
        let apply = |counts, function: &Value| {
            then(counts, |count: i64| {
                let base = if function["add"] == true { count } else { 0 };
                let changed = || {
                    then(numbers(&function["count"]), |it| {
                        vec![((base + it).max(0), 1.0)]
                    })
                };
                then(passes(function), |passes| {
                    if passes {
                        changed()
                    } else {
                        vec![(count, 1.0)]
                    }
                })
            })
        };
        entry["functions"]
            .as_array()
            .unwrap()
            .iter()
            .fold(vec![(1, 1.0)], apply)
    })
}

struct RandomTables(Xoshiro256PlusPlus);

impl RandomTables {
    fn conditions(&mut self) -> Value {
        match self.0.random_range(0..6) {
            quarters @ 1..4 => {
                json!([{"condition": "random_chance", "chance": f64::from(quarters) / 4.0}])
            }
            _ => json!([]),
        }
    }

    fn number(&mut self) -> Value {
        match self.0.random_range(0..3) {
            0 => json!(self.0.random_range(1..3)),
            1 => json!({"type": "uniform", "min": self.0.random_range(-1..2), "max": 2}),
            _ => json!({"type": "binomial", "n": 2, "p": 0.25}),
        }
    }

    fn entry(&mut self, depth: usize) -> Value {
        let conditions = self.conditions();
        if depth > 0 && self.0.random_bool(0.5) {
            let kind = if self.0.random_bool(0.7) {
                "alternatives"
            } else {
                "group"
            };
            let children = [self.entry(depth - 1), self.entry(depth - 1)];
            return json!({"type": kind, "conditions": conditions, "children": children});
        }
        let functions: Vec<Value> = (0..self.0.random_range(0..3))
            .map(|_| json!({"function": "set_count", "add": self.0.random_bool(0.5), "count": self.number(), "conditions": self.conditions()}))
            .collect();
        let name = if self.0.random_bool(0.5) { "a" } else { "b" };
        json!({"type": "item", "name": name, "weight": self.0.random_range(1..5), "conditions": conditions, "functions": functions})
    }
}

#[test]
fn random_pools_agree_with_brute_force() {
    let mut random = RandomTables(Xoshiro256PlusPlus::seed_from_u64(24));
    for _ in 0..25 {
        let pool = json!({"rolls": random.number(), "conditions": random.conditions(), "entries": [random.entry(2), random.entry(1)]});
        let one = roll(&pool);
        let none: f64 = one.iter().filter(|way| way.0 == 0).map(|way| way.1).sum();
        let mean: f64 = one.iter().map(|way| way.0 as f64 * way.1).sum();
        let rolls = then(passes(&pool), |passes| {
            if passes {
                numbers(&pool["rolls"])
            } else {
                vec![(0, 1.0)]
            }
        });
        let over_rolls = |figure: &dyn Fn(i32) -> f64| {
            rolls
                .iter()
                .map(|way| figure(way.0.max(0) as i32) * way.1)
                .sum::<f64>()
        };
        let expected = [
            1.0 - over_rolls(&|rolls| none.powi(rolls)),
            over_rolls(&|rolls| f64::from(rolls) * mean),
        ];

        let outcome = rounds(json!({"pools": [pool]}).to_string(), "");
        assert_eq!(outcome.err, "", "{pool}");
        let result = outcome.json();
        let row = result["items"]
            .as_array()
            .unwrap()
            .iter()
            .find(|row| row["name"] == "a");
        for (field, expected) in ["chance", "mean"].into_iter().zip(expected) {
            let found = row.map_or(0.0, |row| row[field]["value"].as_f64().unwrap());
            assert!(
                (found - expected).abs() < 1e-9,
                "{field} is {found}, not {expected}: {pool}"
            );
        }
    }
}
