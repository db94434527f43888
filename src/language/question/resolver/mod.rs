//! Resolves a question for one randomizer. A question that is well formed but cannot be what was
//! meant is an error.

mod conditions;
mod measures;
mod targets;

use std::cmp::Reverse;
use std::mem::take;
use std::sync::Arc;

use itertools::{Itertools, chain};

use self::conditions::{all_of, in_list, in_range};
use self::measures::misplaced_measure;
use super::groups::Groups;
use super::line::QuestionLine;
use super::misreadings;
use super::signature::MEASURES;
use super::wording::{Labels, Manner, Target, Wording};
use crate::arithmetic::{
    Comparison, Connective, Datum, Operation, Operator, PureFunction, RandomOperation, Real, Term,
    Verbatim,
};
use crate::base::error::{Error, Result, error};
use crate::base::names::Names;
use crate::base::source::Span;
use crate::base::{limits, text};
use crate::blocks::Flip;
use crate::language::Value;
use crate::language::resolve::{Context, Resolved, Scope, Wanted, resolve};
use crate::language::syntax::{Expression, ExpressionKind, Question};
use crate::odds::{Formula, ItemSet, Measure, Placement, Step, Window};
use crate::randomizer::program::UserFunction;
use crate::randomizer::{Randomizer, Rounds};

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
    /// The player's hold slot, if the subject is about the order in which pieces can be placed.
    pub hold: Option<HoldSlot<'a>>,
}

#[derive(Clone, Copy)]
pub enum HoldSlot<'a> {
    Empty,
    /// The name of the piece that is in it, and where that is written.
    Holding(&'a str, Span),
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
    /// What can be answered, and was probably not meant.
    pub doubts: Vec<Error>,
    /// Whether the randomizer has only some of the items of a group that it names.
    pub lacks_members: bool,
}

impl ResolvedQuestion {
    /// The running figures that it depends on, each with its name.
    pub fn figures(&self) -> Vec<(String, Formula)> {
        let formulas = std::iter::once(&self.subject).chain(&self.until);
        let measures = formulas.flat_map(Formula::variables);
        let named = measures.filter_map(|measure| {
            let name = self.wording.measure(measure)?;
            let name = name.trim_start_matches("the ").to_owned();
            Some((name, Formula::Variable(measure.clone())))
        });
        named.unique_by(|(name, _)| name.clone()).collect()
    }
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
    /// A key that is least for the randomizer that was most likely meant.
    pub fn distance(&self) -> impl Ord + use<> {
        (Reverse(self.progress), self.missing.is_some())
    }
}

pub fn resolve_question(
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
        may_stop_early: asked.question.until.is_some() || asked.kind == QuestionKind::Wait,
        races: Vec::new(),
        within: asked.question.within.as_ref().map(|it| it.span),
        labels: Labels::default(),
        warnings: Vec::new(),
        doubts: Vec::new(),
        lacks_members: false,
        parts: 0,
        missing: None,
    };

    resolver.question(asked).map_err(|error| {
        Box::new(Mismatch {
            error,
            progress: resolver.parts,
            missing: resolver.missing,
        })
    })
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
        let Question { within, until, .. } = self.question;
        let clauses = chain!(within, until, &self.question.given);

        let Some(clause) = clauses.min_by_key(|clause| clause.span.start) else {
            return Ok(());
        };
        if self.kind != QuestionKind::Wait {
            return Ok(());
        }
        let error = error!("`wait` takes a condition and no clause").at(clause.span);
        if within.is_some() || until.is_some() {
            return Err(error.instead(self.line.name, "odds"));
        }
        let span = self.question.span;
        let question = format!("draws until {}", self.line.text(span));
        Err(error
            .instead(self.line.name, "distribution")
            .and_instead(span, question))
    }
}

/// What the words of a question can name.
#[derive(Clone, Copy)]
pub struct Namespace<'a> {
    pub randomizer: &'a Randomizer,
    pub groups: &'a Groups,
    pub flips: &'a [Flip],
}

