//! The items, groups and patterns that a question's words name.

use itertools::{Itertools, chain};

use super::measures::item_value;
use super::{Missing, Namespace, Resolver};
use crate::arithmetic::{Datum, Real};
use crate::base::error::{Error, Result, error};
use crate::base::names::{Item, Names};
use crate::base::source::Span;
use crate::base::{quoting, text};
use crate::language::question::groups::NamedGroup;
use crate::language::question::signature::{MEASURES, MeasureSignature};
use crate::language::question::wording::{Label, Target};
use crate::language::resolve::Wanted;
use crate::language::syntax::{Expression, ExpressionKind, is_question_operator};
use crate::language::{Phrase, Value};
use crate::odds::{ItemSet, Pattern};
use crate::randomizer::Rounds;

impl Resolver<'_, '_> {
    pub(super) fn noted_target(&mut self, argument: &Expression) -> Result<Pattern> {
        let target = self.target(argument)?;
        Ok(self.labels.note(target))
    }

    pub(super) fn noted_set(&mut self, measure: &str, argument: &Expression) -> Result<ItemSet> {
        let target = self.target(argument)?;
        let set = self.set_of(&target, &format!("`{measure}`"), argument.span)?;
        self.labels.note(target);
        Ok(set)
    }

    /// An expression that stands where an item, group or pattern is wanted.
    pub(super) fn target(&mut self, expression: &Expression) -> Result<Target> {
        let span = expression.span;
        match &expression.kind {
            ExpressionKind::Name(word) | ExpressionKind::Pattern(word) => self.word(word, span),
            ExpressionKind::Bool(truth) => self.word(&truth.to_string(), span),
            ExpressionKind::Then(parts) => {
                let parts: Vec<Target> =
                    parts.iter().map(|part| self.target(part)).try_collect()?;
                let words = parts.iter().map(|part| part.label.one()).join(" then ");
                let pattern = Pattern::concat(parts.iter().map(|part| part.pattern.clone()));
                parts
                    .into_iter()
                    .for_each(|part| _ = self.labels.note(part));
                let label = Label::Event(text::excerpt(&words).into_owned());
                Ok(Target { pattern, label })
            }
            ExpressionKind::List(entries) => {
                let member = |entry: &Expression| Ok((self.target(entry)?, entry.span));
                let members = entries.iter().map(member).collect::<Result<_>>()?;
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
                let member = |entry| Ok((self.datum_target(entry, span)?, span));
                let members = entries.iter().map(member).collect::<Result<_>>()?;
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
                Err(error.instead(span, word).at(span))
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

    pub(super) fn item(&self, item: Item) -> Target {
        let name = text::excerpt(&self.names()[item]).into_owned();
        // What a rule gives is as often an event, such as `wins`, as a thing.
        let label = match self.namespace.randomizer.rule.rounds() {
            Rounds::Runs => Label::Event(name),
            Rounds::Draws | Rounds::Batches => Label::Item(name),
        };
        let pattern = Pattern::exactly(&[item]);
        Target { pattern, label }
    }

    fn pattern(&self, pattern: Pattern, written: &str) -> Target {
        let written = text::excerpt(written);
        // Without these words, `S,Z` could be taken for S and Z in any order.
        let is_spaced = written.contains([' ', ',']);
        let article = if is_spaced { "the pattern " } else { "" };
        let label = Label::Event(format!("{article}{written}"));
        Target { pattern, label }
    }

    /// The group with this name, as far as the randomizer has its items.
    fn group(&mut self, name: &str, span: Span) -> Result<Option<Target>> {
        let randomizer = self.namespace.randomizer;
        let target = |label, items: &[Item]| Target {
            pattern: Pattern::one_of(ItemSet::of(items.iter().copied())),
            label,
        };
        let Some(group) = self.namespace.groups.find(name) else {
            let group = randomizer
                .rule
                .groups()
                .iter()
                .find(|it| it.is_called(name));
            return Ok(group.map(|group| target(Label::Kind(group.noun), &group.items)));
        };

        let Members { items, missing } = self.namespace.members(group);
        let owner = &randomizer.name;
        let name = &group.name;
        let lacking = text::listed(&missing, "or");
        if items.is_empty() {
            return Err(error!("{owner} has none of the group `{name}`: no {lacking}").at(span));
        }

        self.lacks_members |= !missing.is_empty();
        match self.misspelt_member(name, &items, &missing, span) {
            Some(doubt) => self.doubts.push(doubt),
            None if missing.is_empty() => {}
            None => self.warn(format!(
                "{owner} has only part of the group `{name}`: no {lacking}"
            )),
        }
        let label = Label::Group(text::excerpt(name).into_owned());
        Ok(Some(target(label, &items)))
    }

    /// The error for a group whose `missing` members nearly name items that are outside it.
    fn misspelt_member(
        &self,
        group: &str,
        items: &[Item],
        missing: &[&str],
        span: Span,
    ) -> Option<Error> {
        /// The near misses that are looked for, each among all the items.
        const MOST_TRIED: usize = 20;

        let names = self.names();
        let inside = ItemSet::of(items.iter().copied());
        let outside = || {
            names
                .items()
                .filter(|&it| !inside.contains(it))
                .map(|it| &names[it])
        };
        // Short names and numbered ones resemble each other by design.
        let is_word = |name: &&&str| name.chars().count() > 3 && !name.contains(char::is_numeric);
        let tried = missing.iter().filter(is_word).take(MOST_TRIED);
        let misses = tried
            .filter_map(|name| Some((name, text::nearest(name, outside())?)))
            .collect_vec();
        let (typed, meant) = misses.first()?;

        let members = chain!(
            items.iter().map(|&it| &names[it]),
            misses.iter().map(|it| it.1)
        );
        let list = format!("[{}]", members.map(as_written).join(", "));
        let owner = &self.namespace.randomizer.name;
        let error = error!("the group `{group}` has `{typed}`, where {owner} has `{meant}`");
        Some(error.instead(span, list).at(span))
    }

    /// The item that is named by a number.
    fn numbered(&mut self, number: &Real, span: Span) -> Result<Target> {
        let names = self.names();
        let written = number.to_string();
        let has_value = |&item: &Item| item_value(&names[item]).as_ref() == Some(number);
        let by_name = names.find(&written);
        if let Some(item) = by_name.or_else(|| names.items().find(has_value)) {
            return Ok(self.item(item));
        }

        let error = self.unknown_word(&written, span);
        let owner = &self.namespace.randomizer.name;
        if Pattern::parse(&written, names, owner).is_err() {
            return Err(error);
        }
        Err(error
            .instead(span, quoting::quoted(&written))
            .in_order_to("take its digits as a pattern"))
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
        let words = items.iter().map(|&item| names[item].to_owned());
        let words = text::spaced(words, items.len());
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
        Err(error.instead(span, format!("[{written}]")).at(span))
    }

    pub(super) fn unknown_word(&mut self, word: &str, span: Span) -> Error {
        if let Some(measure) = MeasureSignature::named(word) {
            let usage = measure.usage;
            let help = format!("as a measure of the draws, it is written `{usage}`");
            return error!("`{word}` is no item or group").help(help).at(span);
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

/// A run of more items than this, which are numbers in a row, is said as `1 to 10`.
const LONGEST_LISTED_RUN: usize = 4;

impl<'a> Namespace<'a> {
    /// Whether a word is an item or a group.
    pub fn knows(&self, word: &str) -> bool {
        let mut own = self.randomizer.rule.groups().iter();
        self.randomizer.names().find(word).is_some()
            || self.groups.find(word).is_some()
            || own.any(|group| group.is_called(word))
    }

    /// The user's groups, and then the randomizer's own.
    fn group_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let users = self.groups.iter().map(|group| &*group.name);
        let own = self.randomizer.rule.groups().iter();
        users.chain(own.map(|group| group.name))
    }

    /// The item, group or measure that a mistyped word most resembles, as a question has it.
    pub fn nearest(&self, word: &str) -> Option<String> {
        if let Some(("no" | "not", item)) = word.split_once(' ')
            && self.knows(item)
        {
            return Some(format!("(not {})", as_written(item)));
        }
        let measures = MEASURES.iter().map(|measure| measure.name);
        let known = chain!(self.group_names(), measures, self.randomizer.names().iter());
        let meant = text::nearest(word, known).filter(|&meant| meant != word)?;
        Some(as_written(meant))
    }

    /// The items of a group, and of the groups in it. An item wins over a group of its name.
    fn members(&self, group: &'a NamedGroup) -> Members<'a> {
        let mut members = Members::default();
        let mut groups = vec![group];
        let mut done = 0;
        while let Some(&group) = groups.get(done) {
            done += 1;
            for name in group.items.iter() {
                let mut built_in = self.randomizer.rule.groups().iter();
                if let Some(item) = self.randomizer.names().find(name) {
                    members.items.push(item);
                } else if let Some(inner) = self.groups.find(name) {
                    if groups.iter().all(|known| known.name != inner.name) {
                        groups.push(inner);
                    }
                } else if let Some(inner) = built_in.find(|it| it.is_called(name)) {
                    members.items.extend(inner.items.iter());
                } else {
                    members.missing.push(name);
                }
            }
        }
        members
    }
}

/// What a randomizer has of a group, and what it lacks.
#[derive(Default)]
struct Members<'a> {
    items: Vec<Item>,
    missing: Vec<&'a str>,
}

/// A name as a question has it.
pub(super) fn as_written(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
        return name.to_owned();
    }
    quoting::quoted(name)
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
