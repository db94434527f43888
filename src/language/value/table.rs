//! Tables and their columns.

use std::borrow::Cow;
use std::iter;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use super::kinds::{ReportValue, Value};
use crate::arithmetic::Datum;
use crate::base::error::{Error, error};
use crate::base::names::{Item, Names};
use crate::base::number::Number;

/// A table whose rows are computed on demand, so that a million unread rows cost nothing.
#[derive(Clone)]
pub struct Table {
    pub columns: Rc<[Column]>,
    pub height: usize,
    row: Rc<dyn Fn(usize) -> Vec<Value>>,
}

impl Table {
    pub fn lazy(
        columns: impl Into<Rc<[Column]>>,
        height: usize,
        row: impl Fn(usize) -> Vec<Value> + 'static,
    ) -> Table {
        Table {
            columns: columns.into(),
            height,
            row: Rc::new(row),
        }
    }

    pub fn new(
        columns: impl Into<Rc<[Column]>>,
        rows: impl IntoIterator<Item = Vec<Value>>,
    ) -> Table {
        let rows: Vec<Vec<Value>> = rows.into_iter().collect();
        Table::lazy(columns, rows.len(), move |row| rows[row].clone())
    }

    /// A table with a row for each item: its name, followed by `cells`.
    pub fn of_items(
        names: &Arc<Names>,
        columns: impl IntoIterator<Item = Column>,
        cells: impl Fn(Item) -> Vec<Value> + 'static,
    ) -> Table {
        let name_column = Column::new("name", Form::Item(names.clone())).headed("item");
        let columns: Vec<Column> = iter::once(name_column).chain(columns).collect();

        let names = names.clone();
        Table::lazy(columns, names.count(), move |row| {
            let item = Item::at(row);
            iter::once(names[item].into()).chain(cells(item)).collect()
        })
    }

    pub fn row(&self, row: usize) -> Vec<Value> {
        (self.row)(row)
    }

    pub fn rows(&self) -> impl Iterator<Item = Vec<Value>> {
        (0..self.height).map(|row| self.row(row))
    }

    /// A row as a value, whose fields are the cells under their columns' keys.
    pub fn record(&self, row: usize) -> Value {
        let field = |(column, cell): (&Column, Value)| match (&column.form, cell) {
            (_, cell) if column.omits_null && cell.is_null() => None,
            // An item's name is a word, so that an item named 6 can be used as a number.
            (Form::Item(_), Value::Datum(Datum::Text(name))) => {
                Some((column.field()?, Value::Word(name)))
            }
            (_, cell) => Some((column.field()?, cell)),
        };
        let cells = self.columns.iter().zip(self.row(row));
        Value::record(cells.filter_map(field))
    }

    /// The index of the column with this key.
    pub fn column(&self, key: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.key == key)
    }

    pub(super) fn slice(&self, rows: Range<usize>) -> Table {
        let whole = self.clone();
        Table::lazy(self.columns.clone(), rows.len(), move |row| {
            whole.row(rows.start + row)
        })
    }

    /// The index of the first row that begins with this name or integer.
    pub(super) fn row_named(&self, name: &str) -> Option<usize> {
        self.rows().position(|row| match &row[0] {
            Value::Report(ReportValue::Plain(Number::Exact(first))) => first.to_string() == name,
            first => first.as_text().is_some_and(|first| **first == *name),
        })
    }

    /// The error for using the table where a single value is needed.
    pub(super) fn is_not_single(&self) -> Error {
        let key = self.columns.iter().find_map(Column::field);
        let key = key.unwrap_or("name");
        error!("this is a table, not a single value").help(format!(
            "add a row's number or name and then a field, as `.1.{key}` does"
        ))
    }
}

#[derive(Clone)]
pub struct Column {
    /// Its name in JSON and CSV. It is empty if the column appears only in text.
    pub key: Cow<'static, str>,
    pub heading: Cow<'static, str>,
    pub form: Form,
    omits_null: bool,
}

/// How a column is displayed in text.
#[derive(Clone)]
pub enum Form {
    /// Not displayed.
    Hidden,
    /// Aligned left.
    Label,
    /// Aligned left, in the item's colour.
    Item(Arc<Names>),
    /// Aligned right.
    Figure,
    Percent,
    /// As a fraction, a percentage and "1 in N".
    Chance,
}

impl Column {
    /// A column whose heading is its key. If the key is a `String`, such as a name that a user
    /// chose, the column appears in text and spreadsheets but is not a field.
    pub fn new(key: impl Into<Cow<'static, str>>, form: Form) -> Column {
        let key = key.into();
        Column {
            heading: key.clone(),
            key,
            form,
            omits_null: false,
        }
    }

    /// A column that appears only in text.
    pub fn display(heading: &'static str, form: Form) -> Column {
        Column::new("", form).headed(heading)
    }

    pub fn headed(mut self, heading: impl Into<Cow<'static, str>>) -> Column {
        self.heading = heading.into();
        self
    }

    /// Leaves the field out of any row in which it is null.
    pub fn omitting_null(mut self) -> Column {
        self.omits_null = true;
        self
    }

    /// Its name in JSON and after a `.`, if it has one.
    pub fn field(&self) -> Option<&'static str> {
        match self.key {
            Cow::Borrowed(key) if !key.is_empty() => Some(key),
            _ => None,
        }
    }
}
