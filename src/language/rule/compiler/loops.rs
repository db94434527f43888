//! Compiling `while`, `repeat` and `for`.

use super::{Compiler, STATEMENT, expression};
use crate::arithmetic::{Comparison, Datum, List, Operation, Operator, Term};
use crate::base::error::{Result, error};
use crate::base::source::Span;
use crate::language::resolve::{Resolved, Wanted, loop_entries, resolve_word};
use crate::language::rule::assembler::{Local, ONE, OpenJump, ZERO};
use crate::language::rule::names::{RuleContext, fail_if_literal};
use crate::language::syntax::{
    Block, Expression, Headed, Identifier, LoopValues, StatementKind, ValueSource, Word,
};
use crate::randomizer::program::{Address, Instruction, Loop, Operand, Slot};

impl<'a> Compiler<'a> {
    pub(super) fn while_loop(
        &mut self,
        Headed { head, span, body }: &'a Headed<ValueSource>,
    ) -> Result<()> {
        let condition = expression(head);
        self.emit(STATEMENT, *span)?;
        let again = self.skip_to_first_turn(body, *span)?;

        // The first test reads what was set before the loop. Later ones read the same variables,
        // which the loop may have changed.
        let mut read = Vec::new();
        condition.each_reference(&mut |reference| read.push(&*reference.name));
        for name in read {
            if let Some(&slot) = self.context.own.get(name)
                && self.context.inherit(name, slot)?
            {
                self.context.assigned.on_some_path.insert(slot);
            }
        }

        let to_exit = self.skip_unless(condition)?;
        self.loop_body(body, |_| Ok(()))?;
        self.close_loop(again, [to_exit], None, *span)
    }

    pub(super) fn repeat_loop(
        &mut self,
        Headed { head, span, body }: &'a Headed<ValueSource>,
    ) -> Result<()> {
        let count = expression(head);
        self.emit(STATEMENT, *span)?;
        let asked = self.value(Wanted::Number, count)?;
        let turns = self.turns(Operation::TurnsOfRepeat, asked, Some(count), count.span)?;
        self.counted_loop(turns, body, *span, |_| Ok(()))
    }

    pub(super) fn for_loop(
        &mut self,
        name: &Identifier,
        each: &'a Headed<LoopValues>,
    ) -> Result<()> {
        let &Headed {
            ref head,
            span,
            ref body,
        } = each;
        self.emit(STATEMENT, span)?;
        let (list, written) = match head {
            LoopValues::Expression(list) => (self.context.term(Wanted::List, list)?, Some(list)),
            LoopValues::Words(words) => (self.list_of_words(words)?, None),
        };

        let code = &mut self.context.code;
        let mut entries = code.value(&list)?;
        // The loop goes through the list as it is now, whatever becomes of its variable.
        if let Term::Variable(Local::Slot(_)) = list {
            let copy = code.temporary();
            code.copy(copy, entries, span)?;
            entries = Operand::Slot(copy);
        }

        let list_span = written.map_or(span, |list| list.span);
        let turns = self.turns(Operation::TurnsOfFor, entries.clone(), written, list_span)?;
        let variable = self.context.own[&*name.text];
        let position = self.context.code.slot(None);
        self.context.code.copy(position, ZERO, span)?;

        self.counted_loop(turns, body, span, |compiler| {
            compiler.step(position, Operator::Add, span)?;
            let operands = [entries, Operand::Slot(position)];
            compiler
                .context
                .code
                .compute(variable, Operation::Index, operands, span)?;
            compiler.context.mark_assigned(variable);
            Ok(())
        })
    }

    /// The list that the words of a `for` stand for. A variable of the rule must stand alone.
    fn list_of_words(&mut self, words: &[Word]) -> Result<Term<Local>> {
        let watch = self.context.surroundings.host;
        let mut entries = List::new(Vec::new())?;
        for word in words {
            match resolve_word(&mut self.context, word)? {
                Resolved::Known(value) => entries.append(&loop_entries(word, &value, watch)?)?,
                Resolved::Term(list) if words.len() == 1 => return Ok(list),
                Resolved::Term(_) => {
                    return Err(error!(
                        "this is known only in play, so it cannot be one of several words"
                    )
                    .help("write a list, as in `for x in [a, $b]`")
                    .at(word.span));
                }
            }
        }
        Ok(Term::Constant(Datum::List(entries)))
    }

