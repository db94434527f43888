//! Trees, written out with every bracket, so that their shape can be read.

use super::*;
use crate::base::error::Result;
use crate::base::source::Source;
use crate::base::watch::Unwatched;

fn shape(expression: &Expression) -> String {
    use ExpressionKind as Kind;

    let all = |expressions: &[Expression], between: &str| {
        let shapes: Vec<String> = expressions.iter().map(shape).collect();
        shapes.join(between)
    };
    let chain = |first: &Expression, links: Vec<(&str, &Expression)>| {
        let links = links
            .iter()
            .map(|(sign, it)| format!(" {sign} {}", shape(it)));
        format!("({}{})", shape(first), links.collect::<String>())
    };

    match &expression.kind {
        Kind::Dice(..) => "dice".to_owned(),
        Kind::Number(number) => number.to_fraction().to_string(),
        Kind::Percentage(written) => written.to_string(),
        Kind::Bool(truth) => truth.to_string(),
        Kind::Name(name) => format!("'{name}'"),
        Kind::Text(word) => format!("{:?}", word.literal().unwrap_or("...".into())),
        Kind::Pattern(pattern) => format!("/{pattern}/"),
        Kind::Reference(it) => format!(
            "${}",
            [std::slice::from_ref(&it.name), &*it.fields]
                .concat()
                .join(".")
        ),
        Kind::List(entries) => format!("[{}]", all(entries, ", ")),
        Kind::Power(base, exponent) => chain(base, vec![("^", exponent)]),
        Kind::Range(low, high) => chain(low, vec![("..", high)]),
        Kind::Negate(inner) => format!("(-{})", shape(inner)),
        Kind::Not(inner) => format!("(not {})", shape(inner)),
        Kind::Then(operands) => format!("({})", all(operands, " then ")),
        Kind::Before(operands) => format!("({})", all(operands, " before ")),
        Kind::And(operands) => format!("({})", all(operands, " and ")),
        Kind::Or(operands) => format!("({})", all(operands, " or ")),
        Kind::Arithmetic(first, links) => chain(
            first,
            links.iter().map(|(by, it)| (by.symbol(), it)).collect(),
        ),
        Kind::Compare(first, links) => chain(
            first,
            links.iter().map(|(by, it)| (by.symbol(), it)).collect(),
        ),
        Kind::Select(value, selectors) => {
            let steps = selectors.iter().map(|(selector, _)| match selector {
                Selector::Field(name) => format!(".{name}"),
                Selector::Index(place) => format!("[{}]", shape(place)),
                Selector::Slice(first, last) => format!("[{} to {}]", shape(first), shape(last)),
            });
            shape(value) + &steps.collect::<String>()
        }
        Kind::Call(call) => {
            let arguments = call.arguments.iter().map(|argument| match &argument.label {
                Some(label) => format!("{}={}", shape(label), shape(&argument.value)),
                None => shape(&argument.value),
            });
            let draws = call.draws.iter().map(|it| format!("draws {}", shape(it)));
            let all: Vec<String> = arguments.chain(draws).collect();
            format!("{}({})", call.name, all.join(", "))
        }
    }
}

fn parse_expression(text: &str) -> Result<Expression> {
    super::parse_expression(&Source::verbatim(text))
}

fn parse_question(text: &str) -> Result<Question> {
    super::parse_question(&Source::verbatim(text))
}

#[track_caller]
fn reads(text: &str, expected: &str) {
    assert_eq!(shape(&parse_expression(text).unwrap()), expected);
}

#[track_caller]
fn asks(text: &str, expected: &str) {
    assert_eq!(shape(&parse_question(text).unwrap().subject), expected);
}

#[test]
fn operators_bind_by_rank() {
    reads("1 + 2 * 3 - 4", "(1 + (2 * 3) - 4)");
    reads("-2^2", "(-(2 ^ 2))");
    reads("2^3^-2", "(2 ^ (3 ^ (-2)))");
    reads("-1 mod 7", "((-1) mod 7)");
    reads("1..$n-1", "(1 .. ($n - 1))");
    reads(
        "not a in 1..3 or b and c",
        "((not ('a' in (1 .. 3))) or ('b' and 'c'))",
    );
}

#[test]
fn comparisons_chain() {
    reads("2 <= $n ≤ 4 != 5", "(2 <= $n <= 4 != 5)");
}

#[test]
fn numbers_are_exact() {
    reads("[0.6%, 1_000, 1e-3, .5]", "[0.6%, 1000, 1/1000, 1/2]");
}

