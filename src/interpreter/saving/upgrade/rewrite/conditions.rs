//! Comparisons, which were of texts where they could be.

use super::Rewriter;
use super::editing::is;
use crate::base::number::parse;
use crate::interpreter::saving::upgrade::values::{Kind, has_mark, is_truth};
use crate::interpreter::saving::upgrade::words::{Token, Word, inside_quotes, quoted, tokens};

const COMPARISONS: [&str; 9] = ["==", "!=", "≠", "<", "<=", "≤", ">", ">=", "≥"];

impl Rewriter<'_> {
    /// A condition, in which two words around a comparison were compared as text where they could be.
    pub(super) fn condition(&mut self, words: &mut [Word]) {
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
    pub(super) fn comparisons_with_truths(&self, words: &mut [Word]) {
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
}

fn is_quoted_truth(word: &str) -> bool {
    matches!(tokens(word).next(), Some(Token::Quoted(it)) if is_truth(inside_quotes(it)))
}
