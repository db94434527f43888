//! JSON and JSON Lines, with the comments, trailing commas and bare keys that people add.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::nodes::{NodeKind, Tree};
use crate::base::error::{Error, Result, error};
use crate::base::text;
use crate::base::watch::Watch;
use crate::input::{Origin, Passage};

/// The passage from its first bracket, if nothing but comments comes before one.
pub fn body(passage: Passage<'_>) -> Option<Passage<'_>> {
    let mut rest = passage.text.trim_start();
    loop {
        let comment_end = match rest.as_bytes() {
            [b'[' | b'{', ..] => return Some(passage.starting_at(rest)),
            [b'#', ..] | [b'/', b'/', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return None,
        };
        rest = rest.split_once(comment_end)?.1.trim_start();
    }
}

pub fn parse(passage: Passage, origin: Origin, watch: &dyn Watch) -> Result<Tree> {
    let passage = body(passage).unwrap_or(passage);
    let mut parser = JsonParser {
        scanner: Scanner::new(passage.text, &ScannerOptions::default()),
        uncounted: passage,
        counted: 0,
        tree: Tree::default(),
        watch,
    };

    match parser.values() {
        Ok(()) => Ok(parser.tree),
        Err(error) => Err(origin.blame(parser.line(), error)),
    }
}

struct JsonParser<'a> {
    scanner: Scanner<'a>,
    /// The text whose lines have not been counted, and the bytes before that.
    uncounted: Passage<'a>,
    counted: usize,
    tree: Tree,
    watch: &'a dyn Watch,
}

impl<'a> JsonParser<'a> {
    fn values(&mut self) -> Result<()> {
        while let Some(token) = self.next_token()? {
            self.value("", token)?;
        }
        Ok(())
    }

    /// Adds the value that starts with `first`. The tree's limit on nesting bounds the recursion.
    fn value(&mut self, key: &str, first: Token<'a>) -> Result<()> {
        self.watch.poll()?;
        let line = self.line();
        match first {
            Token::OpenBracket => self.container(NodeKind::Array, key, &Token::CloseBracket)?,
            Token::OpenBrace => self.container(NodeKind::Object, key, &Token::CloseBrace)?,
            Token::Null => self.tree.scalar(key, "", line),
            Token::String(_) | Token::Number(_) | Token::Boolean(_) => {
                self.tree.scalar(key, first.as_str(), line);
            }
            other => return Err(expected("a value", &other)),
        }
        Ok(())
    }

    fn container(&mut self, kind: NodeKind, key: &str, closer: &Token) -> Result<()> {
        let line = self.line();
        self.tree.open(kind, key, line)?;

        let mut token = self.inner_token()?;
        while token != *closer {
            match kind {
                NodeKind::Object => self.field(&token)?,
                _ => self.value("", token)?,
            }
            token = match self.inner_token()? {
                Token::Comma => self.inner_token()?,
                last if last == *closer => last,
                other => return Err(expected(&format!("`,` or `{}`", closer.as_str()), &other)),
            };
        }
        self.tree.close();
        Ok(())
    }

    fn field(&mut self, key: &Token) -> Result<()> {
        if !matches!(key, Token::String(_) | Token::Word(_) | Token::Number(_)) {
            return Err(expected("a key", key));
        }
        let colon = self.inner_token()?;
        if colon != Token::Colon {
            return Err(expected("`:`", &colon));
        }

        let first = self.inner_token()?;
        self.value(key.as_str(), first)
    }

    /// The next token of an array or object, which must have one.
    fn inner_token(&mut self) -> Result<Token<'a>> {
        let token = self.next_token()?;
        token.ok_or_else(|| invalid("it ends before its brackets are closed"))
    }

    fn next_token(&mut self) -> Result<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Ok(token) => return Ok(token),
                Err(cause) => return Err(invalid(&cause.kind().to_string().to_lowercase())),
            }
        }
    }

    /// The line of the last token.
    fn line(&mut self) -> usize {
        let start = self.scanner.token_start();
        let rest = &self.uncounted.text[start - self.counted..];
        self.uncounted = self.uncounted.starting_at(rest);
        self.counted = start;
        self.uncounted.first_line
    }
}

fn invalid(cause: &str) -> Error {
    error!("this is not valid JSON: {cause}")
}

fn expected(wanted: &str, found: &Token) -> Error {
    let found = text::excerpt(found.as_str());
    invalid(&format!("`{found}` stands where {wanted} should"))
}
