//! The items, groups and patterns that a question looks for.

use super::labels::{Label, Target};
use super::resolver::{Missing, Namespace, Resolver};
use super::signature::{MEASURES, MeasureSignature};
use crate::arithmetic::{Datum, Real};
use crate::base::error::{Error, Result, error};
use crate::base::names::{Item, Names};
use crate::base::number::parse;
use crate::base::source::Span;
use crate::base::{quoting, text};
use crate::language::resolve::Wanted;
use crate::language::syntax::{Expression, ExpressionKind, is_question_operator};
use crate::language::{Phrase, Value};
use crate::odds::{ItemSet, Pattern};

/// A run of more items than this, which are numbers in a row, is said as `1 to 10`.
const LONGEST_LISTED_RUN: usize = 4;

/// The number that an item's name stands for.
pub fn item_value(name: &str) -> Option<Real> {
    if let Ok(whole) = name.parse() {
        return Some(Real::whole(whole));
    }
    let fraction = parse::number(name).and_then(|written| written.value());
    fraction.and_then(Real::exact).ok()
}

impl<'a> Namespace<'a> {
    /// Whether a word is an item or a group.
    pub fn knows(&self, word: &str) -> bool {
        let is_group = |name: &str| text::folded(name) == text::folded(word);
        self.randomizer.names().find(word).is_some() || self.group_names().any(is_group)
    }

    /// The user's groups, and then the randomizer's own.
    fn group_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let users = self.groups.iter().map(|group| &*group.name);
        users.chain(
            self.randomizer
                .rule
                .groups()
                .iter()
                .map(|group| &*group.name),
        )
    }

    /// The item, group or measure that a mistyped word most resembles, as a question has it.
    pub fn nearest(&self, word: &str) -> Option<String> {
        let measures = MEASURES.iter().map(|measure| measure.name);
        let known = self
            .group_names()
            .chain(measures)
            .chain(self.randomizer.names().iter());
        let meant = text::nearest(word, known).filter(|&meant| meant != word)?;

        let is_name = meant.chars().all(|c| c.is_alphanumeric() || c == '_');
        Some(if is_name {
            meant.to_owned()
        } else {
            quoting::quoted(meant)
        })
    }
}

impl Resolver<'_, '_> {
    /// An expression that stands where an item, group or pattern is wanted.
    pub(super) fn target(&mut self, expression: &Expression) -> Result<Target> {
        let span = expression.span;
        match &expression.kind {
            ExpressionKind::Name(word) | ExpressionKind::Pattern(word) => self.word(word, span),
            ExpressionKind::Bool(truth) => self.word(&truth.to_string(), span),
            ExpressionKind::List(entries) => {
                let members = entries
                    .iter()
                    .map(|entry| Ok((self.target(entry)?, entry.span)));
                let members = members.collect::<Result<Vec<_>>>()?;
                self.union(members, span)
            }
            _ => {
                let value = self.evaluate(Wanted::Entry, expression)?;
                self.held_target(&value, span)
            }
        }
    }

    /// As [`target`](Self::target), for an expression whose value is known.
    pub(super) fn held_target(&mut self, value: &Value, span: Span) -> Result<Target> {
        match (value.main()?, value.to_datum(self.scope.host)?) {
            (Value::Datum(Datum::Text(word)), _) => self.word(word, span),
            (Value::Word(word), _) if self.namespace.knows(word) => self.word(word, span),
            (_, Datum::List(pieces)) if value.as_sequence().is_some() => {
                self.sequence(&pieces, span)
            }
            (_, datum) => self.datum_target(&datum, span),
        }
    }

    fn datum_target(&mut self, datum: &Datum<Phrase>, span: Span) -> Result<Target> {
        match datum {
            Datum::Text(word) => self.word(word, span),
            Datum::Bool(truth) => self.word(&truth.to_string(), span),
            Datum::Number(number) => self.numbered(number, span),
            Datum::List(entries) => {
                let members = entries
                    .iter()
                    .map(|entry| Ok((self.datum_target(entry, span)?, span)));
                let members = members.collect::<Result<Vec<_>>>()?;
                self.union(members, span)
            }
        }
    }

    /// A word is an item first, then a group, and then a pattern.
    fn word(&mut self, word: &str, span: Span) -> Result<Target> {
        if let Some(item) = self.names().find(word) {
            return Ok(self.item(item));
        }
        if let Some(group) = self.group(word, span)? {
            return Ok(group);
        }

        let owner = &self.namespace.randomizer.name;
        match Pattern::parse(word, self.names(), owner) {
            Ok(pattern) if pattern.length() > 0 => Ok(self.pattern(pattern, word)),
            Err(_) if word.split(' ').any(is_question_operator) => {
                let error = error!("a text in quotes is an item, a group or a pattern");
                Err(error.help(self.line.suggestion(span, word)).at(span))
            }
            Err(error) if self.is_meant_as_pattern(word) => Err(error.at(span)),
            _ => Err(self.unknown_word(word, span)),
        }
    }

    /// Whether a word that names nothing is better told what is wrong with it as a pattern.
    fn is_meant_as_pattern(&self, word: &str) -> bool {
        let first = word.split_whitespace().next();
        word.contains(['[', ']', '*', ',', '|'])
            || first.is_none_or(|it| self.names().find(it).is_some())
    }

    fn item(&self, item: Item) -> Target {
        Target {
            pattern: Pattern::exactly(&[item]),
            label: Label::Single(text::excerpt(&self.names()[item]).into_owned()),
        }
    }

