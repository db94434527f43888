//! Compiling a rule's statements.

use std::collections::BTreeSet;

use super::assembler::STATEMENT;
use super::compiler::{RuleCompiler, RuleSurroundings, each_target};
use crate::arithmetic::Lexicon;
use crate::base::error::{Result, error};
use crate::base::source::Span;
use crate::base::text;
use crate::language::syntax::{
    Expression, ExpressionKind, Identifier, Remember, RuleBlock, RuleStatement,
    RuleStatementKind as Kind,
};
use crate::randomizer::program::{self, Instruction, Operand, Program, WrittenRule};

const MOST_VARIABLES: usize = 1_000;

/// The rule that a block describes. It warns, through the host, of what looks like a slip.
pub fn compile(name: &str, block: &RuleBlock, outside: &RuleSurroundings) -> Result<WrittenRule> {
    let mut compiler = RuleCompiler::new(name, outside);
    let program = compiler.program(block)?;
    let rule = WrittenRule::new(program, outside.host)?;

    let mut warned = BTreeSet::new();
    for &(address, variable) in &compiler.stores {
        let name = &variable.text;
        if !warned.contains(name) && rule.forgets_result(address) {
            warned.insert(name);
            let message = format!(
                "this value of `{name}` is never read, because a variable lasts one round; \
                 to keep it, start the rule with `remember {name} = ...`"
            );
            outside
                .host
                .warn(&compiler.warning(variable.span, &message));
        }
    }
    for warning in &compiler.warnings {
        outside.host.warn(warning);
    }
    Ok(rule)
}

impl<'a> RuleCompiler<'a> {
    fn program(&mut self, block: &'a RuleBlock) -> Result<Program> {
        let closing_brace = Span {
            start: block.span.end - 1,
            end: block.span.end,
        };
        self.declare_variables(block)?;

        for remember in &block.remembered {
            self.remember(remember)?;
        }
        self.code.emit(Instruction::EndRound, closing_brace)?;

        let round_start = self.code.next_address();
        let to_inheritance = self.code.jump(closing_brace)?;
        self.block(&block.body)?;
        self.code.emit(Instruction::EndRound, closing_brace)?;
        if !(self.code.instructions.iter()).any(|found| matches!(found, Instruction::Give(_))) {
            return Err(error!("this rule has no `give`, so it would deal nothing")
                .help("for example: give pick([heads, tails])")
                .at(block.span));
        }

        // Only now is it known which of the session's values a round must start with.
        self.code.land(to_inheritance);
        for (slot, value) in std::mem::take(&mut self.inherited) {
            self.code
                .copy(slot, Operand::Constant(value), closing_brace)?;
        }
        (self.code).emit(Instruction::Jump(round_start + 1), closing_brace)?;

        let code = std::mem::take(&mut self.code);
        Ok(Program {
            name: self.name.into(),
            instructions: code.instructions,
            spans: code.spans,
            source: self.surroundings.source.clone(),
            span: block.span,
            round_start,
            slots: code.slots,
            loops: std::mem::take(&mut self.loops),
            drawn: std::mem::take(&mut self.drawn),
            written_texts: self.texts.count(),
            nothing: self.texts.text("nothing")?,
            texts: self.texts.clone(),
        })
    }

    fn declare_variables(&mut self, block: &'a RuleBlock) -> Result<()> {
        let mut variables: Vec<&Identifier> = block.remembered.iter().map(|r| &r.name).collect();
        each_target(&block.body, &mut |variable| variables.push(variable));

        for Identifier { text: name, span } in variables {
            if self.own.contains_key(&**name) {
                continue;
            }
            if self.own.len() == MOST_VARIABLES {
                let limit = text::grouped(MOST_VARIABLES);
                return Err(error!("this rule is past the limit of {limit} variables").at(*span));
            }
            self.own.insert(name, self.code.slot(Some((**name).into())));
        }
        Ok(())
    }

    fn remember(&mut self, Remember { name, value, span }: &Remember) -> Result<()> {
        let slot = self.own[&*name.text];
        if self.surely_set.contains(&slot) {
            return Err(error!("`{}` is remembered twice", name.text).at(name.span));
        }

        let before = self.code.temporaries_in_use();
        self.code.emit(STATEMENT, *span)?;
        let value = self.expression(value)?;
        let first_value = self.code.copy(slot, value, *span)?;
        self.code.release(before);

        self.code.slots[slot.index()].first_value = Some(first_value);
        self.mark_set(slot);
        Ok(())
    }

