//! Compiling the statements of a rule or a function, and the clauses of a trial.

mod loops;

use std::collections::BTreeSet;
use std::mem;

use super::assembler::OpenJump;
use super::names::{RuleContext, RuleSurroundings, fail_if_literal};
use super::slips;
use crate::arithmetic::{Lexicon, Operation, Verbatim};
use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::source::{Place, Span};
use crate::base::work::Work;
use crate::language::resolve::Wanted;
use crate::language::syntax::{
    Block, Expression, ExpressionKind, FunctionDefinition, Headed, Identifier, Node, Question,
    Statement, StatementKind, ValueSource, Word, WordPart,
};
use crate::randomizer::program::{
    self, Address, Instruction, Operand, Program, Slot, Trial, UserFunction, WrittenRule,
};

/// The start of a statement.
const STATEMENT: Instruction = Instruction::Line { is_statement: true };

/// The rule that a block describes. `object` is given what looks like a mistake, and may let it
/// pass. Any other value that is never read gets a warning.
pub fn compile(
    name: &str,
    block: &Block,
    outside: &RuleSurroundings,
    object: impl Fn(Error) -> Result<()>,
) -> Result<WrittenRule> {
    let mut compiler = Compiler::new(name, outside);
    compiler.context.has_rounds = true;
    let program = compiler.rule(block)?;
    let futility = slips::futility(&program, outside)?;
    // If the rule cannot run either, that is the likely cause.
    let rule = WrittenRule::new(program, outside.host)
        .map_err(|fault| futility.clone().unwrap_or(fault))?;
    futility.map_or(Ok(()), &object)?;

    let mut stores = compiler.stores;
    stores.retain(|store| rule.forgets_result(store.address));
    if let Some(lost) = stores.iter().find(|store| store.is_update) {
        object(slips::lost_update(lost.variable, block, outside))?;
    }

    let mut warned = BTreeSet::new();
    for store in stores.iter().filter(|store| !store.is_update) {
        let Identifier { text: name, span } = store.variable;
        if warned.insert(name) {
            let place = Place {
                source: outside.source.clone(),
                span: *span,
            };
            outside.host.warn(&format!(
                "{place}: this value of `{name}` is never read, because a variable lasts one round; \
                 to keep it, start the rule with `remember {name} = ...`"
            ));
        }
    }
    Ok(rule)
}

/// A random expression as a randomizer, each of whose draws is one trial.
pub fn compile_randomizer(
    name: &str,
    expression: Expression,
    outside: &RuleSurroundings,
) -> Result<WrittenRule> {
    let span = expression.span;
    let kind = match is_condition(&expression, outside) {
        true => {
            let parts = [
                WordPart::Quoted("".into()),
                WordPart::Expression(expression.into()),
            ];
            ExpressionKind::Text(
                Word {
                    parts: parts.into(),
                    span,
                }
                .into(),
            )
        }
        false => expression.kind,
    };
    compile(
        name,
        &Block::of(StatementKind::Give(Expression { kind, span }), span),
        outside,
        Err,
    )
}

/// The trial that a question is about. `wanted` is what its subject must be.
pub fn compile_trial(
    question: &Question,
    wanted: Wanted,
    outside: &RuleSurroundings,
) -> Result<Trial> {
    let mut compiler = Compiler::new("", outside);
    compiler.context.is_trial = true;
    let program = compiler.trial(question, wanted)?;
    slips::futility(&program, outside)?.map_or(Ok(()), Err)?;
    Trial::new(program, &Work::new(outside.host))
}

pub fn compile_function(
    definition: &FunctionDefinition,
    outside: &RuleSurroundings,
) -> Result<UserFunction> {
    let mut compiler = Compiler::new(&definition.name.text, outside);
    let (program, parameters) = compiler.function(definition)?;

    let depth = compiler.context.call_depth + 1;
    limits::check(
        "this function",
        depth,
        limits::NESTING,
        "calls within calls",
    )?;
    let mut returns_conditions = true;
    definition.body.each_statement(|statement| {
        if let StatementKind::Return(value) = &statement.kind {
            returns_conditions &= is_condition(value, outside);
        }
    });
    Ok(UserFunction {
        program,
        parameters,
        is_condition: returns_conditions,
        depth,
    })
}

