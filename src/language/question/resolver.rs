//! Resolves a question for one randomizer: its clauses, conditions, quantities, measures and
//! targets. A question that is well formed but cannot be what was meant is an error.

use std::sync::Arc;

use std::cmp::Reverse;
use std::mem::take;

use itertools::{Itertools, chain};

use super::groups::{Groups, NamedGroup};
use super::line::QuestionLine;
use super::misreadings::{self, Joined};
use super::product::product;
use super::signature::{MEASURES, MeasureKind, MeasureSignature};
use super::wording::{Label, Labels, Manner, Target, Wording};
use crate::arithmetic::{
    Comparison, Connective, Datum, Operation, Operator, PureFunction, RandomOperation, Real, Term,
    Verbatim,
};
use crate::base::error::{Error, Result, error};
use crate::base::names::{Item, Names};
use crate::base::number::parse;
use crate::base::source::Span;
use crate::base::{limits, quoting, text};
use crate::blocks::Flip;
use crate::language::resolve::{Context, Resolved, Scope, Wanted, resolve};
use crate::language::syntax::{
    Expression, ExpressionKind, FunctionCall, Question, is_question_operator,
};
use crate::language::{Phrase, Value};
use crate::odds::{Formula, ItemSet, ItemValues, Measure, Pattern, Placement, Step, Window};
use crate::randomizer::{Randomizer, Rounds};

