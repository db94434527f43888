//! The parsers' input and their failures, and the combinators that need to see inside either.

use std::cell::{Cell, RefCell};
use std::str::{CharIndices, Chars};

use nom::error::{ErrorKind, ParseError};
use nom::multi::fold_many0;
use nom::{Compare, CompareResult, Needed, Offset, Parser};

use crate::base::error::{Error, Result, error};
use crate::base::source::{Source, Span};
use crate::base::watch::Watch;
use crate::base::{limits, text};
use crate::language::syntax::Vocabulary;
use crate::language::syntax::{Dialect, Role, Token};

/// What stays the same through one reading of a text.
pub struct Reading<'a> {
    pub source: &'a Source,
    pub vocabulary: &'static dyn Vocabulary,
    pub watch: &'a dyn Watch,
    /// Where tokens are collected, if the text is still being typed.
    pub tokens: Option<RefCell<Vec<Token>>>,
    /// How many statements the present top-level one contains so far.
    statements: Cell<usize>,
}

/// The text that is still to be read, and what encloses it.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a str,
    pub reading: &'a Reading<'a>,
    pub surroundings: Surroundings,
}

#[derive(Clone, Copy)]
pub struct Surroundings {
    pub dialect: Dialect,
    /// Whether a rule's statements are those of a function.
    pub is_in_function: bool,
    /// The blocks that are open.
    pub blocks: u8,
    /// The brackets, signs and powers that are open.
    pub nesting: u8,
    /// Whether a line end is only a space, as it is in brackets.
    pub spans_lines: bool,
    /// Whether a single `=` compares, as it does in a question or a condition.
    pub equals_compares: bool,
    /// Whether the text is only being looked at, and so leaves no tokens.
    pub is_trial: bool,
    /// Where the outermost expression or rule began.
    pub opened_at: Option<u32>,
}

/// Why a parser did not match.
pub struct Fault {
    /// How far it had read.
    pub reached: usize,
    /// What to tell the user. It is there once no other branch can match.
    pub error: Option<Error>,
}

pub type Parsed<'a, T> = nom::IResult<Cursor<'a>, T, Fault>;

/// A parser of this grammar.
pub trait Reads<'a, T>: Parser<Cursor<'a>, Output = T, Error = Fault> {}

impl<'a, T, P: Parser<Cursor<'a>, Output = T, Error = Fault>> Reads<'a, T> for P {}

impl<'a> Reading<'a> {
    pub fn new(
        source: &'a Source,
        vocabulary: &'static dyn Vocabulary,
        watch: &'a dyn Watch,
    ) -> Reading<'a> {
        Reading {
            source,
            vocabulary,
            watch,
            tokens: None,
            statements: Cell::new(0),
        }
    }

    /// A cursor at the start of the text.
    pub fn whole(&'a self) -> Cursor<'a> {
        Cursor {
            rest: &self.source.text,
            reading: self,
            surroundings: Surroundings {
                dialect: Dialect::Script,
                is_in_function: false,
                blocks: 0,
                nesting: 0,
                spans_lines: false,
                equals_compares: false,
                is_trial: false,
                opened_at: None,
            },
        }
    }
}

impl<'a> Cursor<'a> {
    /// The whole text, read and unread.
    pub fn text(self) -> &'a str {
        &self.reading.source.text
    }

    pub fn place(self) -> usize {
        self.text().offset(self.rest)
    }

    /// The span that a parser covered in going from here to `rest`.
    pub fn span_to(self, rest: Cursor) -> Span {
        self.reading.source.span(self.place()..rest.place())
    }

    pub fn advanced(self, bytes: usize) -> Cursor<'a> {
        Cursor {
            rest: &self.rest[bytes..],
            ..self
        }
    }

    /// What is left of this line.
    pub fn line(self) -> &'a str {
        self.rest.split('\n').next().unwrap_or_default()
    }

    /// Whether mistakes are to be passed over, because the text is still being typed.
    pub fn is_lenient(self) -> bool {
        self.reading.tokens.is_some()
    }

    pub fn mark(self, role: Role, span: Span) {
        if let Some(tokens) = &self.reading.tokens
            && !self.surroundings.is_trial
        {
            tokens.borrow_mut().push(Token { role, span });
        }
    }

    /// Lets another branch be tried.
    pub fn mismatch<T>(self) -> Parsed<'a, T> {
        Err(nom::Err::Error(Fault::from_error_kind(
            self,
            ErrorKind::Fail,
        )))
    }

    /// Ends the parse, so that no other branch is tried.
    pub fn fail<T>(self, error: Error) -> Parsed<'a, T> {
        Err(nom::Err::Failure(Fault {
            reached: self.place(),
            error: Some(error),
        }))
    }

    /// Ends the parse if a top-level statement, whose tree is held whole, contains too many others.
    pub fn count_statement(self) -> Parsed<'a, ()> {
        let count = match self.surroundings.blocks {
            0 => 0,
            _ => self.reading.statements.get() + 1,
        };
        self.reading.statements.set(count);
        if count > limits::BLOCK_STATEMENTS {
            let limit = text::grouped(limits::BLOCK_STATEMENTS);
            let error = error!("this block is past the limit of {limit} statements");
            return self.fail(error.help("move them to a file of their own, and `run` it"));
        }
        self.poll()
    }

    /// Ends the parse if the user has asked to stop.
    pub fn poll(self) -> Parsed<'a, ()> {
        match self.reading.watch.poll() {
            Ok(()) => Ok((self, ())),
            Err(error) => self.fail(error),
        }
    }
}

