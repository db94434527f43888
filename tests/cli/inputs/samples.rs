//! The files in `tests/data/samples`, each of which is one of a kind, as they are and as other
//! programs would save them.

use std::fs;
use std::path::Path;

use crate::harness::{Desk, Outcome, column};
use Expected::*;

enum Expected {
    /// What `pool` or `weights` then shows.
    Items(&'static str),
    /// The same, with a warning that has this phrase.
    Warns(&'static str, &'static str),
    /// The counts from `stats`.
    Counts(&'static str),
    /// A field of the last result, and its value.
    Field(&'static str, &'static str),
    /// An error at this line, if any, with these phrases. Each statement that it suggests must run.
    Fails(usize, &'static [&'static str]),
}

const NO_LINE: usize = 0;
const THIRDS: &str = "Sword=1/3 Shield=1/3 Potion=1/3";
const LOOT: &str = "Sword=1/4 Shield=3/20 Potion=3/5";
const NOT_UTF_8: &[&str] = &["UTF-8", "--encoding", "windows-1252"];
const YES: Expected = Field("/ok", "true");

#[rustfmt::skip]
const ROWS: &[(&str, Expected)] = &[
    ("weights @total-pct.csv", Warns(THIRDS, "left out")),
    ("weights @total-first.csv", Warns(LOOT, "left out")),
    ("weights @total-weight.csv", Warns("Sword=5/8 Shield=3/8", "left out")),
    ("weights @subtotal.csv", Warns("Sword=5/22 Shield=3/22 Potion=6/11 Elixir=1/11", "left out")),
    ("weights @total-stale.csv", Fails(5, &["not the sum", "--skip", "--take"])),
    ("weights @all.csv", Fails(4, &["may be their total", "--skip", "--take"])),
    ("weights @hash.csv", Items("#ff0000=1/2 #00ff00=3/10 black=1/5")),
    ("pool '#f00' blue; verify @colours_bad.csv --column colour", Field("/position", "2")),
    ("weights @first-row-x5.csv", Fails(1, &["--header yes", "--header no"])),
    ("weights @first-row-tbd.csv", Fails(1, &["--header yes"])),
    ("pool @heading-item.txt", Fails(1, &["--header yes", "--header no"])),
    ("pool @heading-item.txt --header no", Items("Block=1 Dodge=1 Parry=1")),
    ("pool hit miss; verify @log-typo.txt", Fails(1, &["--header yes"])),
    ("pool hit miss; verify @log-typo.txt --header no", Field("/position", "1")),
    ("weights @foot.csv", Fails(5, &["has no number"])),
    ("pool @commander.txt", Fails(1, &["has no number"])),
    ("pool @stray.csv", Fails(2, &["never closed"])),
    ("pool @class.csv", Fails(1, &["--column none", "--column Age"])),
    ("pool @class2.csv", Fails(1, &["--column none", "--column ID"])),
    ("pool @class.csv --column none", Items("Ann=1 Bob=1 Cy=1")),
    ("pool @numbered.txt", Fails(1, &["--column none", "--format deck"])),
    ("pool @numbered.txt --column none", Items("Ann=1 Bob=1 Cy=1 Dee=1")),
    ("weights @two-tables.csv", Fails(4, &["--only table=wolf"])),
    ("weights @two-tables.csv --only table=wolf", Items("Pelt=7/10 Fang=3/10")),
    ("weights @nested-weight-level.json", Fails(1, &["--column level", "--column drop.weight"])),
    ("weights @nested-weight-level.json --column drop.weight", Items("Sword=3/4 Axe=1/4")),
    ("blocks ?*3; words @words1.txt", Field("/words", r#"["cat","dog","bat"]"#)),
    ("weights @cz.enc.csv", Fails(1, NOT_UTF_8)),
    ("weights @korean.csv", Fails(1, NOT_UTF_8)),
    ("weights @dos_de.csv", Fails(2, NOT_UTF_8)),
    ("weights @cz.enc.csv --encoding windows-1250", Items("Meč=1/2 Štít=1/3 Dýka=1/6")),
];

#[rustfmt::skip]
const WORKBOOKS_AND_TREES: &[(&str, Expected)] = &[
    ("weights @nocache_w.xlsx", Fails(2, &["no saved value", "save it"])),
    ("weights @zero_cache.xlsx", Fails(3, &["no saved value", "save it"])),
    ("weights @merged_g.xlsx --groups Tier; odds Rare", Field("/chance/exact", "3/38")),
    ("weights @onein.xlsx --rest other", Items("Fox=1/2 Owl=1/128 Elk=1/5000 other=39359/80000")),
    ("weights @pct.xls", Fails(NO_LINE, &["92.5%", "--relative"])),
    ("weights @frac.xlsx", Items("Fox=1/3 Owl=1/6 Elk=1/2")),
    ("pool @pct_pad.xlsx", Items("Fox=4 Owl=3")),
    ("pool @nl.xlsx", Items("Ann=1 Bo\nSmith=1 Cy=1")),
    ("pool @one_number.xlsx", Items("0.25=1")),
    ("pool @midnight.xlsx", Field("/size", "3")),
    ("pool @midnight.xlsx", Field("/items/2/copies", "1")),
    ("pool @errcol.xlsx", Fails(3, &["#REF!"])),
    ("weights @nullerr.xlsx", Fails(3, &["#DIV/0!"])),
    ("verify @errlog.xlsx --column piece", Fails(3, &["#NULL!"])),
    ("weights @lengths.xlsx", Fails(2, &["09:05", "a time"])),
    ("weights @comma_text.xlsx", Items("Fox=9/29 Owl=4/29 Elk=16/29")),
    ("weights @dec.json", Items("Fox=617/867 Owl=250/867")),
    ("weights @hidden_first.xlsx --sheet 1", Items("Fox=1/2 Owl=1/2")),
    ("pool @locked.xlsx", Fails(NO_LINE, &["has a password"])),
    ("weights @merge_before.yaml --path items", Items("Fox=50/51 Owl=1/51")),
    ("weights @merge_before.yaml", Items("Fox=50/51 Owl=1/51")),
    ("weights @merge_pairs.yaml --path hard", Items("Fox=1/3 Owl=3/5 Elk=1/15")),
    ("weights @merge_inline.yaml", Items("Fox=5/9 Owl=1/3 Elk=1/9")),
    ("weights @docs.yaml", Fails(5, &["several sections", "--section 1"])),
    ("weights @docs.yaml --section 2", Items("Fox=1/10 Owl=9/10")),
    ("pool @null.yaml", Items("Ann=1 Bob=1")),
    ("pool @nums.toml", Items("Fox=16 Owl=1000 Elk=15 Ant=3 Bee=3 Cod=105")),
    ("pool @hex.yaml", Items("Fox=16 Owl=8")),
    ("weights @keyalias.yaml", Items("Fox=5/8 Owl=3/8")),
    ("weights @b3.json", Items("Fox=1/3 true_ending=2/3")),
    ("weights @full-width.csv", Items("剣=5/6 盾=1/6")),
];

#[rustfmt::skip]
const DECKS: &[(&str, Expected)] = &[
    ("pool @hearth.txt", Items("Reed Scout=2 Mud Golem=2 Old Heron=1")),
    ("pool @layout.dck", Warns("Ember Fox=4 Meadow=8", "sideboard")),
    ("pool @mtgo-side.txt", Fails(5, &["--section 1", "--section all"])),
    ("pool @mtgo-side.txt --section 1; odds 'Ember Fox' within 7", Field("/chance/exact", "38962/97527")),
    ("pool @mtgo-side.txt --section all", Field("/size", "75")),
    ("pool @arch_nodeck.txt", Warns("Ember Fox=1 Meadow=8", "left out")),
    ("pool @arch_second.txt", Items("Ember Fox=1 Snow Owl=1 Meadow=8")),
    ("pool @arch_heads2.txt", Warns("Old Elk=1 Meadow=8 Ant Queen=1 Big Flood=1", "maybeboard")),
    ("pool @arch_noset.txt", Warns("Meadow=8 Elk=1", "commander")),
    ("pool @arch_second.txt --groups tags; odds Removal", Field("/chance/exact", "1/10")),
    ("pool @cmdr.txt", Warns("Meadow=8 Snow Owl=1 Old Elk=1", "commander")),
    ("pool @empty_set.txt", Items("Ember Fox=1 Meadow=7 Snow Owl=1 Old Elk=2")),
    ("pool @forge_foil.dck", Items("Ember Fox=4 Meadow=8")),
    ("pool @ptc_energy.txt", Items("Sprig=4 Emberling=2 Berry Basket=4 Leaf Energy=10")),
    ("pool @printing.txt", Items("Ember Fox=4 Meadow=8 Rise/Shine=2")),
    ("pool @forge_meta.dck", Items("Ember Fox=4 Meadow=8")),
    ("pool @ptc_small.txt", Items("Sprig=2")),
    ("pool @tags.csv --groups Tags; odds Land", Field("/chance/exact", "2/3")),
];

#[rustfmt::skip]
const DICE_AND_RATES: &[(&str, Expected)] = &[
    ("weights @vtt.json", Items("Hail=1/12 Sun=5/6 Fog=1/12")),
    ("weights @pasted.txt", Items("A cracked jar that holds some old buttons.=1/4 \
        A coil of rope, about 30 feet long.=1/4 A lantern.=1/4 \
        A ledger with half of its pages torn out.=1/4")),
    ("weights @digits.md", Items("Rain=1/3 Fog=2/9 Sun=4/9")),
    ("weights @terrain.csv --column 2 --format rolls", Items("Wolves=3/5 Troll=2/5")),
    ("weights @times.csv", Items("Scale=6/101 Tooth=1/101 Other=94/101")),
    ("weights @repeated-item.csv", Fails(4, &["given twice", "--add"])),
    ("weights @repeated-item.csv --add", Field("/items/0/chance/exact", "257/13312")),
    ("weights @one-in-x.json --one-in --relative", Items("Pebble=100/101 Opal=1/101")),
    ("weights @pct-head.csv --rest other", Items("rare=1/100 epic=1/1000 other=989/1000")),
    ("weights @pools.json", Fails(NO_LINE, &["Minecraft", "randomizer chest loot"])),
];

#[rustfmt::skip]
const LOGS: &[(&str, Expected)] = &[
    ("run banner.tetro; verify @newest-first.csv --as banner", Fails(2, &["backwards", "--order time"])),
    ("run banner.tetro; verify @newest-first.csv --as banner --order time", YES),
    ("run banner.tetro; verify @newest-first.csv --as banner --reverse", YES),
    ("run banner.tetro; verify @two-banners.csv --as banner",
        Field("/hint", "each banner passes alone; if each is a game, add `--by banner`")),
    ("run banner.tetro; verify @two-banners.csv --as banner --by banner", YES),
    ("run banner.tetro; verify @two-banners.csv --as banner --only banner=200", Field("/count", "6")),
    ("weights common=95 rare=5; randomizer g weights --pity rare=10; verify @doubled.csv --as g",
        Fails(20, &["9015 to 9018", "--once id"])),
    ("weights common=95 rare=5; randomizer g weights --pity rare=10; verify @doubled.csv --as g --once id", YES),
    ("stats @doubled.csv --column rarity --once id", Counts("common=22 rare=2")),
    ("stats @uigf4.json --column rank_type", Counts("3=2 4=1")),
    ("stats @uigf4.json --column name --by uid --order id", Counts("Bow=2 Ann=1")),
    ("stats @loot.log --column drops.name", Counts("Bones=2 Coins=1")),
    ("stats @wishes.csv --column name", Counts("Bow=2 Ann=1")),
    ("weights pearl=20 other=403; stats @totals2.csv", Fails(1, &["--counts"])),
    ("weights pearl=20 other=403; stats @totals2.csv --counts", Counts("pearl=42 other=220")),
];

/// A sample as some program would save it, and the lines by which that moves its rows down.
struct Saving {
    name: &'static str,
    bytes: Vec<u8>,
    added_lines: usize,
}

fn savings(file: &str, bytes: Vec<u8>) -> Vec<Saving> {
    let saving = |name, text: String, added_lines| Saving {
        name,
        bytes: text.into(),
        added_lines,
    };
    let mut savings = Vec::new();
    if let Ok(text) = str::from_utf8(&bytes) {
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        let utf_16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        savings.extend([
            Saving {
                name: "UTF-16",
                bytes: utf_16,
                added_lines: 0,
            },
            saving("a mark and CRLF", marked, 0),
            saving("blank lines", format!("\n{text}\n\n"), 1),
            saving(
                "CR, and no last line end",
                text.trim_end().replace('\n', "\r"),
                0,
            ),
        ]);

        if file.ends_with(".csv") {
            let parted_by = |delimiter| {
                let unquoted = text.split('"').enumerate();
                let parts = unquoted.map(|(place, part)| {
                    part.replace(',', if place % 2 == 0 { delimiter } else { "," })
                });
                parts.collect::<Vec<_>>().join("\"")
            };
            savings.extend([
                saving("semicolons", parted_by(";"), 0),
                saving("tabs", parted_by("\t"), 0),
                saving("empty rows", format!(",,\n{text},,\n\n"), 1),
            ]);
            if !text.contains('"') {
                let quoted = text
                    .lines()
                    .map(|row| format!("\"{}\"\n", row.replace(',', "\",\"")));
                savings.push(saving("quotes", quoted.collect(), 0));
            }
            let (header, rows) = text.split_once('\n').unwrap();
            if !header.contains(char::is_numeric) && !header.ends_with("TBD") {
                savings.extend([
                    saving("capitals", format!("{}\n{rows}", header.to_uppercase()), 0),
                    saving("a title", format!("Saved on Friday,\n,\n{text}"), 2),
                ]);
            }
        }
    }
    savings.push(Saving {
        name: "as it is",
        bytes,
        added_lines: 0,
    });
    savings
}

/// What is wrong with an outcome, if anything is.
fn fault(
    outcome: &Outcome,
    expected: &Expected,
    place: impl Fn(usize) -> String,
) -> Option<String> {
    let is_quiet = outcome.err.is_empty();
    let is_right = match *expected {
        Fails(line, phrases) => {
            let message = outcome.err.to_lowercase();
            let has = |phrase: &str| message.contains(&phrase.to_lowercase());
            outcome.code == 2
                && phrases.iter().all(|phrase| has(phrase))
                && (line == NO_LINE || has(&place(line)))
                && outcome.mended().iter().all(|mended| mended.code < 2)
        }
        _ if outcome.code > 1 => false,
        Items(items) => outcome.items() == items && is_quiet,
        Warns(items, phrase) => outcome.items() == items && outcome.err.contains(phrase),
        Counts(counts) => {
            let items = &outcome.json()["items"];
            let found = column(items, "/name")
                .into_iter()
                .zip(column(items, "/count"));
            let found: Vec<String> = found
                .map(|(name, count)| format!("{name}={count}"))
                .collect();
            found.join(" ") == counts && is_quiet
        }
        Field(pointer, value) => {
            let found = outcome.json().pointer(pointer).map(ToString::to_string);
            found.is_some_and(|found| found.trim_matches('"') == value) && is_quiet
        }
    };
    let shown = if outcome.code == 0
        && outcome.out.contains("\"chance\":{")
        && outcome.out.contains("\"items\"")
    {
        outcome.items()
    } else {
        outcome.out.clone()
    };
    (!is_right).then(|| format!("{shown}\n{}", outcome.err))
}

fn check(cases: &[(&str, Expected)]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/samples");
    let read = |name| fs::read(folder.join(name)).unwrap();

    let mut faults = Vec::new();
    for (script, expected) in cases {
        let file = script
            .split('@')
            .nth(1)
            .unwrap()
            .split([' ', ';'])
            .next()
            .unwrap();
        let command = script.split(' ').next().unwrap();
        // A setting is shown only if it is asked for.
        let only_sets = matches!(command, "pool" | "weights") && !script.contains(';');
        let script = if only_sets {
            format!("{script}; {command}")
        } else {
            script.to_string()
        };

        for saving in savings(file, read(file)).iter().rev() {
            let desk = Desk::new()
                .with("banner.tetro", read("banner.tetro"))
                .with(file, &saving.bytes);
            let outcome = match expected {
                Fails(..) => desk.script(&script),
                _ => desk.run(&["--json", "-e", &script]),
            };
            let place = |line| format!("{file}:{}:", line + saving.added_lines);
            if let Some(fault) = fault(&outcome, expected, place) {
                faults.push(format!("{script} ({}): {fault}", saving.name));
                break;
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn no_row_is_gained_or_lost() {
    check(ROWS);
}

#[test]
fn a_cell_keeps_its_type() {
    check(WORKBOOKS_AND_TREES);
}

#[test]
fn a_deck_is_read_as_its_program_means_it() {
    check(DECKS);
}

#[test]
fn dice_and_rates_give_their_chances() {
    check(DICE_AND_RATES);
}

#[test]
fn a_log_is_read_as_people_have_it() {
    check(LOGS);
}
