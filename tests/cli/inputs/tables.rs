//! Tables of weights.

use super::sample::{all_read_as, weights, with_file};
use crate::harness::Desk;

const SWORD_AND_SHIELD: &str = "Long Sword=3/4 Shield=1/4";

#[test]
fn every_usual_form_reads_the_same() {
    let forms = [
        "Long Sword,3\nShield,1",
        "name\tweight\nLong Sword\t3\nShield\t1\n",
        "Loot table,,\n,,\nitem,weight,\n Long Sword , 3 ,\n,,\nShield,1,\n",
        "\"\",\"name\",\"w\"\n\"1\",\"Long Sword\",3\n\"2\", \"Shield\",1\n",
        "item,weight,notes\nLong Sword,3,\nShield,1,new\n",
        "ID,Item,Weight\n7,Long Sword,3\n9,Shield,1\n",
        ",0\nLong Sword,3\nShield,1\n",
        "sep=;\nLong Sword;0,75\nShield;0,25\n",
        "weight;item\n75 %;Long Sword\n25 %;Shield\n",
        "\"name\" \"w\"\n\"1\" \"Long Sword\" 3\n\"2\" \"Shield\" 1\n",
        "| item | weight |\n|---|---|\n| Long Sword | 3 |\n| Shield | 1 |\n",
        "Long Sword,3 # the best\nShield,1\n",
        "Long Sword=3\nShield = 1 # common\n",
        "Long Sword = 3, Shield = 1",
        "Long Sword: 3/4\nShield: 1/4\n",
        "Long Sword 3e0\nShield 1\n",
        "      3 Long Sword\n      1 Shield\n",
        "Long Sword,\"3,000\"\nShield,1000\n",
        r#"{"Long Sword": 0.75, "Shield": 0.25}"#,
        r#"[{"name": "Long Sword", "weight": 3}, {"weight": 1, "name": "Shield"}]"#,
        r#"{"name": {"0": "Long Sword", "1": "Shield"}, "w": {"0": 3, "1": 1}}"#,
        r#"{"title": "Loot", "items": [["Long Sword", 3], ["Shield", 1]]}"#,
    ];
    all_read_as(SWORD_AND_SHIELD, |form| weights(form, ""), &forms);
}

#[test]
fn tables_from_notes_and_wikis_read_the_same() {
    let forms = [
        "Here it is, 2 rows:\n\n```csv\nLong Sword,3\nShield,1\n```\nEnjoy",
        "Drops, patch 2\n\n| Item | Weight |\n|:--|--:|\n| **Long Sword** | 3 |\n\
         | [Shield](s.md) | 1 |\n\nMore, 5",
        "- Long Sword: 3\n- Shield: 1\n",
        "• Long Sword - 75%\n• Shield - 25%\n",
        "Item\tRarity\nLong Sword\t768/1,024[1]\nShield\t256/1,024\n",
        "Item name    Drop weight\n-----------  -----------\nLong Sword   3\nShield       1\n",
        "         name  weight\n0  Long Sword       3\n1      Shield       1\n",
        "+------------+--------+\n| name       | weight |\n+------------+--------+\n\
         | Long Sword | 3 |\n| Shield | 1 |\n",
    ];
    all_read_as(SWORD_AND_SHIELD, |form| weights(form, ""), &forms);
}

#[test]
fn one_in_so_many_is_a_chance() {
    let forms = [
        "Item,Chance\nWhip,1 in 512\nBones,511 in 512",
        "Whip 1 in 512\nBones 511 out of 512",
        "Whip: 2 in 1,024\nBones: rest",
        "Item\tOdds (1 in X)\nWhip\t512\nBones\trest",
    ];
    all_read_as("Whip=1/512 Bones=511/512", |form| weights(form, ""), &forms);
}

#[test]
fn an_unknown_phrase_is_not_cut_at_its_last_number() {
    weights("Item,Chance\nWhip,1 per 512\nBones,511 per 512", "")
        .fails_with(&["f.csv:2", "`1 per 512`"]);
}

#[test]
fn names_may_be_numbers_or_end_in_them() {
    weights("roll,ways\n2,1\n3,2\n", "").has_items("2=1/3 3=2/3");
    weights("age,people\n0-9,1\n10-19,2\n", "").has_items("0-9=1/3 10-19=2/3");
    weights("Level 1,50\nLevel 2,150\n", "").has_items("Level 1=1/4 Level 2=3/4");
    weights("Level 1 50\nLevel 2 150\n", "").has_items("Level 1=1/4 Level 2=3/4");
}

#[test]
fn numbers_are_exact() {
    let zeros = "0".repeat(27);
    weights("a,1e-30\nb,0.98\n", "--relative")
        .has_items(&format!("a=1/98{zeros}1 b=98{zeros}0/98{zeros}1"));

    let harmonic: String = (1..=1000).map(|n| format!("n{n},1/{n}\n")).collect();
    let script =
        "weights @f.csv; let a = odds n1; let b = odds n1000; weights x=$a y=$b --relative; odds y";
    assert_eq!(
        with_file(harmonic, script).json()["chance"]["exact"],
        "1/1001"
    );
}