    fn pattern(&self, pattern: Pattern, written: &str) -> Target {
        let written = text::excerpt(written).into_owned();
        // Without these words, `S,Z` could be taken for S and Z in any order.
        let label = if written.contains([' ', ',']) {
            format!("the pattern {written}")
        } else {
            written
        };
        Target {
            pattern,
            label: Label::Single(label),
        }
    }

    /// The group with this name, as far as the randomizer has its items.
    fn group(&mut self, name: &str, span: Span) -> Result<Option<Target>> {
        let Namespace {
            randomizer, groups, ..
        } = self.namespace;
        let target = |name: &str, items: &[Item]| Target {
            pattern: Pattern::one_of(ItemSet::of(items.iter().copied())),
            label: Label::Group(text::excerpt(name).into_owned()),
        };
        let Some(group) = groups.find(name) else {
            let mut own = randomizer.rule.groups().iter();
            let group = own.find(|group| group.name.eq_ignore_ascii_case(name));
            return Ok(group.map(|group| target(&group.name, &group.items)));
        };

        let names = self.names();
        let items: Vec<Item> = group
            .items
            .iter()
            .filter_map(|name| names.find(name))
            .collect();
        let missing = group.items.iter().filter(|name| names.find(name).is_none());
        let missing = text::listed(missing, "or");
        let owner = &randomizer.name;
        let name = &group.name;
        if items.is_empty() {
            return Err(error!("{owner} has none of the group `{name}`: no {missing}").at(span));
        }
        if items.len() < group.items.count() {
            self.lacks_members = true;
            self.warn(format!(
                "{owner} has only part of the group `{name}`: no {missing}"
            ));
        }
        Ok(Some(target(name, &items)))
    }

    /// The item that is named by a number.
    pub(super) fn numbered(&mut self, number: &Real, span: Span) -> Result<Target> {
        let names = self.names();
        let written = number.to_string();
        let has_value = |&item: &Item| item_value(&names[item]).as_ref() == Some(number);
        if let Some(item) = names
            .find(&written)
            .or_else(|| names.items().find(has_value))
        {
            return Ok(self.item(item));
        }

        let error = self.unknown_word(&written, span);
        let owner = &self.namespace.randomizer.name;
        if Pattern::parse(&written, names, owner).is_err() {
            return Err(error);
        }
        let line = self.line.replacing(span, &quoting::quoted(&written));
        Err(error.help(format!("for its digits as a pattern, quote it: `{line}`")))
    }

    /// A list is a group.
    fn union(&self, members: Vec<(Target, Span)>, span: Span) -> Result<Target> {
        let mut items = Vec::new();
        for (member, span) in &members {
            let set = self.set_of(member, "a list", *span)?;
            match set.named() {
                [] => items.extend(self.names().items().filter(|&item| set.contains(item))),
                named => items.extend(named),
            }
        }

        let label = match &members[..] {
            [] => return Err(error!("this list names no item").at(span)),
            [(only, _)] => only.label.clone(),
            _ => Label::Choice(choice_words(&items, self.names())),
        };
        Ok(Target {
            pattern: Pattern::one_of(ItemSet::of(items)),
            label,
        })
    }

    /// Pieces that were dealt are a pattern.
    fn sequence(&mut self, pieces: &[Datum<Phrase>], span: Span) -> Result<Target> {
        let mut items = Vec::new();
        for piece in pieces {
            items.extend(self.datum_target(piece, span)?.pattern.named());
        }
        if items.is_empty() {
            return Err(error!("the sequence is empty").at(span));
        }

        let names = self.names();
        let words = text::spaced(
            items.iter().map(|&item| names[item].to_owned()),
            items.len(),
        );
        Ok(self.pattern(Pattern::exactly(&items), &words))
    }

    /// The items of what must be a single draw. `user` is what needs them.
    pub(super) fn set_of(&self, target: &Target, user: &str, span: Span) -> Result<ItemSet> {
        if let Some(set) = target.pattern.as_set() {
            return Ok(set.clone());
        }

        let written = target.label.text();
        let draws = text::counted(target.pattern.length(), "draw");
        let error = error!("{user} takes items and groups, and this is a pattern of {draws}");
        if written.contains(['[', '*', ' ']) {
            return Err(error.at(span));
        }
        let help = self.line.suggestion(span, &format!("[{written}]"));
        Err(error.help(help).at(span))
    }

    fn unknown_word(&mut self, word: &str, span: Span) -> Error {
        if let Some(measure) = MeasureSignature::named(word) {
            return error!("`{word}` is no item or group")
                .help(format!(
                    "as a measure of the draws, it is written `{}`",
                    measure.usage
                ))
                .at(span);
        }

        // Two items that differ only in case have an error of their own.
        let names = self.names();
        let owner = &self.namespace.randomizer.name;
        let is_alike = |name: &str| text::folded(name) == text::folded(word);
        if names.iter().any(is_alike)
            && let Err(ambiguity) = names.require(word, owner)
        {
            return ambiguity.at(span);
        }

        self.missing = Some(Missing::Word(word.to_owned(), span));
        error!("{owner} has no item `{}`", text::excerpt(word)).at(span)
    }
}

/// `S, Z or T`, or `1 to 10`.
fn choice_words(items: &[Item], names: &Names) -> String {
    let number = |item: Item| names[item].parse::<i64>().ok();
    let follows = |pair: &[Item]| {
        let next = number(pair[0]).and_then(|number| number.checked_add(1));
        next.is_some() && next == number(pair[1])
    };

    match items {
        &[first, .., last] if items.len() > LONGEST_LISTED_RUN && items.windows(2).all(follows) => {
            format!("{} to {}", &names[first], &names[last])
        }
        _ => text::listed(items.iter().map(|&item| &names[item]), "or"),
    }
}
