//! Which variables each of the user's randomizers was made from, so that a search can tell when it
//! asks about one that does not follow its variable.

use std::collections::BTreeSet;
use std::rc::Rc;

use rpds::RedBlackTreeMap;

use crate::base::source::Span;

/// By the randomizer's name, in lower case.
#[derive(Clone, Default)]
pub struct Captures(RedBlackTreeMap<String, Capture>);

#[derive(Clone)]
struct Capture {
    variables: Rc<BTreeSet<String>>,
    outdated_by: Option<Search>,
}

/// A search that is running.
#[derive(Clone)]
pub struct Search {
    pub variable: String,
    pub command: Span,
}

impl Captures {
    /// Notes that a randomizer has just been made from these variables.
    pub fn note(&mut self, randomizer: &str, variables: BTreeSet<String>) {
        let capture = Capture {
            variables: Rc::new(variables),
            outdated_by: None,
        };
        self.0.insert_mut(randomizer.to_lowercase(), capture);
    }

    pub fn variables(&self, randomizer: &str) -> impl Iterator<Item = String> {
        let capture = self.0.get(&randomizer.to_lowercase());
        capture
            .into_iter()
            .flat_map(|it| it.variables.iter().cloned())
    }

    /// Marks each randomizer that took the search's variable before the search set it.
    pub fn outdate(&mut self, search: &Search) {
        for (name, capture) in &self.0.clone() {
            if capture.variables.contains(&search.variable) {
                let outdated = Capture {
                    outdated_by: Some(search.clone()),
                    ..capture.clone()
                };
                self.0.insert_mut(name.clone(), outdated);
            }
        }
    }

    pub fn outdated_by(&self, randomizer: &str) -> Option<&Search> {
        self.0.get(&randomizer.to_lowercase())?.outdated_by.as_ref()
    }
}