use crate::randomizer::program::UserFunction;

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
                let help = format!("for example: `{}`", self.line.adding("--within 10"));
                Err(error!("`--at-least` needs `--within N`")
                    .help(help)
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

    /// Resolves `a and b` or `a or b`, unless it reads as something else in English.
    fn connection(
        &mut self,
        whole: &Expression,
        connective: Connective,
        operands: &[Expression],
    ) -> Result<Resolved<Measure>> {
        let joined = Joined {
            line: self.line,
            connective,
            operands,
            are_bare: operands.iter().map(|it| self.is_bare(it)).collect(),
        };
        joined.check_attachment(|it| self.names_a_draw(it))?;
        joined.check_repetition(self.most_draws, self.stop == StopRule::Implied)?;
        match connective {
            Connective::And => resolve(self, whole),
            Connective::Or => self.alternatives(whole, operands),
        }
    }

    /// `a before b before c`.
    fn race(&mut self, runners: &[Expression]) -> Result<Formula> {
        let patterns = runners.iter().map(|runner| self.noted_target(runner));
        let patterns: Vec<Pattern> = patterns.try_collect()?;

        let mut conditions = Vec::new();
        for pair in patterns.windows(2) {
            let occurs = |it: &Pattern| Measure::Count(it.clone(), Window::ALL).into();
            self.races
                .push(Connective::Or.join(pair.iter().map(occurs).collect()));
            let [earlier, later] = [0, 1].map(|it| Formula::from(Measure::When(pair[it].clone())));
            conditions.push(earlier.compare(Comparison::Less, later));
        }
        Ok(all_of(conditions))
    }

    /// Whether an expression is `first`, `second`, `third` or `nth(K)`.
    fn names_a_draw(&mut self, expression: &Expression) -> bool {
        let kind = self.measure_of(expression).map(|measure| measure.kind);
        matches!(kind, Some(MeasureKind::Ordinal(_) | MeasureKind::Nth))
    }

    /// The number of the draw that an expression names, if it names one.
    fn named_draw(&mut self, expression: &Expression) -> Result<Option<u64>> {
        let Some(signature) = self.measure_of(expression) else {
            return Ok(None);
        };
        let mut arguments = &[][..];
        if let ExpressionKind::Call(call) = &expression.kind {
            self.check_arguments(signature, call, expression.span)?;
            arguments = &call.arguments;
        }
        Ok(match signature.kind {
            MeasureKind::Ordinal(draw) => Some(draw),
            MeasureKind::Nth => Some(self.positive(&arguments[0].value, "the draw in `nth(K)`")?),
            _ => None,
        })
    }

    /// `second = red` or `first != second`, if a comparison is of items and not of numbers.
    fn item_comparison(
        &mut self,
        left: &Expression,
        by: Comparison,
        right: &Expression,
    ) -> Result<Option<Formula>> {
        use Comparison::{Equal, In, Unequal};

        let (draw, named, other) = match (self.named_draw(left)?, by, self.named_draw(right)?) {
            (Some(one), Equal | Unequal, Some(other)) => {
                let span = left.span.to(right.span);
                if one == other {
                    return Err(error!("this compares a draw with itself").at(span));
                }
                let (first, last) = (one.min(other), one.max(other));
                let same = self.checked(Measure::Same(Window { first, last }), span)?;
                return Ok(Some(
                    same.compare(Equal, Formula::whole((by == Equal).into())),
                ));
            }
            (Some(draw), Equal | Unequal | In, None) => (draw, left, right),
            (None, Equal | Unequal, Some(draw)) => (draw, right, left),
            _ => return Ok(None),
        };

        let target = match self.denotation(other)? {
            Denotation::Target(target) => target,
            Denotation::Formula(Term::Constant(Datum::Number(number)))
                if let Some(item) = self.names().find(&number.to_string()) =>
            {
                self.item(item)
            }
            Denotation::Formula(_) => return Ok(None),
        };
        let set = self.set_of(&target, "a comparison with one draw", other.span)?;
        let denial = Label::Choice(format!("not {}", target.label.predicate()));
        let mut pattern = self.labels.note(target);
        if by == Unequal {
            pattern = self.labels.note(Target {
                pattern: Pattern::one_of(set.complement()),
                label: denial,
            });
        }
        self.checked(Measure::At(draw, pattern), named.span)
            .map(Some)
    }

    /// The number of draws in a window, if every game makes them all and each has a value.
    fn sure_draws(&self, values: &ItemValues, window: Window) -> Option<u64> {
        let last = match self.stop {
            StopRule::Implied => window.last,
            StopRule::Stated => self
                .most_draws
                .filter(|_| !self.may_stop_early)?
                .min(window.last),
        };
        let is_sure = values.iter().all(Option::is_some) && last >= window.first;
        is_sure.then(|| last - window.first + 1)
    }

    /// The number that one draw is. It has no value if that draw is not made.
    fn value_of_draw(&mut self, draw: u64, name: &str, span: Span) -> Result<Measure> {
        let help = format!(
            "compare it with an item or a group, as in `{} = X`",
            self.line.text(span)
        );
        let values = self
            .item_values(name, span)
            .map_err(|error| error.help(help));
        // Another randomizer, with numbers for items, would answer another question.
        self.missing.take_if(|_| values.is_err());
        let values = values?;
        let window = Window {
            first: draw,
            last: draw,
        };
        Ok(match self.sure_draws(&values, window) {
            Some(_) => Measure::Sum(values, window),
            None => Measure::Highest(values, window),
        })
    }

    fn mean(&mut self, window: Window, span: Span) -> Result<Formula> {
        let values = self.item_values("mean", span)?;
        let sum = self.checked(Measure::Sum(values.clone(), window), span)?;
        if let Some(draws) = self.sure_draws(&values, window) {
            return Ok(sum.operate(Operator::Divide, Real::from(draws).into()));
        }

        let numbers = self
            .names()
            .items()
            .filter(|item| values[item.index()].is_some());
        let count = Measure::Count(Pattern::one_of(ItemSet::of(numbers)), window).into();
        if window.first == 1 && values.iter().all(Option::is_some) {
            return Ok(sum.operate(Operator::Divide, count));
        }
        // A mean is never below the lowest number, and like that it has no value if there is none.
        let divisor = Formula::call(PureFunction::Max, [count, Formula::whole(1)]);
        let lowest = Measure::Lowest(values, window).into();
        Ok(Formula::call(
            PureFunction::Max,
            [sum.operate(Operator::Divide, divisor), lowest],
        ))
    }

    /// Offers `S or Z` for `"S|Z"`.
    fn offer_alternatives(&self, error: Error, subject: &Expression) -> Error {
        let written = self.line.text(subject.span).trim_matches(['"', '\'']);
        let names = written.split('|').map(str::trim).collect_vec();
        if names.len() == 1 || !names.iter().all(|name| self.namespace.knows(name)) {
            return error;
        }
        let either = names.iter().map(|name| as_written(name)).join(" or ");
        let error = error.instead(subject.span, either);
        error
            .instead(subject.span, quoting::quoted(&names.join(",")))
            .in_order_to("ask for one after the other")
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

    fn first_measure(&mut self, expression: &Expression) -> Option<Span> {
        if self.measure_of(expression).is_some() {
            return Some(expression.span);
        }
        let mut children = expression.children().into_iter();
        children.find_map(|child| self.first_measure(child))
    }

    /// The measure that a call is, or that a bare name is unless it is an item or a group.
    fn measure_of(&mut self, expression: &Expression) -> Option<&'static MeasureSignature> {
        match &expression.kind {
            ExpressionKind::Name(word) => MeasureSignature::named(word)
                .filter(|measure| measure.arity().contains(&0) && !self.namespace.knows(word)),
            ExpressionKind::Call(call) => MeasureSignature::named(&call.name)
                .filter(|measure| !self.is_of_a_list(measure, call)),
            _ => None,
        }
    }

    /// Whether a call is of the function `count(list, x)` or `sum(list)`, and not of the measure.
    fn is_of_a_list(&mut self, measure: &MeasureSignature, call: &FunctionCall) -> bool {
        let list = match (measure.kind, &call.arguments[..]) {
            (MeasureKind::Count, [list, _]) | (MeasureKind::Sum, [list]) => &list.value,
            _ => return false,
        };
        // `sum(1..3)` is far more likely to be a mistake for `sum(draws 1..3)` than to mean 6.
        !matches!(list.kind, ExpressionKind::Range(..))
            && matches!(self.scope.datum(Wanted::List, list), Ok(Datum::List(_)))
    }

    /// A call of a measure.
    fn measure_call(
        &mut self,
        signature: &MeasureSignature,
        call: &FunctionCall,
        span: Span,
    ) -> Result<Formula> {
        self.check_arguments(signature, call, span)?;

        let arguments: Vec<&Expression> = call.arguments.iter().map(|it| &it.value).collect();
        let window = match &call.draws {
            Some(draws) => self.window(draws)?,
            None => Window::ALL,
        };
        self.measure(signature, &arguments, window, span)
    }

    fn check_arguments(
        &self,
        signature: &MeasureSignature,
        call: &FunctionCall,
        span: Span,
    ) -> Result<()> {
        let MeasureSignature { name, usage, .. } = signature;
        if let Some(label) = call.arguments.iter().find_map(|it| it.label.as_ref()) {
            let error = error!("`{name}` takes no `name=value`");
            return Err(error.help(format!("write `{usage}`")).at(label.span));
        }
        if let Some(draws) = call.draws.as_ref().filter(|_| !signature.takes_draws()) {
            return Err(error!("`{name}` cannot be kept to some of the draws")
                .help("count, distinct, alike, sum, mean, product, highest and lowest can")
                .at(draws.span));
        }
        if signature.arity().contains(&call.arguments.len()) {
            return Ok(());
        }

        let error = error!("`{name}` is written `{usage}`").at(span);
        let (Some(first), Some(last)) = (call.arguments.first(), call.arguments.last()) else {
            return Err(error);
        };
        let all = first.value.span.to(last.value.span);
        let last_text = self.line.text(last.value.span);
        Err(match last.value.kind {
            ExpressionKind::Range(..) if signature.takes_draws() => {
                error.instead(last.value.span, format!("draws {last_text}"))
            }
            _ if signature.kind == MeasureKind::At => {
                error.help("`at(3, 6)` is whether draw 3 is a 6, and `nth(3)` is its item")
            }
            _ if signature.kind == MeasureKind::Hold => {
                let mut pieces = call
                    .arguments
                    .iter()
                    .map(|it| self.line.text(it.value.span));
                error.instead(all, quoting::quoted(&pieces.join(",")))
            }
            _ if signature.arity().end() == &1 => {
                error.instead(all, format!("[{}]", self.line.text(all)))
            }
            _ => error,
        })
    }

    /// A measure, given as many arguments as it takes.
    fn measure(
        &mut self,
        signature: &MeasureSignature,
        arguments: &[&Expression],
        window: Window,
        span: Span,
    ) -> Result<Formula> {
        let name = signature.name;
        let measure = match signature.kind {
            MeasureKind::Count => Measure::Count(self.noted_target(arguments[0])?, window),
            MeasureKind::When => Measure::When(self.noted_target(arguments[0])?),
            MeasureKind::Streak => Measure::Streak(self.noted_set(name, arguments[0])?),
            MeasureKind::At => {
                let draw = self.positive(arguments[0], "the draw in `at(K, X)`")?;
                Measure::At(draw, self.noted_target(arguments[1])?)
            }
            MeasureKind::Hold => Measure::Hold(self.noted_target(arguments[0])?),
            MeasureKind::Distinct => Measure::Distinct(self.counted_set(name, arguments)?, window),
            MeasureKind::Alike => Measure::Alike(self.counted_set(name, arguments)?, window),
            MeasureKind::Sum => Measure::Sum(self.item_values(name, span)?, window),
            MeasureKind::Highest => Measure::Highest(self.item_values(name, span)?, window),
            MeasureKind::Lowest => Measure::Lowest(self.item_values(name, span)?, window),
            MeasureKind::Mean => {
                let mean = self.mean(window, span)?;
                return Ok(self.labels.note_quantity(mean, name, window));
            }
            MeasureKind::Product => {
                let values = self.item_values(name, span)?;
                self.checked(Measure::Sum(values.clone(), window), span)?;
                return Ok(self
                    .labels
                    .note_quantity(product(&values, window)?, name, window));
            }
            MeasureKind::Ordinal(draw) => self.value_of_draw(draw, name, span)?,
            MeasureKind::Nth => {
                let draw = self.positive(arguments[0], "the draw in `nth(K)`")?;
                self.value_of_draw(draw, name, span)?
            }
            MeasureKind::Spells => Measure::Spells {
                word: self.spelled_word(arguments[0])?,
                flips: self.namespace.flips.to_vec(),
            },
            MeasureKind::Draws => Measure::Draws,
        };
        self.checked(measure, span)
    }

    /// A measure, once it is known to suit the point at which drawing stops.
    fn checked(&mut self, measure: Measure, span: Span) -> Result<Formula> {
        let written = text::excerpt(self.line.text(span));
        match (measure.last_draw(), self.most_draws) {
            (None, _) if self.stop == StopRule::Implied => {
                let help = format!("say so with `within`: `{}`", self.line.adding("within N"));
                let error = error!("`{written}` counts all the draws, but how many are there?");
                return Err(error.help(help).at(span));
            }
            (Some(last), Some(most)) if last > most => {
                let error = error!(
                    "`{written}` looks as far as draw {}, but drawing stops after {}",
                    text::grouped(last),
                    text::grouped(most)
                )
                .at(span);
                self.doubts.push(match self.within {
                    Some(within) => error.instead(within, last.to_string()),
                    None => error,
                });
            }
            _ => {}
        }
        Ok(measure.into())
    }

    /// `draws 1..7`, `draws 3`, or a held list of numbers in a row.
    fn window(&mut self, draws: &Expression) -> Result<Window> {
        const WHAT: &str = "a draw";

        let window = match &draws.kind {
            ExpressionKind::Range(first, last) => Window {
                first: self.positive(first, WHAT)?,
                last: self.positive(last, WHAT)?,
            },
            _ => match self.scope.datum(Wanted::Number, draws)? {
                Datum::List(places) => run_of(&places).ok_or_else(|| not_a_run(draws.span))?,
                _ => {
                    let first = self.positive(draws, WHAT)?;
                    Window { first, last: first }
                }
            },
        };

        if window.last < window.first {
            return Err(not_a_run(draws.span));
        }
        Ok(window)
    }

    fn noted_target(&mut self, argument: &Expression) -> Result<Pattern> {
        let target = self.target(argument)?;
        Ok(self.labels.note(target))
    }

    fn noted_set(&mut self, measure: &str, argument: &Expression) -> Result<ItemSet> {
        let target = self.target(argument)?;
        let set = self.set_of(&target, &format!("`{measure}`"), argument.span)?;
        self.labels.note(target);
        Ok(set)
    }

    /// The items that `distinct` or `alike` counts.
    fn counted_set(&mut self, measure: &str, arguments: &[&Expression]) -> Result<ItemSet> {
        let nothing = self.nothing();
        let [argument] = arguments else {
            return Ok(ItemSet::all_but(nothing));
        };

        let set = self.noted_set(measure, argument)?;
        let Some(nothing) = nothing.filter(|&nothing| set.contains(nothing)) else {
            return Ok(set);
        };
        let items = self.names().items();
        let others = ItemSet::of(items.filter(|&item| set.contains(item) && item != nothing));
        self.labels.note(Target {
            pattern: Pattern::one_of(others.clone()),
            label: Label::Group(self.line.text(argument.span).to_owned()),
        });
        Ok(others)
    }

    fn nothing(&self) -> Option<Item> {
        let names = self.names();
        names.find(NOTHING).filter(|&item| &names[item] == NOTHING)
    }

    fn item_values(&mut self, measure: &str, span: Span) -> Result<ItemValues> {
        let names = self.names();
        let rule = &self.namespace.randomizer.rule;
        let value = |item: Item| match item_value(&names[item]) {
            Some(number) => Ok(Some(number.to_fraction())),
            None if &names[item] == NOTHING || !rule.can_deal(item) => Ok(None),
            None => Err(error!(
                "`{measure}` needs items that are numbers, and {} has `{}`",
                self.namespace.randomizer.name,
                text::excerpt(&names[item])
            )
            .help("to give items values, weigh their counts: `3*gem + coin`")
            .at(span)),
        };
        let values: Result<ItemValues> = names.items().map(value).collect();
        values.inspect_err(|_| self.missing = Some(Missing::Numbers))
    }

    fn spelled_word(&mut self, argument: &Expression) -> Result<String> {
        let word = match self.evaluate(Wanted::Entry, argument)?.main()? {
            Value::Datum(Datum::Text(word)) | Value::Word(word) => word.to_string(),
            Value::Datum(Datum::Number(digits)) => digits.to_string(),
            _ => return Err(error!("`spells` takes one word or phrase").at(argument.span)),
        };
        if word.trim().is_empty() {
            return Err(error!("there is nothing to spell").at(argument.span));
        }
        if text::characters(&word).nth(limits::PHRASE).is_some() {
            let limit = text::grouped(limits::PHRASE);
            let error = error!("this has more than the limit of {limit} characters");
            return Err(error.at(argument.span));
        }
        Ok(word)
    }

    /// An expression that stands where an item, group or pattern is wanted.
    fn target(&mut self, expression: &Expression) -> Result<Target> {
        let span = expression.span;
        match &expression.kind {
            ExpressionKind::Name(word) | ExpressionKind::Pattern(word) => self.word(word, span),
            ExpressionKind::Bool(truth) => self.word(&truth.to_string(), span),
            ExpressionKind::Then(parts) => {
                let parts: Vec<Target> =
                    parts.iter().map(|part| self.target(part)).try_collect()?;
                let words = parts.iter().map(|part| part.label.one()).join(" then ");
                let pattern = Pattern::concat(parts.iter().map(|part| part.pattern.clone()));
                parts
                    .into_iter()
                    .for_each(|part| _ = self.labels.note(part));
                let label = Label::Event(text::excerpt(&words).into_owned());
                Ok(Target { pattern, label })
            }
            ExpressionKind::List(entries) => {
                let member = |entry: &Expression| Ok((self.target(entry)?, entry.span));
                let members = entries.iter().map(member).collect::<Result<_>>()?;
                self.union(members, span)
            }
            _ => {
                let value = self.evaluate(Wanted::Entry, expression)?;
                self.held_target(&value, span)
            }
        }
    }

    /// As [`target`](Self::target), for an expression whose value is known.
    fn held_target(&mut self, value: &Value, span: Span) -> Result<Target> {
        match (value.main()?, value.to_datum(self.scope.host)?) {
            (Value::Datum(Datum::Text(word)), _) => self.word(word, span),
            (Value::Word(word), _) if self.namespace.knows(word) => self.word(word, span),
            (_, Datum::List(pieces)) if value.as_sequence().is_some() => {
                self.sequence(&pieces, span)
            }
            (_, datum) => self.datum_target(&datum, span),
        }
    }

    fn datum_target(&mut self, datum: &Datum<Phrase>, span: Span) -> Result<Target> {
        match datum {
            Datum::Text(word) => self.word(word, span),
            Datum::Bool(truth) => self.word(&truth.to_string(), span),
            Datum::Number(number) => self.numbered(number, span),
            Datum::List(entries) => {
                let member = |entry| Ok((self.datum_target(entry, span)?, span));
                let members = entries.iter().map(member).collect::<Result<_>>()?;
                self.union(members, span)
            }
        }
    }

    /// A word is an item first, then a group, and then a pattern.
    fn word(&mut self, word: &str, span: Span) -> Result<Target> {
        if let Some(item) = self.names().find(word) {
            return Ok(self.item(item));
        }
        if let Some(group) = self.group(word, span)? {
            return Ok(group);
        }

        let owner = &self.namespace.randomizer.name;
        match Pattern::parse(word, self.names(), owner) {
            Ok(pattern) if pattern.length() > 0 => Ok(self.pattern(pattern, word)),
            Err(_) if word.split(' ').any(is_question_operator) => {
                let error = error!("a text in quotes is an item, a group or a pattern");
                Err(error.instead(span, word).at(span))
            }
            Err(error) if self.is_meant_as_pattern(word) => Err(error.at(span)),
            _ => Err(self.unknown_word(word, span)),
        }
    }

    /// Whether a word that names nothing is better told what is wrong with it as a pattern.
    fn is_meant_as_pattern(&self, word: &str) -> bool {
        let first = word.split_whitespace().next();
        word.contains(['[', ']', '*', ',', '|'])
            || first.is_none_or(|it| self.names().find(it).is_some())
    }

    fn item(&self, item: Item) -> Target {
        let name = text::excerpt(&self.names()[item]).into_owned();
        // What a rule gives is as often an event, such as `wins`, as a thing.
        let label = match self.namespace.randomizer.rule.rounds() {
            Rounds::Runs => Label::Event(name),
            Rounds::Draws | Rounds::Batches => Label::Item(name),
        };
        let pattern = Pattern::exactly(&[item]);
        Target { pattern, label }
    }

    fn pattern(&self, pattern: Pattern, written: &str) -> Target {
        let written = text::excerpt(written);
        // Without these words, `S,Z` could be taken for S and Z in any order.
        let is_spaced = written.contains([' ', ',']);
        let article = if is_spaced { "the pattern " } else { "" };
        let label = Label::Event(format!("{article}{written}"));
        Target { pattern, label }
    }

    /// The group with this name, as far as the randomizer has its items.
    fn group(&mut self, name: &str, span: Span) -> Result<Option<Target>> {
        let randomizer = self.namespace.randomizer;
        let target = |label, items: &[Item]| Target {
            pattern: Pattern::one_of(ItemSet::of(items.iter().copied())),
            label,
        };
        let Some(group) = self.namespace.groups.find(name) else {
            let group = randomizer
                .rule
                .groups()
                .iter()
                .find(|it| it.is_called(name));
            return Ok(group.map(|group| target(Label::Kind(group.noun), &group.items)));
        };

        let Members { items, missing } = self.namespace.members(group);
        let owner = &randomizer.name;
        let name = &group.name;
        let lacking = text::listed(&missing, "or");
        if items.is_empty() {
            return Err(error!("{owner} has none of the group `{name}`: no {lacking}").at(span));
        }

        self.lacks_members |= !missing.is_empty();
        match self.misspelt_member(name, &items, &missing, span) {
            Some(doubt) => self.doubts.push(doubt),
            None if missing.is_empty() => {}
            None => self.warn(format!(
                "{owner} has only part of the group `{name}`: no {lacking}"
            )),
        }
        let label = Label::Group(text::excerpt(name).into_owned());
        Ok(Some(target(label, &items)))
    }

    /// The error for a group whose `missing` members nearly name items that are outside it.
    fn misspelt_member(
        &self,
        group: &str,
        items: &[Item],
        missing: &[&str],
        span: Span,
    ) -> Option<Error> {
        /// The near misses that are looked for, each among all the items.
        const MOST_TRIED: usize = 20;

        let names = self.names();
        let inside = ItemSet::of(items.iter().copied());
        let outside = || {
            names
                .items()
                .filter(|&it| !inside.contains(it))
                .map(|it| &names[it])
        };
        // Short names and numbered ones resemble each other by design.
        let is_word = |name: &&&str| name.chars().count() > 3 && !name.contains(char::is_numeric);
        let tried = missing.iter().filter(is_word).take(MOST_TRIED);
        let misses = tried
            .filter_map(|name| Some((name, text::nearest(name, outside())?)))
            .collect_vec();
        let (typed, meant) = misses.first()?;

        let members = chain!(
            items.iter().map(|&it| &names[it]),
            misses.iter().map(|it| it.1)
        );
        let list = format!("[{}]", members.map(as_written).join(", "));
        let owner = &self.namespace.randomizer.name;
        let error = error!("the group `{group}` has `{typed}`, where {owner} has `{meant}`");
        Some(error.instead(span, list).at(span))
    }

    /// The item that is named by a number.
    fn numbered(&mut self, number: &Real, span: Span) -> Result<Target> {
        let names = self.names();
        let written = number.to_string();
        let has_value = |&item: &Item| item_value(&names[item]).as_ref() == Some(number);
        let by_name = names.find(&written);
        if let Some(item) = by_name.or_else(|| names.items().find(has_value)) {
            return Ok(self.item(item));
        }

        let error = self.unknown_word(&written, span);
        let owner = &self.namespace.randomizer.name;
        if Pattern::parse(&written, names, owner).is_err() {
            return Err(error);
        }
        Err(error
            .instead(span, quoting::quoted(&written))
            .in_order_to("take its digits as a pattern"))
    }

    /// A list is a group.
    fn union(&self, members: Vec<(Target, Span)>, span: Span) -> Result<Target> {
        let mut items = Vec::new();
        for (member, span) in &members {
            let set = self.set_of(member, "a list", *span)?;
            match set.named() {
                [] => items.extend(self.names().items().filter(|&item| set.contains(item))),
                named => items.extend(named),
            }
        }

        let label = match &members[..] {
            [] => return Err(error!("this list names no item").at(span)),
            [(only, _)] => only.label.clone(),
            _ => Label::Choice(choice_words(&items, self.names())),
        };
        Ok(Target {
            pattern: Pattern::one_of(ItemSet::of(items)),
            label,
        })
    }

    /// Pieces that were dealt are a pattern.
    fn sequence(&mut self, pieces: &[Datum<Phrase>], span: Span) -> Result<Target> {
        let mut items = Vec::new();
        for piece in pieces {
            items.extend(self.datum_target(piece, span)?.pattern.named());
        }
        if items.is_empty() {
            return Err(error!("the sequence is empty").at(span));
        }

        let names = self.names();
        let words = items.iter().map(|&item| names[item].to_owned());
        let words = text::spaced(words, items.len());
        Ok(self.pattern(Pattern::exactly(&items), &words))
    }

    /// The items of what must be a single draw. `user` is what needs them.
    fn set_of(&self, target: &Target, user: &str, span: Span) -> Result<ItemSet> {
        if let Some(set) = target.pattern.as_set() {
            return Ok(set.clone());
        }

        let written = target.label.text();
        let draws = text::counted(target.pattern.length(), "draw");
        let error = error!("{user} takes items and groups, and this is a pattern of {draws}");
        if written.contains(['[', '*', ' ']) {
            return Err(error.at(span));
        }
        Err(error.instead(span, format!("[{written}]")).at(span))
    }

    fn unknown_word(&mut self, word: &str, span: Span) -> Error {
        if let Some(measure) = MeasureSignature::named(word) {
            let usage = measure.usage;
            let help = format!("as a measure of the draws, it is written `{usage}`");
            return error!("`{word}` is no item or group").help(help).at(span);
        }

        // Two items that differ only in case have an error of their own.
        let names = self.names();
        let owner = &self.namespace.randomizer.name;
        let is_alike = |name: &str| text::folded(name) == text::folded(word);
        if names.iter().any(is_alike)
            && let Err(ambiguity) = names.require(word, owner)
        {
            return ambiguity.at(span);
        }

        self.missing = Some(Missing::Word(word.to_owned(), span));
        error!("{owner} has no item `{}`", text::excerpt(word)).at(span)
    }

    /// Resolves `a < b <= c`, which must compare numbers that depend on the draws.
    fn comparisons(
        &mut self,
        whole: &Expression,
        first: &Expression,
        rest: &[(Comparison, Expression)],
    ) -> Result<Resolved<Measure>> {
        let left_sides = [first].into_iter().chain(rest.iter().map(|(_, side)| side));
        let links = left_sides.zip(rest);
        if rest.len() > 1
            && chain([first], rest.iter().map(|(_, side)| side)).any(|it| self.names_a_draw(it))
        {
            let link = |(left, link): (&Expression, &(Comparison, Expression))| Expression {
                span: left.span.to(link.1.span),
                kind: ExpressionKind::Compare(left.clone().into(), [link.clone()].into()),
            };
            let each = links.map(link).map(|link| self.condition(&link));
            return Ok(all_of(each.try_collect()?).into());
        }
        if let [(by, right)] = rest
            && let Some(condition) = self.item_comparison(first, *by, right)?
        {
            return Ok(condition.into());
        }

        for (left, (comparison, right)) in links {
            if *comparison == Comparison::Equal
                && self.first_measure(left).is_some()
                && let Some(error) = misreadings::property_as_count(self.line, left, right)
            {
                return Err(error);
            }
            let (problem, meant) = match (comparison, self.stop) {
                (Comparison::Equal, _) if is_list_of_numbers(right) => (
                    "`==` compares with one number, and this is a list of them",
                    " in ",
                ),
                (Comparison::In, stop) if is_number(right) => (
                    "`in` needs a list or a range, and this is one number",
                    match stop {
                        StopRule::Implied => " within ",
                        StopRule::Stated => " == ",
                    },
                ),
                _ => continue,
            };
            let operator = Span {
                start: left.span.end,
                end: right.span.start,
                ..whole.span
            };
            return Err(error!("{problem}").instead(operator, meant).at(right.span));
        }

        let resolved = resolve(self, whole)?;
        if resolved.known().is_some() {
            // In `2 <= 6 <= 4`, the item is the one in the middle.
            let counted = if rest.len() == 2 { &rest[0].1 } else { first };
            let span = whole.span;
            return Err(self.line.ignores_the_draws("comparison", span, counted));
        }
        Ok(resolved)
    }

    /// Resolves `a or b`. In `sum == 7 or 11` the 11 is an item, which is seldom what was meant.
    fn alternatives(
        &mut self,
        whole: &Expression,
        operands: &[Expression],
    ) -> Result<Resolved<Measure>> {
        let resolved = resolve(self, whole);
        let Some(stray) = self.line.stray_numbers(operands) else {
            return resolved;
        };

        let is_number =
            |it: &mut Missing| matches!(it, Missing::Word(word, _) if item_value(word).is_some());
        match resolved {
            Ok(_) => {
                let span = stray.numbers[0].span.to(stray.span);
                let error = error!("a bare number after `or` may be a value or an item").at(span);
                let mut counts = stray
                    .numbers
                    .iter()
                    .map(|it| format!("count({}) >= 1", self.line.text(it.span)));
                Err(error
                    .instead(stray.span, stray.as_values)
                    .instead(span, counts.join(" or "))
                    .literally())
            }
            Err(error) if self.missing.take_if(is_number).is_some() => {
                Err(error.without_advice().instead(stray.span, stray.as_values))
            }
            Err(error) => Err(error),
        }
    }
}