    pub fn block(&mut self, body: &'a [RuleStatement]) -> Result<()> {
        for statement in body {
            let before = self.code.temporaries_in_use();
            self.statement(statement)?;
            self.code.release(before);
        }
        Ok(())
    }

    fn statement(&mut self, statement: &'a RuleStatement) -> Result<()> {
        let span = statement.span;
        match &statement.kind {
            Kind::Give(gift) => self.give(gift, span),
            Kind::Let {
                name,
                indices,
                value,
            } => self.assignment(name, indices, value, span),
            Kind::If {
                branches,
                otherwise,
            } => self.choice(branches, otherwise, span),
            Kind::For { name, list, body } => self.for_loop(name, list, body, span.to(list.span)),
            Kind::Repeat { count, body } => self.repeat_loop(count, body, span.to(count.span)),
            Kind::While { condition, body } => {
                self.while_loop(condition, body, span.to(condition.span))
            }
        }
    }

    fn give(&mut self, gift: &Expression, span: Span) -> Result<()> {
        self.code.emit(STATEMENT, span)?;
        let operand = self.item_expression(gift)?;
        if let Operand::Constant(value) = &operand
            && let Err(error) = program::check_output(value, &self.texts)
        {
            self.refuse_if_written(error, gift.span)?;
        }
        self.code.emit(Instruction::Give(operand), gift.span)?;
        Ok(())
    }

    fn assignment(
        &mut self,
        name: &'a Identifier,
        indices: &[Expression],
        value: &Expression,
        span: Span,
    ) -> Result<()> {
        let target = self.own[&*name.text];
        self.code.emit(STATEMENT, span)?;

        let places = indices.iter().map(|index| self.number(index));
        let mut operands: Vec<Operand> = places.collect::<Result<_>>()?;
        let value = match &value.kind {
            ExpressionKind::Name(word) if self.own.contains_key(&**word) => {
                self.item_expression(value)?
            }
            _ => self.expression(value)?,
        };

        let address = if indices.is_empty() {
            self.code.store(target, value, span)?
        } else {
            self.prepare_to_read(&name.text, target)?;
            if !self.maybe_set.contains(&target) && !self.inherited.contains_key(&target) {
                return Err(self.unknown_variable(&name.text).at(name.span));
            }
            operands.push(value);
            let operands = operands.into();
            (self.code).emit(Instruction::Replace { target, operands }, span)?
        };
        self.stores.push((address, name));
        self.mark_set(target);
        Ok(())
    }

    fn choice(
        &mut self,
        branches: &'a [(Expression, Vec<RuleStatement>)],
        otherwise: &'a [RuleStatement],
        span: Span,
    ) -> Result<()> {
        let surely_before = self.surely_set.clone();
        let maybe_before = self.maybe_set.clone();
        let mut outcomes = Vec::new();
        let mut exits = Vec::new();

        for (place, (condition, body)) in branches.iter().enumerate() {
            let (is_statement, head) = match place {
                0 => (true, span.to(condition.span)),
                _ => (false, self.else_if_head(condition.span)),
            };
            self.code.emit(Instruction::Line { is_statement }, head)?;

            let before = self.code.temporaries_in_use();
            let holds = self.condition(condition)?;
            let to_next = self.code.skip_unless(holds, condition.span)?;
            self.code.release(before);

            self.block(body)?;
            exits.push(self.code.jump(head)?);
            self.code.land(to_next);
            outcomes.push((
                std::mem::replace(&mut self.surely_set, surely_before.clone()),
                std::mem::replace(&mut self.maybe_set, maybe_before.clone()),
            ));
        }
        self.block(otherwise)?;

        for exit in exits {
            self.code.land(exit);
        }
        for (surely, maybe) in outcomes {
            self.surely_set.retain(|slot| surely.contains(slot));
            self.maybe_set.extend(maybe);
        }
        Ok(())
    }

    /// A later branch's condition, with the `else if` before it.
    fn else_if_head(&self, condition: Span) -> Span {
        let before = &self.surroundings.source.text[..condition.start];
        let start = before
            .rfind(['e', 'E'])
            .and_then(|last| last.checked_sub(3));
        Span {
            start: start.unwrap_or(condition.start),
            end: condition.end,
        }
    }
}
