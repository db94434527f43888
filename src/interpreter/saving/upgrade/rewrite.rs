//! Rewriting a statement of the first release so that it means the same today.

use itertools::Itertools;

use super::values::{Kind, Values, has_mark, is_name, is_truth, with_ones};
use super::words::{self, Clause, Token, Word, inside_quotes, is_in_name, quoted, tokens};
use super::{ARGUMENT_VARIABLE, encoding};
use crate::arithmetic::dice::notation::is_dice;
use crate::base::host::Host;
use crate::base::number::parse;
use crate::base::source::Source;
use crate::base::{quoting, text};
use crate::commands;
use crate::language::syntax::parse_expression;
use crate::odds::Pattern;
use crate::randomizer::Randomizer;
use crate::session::recording::Location;

const COMPARISONS: [&str; 9] = ["==", "!=", "≠", "<", "<=", "≤", ">", ">=", "≥"];
const KEYWORDS: [&str; 10] = [
    "or", "and", "not", "in", "mod", "within", "until", "given", "true", "false",
];
/// The words that could be patterns of letters, and are now measures.
const NEW_MEASURES: [&str; 5] = ["mean", "product", "first", "second", "third"];

/// The options with which `odds` took its words for a question, even if they were all items.
const QUESTION_OPTIONS: [&str; 4] = ["rounds", "list", "set", "simulate"];

/// The commands whose names were only text.
const LATER_COMMANDS: [&str; 6] = [
    "roll", "function", "maximize", "maximise", "minimize", "minimise",
];

