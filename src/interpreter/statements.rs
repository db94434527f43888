//! What each kind of statement does.

use super::frame::StatementFlow;
use super::runner::Runner;
use super::turns::Turns;
use crate::arithmetic::Datum;
use crate::base::error::{ErrorKind, Result, error};
use crate::base::number::parse;
use crate::base::source::Span;
use crate::base::{limits, text};
use crate::commands::Arg;
use crate::language::Value;
use crate::language::resolve::Wanted;
use crate::language::syntax::{
    Block, Expression, ExpressionKind, Headed, Identifier, LoopValues, Statement, StatementKind,
    ValueSource,
};
use crate::session::{copied_bytes, fresh_bytes};

const GO_ON: StatementFlow = StatementFlow::Continue(());

impl Runner<'_> {
    pub fn block(&mut self, body: &Block) -> Result<StatementFlow> {
        let outside = self.depth;
        self.depth = self.deeper()?;
        let flow = until_quit(&body.statements, |statement| self.statement(statement));
        self.depth = outside;
        flow
    }

    pub fn statement(&mut self, statement: &Statement) -> Result<StatementFlow> {
        self.host.poll()?;
        let flow = match &statement.kind {
            StatementKind::Comment => Ok(GO_ON),
            StatementKind::Invoke(invocation) => self.perform(invocation),
            StatementKind::Let {
                name,
                indices,
                value,
            } => match &indices[..] {
                [] => self.assign(name, value).map(|()| GO_ON),
                _ => self.assign_entry(name, indices, value).map(|()| GO_ON),
            },
            StatementKind::Assert(condition) => self.assert(condition).map(|()| GO_ON),
            StatementKind::If {
                branches,
                otherwise,
            } => self.choose(branches, otherwise.as_ref()),
            StatementKind::For(name, each) => self.for_loop(name, each),
            StatementKind::Repeat(repeat) => self.repeat_loop(repeat),
            StatementKind::While(branch) => self.while_loop(branch),
            StatementKind::Give(_) | StatementKind::Remember(..) | StatementKind::Return(_) => {
                unreachable!("the grammar allows these only in a rule or a function")
            }
        };
        flow.map_err(|error| error.at(statement.span))
    }

    fn value(&mut self, wanted: Wanted, source: &ValueSource) -> Result<Value> {
        match source {
            ValueSource::Expression(expression) => self.scope().evaluate(wanted, expression),
            ValueSource::Command {
                invocation,
                negated: false,
            } => self.result(invocation),
            ValueSource::Command {
                invocation,
                negated: true,
            } => Ok((self.result(invocation)?.to_truth() == Some(false)).into()),
        }
    }

    fn is_true(&mut self, condition: &ValueSource) -> Result<bool> {
        let value = self.value(Wanted::Condition, condition)?;
        truth(&value, condition.span())
    }

    fn set(&mut self, name: &Identifier, value: Value) -> Result<()> {
        let bytes = fresh_bytes(&value);
        self.session
            .variables
            .insert_mut(name.text.to_string(), value);
        self.session.count_stored(bytes)
    }

    fn assign(&mut self, name: &Identifier, value: &ValueSource) -> Result<()> {
        // A list that grows in a loop is not copied at every turn.
        if let ValueSource::Expression(expression) = value
            && let Some(more) = self.scope().appendix(&name.text, expression)?
            && let Some(Value::Datum(Datum::List(list))) =
                self.session.variables.get_mut(&*name.text)
        {
            let copied = copied_bytes(list);
            list.append(&more)
                .map_err(|error| error.at(expression.span))?;
            return self
                .session
                .count_stored(copied + fresh_bytes(&Datum::List(more).into()));
        }

        let value = self.value(Wanted::Value, value)?;
        self.set(name, value)
    }

    fn assign_entry(
        &mut self,
        name: &Identifier,
        indices: &[Expression],
        value: &ValueSource,
    ) -> Result<()> {
        let positions = indices
            .iter()
            .map(|index| self.scope().datum(Wanted::Number, index));
        let positions = positions.collect::<Result<Vec<_>>>()?;
        let entry = self.value(Wanted::Value, value)?;
        let added = fresh_bytes(&entry);
        let entry = entry.to_datum(self.host);
        let entry = entry.map_err(|error| error.at(value.span()))?;

        let Some(list) = self.session.variables.get_mut(&*name.text) else {
            let help = format!("make the list first: `let {} = [0] * 10`", name.text);
            return Err(error!("there is no variable `${}`", name.text)
                .help(help)
                .at(name.span));
        };
        let spot = indices.iter().map(|index| index.span).reduce(Span::to);
        let copied = match list {
            Value::Datum(Datum::List(list)) => copied_bytes(list),
            _ => 0,
        };

        let assigned = list.assign(&positions, entry, self.host);
        assigned.map_err(|error| error.at(spot.unwrap_or(name.span)))?;
        self.session.count_stored(copied + added)
    }

    fn assert(&mut self, condition: &ValueSource) -> Result<()> {
        let (value, facts, expected) = match condition {
            ValueSource::Command {
                invocation,
                negated,
            } => (self.result(invocation)?, Vec::new(), !negated),
            ValueSource::Expression(expression) => {
                let (value, facts) = self.scope().evaluate_with_facts(expression)?;
                (value, facts, true)
            }
        };
        if truth(&value, condition.span())? == expected {
            return Ok(());
        }

        let why = if facts.is_empty() {
            reason(&value)
        } else {
            text::listed(facts, "and")
        };
        Err(error!("assertion failed: {why}")
            .of_kind(ErrorKind::Assertion)
            .at(condition.span()))
    }

    fn choose(
        &mut self,
        branches: &[Headed<ValueSource>],
        otherwise: Option<&Block>,
    ) -> Result<StatementFlow> {
        for branch in branches {
            if self.is_true(&branch.head)? {
                return self.block(&branch.body);
            }
        }
        otherwise.map_or(Ok(GO_ON), |block| self.block(block))
    }

    fn while_loop(
        &mut self,
        Headed { head, body, .. }: &Headed<ValueSource>,
    ) -> Result<StatementFlow> {
        while self.is_true(head)? {
            self.host.poll()?;
            if self.block(body)?.is_break() {
                return Ok(StatementFlow::Break(()));
            }
        }
        Ok(GO_ON)
    }

    fn repeat_loop(
        &mut self,
        Headed { head, body, .. }: &Headed<ValueSource>,
    ) -> Result<StatementFlow> {
        let count = self
            .value(Wanted::Number, head)
            .and_then(|count| count.unless_null()?.text(self.host));
        let turns = count.and_then(|count| parse::whole(&count, "a count", 0..=limits::COUNT));
        let turns = turns.map_err(|error| error.at(head.span()))?;
        until_quit(0..turns, |done| {
            self.host.progress(done, Some(turns))?;
            self.block(body)
        })
    }

    fn for_loop(
        &mut self,
        name: &Identifier,
        Headed { head, body, .. }: &Headed<LoopValues>,
    ) -> Result<StatementFlow> {
        let host = self.host;
        until_quit(self.turns(head)?, |turns| {
            turns.each(host, |value| {
                host.poll()?;
                self.set(name, value)?;
                self.block(body)
            })
        })
    }

    /// What the values after `for` stand for. All are evaluated before the first turn.
    fn turns(&mut self, values: &LoopValues) -> Result<Vec<Turns>> {
        let mut scope = self.scope();
        let expression = match values {
            LoopValues::Expression(expression) => expression,
            LoopValues::Words(words) => {
                return words
                    .iter()
                    .map(|word| Arg::of_entries(word, &mut scope).map(Turns::of))
                    .collect();
            }
        };

        let turns = match &expression.kind {
            ExpressionKind::Range(first, last) => {
                scope.range(first, last).and_then(Turns::counting)
            }
            _ => scope.evaluate(Wanted::List, expression).map(Turns::Value),
        };
        Ok(vec![turns.map_err(|error| error.at(expression.span))?])
    }
}

