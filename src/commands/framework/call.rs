//! What a handler is given.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use super::arg::Arg;
use super::option::{ANYWAY, LABEL, OptionSpec, OptionValue, TITLE, TypedOption};
use crate::arithmetic::dice::notation;
use crate::base::error::{Error, Result, error};
use crate::base::host::Host;
use crate::base::limits;
use crate::base::source::{Source, Span};
use crate::language::Value;
use crate::language::resolve::{Scope, is_random};
use crate::language::rule::{self, RuleSurroundings};
use crate::language::syntax::{
    Block, Complement, Expression, FunctionDefinition, Invocation, Node, Question, ResultUse,
    parse_expression,
};
use crate::odds::Distribution;
use crate::output::render::Format;
use crate::output::report::{Part, Report, Style};
use crate::randomizer::Randomizer;
use crate::session::Session;

/// One use of a command, with its words worked out.
pub struct Call<'a> {
    pub args: &'a [Arg],
    pub options: &'a [(&'static OptionSpec, Arg)],
    pub session: &'a mut Session,
    pub host: &'a dyn Host,
    /// The script that the spans are in.
    pub source: &'a Arc<Source>,
    /// The command as it is written.
    pub invocation: &'a Invocation,
    /// That script's own arguments.
    pub arguments: &'a [String],
    /// What the command takes besides words. Handlers read it through the methods.
    pub complement: Option<&'a Complement>,
    pub search_block: Option<&'a dyn SearchBlock>,
    /// Whether a saved session is being opened in silence, so that only the command's effects count.
    pub is_unseen: bool,
}

/// The block of a search or a comparison, which the interpreter runs on the command's behalf.
pub trait SearchBlock {
    /// The name that a search gives a value to. A comparison's is empty.
    fn variable(&self) -> &str;

    /// Whether anything in the block may read that variable.
    fn uses_variable(&self) -> bool;

    /// What some words stand for, as they would after `for`. Fails if that is over `most` values.
    fn values(&self, words: &[Arg], most: usize) -> Result<Vec<Value>>;

    /// Runs the block on a copy of the session, showing nothing, and gives its answers in order.
    fn run(&self, copy: Session) -> Result<Vec<Answer>>;
}

/// The result of a statement in a search's block.
pub struct Answer {
    /// Its `--label`, or else the statement as it is written.
    pub label: String,
    /// Its main value.
    pub value: Value,
    pub kind: AnswerKind,
    pub span: Span,
    pub fields: Vec<(&'static str, Value)>,
    pub distribution: Option<Rc<Distribution>>,
    pub observed: Option<f64>,
}

impl Answer {
    /// What a search or a comparison keeps of a report. `written` is the text at `span`.
    pub fn of(report: &Report, written: &str, span: Span) -> Answer {
        let label = report.get("label").and_then(Value::as_text);
        Answer {
            label: label.map_or(written, |label| label).to_owned(),
            value: report.value.clone().unwrap_or(Value::NULL),
            kind: match report.get("chance") {
                Some(_) => AnswerKind::Chance,
                None => AnswerKind::Amount,
            },
            span,
            fields: report.fields.clone(),
            distribution: report.distribution.clone(),
            observed: report.observed,
        }
    }
}

/// What an answer is, which decides how a search writes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AnswerKind {
    Chance,
    Amount,
}

