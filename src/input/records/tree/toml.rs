//! TOML.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::nodes::{Event, NodeKind, Tree, Visitor};
use crate::base::error::{Result, error};
use crate::input::Passage;
use crate::input::records::CellKind;

pub fn parse(passage: Passage) -> Result<Tree> {
    let mut builder = TomlBuilder {
        tree: Tree::default(),
        first_line: passage.first_line,
        line_ends: memchr::memchr_iter(b'\n', passage.text.as_bytes()).collect(),
    };
    let root = DeTable::parse(passage.text).map_err(|cause| {
        let line = builder.line_at(cause.span().map_or(0, |span| span.start));
        error!("this is not valid TOML: {}", cause.message()).on_line(line)
    })?;

    let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
    builder.add("", &root)?;
    Ok(builder.tree)
}

struct TomlBuilder {
    tree: Tree,
    first_line: usize,
    line_ends: Vec<usize>,
}

impl TomlBuilder {
    fn line_at(&self, place: usize) -> usize {
        self.first_line + self.line_ends.partition_point(|&end| end < place)
    }

    fn add(&mut self, key: &str, value: &Spanned<DeValue>) -> Result<()> {
        let line = self.line_at(value.span().start);
        let (text, kind) = match value.get_ref() {
            DeValue::Table(fields) => {
                self.tree.take(key, Event::Open(NodeKind::Object), line)?;
                for (key, value) in fields {
                    self.add(key.get_ref(), value)?;
                }
                return self.tree.take("", Event::Close, line);
            }
            DeValue::Array(values) => {
                self.tree.take(key, Event::Open(NodeKind::Array), line)?;
                values.iter().try_for_each(|value| self.add("", value))?;
                return self.tree.take("", Event::Close, line);
            }
            DeValue::String(text) => (text.to_string(), CellKind::Text),
            DeValue::Boolean(truth) => (truth.to_string(), CellKind::Text),
            DeValue::Float(number) => (number.as_str().to_owned(), CellKind::Number),
            DeValue::Integer(number) => {
                let whole = i128::from_str_radix(number.as_str(), number.radix());
                let text = whole.map_or_else(|_| number.to_string(), |it| it.to_string());
                (text, CellKind::Number)
            }
            DeValue::Datetime(moment) => (moment.to_string(), CellKind::Time),
        };
        self.tree.take(key, Event::Scalar(kind.of(&text)), line)
    }
}
