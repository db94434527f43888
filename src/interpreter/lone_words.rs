//! Whether a word that stands for a value is a calculation or only text.
//!
//! It is text, so that `7+1` can name a randomizer and `[SZ]` be a pattern, unless text would
//! plainly be wrong: it calls a function, indexes a list, is `[]`, or is arithmetic on numbers that
//! has `(`, `*` or `^`. Text that only looks like a calculation is worth a warning.

use std::slice;

use crate::arithmetic::{Datum, Function};
use crate::base::watch::Unwatched;
use crate::language::Value;
use crate::language::evaluate::Scope;
use crate::language::syntax::{
    Expression, ExpressionKind as Kind, LoneWord, Selector, Word, WordPart,
};

/// Some words, and how they read as an expression.
pub struct Ambiguity<'a> {
    pub expression: &'a Expression,
    words: &'a [LoneWord],
}

/// What an operand suggests about the words that it is in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OperandKind {
    Number,
    List,
    /// `[SZ]`, which is as likely a pattern.
    Brackets,
    Text,
}

impl<'a> Ambiguity<'a> {
    pub fn of(lone: &'a LoneWord) -> Option<Ambiguity<'a>> {
        Ambiguity::of_several(slice::from_ref(lone), lone.calculation.as_deref())
    }

    pub fn of_several(
        words: &'a [LoneWord],
        read: Option<&'a Expression>,
    ) -> Option<Ambiguity<'a>> {
        read.map(|expression| Ambiguity { expression, words })
    }

    /// Whether it is to be worked out.
    pub fn is_calculation(&self, scope: &Scope) -> bool {
        let is_empty_list =
            matches!(&self.expression.kind, Kind::List(entries) if entries.is_empty());
        is_empty_list || self.calls_or_indexes(self.expression, scope) || self.is_product(scope)
    }

    /// Whether it was probably meant to be worked out.
    pub fn looks_like_calculation(&self, scope: &Scope) -> bool {
        let operands = self.operands(self.expression, scope);
        let telling = match self.words {
            [_] => &[OperandKind::Number, OperandKind::List][..],
            // `1 -2` is two numbers.
            _ if matches!(self.expression.kind, Kind::Range(..)) => &[OperandKind::Number],
            _ => &[OperandKind::List],
        };
        !operands.contains(&OperandKind::Text) && operands.iter().any(|it| telling.contains(it))
    }

    /// Whether an expression is in `${ }` or in quotes, and so is worked out in either reading.
    fn is_enclosed(&self, expression: &Expression) -> bool {
        let mut enclosed = self.words.iter().flat_map(|lone| lone.word.expressions());
        matches!(expression.kind, Kind::Text(_)) || enclosed.any(|it| it.span == expression.span)
    }

    fn calls_or_indexes(&self, expression: &Expression, scope: &Scope) -> bool {
        if self.is_enclosed(expression) {
            return false;
        }
        let does_itself = match &expression.kind {
            Kind::Call(call) => Function::named(&call.name).is_some(),
            Kind::Select(value, selectors) => self.indexes(value, &selectors[0], scope),
            _ => false,
        };
        let mut children = expression.children().into_iter();
        does_itself || children.any(|child| self.calls_or_indexes(child, scope))
    }

    fn indexes(&self, value: &Expression, selector: &Selector, scope: &Scope) -> bool {
        let held = match &value.kind {
            Kind::Reference(reference) => scope.reference(reference).ok(),
            _ => None,
        };
        let is_list = self.operands(value, scope).contains(&OperandKind::List);

        match selector {
            Selector::Field(..) => false,
            Selector::Slice(..) => is_list,
            Selector::Index(index) => match index.kind {
                // After a sequence, `[SZ]` goes on with a pattern.
                Kind::Name(_) => matches!(
                    held,
                    Some(Value::Report(crate::language::ReportValue::Table(_)))
                ),
                Kind::Text(_) => is_list || held.is_some_and(|held| held.fields().is_some()),
                _ => is_list || held.is_some_and(|held| held.length().is_some()),
            },
        }
    }

    /// Whether it is one word of arithmetic on numbers that has `(`, `*` or `^`.
    fn is_product(&self, scope: &Scope) -> bool {
        let [lone] = self.words else { return false };
        let has_mark = |part: &WordPart| match part {
            WordPart::Bare(text) => text.contains(['(', '*', '^']),
            _ => false,
        };
        let all_are_numbers = || {
            let operands = self.operands(self.expression, scope);
            operands
                .iter()
                .all(|&operand| operand == OperandKind::Number)
        };
        lone.word.parts.iter().any(has_mark) && all_are_numbers()
    }

