//! Sets of blocks.

use serde_json::json;

use super::sample::with_file;

#[test]
fn every_usual_form_reads_the_same() {
    let typed = [
        "B:O X:K",
        "B/O X/K",
        "BO,XK",
        "(B O) (X K)",
        "'B:O', 'X:K',",
        r#"["BO", "XK"]"#,
        r#"[["B","O"], ["X","K"]]"#,
        "[('B','O'),('X','K')]",
    ];
    let files = [
        "B,O\nX,K\n",
        "B O\nX K\n",
        "My blocks, 2nd set\n\nB,O\nX,K\n",
        "```\nBO XK\n```\n",
        "face1;face2\nB;O\nX;K\n",
        ",0,1\n0,B,O\n1,X,K\n",
        "((B O)\n (X K))\n",
        "• BO\n• XK\n",
        "1. BO\n2. XK\n",
        "blocks B:O X:K\n",
        "| face1 | face2 |\n|---|---|\n| B | O |\n| X | K |\n",
        "// mine\n[\"BO\", \"XK\",]",
        "blocks:\n  - BO\n  - [X, K]\n",
    ];
    let expected = json!([["B", "O"], ["X", "K"]]);
    for form in typed {
        let shown = with_file("", &format!("blocks {form}; blocks"));
        assert_eq!(shown.json()["blocks"], expected, "{form}");
    }
    for form in typed.iter().chain(&files) {
        let shown = with_file(form, "blocks @f.csv; blocks");
        assert_eq!(shown.json()["blocks"], expected, "{form}");
    }
}

#[test]
fn a_column_of_counts_repeats_each_block() {
    let shown = with_file("letter,count\nE,2\nA,1\n", "blocks @f.csv; blocks");
    assert_eq!(shown.json()["blocks"], json!([["E"], ["E"], ["A"]]));
}

#[test]
fn a_block_that_may_be_a_comment_is_an_error() {
    let file = "# mine\nBO\n#X\n";
    with_file(file, "blocks @f.csv").fails_with(&["f.csv:3", "--take 3", "--skip 3"]);
    let shown = with_file(file, "blocks @f.csv --take 3; blocks");
    assert_eq!(shown.json()["blocks"], json!([["B", "O"], ["#", "X"]]));
}

#[test]
fn a_fault_has_its_line() {
    with_file("B:O\n\nX::K\n", "blocks @f.csv").fails_with(&["f.csv:3", "an empty face"]);
    with_file("(B O)\n(X K\n", "blocks @f.csv").fails_with(&["f.csv:2", "brackets"]);
}

#[test]
fn a_line_that_may_be_a_heading_is_an_error() {
    for file in ["My set\nB,O\nX,K\nD,Q\n", "ROLL\nABCD\n", "AB X1\nCDE\n"] {
        with_file(file, "blocks @f.csv").fails_with(&["f.csv:1", "--take 1", "--skip 1"]);
    }
    let shown = with_file("ROLL\nABCD\n", "blocks @f.csv --take 1; blocks");
    assert_eq!(shown.json()["blocks"][0], json!(["R", "O", "L", "L"]));
}
