//! One snapshot for each kind of error, in `snapshots/`.

use crate::harness::Desk;

fn assert_error_snapshot(name: &str, script: &str) {
    let desk = Desk::new()
        .with("loot.csv", "item,weight\nSword,5\nShield,\n")
        .with("outer.tetro", "\nrun inner.tetro")
        .with("inner.tetro", "if true { run outer.tetro }");
    let outcome = desk.script(script);

    let code = if name.starts_with("failed") { 1 } else { 2 };
    assert_eq!((outcome.code, &*outcome.out), (code, ""));

    // These have a second mistake, or would never end.
    let is_mendable = ![
        "missing_file",
        "misspelt_keyword",
        "unknown_clause",
        "unquoted_name",
    ]
    .contains(&name);
    if code == 2 && is_mendable {
        outcome.fails_with(&[]);
    }

    let mut settings = insta::Settings::clone_current();
    settings.set_omit_expression(true);
    settings.set_prepend_module_to_snapshot(false);
    settings.bind(|| insta::assert_snapshot!(name, outcome.err));
}

macro_rules! errors {
    ($($name:ident: $script:literal,)*) => {$(
        #[test]
        fn $name() {
            assert_error_snapshot(stringify!($name), $script);
        }
    )*};
}

errors! {
    unknown_command: "seed 1\nspel BATCH",
    unknown_option: "bag 7 --taly",
    missing_argument: "drought",
    extra_argument: "bag 7 8",
    missing_value: "odds I --within",
    typographic_dash: "bag 7 −tally",
    open_quote: "echo \"hello",
    open_brace: "repeat 2 {\n  bag 7",
    stray_brace: "bag 7 }",
    stray_else: "if true { }\nelse { }",
    malformed_let: "let 1x = bag",
    unknown_variable: "let queue = bag 7; echo $qeue",
    unknown_field: "let d = drought I; echo $d.maen",
    missing_script_argument: "echo $1",
    unlike_comparison: "let q = bag 7; assert $q.count == \"seven\"",
    null_comparison: "let d = drought I --as nes; assert $d.max < 99",
    not_a_question: "assert bag 7",
    failed_comparison: "let d = drought I --as 14-bag\nassert $d.max <= 12",
    failed_check: "assert verify LJOZISL",
    runs_itself: "run outer.tetro",
    bad_count: "bag 2.5",
    past_a_limit: "bag 1e16",
    bad_weight: "weights a=1 b=nan",
    repeated_item: "weights a=1 b=1 a=2",
    table_too_large: "weights a=1 b=1e9; pick --method table",
    file_without_at: "verify pieces.log",
    missing_file: "weights @lot.csv",
    bad_row: "weights @loot.csv",
    unknown_item: "odds Lien --within 5",
    item_never_comes: "weights never=0 always=1; drought never",
    unknown_randomizer: "odds I --as tmg1",
    impossible_after: "odds --after LJL",
    pattern_too_long: "odds *p8",
    pattern_with_a_repeat: "odds [SS]p2",
    seed_out_of_range: "replay tgm1 4294967296",
    unknown_mode: "replay tetrio 1 --mode 8-bag",
    too_little_data: "bag 50 --quiet; audit",
    block_without_a_face: "blocks B:O : X:K",
    zero_faces: "design CAT --faces 0",
    form_that_is_lacking: "bag 7 --out chart.svg",
    bare_calculation: "2+2",
    assignment_without_let: "x = 1",
    compound_assignment: "let n = 1; let n += 1",
    single_equals: "calc 1 = 1",
    misspelt_keyword: "whlie true { }",
    misspelt_command_in_let: "let q = bga 7",
    missing_operand: "calc 1 +",
    open_bracket: "calc max(1, (2 + 3)",
    percent_as_mod: "calc 7 % 2",
    comma_in_a_number: "calc 1,5 + 1",
    malformed_reference: "echo ${a b",
    unknown_clause: "wait sum >= 7 witin 2 --as d6",
    repeated_clause: "odds T within 2 within 3",
    option_as_a_clause: "wait 6 as d6",
    unquoted_name: "wait Ember Fox",
    command_in_an_expression: "let p = 1 - odds I",
    dollar_in_let: "let $x = 1",
    unit_after_a_count: "odds 6 within 4 rolls --as d6",
    command_in_a_rule: "randomizer r {\n  let x = bag 7\n}",
    late_remember: "randomizer r { give a; remember x = 1 }",
    give_outside_a_rule: "give a",
    entry_of_no_list: "let a[1] = 2",
    search_without_a_block: "sweep n in 1..3",
}
