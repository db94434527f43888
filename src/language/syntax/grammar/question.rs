//! Questions: a subject and its clauses.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cut, not, opt, success};
use nom::multi::separated_list1;
use nom::sequence::{preceded, separated_pair};

use super::cursor::{
    Cursor, Parsed, Reading, Reads, Surroundings, surrounded, trial, zero_or_more,
};
use super::english::{self, UNITS};
use super::expression::{expression, required_expression};
use super::lexical::{complaint, end_ahead, equals_sign, identifier, keyword, required, symbol};
use super::mistakes;
use super::operators::OPERATOR_KEYWORDS;
use crate::base::error::{Error, error};
use crate::base::source::{Source, Span};
use crate::base::watch::Unwatched;
use crate::language::syntax::Dialect;
use crate::language::syntax::vocabulary::NoCommands;
use crate::language::syntax::{Expression, ExpressionKind, Identifier, Question};

/// A clause of a question.
pub struct Clause {
    pub keyword: &'static str,
    /// What follows the keyword, as help shows it.
    pub operand: &'static str,
    field: fn(&mut Question) -> &mut Option<Expression>,
    /// What to write in place of two such clauses.
    if_repeated: Option<&'static str>,
}

pub const CLAUSES: [Clause; 3] = [
    Clause {
        keyword: "within",
        operand: "N",
        field: |question| &mut question.within,
        if_repeated: None,
    },
    Clause {
        keyword: "until",
        operand: "CONDITION",
        field: |question| &mut question.until,
        if_repeated: Some("join two conditions with `or`, to stop at either"),
    },
    Clause {
        keyword: "given",
        operand: "CONDITION",
        field: |question| &mut question.given,
        if_repeated: Some("join two conditions with `and`"),
    },
];

/// What may follow a whole expression in a question.
const KEYWORDS: [&str; 11] = {
    let [within, until, given] = CLAUSES;
    let [and, or, among, modulo] = OPERATOR_KEYWORDS;
    [
        within.keyword,
        until.keyword,
        given.keyword,
        "where",
        and,
        or,
        among,
        modulo,
        "then",
        "before",
        "vs",
    ]
};

/// Words that read like clauses, and are options.
const OPTION_LIKE: [&str; 6] = ["as", "after", "anywhere", "rounds", "simulate", "list"];

/// A question, as far as the end of its statement. `aside` reads whatever may stand around the
/// clauses and is no part of them.
pub fn question<'a>(aside: impl Reads<'a, ()>) -> impl Reads<'a, Question> {
    let mut clauses = subject_and_clauses(aside);
    move |input: Cursor<'a>| match clauses.parse(input) {
        Err(nom::Err::Failure(mut fault)) if !input.is_lenient() => {
            let span = input.span_to(input.advanced(english::question_length(input.rest)));
            if let Some(meant) = translation(&input.text()[span.range()]) {
                let error = error!("this is English, and a question is an expression");
                fault.error = Some(error.instead(span, meant).at(span));
            }
            Err(nom::Err::Failure(fault))
        }
        parsed => parsed,
    }
}

/// The question that some English stands for, if it is English and that is known.
pub fn translation(english: &str) -> Option<String> {
    let meant = english::translate(english)?;
    let source = Source::verbatim(&meant);
    let reading = Reading::new(&source, &NoCommands, &Unwatched);
    let is_question = subject_and_clauses(success(()))
        .parse(reading.whole())
        .is_ok();
    is_question.then_some(meant)
}