    /// Checks what a loop goes over, and gives its number of turns.
    fn turns(
        &mut self,
        operation: Operation,
        over: Operand,
        written: Option<&Expression>,
        span: Span,
    ) -> Result<Operand> {
        let code = &mut self.context.code;
        if let Operand::Constant(value) = &over {
            let watch = self.context.surroundings.host;
            match (
                operation.apply(std::slice::from_ref(value), &*code.texts, watch),
                written,
            ) {
                (Ok(turns), _) => return Ok(Operand::Constant(turns)),
                (Err(error), Some(written)) => fail_if_literal(error.at(span), written)?,
                (Err(error), None) => return Err(error.at(span)),
            }
        }

        let turns = code.temporary();
        code.compute(turns, operation, [over], span)?;
        Ok(Operand::Slot(turns))
    }

    /// A loop that counts down, so that two games with as many turns to go are in the same state.
    /// Its first turn has a test of its own, which shows the analysis when it cannot be skipped.
    fn counted_loop(
        &mut self,
        turns: Operand,
        body: &'a Block,
        span: Span,
        start_turn: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let counter = self.context.code.slot(None);
        self.context.code.copy(counter, turns.clone(), span)?;
        let skip = self.exit_unless_positive(turns, span)?;
        let again = self.skip_to_first_turn(body, span)?;

        self.loop_body(body, start_turn)?;
        self.step(counter, Operator::Subtract, span)?;
        let end = self.exit_unless_positive(Operand::Slot(counter), span)?;
        self.close_loop(again, [skip, end], Some(counter), span)
    }

    /// Emits the start of a loop's later turns, and returns its address. Those turns count as
    /// statements only if nothing else in them would.
    fn skip_to_first_turn(&mut self, body: &Block, span: Span) -> Result<Address> {
        let to_first_turn = self.context.code.jump(span)?;
        let is_statement = body
            .statements
            .iter()
            .all(|it| matches!(it.kind, StatementKind::Comment));
        let again = self.emit(Instruction::Line { is_statement }, span)?;
        self.context.code.land(to_first_turn);
        Ok(again)
    }

    /// Statements that may run again with what they set, or not run at all.
    fn loop_body(
        &mut self,
        body: &'a Block,
        start_turn: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let RuleContext { own, assigned, .. } = &mut self.context;
        let before = assigned.on_every_path.clone();
        assigned
            .on_some_path
            .extend(body.targets().iter().map(|name| own[&*name.text]));

        start_turn(self)?;
        self.statements(&body.statements)?;
        self.context.assigned.on_every_path = before;
        Ok(())
    }

    fn close_loop(
        &mut self,
        again: Address,
        exits: impl IntoIterator<Item = OpenJump>,
        counter: Option<Slot>,
        span: Span,
    ) -> Result<()> {
        let code = &mut self.context.code;
        code.emit(Instruction::Jump(again), span)?;
        exits.into_iter().for_each(|exit| code.land(exit));

        let addresses = again..code.next_address();
        code.loops.push(Loop {
            addresses,
            span,
            counter,
        });
        Ok(())
    }

    /// Adds one to a counter, or takes one from it.
    fn step(&mut self, counter: Slot, operator: Operator, span: Span) -> Result<Address> {
        let operands = [Operand::Slot(counter), ONE];
        self.context
            .code
            .compute(counter, Operation::Binary(operator), operands, span)
    }

    fn exit_unless_positive(&mut self, number: Operand, span: Span) -> Result<OpenJump> {
        let code = &mut self.context.code;
        let is_positive = match number {
            Operand::Constant(_) => Operand::Constant(Datum::Bool(number != ZERO)),
            Operand::Slot(_) => {
                let result = code.temporary();
                let greater = Operation::Compare(Comparison::Greater);
                code.compute(result, greater, [number, ZERO], span)?;
                Operand::Slot(result)
            }
        };
        code.branch(is_positive, false, span)
    }
}
