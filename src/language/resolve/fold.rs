//! Operations on values that are known.

use smallvec::SmallVec;

use super::context::{Operand, Wanted};
use super::mistakes::blame_text;
use super::scope::Scope;
use crate::arithmetic::{Datum, Operation, PureFunction, Real, WholeRange};
use crate::base::error::Result;
use crate::base::limits;
use crate::language::{Phrase, Value, Verbatim};

pub type Data = SmallVec<[Datum<Phrase>; 2]>;

/// Enough for an operator between two of the longest lists.
const MOST_PENDING_ENTRIES: usize = 2 * limits::ITEMS;

impl Scope<'_> {
    /// The value of an operation whose operands are all known.
    pub fn compute<V>(&mut self, operation: Operation, operands: &[Operand<V>]) -> Result<Value> {
        self.host.poll()?;
        // A table or a sequence may be too long for a list, and a table's rows have names.
        match (operation, operands) {
            (Operation::Index, [list, index]) => {
                let entry = self.index(known(list), index);
                entry.map_err(|error| error.at(index.expression.span))
            }
            (Operation::Slice, [list, ends @ ..]) => {
                let ends = self.data(ends)?;
                known(list).slice(WholeRange::new(&ends[0], &ends[1], &Verbatim)?, self.host)
            }
            (Operation::Call(PureFunction::Len), [list])
                if let Some(length) = known(list).length() =>
            {
                Ok(Datum::Number(Real::from(length)).into())
            }
            _ => {
                let data = self.data(operands)?;
                self.apply(operation, &data, operands).map(Value::from)
            }
        }
    }

    pub(super) fn apply<V>(
        &self,
        operation: Operation,
        data: &[Datum<Phrase>],
        operands: &[Operand<V>],
    ) -> Result<Datum<Phrase>> {
        let result = operation.apply(data, &Verbatim, self.host);
        result.map_err(|error| blame_text(error, operands, data))
    }

    /// The values of operands that are known. Dealing a sequence out makes a new list.
    pub(super) fn data<V>(&mut self, operands: &[Operand<V>]) -> Result<Data> {
        let datum = |operand: &Operand<V>| {
            let datum = operand.wanted.datum(known(operand), self.host);
            let counted = datum.and_then(|datum| self.count_if_new(&datum).map(|()| datum));
            counted.map_err(|error| error.at(operand.expression.span))
        };
        operands.iter().map(datum).collect()
    }

    fn index<V>(&mut self, list: &Value, index: &Operand<V>) -> Result<Value> {
        let place = Wanted::Entry.datum(known(index), self.host)?;
        match &place {
            Datum::Text(name) => list.named(name).map_err(|error| {
                let span = index.expression.span;
                match self.variables.contains_key(&**name) {
                    true if self.source.written(span) == &**name => {
                        error.instead(span, format!("${name}"))
                    }
                    _ => error,
                }
            }),
            Datum::List(_) => Ok(list
                .to_list_datum(self.host)?
                .index(&place, &Verbatim)?
                .into()),
            _ => list.entry(place.whole("[ ]", &Verbatim)?, self.host),
        }
    }

    /// Whether a value is true, if it is true or false.
    pub fn truth(&self, value: &Value) -> Result<bool> {
        value.to_datum(self.host)?.truth(&Verbatim)
    }

    /// Counts a list that no variable has against the memory of one expression.
    pub(super) fn count_if_new(&mut self, datum: &Datum<Phrase>) -> Result<()> {
        if let Datum::List(list) = datum
            && !list.is_shared()
        {
            self.pending_entries += list.size();
        }
        limits::check(
            "this expression",
            self.pending_entries,
            MOST_PENDING_ENTRIES,
            "entries in its lists",
        )
    }
}

pub(super) fn known<'o, V>(operand: &'o Operand<V>) -> &'o Value {
    let value = operand.resolved.known();
    value.expect("only known operands are folded")
}
