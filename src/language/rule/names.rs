//! What the names in a rule's expressions mean: its variables, the session's, and `draw`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use super::assembler::{Assembler, LONGEST_CONSTANT, Local};
use crate::arithmetic::{
    Datum, List, Operation, Phrase, RandomFunction, RandomOperation, Real, Term, Verbatim,
};
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::host::Host;
use crate::base::number::parse;
use crate::base::source::{Source, Span};
use crate::base::{limits, quoting};
use crate::language::question::{Groups, MEASURES};
use crate::language::resolve::{
    Context, Functions, Operand, Resolved, Scope, Wanted, check_bare_name, check_call, no_fields,
    resolve,
};
use crate::language::syntax::{
    Argument, Expression, ExpressionKind, FunctionCall, Identifier, Reference, parse_in_trial,
};
use crate::language::{Value, Variables};
use crate::randomizer::Randomizer;
use crate::randomizer::program::{DrawnRandomizer, Slot, UserFunction};

/// What a rule is defined among.
pub struct RuleSurroundings<'a> {
    /// The script that it stands in.
    pub source: &'a Arc<Source>,
    pub variables: &'a Variables,
    pub functions: &'a Functions,
    pub groups: &'a Groups,
    /// The script's arguments.
    pub arguments: &'a [String],
    /// Finds a randomizer by its name.
    pub randomizers: &'a dyn Fn(&str) -> Result<Randomizer>,
    pub host: &'a dyn Host,
}

/// The rule's variables that have a value at some point in it.
#[derive(Clone, Default)]
pub struct Assigned {
    pub on_every_path: BTreeSet<Slot>,
    pub on_some_path: BTreeSet<Slot>,
}

/// The state of one rule's compilation that its expressions depend on.
pub struct RuleContext<'a> {
    pub name: &'a str,
    pub surroundings: &'a RuleSurroundings<'a>,
    scope: Scope<'a>,
    pub code: Assembler,
    /// Whether it is a trial, whose variables need no `$`.
    pub is_trial: bool,
    /// Whether it is a rule, and not a trial or a function.
    pub has_rounds: bool,
    /// How deep the calls go that it has made.
    pub call_depth: usize,
    /// Every variable that the rule sets anywhere.
    pub own: BTreeMap<&'a str, Slot>,
    pub assigned: Assigned,
    /// The variables that may be read before they are set, with the session's value of each.
    pub inherited: BTreeMap<Slot, Datum<Phrase>>,
}