/// Runs each step, unless one of them says `quit`.
fn until_quit<T>(
    steps: impl IntoIterator<Item = T>,
    mut run: impl FnMut(T) -> Result<StatementFlow>,
) -> Result<StatementFlow> {
    for step in steps {
        if run(step)?.is_break() {
            return Ok(StatementFlow::Break(()));
        }
    }
    Ok(GO_ON)
}

fn truth(value: &Value, span: Span) -> Result<bool> {
    value.to_truth().ok_or_else(|| {
        error!("this is neither true nor false")
            .help("compare it with ==, !=, <, <=, > or >=")
            .at(span)
    })
}

/// Why a condition that is no comparison has the value that it has.
fn reason(condition: &Value) -> String {
    let is_true = condition.to_truth() == Some(true);
    let Some(Value::Datum(Datum::Text(reason))) = condition.get("reason") else {
        return match condition {
            Value::Report(_) => format!("the answer is {}", if is_true { "yes" } else { "no" }),
            _ => format!("it is {is_true}"),
        };
    };

    let place = |(key, noun)| {
        Some(format!(
            "{noun} {}: ",
            text::grouped(condition.get(key)?.to_f64()?)
        ))
    };
    let places = [("line", "line"), ("position", "piece")]
        .into_iter()
        .filter_map(place);
    places.chain([reason.to_string()]).collect()
}
