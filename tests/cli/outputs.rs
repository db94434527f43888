//! `--out`, and users' text staying text wherever it is written.

use calamine::{Data, Reader, Xlsx};

use crate::harness::{Desk, column, json, script};

const NAMES: [&str; 12] = [
    "<b>&",
    "=1+1",
    "a;b",
    "$x",
    "--json",
    "\u{1b}[31m",
    "near miss",
    "#1",
    "'=q",
    "a,\"b\"\nc",
    "piece",
    "1..3",
];
const AWKWARD: &str = concat!(
    r#"weights "<b>&"=1 "=1+1"=2 "a;b"=1 '$x'=1/3 "--json"=1 "\u{1b}[31m"=1 "near miss"=1 "#,
    r##""#1"=1 "'=q"=1 "a,\"b\"\u{a}c"=1 piece=1 "1..3"=1"##,
);

#[test]
fn names_are_whole_in_json() {
    let weights = json(&format!("{AWKWARD}; weights"));
    assert_eq!(column(&weights["items"], "/name"), NAMES);
}

#[test]
fn names_are_harmless_on_a_terminal() {
    let shown = "weights; state; pick 99 --explain; stats; odds; weights --json";
    let outcome = script(&format!(
        "{AWKWARD}; {shown}; echo \"\\u{{9b}}\" --json; odds \"\u{1b}\""
    ));
    assert_eq!(outcome.code, 2);

    let everything = outcome.out + &outcome.err;
    assert!(everything.contains("\\u{1b}[31m"));
    assert!(!everything.contains(|c: char| c.is_control() && c != '\n'));
}

#[test]
fn no_csv_cell_is_a_formula() {
    let commands = [
        "weights",
        "pick 99",
        r#"spell "=A" "+B" "＝C" "＠D" "\u{a}=E""#,
        r#"design "-A""#,
    ];
    for command in commands {
        let desk = Desk::new();
        desk.script(&format!("{AWKWARD}; {command} --out rows.csv; echo"))
            .text();

        let mut reader = csv::Reader::from_path(desk.path("rows.csv")).unwrap();
        let records: Vec<_> = reader.records().map(Result::unwrap).collect();
        assert!(!records.is_empty());
        for cell in records.iter().flatten() {
            assert!(
                !cell.starts_with(['=', '+', '-', '@', '＝', '＠', '\n']),
                "{command}: {cell}"
            );
        }
    }
}

/// The rows of the workbook that a command writes, which has no formula.
fn workbook(command: &str) -> Vec<Vec<Data>> {
    let desk = Desk::new();
    desk.script(&format!("{command} --out book.xlsx")).text();

    let mut book: Xlsx<_> = calamine::open_workbook(desk.path("book.xlsx")).unwrap();
    assert!(book.worksheet_formula("Sheet1").unwrap().is_empty());
    let sheet = book.worksheet_range("Sheet1").unwrap();
    sheet.rows().map(<[Data]>::to_vec).collect()
}

