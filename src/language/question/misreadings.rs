//! Questions that read as one thing in English, and would mean another in the language.

use itertools::{Itertools, chain};

use super::line::QuestionLine;
use crate::arithmetic::{Comparison, Connective};
use crate::base::error::{Error, Result, error};
use crate::language::syntax::{Expression, ExpressionKind as Kind};

/// Conditions that are joined by `and` or `or`.
pub struct Joined<'a> {
    pub line: &'a QuestionLine<'a>,
    pub connective: Connective,
    pub operands: &'a [Expression],
    /// Whether each operand is only an item, a group or a pattern.
    pub are_bare: Vec<bool>,
}

impl Joined<'_> {
    /// Fails for a bare item that English would attach to its neighbour, as in `T before S and Z`.
    /// `is_a_draw` says whether an expression is one such as `second`.
    pub fn check_attachment(&self, mut is_a_draw: impl FnMut(&Expression) -> bool) -> Result<()> {
        let is_or = self.connective == Connective::Or;
        for (place, operand) in self.operands.iter().enumerate() {
            let written = self.text(operand);
            if written.starts_with('(') && written.ends_with(')') {
                continue;
            }

            let last = match &operand.kind {
                Kind::Before(parts) => {
                    self.check_subjects(place, parts)?;
                    parts.last()
                }
                Kind::Not(inner) if is_or && !written.to_lowercase().starts_with("not") => {
                    Some(&**inner)
                }
                Kind::Compare(left, links) if is_or && is_a_draw(left) => match &links[..] {
                    [(Comparison::Equal | Comparison::Unequal, right)] => Some(right),
                    _ => None,
                },
                _ => None,
            };
            let bare = self.are_bare[place + 1..]
                .iter()
                .take_while(|&&is_bare| is_bare);
            let later = &self.operands[place + 1..][..bare.count()];
            if let (Some(last), Some(end)) = (last, later.last()) {
                let mut members = chain([last], later).map(|it| self.text(it));
                let group = format!("[{}]", members.join(", "));
                return Err(self
                    .detached(&later[0])
                    .instead(last.span.to(end.span), group));
            }
        }
        Ok(())
    }

    /// Fails for the `S` of `S and Z before T`. `parts` are those of the operand at `place`.
    fn check_subjects(&self, place: usize, parts: &[Expression]) -> Result<()> {
        let bare = self.are_bare[..place]
            .iter()
            .rev()
            .take_while(|&&is_bare| is_bare);
        let earlier = &self.operands[place - bare.count()..place];
        let Some(start) = earlier.first() else {
            return Ok(());
        };

        let whole = self.operands[place].span;
        let rest = parts[1..].iter().map(|it| self.text(it)).join(" before ");
        let mut subjects = chain(earlier, &parts[..1]).map(|it| self.text(it));
        let meant = match self.connective {
            Connective::And => subjects
                .map(|it| format!("{it} before {rest}"))
                .join(" and "),
            Connective::Or => format!("[{}] before {rest}", subjects.join(", ")),
        };
        Err(self.detached(start).instead(start.span.to(whole), meant))
    }

    fn detached(&self, item: &Expression) -> Error {
        error!(
            "`{}` stands here as a condition of its own",
            self.text(item)
        )
        .at(item.span)
    }

    /// Fails for `red and red`. `draws` is their number, if the question fixes it.
    pub fn check_repetition(&self, draws: Option<u64>, are_next: bool) -> Result<()> {
        if self.connective == Connective::Or {
            return Ok(());
        }
        let bare = self.operands.iter().zip(&self.are_bare).collect_vec();
        let are_alike = |a: &(&Expression, &bool), b: &(&Expression, &bool)| {
            *a.1 && self.text(a.0) == self.text(b.0)
        };
        let Some(run) = bare.chunk_by(are_alike).find(|run| run.len() > 1) else {
            return Ok(());
        };

        let (first, times) = (run[0].0, run.len());
        let item = self.text(first);
        let count = match first.kind {
            Kind::Number(_) => format!("count({item})"),
            _ => item.to_owned(),
        };
        let meant = match draws {
            _ if are_next => vec![item; times].join(" then "),
            Some(draws) if draws == times as u64 => format!("{count} = {times}"),
            _ => format!("{count} >= {times}"),
        };
        let span = first.span.to(run[times - 1].0.span);
        Err(
            error!("one `{item}` makes this true, however often it is named")
                .instead(span, meant)
                .instead(span, item)
                .in_order_to("ask for at least one")
                .literally()
                .at(span),
        )
    }

    fn text(&self, expression: &Expression) -> &str {
        self.line.text(expression.span)
    }
}

/// The error for `red given green`, where both are about the next draw.
pub fn given_on_one_draw(line: &QuestionLine, subject: &Expression, given: &Expression) -> Error {
    error!("both of these are about the same draw")
        .instead(
            subject.span,
            format!("second = {}", line.text(subject.span)),
        )
        .and_instead(given.span, format!("first = {}", line.text(given.span)))
        .instead(given.span, format!("at(1, {})", line.text(given.span)))
        .in_order_to("ask about that one draw")
        .literally()
        .at(subject.span.to(given.span))
}

/// The error for `sum = even`, if that is what a comparison is.
pub fn property_as_count(
    line: &QuestionLine,
    left: &Expression,
    right: &Expression,
) -> Option<Error> {
    let property = line.text(right.span);
    ["even", "odd", "prime"].contains(&property).then(|| {
        let meant = format!("{property}({})", line.text(left.span));
        error!("here `{property}` would be how many {property} numbers are rolled")
            .instead(left.span.to(right.span), meant)
            .instead(right.span, format!("count({property})"))
            .in_order_to("compare with their number")
            .literally()
            .at(right.span)
    })
}