fn subject_and_clauses<'a>(mut aside: impl Reads<'a, ()>) -> impl Reads<'a, Question> {
    move |input: Cursor<'a>| {
        let (rest, ()) = aside.parse(input)?;
        let (rest, subject) = subject(rest)?;
        let rival = preceded(keyword("vs"), asked(required_expression));
        let (mut rest, rivals) = zero_or_more(rival).parse(rest)?;
        let mut question = Question {
            span: subject.span.to(rivals.last().unwrap_or(&subject).span),
            subject,
            rivals,
            within: None,
            until: None,
            given: None,
            bindings: Vec::new(),
        };

        loop {
            (rest, ()) = aside.parse(rest)?;
            let (after, Some((clause, keyword))) = opt(clause).parse(rest)? else {
                break;
            };
            let (after, operand) = asked(required_expression).parse(after)?;
            question.span = question.span.to(operand.span);

            if (clause.field)(&mut question).replace(operand).is_some() {
                let error = error!("`{}` is given twice", clause.keyword).at(keyword);
                return after.fail(clause.if_repeated.into_iter().fold(error, Error::help));
            }
            rest = after;
        }

        if let (after, Some(named)) = opt(bindings).parse(rest)? {
            question.span = question.span.to(rest.span_to(after));
            question.bindings = named;
            (rest, ()) = aside.parse(after)?;
            if let Ok((after, (clause, keyword))) = clause(rest) {
                let error = error!(
                    "`where` is the last clause, so `{}` comes before it",
                    clause.keyword
                );
                return after.fail(error.at(keyword));
            }
        }

        let stray = complaint(&KEYWORDS, after_question);
        asked(alt((end_ahead, cut(stray)))).parse(rest)?;
        Ok((rest, question))
    }
}

/// `where a = d6, b = d8`
fn bindings(input: Cursor) -> Parsed<Vec<(Identifier, Expression)>> {
    const EXAMPLE: &str = "for example: odds a > b where a = d6, b = d8";
    let equals = required(equals_sign, || {
        error!("`=` must follow the name").help(EXAMPLE)
    });
    let enter = |inside: &mut Surroundings| {
        inside.dialect = Dialect::Trial;
        inside.equals_compares = true;
    };
    let value = surrounded(enter, required_expression);
    let binding = separated_pair(identifier(EXAMPLE), equals, value);
    preceded(keyword("where"), separated_list1(symbol(","), binding)).parse(input)
}

fn asked<'a, T>(parser: impl Reads<'a, T>) -> impl Reads<'a, T> {
    let enter = |inside: &mut Surroundings| {
        inside.dialect = Dialect::Question;
        inside.equals_compares = true;
    };
    surrounded(enter, parser)
}

fn subject(input: Cursor) -> Parsed<Expression> {
    let (rest, subject) = asked(required_expression).parse(input)?;

    // `odds within 3` has left its subject out, unless an item is named `within`.
    let is_clause =
        matches!(subject.kind, ExpressionKind::Name(_)) && trial(clause).parse(input).is_ok();
    if is_clause && trial((not(clause), expression)).parse(rest).is_ok() {
        let error = error!("what is asked comes before its clauses")
            .help("for example: odds T or I within 3");
        return rest.fail(error.at(subject.span));
    }
    Ok((rest, subject))
}

fn clause(input: Cursor) -> Parsed<(&'static Clause, Span)> {
    for clause in &CLAUSES {
        if let Ok((rest, span)) = keyword(clause.keyword).parse(input) {
            return Ok((rest, (clause, span)));
        }
    }
    input.mismatch()
}

/// Whether a word is a keyword or an operator of a question.
pub fn is_question_operator(word: &str) -> bool {
    let is_marks = !word.is_empty() && word.chars().all(|c| "<>=!≤≥≠+-/^".contains(c));
    is_marks || word == "not" || KEYWORDS.contains(&word)
}

/// Whether a text has a keyword or an operator, and so is more than one name.
pub fn looks_like_question(text: &str) -> bool {
    text.split_whitespace().any(is_question_operator)
        || text.contains(|c| "<>=≤≥≠()[]+*/^\"$".contains(c))
}

fn after_question(at: Cursor, span: Span) -> Error {
    let text = at.text();
    let stray = text[span.range()].to_lowercase();

    if OPTION_LIKE.contains(&&*stray) {
        let option = format!("--{stray}");
        return error!("`{option}` is an option").instead(span, option);
    }
    if stray == "vs" {
        let help = "for example: distribution highest vs lowest within 2 --as d6";
        return error!("`vs` comes before the clauses and options, which apply to every side")
            .help(help);
    }
    let follows_number = text[..span.start]
        .trim_end()
        .ends_with(|c: char| c.is_ascii_digit());
    if follows_number && UNITS.contains(&&*stray) {
        return error!("a count needs no unit").instead(span, "");
    }
    if stray.starts_with(',') && !follows_number {
        return error!("a comma cannot stand here")
            .help("write a group as [S, Z], and a pattern with no spaces: S,Z");
    }
    mistakes::after_expression(at, span, &KEYWORDS)
}