pub struct Rewriter<'a> {
    values: Values<'a>,
    host: &'a dyn Host,
    /// For each block that is open, whether it is in a rule.
    blocks: Vec<bool>,
    /// Whether the statement is one command, so that the session is as that will find it.
    is_lone_command: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(values: Values<'a>, host: &'a dyn Host) -> Rewriter<'a> {
        values.guesses.retain(|_, kind| *kind == Kind::Word);
        Rewriter {
            values,
            host,
            blocks: Vec::new(),
            is_lone_command: false,
        }
    }

    pub fn statement(mut self, clauses: Vec<Clause>) -> String {
        self.is_lone_command = clauses.len() == 1;
        let mut text = String::new();
        for Clause { mut words, end } in clauses {
            for word in &mut words {
                word.text = self.substitutions(&word.text);
            }
            self.clause(&mut words);

            if end.ends_with('{') {
                let starts_rule = words.iter().any(|word| is(word, "randomizer"));
                self.blocks.push(starts_rule || self.is_in_rule());
            } else if end.ends_with('}') {
                self.blocks.pop();
            }
            text.extend(words.iter().flat_map(|word| [word.gap, &word.text]));
            text += end;
        }
        text
    }

    fn is_in_rule(&self) -> bool {
        self.blocks.last() == Some(&true)
    }

    fn clause(&mut self, words: &mut Vec<Word>) {
        words.iter_mut().for_each(quote_long_dash);
        let start = usize::from(words.first().is_some_and(|word| is(word, "else")));
        let [first, rest @ ..] = &mut words[start..] else {
            return;
        };
        match &*first.text.to_lowercase() {
            "let" | "remember" => self.binding(words),
            "for" => self.each(rest, false),
            "assert" | "if" if !self.is_in_rule() => self.condition(rest),
            "repeat"
                if let [count] = rest
                    && is_name(&count.text) =>
            {
                drop_leading_zeros(count)
            }
            "assert" | "if" | "while" | "repeat" | "give" => self.value(rest),
            _ => self.command(words),
        }
    }

    fn command(&mut self, words: &mut [Word]) {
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

    /// A command or an expression.
    fn value(&mut self, words: &mut [Word]) {
        let start = words.iter().take_while(|word| is(word, "not")).count();
        if let Some(first) = words.get_mut(start)
            && LATER_COMMANDS.iter().any(|name| is(first, name))
        {
            first.text = quoted(&first.text);
        }
        match words.get(start).and_then(|word| commands::find(&word.text)) {
            Some(command) if !self.is_in_rule() => {
                self.command(&mut words[start..]);
                // Of `tgm3` only the first piece was checked, as it still is of `tgm2`.
                for word in words.iter_mut().filter(|_| command.name == "verify") {
                    if is(word, "tgm3") || is(word, "--as=tgm3") {
                        word.text = word.text.replace('3', "2");
                    }
                }
            }
            _ => {
                self.comparisons_with_truths(words);
                self.expression(words.iter_mut().collect(), true);
            }
        }
    }

    /// `let NAME = VALUE`, where a lone word was text unless it was plainly a calculation.
    fn binding(&mut self, words: &mut Vec<Word>) {
        let head = joined(&words[1..]);
        let name = head.split(|c| !is_in_name(c)).next().unwrap_or_default();
        let is_plain = head[name.len()..].trim_start().starts_with('=');
        let Some(start) = split_after_equals_sign(words) else {
            return;
        };
        let variable = self.declare(name);
        words[1].text.replace_range(..name.len(), &variable);

        let mut kind = Kind::Unknown;
        match &mut words[start..] {
            [lone]
                if is_plain
                    && !self.is_in_rule()
                    && !lone.text.starts_with(char::is_alphabetic) =>
            {
                kind = self.values.kind(&lone.text);
                if kind == Kind::Word && !self.keeps_its_form(&lone.text) {
                    // Only `for` still gives a variable a number in the form that it was written in.
                    let binding = format!("for {variable} in {} {{ }}", lone.text);
                    replace_all(words.iter_mut().collect(), binding);
                } else {
                    self.lone_value(lone, kind);
                }
            }
            value => self.value(value),
        }
        if is_plain && !self.is_in_rule() {
            self.values.guesses.insert(variable, kind);
        } else if self.is_in_rule() && !self.values.is_variable(&variable) {
            self.values.guesses.insert(variable, Kind::Unknown);
        }
    }

    /// Whether a number still prints as it was written.
    fn keeps_its_form(&self, number: &str) -> bool {
        let is_reference =
            matches!(tokens(number).next(), Some(Token::Substitution(it)) if it == number);
        let printed = || self.values.evaluate(number)?.text(self.host).ok();
        is_reference || printed().is_some_and(|printed| printed == number)
    }

    fn lone_value(&self, word: &mut Word, kind: Kind) {
        if kind == Kind::Text {
            word.text = quoted(&word.text);
        } else {
            drop_leading_zeros(word);
            self.expression(vec![word], true);
        }
    }

    /// The name that a new variable has today.
    fn declare(&self, name: &str) -> String {
        let renamed = renamed(name);
        if renamed != name {
            self.host.warn(&format!(
                "`{name}` is now a roll of dice, so the variable of that name is `${renamed}`"
            ));
        }
        renamed
    }

    /// A condition, in which two words around a comparison were compared as text where they could be.
    fn condition(&mut self, words: &mut [Word]) {
        let start = words.iter().take_while(|word| is(word, "not")).count();
        let [left, comparison, right] = &mut words[start..] else {
            return self.value(words);
        };
        let is_equality = COMPARISONS[..3].contains(&&*comparison.text);
        let is_split = |side: &Word| {
            side.text.matches(['(', '[']).count() != side.text.matches([')', ']']).count()
        };
        let is_chain = !is_equality && (has_mark(&left.text, "<>") || has_mark(&right.text, "<>"));
        if !COMPARISONS.contains(&&*comparison.text)
            || is_chain
            || (is_split(left) && is_split(right))
        {
            return self.value(words);
        }

        let sides = [left, right];
        let kinds = sides.each_ref().map(|side| self.values.kind(&side.text));
        let is_number = [0, 1].map(|side| {
            let is_written = parse::number(&sides[side].text).is_ok();
            is_written || matches!(kinds[side], Kind::Number | Kind::Unknown)
        });
        // A sum such as `$n+1` was worked out only where it could not be compared as text.
        let kinds = [0, 1].map(|side| {
            let must_be_number = !is_equality || is_number[1 - side];
            let is_sum = kinds[side] == Kind::Text && self.values.is_arithmetic(&sides[side].text);
            if is_sum && must_be_number {
                Kind::Number
            } else {
                kinds[side]
            }
        });

        let has_truth = sides.iter().any(|side| is_quoted_truth(&side.text));
        for (side, kind) in sides.into_iter().zip(kinds) {
            let is_text = has_truth || (kind == Kind::Word && kinds.contains(&Kind::Text));
            self.lone_value(side, if is_text { Kind::Text } else { kind });
        }
    }

    /// In a script's expression, `true` was equal to `"true"`.
    fn comparisons_with_truths(&self, words: &mut [Word]) {
        for middle in 1..words.len().saturating_sub(1) {
            let is_equality = COMPARISONS[..3].contains(&&*words[middle].text);
            for (side, other) in [(middle - 1, middle + 1), (middle + 1, middle - 1)] {
                let is_operand = tokens(&words[side].text).count() == 1;
                if is_equality
                    && is_operand
                    && !self.is_in_rule()
                    && is_quoted_truth(&words[other].text)
                {
                    words[side].text = quoted(&words[side].text);
                }
            }
        }
    }

    /// `NAME in VALUES`, after `for` or a search's name.
    fn each(&mut self, words: &mut [Word], is_search: bool) {
        let [name, _, values @ ..] = words else {
            return;
        };
        name.text = self.declare(&name.text);
        let whole = joined(values);

        let mut kind = Kind::Unknown;
        if self.is_in_rule() && !has_mark(&whole, "[(") {
            self.expression(values.iter_mut().collect(), true);
            let expression = format!("({})", joined(values));
            replace_all(values.iter_mut().collect(), expression);
        } else if self.is_in_rule()
            || self.values.calls_or_indexes(&whole)
            || (is_search && parse_expression(&Source::verbatim(&whole)).is_ok())
        {
            self.expression(values.iter_mut().collect(), true);
        } else {
            let mut ends = values.iter().flat_map(|value| value.text.split(".."));
            let first = ends.next().map(|end| self.values.kind(end));
            if ends.all(|end| Some(self.values.kind(end)) == first)
                && !whole.starts_with(['@', '$'])
            {
                kind = first.unwrap_or(kind);
            }
            self.loop_words(values, is_search);
        }
        self.values.guesses.insert(name.text.clone(), kind);
    }

    /// Keeps the values of a loop from being read as one expression.
    fn loop_words(&self, values: &mut [Word], is_search: bool) {
        let is_alone = values.len() == 1;
        for Word { text, .. } in values {
            if !is_search && self.values.is_calculation(text) {
                let (open, close) = if is_alone { ("(", ")") } else { ("${", "}") };
                *text = format!("{open}{text}{close}");
            } else if has_mark(text, "[]()") || ["+", "-", "*", "/"].contains(&&**text) {
                *text = match text.strip_prefix('@') {
                    Some(path) => format!("@{}", quoted(path)),
                    None => quoted(text),
                };
            } else if is_alone
                && !is_search
                && text.contains("..")
                && text.contains('$')
                && !is_count_from_digit(text)
            {
                // A second word keeps the first a word, and this range is empty.
                *text += " 1..0";
            }
        }
    }

    /// The words of `odds`, `wait` or `distribution`, which were one item or pattern if they could be.
    fn question(&self, command: &str, words: &mut [Word]) {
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

    /// Quotes the bare names that were text and no longer are. In a question, the name of a
    /// variable may be that of a measure, so there `quotes_variables` is false.
    fn expression(&self, words: Vec<&mut Word>, quotes_variables: bool) {
        let mut before = String::new();
        for word in words {
            let start = before.len();
            let mut tokens = tokens(&word.text).peekable();
            while let Some(token) = tokens.next() {
                let is_field = before.ends_with('.') && !before.ends_with("..");
                let is_call = tokens.peek() == Some(&Token::Mark("("));
                let wants_operand = before
                    .trim_end()
                    .chars()
                    .next_back()
                    .is_none_or(|c| "([,=".contains(c));
                let is_text = match token {
                    Token::Name(_) if is_field || is_call => false,
                    Token::Name("or" | "and") => wants_operand,
                    Token::Name(name) if is_keyword(name) => false,
                    Token::Name(name)
                        if !quotes_variables && NEW_MEASURES.contains(&&*name.to_lowercase()) =>
                    {
                        true
                    }
                    Token::Name(name) => {
                        is_dice(name) || (quotes_variables && self.values.is_variable(name))
                    }
                    _ => false,
                };
                before += &if is_text {
                    quoted(token.text())
                } else {
                    token.text().to_owned()
                };
            }
            drop(tokens);
            word.text = before[start..].to_owned();
            before.push(' ');
        }
    }

    /// Rewrites each substitution of a word.
    fn substitutions(&self, word: &str) -> String {
        let mut rewritten = String::new();
        for token in tokens(word) {
            let mut rest = token.text();
            let is_literal =
                matches!(token, Token::Quoted(text) if !words::is_in_double_quotes(text));
            while !is_literal && rest.contains('$') {
                let piece = words::piece_of_quotation(rest);
                rest = &rest[piece.len()..];
                rewritten += &self.substitution(piece);
            }
            rewritten += rest;
        }
        rewritten
    }

    fn substitution(&self, written: &str) -> String {
        let Some(path) = written.strip_prefix('$').filter(|path| !path.is_empty()) else {
            return written.to_owned();
        };
        let Some(inside) = path.strip_prefix('{').and_then(|it| it.strip_suffix('}')) else {
            let path = self.path(path);
            return if path.contains('[') {
                format!("${{{path}}}")
            } else {
                format!("${path}")
            };
        };
        if let Some(position) = inside
            .strip_prefix(ARGUMENT_VARIABLE)
            .filter(|it| is_name(it))
        {
            return format!("${{{position}}}");
        }

        // Within braces, a bare name is a variable. After `:-` comes a default, which is text.
        let (mut rest, default) = inside.split_at(inside.find(":-").unwrap_or(inside.len()));
        let mut rewritten = String::new();
        while let Some(token) = tokens(rest).next() {
            let (length, text) = match token {
                Token::Name(_) => {
                    let length = words::path_length(rest);
                    (length, self.path(&rest[..length]))
                }
                _ => (token.text().len(), self.substitutions(token.text())),
            };
            rewritten += &text;
            rest = &rest[length..];
        }
        format!("${{{rewritten}{default}}}")
    }

    /// A variable and its fields. A number that was no row's position was the name of a row.
    fn path(&self, path: &str) -> String {
        let mut steps = path.split('.');
        let variable = renamed(steps.next().unwrap_or_default());
        steps.fold(variable, |held, step| {
            let finds = |index: &str| self.values.evaluate(&format!("${held}[{index}]")).is_some();
            let name = quoted(step);
            if step
                .parse::<u64>()
                .is_ok_and(|position| !finds(&position.to_string()))
                && finds(&name)
            {
                format!("{held}[{name}]")
            } else {
                format!("{held}.{step}")
            }
        })
    }
}

fn is(word: &Word, keyword: &str) -> bool {
    word.text.eq_ignore_ascii_case(keyword)
}

/// A long dash before a letter was text, and now starts an option.
fn quote_long_dash(word: &mut Word) {
    let mut characters = word.text.chars();
    if let Some(dash @ ('—' | '–')) = characters.next()
        && characters.as_str().starts_with(char::is_alphabetic)
    {
        word.text = format!("\"{dash}\"{}", characters.as_str());
    }
}

fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|it| it.eq_ignore_ascii_case(word))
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

