//! The walk over an expression's syntax.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::context::{Context, Operand, Resolved, Wanted};
use super::fold::known;
use super::{calls, mistakes, picks, words};
use crate::arithmetic::dice::dice_count;
use crate::arithmetic::{
    Comparison, Connective, Datum, Function, List, Operation, Operator, PureFunction,
    RandomFunction, RandomOperation, Real, Term, Verbatim,
};
use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::source::Span;
use crate::language::Value;
use crate::language::syntax::{Expression, ExpressionKind, FunctionCall, Selector};
use crate::randomizer::program::UserFunction;

type Operands<'e, V> = SmallVec<[Operand<'e, V>; 2]>;

pub fn resolve<'s, C: Context<'s>>(
    context: &mut C,
    expression: &Expression,
) -> Result<Resolved<C::Variable>> {
    let pending_before = context.scope().pending_entries;
    let resolved = Pass {
        context,
        expression,
    }
    .node()
    .and_then(|resolved| {
        // Its operands are used up, and it may be an operand itself.
        let scope = context.scope();
        scope.pending_entries = pending_before;
        if let Resolved::Known(Value::Datum(datum)) = &resolved {
            scope.count_if_new(datum)?;
        }
        Ok(resolved)
    });
    resolved.map_err(|error| error.at(expression.span))
}

/// The resolving of one node.
struct Pass<'c, 'e, C> {
    context: &'c mut C,
    expression: &'e Expression,
}

