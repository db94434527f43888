//! The words of a question, which were one item or pattern if they could be.

use super::Rewriter;
use super::editing::{arguments, option, replace_all};
use super::expressions::is_keyword;
use crate::base::source::Source;
use crate::interpreter::saving::upgrade::values::with_ones;
use crate::interpreter::saving::upgrade::words::{Token, Word, inside_quotes, quoted, tokens};
use crate::language::syntax::parse_expression;
use crate::odds::Pattern;
use crate::randomizer::Randomizer;

/// The options with which `odds` took its words for a question, even if they were all items.
const QUESTION_OPTIONS: [&str; 4] = ["rounds", "list", "set", "simulate"];

impl Rewriter<'_> {
    /// The words of `odds`, `wait` or `distribution`, which were one item or pattern if they could be.
    pub(super) fn question(&self, command: &str, words: &mut [Word]) {
        let options: Vec<String> = words.iter().filter_map(option).collect();
        let randomizers = match self.option_value(words, "as") {
            Some(name) => self.values.session.randomizer(&name).into_iter().collect(),
            None => self.values.session.default_randomizers(),
        };
        let mut asked = arguments(command, words);
        let written: Vec<&str> = asked.iter().map(|word| &*word.text).collect();
        let written = written.join(" ");
        let text = self
            .values
            .text(&written)
            .unwrap_or_else(|| with_ones(&written));

        let session = self.values.session;
        let has_keyword = text.split(' ').any(is_keyword);
        let prefers_pattern = command == "odds"
            && !options
                .iter()
                .any(|it| it == "within" || QUESTION_OPTIONS.contains(&&**it))
            && !text
                .split(' ')
                .any(|word| session.groups.find(word).is_some());
        let is_one_text = session.groups.find(&text).is_some()
            || randomizers.iter().any(|it| {
                let is_plain =
                    prefers_pattern && !session.is_own_default(it) && !session.is_tabletop(it);
                it.names().find(&text).is_some()
                    || ((is_plain || !has_keyword) && is_pattern(&text, it))
            });
        let has_operator = has_keyword
            || text.contains(['<', '>', '=', '≤', '≥', '≠', '('])
            || text.contains(" - ")
            || text.contains(" + ");

        let joined_pattern = |quotation: &str| {
            let is_name = |name: &str| {
                let has_item = |it: &Randomizer| it.names().find(name).is_some();
                session.groups.find(name).is_some() || randomizers.iter().any(has_item)
            };
            let inside = inside_quotes(quotation);
            quotation.replacen(inside, &with_commas(inside, is_name), 1)
        };

        match tokens(&written).collect::<Vec<_>>()[..] {
            [] | [Token::Substitution(_)] => {}
            [Token::Name(name)] if !is_keyword(name) => self.expression(asked, false),
            [Token::Quoted(question)]
                if !is_one_text && has_operator && !question.contains('$') =>
            {
                asked[0].text = inside_quotes(question).to_owned();
                self.expression(asked, false);
            }
            _ if is_one_text
                || (!has_operator && parse_expression(&Source::verbatim(&written)).is_err()) =>
            {
                replace_all(asked, joined_pattern(&quoted(&written)));
            }
            _ => {
                for word in &mut asked {
                    let rewritten = tokens(&word.text).map(|token| match token {
                        Token::Quoted(text) => joined_pattern(text),
                        _ => token.text().to_owned(),
                    });
                    word.text = rewritten.collect();
                }
                self.expression(asked, false);
            }
        }
    }

    fn option_value(&self, words: &[Word], name: &str) -> Option<String> {
        let place = words
            .iter()
            .position(|word| option(word).is_some_and(|it| it == name))?;
        match words[place].text.split_once('=') {
            Some((_, value)) => self.values.text(value),
            None => self.values.text(&words.get(place + 1)?.text),
        }
    }
}

fn is_pattern(text: &str, randomizer: &Randomizer) -> bool {
    let names = randomizer.names();
    let pattern = with_commas(text, |name| names.find(name).is_some());
    Pattern::parse(&pattern, names, &randomizer.name).is_ok()
}

/// A pattern with commas where it had spaces or `|` between its terms.
fn with_commas(pattern: &str, is_name: impl Fn(&str) -> bool) -> String {
    let mut depth = 0;
    let mut terms = Vec::new();
    for part in pattern.split(',') {
        if is_name(part.trim()) {
            terms.push(part);
            continue;
        }
        let separates = |c: char| {
            depth += isize::from("[{".contains(c)) - isize::from("]}".contains(c));
            depth == 0 && (c == ' ' || c == '|')
        };
        terms.extend(part.split(separates).filter(|term| !term.is_empty()));
    }
    terms.join(",")
}
