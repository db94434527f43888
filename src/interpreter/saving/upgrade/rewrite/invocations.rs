//! Keeping what a command was about, and how it read its words.

use itertools::Itertools;

use super::Rewriter;
use super::editing::{append, arguments, is, option, replace_all};
use crate::base::{quoting, text};
use crate::commands;
use crate::interpreter::saving::upgrade::encoding;
use crate::interpreter::saving::upgrade::values::has_mark;
use crate::interpreter::saving::upgrade::words::{Word, quoted};
use crate::session::recording::Location;

impl Rewriter<'_> {
    pub(super) fn command(&mut self, words: &mut [Word]) {
        let [name, rest @ ..] = words else { return };
        let name = name.text.to_lowercase();
        self.name_encoding(&name, rest);
        match &*name {
            "calc" => self.expression(arguments(&name, rest), true),
            "odds" | "wait" | "distribution" => self.question(&name, rest),
            "sweep" | "solve" => {
                let start = rest.iter().position(|word| is(word, "in")).unwrap_or(0);
                let rest = &mut rest[start.saturating_sub(1)..];
                let end = rest.iter().position(|word| option(word).is_some());
                let end = end.unwrap_or(rest.len());
                self.each(&mut rest[..end], true);
            }
            // Only a rule could be what a command was about without being named.
            "randomizer" if arguments(&name, rest).len() == 2 => append(words, "--aside"),
            "verify" if self.was_about_the_bag(rest) => append(words, "--as bag"),
            "group" => self.leave_out_groups(arguments(&name, rest)),
            "pool" | "spell" | "design" => self.keep_commas(&name, arguments(&name, rest)),
            _ => {}
        }
    }

    /// Whether `verify` took the bag, where today it may take what the user has set.
    fn was_about_the_bag(&self, words: &mut [Word]) -> bool {
        let session = self.values.session;
        let is_named = words.iter().filter_map(option).any(|it| it == "as");
        let last = session.recording.as_ref().map(|it| &it.location);
        let may_be_last_game = matches!(last, Some(Location::Game(_))) || !self.is_lone_command;
        let keeps_its_own = may_be_last_game && arguments("verify", words).is_empty();
        !is_named && !keeps_its_own
    }

    /// In a group, the name of another group stood for nothing.
    fn leave_out_groups(&self, words: Vec<&mut Word>) {
        let session = self.values.session;
        let randomizers = session.default_randomizers();
        let is_group = |word: &&mut Word| {
            self.values.text(&word.text).is_some_and(|name| {
                let name = name.trim_end_matches(',');
                session.groups.find(name).is_some()
                    && randomizers.iter().all(|it| it.names().find(name).is_none())
            })
        };
        let (groups, items): (Vec<_>, Vec<_>) = words.into_iter().skip(1).partition(is_group);
        if !items.is_empty() {
            replace_all(groups, String::new());
        }
    }

    /// A comma within a word was one of its characters.
    fn keep_commas(&self, command: &str, mut words: Vec<&mut Word>) {
        let has_comma = |word: &Word| {
            has_mark(word.text.trim_end_matches(','), ",") && !word.text.starts_with('@')
        };
        if command != "pool" {
            for word in words.into_iter().filter(|word| has_comma(word)) {
                word.text = quoted(&word.text);
            }
        } else if let [only] = &mut words[..]
            && has_comma(only)
            && !["=", "\"", "'", ".."]
                .iter()
                .any(|mark| only.text.contains(mark))
            && let Some(written) = self.values.text(&only.text)
        {
            only.text = text::characters(&written).map(quoting::quoted).join(" ");
        }
    }

    /// Adds the encoding that was guessed for a command's file.
    fn name_encoding(&self, command: &str, words: &mut [Word]) {
        let has_option = commands::find(command)
            .is_some_and(|it| it.options.iter().any(|it| it.name == "encoding"));
        if !has_option || words.iter().filter_map(option).any(|it| it == "encoding") {
            return;
        }
        let guess = |word: &Word| {
            encoding::guessed(&self.values.text(word.text.strip_prefix('@')?)?, self.host)
        };
        if let Some(guessed) = words.iter().find_map(guess)
            && let [.., last] = words
        {
            last.text += &format!(" --encoding {}", guessed.name());
        }
    }
}