impl<'s, 'e, C: Context<'s>> Pass<'_, 'e, C> {
    fn node(&mut self) -> Result<Resolved<C::Variable>> {
        use ExpressionKind as Kind;
        let whole = self.expression;
        if let Kind::Call(call) = &whole.kind
            && let Some(function) = self.context.scope().functions.get(&*call.name)
        {
            return self.user_call(call, function);
        }
        if matches!(whole.kind, Kind::Name(_) | Kind::Call(_))
            && let Some(term) = self.context.special(whole)?
        {
            return Ok(term.into());
        }
        let known = |value: Value| Ok(Resolved::Known(value));
        match &whole.kind {
            Kind::Number(number) => known(Datum::Number(number.clone()).into()),
            Kind::Percentage(written) => known(Value::word(written)),
            Kind::Bool(truth) => known(Datum::Bool(*truth).into()),
            Kind::Name(text) | Kind::Pattern(text) => known(Datum::Text((**text).into()).into()),
            Kind::Text(word) => words::resolve_word(self.context, word),
            Kind::Reference(reference) => match self.context.reference(reference)? {
                Some(own) => Ok(own),
                None => known(self.context.scope().value_of(reference)?),
            },
            Kind::List(entries) => {
                let entries = self.operands(Wanted::Entry, entries)?;
                mistakes::check_entries(&entries, self.context.scope().source)?;
                self.apply(Operation::List, entries, whole.span)
            }
            Kind::Dice(form, operands) => {
                let operands = self.operands(Wanted::Value, operands)?;
                let terms = self.terms(operands)?;
                self.context
                    .random(RandomOperation::Dice(*form), terms, whole)
            }
            Kind::Call(call) => self.call(call),
            Kind::Select(value, selectors) => self.selection(value, selectors),
            Kind::Negate(number) => self.operation(Operation::Negate, Wanted::Number, [&**number]),
            Kind::Not(truth) => self.operation(Operation::Not, Wanted::Condition, [&**truth]),
            Kind::Power(base, exponent) => {
                let power = Operation::Binary(Operator::Power);
                self.operation(power, Wanted::Number, [&**base, exponent])
            }
            Kind::Range(first, last) => {
                let range = Operation::Binary(Operator::Range);
                self.operation(range, Wanted::Number, [&**first, last])
            }
            Kind::Arithmetic(first, rest) => self.arithmetic(first, rest),
            Kind::Then(_) | Kind::Before(_) => Err(error!(
                "`then` and `before` are about the draws of a randomizer, and cannot stand here"
            )),
            Kind::Compare(first, rest) => self.comparisons(first, rest),
            Kind::And(conditions) => self.conditions(Connective::And, conditions),
            Kind::Or(conditions) => self.conditions(Connective::Or, conditions),
        }
    }

    fn operand(&mut self, wanted: Wanted, of: &'e Expression) -> Result<Operand<'e, C::Variable>> {
        let resolved = self.context.wanted(wanted, of);
        Ok(Operand {
            resolved: resolved.map_err(|error| error.at(of.span))?,
            wanted,
            expression: of,
        })
    }

    /// An operation that wants the same of all its operands.
    fn operation(
        &mut self,
        operation: Operation,
        wanted: Wanted,
        operands: impl IntoIterator<Item = &'e Expression>,
    ) -> Result<Resolved<C::Variable>> {
        let operands = self.operands(wanted, operands)?;
        self.apply(operation, operands, self.expression.span)
    }

    fn operands(
        &mut self,
        wanted: Wanted,
        all: impl IntoIterator<Item = &'e Expression>,
    ) -> Result<Operands<'e, C::Variable>> {
        all.into_iter().map(|it| self.operand(wanted, it)).collect()
    }

    /// Folds an operation if it can, and else makes a term of it.
    fn apply(
        &mut self,
        operation: Operation,
        operands: Operands<C::Variable>,
        span: Span,
    ) -> Result<Resolved<C::Variable>> {
        if operands.iter().all(|it| it.resolved.known().is_some()) {
            let folded = self.context.fold(operation, &operands, self.expression);
            if let Some(value) = folded.map_err(|error| error.at(span))? {
                return Ok(Resolved::Known(value));
            }
        }
        let terms = self.terms(operands)?;
        let term = self.context.defer(operation, terms, span);
        term.map(Resolved::from).map_err(|error| error.at(span))
    }

    fn terms(&mut self, operands: Operands<C::Variable>) -> Result<Vec<Term<C::Variable>>> {
        let watch = self.context.scope().host;
        let term = |operand: Operand<_>| {
            let term = operand.resolved.into_term(operand.wanted, watch);
            term.map_err(|error| error.at(operand.expression.span))
        };
        operands.into_iter().map(term).collect()
    }

    fn call(&mut self, call: &'e FunctionCall) -> Result<Resolved<C::Variable>> {
        let function = calls::function(call, || self.other_functions())?;
        if call.is_weighted() {
            return self.weighted_pick(call);
        }
        let mut operands = Operands::new();
        for (place, argument) in call.arguments.iter().enumerate() {
            operands.push(self.operand(calls::wanted(function, call, place), &argument.value)?);
            if place == 0
                && let Some(resolved) = self.lazy_call(function, call, &operands[0])?
            {
                return Ok(resolved);
            }
        }
        let random = match function {
            Function::Pure(pure) => {
                return self.apply(Operation::Call(pure), operands, self.expression.span);
            }

            Function::Random(random) => RandomOperation::Call(random),
        };
        let terms = self.terms(operands)?;
        if random == RandomOperation::Call(RandomFunction::Chance)
            && let Some(chance) = terms[0].number()
            && let written = self.context.scope().source.written(call.span)
            && let Some(error) = calls::overfull_chance(chance, written, call.span)
        {
            return Err(error);
        }
        self.context.random(random, terms, self.expression)
    }

    fn weighted_pick(&mut self, call: &'e FunctionCall) -> Result<Resolved<C::Variable>> {
        let rest = picks::rest(call)?;
        let mut choices = Vec::new();
        let mut rest_label = None;
        let mut left = Resolved::Known(Datum::Number(Real::ONE).into());
        for (place, argument) in call.arguments.iter().enumerate() {
            let label = argument.label.as_ref().expect("each choice has a name");
            let label = self.operand(Wanted::Entry, label)?;
            if rest == Some(place) {
                rest_label = Some(label);
                continue;
            }

            let mut weight = self.operand(Wanted::Number, &argument.value)?;
            if rest.is_some() {
                let [own, taken] = self.shared(weight)?;
                let operands = smallvec![self.partial(left, Wanted::Number), taken];
                left = self.apply(
                    Operation::Binary(Operator::Subtract),
                    operands,
                    argument.value.span,
                )?;
                weight = own;
            }
            choices.push([label, weight]);
        }

        match rest.zip(rest_label) {
            Some((place, label)) => {
                // A rest that is worked out during a game needs the other weights first.
                let place = left.known().map_or(choices.len(), |_| place);
                choices.insert(place, [label, self.partial(left, Wanted::Number)]);
            }
            None => picks::check_sum(choices.iter().map(|[_, it]| (it.expression, &it.resolved)))?,
        }
        let terms = self.terms(choices.into_iter().flatten().collect())?;
        self.context
            .random(RandomOperation::WeightedPick, terms, self.expression)
    }

    /// The names of the functions here that are not built in everywhere.
    fn other_functions(&mut self) -> Vec<String> {
        let special = self.context.special_functions();
        let own = self.context.scope().functions.keys().cloned();
        own.chain(special.into_iter().map(str::to_owned)).collect()
    }

    /// `if` and `dice` do not evaluate each argument once. Where the first is known and settles how
    /// often the others are evaluated, this gives the result.
    fn lazy_call(
        &mut self,
        function: Function,
        call: &'e FunctionCall,
        first: &Operand<'e, C::Variable>,
    ) -> Result<Option<Resolved<C::Variable>>> {
        let Some(value) = first.resolved.known() else {
            return Ok(None);
        };
        let at_first = |error: Error| error.at(first.expression.span);
        let watch = self.context.scope().host;
        match function {
            Function::Pure(PureFunction::If) => {
                let is_true = self.context.scope().truth(value).map_err(at_first)?;
                let branch = &call.arguments[if is_true { 1 } else { 2 }].value;
                Ok(Some(self.operand(Wanted::Argument, branch)?.resolved))
            }
            Function::Random(RandomFunction::Dice) if C::EVALUATES => {
                let count = dice_count(&value.to_datum(watch)?, &Verbatim).map_err(at_first)?;
                let mut hand = List::new(Vec::new())?;
                for _ in 0..count {
                    watch.poll()?;
                    let die = self.operand(Wanted::Value, &call.arguments[1].value)?;
                    hand.append(&List::new(vec![known(&die).to_datum(watch)?])?)?;
                }
                let sorted =
                    PureFunction::Sort.apply_watched(&[Datum::List(hand)], &Verbatim, watch)?;
                Ok(Some(Resolved::Known(sorted.into())))
            }
            _ => Ok(None),
        }
    }

    fn user_call(
        &mut self,
        call: &'e FunctionCall,
        function: &Arc<UserFunction>,
    ) -> Result<Resolved<C::Variable>> {
        calls::check_arguments(call, function)?;
        let arguments =
            self.operands(Wanted::Argument, call.arguments.iter().map(|it| &it.value))?;
        let terms = self.terms(arguments)?;
        self.context.call(function, terms, self.expression.span)
    }

    fn selection(
        &mut self,
        value: &'e Expression,
        selectors: &'e [(Selector, Span)],
    ) -> Result<Resolved<C::Variable>> {
        let mut selected = self.operand(Wanted::List, value)?;
        for (step, (selector, end)) in selectors.iter().enumerate() {
            check_depth(step, &selected)?;
            let span = value.span.to(*end);
            let resolved = match selector {
                Selector::Field(key) => {
                    let owner = selected.resolved.known().ok_or_else(mistakes::no_fields);
                    let field = owner.and_then(|it| it.field(key, self.context.scope().host));
                    Resolved::Known(field.map_err(|error| error.at(*end))?)
                }
                Selector::Index(place) => {
                    // Only a report has entries that go by name.
                    let is_report = matches!(selected.resolved.known(), Some(Value::Report(_)));
                    let wanted = if is_report {
                        Wanted::Entry
                    } else {
                        Wanted::Number
                    };
                    let place = self.operand(wanted, place)?;
                    self.apply(Operation::Index, smallvec![selected, place], span)?
                }
                Selector::Slice(first, last) => {
                    let first = self.operand(Wanted::Number, first)?;
                    let last = self.operand(Wanted::Number, last)?;
                    self.apply(Operation::Slice, smallvec![selected, first, last], span)?
                }
            };
            selected = self.partial(resolved, Wanted::List);
        }
        Ok(selected.resolved)
    }

    /// What this node has come to so far, as the operand of its next step.
    fn partial(&self, resolved: Resolved<C::Variable>, wanted: Wanted) -> Operand<'e, C::Variable> {
        Operand {
            resolved,
            wanted,
            expression: self.expression,
        }
    }

    /// A run of operators, from left to right.
    fn arithmetic(
        &mut self,
        first: &'e Expression,
        rest: &'e [(Operator, Expression)],
    ) -> Result<Resolved<C::Variable>> {
        let whole = self.expression;
        let operand = |pass: &mut Self, of| {
            let operand = pass.operand(Wanted::NumberOrList, of);
            operand.map_err(|error| mistakes::offer_quotes(pass.context, error, whole, of))
        };
        let mut left = operand(self, first)?;
        for (step, (operator, right)) in rest.iter().enumerate() {
            check_depth(step, &left)?;
            let right_side = operand(self, right)
                .map_err(|error| mistakes::offer_brackets(error, &left, *operator, right))?;
            let operands = smallvec![left, right_side];
            let span = first.span.to(right.span);
            let result = self.apply(Operation::Binary(*operator), operands, span)?;
            left = self.partial(result, Wanted::NumberOrList);
        }
        Ok(left.resolved)
    }

    /// `a < b <= c`, in which each operand is evaluated once.
    fn comparisons(
        &mut self,
        first: &'e Expression,
        rest: &'e [(Comparison, Expression)],
    ) -> Result<Resolved<C::Variable>> {
        let wanted = |comparison| match comparison {
            Comparison::Equal | Comparison::Unequal | Comparison::In => Wanted::Comparable,
            _ => Wanted::Number,
        };
        let mut left = Some(self.operand(wanted(rest[0].0), first)?);
        let mut links = rest.iter().peekable();
        let mut next_link = |pass: &mut Self| {
            let (Some(left_side), Some((comparison, right))) = (left.take(), links.next()) else {
                return Ok(None);
            };
            let span = left_side.expression.span.to(right.span);
            let is_last = links.peek().is_none();
            let wanted = match (comparison, &right.kind) {
                (Comparison::In, ExpressionKind::Range(low, high)) if is_last => {
                    let low = pass.operand(Wanted::Number, low)?;
                    let high = pass.operand(Wanted::Number, high)?;
                    let operands = smallvec![left_side, low, high];
                    return pass.apply(Operation::InRange, operands, span).map(Some);
                }
                (Comparison::In, _) => Wanted::Candidates,
                _ => wanted(*comparison),
            };
            let mut right_side = pass.operand(wanted, right)?;
            if !is_last {
                let [first_use, second_use] = pass.shared(right_side)?;
                (right_side, left) = (first_use, Some(second_use));
            }
            let operands = smallvec![left_side, right_side];
            pass.apply(Operation::Compare(*comparison), operands, span)
                .map(Some)
        };
        match rest {
            [_] => Ok(next_link(self)?.expect("a comparison has a link")),
            _ => self.connect(Connective::And, next_link),
        }
    }

    fn shared(&mut self, it: Operand<'e, C::Variable>) -> Result<[Operand<'e, C::Variable>; 2]> {
        let uses = match it.resolved {
            Resolved::Known(value) => [value.clone(), value].map(Resolved::Known),
            Resolved::Term(term) => self
                .context
                .share(term, it.expression.span)?
                .map(Resolved::Term),
        };
        Ok(uses.map(|resolved| Operand { resolved, ..it }))
    }

    fn conditions(
        &mut self,
        connective: Connective,
        conditions: &'e [Expression],
    ) -> Result<Resolved<C::Variable>> {
        let mut conditions = conditions.iter();
        self.connect(connective, |pass| {
            let next = conditions.next().map(|condition| {
                let operand = pass.operand(Wanted::Condition, condition)?;
                if let Some(value) = operand.resolved.known() {
                    let truth = pass.context.scope().truth(value);
                    truth.map_err(|error| error.at(condition.span))?;
                }
                Ok(operand.resolved)
            });
            next.transpose()
        })
    }

    /// Joins the conditions that `next` gives.
    fn connect(
        &mut self,
        connective: Connective,
        mut next: impl FnMut(&mut Self) -> Result<Option<Resolved<C::Variable>>>,
    ) -> Result<Resolved<C::Variable>> {
        let decisive = Datum::Bool(connective.decisive());
        let mut terms = Vec::new();
        let mut is_decided = false;
        while !(is_decided && C::EVALUATES)
            && let Some(condition) = next(self)?
        {
            let term = condition.into_term(Wanted::Condition, self.context.scope().host)?;
            is_decided |= term.constant() == Some(&decisive);
            terms.push(term);
        }
        if terms.iter().all(|term| term.constant().is_some()) {
            let result = Datum::Bool(is_decided == connective.decisive());
            return Ok(Resolved::Known(result.into()));
        }
        Ok(Term::Connect(connective, terms, self.expression.span).into())
    }
}

/// Each step of a run that is not folded nests its term one deeper, and that has a limit.
fn check_depth<V>(steps: usize, so_far: &Operand<V>) -> Result<()> {
    match so_far.resolved {
        Resolved::Known(_) => Ok(()),
        Resolved::Term(_) => {
            limits::check("this", steps, limits::UNFOLDED_STEPS, "operators in a row")
        }
    }
}
