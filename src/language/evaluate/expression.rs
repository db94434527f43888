//! The walk over an expression's tree.

use super::scope::Scope;
use crate::arithmetic::{Datum, List, Operator, Real, WholeRange, checked_size};
use crate::base::error::{Result, error};
use crate::base::watch::Watch;
use crate::base::{limits, text};
use crate::language::syntax::{Expression, ExpressionKind, Selector};
use crate::language::value::{Phrase, Value, Verbatim};

/// Enough for an operator between two of the longest lists.
const MOST_PENDING_ENTRIES: usize = 2 * limits::ITEMS;

impl Scope<'_> {
    /// An expression's value. A lone reference keeps its kind, and a result its fields.
    pub fn evaluate(&mut self, expression: &Expression) -> Result<Value> {
        let pending_before = self.pending_entries;
        let value = self
            .node(expression)
            .map_err(|error| error.at(expression.span))?;

        // Its operands are used up, and it may be an operand itself.
        self.pending_entries = pending_before;
        if let Value::Datum(Datum::List(list)) = &value
            && !list.is_shared()
        {
            self.set_aside(list.size())
                .map_err(|error| error.at(expression.span))?;
        }
        Ok(value)
    }

    /// An expression's value as an operand.
    pub fn datum(&mut self, expression: &Expression) -> Result<Datum<Phrase>> {
        let value = self.evaluate(expression)?;
        self.operand(&value, expression, Value::to_datum)
    }

    /// Converts the value of `expression`. Dealing a sequence out makes a new list.
    pub(super) fn operand(
        &mut self,
        value: &Value,
        expression: &Expression,
        convert: Conversion,
    ) -> Result<Datum<Phrase>> {
        let converted = convert(value, self.host).and_then(|datum| {
            if let Datum::List(list) = &datum
                && !list.is_shared()
            {
                self.set_aside(list.size())?;
            }
            Ok(datum)
        });
        converted.map_err(|error| error.at(expression.span))
    }

    /// What `let name = expression` adds, if the expression is `$name + [...]`. Appending that in
    /// place spares a loop that builds a list a copy of it at every turn.
    pub fn appendix(
        &mut self,
        name: &str,
        expression: &Expression,
    ) -> Result<Option<List<Phrase>>> {
        if let ExpressionKind::Arithmetic(first, rest) = &expression.kind
            && let [(Operator::Add, added)] = &rest[..]
            && matches!(added.kind, ExpressionKind::List(_))
            && let ExpressionKind::Reference(reference) = &first.kind
            && *reference.name == *name
            && reference.fields.is_empty()
            && matches!(self.variables.get(name), Some(Value::Datum(Datum::List(_))))
        {
            let added = self.datum(added)?;
            return added.list("+", &Verbatim).cloned().map(Some);
        }
        Ok(None)
    }

    /// `first..last`, without its list.
    pub fn range(&mut self, first: &Expression, last: &Expression) -> Result<WholeRange> {
        Ok(WholeRange {
            first: self.range_end(first)?,
            last: self.range_end(last)?,
        })
    }

    fn range_end(&mut self, end: &Expression) -> Result<i64> {
        let datum = self.datum(end)?;
        let whole = datum.whole("..", &Verbatim);
        whole.map_err(|error| self.blame_text(error, [(end, &datum)]).at(end.span))
    }

    fn set_aside(&mut self, entries: usize) -> Result<()> {
        self.host.poll()?;
        self.pending_entries += entries;
        if self.pending_entries > MOST_PENDING_ENTRIES {
            let limit = text::grouped(MOST_PENDING_ENTRIES);
            return Err(error!(
                "this expression's lists are past the limit of {limit} entries in all"
            ));
        }
        Ok(())
    }

    fn node(&mut self, expression: &Expression) -> Result<Value> {
        use ExpressionKind as Kind;

        Ok(match &expression.kind {
            Kind::Number(numeral) => Real::exact(numeral.value.clone())?.into(),
            Kind::Bool(truth) => Value::from(*truth),
            Kind::Name(text) | Kind::Pattern(text) => Value::from(&**text),
            Kind::Text(word) => self.word(word)?,
            Kind::Reference(reference) => self.reference(reference)?,
            Kind::List(entries) => self.list(entries)?,
            Kind::Call(call) => self.call(call)?,
            Kind::Select(value, selectors) => {
                let value = self.evaluate(value)?;
                selectors
                    .iter()
                    .try_fold(value, |value, selector| self.select(&value, selector))?
            }
            Kind::Negate(operand) => {
                let datum = self.datum(operand)?;
                let negated = datum.negated(&Verbatim);
                negated
                    .map_err(|error| self.blame_text(error, [(&**operand, &datum)]))?
                    .into()
            }
            Kind::Power(base, exponent) => {
                self.arithmetic(base, [(Operator::Power, &**exponent)])?
            }
            Kind::Arithmetic(first, rest) => self.arithmetic(
                first,
                rest.iter().map(|(operator, operand)| (*operator, operand)),
            )?,
            Kind::Range(first, last) => Datum::List(self.range(first, last)?.to_list()?).into(),
            Kind::Compare(..) | Kind::Not(_) | Kind::And(_) | Kind::Or(_) => {
                Value::from(self.judge(expression)?.holds)
            }
        })
    }

    fn list(&mut self, expressions: &[Expression]) -> Result<Value> {
        let mut entries = Vec::with_capacity(expressions.len());
        let mut size = 0;
        for expression in expressions {
            let entry = self.datum(expression)?;
            size = checked_size((size + entry.size()) as u64)?;
            entries.push(entry);
        }
        List::new(entries).map(|list| Datum::List(list).into())
    }

    /// A run of operators, from left to right.
    fn arithmetic<'e>(
        &mut self,
        first: &'e Expression,
        rest: impl IntoIterator<Item = (Operator, &'e Expression)>,
    ) -> Result<Value> {
        let mut left = self.datum(first)?;
        for (operator, operand) in rest {
            let right = self.datum(operand)?;
            self.host.poll()?;

            left = operator.apply(&left, &right, &Verbatim).map_err(|error| {
                let error = self.blame_text(error, [(first, &left), (operand, &right)]);
                error.at(first.span.to(operand.span))
            })?;
        }
        Ok(left.into())
    }

    fn select(&mut self, value: &Value, selector: &Selector) -> Result<Value> {
        match selector {
            Selector::Field(key, span) => {
                value.field(key, self.host).map_err(|error| error.at(*span))
            }
            Selector::Slice(first, last) => {
                let slice = value.slice(self.range(first, last)?, self.host);
                slice.map_err(|error| error.at(first.span.to(last.span)))
            }
            Selector::Index(index) => self
                .index(value, index)
                .map_err(|error| error.at(index.span)),
        }
    }

    fn index(&mut self, value: &Value, expression: &Expression) -> Result<Value> {
        let index = self.evaluate(expression)?;
        // A word may be a place or an item's name, just as after a dot.
        if let (Value::Report(crate::language::ReportValue::Table(_)), Value::Word(word)) =
            (value, &index)
        {
            return value.field(word, self.host);
        }

        let index = self.operand(&index, expression, Value::to_datum)?;
        match &index {
            Datum::Text(name) => {
                let found = value.named(name);
                found.map_err(|error| self.blame_text(error, [(expression, &index)]))
            }
            Datum::List(_) => Ok(value
                .to_list_datum(self.host)?
                .index(&index, &Verbatim)?
                .into()),
            _ => value.entry(index.whole("[ ]", &Verbatim)?, self.host),
        }
    }
}

/// One of the ways in which a value becomes an operand.
pub(super) type Conversion = fn(&Value, &dyn Watch) -> Result<Datum<Phrase>>;