/// What a parser made, or what to tell the user.
pub fn outcome<T>(source: &Source, parsed: Parsed<T>) -> Result<T> {
    parsed
        .map(|(_, made)| made)
        .map_err(|failure| error_of(source, failure))
}

pub fn error_of(source: &Source, failure: nom::Err<Fault>) -> Error {
    let fault = match failure {
        nom::Err::Error(fault) | nom::Err::Failure(fault) => fault,
        nom::Err::Incomplete(_) => unreachable!("no parser here streams"),
    };
    let spot = source.span(fault.reached..fault.reached);
    let error = fault.error.unwrap_or_else(|| error!("this cannot be read"));
    error.at(spot)
}

/// Gives the span that a parser covers, beside what it makes.
pub fn spanned<'a, T>(mut parser: impl Reads<'a, T>) -> impl Reads<'a, (T, Span)> {
    move |input: Cursor<'a>| {
        let (rest, made) = parser.parse(input)?;
        Ok((rest, (made, input.span_to(rest))))
    }
}

/// Leaves a token for what a parser covers, or had covered when it met a mistake.
pub fn marked<'a, T>(role: Role, mut parser: impl Reads<'a, T>) -> impl Reads<'a, T> {
    move |input: Cursor<'a>| {
        let parsed = parser.parse(input);
        let end = match &parsed {
            Ok((rest, _)) => rest.place(),
            Err(nom::Err::Failure(fault)) => fault.reached,
            Err(_) => return parsed,
        };

        input.mark(role, input.reading.source.span(input.place()..end));
        parsed
    }
}

/// Runs a parser in changed surroundings, which end where it does.
pub fn surrounded<'a, T>(
    change: impl Fn(&mut Surroundings),
    mut parser: impl Reads<'a, T>,
) -> impl Reads<'a, T> {
    move |input: Cursor<'a>| {
        let mut inside = input;
        change(&mut inside.surroundings);

        let (mut rest, made) = parser.parse(inside)?;
        rest.surroundings = input.surroundings;
        Ok((rest, made))
    }
}

/// Runs a parser without leaving tokens.
pub fn trial<'a, T>(parser: impl Reads<'a, T>) -> impl Reads<'a, T> {
    surrounded(|inside| inside.is_trial = true, parser)
}

/// As `many0`, but it allocates nothing until there is a match, and most often there is none.
pub fn zero_or_more<'a, T>(parser: impl Reads<'a, T>) -> impl Reads<'a, Vec<T>> {
    fold_many0(parser, Vec::new, |mut all, next| {
        all.push(next);
        all
    })
}

/// Runs a parser one level further into an expression.
pub fn nested<'a, T>(parser: impl Reads<'a, T>) -> impl Reads<'a, T> {
    let mut deeper = surrounded(|inside| inside.nesting += 1, parser);

    move |input: Cursor<'a>| {
        if usize::from(input.surroundings.nesting) < limits::NESTING {
            return deeper.parse(input);
        }
        let error = error!(
            "this expression nests deeper than the limit of {}",
            limits::NESTING
        );
        input.fail(error.at(input.span_to(input)))
    }
}

/// Makes a parser of plain text into one of this grammar.
pub fn plain<'a, T>(mut parser: impl Parser<&'a str, Output = T, Error = ()>) -> impl Reads<'a, T> {
    move |input: Cursor<'a>| match parser.parse(input.rest) {
        Ok((rest, made)) => Ok((Cursor { rest, ..input }, made)),
        Err(_) => input.mismatch(),
    }
}

impl ParseError<Cursor<'_>> for Fault {
    fn from_error_kind(input: Cursor, _: ErrorKind) -> Fault {
        Fault {
            reached: input.place(),
            error: None,
        }
    }

    fn append(_: Cursor, _: ErrorKind, other: Fault) -> Fault {
        other
    }
}

impl<'a> nom::Input for Cursor<'a> {
    type Item = char;
    type Iter = Chars<'a>;
    type IterIndices = CharIndices<'a>;

    fn input_len(&self) -> usize {
        self.rest.len()
    }

    fn take(&self, bytes: usize) -> Self {
        Cursor {
            rest: &self.rest[..bytes],
            ..*self
        }
    }

    fn take_from(&self, bytes: usize) -> Self {
        self.advanced(bytes)
    }

    fn take_split(&self, bytes: usize) -> (Self, Self) {
        (self.take_from(bytes), self.take(bytes))
    }

    fn position<P: Fn(char) -> bool>(&self, predicate: P) -> Option<usize> {
        self.rest.find(predicate)
    }

    fn iter_elements(&self) -> Chars<'a> {
        self.rest.chars()
    }

    fn iter_indices(&self) -> CharIndices<'a> {
        self.rest.char_indices()
    }

    fn slice_index(&self, characters: usize) -> std::result::Result<usize, Needed> {
        self.rest.slice_index(characters)
    }
}

impl Compare<&str> for Cursor<'_> {
    fn compare(&self, text: &str) -> CompareResult {
        self.rest.compare(text)
    }

    fn compare_no_case(&self, text: &str) -> CompareResult {
        self.rest.compare_no_case(text)
    }
}
