//! Completions and hints.
//!
//! The grammar reads the text with one more letter at its end, and says what that letter would be
//! a part of. The command table and a copy of the session then say what could stand there.

#[cfg(test)]
mod tests;
mod typed;

use itertools::{Itertools, chain};

use crate::arithmetic::Function;
use crate::base::quoting;
use crate::commands::{self, Command, LESSONS, WordKind};
use crate::interpreter::highlight::highlight_among;
use crate::language::question::MEASURES;
use crate::language::syntax::{CLAUSES, Dialect, KEYWORDS, Role, Token};
use crate::output::report::Line;
use crate::randomizer::replay::TITLES;
use crate::session::Session;
use typed::Typed;

/// The most words that are offered.
const MOST_WORDS: usize = 500;
/// The most names of one table that are looked through.
const MOST_NAMES: usize = 100 * MOST_WORDS;

/// What could replace the text from byte `start` to the cursor.
pub enum Completion {
    /// One of these.
    Words {
        /// Where the word begins.
        start: usize,
        /// The words that it could be.
        words: Vec<String>,
    },
    /// A path that begins as that text does.
    Path {
        /// Where the path begins, with any opening quote.
        start: usize,
    },
}

/// Helps with a line that is being typed.
pub struct Assistant {
    session: Session,
}

impl Assistant {
    pub(in crate::interpreter) fn new(session: Session) -> Assistant {
        Assistant { session }
    }

    /// The text, unchanged, in styled pieces.
    pub fn highlight(&self, text: &str) -> Line {
        highlight_among(text, &self.session.functions)
    }

    /// The ways to finish the word with which `before` ends.
    pub fn complete(&self, before: &str) -> Completion {
        self.completion(&Typed::new(before))
    }

    fn completion(&self, typed: &Typed) -> Completion {
        let mut start = typed.text.len();
        let mut words = Vec::new();

        for token in typed.at_cursor() {
            let written = typed.written(token.span);
            if let Some(reference) = self.reference_completion(typed, token) {
                return reference;
            }
            if let Some(path) = path_completion(typed, token) {
                return path;
            }

            // A wider token may be another reading of the same word, or a word around it.
            if words.is_empty() {
                start = token.span.start;
            }
            if token.span.start == start {
                words.extend(matching(written, self.candidates(typed, token)));
            }
        }
        offered(start, words)
    }

    /// The variables, or after a dot the fields of one, if a token is a reference.
    fn reference_completion(&self, typed: &Typed, token: &Token) -> Option<Completion> {
        let written = typed.written(token.span);
        let path = match token.role {
            Role::Reference => written.trim_start_matches(['$', '{']),
            Role::Name(Dialect::Interpolation) => written,
            _ => return None,
        };

        let mut known: Vec<String> = match path.rsplit_once('.') {
            Some((owner, _)) => self.fields(owner).unwrap_or_default(),
            None => {
                let held = self.session.variables.keys().map(String::as_str);
                owned(held.chain(typed.new_variables()))
            }
        };
        if written.starts_with("${") || token.role != Role::Reference {
            known.extend(self.functions());
        }
        let start = typed.text.len() - path.len();
        Some(offered(start, matching(path, known)))
    }

    /// The paths that go one field further than this one.
    fn fields(&self, path: &str) -> Option<Vec<String>> {
        let mut keys = path.split('.');
        let variable = self.session.variables.get(keys.next()?)?.clone();
        let value = keys.try_fold(variable, |value, key| value.named(key).ok())?;

        let fields = value.fields()?;
        let paths = fields.iter().map(|(key, _)| format!("{path}.{key}"));
        Some(paths.collect())
    }