#[test]
fn a_workbook_has_names_as_text_and_figures_as_numbers() {
    let rows = workbook(r#"pool "=1+1" "8/27"=3 é=4"#);
    let text = |text: &str| Data::String(text.to_owned());
    assert_eq!(rows[0][..3], ["name", "copies", "chance"].map(text));
    assert_eq!(
        rows[1][..3],
        [text("=1+1"), Data::Float(1.0), Data::Float(0.125)]
    );
    assert_eq!(rows[2][0], text("8/27"));
    assert_eq!(rows[3][0], text("é"));
}

#[test]
fn tuned_weights_are_numbers_and_keep_their_other_columns() {
    let desk = Desk::new().with(
        "loot.csv",
        "Item,Tier,Weight,Value\nSword,8/27,60,-2.5\nCrown,rare,1,900\n",
    );
    let tune =
        "weights @loot.csv --names Item --column Weight; weights --update Crown=2% --out a.xlsx";
    desk.script(&format!("{tune}; weights @a.xlsx --out book.xlsx"))
        .text();

    let mut book: Xlsx<_> = calamine::open_workbook(desk.path("book.xlsx")).unwrap();
    let sheet = book.worksheet_range("Sheet1").unwrap();
    let column = |heading: &str| {
        let headings = sheet.headers().unwrap();
        assert_eq!(headings.iter().filter(|it| *it == heading).count(), 1);
        let place = headings.iter().position(|it| it == heading).unwrap();
        [1, 2].map(|row| sheet[(row, place)].clone())
    };
    assert_eq!(column("weight"), [60.0, 60.0 / 49.0].map(Data::Float));
    assert_eq!(column("chance_denominator"), [50.0, 50.0].map(Data::Float));
    assert_eq!(column("Value"), [-2.5, 900.0].map(Data::Float));
    assert_eq!(
        column("Tier"),
        ["8/27", "rare"].map(|it| Data::String(it.into()))
    );
}

#[test]
fn shares_that_look_like_chances_read_back() {
    let script = "weights a=0.4 b=0.5 --relative --out w.csv; weights @w.csv; odds a";
    assert_eq!(json(script)["chance"]["exact"], "4/9");
}

#[test]
fn a_workbook_keeps_every_digit_of_a_long_fraction() {
    let rows = workbook("weights a=1 b=1e20");
    assert!(rows[1].contains(&Data::String(format!("1{:020}", 1))));
}

#[test]
fn a_sequence_too_long_for_a_workbook_is_refused() {
    script("bag 2e6 --out book.xlsx").fails_with(&["1,048,575 rows", ".csv"]);
}

#[test]
fn a_binary_form_that_tetro_does_not_write_is_refused_and_the_file_kept() {
    for name in ["keep.pdf", "keep.PNG", "keep.docx"] {
        let desk = Desk::new().with(name, "old");
        desk.script(&format!("weights --out {name}"))
            .fails_with(&["cannot write a ."]);
        assert_eq!(desk.read(name), "old");
    }
}

#[test]
fn sequences_read_back_from_every_form() {
    let settings = [
        AWKWARD,
        "weights A..G=1",
        "weights '#'=1 .=1 ','=1 '['=1 é=1",
        "weights ' '=1 '\"'=1 0=1",
    ];
    let forms = [
        ("", "txt"),
        ("--lines", "txt"),
        ("", "csv"),
        ("", "json"),
        ("", "xlsx"),
    ];
    for setting in settings {
        let expected = json(&format!("{setting}; seed 1; pick 200 --quiet; stats"));
        for (option, ending) in forms {
            let write = format!("{setting}; seed 1; pick 200 {option} --out game.{ending}");
            let back = json(&format!("{write}; stats @game.{ending} --as weights"));
            assert_eq!(back["items"], expected["items"], "{write}");
        }
    }
}

#[test]
fn a_printed_sequence_can_be_typed_back() {
    let printed = script(&format!("{AWKWARD}; seed 1; pick 200"));
    let typed = json(&format!("{AWKWARD}; stats {}", printed.text()));
    let dealt = json(&format!("{AWKWARD}; seed 1; pick 200 --quiet; stats"));
    assert_eq!(typed["items"], dealt["items"]);
}

#[test]
fn settings_read_back() {
    let forms = [
        (AWKWARD, "weights", "csv json xlsx"),
        ("pool a=2 \"=b\"", "pool", "csv json xlsx"),
        ("blocks Qu: 6:A ? --flip 6/9", "blocks", "csv json txt xlsx"),
    ];
    for (setting, command, endings) in forms {
        for ending in endings.split(' ') {
            let back = json(&format!(
                "{setting}; {command} --out f.{ending}; reset; {command} @f.{ending}; {command}"
            ));
            assert_eq!(
                back,
                json(&format!("{setting}; {command}")),
                "{command} {ending}"
            );
        }
    }
}

#[test]
fn a_list_of_words_reads_back() {
    assert_eq!(
        json("words --min 9 --out w.csv; words @w.csv --out w.json; words @w.json"),
        json("words --min 9")
    );
}

#[test]
fn a_design_reads_back_as_blocks() {
    assert_eq!(
        json("design 69 A --flip 6/9 --out d.txt; blocks @d.txt; blocks"),
        json("design 69 A --flip 6/9 --use; blocks")
    );
}

#[test]
fn every_chart_has_a_title_axes_and_a_legend() {
    let charts = [
        (
            &*format!("{AWKWARD}; weights"),
            &[
                "The chance of each item",
                "item",
                "chance",
                "one pick",
                "<b>&",
            ][..],
        ),
        (
            "pick 100 --tally",
            &["100 draws of weights", "times", "counted", "expected"],
        ),
        ("stats IOI", &["item", "times", "counted"]),
        ("odds --as nes", &["item", "chance", "nes"]),
        ("odds I --within 3", &["outcome", "chance", "42.9%"]),
        (
            "drought I",
            &[
                "other pieces between one I and the next",
                "chance",
                "chance of at most this",
                "12",
            ],
        ),
        (
            "compare 7-bag nes",
            &["Droughts of I, over a long game", "chance", "7-bag", "nes"],
        ),
    ];
    for (command, labels) in charts {
        let desk = Desk::new();
        desk.script(&format!(
            "{command} --out chart.svg; {command} --out table.csv"
        ))
        .text();
        let svg = desk.read("chart.svg");
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts: Vec<&str> = document
            .descendants()
            .filter(|node| node.has_tag_name("text"))
            .filter_map(|node| node.text())
            .map(str::trim)
            .collect();
        assert!(
            labels.iter().all(|label| texts.contains(label)) && !svg.contains("NaN"),
            "{command}: {texts:?}"
        );
        assert!(desk.read("table.csv").lines().count() > 1);
    }
}

#[test]
fn bars_fit_the_width() {
    for width in [50, 80, 120] {
        let outcome = Desk::new()
            .command("tetro")
            .args(["-e", "weights; odds; drought I; bag 99 --tally"])
            .env("COLUMNS", width.to_string())
            .output()
            .unwrap();
        let text = String::from_utf8(outcome.stdout).unwrap();
        assert!(
            text.contains('█') && text.lines().all(|line| line.chars().count() <= width),
            "{text}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_leaves_the_old_file_whole() {
    let desk = Desk::new()
        .with("old.txt", "old")
        .with("old.svg", "old")
        .with("fails.tetro", "bag 7; bag x");
    desk.script("bag 7 --out old.svg").fails_with(&["no chart"]);
    desk.script("run fails.tetro --out old.txt")
        .fails_with(&["count"]);
    // A limit on the size of files stands in for a full disk.
    desk.shell("ulimit -f 8; tetro bag 1e6 --out old.txt")
        .fails_with(&["old.txt", "too large"]);
    desk.shell("ulimit -f 0; tetro save old.txt --force")
        .fails_with(&["old.txt", "too large"]);
    assert_eq!(desk.files(), ["fails.tetro", "old.svg", "old.txt"]);
    assert_eq!([desk.read("old.txt"), desk.read("old.svg")], ["old", "old"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_replaced_file_keeps_its_permissions_and_links() {
    let outcome = Desk::new().with("real", "old").shell(
        "chmod 640 real; ln -s real link; tetro echo new --out link; \
         cat real; stat -c %a real; readlink link",
    );
    assert_eq!(outcome.text(), "new\n640\nreal");
}

#[cfg(unix)]
#[test]
fn standard_output_is_added_to_and_never_replaced() {
    let desk = Desk::new().with("log", "old\n");
    desk.shell("tetro echo new --out /dev/stdout >> log").text();
    desk.shell("tetro echo newer --out /dev/fd/3 3>> log")
        .text();
    assert_eq!(desk.read("log"), "old\nnew\nnewer\n");

    desk.shell("tetro -e 'echo a; echo b --out /dev/stdout; echo c' > log")
        .text();
    assert_eq!(desk.read("log"), "a\nb\nc\n");
}

#[test]
fn the_bar_of_a_tail_has_its_label() {
    let desk = Desk::new();
    desk.script("weights a=1 b=99; wait a --out chart.svg")
        .text();

    let svg = desk.read("chart.svg");
    assert!(svg.lines().any(|line| line.trim().ends_with('+')), "{svg}");
}
