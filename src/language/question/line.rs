//! The line on which a question was asked, for showing what was probably meant.

use crate::base::source::Span;

/// A question's text, with its command and options.
#[derive(Clone)]
pub struct QuestionLine<'a> {
    pub command: &'static str,
    /// Where the command is named.
    pub name: Span,
    /// The text that spans index.
    pub source: &'a str,
    pub question: Span,
    /// The options that stand outside the question, each with a space before it.
    pub options: String,
}

impl<'a> QuestionLine<'a> {
    /// The most bytes of a line that is worth showing.
    const LONGEST: usize = 200;

    pub fn text(&self, span: Span) -> &'a str {
        self.source.get(span.range()).unwrap_or_default()
    }

    /// The whole line, with other text in the place of `span`.
    pub fn replacing(&self, span: Span, replacement: &str) -> String {
        let before = self.source.get(self.question.start..span.start);
        let after = self.source.get(span.end..self.question.end);
        let (Some(before), Some(after)) = (before, after) else {
            return replacement.to_owned();
        };

        let (command, options) = (self.command, &self.options);
        let line = format!("{command} {before}{replacement}{after}{options}");
        if line.len() > Self::LONGEST {
            return replacement.to_owned();
        }
        line
    }

    /// The whole line, with more words at the question's end.
    pub fn adding(&self, words: &str) -> String {
        let line = self.replacing(self.end(), &format!(" {words}"));
        line.trim_start().to_owned()
    }

    /// The whole line, with another command.
    pub fn asking(&self, command: &'static str) -> QuestionLine<'a> {
        QuestionLine {
            command,
            ..self.clone()
        }
    }

    /// The place just after the question.
    pub fn end(&self) -> Span {
        Span {
            start: self.question.end,
            ..self.question
        }
    }
}
