//! The grammar alone decides what a line is.

use crate::harness::{script, text};

#[track_caller]
fn prints(source: &str, expected: &str) {
    assert_eq!(text(source), expected, "{source}");
}

#[test]
fn a_value_is_an_expression_with_or_without_spaces() {
    prints("let n = 3; let m = $n+1; echo $m", "4");
    prints("let n = 3; let a = $n*2; let b = 2^$n; echo $a $b", "6 8");
    prints("let a = [S,Z]; let b = $a[2]; echo $b ${len(a)}", "Z 2");
    prints("let n = 1; repeat $n+1 { echo turn }", "turn\nturn");
    prints("let n = 1; if 0<$n < 5 { echo between }", "between");
    assert_eq!(script("let n = 7; let m = 8; assert $n+1 != $m").code, 1);
}

#[test]
fn a_text_that_is_no_plain_name_needs_quotes_and_the_error_offers_them() {
    for word in ["7-bag", "[SZ]p2", "007", "log.csv", "O'Neil"] {
        let quoted = format!("\"{word}\"");
        script(&format!("let x = {word}")).fails_with(&[&quoted]);
        prints(&format!("let x = {quoted}; echo $x"), word);
    }
}

#[test]
fn a_number_may_have_commas_outside_brackets() {
    prints("let n = 1,000; assert $n == 1000; assert $n < 1,001", "");
    prints("let a = [1,100]; echo ${len(a)}", "2");
}

#[test]
fn a_commands_words_are_never_worked_out() {
    prints(
        "let n = 2; echo 2*3 $n+1 max(1,2) \"$n[1]\" [] (1)",
        "2*3 2+1 max(1,2) 2[1] [] (1)",
    );
    prints("let n = \"log\"; echo $n.csv C# # a comment", "log.csv C#");
}

#[test]
fn the_values_of_a_loop_are_an_expression_or_words() {
    for (values, expected) in [
        ("[1, 2]", "1 2"),
        ("sort([2,1])", "1 2"),
        ("$a + $a", "S Z S Z"),
        ("1..$n-1", "1 2"),
        ("7+1 7+x 14-bag", "7+1 7+x 14-bag"),
        ("1..$n -1..0 09..10", "1 2 3 -1 0 09 10"),
        ("card1..$n", "card1 card2 card3"),
        ("1 -2", "1 -2"),
        ("\"[SZ]p2\"", "[SZ]p2"),
    ] {
        let source = format!("let n = 3; let a = [S, Z]; for x in {values} {{ echo $x }}");
        prints(&source, &expected.replace(' ', "\n"));
    }
}

#[test]
fn sweeps_and_rules_read_their_values_as_loops_do() {
    prints(
        "let s = sweep x in [1, 2] { calc $x * 10 }; echo $s.rows.2.answers.1",
        "20",
    );
    prints(
        "randomizer r { for x in [A, B] { give $x }; for x in C D { give $x } }; deal r 4",
        "ABCD",
    );
}

#[test]
fn a_question_is_always_an_expression() {
    let odds = |question: &str| format!("pool A..Z; let p = odds {question}; echo $p");
    prints(&odds("T or I"), "1/13");
    prints(&odds("T,I"), "1/650");
    prints(&odds("\"or\""), "1/650");
    script("odds 'T or I within 3'").fails_with(&["`odds T or I within 3`"]);
    script(&odds("T I")).fails_with(&["T,I"]);
}

#[test]
fn an_item_wins_over_a_measure_of_its_name() {
    prints(
        "pool sum draws; let p = odds sum; let q = odds draws --within 2; echo $p $q",
        "1/2 1",
    );
}

#[test]
fn a_users_randomizer_wins_over_a_built_in_one() {
    prints("pool A; randomizer coin bag; deal coin 3", "AAA");
}

#[test]
fn scripts_and_rules_compare_alike() {
    prints("if true == \"true\" { echo Y } else { echo N }", "N");
    prints(
        "randomizer r { if true == \"true\" { give Y } else { give N } }; deal r 1",
        "N",
    );
    script("assert 1 == one").fails_with(&["number"]);
}

#[test]
fn a_bare_name_that_is_a_variables_is_an_error() {
    script("let x = \"a\"; assert x != a").fails_with(&["$x", "\"x\""]);
}

#[test]
fn variables_may_have_the_names_of_keywords() {
    prints(
        "let true = 1; let while = 2; let not = 3; echo ${true} ${while} ${not}",
        "1 2 3",
    );
}

#[test]
fn a_number_after_a_dot_is_a_position() {
    let held = "let r = pool 7=3 9=4";
    prints(&format!("{held}; echo ${{r.items[\"7\"].copies}}"), "3");
    prints(&format!("{held}; echo $r.items.2.copies"), "4");
    script(&format!("{held}; echo $r.items.7.copies")).fails_with(&["7"]);
}