    /// All that could stand where a token does.
    fn candidates(&self, typed: &Typed, token: &Token) -> Vec<String> {
        match token.role {
            Role::Command => owned(command_names().chain(KEYWORDS)),
            Role::CommandOrName => owned(command_names().chain(["not"])),
            Role::Stray(keywords) => owned(keywords.iter().copied()),
            Role::Name(dialect) => self.operands(dialect),
            Role::Option { command } | Role::Argument { command }
                if typed.written(token.span).starts_with('-') =>
            {
                let command = typed.command(command);
                let options = command.into_iter().flat_map(Command::all_options);
                options.map(|option| format!("--{}", option.name)).collect()
            }
            _ => typed
                .word_kind(token)
                .map_or_else(Vec::new, |kind| self.words(kind)),
        }
    }

    /// What a bare name in an expression could become.
    fn operands(&self, dialect: Dialect) -> Vec<String> {
        match dialect {
            Dialect::Script | Dialect::Interpolation => self.functions().collect(),
            Dialect::Rule | Dialect::Trial => self
                .functions()
                .chain(owned(["draw(", "decide("]))
                .collect(),
            Dialect::Question => {
                let measures = MEASURES.iter().map(|it| call_start(it.name, it.usage));

                let groups = self.session.groups.iter().map(|it| it.name.to_string());
                chain!(measures, self.functions(), groups, self.items(as_operand)).collect()
            }
        }
    }

    /// The start of a call of each function, built in or the user's.
    fn functions(&self) -> impl Iterator<Item = String> {
        let own = self.session.functions.values().map(|it| &*it.program.name);
        let built_in = Function::all().map(|it| -> &str { it.name() });
        built_in.chain(own).map(|name| format!("{name}("))
    }

    fn words(&self, kind: WordKind) -> Vec<String> {
        match kind {
            WordKind::Item => self.items(as_word),
            WordKind::Randomizer => {
                let mut all = self.session.all_randomizers();
                all.extend(self.session.tabletop_randomizers());
                all.iter().map(|it| as_word(&it.name)).collect()
            }
            WordKind::Command => owned(command_names().chain(commands::help::topics())),
            WordKind::Lesson => owned(LESSONS.iter().map(|lesson| lesson.name)),
            WordKind::Game => owned(TITLES.iter().map(|title| title.name)),
            WordKind::Mode => {
                let modes = TITLES.iter().flat_map(|title| title.modes);
                modes.map(|mode| as_word(mode)).collect()
            }
            WordKind::Seed => owned(["random"]),
            WordKind::OneOf(choices) => owned(choices.iter().copied()),
            _ => Vec::new(),
        }
    }

    /// The items of the randomizers that a command may be about without naming one.
    fn items(&self, written: fn(&str) -> String) -> Vec<String> {
        let randomizers = self.session.default_randomizers();
        let tables = randomizers.iter().map(|randomizer| randomizer.names());
        let names = tables.flat_map(|names| names.iter().take(MOST_NAMES));
        names.map(written).collect()
    }
}

fn path_completion(typed: &Typed, token: &Token) -> Option<Completion> {
    let start = token.span.start;
    let is_word = matches!(
        token.role,
        Role::Argument { .. } | Role::OptionValue { .. } | Role::Word
    );
    if is_word && typed.written(token.span).starts_with('@') {
        return Some(Completion::Path { start: start + 1 });
    }

    let is_path = matches!(
        typed.word_kind(token)?,
        WordKind::Path | WordKind::Script | WordKind::Destination
    );
    (is_path && !typed.written(token.span).starts_with('-')).then_some(Completion::Path { start })
}

fn command_names<'a>() -> impl Iterator<Item = &'a str> {
    commands::all().map(|command| command.name)
}

/// A measure's name, with its `(` if it cannot do without arguments.
fn call_start(name: &str, usage: &str) -> String {
    let needs_arguments = usage.contains('(') && !usage.ends_with("()");
    format!("{name}{}", if needs_arguments { "(" } else { "" })
}

fn as_word(name: &str) -> String {
    quoting::word(name).into_owned()
}

fn as_operand(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        name.to_owned()
    } else {
        quoting::quoted(name)
    }
}

fn owned<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words.into_iter().map(str::to_owned).collect()
}

