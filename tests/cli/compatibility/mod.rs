//! Scripts for the first release keep their meaning.

use crate::harness::{Outcome, script, text};

/// Runs a script, and checks that it prints what the first release did.
#[track_caller]
fn run_as_released(source: &str, expected: &str) -> Outcome {
    let outcome = script(source);
    assert_eq!(
        (outcome.code, outcome.out.trim_end()),
        (0, expected),
        "{outcome:?}"
    );
    outcome
}

#[track_caller]
fn keeps(source: &str, expected: &str) {
    assert_eq!(run_as_released(source, expected).err, "");
}

#[track_caller]
fn keeps_but_warns(source: &str, expected: &str, advice: &str) {
    let warnings = run_as_released(source, expected).err;
    assert_eq!(warnings.matches("warning:").count(), 1, "{warnings}");

    let unwrapped = warnings.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(unwrapped.contains(advice), "{warnings}");
}

#[test]
fn a_randomizers_name_is_text() {
    keeps(
        "let r = 7+1; let p = odds I --as $r; echo $r $p.as",
        "7+1 7+1",
    );
    keeps("let r = 7-bag; assert $r == 7-bag; echo $r", "7-bag");
    keeps("for r in 7+1 7+x 14-bag { echo $r }", "7+1\n7+x\n14-bag");
}

#[test]
fn a_pattern_is_text() {
    keeps("let p = [SZ]p2; let q = odds $p; echo $p $q", "[SZ]p2 1/21");
    keeps(
        "let a = [SZ]*[LJ]; let b = *p4; let c = [12][34]; echo $a $b $c",
        "[SZ]*[LJ] *p4 [12][34]",
    );
    keeps(
        "let a = \"T\"; let p = $a[SZ]; let q = $a*$a; echo $p $q",
        "T[SZ] T*T",
    );
    keeps("pool T; let q = bag 2; let p = $q[SZ]; echo $p", "TT[SZ]");
}

#[test]
fn a_number_keeps_the_form_in_which_it_was_written() {
    keeps(
        "let a = 007; let b = 2/4; let c = 12.50%; let d = 1e3; echo $a $b $c $d",
        "007 2/4 12.50% 1e3",
    );
    keeps(
        "let n = 6; let h = $n/2; let m = -$n; assert $h == 3; echo $h $m",
        "6/2 -6",
    );
}

#[test]
fn a_lone_number_may_have_commas() {
    keeps(
        "let n = 1,000; assert $n == 1,000; assert $n < 1,001; repeat 1,000 { let m = 1 }; echo $n",
        "1,000",
    );
}

#[test]
fn an_index_after_a_text_is_text() {
    keeps("let a = \"ab\"; let b = $a[1]; echo $b", "ab[1]");
}

#[test]
fn a_commands_words_are_never_worked_out() {
    keeps(
        "let n = 2; echo 2*3 $n+1 max(1,2) \"$n[1]\" [] (1)",
        "2*3 2+1 max(1,2) 2[1] [] (1)",
    );
}

#[test]
fn a_field_of_a_text_is_text() {
    keeps(
        "let n = \"log\"; let f = $n.csv; assert $n.csv == log.csv; echo $f",
        "log.csv",
    );
}

#[test]
fn words_that_are_now_syntax_are_still_compared_as_text() {
    keeps(
        "let a = \"or\"; assert $a == or; assert and != $a; assert bag != $a; echo fine",
        "fine",
    );
    keeps(
        "let a = \"O'Neil\"; assert $a == O'Neil; assert not not $a != a<b; echo fine",
        "fine",
    );
}

#[test]
fn a_hash_within_a_word_starts_no_comment() {
    keeps(
        "let a = 1#2; if $a != C# { echo $a } # but this one does",
        "1#2",
    );
}

#[test]
fn a_sum_without_spaces_stays_text_with_a_warning() {
    keeps_but_warns(
        "let n = 2; repeat 3 { let m = $n+1 }; echo $m",
        "2+1",
        "write `$n + 1`",
    );
    keeps_but_warns("let m = 2+2; echo $m", "2+2", "write `2 + 2`");
}

#[test]
fn a_list_without_spaces_stays_text_with_a_warning() {
    keeps_but_warns("let p = [S,Z]; echo $p", "[S,Z]", "write `[S, Z]`");
    keeps_but_warns(
        "let p = [land]*24; echo $p",
        "[land]*24",
        "write `[land] * 24`",
    );
}

#[test]
fn two_sums_are_compared_as_text_with_a_warning() {
    let source = "let n = 2; let m = 3; if $n+1 == $m { echo same } else { echo different }";
    keeps_but_warns(source, "different", "write `$n + 1`");
}

#[test]
fn a_loop_over_a_calculation_goes_through_its_text_with_a_warning() {
    keeps_but_warns(
        "let n = 3; for i in 1..$n-1 { echo $i }",
        "1..3-1",
        "write `1..${n - 1}`",
    );
    keeps_but_warns(
        "for i in [1, 2] { echo $i }",
        "[1,\n2]",
        "`let values = [1, 2]`",
    );
}

#[test]
fn a_loop_over_ranges_and_signed_numbers_has_no_warning() {
    keeps(
        "let n = 2; for i in 1..$n -1..0 09..10 { echo $i }",
        "1\n2\n-1\n0\n09\n10",
    );
    keeps("for i in 1 -2 { echo $i }", "1\n-2");
}

#[test]
fn a_bare_word_that_names_a_variable_stays_text_with_a_warning() {
    let source = "let x = \"a\"; if x == a { echo same } else { echo different }";
    keeps_but_warns(source, "different", "write `$x`");
}

#[test]
fn items_may_have_the_names_of_measures() {
    keeps(
        "pool sum draws; let p = odds sum; let q = odds draws --within 2; echo $p $q",
        "1/2 1",
    );
}

#[test]
fn items_may_have_the_names_of_operators() {
    keeps_but_warns("pool a or b; let p = odds a or b; echo $p", "1/6", "or");
}

#[test]
fn a_users_randomizer_may_have_a_new_built_in_name() {
    keeps("pool A; randomizer coin bag; deal coin 3", "AAA");
}

#[test]
fn variables_may_have_the_names_of_keywords() {
    keeps(
        "let true = 1; let while = 2; let not = 3; echo ${true} ${while} ${not}",
        "1 2 3",
    );
}

#[test]
fn a_lone_call_is_now_worked_out() {
    assert_eq!(
        text("let a = 1+max(1,2); for i in sort([2,1]) { echo $a $i }"),
        "3 1\n3 2"
    );
}

#[test]
fn a_lone_index_is_now_worked_out() {
    assert_eq!(
        text("let a = [S, Z]; let b = $a[2]; assert $a[1] == S; echo $b"),
        "Z"
    );
}

#[test]
fn empty_brackets_are_now_a_list() {
    assert_eq!(text("let a = []; echo ${len(a)}"), "0");
}

#[test]
fn a_lone_product_is_now_worked_out() {
    let source =
        "let n = 3; let a = $n*2; let b = 2^$n; let c = (1+2); let d = ($n); echo $a $b $c $d";
    assert_eq!(text(source), "6 8 3 3");
}

#[test]
fn what_could_not_run_as_text_is_worked_out() {
    let source =
        "let n = 1; assert $n+1 == 2; assert 1 < $n+1; assert $n<2; repeat $n+1 { echo turn }";
    assert_eq!(text(source), "turn\nturn");
}

#[test]
fn brackets_around_a_comparison_are_no_part_of_its_sides() {
    assert_eq!(
        text("let n = 1; assert ($n == 1); assert 0<$n < 5; echo fine"),
        "fine"
    );
}