fn is_quoted_truth(word: &str) -> bool {
    matches!(tokens(word).next(), Some(Token::Quoted(it)) if is_truth(inside_quotes(it)))
}

/// A variable's name, changed if it is now dice notation.
fn renamed(name: &str) -> String {
    if is_dice(name) && name.starts_with(char::is_alphabetic) {
        format!("{name}_")
    } else {
        name.to_owned()
    }
}

/// Whether a range is like `1..$n`, which gives the same as words and as an expression.
fn is_count_from_digit(range: &str) -> bool {
    matches!(with_ones(range).as_bytes(), [b'0'..=b'9', b'.', b'.', b'1'])
}

fn drop_leading_zeros(number: &mut Word) {
    while let [b'0', b'0'..=b'9', ..] = number.text.as_bytes() {
        number.text.remove(0);
    }
}

/// The name of the option that a word is.
fn option(word: &Word) -> Option<String> {
    let name = word.text.strip_prefix("--")?.split('=').next()?;
    name.starts_with(char::is_alphabetic)
        .then(|| name.to_lowercase())
}

/// Those of a command's words that are no option and no option's value.
pub fn arguments<'w, 'a>(command: &str, words: &'w mut [Word<'a>]) -> Vec<&'w mut Word<'a>> {
    let takes_value = |name: String| commands::find(command)?.option(&name)?.value;
    let mut arguments = Vec::new();
    let mut words = words.iter_mut();
    while let Some(word) = words.next() {
        match option(word).map(takes_value) {
            None => arguments.push(word),
            Some(Some(_)) if !word.text.contains('=') => _ = words.next(),
            Some(_) => {}
        }
    }
    arguments
}

/// Makes the value of a `let` start a word of its own, and gives the place of that word.
fn split_after_equals_sign(words: &mut Vec<Word>) -> Option<usize> {
    let place = words.iter().position(|word| has_mark(&word.text, "="))?;
    let head = &mut words[place].text;
    let text = head.split_off(head.find('=')? + 1);
    if !text.is_empty() {
        words.insert(place + 1, Word { gap: "", text });
    }
    Some(place + 1)
}

fn append(words: &mut [Word], option: &str) {
    if let Some(last) = words.last_mut() {
        last.text += &format!(" {option}");
    }
}

fn joined(words: &[Word]) -> String {
    let texts: Vec<&str> = words.iter().map(|word| &*word.text).collect();
    texts.join(" ")
}

/// Puts one text in the place of several words.
fn replace_all(words: Vec<&mut Word>, text: String) {
    let mut words = words.into_iter();
    if let Some(first) = words.next() {
        first.text = text;
    }
    for word in words {
        word.gap = "";
        word.text.clear();
    }
}