    fn operands(&self, expression: &Expression, scope: &Scope) -> Vec<OperandKind> {
        let operand = match &expression.kind {
            Kind::Name(_) | Kind::Text(_) | Kind::Pattern(_) | Kind::Call(_) => OperandKind::Text,
            Kind::Number(_) | Kind::Bool(_) => OperandKind::Number,
            Kind::Reference(reference) => {
                scope.reference(reference).map_or(OperandKind::Text, held)
            }
            _ if self.is_enclosed(expression) => OperandKind::Number,
            Kind::List(entries) => match &entries[..] {
                [only] if matches!(only.kind, Kind::Name(_) | Kind::Number(_)) => {
                    OperandKind::Brackets
                }
                _ => OperandKind::List,
            },
            Kind::Select(..) => OperandKind::Text,
            _ => {
                let children = expression.children().into_iter();
                return children
                    .flat_map(|child| self.operands(child, scope))
                    .collect();
            }
        };
        vec![operand]
    }
}

fn held(value: Value) -> OperandKind {
    match (value.as_sequence(), value.length()) {
        // One pick from `weights 1..6=1` is a number.
        (Some(_), Some(1)) | (_, None) => match value.to_datum(&Unwatched) {
            Ok(Datum::Number(_)) => OperandKind::Number,
            _ => OperandKind::Text,
        },
        (_, Some(_)) => OperandKind::List,
    }
}

/// A word as one side of a comparison, where it is text or else a number as written.
pub fn as_text(word: &Word) -> Expression {
    Expression {
        kind: Kind::Text(Box::new(word.clone())),
        span: word.span,
    }
}

/// An expression with the spaces that make it one wherever it stands. `text` is the script's.
pub fn spaced(expression: &Expression, text: &str) -> String {
    let written = &text[expression.span.range()];
    let children = expression.children();
    let parts = || children.iter().map(|child| spaced(child, text));

    // Between two operands there is only their operator, and around them only brackets.
    let (Some(first), Some(last)) = (children.first(), children.last()) else {
        return written.to_owned();
    };
    let before = &text[expression.span.start..first.span.start];
    let after = &text[last.span.end..expression.span.end];
    let between =
        |left: &Expression, right: &Expression| text[left.span.end..right.span.start].trim();

    let inside = match &expression.kind {
        _ if written.starts_with("${") && before.starts_with("${") => return written.to_owned(),
        Kind::List(_) => parts().collect::<Vec<_>>().join(", "),
        Kind::Negate(_) => spaced(first, text),
        Kind::Arithmetic(..) | Kind::Compare(..) | Kind::Range(..) | Kind::Power(..) => {
            let mut joined = spaced(first, text);
            for pair in children.windows(2) {
                joined += &format!(" {} {}", between(pair[0], pair[1]), spaced(pair[1], text));
            }
            joined
        }
        _ => return written.to_owned(),
    };
    format!("{before}{inside}{after}")
}

/// An expression as one of the words after `for`, unless it has a list in it.
pub fn braced(expression: &Expression, text: &str) -> Option<String> {
    let end = |end: &Expression| match end.kind {
        Kind::Number(_) | Kind::Reference(_) => text[end.span.range()].to_owned(),
        _ => format!("${{{}}}", spaced(end, text).replace('$', "")),
    };

    // Within braces, an argument keeps its `$`, and a bare name would be a variable.
    let is_unfit = |inner: &Expression| match &inner.kind {
        Kind::List(_) => true,
        Kind::Reference(reference) => reference.position().is_some(),
        _ => text[inner.span.range()].starts_with("${"),
    };
    match &expression.kind {
        _ if expression.any(&is_unfit) => None,
        Kind::Range(low, high) => Some(format!("{}..{}", end(low), end(high))),
        _ => Some(end(expression)),
    }
}

/// The bare names that an expression compares.
pub fn compared_names(expression: &Expression) -> Vec<&str> {
    let is_comparison = matches!(expression.kind, Kind::Compare(..));
    let mut names = Vec::new();
    for child in expression.children() {
        match &child.kind {
            Kind::Name(name) if is_comparison => names.push(&**name),
            _ => names.extend(compared_names(child)),
        }
    }
    names
}