#[test]
fn columns_lined_up_with_spaces_are_columns() {
    let forms = [
        "SMITH    1.006  1.006  1\nJOHNSON  3.018  4.024  2",
        "SMITH    1.006  9.006  1\nJOHNSON  3.018 12.024  2",
        "SMITH 1.006 1.006 1\nJOHNSON 3.018 4.024 2",
    ];
    for form in forms {
        weights(form, "").fails_with(&["f.csv:1", "2, 3 and 4", "--column"]);
        weights(form, "--column 2").has_items("SMITH=1/4 JOHNSON=3/4");
    }
}

#[test]
fn a_weight_that_looks_like_a_year_is_no_header() {
    weights("Sword,1950\nShield,30\nBow,20", "").has_items("Sword=39/40 Shield=3/200 Bow=1/100");
}

#[test]
fn years_are_a_header_if_they_are_named_or_beside_a_usual_heading() {
    weights("State,2020\na,5\nb,3\n", "").has_items("a=5/8 b=3/8");
    weights("Ort,2010,2020\na,1,5\nb,1,3\n", "--column 2020").has_items("a=5/8 b=3/8");
}

#[test]
fn the_header_option_overrules_the_guess() {
    weights("Ort,2020\na,5\nb,3\n", "--header yes").has_items("a=5/8 b=3/8");
    weights("State,1992\na,5\nb,3\n", "--header no").has_items("State=249/250 a=1/400 b=3/2000");
}

#[test]
fn the_only_column_that_differs_in_every_row_holds_the_names() {
    weights("Item,Rarity,Weight\na,rare,1\nb,rare,3\n", "").has_items("a=1/4 b=3/4");
    weights("Stufe,Ding,Gewicht\nx,a,1\nx,b,3\n", "").has_items("a=1/4 b=3/4");
    weights("Item,Note,Weight\na,x,1\na,y,3\n", "").fails_with(&["Item and Note", "--names"]);
}

#[test]
fn a_doubt_names_its_line_and_the_option_that_settles_it() {
    let doubts: [(&str, &[&str]); 5] = [
        (
            "a;1,234\nb;12\n",
            &["f.csv:1", "--decimal ,", "--decimal ."],
        ),
        ("Schwert 0,5\nSchild 1,25\n", &["f.csv:1", "--decimal ,"]),
        (
            "state,all,some\nTexas,\"25,145,561\",9\n",
            &["all and some", "--column"],
        ),
        (
            "name,kind,weight\na,x,1\nb,y,2\n",
            &["name and kind", "--names"],
        ),
        (
            "3 Room 5\n1 Hall 7\n",
            &["f.csv:1", "--format deck", "--format spaced"],
        ),
    ];
    for (form, phrases) in doubts {
        weights(form, "").fails_with(phrases);
    }
}

#[test]
fn options_settle_the_doubts() {
    weights("a;1,500\nb;3\n", "--decimal ,").has_items("a=1/3 b=2/3");
    weights("a;1,500\nb;500\n", "--decimal .").has_items("a=3/4 b=1/4");
    weights("a 0,5\nb 1,5\n", "--decimal ,").has_items("a=1/4 b=3/4");
    weights("a 0,1\nb 1,3\n", "--decimal .").has_items("a 0=1/4 b 1=3/4");
    weights(
        "name,kind,all,some\na,x,1,1\nb,y,2,9\n",
        "--column some --names kind",
    )
    .has_items("x=1/10 y=9/10");
    weights("3 Room 5\n1 Hall 7\n", "--format deck").has_items("Room 5=3/4 Hall 7=1/4");
    weights("3 Room 5\n1 Hall 7\n", "--format spaced").has_items("3 Room=5/12 1 Hall=7/12");
}

#[test]
fn a_bad_row_is_named() {
    let faults: [(&str, &[&str]); 8] = [
        ("a,\nb,1\nc,2\n", &["f.csv:1", "`a` has no number"]),
        ("a,NaN\nb,1\n", &["f.csv:1", "`a`"]),
        ("a,Always\nb,1/2\n", &["f.csv:1", "`Always`"]),
        ("n,w\na,x\nb,2\nc,3\n", &["f.csv:2", "`a`"]),
        ("a,1\nb,2\na,3\n", &["line 1 and line 3"]),
        ("a,1\nb,-2\n", &["f.csv:2", "below zero"]),
        ("a,1\n\"b,2\nc,3\n", &["f.csv:2", "never closed"]),
        (",name\n0,Ann\n1,Bob\n", &["no column holds weights"]),
    ];
    for (form, phrases) in faults {
        weights(form, "").fails_with(phrases);
    }
}