impl<'a> Context<'a> for RuleContext<'a> {
    type Variable = Local;

    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.scope
    }

    fn random(
        &mut self,
        operation: RandomOperation,
        operands: Vec<Term<Local>>,
        call: &Expression,
    ) -> Result<Resolved<Local>> {
        let constants = operands.iter().map(|operand| operand.constant().cloned());
        if operation != RandomOperation::Call(RandomFunction::Dice)
            && let Some(constants) = constants.collect::<Option<Vec<_>>>()
            && let Err(error) = operation.experiment(&constants, &Verbatim)
        {
            fail_if_literal(error, call)?;
        }
        Ok(Term::Random(operation, operands, call.span).into())
    }

    fn call(
        &mut self,
        function: &Arc<UserFunction>,
        arguments: Vec<Term<Local>>,
        span: Span,
    ) -> Result<Resolved<Local>> {
        self.call_depth = self.call_depth.max(function.depth);
        Ok(Term::Variable(Local::Call(function.clone(), arguments, span)).into())
    }

    fn wanted(&mut self, wanted: Wanted, of: &Expression) -> Result<Resolved<Local>> {
        match &of.kind {
            ExpressionKind::Name(name) if self.is_trial && let Some(&slot) = self.own.get(&**name) => {
                Ok(Term::Variable(Local::Slot(slot)).into())
            }
            ExpressionKind::Name(name)
                if wanted == Wanted::Candidates
                    && !self.is_variable(name)
                    && let Some(items) = self.surroundings.group(name, &self.code.drawn) =>
            {
                let values = items.iter().map(|item| match parse::number(item).and_then(|it| it.value()) {
                    Ok(number) => Real::exact(number).map(Datum::Number),
                    Err(_) => Ok(Datum::Text(item.as_str().into())),
                });
                let list = List::new(values.collect::<Result<_>>()?)?;
                Ok(Resolved::Known(Datum::List(list).into()))
            }
            ExpressionKind::Pattern(_) => {
                let expression = parse_in_trial(self.surroundings.source, of.span)?;
                self.wanted(wanted, &expression)
            }
            _ if self.is_trial && is_measure(of, wanted) => Err(error!("this measures a randomizer's draws, and a trial has none")
                .help("ask about the draws with `--as`, as in `odds sum > 7 within 2 --as 2d4`; or name the rolls with `where`")
                .at(of.span)),
            _ => {
                check_bare_name(self, wanted, of)?;
                resolve(self, of)
            }
        }
    }

    fn reference(&mut self, reference: &Reference) -> Result<Option<Resolved<Local>>> {
        let name = &*reference.name;
        let own = self.own.get(name).copied();
        if let Some(slot) = own.filter(|slot| self.assigned.on_some_path.contains(slot)) {
            if !reference.fields.is_empty() {
                return Err(no_fields().at(reference.span));
            }
            self.inherit(name, slot)?;
            return Ok(Some(Term::Variable(Local::Slot(slot)).into()));
        }

        let may_be_absent = reference.default.is_some() || reference.position().is_some();
        match self.surroundings.variables.get(name) {
            None if !may_be_absent => Err(self.unknown_variable(name).at(reference.span)),
            // Here a held sequence is always the list of its pieces, even if it has only one.
            Some(value)
                if reference.fields.is_empty()
                    && value.length() == Some(1)
                    && value.as_sequence().is_some() =>
            {
                let pieces = value.to_list_datum(self.scope.host)?;
                Ok(Some(Resolved::Known(pieces.into())))
            }
            _ => Ok(None),
        }
    }

    fn special(&mut self, expression: &Expression) -> Result<Option<Term<Local>>> {
        let call = match &expression.kind {
            ExpressionKind::Call(call) if &*call.name == "draw" => call,
            ExpressionKind::Call(call) if &*call.name == "decide" => {
                return self.decision(call, expression.span).map(Some);
            }
            _ => return Ok(None),
        };
        let [Argument { label: None, value }] = &call.arguments[..] else {
            return Err(error!("`draw` takes the name of one randomizer")
                .help("for example: draw(weights)"));
        };
        let game = self.game(value).map_err(|error| error.at(value.span))?;
        Ok(Some(Term::Variable(Local::Draw(game, expression.span))))
    }

    fn special_functions(&self) -> Vec<&'static str> {
        vec!["draw", "decide"]
    }

    fn is_variable(&mut self, name: &str) -> bool {
        self.own.contains_key(name) || self.surroundings.variables.contains_key(name)
    }

    fn fold(
        &mut self,
        operation: Operation,
        operands: &[Operand<Local>],
        whole: &Expression,
    ) -> Result<Option<Value>> {
        let selects = matches!(operation, Operation::Index | Operation::Slice);
        let is_of_report =
            |it: &Operand<Local>| matches!(it.resolved.known(), Some(Value::Report(_)));
        match self.scope.compute(operation, operands) {
            Ok(Value::Datum(list)) if list.size() > LONGEST_CONSTANT && !selects => Ok(None),
            Ok(value) => Ok(Some(value)),
            // A game has no reports, so it could not do better.
            Err(error) if selects && is_of_report(&operands[0]) => Err(error),
            Err(error) => fail_if_literal(error, whole).map(|()| None),
        }
    }

    fn share(&mut self, term: Term<Local>, span: Span) -> Result<[Term<Local>; 2]> {
        if let Term::Variable(Local::Slot(_)) = term {
            return Ok([term.clone(), term]);
        }
        let slot = self.code.slot(None);
        Ok([Local::Stored(slot, term.into(), span), Local::Slot(slot)].map(Term::Variable))
    }
}

