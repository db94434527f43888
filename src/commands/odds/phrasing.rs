//! A question said back in words.

use std::sync::Arc;

use itertools::{Itertools, chain};

use crate::output::report::Report;

/// The words around an answer.
#[derive(Default)]
pub struct Phrasing {
    /// The name of the randomizer, if the question is about one.
    pub randomizer: Option<Arc<str>>,
    /// Where the question starts: `d6, from the start of a game`.
    pub start: Option<String>,
    /// When it is judged: `after 2 rolls`.
    pub stop: Option<String>,
    /// An event as a clause, or a quantity as a noun: `the sum is 7`, `the sum`.
    pub subject: String,
    /// What is given, as a clause.
    pub given: Option<String>,
    /// Remarks for the end of the answer.
    pub notes: Vec<String>,
}

impl Phrasing {
    /// A report that has the field `as` and the first words of the sentence.
    pub fn opening(&self) -> Report {
        let mut report = Report::default();
        if let Some(name) = &self.randomizer {
            report = report.field("as", &**name);
        }
        match self.setting() {
            Some(setting) => report.prose(format!("With {setting},")),
            None => report,
        }
    }

    /// The rest of the sentence: the subject between two texts.
    pub fn sentence(&self, before: &str, after: &str) -> String {
        let comma = if self.given.is_some() { "," } else { "" };
        let sentence = format!("{before}{}{comma} {after}", self.conditional_subject());
        match self.setting() {
            Some(_) => sentence,
            None => capitalized(&sentence),
        }
    }

    /// The title of a chart: the subject after a text, and then the setting.
    pub fn title(&self, before: &str) -> String {
        let title = capitalized(&format!("{before}{}", self.conditional_subject()));
        match self.setting() {
            Some(setting) => format!("{title} ({setting})"),
            None => title,
        }
    }

    /// `the sum is 7, given that the first roll is 6`.
    pub fn conditional_subject(&self) -> String {
        match &self.given {
            Some(given) => format!("{}, given that {given}", self.subject),
            None => self.subject.clone(),
        }
    }

    fn setting(&self) -> Option<String> {
        let setting = chain!(&self.start, &self.stop).join(", ");
        (!setting.is_empty()).then_some(setting)
    }
}

/// Only an article gets a capital, since any other first word is the user's.
fn capitalized(words: &str) -> String {
    match words.strip_prefix("the ") {
        Some(rest) => format!("The {rest}"),
        None => words.to_owned(),
    }
}