/// What a question needs, and a randomizer does not have.
pub enum Missing {
    /// An item or a group of this name.
    Word(String, Span),
    /// Items that are numbers.
    Numbers,
}

/// When drawing stops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StopRule {
    /// By `within`, `until` or the end of a round. An item as a condition is "at least once".
    Stated,
    /// After the last draw that the question names. An item as a condition is "comes next".
    Implied,
}

struct Resolver<'a, 's> {
    namespace: Namespace<'a>,
    line: &'a QuestionLine<'a>,
    /// Evaluates the parts that do not depend on the draws.
    scope: &'a mut Scope<'s>,
    stop: StopRule,
    /// The number of draws, if it is known.
    most_draws: Option<u64>,
    /// Whether there is an `until`, or this is a wait.
    may_stop_early: bool,
    /// For each `before`, the condition that it is decided.
    races: Vec<Formula>,
    labels: Labels,
    warnings: Vec<String>,
    doubts: Vec<Error>,
    /// Where the question says how many there are.
    within: Option<Span>,
    /// Whether the randomizer has only some of the items of a group.
    lacks_members: bool,
    /// How many parts have been resolved.
    parts: usize,
    /// What the randomizer does not have, if that is why resolving failed.
    missing: Option<Missing>,
}

/// What an expression is, before its position makes it a condition or a quantity.
enum Denotation {
    /// An item, group or pattern: how often it occurs, or whether it does.
    Target(Target),
    Formula(Formula),
}

impl<'s> Context<'s> for Resolver<'_, 's> {
    type Variable = Measure;

    fn scope(&mut self) -> &mut Scope<'s> {
        self.scope
    }

    fn random(
        &mut self,
        operation: RandomOperation,
        _: Vec<Formula>,
        _: &Expression,
    ) -> Result<Resolved<Measure>> {
        Err(error!(
            "`{}` is random, and cannot stand among measures of the draws",
            operation.name()
        ))
    }

    fn call(
        &mut self,
        function: &Arc<UserFunction>,
        arguments: Vec<Formula>,
        span: Span,
    ) -> Result<Resolved<Measure>> {
        let constants = arguments.iter().map(|it| it.constant().cloned());
        if let Some(constants) = constants.collect::<Option<Vec<_>>>() {
            return Ok(Resolved::Known(
                self.scope.run(function, &constants, span)?.into(),
            ));
        }
        for constant in arguments.iter().filter_map(Term::constant) {
            constant.number("a function of measures", &Verbatim)?;
        }
        Ok(Term::Call(function.clone(), arguments, span).into())
    }

    fn special(&mut self, expression: &Expression) -> Result<Option<Formula>> {
        let Some(signature) = self.measure_of(expression) else {
            return Ok(None);
        };
        let measure = match &expression.kind {
            ExpressionKind::Call(call) => self.measure_call(signature, call, expression.span),
            _ => self.measure(signature, &[], Window::ALL, expression.span),
        };
        measure.map(Some)
    }

    fn special_functions(&self) -> Vec<&'static str> {
        MEASURES.iter().map(|measure| measure.name).collect()
    }

    fn may_be_text(&mut self, written: &str) -> bool {
        let is_known = self.namespace.knows(written);
        self.missing.take_if(|_| is_known);
        is_known
    }

    fn wanted(&mut self, wanted: Wanted, of: &Expression) -> Result<Resolved<Measure>> {
        let formula = match (wanted, &of.kind) {
            (Wanted::Number | Wanted::NumberOrList | Wanted::Comparable, _) => self.quantity(of)?,
            (
                Wanted::Argument,
                ExpressionKind::List(_) | ExpressionKind::Text(_) | ExpressionKind::Reference(_),
            ) => {
                return self.evaluate(wanted, of).map(Resolved::Known);
            }
            (Wanted::Argument, _) => self.quantity(of)?,
            (Wanted::Condition, _) => self.condition(of)?,
            (Wanted::Candidates, ExpressionKind::List(entries)) => {
                let entries = entries.iter().map(|entry| self.quantity(entry));
                Formula::list(entries.collect::<Result<_>>()?)?
            }
            _ => return self.evaluate(wanted, of).map(Resolved::Known),
        };
        Ok(formula.into())
    }

    /// Rewrites an operation in terms of the few that the solvers know.
    fn defer(
        &mut self,
        operation: Operation,
        mut operands: Vec<Formula>,
        span: Span,
    ) -> Result<Formula> {
        use PureFunction::{Count, Find, If, Len, Max, Min, Percent, Sort, Sum, Without};

        Ok(match (operation, &mut operands[..]) {
            (Operation::Negate, [number]) => {
                Formula::whole(0).operate(Operator::Subtract, number.clone())
            }
            (Operation::InRange, [value, low, high]) => in_range(value, low, high),
            (Operation::Compare(Comparison::In), [value, list]) => in_list(value, list)?,
            (Operation::Call(Min | Max), [Term::Apply(Operation::List, entries, _)]) => {
                Term::Apply(operation, std::mem::take(entries), span)
            }
            (Operation::Call(If), branches)
                if branches
                    .iter()
                    .any(|it| it.constant().is_some() && it.number().is_none()) =>
            {
                return Err(error!(
                    "an `if` about the draws chooses between two numbers"
                ));
            }
            (Operation::Call(Len | Sum | Sort | Count | Find | Without | Percent), _) => {
                return Err(misplaced_measure(span));
            }
            _ => Term::Apply(operation, operands, span),
        })
    }
}

