//! Words, expressions and questions.

use itertools::chain;

use super::statement::Identifier;
use crate::arithmetic::Real;
use crate::arithmetic::dice::DiceForm;
pub use crate::arithmetic::{Comparison, Operator};
use crate::base::source::Span;

/// Parts written with no space between them: `Line=$w`, `@"my file"`, `other=${60 - n}`.
#[derive(Clone, Debug)]
pub struct Word {
    pub parts: Box<[WordPart]>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum WordPart {
    /// Text in which `@`, `--`, `=` and `..` have their meanings.
    Bare(Box<str>),
    /// Text from between quotes. Every quotation starts with such a part, even if it is empty.
    Quoted(Box<str>),
    Reference(Box<Reference>),
    /// `${ }` around anything but a plain reference. The span takes in the braces.
    Expression(Box<Expression>),
}

/// `$name.field`, `${name.field:-default}`, `$1`, or a bare name within `${ }`.
#[derive(Clone, Debug)]
pub struct Reference {
    pub name: Box<str>,
    pub fields: Box<[Box<str>]>,
    pub default: Option<Box<str>>,
    /// Whether its fields can only be fields, as in braces or in an expression. Otherwise, the
    /// `.csv` of `$name.csv` is text if the value has no fields.
    pub braced: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expression {
    pub kind: ExpressionKind,
    /// With any parentheses around it.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExpressionKind {
    /// It has no sign and no `/`, which are operators.
    Number(Real),
    /// `12.5%`, as it is written, since a command may tell a percentage from a plain number.
    Percentage(Box<str>),
    Bool(bool),
    /// Letters, digits and `_`, and not a number: `Line`, `5star`.
    Name(Box<str>),
    /// A quotation, or a name that is joined to references: `"Ember Fox"`, `piece$n`.
    Text(Box<Word>),
    /// Only in a question: `T,I`, `[SZ]`, `T[^SZ]p2`, `*p4`, as written. After `in`, brackets are a list.
    Pattern(Box<str>),
    Reference(Box<Reference>),
    /// `4d6kh3`, with the operands that its form calls for.
    Dice(DiceForm, Box<[Expression]>),
    /// `[a, b]`
    List(Box<[Expression]>),
    Call(Box<FunctionCall>),
    /// `$a[2]`, `$a[2..4]`, `$t.rows[2].answers`: a value, and one or more steps into it.
    Select(Box<Expression>, Box<[(Selector, Span)]>),
    /// `base ^ exponent`
    Power(Box<Expression>, Box<Expression>),
    /// `-x`
    Negate(Box<Expression>),
    /// `a + b - c` or `a * b / c`, to be worked out from left to right.
    Arithmetic(Box<Expression>, Box<[(Operator, Expression)]>),
    /// `low..high`
    Range(Box<Expression>, Box<Expression>),
    /// Only in a question: `a then b then c`.
    Then(Box<[Expression]>),
    /// Only in a question: `a before b before c`.
    Before(Box<[Expression]>),
    /// `a < b <= c`, which holds if each comparison of two neighbours does.
    Compare(Box<Expression>, Box<[(Comparison, Expression)]>),
    Not(Box<Expression>),
    /// Two or more.
    And(Box<[Expression]>),
    /// Two or more.
    Or(Box<[Expression]>),
}

/// `max(0, $n)`, `pick(gold=9, gem=$luck)`, `count(land, draws 1..7)`.
#[derive(Clone, Debug)]
pub struct FunctionCall {
    /// In lower case. The grammar accepts any name.
    pub name: Box<str>,
    pub name_span: Span,
    /// From its name to its closing bracket.
    pub span: Span,
    pub arguments: Box<[Argument]>,
    /// Only in a question: what follows a last `draws`, which is not among the arguments.
    pub draws: Option<Expression>,
}

#[derive(Clone, Debug)]
pub struct Argument {
    /// What stands before an `=`: usually a name, a number or a text.
    pub label: Option<Expression>,
    pub value: Expression,
}

/// A step into a value.
#[derive(Clone, Debug)]
pub enum Selector {
    /// `.name`
    Field(Box<str>),
    /// `[place]` or `["name"]`
    Index(Expression),
    /// `[first..last]`
    Slice(Expression, Expression),
}

/// What follows `odds`, `distribution` or `wait`. The grammar allows every clause after each.
#[derive(Clone, Debug)]
pub struct Question {
    /// The condition or the quantity.
    pub subject: Expression,
    /// The subjects after `vs`, to which the clauses apply too.
    pub rivals: Vec<Expression>,
    pub within: Option<Expression>,
    pub until: Option<Expression>,
    pub given: Option<Expression>,
    /// The values that `where` names.
    pub bindings: Vec<(Identifier, Expression)>,
    pub span: Span,
}

impl Word {
    /// Its text, if it has no quotes and no references.
    pub fn bare(&self) -> Option<&str> {
        match &self.parts[..] {
            [WordPart::Bare(text)] => Some(text),
            _ => None,
        }
    }

    /// Its text, if it has no references.
    pub fn literal(&self) -> Option<String> {
        let texts = self.parts.iter().map(|part| match part {
            WordPart::Bare(text) | WordPart::Quoted(text) => Some(&**text),
            WordPart::Reference(_) | WordPart::Expression(_) => None,
        });
        texts.collect()
    }

    /// Whether it is this keyword, in any case.
    pub fn is(&self, keyword: &str) -> bool {
        self.bare()
            .is_some_and(|text| text.eq_ignore_ascii_case(keyword))
    }