#[test]
fn the_whole_file_must_fit_its_form() {
    let rows: String = (1..=500).map(|n| format!("item{n},1\n")).collect();
    weights(rows + "last 5\nend,1\n", "").fails_with(&["f.csv:501", "no number"]);
}

#[test]
fn only_what_is_plainly_no_row_is_left_out() {
    let warned = [
        ("a,5\nb,3\nTotal,8\n", "left out"),
        ("Loot,\n,\na,5\nb,3\n", "title"),
        ("a,5\nb,3\n\nSource: me\n", "footnote"),
    ];
    for (form, warning) in warned {
        weights(form, "").has_items_but_warns("a=5/8 b=3/8", &[warning]);
    }
    weights("#todo\na,5\nb,3\n", "").has_items("a=5/8 b=3/8");

    for first in ["c,about 3", "Loot", "#Crown,10"] {
        let file = format!("{first}\na,5\nb,3\n");
        weights(&file, "").fails_with(&["f.csv:1"]);
        weights(&file, "--skip 1").has_items("a=5/8 b=3/8");
    }
}

#[test]
fn an_item_may_have_total_in_its_name() {
    weights("Total Eclipse,4\nSun,1\nAll,3\n", "").has_items("Total Eclipse=1/2 Sun=1/8 All=3/8");
}

#[test]
fn the_shown_setting_says_what_the_file_was_read_as() {
    let readings = [
        (
            "weights",
            "Item,Weight\na,1\n",
            "CSV, with names from Item and weights from Weight",
        ),
        ("weights", "d2\tFind\n1\ta\n2\tb\n", "a table of d2 rolls"),
        ("weights", r#"{"loot": {"a": 1, "b": 2}}"#, "JSON at loot"),
        ("pool", "4x Fox\n", "a deck list"),
        ("pool", "Ann\nBob\n", "a list of names"),
    ];
    for (command, file, reading) in readings {
        let shown = Desk::new().with("f", file).run(&[command, "@f"]);
        assert!(
            shown.text().contains(&format!("f was read as {reading}")),
            "{shown:?}"
        );
    }
}

#[test]
fn a_column_makes_groups() {
    let file = "Name,Count,Type\nFox,4,Creature\nIsland,3,Land\nForest,2,land\nToken,1,\n";
    for command in ["pool", "weights"] {
        let groups = with_file(file, &format!("{command} @f.csv --groups Type; group"));
        let expected = serde_json::json!([
            {"name": "Creature", "items": ["Fox"]},
            {"name": "Land", "items": ["Island", "Forest"]},
        ]);
        assert_eq!(groups.json()["groups"], expected);
    }
}

#[test]
fn groups_need_their_column() {
    weights("Name,Count\na,1\n", "--groups Type").fails_with(&["no column `Type`"]);
    weights("a=1\nb=2\n", "--groups Type").fails_with(&["no column `Type`"]);
    with_file("", "pool a b --groups Type").fails_with(&["--groups", "no @file"]);
}

#[test]
fn tetros_own_output_reads_back() {
    for (command, items) in [("weights", "1=1/4 b, c=3/4"), ("pool", "1=1 b, c=3")] {
        for file in ["own.json", "own.csv", "own.xlsx"] {
            let script = format!(
                "{command} 1=1 'b, c'=3; {command} --out {file}; reset; \
                 {command} @{file}; {command}"
            );
            with_file("", &script).has_items(items);
        }
    }
}

#[test]
fn a_mark_in_a_count_parts_thousands() {
    for count in ["1.900", "1,900"] {
        let file = format!("item;count\nL;10\nLine;{count}\n");
        assert_eq!(with_file(file, "stats @f.csv").json()["count"], 1910);
    }
}

#[test]
fn rows_of_empty_quotes_are_no_table() {
    weights("\"\" \"\" \"\"\n\"\" \"\" \"\"\n", "").fails_with(&["f.csv:1"]);
}

#[test]
fn markup_of_any_depth_is_read() {
    let ticks = "`".repeat(100_000);
    let table = format!("|a|b|\n|-|-|\n|{ticks}x{ticks}|1|\n|**[y](z)**|3|\n");
    assert_eq!(weights(&table, "").json()["items"][1]["name"], "y");
}

#[test]
fn a_lone_star_or_dash_is_a_name() {
    let forms = ["+ 2\n- 1\n* 1", "+ = 2\n- = 1\n* = 1"];
    all_read_as("+=1/2 -=1/4 *=1/4", |form| weights(form, ""), &forms);
}

#[test]
fn a_quoted_cell_may_have_delimiters_quotes_and_line_ends() {
    let file = "item,weight\r\n\"a, \"\"b\"\"\r\n\r\n# c\" ,1\r\n  \"d\",  \"3\"\r\n";
    weights(file, "").has_items("a, \"b\"\n\n# c=1/4 d=3/4");
}