impl<'a> Resolver<'a, '_> {
    fn question(&mut self, asked: &AskedQuestion) -> Result<ResolvedQuestion> {
        let question = asked.question;
        asked.check()?;

        let mut within = match &question.within {
            Some(steps) => Some(self.positive(steps, "`within`")?),
            None => asked.within,
        };
        self.most_draws = within.filter(|_| asked.unit == Step::Draw);

        let mut subject = self.subject(asked)?;
        if let Some(slot) = asked.hold {
            let placement = self.placement(subject, slot, within)?;
            within = within.map(|_| placement.draws());
            self.most_draws = within;
            subject = Measure::Placeable(placement.into()).into();
        }
        let mut clause =
            |it: &Option<Expression>| it.as_ref().map(|it| self.clause(it)).transpose();
        let mut until = match asked.kind {
            QuestionKind::Wait => Some(subject.clone()),
            _ => clause(&question.until)?,
        };
        let given = clause(&question.given)?;

        if self.stop == StopRule::Implied {
            let measures = chain!([&subject], &given).flat_map(Formula::variables);
            within = measures.filter_map(Measure::last_draw).max();
            if !self.races.is_empty() {
                let last = within.take().map(|last| Formula::from(Real::from(last)));
                let drawn = last
                    .map(|last| Formula::from(Measure::Draws).compare(Comparison::AtLeast, last));
                until = Some(all_of(chain(take(&mut self.races), drawn).collect()));
            }
            if let (Some(given), Some(written)) = (&given, &question.given) {
                self.check_given([&subject, given], [&question.subject, written])?;
            }
        } else if until.is_none() {
            within = within.or(Some(1));
        }
        Ok(ResolvedQuestion {
            subject,
            within,
            until,
            given,
            wording: Wording {
                labels: take(&mut self.labels),
                stop: self.stop,
                manner: Manner::of(self.namespace.randomizer),
            },
            warnings: take(&mut self.warnings),
            doubts: take(&mut self.doubts),
            lacks_members: self.lacks_members,
        })
    }

    fn subject(&mut self, asked: &AskedQuestion) -> Result<Formula> {
        let subject = &asked.question.subject;
        if asked.kind == QuestionKind::Distribution {
            let quantity = self.quantity(subject)?;
            return self.depending_on_draws(quantity, "quantity", subject);
        }

        let condition = self
            .clause(subject)
            .map_err(|error| self.offer_alternatives(error, subject))?;
        match (asked.at_least, &condition) {
            (None, _) | (Some(1), Formula::Variable(Measure::Count(..))) => Ok(condition),
            (Some(times), Formula::Variable(Measure::Count(..))) => {
                Ok(condition.compare(Comparison::AtLeast, Formula::whole(times as i64)))
            }
            (Some(_), _) if self.stop == StopRule::Implied => {
                Err(error!("`--at-least` needs `--within N`")
                    .adding("--within 10")
                    .in_order_to("ask about 10 draws")
                    .at(subject.span))
            }
            (Some(times), _) => Err(error!("`--at-least` is about one item, group or pattern")
                .help(format!("in a longer question, write `X >= {times}`"))
                .at(subject.span)),
        }
    }

    /// What `--hold` asks. `within` is the number of pieces, if it is stated.
    fn placement(
        &mut self,
        condition: Formula,
        slot: HoldSlot,
        within: Option<u64>,
    ) -> Result<Placement> {
        let named = condition.variables().filter_map(Measure::last_draw).max();
        let Some(pieces) = within.or(named.filter(|_| self.races.is_empty())) else {
            let error = error!("`--hold` needs the number of pieces to place");
            return Err(error.adding("within 7").at(self.line.question));
        };
        let held = match slot {
            HoldSlot::Empty => None,
            HoldSlot::Holding(name, span) => {
                let item = self
                    .names()
                    .find(name)
                    .ok_or_else(|| self.unknown_word(name, span))?;
                self.labels.note(self.item(item));
                Some(item)
            }
        };
        Ok(Placement {
            condition,
            pieces,
            held,
        })
    }

    /// Rejects `red given green` and `red given red`, which ask about one draw twice. A rule's
    /// round can give several items, so there they are left to the advice on `--rounds`.
    fn check_given(&mut self, formulas: [&Formula; 2], written: [&Expression; 2]) -> Result<()> {
        let [Some(one), Some(other)] = formulas.map(next_items) else {
            return Ok(());
        };
        let overlap = self
            .names()
            .items()
            .any(|item| one.contains(item) && other.contains(item));
        let gives_runs = self.namespace.randomizer.rule.rounds() == Rounds::Runs;
        let [subject, given] = written;
        if (one == other || !overlap) && !gives_runs && self.is_bare(subject) && self.is_bare(given)
        {
            return Err(misreadings::given_on_one_draw(self.line, subject, given));
        }
        Ok(())
    }

    /// Whether a condition is only an item, a group or a pattern.
    fn is_bare(&mut self, condition: &Expression) -> bool {
        use ExpressionKind::{List, Name, Number, Pattern, Text};
        matches!(
            condition.kind,
            Name(_) | Number(_) | Text(_) | List(_) | Pattern(_)
        ) && self.measure_of(condition).is_none()
    }

    /// A whole condition, which must depend on the draws.
    fn clause(&mut self, expression: &Expression) -> Result<Formula> {
        let condition = self.condition(expression)?;
        self.depending_on_draws(condition, "condition", expression)
    }

    /// Rejects a formula that is the same in every game.
    fn depending_on_draws(&self, formula: Formula, what: &str, of: &Expression) -> Result<Formula> {
        if formula.variables().next().is_none() {
            return Err(self.line.ignores_the_draws(what, of.span, of));
        }
        Ok(formula)
    }

    fn names(&self) -> &'a Names {
        self.namespace.randomizer.names()
    }

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// An expression that stands where a number is wanted.
    fn quantity(&mut self, expression: &Expression) -> Result<Formula> {
        match self.denotation(expression)? {
            Denotation::Target(target) => {
                let pattern = self.labels.note(target);
                self.checked(Measure::Count(pattern, Window::ALL), expression.span)
            }
            Denotation::Formula(formula) => Ok(formula),
        }
    }

    /// An expression that stands where a condition is wanted.
    fn condition(&mut self, expression: &Expression) -> Result<Formula> {
        let target = match self.denotation(expression)? {
            Denotation::Target(target) => target,
            Denotation::Formula(Term::Constant(Datum::Number(_))) => self.target(expression)?,
            Denotation::Formula(formula) if formula.is_condition() => return Ok(formula),
            Denotation::Formula(_) => return Err(self.line.not_a_condition(expression.span)),
        };

        let pattern = self.labels.note(target);
        Ok(Term::Variable(match self.stop {
            StopRule::Stated => Measure::Count(pattern, Window::ALL),
            StopRule::Implied => Measure::At(1, pattern),
        }))
    }

    /// A number of draws or rounds, or the position of a draw. `what` is what it stands for.
    fn positive(&mut self, expression: &Expression, what: &str) -> Result<u64> {
        let number = self.scope.datum(Wanted::Number, expression)?.as_number();
        let whole = number.and_then(|number| u64::try_from(number.to_i64()?).ok());
        let allowed = whole.filter(|whole| (1..=limits::COUNT).contains(whole));
        allowed.ok_or_else(|| {
            let written = text::excerpt(self.line.text(expression.span));
            let most = text::grouped(limits::COUNT);
            error!("{what} must be a whole number from 1 to {most}, and `{written}` is not")
                .at(expression.span)
        })
    }

    fn denotation(&mut self, expression: &Expression) -> Result<Denotation> {
        use ExpressionKind as Kind;

        self.parts += 1;
        let help = "a group, or `in` with a list, says much in one part";
        limits::check("this question", self.parts, limits::QUESTION_PARTS, "parts")
            .map_err(|error| error.help(help).at(expression.span))?;

        let is_target = match &expression.kind {
            Kind::Name(_) => self.measure_of(expression).is_none(),
            Kind::Bool(truth) => self.namespace.knows(&truth.to_string()),
            Kind::Pattern(_) | Kind::Then(_) | Kind::List(_) | Kind::Range(..) => true,
            _ => false,
        };
        if is_target {
            return self.target(expression).map(Denotation::Target);
        }

        let resolved = match &expression.kind {
            Kind::Text(_) | Kind::Select(..) => {
                Resolved::Known(self.evaluate(Wanted::Value, expression)?)
            }
            Kind::Compare(first, rest) => self.comparisons(expression, first, rest)?,
            Kind::Before(runners) => self.race(runners)?.into(),
            Kind::And(operands) => self.connection(expression, Connective::And, operands)?,
            Kind::Or(operands) => self.connection(expression, Connective::Or, operands)?,
            _ => resolve(self, expression)?,
        };
        let value = match resolved {
            Resolved::Term(formula) => return Ok(Denotation::Formula(formula)),
            Resolved::Known(value) => value,
        };

        let is_items =
            matches!(value.main()?, Value::Datum(Datum::Text(_))) || value.as_sequence().is_some();
        match value.to_datum(self.scope.host)? {
            datum @ (Datum::Number(_) | Datum::Bool(_)) if !is_items => {
                Ok(Denotation::Formula(Term::Constant(datum)))
            }
            _ => Ok(Denotation::Target(
                self.held_target(&value, expression.span)?,
            )),
        }
    }

    /// The value of an expression in which the draws have no part.
    fn evaluate(&mut self, wanted: Wanted, expression: &Expression) -> Result<Value> {
        let value = self.scope.evaluate(wanted, expression);
        value.map_err(|error| {
            self.first_measure(expression)
                .map_or(error, misplaced_measure)
        })
    }
}

/// The items of which the next draw must be one, if that is all that a condition asks.
fn next_items(condition: &Formula) -> Option<&ItemSet> {
    match condition {
        Formula::Variable(Measure::At(1, pattern)) => pattern.as_set(),
        _ => None,
    }
}
