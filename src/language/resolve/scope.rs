//! What references are looked up in.

use std::sync::Arc;

use rpds::RedBlackTreeMap;

use super::script::Fact;
use crate::arithmetic::Datum;
use crate::base::error::{Error, Result, error};
use crate::base::host::Host;
use crate::base::random::Generator;
use crate::base::source::Source;
use crate::language::syntax::Reference;
use crate::language::value::{Value, Variables};
use crate::randomizer::pools::Roll;
use crate::randomizer::program::UserFunction;

/// The user's functions, by name in lower case.
pub type Functions = RedBlackTreeMap<String, Arc<UserFunction>>;

/// The surroundings of one statement's words and expressions. It also keeps count of the memory
/// that they take, so make a new one for each statement.
pub struct Scope<'a> {
    /// The script that the statement stands in.
    pub source: &'a Source,
    pub variables: &'a Variables,
    pub functions: &'a Functions,
    arguments: &'a [String],
    pub host: &'a dyn Host,
    /// Without one, a random function is an error.
    pub(super) generator: Option<&'a mut Generator>,
    /// The entries of the lists that have been made and not yet used up.
    pub(super) pending_entries: usize,
    /// The bytes that values have been written as.
    pub(super) written_bytes: u64,
    /// The comparisons that have been made, if they are wanted.
    pub(super) facts: Option<Vec<Fact>>,
    /// The dice that have been rolled, if they are wanted.
    pub rolls: Option<Vec<Arc<Roll>>>,
}

impl<'a> Scope<'a> {
    /// A scope in which nothing is random.
    pub fn new(
        source: &'a Source,
        variables: &'a Variables,
        functions: &'a Functions,
        arguments: &'a [String],
        host: &'a dyn Host,
    ) -> Scope<'a> {
        Scope {
            source,
            facts: None,
            rolls: None,
            variables,
            functions,
            arguments,
            host,
            generator: None,
            pending_entries: 0,
            written_bytes: 0,
        }
    }

    /// Allows random functions. Each call takes a word from `generator`, as a new game does.
    pub fn drawing_from(self, generator: &'a mut Generator) -> Scope<'a> {
        Scope {
            generator: Some(generator),
            ..self
        }
    }

    /// What a reference stands for. A result keeps its fields.
    pub fn value_of(&self, reference: &Reference) -> Result<Value> {
        match self.resolve(reference)? {
            (value, []) => Ok(value),
            (value, [key, ..]) => value.named(key).map_err(|error| error.at(reference.span)),
        }
    }

    /// What a reference stands for, and those of its fields that are only text: a value that has no
    /// fields leaves the `csv` of `$name.csv`.
    pub(super) fn resolve<'r>(&self, reference: &'r Reference) -> Result<(Value, &'r [Box<str>])> {
        let found = self.look_up(reference);
        if let Some(default) = &reference.default
            && found.as_ref().is_none_or(is_empty_text)
        {
            return Ok((Value::word(default), &[]));
        }

        let mut value = found.ok_or_else(|| self.unknown(reference).at(reference.span))?;
        if !reference.braced
            && let Some(key) = reference.fields.first()
            && !value.expects_field(key)
        {
            return Ok((value, &reference.fields));
        }

        for key in &reference.fields {
            value = value.field(key, self.host).map_err(|error| {
                error
                    .within(format_args!("`${}`", reference.name))
                    .at(reference.span)
            })?;
        }
        Ok((value, &[]))
    }

    fn look_up(&self, reference: &Reference) -> Option<Value> {
        match reference.position() {
            Some(position) => self
                .arguments
                .get(position.checked_sub(1)?)
                .map(Value::word),
            None => self.variables.get(&*reference.name).cloned(),
        }
    }

    fn unknown(&self, reference: &Reference) -> Error {
        let name = &reference.name;
        if reference.position().is_some() {
            return error!("the script was not given an argument `${name}`")
                .help(format!("`${{{name}:-text}}` gives it a default"));
        }

        error!("there is no variable `${name}`").suggest(
            name,
            self.variables.keys().map(String::as_str),
            format!("give it a value with `let {name} = ...`"),
        )
    }
}

fn is_empty_text(value: &Value) -> bool {
    matches!(value, Value::Word(text) | Value::Datum(Datum::Text(text)) if text.is_empty())
}
