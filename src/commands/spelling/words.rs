//! `words`.

use std::rc::Rc;

use super::phrases;
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::text::{self, TextList};
use crate::base::watch::Watch;
use crate::blocks::Sieve;
use crate::commands::framework::document::{ENCODING, HEADER, NamedFile, SHEET, SKIP, TAKE};
use crate::commands::framework::option::{Flag, WholeOption};
use crate::commands::framework::{Call, Command, Handler, Param, WordKind};
use crate::input::words::english;
use crate::language::{Column, Form, ReportValue, Table, Value};
use crate::output::report::{Part, Report};

const MIN: WholeOption = WholeOption::new(
    "min",
    "N",
    0..=limits::PHRASE as u64,
    "Only words of at least N letters",
);
const LONGEST: Flag = Flag::new("longest", "Only the longest of them");
const COUNT: Flag = Flag::new("count", "Print only how many there are");

pub static WORDS: Command = Command {
    name: "words",
    summary: "List the words that the blocks can spell",
    params: &[Param::optional("@FILE", WordKind::Free)],
    options: &[
        MIN.spec,
        LONGEST.spec,
        COUNT.spec,
        ENCODING.spec,
        SHEET.spec,
        HEADER.spec,
        SKIP.spec,
        TAKE.spec,
    ],
    details: &[
        "The words come from the built-in English list, or from a file with one on each line, and \
         keep their order and case. The built-in list is filtered for classrooms; the filtering is \
         model-labelled and may miss some words. Your own words are never filtered.",
    ],
    examples: &[
        "words --longest",
        "words --count",
        "blocks boggle; words --min 15",
    ],
    handler: Handler::Reports(words),
};

const WORDS_A_POLL: u64 = 1024;

fn words(call: &mut Call) -> Result<Report> {
    let file = NamedFile::of(call)?;
    if let Some(word) = call.args.first()
        && file.is_none()
    {
        let shown = text::excerpt(&word.text);
        let error = error!("`words` takes a file, with an @").at(word.span);
        return Err(error.help(format!("write `@{shown}`, or `spell {shown}` for one word")));
    }

    let mut search = WordSearch {
        sieve: Sieve::new(&call.session.blocks),
        least_letters: call.get(MIN)?.unwrap_or(0) as usize,
        longest_only: call.get(LONGEST),
        found: (!call.get(COUNT)).then(TextList::default),
        count: 0,
        tried: 0,
        watch: call.host,
    };
    match file {
        Some(file) => file.each_word(|word| search.try_word(word))?,
        None => english().try_for_each(|word| search.try_word(word))?,
    }
    if search.tried == 0 {
        return Err(call.blame_args()(error!("the list is empty")));
    }

    Ok(match search.found {
        Some(found) => list_report(&found),
        None => Report::default()
            .main_field("count", search.count)
            .line(search.count.to_string()),
    })
}

struct WordSearch<'a> {
    sieve: Sieve<'a>,
    /// It rises as longer words are found, if only the longest are wanted.
    least_letters: usize,
    longest_only: bool,
    /// Nothing, if they are only counted.
    found: Option<TextList>,
    count: u64,
    tried: u64,
    watch: &'a dyn Watch,
}

impl WordSearch<'_> {
    #[inline]
    fn try_word(&mut self, word: &str) -> Result<()> {
        self.tried += 1;
        if self.tried.is_multiple_of(WORDS_A_POLL) {
            self.watch.poll()?;
        }

        // A word has no more letters than bytes, and those are quicker to count.
        if word.len() < self.least_letters || !self.sieve.spells(word, self.watch)? {
            return Ok(());
        }
        if self.least_letters > 0 && letters(word) < self.least_letters {
            return Ok(());
        }
        if self.longest_only && letters(word) > self.least_letters {
            self.start_again(letters(word));
        }

        self.count += 1;
        match &mut self.found {
            Some(found) => phrases::keep(found, word),
            None => Ok(()),
        }
    }

    fn start_again(&mut self, least_letters: usize) {
        self.least_letters = least_letters;
        self.count = 0;
        if let Some(found) = &mut self.found {
            *found = TextList::default();
        }
    }
}

fn letters(word: &str) -> usize {
    text::characters(word)
        .filter(|letter| !letter.trim().is_empty())
        .count()
}

fn list_report(found: &TextList) -> Report {
    let words: Rc<[Value]> = found.iter().map(Value::from).collect();
    let for_rows = words.clone();
    let columns = [Column::new("word", Form::Label).headed("")];
    let table = Table::lazy(columns, words.len(), move |row| vec![for_rows[row].clone()]);

    Report::default()
        .field("count", words.len())
        .main_field("words", ReportValue::List(words))
        .rows(table.clone())
        .part(Part::table(table))
}