impl<'a> RuleContext<'a> {
    pub fn new(name: &'a str, surroundings: &'a RuleSurroundings<'a>) -> RuleContext<'a> {
        RuleContext {
            name,
            surroundings,
            scope: surroundings.scope(),
            code: Assembler::default(),
            is_trial: false,
            has_rounds: false,
            call_depth: 0,
            own: BTreeMap::new(),
            assigned: Assigned::default(),
            inherited: BTreeMap::new(),
        }
    }

    /// Resolves one of a statement's expressions.
    pub fn term(&mut self, wanted: Wanted, expression: &Expression) -> Result<Term<Local>> {
        self.scope = self.surroundings.scope();
        let term = self
            .wanted(wanted, expression)?
            .into_term(wanted, self.scope.host);
        term.map_err(|error| error.at(expression.span))
    }

    pub fn declare(&mut self, Identifier { text: name, span }: &'a Identifier) -> Result<()> {
        if !self.own.contains_key(&**name) {
            self.own.insert(name, self.code.slot(Some((**name).into())));
        }
        limits::check(
            "this rule",
            self.own.len(),
            limits::RULE_VARIABLES,
            "variables",
        )
        .map_err(|error| error.at(*span))
    }

    pub fn mark_assigned(&mut self, slot: Slot) {
        self.assigned.on_every_path.insert(slot);
        self.assigned.on_some_path.insert(slot);
    }

    /// Until the rule sets a variable in a round, it has the session's value, if there is one.
    /// Returns whether it has.
    pub fn inherit(&mut self, name: &str, slot: Slot) -> Result<bool> {
        if !self.assigned.on_every_path.contains(&slot)
            && !self.inherited.contains_key(&slot)
            && let Some(value) = self.surroundings.variables.get(name)
        {
            self.inherited
                .insert(slot, value.to_list_datum(self.scope.host)?);
        }
        Ok(self.inherited.contains_key(&slot))
    }

    pub fn unknown_variable(&self, name: &str) -> Error {
        if self.own.contains_key(name) && !self.has_rounds {
            return error!("`${name}` has no value yet").help("set it first, with `let`");
        }
        if self.own.contains_key(name) {
            let help = format!(
                "to keep it from round to round, start the rule with `remember {name} = 0`"
            );
            return error!("`${name}` has no value here: a variable lasts one round").help(help);
        }
        let session = self.surroundings.variables.keys().map(String::as_str);
        error!("there is no variable `${name}`").suggest(
            name,
            self.own.keys().copied().chain(session),
            match (self.has_rounds, self.is_trial) {
                (true, _) => {
                    format!("give it a value with `let {name} = ...` or `remember {name} = ...`")
                }
                (_, true) => format!("give it a value with `where {name} = ...`"),
                _ => format!("give it a value with `let {name} = ...`"),
            },
        )
    }

    /// The number of the rule's game of the randomizer that an expression names.
    fn game(&mut self, expression: &Expression) -> Result<usize> {
        let name = self.randomizer_name(expression)?;
        let randomizer = (self.surroundings.randomizers)(&name).map_err(|error| {
            if name.to_lowercase() != self.name.to_lowercase() {
                return error;
            }
            error!("a rule cannot draw from itself").help("roll again in a `while` loop")
        })?;

        if randomizer.rule.decides() {
            return Err(
                error!("{name} has choices for a player, so it cannot be drawn from")
                    .help("write its choices as a function, and call that"),
            );
        }
        self.code.game(&randomizer)
    }

    /// `decide(a, b, ...)` or `decide(list)`.
    fn decision(&mut self, call: &FunctionCall, span: Span) -> Result<Term<Local>> {
        if call.arguments.is_empty() || call.is_weighted() {
            return Err(error!("`decide` takes the options, or a list of them")
                .help("for example: decide(roll, hold)"));
        }
        let wanted = if call.arguments.len() == 1 {
            Wanted::List
        } else {
            Wanted::Entry
        };
        let mut options = Vec::new();
        for Argument { value, .. } in &call.arguments {
            options.push(
                self.wanted(wanted, value)?
                    .into_term(wanted, self.scope.host)?,
            );
        }
        let list = match wanted {
            Wanted::List => options.remove(0),
            _ => Term::list(options)?,
        };
        Ok(Term::Variable(Local::Decision(list.into(), span)))
    }

    fn randomizer_name(&mut self, expression: &Expression) -> Result<Phrase> {
        use ExpressionKind::{Name, Reference, Text};
        if let Name(_) | Text(_) | Reference(_) = expression.kind
            && let Resolved::Known(value) = self.wanted(Wanted::Entry, expression)?
            && let Some(name) = value.as_text()
        {
            return Ok(name.clone());
        }

        let written = self.surroundings.source.written(expression.span);
        if matches!(expression.kind, ExpressionKind::Dice(..)) && !written.contains('$') {
            return Ok(written.into());
        }
        let help = match (self.surroundings.randomizers)(written) {
            Ok(_) => format!("quote the name: `draw({})`", quoting::quoted(written)),
            Err(_) => "to choose among several, put a `draw` in each branch of an `if`".to_owned(),
        };
        Err(
            error!("`draw` needs a randomizer's name, which is fixed when the rule is defined")
                .help(help),
        )
    }
}

impl<'a> RuleSurroundings<'a> {
    /// The items of a group of the user's, or of one that comes with a randomizer in `drawn`. They
    /// are spelt as those randomizers have them, and any that they lack are left out.
    pub(super) fn group(&self, name: &str, drawn: &[DrawnRandomizer]) -> Option<Vec<String>> {
        let randomizers = || drawn.iter().map(|drawn| &drawn.randomizer);
        let Some(group) = self.groups.find(name) else {
            return randomizers().find_map(|randomizer| {
                let group = randomizer
                    .rule
                    .groups()
                    .iter()
                    .find(|it| it.is_called(name))?;
                Some(
                    group
                        .items
                        .iter()
                        .map(|&item| randomizer.names()[item].to_owned())
                        .collect(),
                )
            });
        };

        let names = randomizers()
            .map(Randomizer::names)
            .cartesian_product(group.items.iter().collect_vec());
        let found = names
            .filter_map(|(names, item)| Some(names[names.find(item)?].to_owned()))
            .collect_vec();
        if found.is_empty() {
            return Some(group.items.iter().map(str::to_owned).collect());
        }
        Some(found)
    }
    fn scope(&self) -> Scope<'a> {
        Scope::new(
            self.source,
            self.variables,
            self.functions,
            self.arguments,
            self.host,
        )
    }
}

/// Whether a bare name or a call can only be meant as a measure of the draws.
fn is_measure(expression: &Expression, wanted: Wanted) -> bool {
    let has_name = |name: &str| MEASURES.iter().any(|it| it.name.eq_ignore_ascii_case(name));
    match &expression.kind {
        ExpressionKind::Name(name) => wanted != Wanted::Entry && has_name(name),
        ExpressionKind::Call(call) => {
            has_name(&call.name) && check_call(call, std::iter::empty()).is_err()
        }
        _ => false,
    }
}

/// Fails for an error among literal values. One that comes from the session's variables is left
/// for a game to meet, since the rule may guard against it.
pub fn fail_if_literal(error: Error, expression: &Expression) -> Result<()> {
    let mut has_references = false;
    expression.each_reference(&mut |_| has_references = true);
    if has_references && error.kind() != ErrorKind::Interrupted {
        return Ok(());
    }
    Err(error)
}