/// The condition that one or more conditions are all true.
fn all_of(conditions: Vec<Formula>) -> Formula {
    match <[Formula; 1]>::try_from(conditions) {
        Ok([only]) => only,
        Err(several) => Connective::And.join(several),
    }
}

/// The items of which the next draw must be one, if that is all that a condition asks.
fn next_items(condition: &Formula) -> Option<&ItemSet> {
    match condition {
        Formula::Variable(Measure::At(1, pattern)) => pattern.as_set(),
        _ => None,
    }
}

/// `value in low..high`, which is true only of whole numbers.
fn in_range(value: &Formula, low: &Formula, high: &Formula) -> Formula {
    let mut conditions = vec![
        low.clone().compare(Comparison::AtMost, value.clone()),
        value.clone().compare(Comparison::AtMost, high.clone()),
    ];
    if !value.is_whole() {
        let floor = Formula::call(PureFunction::Floor, [value.clone()]);
        conditions.push(value.clone().compare(Comparison::Equal, floor));
    }
    Connective::And.join(conditions)
}

/// `value in list`, where the list is one of numbers or of quantities.
fn in_list(value: &Formula, list: &Formula) -> Result<Formula> {
    let Term::Constant(constant) = list else {
        let equals = |entry: &Formula| value.clone().compare(Comparison::Equal, entry.clone());
        return Ok(Connective::Or.join(list.operands().iter().map(equals).collect()));
    };
    for entry in constant.list("in", &Verbatim)?.iter() {
        entry.number("in", &Verbatim)?;
    }
    Ok(value.clone().compare(Comparison::In, list.clone()))
}

