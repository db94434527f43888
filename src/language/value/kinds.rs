//! [`Value`]: its kinds, its conversions, access to its fields and entries, and its text.

use std::borrow::Cow;
use std::collections::hash_map::Entry;
use std::ops::ControlFlow;
use std::rc::Rc;

use dashu_ratio::RBig;
use rpds::RedBlackTreeMap;
use rustc_hash::FxHashMap;

use super::table::Table;
use crate::arithmetic::{
    Datum, List, Phrase, Real, Verbatim, WholeRange, checked_size, offset, slice_offsets,
};
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::number::parse::{DecimalMark, Written};
use crate::base::number::{Number, format};
use crate::base::watch::Watch;
use crate::base::{limits, quoting, text};
use crate::randomizer::game::Segment;

/// The most digits of a fraction that JSON spells out.
const EXACT_DIGITS: usize = 2_000;

/// A session's variables, by name.
pub type Variables = RedBlackTreeMap<String, Value>;

/// Named values, in the order that JSON lists them.
type Fields = Rc<[(Cow<'static, str>, Value)]>;

/// Anything that a variable can store.
#[derive(Clone)]
pub enum Value {
    /// What expressions compute with: a number, a boolean, a text or a list of those.
    Datum(Datum<Phrase>),
    /// Text that may also be read as a number or a boolean: a script's argument, a seed, an item.
    Word(Phrase),
    /// A command's result, or a part of one.
    Report(ReportValue),
}

/// The values that only a command produces.
#[derive(Clone)]
pub enum ReportValue {
    Null,
    /// A count or a float, which JSON writes as a plain number. If it is exact, it is a `u64`.
    Plain(Number),
    /// A probability or a mean, which JSON writes together with its method.
    Number(Number),
    List(Rc<[Value]>),
    /// One row of a table.
    Row(Fields),
    Table(Table),
    /// A list of items that are dealt on demand.
    Sequence(Segment),
    Result(Rc<CommandResult>),
}

/// What a variable keeps of a command's report.
pub struct CommandResult {
    fields: Fields,
    /// The value of `$name` alone, if the result has one.
    main: Option<Value>,
}

// Construction.
impl Value {
    pub const NULL: Value = Value::Report(ReportValue::Null);

    pub fn word(word: impl ToString) -> Value {
        Value::Word(word.to_string().into())
    }

    pub fn list<T: Into<Value>>(values: impl IntoIterator<Item = T>) -> Value {
        ReportValue::List(values.into_iter().map(Into::into).collect()).into()
    }

    /// Values under names, which may be the user's own.
    pub fn record<K: Into<Cow<'static, str>>, V: Into<Value>>(
        fields: impl IntoIterator<Item = (K, V)>,
    ) -> Value {
        ReportValue::Row(named(fields)).into()
    }

    /// A command's result, from its report's fields and main value.
    pub fn result(fields: Vec<(&'static str, Value)>, main: Option<Value>) -> Value {
        let fields = named(fields);
        ReportValue::Result(Rc::new(CommandResult { fields, main })).into()
    }

    /// A number that JSON writes without its method.
    pub fn plain(number: &Real) -> Value {
        match number.to_i64().map(u64::try_from) {
            Some(Ok(whole)) if number.is_exact() => whole.into(),
            _ => number.to_f64().into(),
        }
    }

    /// A count that was computed in floats. It stays a float if it is too large to be exact.
    pub fn approximate_count(number: f64) -> Value {
        if number < 9e15 {
            (number as u64).into()
        } else {
            number.into()
        }
    }
}

fn null_error() -> Error {
    error!("this is null, which is no number or text")
        .help("a figure that is infinite or not known is null; for a `max`, test `bounded` first")
        .of_kind(ErrorKind::Withheld)
}

fn named<K: Into<Cow<'static, str>>, V: Into<Value>>(
    fields: impl IntoIterator<Item = (K, V)>,
) -> Fields {
    fields
        .into_iter()
        .map(|(key, value)| (key.into(), value.into()))
        .collect()
}

// Conversions.
impl Value {
    /// A result's main value. Any other value is its own main value.
    pub fn main(&self) -> Result<&Value> {
        let Value::Report(ReportValue::Result(result)) = self else {
            return Ok(self);
        };
        let missing = || error!("this result has no single value").help(field_help(&result.fields));
        result.main.as_ref().ok_or_else(missing)
    }

    /// Its main value, if that is a [`ReportValue`].
    pub fn as_report(&self) -> Option<&ReportValue> {
        match self.main().ok()? {
            Value::Report(report) => Some(report),
            Value::Datum(_) | Value::Word(_) => None,
        }
    }

    /// Whether its main value is null.
    pub fn is_null(&self) -> bool {
        matches!(self.as_report(), Some(ReportValue::Null))
    }

    /// Itself, unless its main value is null.
    pub fn unless_null(&self) -> Result<&Value> {
        if self.is_null() {
            Err(null_error())
        } else {
            Ok(self)
        }
    }

    /// Its main value, if that is a dealt sequence.
    pub fn as_sequence(&self) -> Option<&Segment> {
        match self.as_report()? {
            ReportValue::Sequence(segment) => Some(segment),
            _ => None,
        }
    }

    /// Its main value, if that is a table.
    pub fn as_table(&self) -> Option<&Table> {
        match self.as_report()? {
            ReportValue::Table(table) => Some(table),
            _ => None,
        }
    }

    /// Its main value, if that is a probability or a mean.
    pub fn as_number(&self) -> Option<&Number> {
        match self.as_report()? {
            ReportValue::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Its main value, if that is a text or a word.
    pub fn as_text(&self) -> Option<&Phrase> {
        match self.main().ok()? {
            Value::Datum(Datum::Text(text)) | Value::Word(text) => Some(text),
            _ => None,
        }
    }

    /// The number with its method, if the value is a number. A word is not parsed.
    pub fn to_number(&self) -> Option<Number> {
        match self {
            Value::Datum(Datum::Number(number)) => Some(number.to_number()),
            Value::Report(ReportValue::Plain(number) | ReportValue::Number(number)) => {
                Some(number.clone())
            }
            _ => None,
        }
    }

    /// The nearest float, if the value is a number.
    pub fn to_f64(&self) -> Option<f64> {
        self.to_number().map(|number| number.value())
    }

    /// Its main value as an operand, if that is a number or a word that parses as one.
    pub fn to_real(&self) -> Result<Option<Real>> {
        match self.main()? {
            Value::Datum(Datum::Number(number)) => Ok(Some(number.clone())),
            Value::Word(word) => parse_number(word),
            Value::Report(ReportValue::Plain(number) | ReportValue::Number(number)) => {
                Real::from_number(number).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// Its main value, if that is a boolean or the word `true` or `false`.
    pub fn to_truth(&self) -> Option<bool> {
        match self.main().ok()? {
            Value::Datum(Datum::Bool(truth)) => Some(*truth),
            Value::Word(word) if word.eq_ignore_ascii_case("true") => Some(true),
            Value::Word(word) if word.eq_ignore_ascii_case("false") => Some(false),
            _ => None,
        }
    }

    /// The value as an operand. A sequence of one piece is that piece.
    pub fn to_datum(&self, watch: &dyn Watch) -> Result<Datum<Phrase>> {
        let report = match self {
            Value::Datum(datum) => return Ok(datum.clone()),
            Value::Word(_) if let Some(truth) = self.to_truth() => return Ok(Datum::Bool(truth)),
            Value::Word(word) => return number_or_text(word.clone()),
            Value::Report(report) => report,
        };

        match report {
            ReportValue::Null => Err(null_error()),
            ReportValue::Plain(number) | ReportValue::Number(number) => {
                Real::from_number(number).map(Datum::Number)
            }
            ReportValue::List(values) => {
                let entries = values.iter().map(|value| value.to_datum(watch));
                List::new(entries.collect::<Result<_>>()?).map(Datum::List)
            }
            ReportValue::Row(fields) => Err(row_is_not_single(fields)),
            ReportValue::Table(table) => Err(table.is_not_single()),
            ReportValue::Sequence(segment) if segment.count == 1 => {
                Ok(pieces(segment, watch)?[0].clone())
            }
            ReportValue::Sequence(segment) => pieces(segment, watch).map(Datum::List),
            ReportValue::Result(_) => self.main()?.to_datum(watch),
        }
    }

    /// Like [`to_datum`](Self::to_datum), but a sequence of one piece is still a list.
    pub fn to_list_datum(&self, watch: &dyn Watch) -> Result<Datum<Phrase>> {
        match self.as_sequence() {
            Some(segment) => pieces(segment, watch).map(Datum::List),
            None => self.to_datum(watch),
        }
    }
}

// Access by name: `$r.chance`, `$s.items.I`, `$r.items["7"]`.
impl Value {
    /// Its fields, if it is a result, a row or a number with a method.
    pub fn fields(&self) -> Option<Fields> {
        match self {
            Value::Report(ReportValue::Result(result)) => Some(result.fields.clone()),
            Value::Report(ReportValue::Row(fields)) => Some(fields.clone()),
            Value::Report(ReportValue::Number(number)) => Some(number_fields(number)),
            Value::Datum(Datum::Number(number)) => Some(number_fields(&number.to_number())),
            _ => None,
        }
    }

    /// The field with this key, if it has one.
    pub fn get(&self, key: &str) -> Option<Value> {
        let fields = self.fields()?;
        let found = fields.iter().find(|(known, _)| *known == key);
        found.map(|(_, value)| value.clone())
    }

    /// Whether a following `.key` selects a field. If not, it is text, as in `$name.csv`.
    pub fn expects_field(&self, key: &str) -> bool {
        match self {
            Value::Datum(Datum::Number(_)) => self.get(key).is_some(),
            Value::Report(ReportValue::Sequence(_)) => false,
            _ => self.fields().is_some() || self.length().is_some(),
        }
    }

    /// `.key`: the entry at a position if `key` is a number, or else a field or a row by its name.
    pub fn field(&self, key: &str, watch: &dyn Watch) -> Result<Value> {
        let is_position = key.bytes().all(|byte| byte.is_ascii_digit()) && self.fields().is_none();
        let Some(length) = self.length().filter(|_| is_position) else {
            return self.named(key);
        };

        match key.parse() {
            Ok(position) if (1..=length).contains(&position) => self.entry(position as i64, watch),
            _ if self.named(key).is_ok() => Err(no_entry(key, length).help(format!(
                "a number is a position; for the row that is named {key}, write `[{}]`",
                quoting::quoted(key)
            ))),
            _ => Err(no_entry(key, length)),
        }
    }

    /// `["name"]`: a field, or a row by its name.
    pub fn named(&self, name: &str) -> Result<Value> {
        let shown = text::excerpt(name);
        if let Some(fields) = self.fields() {
            return self.get(name).ok_or_else(|| {
                let keys = fields.iter().map(|(key, _)| &**key);
                let all = format!("it has {}", text::listed(keys.clone(), "and"));
                error!("there is no field `{shown}`").suggest(name, keys, all)
            });
        }

        if let Some(table) = self.as_table()
            && let Some(row) = table.row_named(name)
        {
            return Ok(table.record(row));
        }
        Err(match self.length() {
            Some(length) => no_entry(name, length),
            None if self.is_null() => null_error(),
            None => error!("there is no field `{shown}`: only a result has fields"),
        })
    }
}

// Access by position, counted from 1, to lists, tables and sequences.
impl Value {
    /// How many entries it has, if it is a list, a table or a sequence.
    pub fn length(&self) -> Option<u64> {
        match self.main().ok()? {
            Value::Datum(Datum::List(list)) => Some(list.len() as u64),
            Value::Report(ReportValue::List(values)) => Some(values.len() as u64),
            Value::Report(ReportValue::Table(table)) => Some(table.height as u64),
            Value::Report(ReportValue::Sequence(segment)) => Some(segment.count),
            _ => None,
        }
    }

    /// The length, or the error for giving something else to `operator`, which needs a list.
    fn required_length(&self, operator: &str, watch: &dyn Watch) -> Result<u64> {
        match self.length() {
            Some(length) => Ok(length),
            None => Err(self.to_datum(watch)?.unfit(operator, "a list", &Verbatim)),
        }
    }

    /// The entry at a position.
    pub fn entry(&self, position: i64, watch: &dyn Watch) -> Result<Value> {
        let offset = offset(position, self.required_length("[ ]", watch)?)?;

        Ok(match self.main()? {
            Value::Datum(Datum::List(list)) => list[offset as usize].clone().into(),
            Value::Report(ReportValue::List(values)) => values[offset as usize].clone(),
            Value::Report(ReportValue::Table(table)) => table.record(offset as usize),
            Value::Report(ReportValue::Sequence(segment)) => {
                Value::word(Value::from(segment.slice(offset, 1)).text(watch)?)
            }
            _ => unreachable!("nothing else has a length"),
        })
    }

    /// The entries in a range of positions. The range may run past the end.
    pub fn slice(&self, positions: WholeRange, watch: &dyn Watch) -> Result<Value> {
        let WholeRange { first, last } = positions;
        let offsets = slice_offsets(first, last, self.required_length("[ ]", watch)?)?;
        let (start, end) = (offsets.start as usize, offsets.end as usize);

        Ok(match self.main()? {
            Value::Datum(Datum::List(list)) => Datum::List(list.slice(first, last)?).into(),
            Value::Report(ReportValue::List(values)) => Value::list(values[start..end].to_vec()),
            Value::Report(ReportValue::Table(table)) => table.slice(start..end).into(),
            Value::Report(ReportValue::Sequence(segment)) => segment
                .slice(offsets.start, offsets.end - offsets.start)
                .into(),
            _ => unreachable!("nothing else has a length"),
        })
    }

    /// Calls `visit` with each entry in turn, until it breaks.
    pub fn each_entry<B>(
        &self,
        watch: &dyn Watch,
        mut visit: impl FnMut(Value) -> Result<ControlFlow<B>>,
    ) -> Result<ControlFlow<B>> {
        if let Some(segment) = self.as_sequence() {
            return segment.items_until(watch, |run| {
                let names = run.iter().map(|&piece| &segment.names()[piece]);
                visit_all(names.map(Value::word).map(Ok), &mut visit)
            });
        }

        let positions = 1..=self.required_length("for", watch)? as i64;
        let entries = positions.map(|position| self.entry(position, watch));
        visit_all(entries, &mut visit)
    }

    /// `let list[i][j] = entry`, for the positions `[i, j]`.
    pub fn assign(
        &mut self,
        positions: &[Datum<Phrase>],
        entry: Datum<Phrase>,
        watch: &dyn Watch,
    ) -> Result<()> {
        let mut list = self.to_list_datum(watch)?;

        // Dropping this reference to the list lets it be changed in place, without a copy.
        *self = Value::NULL;
        let assigned = list.assign(positions, entry, &Verbatim);
        *self = list.into();
        assigned
    }
}

macro_rules! value_from {
    ($($name:ident: $type:ty => $value:expr,)*) => {$(
        impl From<$type> for Value {
            fn from($name: $type) -> Value {
                $value
            }
        }
    )*};
}

value_from! {
    datum: Datum<Phrase> => Value::Datum(datum),
    truth: bool => Datum::Bool(truth).into(),
    number: Real => Datum::Number(number).into(),
    text: &str => Datum::Text(text.into()).into(),
    text: String => Datum::Text(text.into()).into(),
    report: ReportValue => Value::Report(report),
    count: u64 => ReportValue::Plain(Number::Exact(count.into())).into(),
    count: usize => (count as u64).into(),
    float: f64 => ReportValue::Plain(Number::Numeric(float)).into(),
    number: Number => ReportValue::Number(number).into(),
    exact: RBig => Number::Exact(exact).into(),
    table: Table => ReportValue::Table(table).into(),
    segment: Segment => ReportValue::Sequence(segment).into(),
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::NULL, Into::into)
    }
}

/// The fields of a number: its value, its method, and its fraction or margin.
fn number_fields(number: &Number) -> Fields {
    let mut fields = vec![
        ("value", number.value().into()),
        ("method", number.method().into()),
    ];
    match number {
        Number::Exact(exact) => {
            let fraction = format::fraction(exact, EXACT_DIGITS);
            fields.extend(fraction.map(|fraction| ("exact", Value::word(fraction))));
        }
        Number::Numeric(_) => {}
        Number::FromSimulated(_) => {
            fields.extend([("margin", Value::NULL), ("trials", Value::NULL)]);
        }
        Number::Simulated { margin, trials, .. } => {
            fields.extend([("margin", (*margin).into()), ("trials", (*trials).into())]);
        }
    }
    named(fields)
}

fn parse_number(word: &str) -> Result<Option<Real>> {
    Written::recognize(word, DecimalMark::Point)
        .map(|written| Real::exact(written.value()?))
        .transpose()
}

fn number_or_text(word: Phrase) -> Result<Datum<Phrase>> {
    Ok(parse_number(&word)?.map_or(Datum::Text(word), Datum::Number))
}

/// The pieces as a list. Pieces of the same item share one allocation.
fn pieces(segment: &Segment, watch: &dyn Watch) -> Result<List<Phrase>> {
    let mut entries = Vec::with_capacity(checked_size(segment.count)?);
    let mut known = FxHashMap::default();

    segment.items(watch, |run| {
        for &piece in run {
            let datum = match known.entry(piece) {
                Entry::Occupied(seen) => seen.into_mut(),
                Entry::Vacant(new) => new.insert(number_or_text(segment.names()[piece].into())?),
            };
            entries.push(datum.clone());
        }
        Ok(())
    })?;
    List::new(entries)
}

fn visit_all<B>(
    entries: impl Iterator<Item = Result<Value>>,
    visit: &mut impl FnMut(Value) -> Result<ControlFlow<B>>,
) -> Result<ControlFlow<B>> {
    for entry in entries {
        if let ControlFlow::Break(found) = visit(entry?)? {
            return Ok(ControlFlow::Break(found));
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn no_entry(key: &str, length: u64) -> Error {
    error!("there is no entry `{}`", text::excerpt(key))
        .help(format!("its entries are numbered 1 to {length}"))
}

fn field_help(fields: &Fields) -> String {
    let keys = text::listed(fields.iter().map(|(key, _)| key), "or");
    format!("name one of its fields: {keys}")
}

pub(super) fn row_is_not_single(fields: &Fields) -> Error {
    error!("this is a row of a table, not a single value").help(field_help(fields))
}

impl Value {
    /// The value as text.
    pub fn text(&self, watch: &dyn Watch) -> Result<String> {
        let mut text = String::new();
        self.write(&mut text, limits::TEXT_BYTES, watch)?;
        Ok(text)
    }

    /// Adds the value to `text`, which may grow to `most` bytes.
    pub fn write(&self, text: &mut String, most: usize, watch: &dyn Watch) -> Result<()> {
        TextWriter { text, most, watch }.value(self, " ")
    }

    /// A lower bound on the length of its text, to reject one that is too long before writing it.
    pub fn least_text_bytes(&self) -> u64 {
        match self.as_sequence() {
            Some(segment) if segment.count > 1 => {
                let shortest = segment.names().iter().map(str::len).min().unwrap_or(1);
                segment.count.saturating_mul(shortest as u64)
            }
            _ => self.as_text().map_or(0, |text| text.len() as u64),
        }
    }
}

pub fn too_much_text() -> Error {
    limits::exceeded_bytes("as text, this value", limits::TEXT_BYTES)
}

struct TextWriter<'a> {
    text: &'a mut String,
    most: usize,
    watch: &'a dyn Watch,
}

impl TextWriter<'_> {
    fn push(&mut self, more: &str) -> Result<()> {
        if self.text.len() + more.len() > self.most {
            return Err(too_much_text());
        }
        self.text.push_str(more);
        Ok(())
    }

    /// If the value is a list, `separator` goes between its entries.
    fn value(&mut self, value: &Value, separator: &str) -> Result<()> {
        let report = match value {
            Value::Datum(Datum::Bool(truth)) => return self.push(&truth.to_string()),
            Value::Datum(Datum::Number(number)) => return self.push(&number.to_string()),
            Value::Datum(Datum::Text(text)) | Value::Word(text) => return self.push(text),
            Value::Datum(Datum::List(list)) => {
                return self.entries(list.iter().cloned().map(Value::from), separator);
            }
            Value::Report(report) => report,
        };

        match report {
            ReportValue::Null => self.push("null"),
            ReportValue::Plain(number) | ReportValue::Number(number) => match number {
                Number::Exact(exact) => self.push(&exact.to_string()),
                _ => self.push(&format::float(number.value())),
            },
            ReportValue::List(values) => self.entries(values.iter().cloned(), separator),
            ReportValue::Sequence(_) if value.least_text_bytes() > self.most as u64 => {
                let help = "`verify`, `stats` and `audit` take a held sequence of any length";
                Err(too_much_text().help(help))
            }
            ReportValue::Sequence(segment) => self.pieces(segment),
            ReportValue::Row(fields) => Err(row_is_not_single(fields)),
            ReportValue::Table(table) => Err(table.is_not_single()),
            ReportValue::Result(_) => self.value(value.main()?, separator),
        }
    }

    /// The entries of a nested list are separated by colons, like the faces of a block.
    fn entries(&mut self, entries: impl Iterator<Item = Value>, separator: &str) -> Result<()> {
        for (offset, entry) in entries.enumerate() {
            self.watch.poll()?;
            if offset > 0 {
                self.push(separator)?;
            }
            self.value(&entry, ":")?;
        }
        Ok(())
    }

    /// Writes pieces so that they can be read back. A single piece needs no quotes.
    fn pieces(&mut self, segment: &Segment) -> Result<()> {
        let names = segment.names();
        if let Some(letters) = names.letters() {
            return segment.letters(&letters, self.watch, |run| {
                self.push(&String::from_utf8_lossy(run))
            });
        }

        let runs_together = segment.count == 1 || names.are_single_characters();
        let mut separator = "";
        segment.items(self.watch, |run| {
            run.iter().try_for_each(|&piece| {
                if runs_together {
                    return self.push(&names[piece]);
                }
                self.push(std::mem::replace(&mut separator, " "))?;
                self.push(&quoting::word(&names[piece]))
            })
        })
    }
}