#[test]
fn a_name_may_start_with_a_digit_or_a_keyword() {
    reads(
        "[5star, 10H, 1e, order, notch]",
        "['5star', '10H', '1e', 'order', 'notch']",
    );
}

#[test]
fn a_comma_separates_values_only_in_brackets() {
    reads("max(1,200)", "max(1, 200)");
    reads("1,200", "1200");
}

#[test]
fn selectors_follow_one_another() {
    reads("$t.rows[2].answers[1..3]", "$t.rows[2].answers[1 to 3]");
    reads("([$a] + $b)[1..4]", "([$a] + $b)[1 to 4]");
}

#[test]
fn arguments_may_have_labels() {
    reads(
        "PICK(5star=$p, \"a b\"=1 - $p, x == 1)",
        "pick('5star'=$p, \"a b\"=(1 - $p), ('x' == 1))",
    );
}

#[test]
fn a_bare_name_in_braces_is_a_variable_unless_it_is_a_label() {
    reads("${60 - n.count}", "(60 - $n.count)");
    reads("${pick(gold=luck)}", "pick('gold'=$luck)");
    reads("${1} + ${1.5}", "($1 + 3/2)");
}

#[test]
fn brackets_may_run_over_several_lines() {
    reads("[1, # one\n 2,\n]", "[1, 2]");
}

#[test]
fn in_a_question_brackets_without_a_comma_are_a_pattern() {
    asks("[SZ]p2 or T[^I] or *p4", "(/[SZ]p2/ or /T[^I]/ or /*p4/)");
    asks("[S, Z] != [SZ]!", "(['S', 'Z'] != /[SZ]!/)");
    asks("sum in [7]", "('sum' in [7])");
}

#[test]
fn draws_ends_a_call_only_if_a_range_follows() {
    asks("count(land, draws 1..7)", "count('land', draws (1 .. 7))");
    asks("max(draws - 1, draws)", "max(('draws' - 1), 'draws')");
}

#[test]
fn clauses_come_in_any_order() {
    let question = parse_question("a given b within 3 until c").unwrap();
    let clauses = [question.within, question.until, question.given];
    assert_eq!(clauses.map(|it| shape(&it.unwrap())), ["3", "'c'", "'b'"]);
}

#[test]
fn nesting_is_limited_but_length_is_not() {
    // Unoptimised parsers have large frames, so this needs as much stack as a main thread has.
    let thread = std::thread::Builder::new().stack_size(8 << 20);
    thread.spawn(parse_deep_and_long).unwrap().join().unwrap();
}

fn parse_deep_and_long() {
    let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    assert!(parse_expression(&nested(64)).is_ok());
    assert!(parse_expression(&["1"; 20_000].join("+")).is_ok());

    let too_deep = [
        nested(65),
        "[".repeat(1000),
        "f(".repeat(1000),
        "\"${".repeat(1000),
        "- ".repeat(1000),
        "not ".repeat(1000),
        "2^".repeat(1000),
    ];
    for text in too_deep {
        let error = parse_expression(&text).unwrap_err().to_string();
        assert!(error.contains("limit of 64"), "{error}");
    }
}

#[test]
fn braces_are_counted_outside_quotes_comments_and_references() {
    assert_eq!(depth_change("if $a { # }"), 1);
    assert_eq!(depth_change("} else if ${a + 1} in [\"}\"] {"), 0);
    assert_eq!(depth_change("echo '{' O'Neil }"), -1);
}

/// One command, `few`, which takes 5,000 words at most.
struct FewWords;

impl Vocabulary for FewWords {
    fn form(&self, _: &str) -> Option<CommandForm> {
        Some(CommandForm::Words)
    }

    fn require(&self, _: &str) -> Result<()> {
        Ok(())
    }

    fn takes_value(&self, _: &str, _: &str) -> bool {
        false
    }

    fn most_words(&self, _: &str) -> usize {
        5_000
    }
}

#[test]
fn a_command_has_its_own_limit_on_words() {
    let parse = |words: String| {
        let source = Source::new("test", &format!("few{words}"));
        each_statement(&source, &FewWords, &Unwatched, |_| {
            Ok(std::ops::ControlFlow::<()>::Continue(()))
        })
        .map(drop)
    };

    for word in [" a", " 'a b'", " a=$b"] {
        assert!(parse(word.repeat(5_000)).is_ok());
        let error = parse(word.repeat(5_001)).unwrap_err().to_string();
        assert!(error.contains("limit of 5,000 words"), "{error}");
    }
}