/// Whether an expression is written as one that is true or false.
fn is_condition(expression: &Expression, outside: &RuleSurroundings) -> bool {
    use ExpressionKind::{And, Bool, Call, Compare, Not, Or};
    match &expression.kind {
        Bool(_) | Compare(..) | Not(_) | And(_) | Or(_) => true,
        Call(call) => match outside.functions.get(&*call.name) {
            Some(function) => function.is_condition,
            None => matches!(&*call.name, "chance" | "even" | "odd" | "prime"),
        },
        _ => false,
    }
}

struct Compiler<'a> {
    context: RuleContext<'a>,
    /// The slot of a function's result, and the jumps of its `return`s.
    result: Option<Slot>,
    returns: Vec<OpenJump>,
    stores: Vec<Store<'a>>,
}

/// A `let`.
struct Store<'a> {
    /// The instruction with which it ends.
    address: Address,
    variable: &'a Identifier,
    /// Whether its value is worked out from the same variable.
    is_update: bool,
}

impl<'a> Compiler<'a> {
    fn new(name: &'a str, outside: &'a RuleSurroundings<'a>) -> Compiler<'a> {
        Compiler {
            context: RuleContext::new(name, outside),
            result: None,
            returns: Vec::new(),
            stores: Vec::new(),
        }
    }

    /// Declares the variables that a block sets, and gives the place of its last character.
    fn open(&mut self, block: &'a Block) -> Result<Span> {
        block
            .targets()
            .into_iter()
            .try_for_each(|name| self.context.declare(name))?;
        let start = self
            .context
            .surroundings
            .source
            .text
            .floor_char_boundary(block.span.end - 1);
        Ok(Span {
            start,
            ..block.span
        })
    }

    fn rule(&mut self, block: &'a Block) -> Result<Program> {
        let closing_brace = self.open(block)?;

        let is_remember = |it: &Statement| matches!(it.kind, StatementKind::Remember(..));
        let setup_length = block
            .statements
            .iter()
            .rposition(is_remember)
            .map_or(0, |last| last + 1);
        let (setup, round) = block.statements.split_at(setup_length);
        self.statements(setup)?;
        self.emit(Instruction::EndRound, closing_brace)?;

        let round_start = self.context.code.next_address();
        let to_inheritance = self.context.code.jump(closing_brace)?;
        self.statements(round)?;
        self.emit(Instruction::EndRound, closing_brace)?;

        let mut instructions = self.context.code.instructions.iter();
        if !instructions.any(|it| matches!(it, Instruction::Give(_))) {
            return Err(error!("this rule has no `give`, so it would deal nothing")
                .help("for example: give pick([heads, tails])")
                .at(block.span));
        }

        self.inheritance(to_inheritance, closing_brace)?;
        self.emit(Instruction::Jump(round_start + 1), closing_brace)?;
        let title = format!("the rule {}", self.context.name);
        self.program(Some(title), round_start, block.span)
    }

    fn function(&mut self, definition: &'a FunctionDefinition) -> Result<(Program, Vec<Slot>)> {
        let FunctionDefinition {
            name,
            parameters,
            body,
        } = definition;
        limits::check(
            "this function",
            parameters.len(),
            limits::PARAMETERS,
            "parameters",
        )?;
        let parameters = parameters.iter().map(|it| self.bind(it));
        let parameters = parameters.collect::<Result<Vec<Slot>>>()?;
        let end = self.open(body)?;
        let result = *self.result.insert(self.context.code.slot(None));

        let to_inheritance = self.context.code.jump(end)?;
        self.statements(&body.statements)?;
        if self.returns.is_empty() {
            let error = error!("this function has no `return`, so it would have no value");
            return Err(error
                .help("end it with a line such as `return $total`")
                .at(name.span));
        }
        self.context
            .code
            .compute(result, Operation::MissingReturn, [], end)?;
        self.returns.push(self.context.code.jump(end)?);

        self.inheritance(to_inheritance, end)?;
        let RuleContext {
            own,
            inherited,
            code,
            ..
        } = &mut self.context;
        for slot in own.values() {
            if !parameters.contains(slot) && !inherited.contains_key(slot) {
                code.emit(Instruction::Clear(*slot), end)?;
            }
        }
        code.emit(Instruction::Jump(1), end)?;
        self.returns.drain(..).for_each(|exit| code.land(exit));
        self.emit(Instruction::Finish(Some(result.into())), end)?;

        let title = format!("the function {}", name.text);
        Ok((self.program(Some(title), 0, body.span)?, parameters))
    }

    fn trial(&mut self, question: &'a Question, wanted: Wanted) -> Result<Program> {
        for (name, value) in &question.bindings {
            let before = self.context.code.temporaries_in_use();
            let operand = self.value(Wanted::Value, value)?;
            let slot = self.bind(name)?;
            self.context.code.store(slot, operand, value.span)?;
            self.context.code.release(before);
        }
        let rejection = question
            .given
            .as_ref()
            .map(|it| self.skip_unless(it))
            .transpose()?;

        let subject = &question.subject;
        let value = self.value(wanted, subject)?;
        self.emit(Instruction::Finish(Some(value)), subject.span)?;
        if let Some(rejection) = rejection {
            self.context.code.land(rejection);
            self.emit(Instruction::Finish(None), question.span)?;
        }
        self.program(None, 0, question.span)
    }

    /// The slot of a parameter, or of a name after `where`.
    fn bind(&mut self, name: &'a Identifier) -> Result<Slot> {
        if self.context.own.contains_key(&*name.text) {
            return Err(error!("`{}` is named twice", name.text).at(name.span));
        }
        self.context.declare(name)?;
        let slot = self.context.own[&*name.text];
        self.context.mark_assigned(slot);
        Ok(slot)
    }

    /// Gives variables the session's values. Only at the end is it known which ones need them.
    fn inheritance(&mut self, from_start: OpenJump, span: Span) -> Result<()> {
        let RuleContext {
            inherited, code, ..
        } = &mut self.context;
        code.land(from_start);
        for (&slot, value) in &*inherited {
            let value = Operand::Constant(code.constant(value)?);
            code.copy(slot, value, span)?;
        }
        Ok(())
    }

    fn program(
        &mut self,
        title: Option<String>,
        round_start: Address,
        span: Span,
    ) -> Result<Program> {
        let code = mem::take(&mut self.context.code);
        Ok(Program {
            name: self.context.name.into(),
            title: title.map(Into::into),
            instructions: code.instructions,
            spans: code.spans,
            source: self.context.surroundings.source.clone(),
            span,
            round_start,
            slots: code.slots,
            loops: code.loops,
            calls: code.calls,
            drawn: code.drawn,
            written_texts: code.texts.count(),
            nothing: code.texts.text("nothing")?,
            texts: code.texts,
        })
    }

    fn emit(&mut self, instruction: Instruction, span: Span) -> Result<Address> {
        self.context.code.emit(instruction, span)
    }

    fn value(&mut self, wanted: Wanted, expression: &Expression) -> Result<Operand> {
        let term = self.context.term(wanted, expression)?;
        self.context.code.value(&term)
    }

    fn statements(&mut self, statements: &'a [Statement]) -> Result<()> {
        for statement in statements {
            let before = self.context.code.temporaries_in_use();
            self.statement(statement)?;
            self.context.code.release(before);
        }
        Ok(())
    }

    fn statement(&mut self, Statement { kind, span, .. }: &'a Statement) -> Result<()> {
        match kind {
            StatementKind::Comment => Ok(()),
            StatementKind::Remember(name, value) => self.remember(name, value, *span),
            StatementKind::Give(output) => self.give(output, *span),
            StatementKind::Return(value) => self.return_value(value, *span),
            StatementKind::Let {
                name,
                indices,
                value,
            } => self.assignment(name, indices, expression(value), *span),
            StatementKind::If {
                branches,
                otherwise,
            } => self.choice(branches, otherwise.as_ref()),
            StatementKind::For(name, each) => self.for_loop(name, each),
            StatementKind::Repeat(repeat) => self.repeat_loop(repeat),
            StatementKind::While(branch) => self.while_loop(branch),
            StatementKind::Invoke(_) | StatementKind::Assert(_) => {
                unreachable!("the grammar allows no command in a rule")
            }
        }
    }

    fn remember(&mut self, name: &Identifier, value: &Expression, span: Span) -> Result<()> {
        let slot = self.context.own[&*name.text];
        if self.context.assigned.on_every_path.contains(&slot) {
            return Err(error!("`{}` is remembered twice", name.text).at(name.span));
        }

        self.emit(STATEMENT, span)?;
        let value = self.value(Wanted::Value, value)?;
        let code = &mut self.context.code;
        code.slots[slot.index()].first_value = Some(code.copy(slot, value, span)?);
        self.context.mark_assigned(slot);
        Ok(())
    }

    fn give(&mut self, output: &Expression, span: Span) -> Result<()> {
        self.emit(STATEMENT, span)?;
        let operand = self.value(Wanted::Value, output)?;
        if let Operand::Constant(value) = &operand
            && let Err(error) = program::check_output(value, &self.context.code.texts)
        {
            fail_if_literal(error.at(output.span), output)?;
        }
        self.emit(Instruction::Give(operand), output.span).map(drop)
    }

    fn return_value(&mut self, value: &Expression, span: Span) -> Result<()> {
        let result = self
            .result
            .expect("the grammar allows `return` only in a function");
        self.emit(STATEMENT, span)?;
        let value = self.value(Wanted::Value, value)?;
        self.context.code.store(result, value, span)?;
        self.returns.push(self.context.code.jump(span)?);
        Ok(())
    }

    fn assignment(
        &mut self,
        name: &'a Identifier,
        indices: &[Expression],
        value: &Expression,
        span: Span,
    ) -> Result<()> {
        let target = self.context.own[&*name.text];
        self.emit(STATEMENT, span)?;
        let is_update = Node::Expression(value).refers(|it| it.name == name.text);
        let positions = indices
            .iter()
            .map(|index| self.value(Wanted::Number, index));
        let mut operands: Vec<Operand> = positions.collect::<Result<_>>()?;
        let value = self.value(Wanted::Value, value)?;

        let address = if indices.is_empty() {
            self.context.code.store(target, value, span)?
        } else {
            let is_inherited = self.context.inherit(&name.text, target)?;
            if !is_inherited && !self.context.assigned.on_some_path.contains(&target) {
                return Err(self.context.unknown_variable(&name.text).at(name.span));
            }
            operands.push(value);
            let operands = operands.into();
            self.emit(Instruction::Replace { target, operands }, span)?
        };

        self.stores.push(Store {
            address,
            variable: name,
            is_update,
        });
        self.context.mark_assigned(target);
        Ok(())
    }

    /// Tests a condition, and jumps if it is false.
    fn skip_unless(&mut self, condition: &Expression) -> Result<OpenJump> {
        let term = self.context.term(Wanted::Condition, condition)?;
        if let Some(value) = term.constant() {
            value
                .truth(&Verbatim)
                .map_err(|error| error.at(condition.span))?;
        }

        let code = &mut self.context.code;
        let before = code.temporaries_in_use();
        let value = code.value(&term)?;
        code.release(before);
        code.skip_unless(value, condition.span)
    }

    fn choice(
        &mut self,
        branches: &'a [Headed<ValueSource>],
        otherwise: Option<&'a Block>,
    ) -> Result<()> {
        let before = self.context.assigned.clone();
        let mut outcomes = Vec::new();
        for Headed { head, span, body } in branches {
            let is_statement = outcomes.is_empty();
            self.emit(Instruction::Line { is_statement }, *span)?;
            let to_next = self.skip_unless(expression(head))?;
            self.statements(&body.statements)?;

            let exit = self.context.code.jump(*span)?;
            self.context.code.land(to_next);
            outcomes.push((
                exit,
                mem::replace(&mut self.context.assigned, before.clone()),
            ));
        }

        if let Some(block) = otherwise {
            self.statements(&block.statements)?;
        }
        for (exit, in_branch) in outcomes {
            self.context.code.land(exit);
            let assigned = &mut self.context.assigned;
            assigned
                .on_every_path
                .retain(|slot| in_branch.on_every_path.contains(slot));
            assigned.on_some_path.extend(in_branch.on_some_path);
        }
        Ok(())
    }
}

fn expression(source: &ValueSource) -> &Expression {
    match source {
        ValueSource::Expression(expression) => expression,
        ValueSource::Command { .. } => unreachable!("the grammar allows no command in a rule"),
    }
}