impl<'a> Call<'a> {
    /// The value of an option.
    pub fn get<T: OptionValue<'a>>(&self, option: TypedOption<T>) -> T {
        let name = option.spec.name;
        let given = self.options.iter().filter(|(given, _)| given.name == name);
        T::read(&option.spec, given.map(|(_, value)| value))
    }

    /// The question, if one is asked.
    pub fn question(&self) -> Option<&'a Question> {
        match self.complement {
            Some(Complement::Question(question)) => Some(question),
            _ => None,
        }
    }

    /// The expression of a command that requires one.
    pub fn expression(&self) -> &'a Expression {
        match self.complement {
            Some(Complement::Expression(expression)) => expression,
            _ => unreachable!("binding refuses a call without its expression"),
        }
    }

    pub fn function(&self) -> Option<&'a FunctionDefinition> {
        match self.complement {
            Some(Complement::Function(definition)) => Some(definition),
            _ => None,
        }
    }

    pub fn rule(&self) -> Option<&'a Block> {
        match self.complement {
            Some(Complement::Rule(rule)) => Some(rule),
            _ => None,
        }
    }

    /// The block of a command that is a search.
    pub fn search(&self) -> &'a dyn SearchBlock {
        self.search_block
            .expect("binding refuses a search without its block")
    }

    /// The values of a search, of which there may be `most`.
    pub fn loop_values(&self, most: usize) -> Result<Vec<Value>> {
        self.search().values(self.args, most)
    }

    /// A scope for expressions that are not random.
    pub fn scope(&self) -> Scope<'_> {
        let Session {
            variables,
            functions,
            ..
        } = &*self.session;
        Scope::new(self.source, variables, functions, self.arguments, self.host)
    }

    /// A scope for expressions whose random calls draw from the session's generator.
    pub fn random_scope(&mut self) -> Scope<'_> {
        let session = &mut *self.session;
        Scope::new(
            self.source,
            &session.variables,
            &session.functions,
            self.arguments,
            self.host,
        )
        .drawing_from(&mut session.generator)
    }

    /// Compiles a rule, a function or a trial that stands in `source`, among the session's names.
    pub fn compile<T>(
        &self,
        source: &Arc<Source>,
        compile: impl FnOnce(&RuleSurroundings) -> Result<T>,
    ) -> Result<T> {
        compile(&RuleSurroundings {
            source,
            variables: &self.session.variables,
            functions: &self.session.functions,
            groups: &self.session.groups,
            arguments: self.arguments,
            randomizers: &|name| self.randomizer(name),
            host: self.host,
        })
    }

    /// The randomizer with this name, or else the one that it is as a random expression.
    pub fn randomizer(&self, name: &str) -> Result<Randomizer> {
        self.session.randomizer(name).or_else(|unknown| {
            let source = Source::new("<randomizer>", name);
            let expression = match parse_expression(&source) {
                Ok(expression) if is_random(&expression, &self.session.functions) => expression,
                Err(error) if notation::is_dice(name) => return Err(error.in_source(&source)),
                _ => return Err(unknown),
            };
            let compiled = self.compile(&source, |outside| {
                rule::compile_randomizer(name, expression, outside)
            });
            let rule = compiled.map_err(|error| error.in_source(&source))?;
            Ok(Randomizer::new(name, "one trial for each draw", rule))
        })
    }

    /// Fails if any of these options is given. `why` ends the sentence "`--option` ...".
    pub fn forbid(&self, options: &[OptionSpec], why: &str) -> Result<()> {
        let is_forbidden = |name| options.iter().any(|option| option.name == name);
        match self.options.iter().find(|(it, _)| is_forbidden(it.name)) {
            Some((option, value)) => Err(error!("`--{}` {why}", option.name).at(value.span)),
            None => Ok(()),
        }
    }

    /// A report with the `--label` and the `--title` that were asked for.
    pub fn captioned(&self, mut report: Report) -> Result<Report> {
        if let Some(label) = self.get(LABEL) {
            report = report.field("label", &*label.text);
        }
        if let Some(title) = self.get(TITLE) {
            let lacking = || Format::Svg.lacking().at(title.span);
            report.chart.as_mut().ok_or_else(lacking)?.title = title.text.clone();
            let heading = Part::Prose(Style::Strong.of(&title.text).into());
            report.text.insert(0, heading);
        }
        Ok(report)
    }

    /// Fails for what is probably a mistake, unless `--anyway` says that it is none.
    pub fn doubt(&self, error: Error) -> Result<()> {
        if self.get(ANYWAY) {
            return Ok(());
        }
        Err(error.unless_given(ANYWAY.spec.name, "go ahead"))
    }

    /// The session's variables that its words or its rule refer to.
    pub fn variables_read(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        Node::Invocation(self.invocation, ResultUse::Shown).each_reference(|reference| {
            if self.session.variables.contains_key(&*reference.name) {
                names.insert(reference.name.to_string());
            }
        });
        for own in self.rule().map(Block::targets).unwrap_or_default() {
            names.remove(&*own.text);
        }
        names
    }

    /// The argument at `place` as a count of pieces.
    pub fn count(&self, place: usize, default: u64) -> Result<u64> {
        match self.args.get(place) {
            Some(count) => count.whole("a count", 0..=limits::COUNT),
            None => Ok(default),
        }
    }

    /// Marks all the arguments as the spot of an error.
    pub fn blame_args(&self) -> impl Fn(Error) -> Error + use<> {
        let spot = self.args.iter().map(|arg| arg.span).reduce(Span::to);
        move |error| match spot {
            Some(span) => error.at(span),
            None => error,
        }
    }
}
