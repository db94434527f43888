//! The advice for `d$n`, which is a text, where `d${n}` is a roll.

use crate::base::error::Error;
use crate::base::source::{Source, Span};
use crate::language::syntax::{Expression, ExpressionKind, Node, Statement, parse_expression};

/// Offers the rolls, if a statement has failed at such a text.
pub fn offering_rolls(error: Error, statement: &Statement, source: &Source) -> Error {
    let mut rolls = Vec::new();
    Node::Statement(statement).walk(&mut |node| {
        if let Node::Expression(expression) = node {
            add_rolls(expression, source, &mut rolls);
        }
        true
    });

    let is_at_fault = |(span, _): &(Span, String)| {
        let spot = error.place().map(|place| place.span);
        spot.is_some_and(|spot| source.has(spot) && spot.to(*span) == spot)
    };
    if !rolls.iter().any(is_at_fault) {
        return error;
    }

    let (span, roll) = rolls.remove(0);
    let first = error.without_advice().instead(span, roll);
    let offered =
        (rolls.into_iter()).fold(first, |error, (span, roll)| error.and_instead(span, roll));
    offered.in_order_to("roll dice")
}

fn add_rolls(expression: &Expression, source: &Source, rolls: &mut Vec<(Span, String)>) {
    if let ExpressionKind::Text(_) = expression.kind
        && let Some(roll) = as_roll(expression, source)
    {
        rolls.push((expression.span, roll));
    }
    for part in expression.children() {
        add_rolls(part, source, rolls);
    }
}

/// A text with braces around its references, if that makes it dice.
fn as_roll(text: &Expression, source: &Source) -> Option<String> {
    let mut braced = source.written(text.span).to_owned();
    for reference in Node::Expression(text).references().iter().rev() {
        if !reference.braced {
            braced.insert(reference.span.end - text.span.start, '}');
            braced.insert(reference.span.start - text.span.start + 1, '{');
        }
    }
    let parsed = parse_expression(&Source::verbatim(&braced)).ok()?;
    matches!(parsed.kind, ExpressionKind::Dice(..)).then_some(braced)
}
