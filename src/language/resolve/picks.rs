//! The weights of `pick(gold=9, gem=1)`, where they are chances.

use super::context::Resolved;
use crate::base::error::{Result, error};
use crate::base::number::{format, is_about_one};
use crate::base::source::Span;
use crate::language::syntax::{Expression, ExpressionKind, FunctionCall};

/// The place of the choice whose weight is `rest`, if one's is.
pub fn rest(call: &FunctionCall) -> Result<Option<usize>> {
    let is_rest = |weight: &Expression| matches!(&weight.kind, ExpressionKind::Name(name) if name.eq_ignore_ascii_case("rest"));
    let weights = call.arguments.iter().map(|it| &it.value).enumerate();
    let mut rests = weights.filter(|(_, weight)| is_rest(weight));
    match (rests.next(), rests.next()) {
        (_, Some((_, second))) => Err(error!("only one choice can have the rest").at(second.span)),
        (first, None) => Ok(first.map(|(place, _)| place)),
    }
}

/// Fails if any weight is written as a percentage, and all are known and do not add up to 1.
pub fn check_sum<'a, V: 'a>(
    weights: impl Iterator<Item = (&'a Expression, &'a Resolved<V>)>,
) -> Result<()> {
    let mut sum = 0.0;
    let mut percentages = Vec::new();
    let mut end = Span::default();
    for (written, resolved) in weights {
        let Some(weight) = resolved.known().and_then(|it| it.to_real().ok()?) else {
            return Ok(());
        };
        sum += weight.to_f64();
        end = Span {
            start: written.span.end,
            ..written.span
        };
        if matches!(written.kind, ExpressionKind::Percentage(_)) {
            percentages.push((written.span, weight.to_string()));
        }
    }

    // A sum of floats may miss the very edge.
    let sum = (sum * 1e12).round() / 1e12;
    let mut percentages = percentages.into_iter();
    let Some((first, plain)) = percentages.next().filter(|_| !is_about_one(sum)) else {
        return Ok(());
    };

    let mut error = error!(
        "these chances add up to {}, and not to 100%",
        format::percent(sum)
    );
    if sum < 1.0 {
        error = error
            .instead(end, ", other=rest")
            .in_order_to("give the rest to another choice");
    }
    let error = percentages.fold(error.instead(first, plain), |error, (span, plain)| {
        error.and_instead(span, plain)
    });
    Err(error
        .in_order_to("take each as its share of the sum")
        .literally())
}