/// What a rule deals in a round that gives no item. Measures of all the items leave it out.
const NOTHING: &str = "nothing";

/// The draws that a list names, if they are whole numbers in a row.
fn run_of<T: Clone + Eq>(places: &[Datum<T>]) -> Option<Window> {
    let place = |datum: &Datum<T>| u64::try_from(datum.as_number()?.to_i64()?).ok();
    let first = place(places.first()?).filter(|first| (1..=limits::COUNT).contains(first))?;
    let last = first + places.len() as u64 - 1;

    let is_run = places.iter().map(place).eq((first..=last).map(Some));
    is_run.then_some(Window { first, last })
}

fn not_a_run(span: Span) -> Error {
    error!("the draws to look at must rise in a row from 1 or later")
        .help("for example: `draws 1..7`")
        .at(span)
}

/// A run of more items than this, which are numbers in a row, is said as `1 to 10`.
const LONGEST_LISTED_RUN: usize = 4;

/// The number that an item's name stands for.
fn item_value(name: &str) -> Option<Real> {
    if let Ok(whole) = name.parse() {
        return Some(Real::whole(whole));
    }
    let fraction = parse::number(name).and_then(|written| written.value());
    fraction.and_then(Real::exact).ok()
}

impl<'a> Namespace<'a> {
    /// Whether a word is an item or a group.
    pub fn knows(&self, word: &str) -> bool {
        let mut own = self.randomizer.rule.groups().iter();
        self.randomizer.names().find(word).is_some()
            || self.groups.find(word).is_some()
            || own.any(|group| group.is_called(word))
    }