    /// The bare text with which it starts.
    pub fn bare_start(&self) -> &str {
        match self.parts.first() {
            Some(WordPart::Bare(text)) => text,
            _ => "",
        }
    }

    /// The name, without its dashes, of the option that it gives.
    pub fn option(&self) -> Option<&str> {
        option_name(self.bare_start())
    }

    /// Calls `visit` on each reference in it, in order.
    pub fn each_reference<'a>(&'a self, visit: &mut dyn FnMut(&'a Reference)) {
        for part in &self.parts {
            match part {
                WordPart::Bare(_) | WordPart::Quoted(_) => {}
                WordPart::Reference(reference) => visit(reference),
                WordPart::Expression(expression) => expression.each_reference(visit),
            }
        }
    }

    /// The expressions that it has in `${ }`.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.parts.iter().filter_map(|part| match part {
            WordPart::Expression(expression) => Some(&**expression),
            _ => None,
        })
    }
}

impl FunctionCall {
    /// Whether it has the form `pick(gold=9, gem=1)`.
    pub fn is_weighted(&self) -> bool {
        self.arguments.iter().any(|it| it.label.is_some())
    }
}

impl Reference {
    /// Which of the script's arguments this is, from 1, if it is one.
    pub fn position(&self) -> Option<usize> {
        if !self.name.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        Some(self.name.parse().unwrap_or(usize::MAX))
    }
}

impl Expression {
    /// The expressions directly within it, in order.
    pub fn children(&self) -> Vec<&Expression> {
        use ExpressionKind as Kind;

        match &self.kind {
            Kind::Number(_)
            | Kind::Percentage(_)
            | Kind::Bool(_)
            | Kind::Name(_)
            | Kind::Pattern(_)
            | Kind::Reference(_) => Vec::new(),
            Kind::Text(word) => word.expressions().collect(),
            Kind::Dice(_, all)
            | Kind::List(all)
            | Kind::Then(all)
            | Kind::Before(all)
            | Kind::And(all)
            | Kind::Or(all) => all.iter().collect(),
            Kind::Negate(only) | Kind::Not(only) => vec![only],
            Kind::Power(left, right) | Kind::Range(left, right) => vec![left, right],
            Kind::Arithmetic(first, rest) => operands(first, rest).collect(),
            Kind::Compare(first, rest) => operands(first, rest).collect(),
            Kind::Call(call) => call
                .arguments
                .iter()
                .flat_map(|argument| argument.label.iter().chain([&argument.value]))
                .chain(&call.draws)
                .collect(),
            Kind::Select(value, selectors) => {
                let places = selectors.iter().flat_map(|(selector, _)| match selector {
                    Selector::Field(..) => vec![],
                    Selector::Index(place) => vec![place],
                    Selector::Slice(first, last) => vec![first, last],
                });
                [&**value].into_iter().chain(places).collect()
            }
        }
    }

    pub(super) fn add_calls<'a>(&'a self, calls: &mut Vec<&'a FunctionCall>) {
        if let ExpressionKind::Call(call) = &self.kind {
            calls.push(call);
        }
        self.children()
            .into_iter()
            .for_each(|child| child.add_calls(calls));
    }

    /// The operands of an operator or a call, or the entries of a list, to be replaced.
    pub fn operands_mut(&mut self) -> Vec<&mut Expression> {
        use ExpressionKind as Kind;

        match &mut self.kind {
            Kind::List(all) | Kind::And(all) | Kind::Or(all) => all.iter_mut().collect(),
            Kind::Negate(only) | Kind::Not(only) => vec![only],
            Kind::Power(left, right) | Kind::Range(left, right) => vec![left, right],
            Kind::Arithmetic(first, rest) => {
                chain([&mut **first], rest.iter_mut().map(|it| &mut it.1)).collect()
            }
            Kind::Compare(first, rest) => {
                chain([&mut **first], rest.iter_mut().map(|it| &mut it.1)).collect()
            }
            Kind::Call(call) => call.arguments.iter_mut().map(|it| &mut it.value).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it, or any expression within it, passes a test.
    pub fn any(&self, test: &impl Fn(&Expression) -> bool) -> bool {
        test(self) || self.children().iter().any(|child| child.any(test))
    }

    /// Calls `visit` on each reference in it, in order.
    pub fn each_reference<'a>(&'a self, visit: &mut dyn FnMut(&'a Reference)) {
        match &self.kind {
            ExpressionKind::Reference(reference) => visit(reference),
            ExpressionKind::Text(word) => word.each_reference(visit),
            _ => {
                for child in self.children() {
                    child.each_reference(visit);
                }
            }
        }
    }
}

fn operands<'a, T>(
    first: &'a Expression,
    rest: &'a [(T, Expression)],
) -> impl Iterator<Item = &'a Expression> {
    let rest = rest.iter().map(|(_, operand)| operand);
    [first].into_iter().chain(rest)
}

impl Question {
    /// Its subjects and its clauses.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let clauses = [&self.within, &self.until, &self.given];
        [&self.subject]
            .into_iter()
            .chain(&self.rivals)
            .chain(clauses.into_iter().flatten())
            .chain(self.bindings.iter().map(|(_, value)| value))
    }
}

/// The name of the option with which a text starts. A phone turns `--` into one long dash.
pub fn option_name(text: &str) -> Option<&str> {
    let name = (text.strip_prefix("--")).or_else(|| text.strip_prefix(['—', '–']))?;
    let name = name.split('=').next()?;
    name.starts_with(char::is_alphabetic).then_some(name)
}
