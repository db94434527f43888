//! A whole question: its subject, and the clauses that say when it is judged.

use super::labels::Labels;
use super::line::QuestionLine;
use super::resolver::{Missing, Namespace, Resolver, StopRule};
use super::wording::Wording;
use crate::arithmetic::Comparison;
use crate::base::error::{Error, Result, error};
use crate::language::resolve::Scope;
use crate::language::syntax::{Expression, Question};
use crate::odds::{Formula, Measure, Step};

/// What is wanted of a question's subject.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum QuestionKind {
    /// The chance that it holds.
    Chance,
    /// How it is distributed.
    Distribution,
    /// How long it takes to hold.
    Wait,
}

/// A question as it was asked, with what its options add.
pub struct AskedQuestion<'a> {
    pub kind: QuestionKind,
    pub question: &'a Question,
    pub line: QuestionLine<'a>,
    /// The number of steps, if the question has no `within` of its own.
    pub within: Option<u64>,
    /// How often the subject, which is then an item, group or pattern, must come.
    pub at_least: Option<u64>,
    pub unit: Step,
}

/// A question about one randomizer, in the engine's terms.
pub struct ResolvedQuestion {
    /// The condition or the quantity. A wait's is also its `until`.
    pub subject: Formula,
    pub within: Option<u64>,
    pub until: Option<Formula>,
    pub given: Option<Formula>,
    pub wording: Wording,
    pub warnings: Vec<String>,
    /// Whether the randomizer has only some of the items of a group that it names.
    pub lacks_members: bool,
}

/// Why a question cannot be asked of a randomizer.
pub struct Mismatch {
    pub error: Error,
    /// What the randomizer does not have, if that is why.
    pub missing: Option<Missing>,
    /// How many of its parts were read.
    pub progress: usize,
}

impl Mismatch {
    /// Whether its randomizer is likelier than the other's to be the one that was meant.
    pub fn is_nearer_than(&self, other: &Mismatch) -> bool {
        (self.progress, self.missing.is_none()) > (other.progress, other.missing.is_none())
    }
}

/// A question's formulas.
struct Clauses {
    subject: Formula,
    within: Option<u64>,
    until: Option<Formula>,
    given: Option<Formula>,
}

pub fn resolve(
    asked: &AskedQuestion,
    namespace: Namespace,
    scope: &mut Scope,
) -> Result<ResolvedQuestion, Box<Mismatch>> {
    let mut resolver = Resolver {
        namespace,
        line: &asked.line,
        scope,
        stop: asked.stop(),
        most_draws: None,
        labels: Labels::default(),
        warnings: Vec::new(),
        lacks_members: false,
        parts: 0,
        missing: None,
    };

    match resolver.clauses(asked) {
        Ok(clauses) => Ok(ResolvedQuestion {
            subject: clauses.subject,
            within: clauses.within,
            until: clauses.until,
            given: clauses.given,
            wording: Wording::new(resolver.labels, resolver.stop),
            warnings: resolver.warnings,
            lacks_members: resolver.lacks_members,
        }),
        Err(error) => Err(Box::new(Mismatch {
            error,
            progress: resolver.parts,
            missing: resolver.missing,
        })),
    }
}

impl AskedQuestion<'_> {
    fn stop(&self) -> StopRule {
        let Question { within, until, .. } = self.question;
        let has_clause = within.is_some() || until.is_some() || self.within.is_some();
        if has_clause || self.kind == QuestionKind::Wait || self.unit == Step::Round {
            StopRule::Stated
        } else {
            StopRule::Implied
        }
    }

    /// Fails for what is wrong with it whatever the randomizer.
    fn check(&self) -> Result<()> {
        let Question {
            within,
            until,
            given,
            span,
            ..
        } = self.question;
        let clauses = [within, until, given].into_iter().flatten();

        let Some(clause) = clauses.min_by_key(|clause| clause.span.start) else {
            return Ok(());
        };
        if self.kind != QuestionKind::Wait {
            return Ok(());
        }
        let written = self.line.text(*span);
        let help = if within.is_some() || until.is_some() {
            self.line.asking("odds").suggestion(*span, written)
        } else {
            let question = format!("draws until {written}");
            self.line
                .asking("distribution")
                .suggestion(*span, &question)
        };
        Err(error!("`wait` takes a condition and no clause")
            .help(help)
            .at(clause.span))
    }
}

impl Resolver<'_, '_> {
    fn clauses(&mut self, asked: &AskedQuestion) -> Result<Clauses> {
        let question = asked.question;
        asked.check()?;

        let mut within = match &question.within {
            Some(steps) => Some(self.positive(steps, "`within`")?),
            None => asked.within,
        };
        self.most_draws = within.filter(|_| asked.unit == Step::Draw);

        let subject = self.subject(asked)?;
        let until = match asked.kind {
            QuestionKind::Wait => Some(subject.clone()),
            _ => question
                .until
                .as_ref()
                .map(|until| self.clause(until))
                .transpose()?,
        };
        let given = question
            .given
            .as_ref()
            .map(|given| self.clause(given))
            .transpose()?;

        if self.stop == StopRule::Implied {
            let measures = [&subject]
                .into_iter()
                .chain(&given)
                .flat_map(Formula::variables);
            within = measures.filter_map(Measure::last_draw).max();
        } else if until.is_none() {
            within = within.or(Some(1));
        }
        Ok(Clauses {
            subject,
            within,
            until,
            given,
        })
    }

    fn subject(&mut self, asked: &AskedQuestion) -> Result<Formula> {
        let subject = &asked.question.subject;
        if asked.kind == QuestionKind::Distribution {
            let quantity = self.quantity(subject)?;
            if quantity.variables().next().is_none() {
                return Err(self
                    .line
                    .ignores_the_draws("quantity", subject.span, subject));
            }
            return Ok(quantity);
        }

        let condition = self.clause(subject)?;
        match (asked.at_least, &condition) {
            (None, _) | (Some(1), Formula::Variable(Measure::Count(..))) => Ok(condition),
            (Some(times), Formula::Variable(Measure::Count(..))) => {
                Ok(condition.compare(Comparison::AtLeast, Formula::whole(times as i64)))
            }
            (Some(_), _) if self.stop == StopRule::Implied => {
                Err(error!("`--at-least` needs `--within N`")
                    .help(format!(
                        "for example: `{}`",
                        self.line.adding("--within 10")
                    ))
                    .at(subject.span))
            }
            (Some(times), _) => Err(error!("`--at-least` is about one item, group or pattern")
                .help(format!("in a longer question, write `X >= {times}`"))
                .at(subject.span)),
        }
    }

    /// A whole condition, which must depend on the draws.
    fn clause(&mut self, expression: &Expression) -> Result<Formula> {
        let condition = self.condition(expression)?;
        if condition.variables().next().is_none() {
            return Err(self
                .line
                .ignores_the_draws("condition", expression.span, expression));
        }
        Ok(condition)
    }
}