    /// The user's groups, and then the randomizer's own.
    fn group_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let users = self.groups.iter().map(|group| &*group.name);
        let own = self.randomizer.rule.groups().iter();
        users.chain(own.map(|group| group.name))
    }

    /// The item, group or measure that a mistyped word most resembles, as a question has it.
    pub fn nearest(&self, word: &str) -> Option<String> {
        if let Some(("no" | "not", item)) = word.split_once(' ')
            && self.knows(item)
        {
            return Some(format!("(not {})", as_written(item)));
        }
        let measures = MEASURES.iter().map(|measure| measure.name);
        let known = chain!(self.group_names(), measures, self.randomizer.names().iter());
        let meant = text::nearest(word, known).filter(|&meant| meant != word)?;
        Some(as_written(meant))
    }

    /// The items of a group, and of the groups in it. An item wins over a group of its name.
    fn members(&self, group: &'a NamedGroup) -> Members<'a> {
        let mut members = Members::default();
        let mut groups = vec![group];
        let mut done = 0;
        while let Some(&group) = groups.get(done) {
            done += 1;
            for name in group.items.iter() {
                let mut built_in = self.randomizer.rule.groups().iter();
                if let Some(item) = self.randomizer.names().find(name) {
                    members.items.push(item);
                } else if let Some(inner) = self.groups.find(name) {
                    if groups.iter().all(|known| known.name != inner.name) {
                        groups.push(inner);
                    }
                } else if let Some(inner) = built_in.find(|it| it.is_called(name)) {
                    members.items.extend(inner.items.iter());
                } else {
                    members.missing.push(name);
                }
            }
        }
        members
    }
}