/// Those of `words` that begin as `typed` does, whatever their case and quotes.
fn matching(typed: &str, mut words: Vec<String>) -> Vec<String> {
    let bare = |word: &str| word.trim_start_matches(['"', '\'']).to_lowercase();
    let typed = bare(typed);
    words.retain(|word| bare(word).starts_with(&typed));
    words
}

fn offered(start: usize, words: Vec<String>) -> Completion {
    let words = words
        .into_iter()
        .sorted()
        .dedup()
        .take(MOST_WORDS)
        .collect();
    Completion::Words { start, words }
}

/// The options that a hint lists.
const HINTED_OPTIONS: usize = 3;

impl Assistant {
    /// What to show, faintly, after the end of a line: the rest of a word, or what is still to
    /// come. The flag says whether the hint is text that can be accepted as it is.
    pub fn hint(&self, line: &str) -> Option<(String, bool)> {
        let typed = Typed::new(line);
        if line.is_empty() || line.ends_with([' ', '\t', '(']) {
            let usage = typed
                .at_cursor()
                .find_map(|token| usage(&typed, token, &self.session));
            return usage.filter(|it| !it.is_empty()).map(|it| (it, false));
        }

        let Completion::Words { start, words } = self.completion(&typed) else {
            return None;
        };
        let [only] = &words[..] else { return None };
        let rest = only
            .strip_prefix(&line[start..])
            .filter(|_| start < line.len())?;
        (!rest.is_empty()).then(|| (rest.to_owned(), true))
    }
}

/// What is due where a token would begin, and after that.
fn usage(typed: &Typed, token: &Token, session: &Session) -> Option<String> {
    let line = typed.text.rsplit(['\n', ';', '{']).next()?;

    match token.role {
        Role::FunctionArguments { function } => {
            let name = typed.written(function);
            let own = session.functions.get(&name.to_lowercase());
            let usage = own.map(|it| it.usage()).or_else(|| function_usage(name))?;
            let (_, parameters) = usage.split_once('(')?;
            Some(parameters.to_owned()).filter(|_| typed.text.len() == function.end + 1)
        }
        _ if token.span.start < typed.text.len() => None,
        Role::OptionValue { command, option } => match typed.option(command, option)?.value? {
            (_, WordKind::OneOf(choices)) => Some(choices.join("|")),
            (placeholder, _) => Some(placeholder.to_owned()),
        },
        Role::Argument { command } => {
            let params = typed.params_from(token, command);
            if !params.is_empty() {
                return Some(params.iter().map(|param| param.usage()).join(" "));
            }
            // Within a question, an option is seldom what comes next.
            let command = typed
                .command(command)
                .filter(|it| !it.takes(WordKind::Question))?;
            let options = command.options.iter();
            let unused = options.filter(|option| !line.contains(&format!("--{}", option.name)));
            let usages = unused.map(|it| format!("[{}]", it.usage()));
            Some(usages.take(HINTED_OPTIONS).join(" "))
        }
        Role::Stray(keywords) if keywords.contains(&"within") => {
            let unused = CLAUSES.iter().filter(|it| !line.contains(it.keyword));
            let mut usages = unused.map(|it| format!("[{} {}]", it.keyword, it.operand));
            Some(usages.join(" "))
        }
        Role::Stray(["="]) => Some("= VALUE".to_owned()),
        Role::Stray(["in"]) => Some("in VALUES { ... }".to_owned()),
        Role::Identifier => {
            let keyword = line.split_whitespace().next_back()?;
            match keyword.to_ascii_lowercase().as_str() {
                "let" | "remember" | "where" => Some("NAME = VALUE".to_owned()),
                "function" => Some("NAME(PARAMETERS) = VALUE".to_owned()),
                "for" | "sweep" | "solve" => Some("NAME in VALUES { ... }".to_owned()),
                _ => None,
            }
        }
        _ => None,
    }
}

fn function_usage(name: &str) -> Option<String> {
    let measure = MEASURES
        .iter()
        .find(|it| it.name.eq_ignore_ascii_case(name));
    let function = Function::named(name).map(Function::usage);
    function.or(measure.map(|it| it.usage.to_owned()))
}
