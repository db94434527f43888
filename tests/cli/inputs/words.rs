//! Lists of words.

use serde_json::json;

use super::sample::with_file;

#[test]
fn every_usual_form_reads_the_same() {
    let forms = [
        "batch\njest",
        "\"batch\",\n\"jest\",\n",
        ",word\n0,batch\n1,jest\n",
        "batch\t3\njest\t4\n",
        "Details,Values\nword,score\nbatch,12\njest,11\n",
        "• batch\n• jest",
        "Name\nbatch\njest",
        r#"["batch", "jest"]"#,
        "- batch\n- jest",
        "```\nbatch\njest\n```\n",
        "word,meaning\nbatch,\"a lot, at once\"\njest,a joke\n",
        "| Word | Score |\n|---|---|\n| batch | 12 |\n| jest | 11 |\n",
        "sep=;\nMy words;\n;\nbatch;3\njest;4\n",
        "// mine\n{\"words\": [\"batch\", \"jest\",]}",
        r#"[{"word": "batch", "score": 12}, {"word": "jest", "score": 11}]"#,
        "words:\n  - batch\n  - jest\n",
    ];
    for form in forms {
        let found = with_file(form, "words @f.csv");
        assert_eq!(found.json()["words"], json!(["batch", "jest"]), "{form}");
    }
}

#[test]
fn a_phrase_that_may_be_a_comment_is_an_error() {
    let file = "#1 DAD\n# mine\nMOM\n";
    with_file(file, "spell @f.csv").fails_with(&["f.csv:1: `#1 DAD`", "--take 1", "--skip 1"]);
    assert_eq!(
        with_file(file, "spell @f.csv --take 1").json()["results"][0]["word"],
        "#1 DAD"
    );
}

#[test]
fn a_phrase_in_quotes_is_no_comment() {
    let spelled = with_file("\"#1 DAD\"\nMOM\n", "spell @f.csv");
    assert_eq!(spelled.json()["results"][0]["word"], "#1 DAD");
}

#[test]
fn no_word_is_lost_between_the_stretches_of_a_stream() {
    let counted = with_file(
        "batch\r\njést\r\njest\r\n".repeat(30_000),
        "words @f.csv --count",
    );
    assert_eq!(counted.json()["count"], 60_000);
}

#[test]
fn broken_json_is_not_a_list_of_lines() {
    with_file("[\"batch\",\n\"jest\"\n", "words @f.csv").fails_with(&["not valid JSON"]);
    with_file(r#"{"batch": 1}"#, "words @f.csv").fails_with(&["not a list of words"]);
}