/// What a randomizer has of a group, and what it lacks.
#[derive(Default)]
struct Members<'a> {
    items: Vec<Item>,
    missing: Vec<&'a str>,
}

/// A name as a question has it.
fn as_written(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return name.to_owned();
    }
    quoting::quoted(name)
}

/// `S, Z or T`, or `1 to 10`.
fn choice_words(items: &[Item], names: &Names) -> String {
    let number = |item: Item| names[item].parse::<i64>().ok();
    let follows = |pair: &[Item]| {
        let next = number(pair[0]).and_then(|number| number.checked_add(1));
        next.is_some() && next == number(pair[1])
    };

    match items {
        &[first, .., last] if items.len() > LONGEST_LISTED_RUN && items.windows(2).all(follows) => {
            format!("{} to {}", &names[first], &names[last])
        }
        _ => text::listed(items.iter().map(|&item| &names[item]), "or"),
    }
}

/// The `11` of `x == 7 or 11`.
struct StrayNumbers<'a> {
    numbers: Vec<&'a Expression>,
    /// From the comparison to the last of them.
    span: Span,
    /// `x in [7, 11]`.
    as_values: String,
}

impl QuestionLine<'_> {
    fn stray_numbers<'e>(&self, operands: &'e [Expression]) -> Option<StrayNumbers<'e>> {
        operands.iter().enumerate().find_map(|(position, operand)| {
            let ExpressionKind::Compare(left, rest) = &operand.kind else {
                return None;
            };
            let [(Comparison::Equal, right)] = &rest[..] else {
                return None;
            };

            let later = operands[position + 1..].iter();
            let numbers = later.take_while(|it| is_number(it)).collect_vec();
            let span = operand.span.to(numbers.last()?.span);
            let values = chain!([&right], &numbers)
                .map(|it| self.text(it.span))
                .join(", ");
            let as_values = format!("{} in [{values}]", self.text(left.span));
            Some(StrayNumbers {
                numbers,
                span,
                as_values,
            })
        })
    }

    /// The error for something that is the same in every game. `counted` may be meant as an item.
    pub(super) fn ignores_the_draws(&self, what: &str, span: Span, counted: &Expression) -> Error {
        let error = error!("this {what} does not depend on the draws").at(span);
        if !is_number(counted) && !matches!(counted.kind, ExpressionKind::Reference(_)) {
            return error.help("`calc` works out plain arithmetic");
        }

        let written = self.text(counted.span);
        error
            .instead(counted.span, format!("count({written})"))
            .in_order_to(format!("count the item `{written}`"))
    }

    pub(super) fn not_a_condition(&self, span: Span) -> Error {
        let written = self.text(span);
        let compared = self.replacing(span, &format!("{written} >= N"));
        let mut help = format!("compare it: `{compared}`");
        if self.command == "odds" && span.start == self.question.start {
            let line = self.asking("distribution").replacing(span, written);
            help += &format!("; or see all its values: `{line}`");
        }

        let written = text::excerpt(written);
        let error = error!("`{written}` is a number, where a condition is wanted");
        error.help(help).at(span)
    }
}

fn misplaced_measure(span: Span) -> Error {
    error!("a measure of the draws cannot stand in an index, or in a function of lists")
        .help("for a payoff, use `if(sum == 1, 10, 0)`, or a function of your own")
        .at(span)
}

fn is_number(expression: &Expression) -> bool {
    matches!(expression.kind, ExpressionKind::Number(_))
}

fn is_list_of_numbers(expression: &Expression) -> bool {
    match &expression.kind {
        ExpressionKind::Range(..) => true,
        ExpressionKind::List(entries) => entries.iter().all(is_number),
        _ => false,
    }
}
