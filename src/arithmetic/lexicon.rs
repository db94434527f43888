//! The texts of expressions: interned items in a rule, and shared strings in a script.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;

use crate::base::error::{Result, error};
use crate::base::names::{Item, Names};
use crate::base::text;

/// Spells texts of type `T`, so that they can be interned. Only `sort`, `len`, `percent` and
/// error messages ever ask.
pub trait Lexicon<T> {
    fn spelling<'a>(&'a self, text: &'a T) -> &'a str;

    /// The text that is spelled so.
    fn text(&self, spelling: &str) -> Result<T>;
}

impl Lexicon<Item> for Names {
    fn spelling<'a>(&'a self, item: &'a Item) -> &'a str {
        &self[*item]
    }

    fn text(&self, spelling: &str) -> Result<Item> {
        self.find(spelling)
            .ok_or_else(|| error!("the new text `{spelling}` cannot be made during a game"))
    }
}

/// Shared text, in which both spellings of `é` are equal.
///
/// It wraps a `String`, so that making one copies nothing and a list's entry stays small.
#[derive(Clone, Debug)]
pub struct Phrase(Rc<String>);

/// The lexicon of texts that spell themselves.
pub struct Verbatim;

impl Lexicon<Phrase> for Verbatim {
    fn spelling<'a>(&'a self, phrase: &'a Phrase) -> &'a str {
        phrase
    }

    fn text(&self, spelling: &str) -> Result<Phrase> {
        Ok(spelling.into())
    }
}

impl Deref for Phrase {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Hash for Phrase {
    fn hash<H: Hasher>(&self, state: &mut H) {
        text::composed(self).hash(state);
    }
}

impl PartialEq for Phrase {
    fn eq(&self, other: &Phrase) -> bool {
        self.0 == other.0 || text::composed(self) == text::composed(other)
    }
}

impl Eq for Phrase {}

impl From<String> for Phrase {
    fn from(text: String) -> Phrase {
        Phrase(Rc::new(text))
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Phrase {
        text.to_owned().into()
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
