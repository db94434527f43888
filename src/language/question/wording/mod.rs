//! Formulas in plain words: conditions as clauses, and quantities as nouns.

mod criterion;
mod labels;

pub use self::labels::{Label, Labels, Target};

use itertools::Itertools;

use self::criterion::{Criterion, SURE_WHOLES, relation};
use super::resolver::StopRule;
use crate::arithmetic::Comparison::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
use crate::arithmetic::{
    Comparison, Connective, Operation, Operator, PureFunction, Real, Verbatim,
};
use crate::base::names::{Item, Names};
use crate::base::number::format;
use crate::base::text;
use crate::odds::{Formula, ItemSet, Measure, Pattern, Placement, Window};
use crate::randomizer::Randomizer;

/// Says the formulas of one question, in the names that it used.
pub struct Wording {
    pub(super) labels: Labels,
    pub(super) stop: StopRule,
    pub(super) manner: Manner,
}

/// What one draw is called, and what happens to the item.
#[derive(Clone, Copy)]
pub(super) struct Manner {
    noun: &'static str,
    participle: &'static str,
}

impl Manner {
    pub(super) fn of(randomizer: &Randomizer) -> Manner {
        let name = randomizer
            .name
            .trim_start_matches(|c: char| c.is_ascii_digit());
        let is_dice = name
            .strip_prefix('d')
            .is_some_and(|sides| sides.starts_with(|c: char| c.is_ascii_digit()));
        let (noun, participle) = match name {
            "coin" => ("flip", "flipped"),
            _ if is_dice => ("roll", "rolled"),
            _ => ("draw", "drawn"),
        };
        Manner { noun, participle }
    }
}

impl Wording {
    /// Whether drawing goes only as far as the question names.
    pub fn is_about_the_next_draws(&self) -> bool {
        self.stop == StopRule::Implied
    }

    /// `draw`, `roll` or `flip`.
    pub fn draw_noun(&self) -> &'static str {
        self.manner.noun
    }

    /// The question's own name for some of the items: `ace`, `not ace`, `other face card`.
    pub fn name_of_items(&self, items: &[Item], names: &Names) -> Option<String> {
        let mut within = None;
        for Target { pattern, label } in &self.labels.targets {
            let (Some(set), Label::Kind(_) | Label::Group(_)) = (pattern.as_set(), label) else {
                continue;
            };
            let size = names.items().filter(|&item| set.contains(item)).count();
            let shared = items.iter().filter(|&&item| set.contains(item)).count();
            match shared {
                0 if size + items.len() == names.count() => {
                    return Some(format!("not {}", label.text()));
                }
                _ if shared < items.len() => {}
                _ if shared == size => return Some(label.text().to_owned()),
                // Only the greater part of a group can go by "other".
                _ if 2 * shared > size => within = within.or(Some(label)),
                _ => {}
            }
        }
        within.map(|label| format!("other {}", label.text()))
    }

    /// Whether a condition only says how often one thing is drawn, so that "in 4 rolls" can follow.
    pub fn is_a_count(&self, condition: &Formula) -> bool {
        let quantity = match (Criterion::of(condition), condition.applied()) {
            (Some((quantity, _)), _) | (_, Some((Operation::Not, [quantity]))) => quantity,
            _ => condition,
        };
        matches!(
            self.counted(quantity),
            Some(Label::Item(_) | Label::Event(_) | Label::Kind(_))
        )
    }

    /// What a formula counts over all the draws, if that is all that it does.
    fn counted(&self, formula: &Formula) -> Option<&Label> {
        match formula {
            Formula::Variable(Measure::Count(pattern, Window::ALL)) => {
                self.labels.of_pattern(pattern)
            }
            _ => None,
        }
    }

    /// The name of the item or pattern that a formula asks to come next, if it does.
    fn single_next(&self, formula: &Formula) -> Option<&str> {
        match formula {
            Formula::Variable(Measure::At(1, pattern)) if self.stop == StopRule::Implied => {
                self.labels.of_pattern(pattern)?.single()
            }
            _ => None,
        }
    }

    fn name(&self, pattern: &Pattern) -> &str {
        self.labels.of_pattern(pattern).map_or("it", Label::text)
    }

    fn predicate(&self, pattern: &Pattern) -> String {
        self.labels
            .of_pattern(pattern)
            .map_or_else(|| "it".to_owned(), Label::predicate)
    }

    /// What follows one match: `is rolled`, `occurs`.
    fn verb(&self, label: Option<&Label>) -> String {
        match label {
            Some(Label::Event(_)) => "occurs".to_owned(),
            _ => format!("is {}", self.manner.participle),
        }
    }

    /// `T is drawn`, `an ace is drawn`, `HTH occurs`.
    fn occurrence(&self, pattern: &Pattern) -> String {
        let label = self.labels.of_pattern(pattern);
        let one = label.map_or_else(|| "it".to_owned(), Label::one);
        format!("{one} {}", self.verb(label))
    }

    /// The words that keep "items" to a set, with a space before them, unless it has them all.
    fn among(&self, set: &ItemSet) -> String {
        match self.labels.of_set(set) {
            Some(Label::Group(name)) => format!(" from {name}"),
            Some(Label::Kind(noun)) => format!(" among the {noun}s"),
            Some(label) => format!(" out of {}", label.text()),
            None => String::new(),
        }
    }

    /// `the third roll`.
    pub fn draw(&self, draw: u64) -> String {
        format!("the {} {}", text::ordinal(draw), self.manner.noun)
    }

    /// `the draws`, `the third draw` or `draws 1 to 7`.
    fn draws(&self, window: Window) -> String {
        let noun = self.manner.noun;
        let [first, last] = [window.first, window.last].map(text::grouped);
        match window {
            Window::ALL => format!("the {noun}s"),
            _ if first == last => self.draw(window.first),
            _ => format!("{noun}s {first} to {last}"),
        }
    }

    /// ` in draws 1 to 7`, or nothing for all the draws.
    fn inside(&self, window: Window) -> String {
        match window {
            Window::ALL => String::new(),
            _ => format!(" in {}", self.draws(window)),
        }
    }

    /// A condition at which drawing stops: `6 is rolled`, where a chance has "at least one 6".
    pub fn goal(&self, condition: &Formula) -> String {
        match condition {
            Formula::Variable(Measure::Count(pattern, Window::ALL)) => self.occurrence(pattern),
            _ => self.condition(condition),
        }
    }

    /// A condition as a clause: `the sum is at least 10`.
    pub fn condition(&self, condition: &Formula) -> String {
        if let Some((quantity, criterion)) = Criterion::of(condition) {
            return self.criterion(quantity, criterion);
        }

        match condition {
            Formula::Constant(truth) => format!("({})", truth.brief(&Verbatim)),
            Formula::Variable(Measure::At(draw, pattern)) => self.at(*draw, pattern),
            Formula::Variable(Measure::Hold(pattern)) => {
                format!("a player with hold can begin with {}", self.name(pattern))
            }
            Formula::Variable(Measure::Placeable(placement)) => self.placement(placement),
            Formula::Variable(Measure::Spells { word, .. }) => {
                format!("the draws can spell {}", text::excerpt(word))
            }
            Formula::Apply(Operation::Not, parts, _) => self.denial(&parts[0]),
            Formula::Connect(Connective::And, parts, _) => self.joined(parts, "and"),
            Formula::Connect(Connective::Or, parts, _) => self.joined(parts, "or"),
            Formula::Apply(Operation::Compare(by), sides, _) => {
                self.comparison(&sides[0], *by, &sides[1])
            }
            Formula::Apply(
                Operation::Call(
                    test @ (PureFunction::Even | PureFunction::Odd | PureFunction::Prime),
                ),
                number,
                _,
            ) => format!("{} is {}", self.quantity(&number[0]), test.name()),
            Formula::Call(..) => format!("{} is true", self.quantity(condition)),
            quantity => self.criterion(quantity, Criterion::SOME),
        }
    }

    fn placement(&self, placement: &Placement) -> String {
        let slot = match placement.held {
            Some(item) => format!("{} in the hold slot", self.name(&Pattern::exactly(&[item]))),
            None => "an empty hold slot".to_owned(),
        };
        let placing = Wording {
            labels: self.labels.clone(),
            stop: StopRule::Stated,
            manner: Manner {
                noun: "piece",
                participle: "placed",
            },
        };
        let pieces = text::counted(placement.pieces, "piece");
        let condition = placing.condition(&placement.condition);
        format!("a player with {slot} can place {pieces} so that {condition}")
    }

    fn denial(&self, condition: &Formula) -> String {
        match condition {
            Formula::Variable(Measure::Count(..)) => self.criterion(condition, Criterion::NONE),
            Formula::Variable(Measure::At(draw, pattern)) if pattern.length() == 1 => {
                format!("{} is not {}", self.draw(*draw), self.predicate(pattern))
            }
            Formula::Connect(..) => {
                format!("it is not true that ({})", self.condition(condition))
            }
            _ => format!("it is not true that {}", self.condition(condition)),
        }
    }

    fn joined(&self, parts: &[Formula], conjunction: &str) -> String {
        let single_count = |part| self.counted(part)?.single();
        let counted: Option<Vec<&str>> = parts.iter().map(single_count).collect();
        let next: Option<Vec<&str>> = parts.iter().map(|part| self.single_next(part)).collect();
        let labels = parts.iter().filter_map(|part| self.counted(part));
        let event = labels.into_iter().find(|it| matches!(it, Label::Event(_)));
        match (conjunction, counted, next) {
            ("or", Some(names), _) => {
                return format!("{} {}", series(names, "or"), self.verb(event));
            }
            ("or", _, Some(names)) => return format!("{} comes next", series(names, "or")),
            (_, Some(names), _) => {
                let all = if names.len() == 2 { "both" } else { "all" };
                let names = series(names, "and");
                return match event {
                    Some(_) => format!("{names} {all} occur"),
                    None => format!("{names} are {all} {}", self.manner.participle),
                };
            }
            _ => {}
        }

        if let Some(clause) = self.of_one_draw(parts, conjunction) {
            return clause;
        }

        let clause = |part: &Formula| {
            let is_compound = matches!(part, Formula::Connect(..));
            if is_compound && Criterion::of(part).is_none() {
                format!("({})", self.condition(part))
            } else {
                self.condition(part)
            }
        };
        parts.iter().map(clause).join(&format!(", {conjunction} "))
    }

    /// `the first draw is a king or a heart`, if some conditions are all about one draw.
    fn of_one_draw(&self, parts: &[Formula], conjunction: &str) -> Option<String> {
        let draw_and_predicate = |part: &Formula| match part {
            Formula::Variable(Measure::At(draw, pattern)) if pattern.length() == 1 => {
                Some((*draw, self.predicate(pattern)))
            }
            _ => None,
        };
        let (draws, predicates): (Vec<u64>, Vec<String>) = parts
            .iter()
            .map(draw_and_predicate)
            .collect::<Option<_>>()?;
        let draw = draws.into_iter().all_equal_value().ok()?;
        let is_plain = predicates
            .iter()
            .all(|it| !it.starts_with("not ") && !it.contains(" or "));
        is_plain.then(|| format!("{} is {}", self.draw(draw), series(predicates, conjunction)))
    }

    fn criterion(&self, quantity: &Formula, criterion: Criterion) -> String {
        let Manner { noun, participle } = self.manner;
        match quantity {
            Formula::Variable(Measure::Count(pattern, window)) => {
                self.frequency(pattern, *window, criterion)
            }
            Formula::Variable(Measure::Distinct(set, window)) => {
                let (items, verb) = criterion.counting("different item");
                let (among, inside) = (self.among(set), self.inside(*window));
                format!("{items}{among} {verb} {participle}{inside}")
            }
            Formula::Variable(Measure::Alike(set, window)) => {
                let which = match criterion {
                    Criterion::Is(AtLeast, _) => "some",
                    _ => "the commonest",
                };
                let (among, times) = (self.among(set), criterion.as_times());
                format!(
                    "{which} item{among} is {participle} {times}{}",
                    self.inside(*window)
                )
            }
            Formula::Variable(Measure::Same(window)) => {
                let alike = if criterion.is_none() {
                    "differ"
                } else {
                    "are the same"
                };
                let [first, last] = [window.first, window.last].map(text::ordinal);
                format!("the {first} and {last} {noun}s {alike}")
            }
            Formula::Variable(Measure::Draws) => {
                let (draws, verb) = criterion.counting(noun);
                format!("{draws} {verb} made")
            }
            _ => format!("{} is {}", self.quantity(quantity), criterion.as_value()),
        }
    }

    /// How often something is drawn.
    fn frequency(&self, pattern: &Pattern, window: Window, criterion: Criterion) -> String {
        let participle = self.manner.participle;
        let (inside, times) = (self.inside(window), criterion.as_times());
        match self.labels.of_pattern(pattern) {
            Some(Label::Event(name)) if criterion.is_some() => format!("{name} occurs{inside}"),
            Some(Label::Event(name)) if criterion.is_none() => {
                format!("{name} does not occur{inside}")
            }
            Some(Label::Event(name)) => format!("{name} occurs {times}{inside}"),
            Some(Label::Item(name)) if !criterion.is_some() && !criterion.is_none() => {
                format!("{name} is {participle} {times}{inside}")
            }
            Some(label @ (Label::Item(_) | Label::Kind(_))) => {
                let (things, verb) = criterion.counting(label.text());
                format!("{things} {verb} {participle}{inside}")
            }
            _ => {
                let (amount, verb) = match criterion {
                    _ if criterion.is_some() => ("at least one".to_owned(), "is"),
                    _ if criterion.is_none() => ("none".to_owned(), "is"),
                    _ if criterion.is_of_one() => (criterion.as_amount(), "is"),
                    _ => (criterion.as_amount(), "are"),
                };
                let predicate = self.predicate(pattern);
                format!("{amount} of {} {verb} {predicate}", self.draws(window))
            }
        }
    }

    fn comparison(&self, left: &Formula, comparison: Comparison, right: &Formula) -> String {
        if let Formula::Variable(Measure::When(one)) = left
            && let Formula::Variable(Measure::When(other)) = right
            && matches!(comparison, Less | Greater)
        {
            if comparison == Greater {
                return self.comparison(right, Less, left);
            }
            let second = match self.labels.of_pattern(other) {
                Some(Label::Group(name)) => &format!("from {name}"),
                _ => self.name(other),
            };
            return format!("{} before any {second}", self.occurrence(one));
        }

        if let Some(label) = self.counted(left)
            && let Some(left) = label.single()
            && let Some(right) = self.counted(right).and_then(Label::single)
        {
            let often = match comparison {
                Equal | Comparison::In => "exactly as often as",
                Unequal => "more or less often than",
                Less => "less often than",
                AtMost => "at most as often as",
                Greater => "more often than",
                AtLeast => "at least as often as",
            };
            return format!("{left} {} {often} {right}", self.verb(Some(label)));
        }

        let relation = match relation(comparison) {
            "" => "equal to ",
            "not " => "not equal to ",
            other => other,
        };
        let (left, right) = (self.quantity(left), self.quantity(right));
        format!("{left} is {relation}{right}")
    }

    fn at(&self, draw: u64, pattern: &Pattern) -> String {
        if pattern.length() == 1 {
            return format!("{} is {}", self.draw(draw), self.predicate(pattern));
        }
        if draw == 1 && self.is_about_the_next_draws() {
            return format!("{} comes next", self.name(pattern));
        }
        let window = Measure::At(draw, pattern.clone()).window();
        format!("{} are {}", self.draws(window), self.name(pattern))
    }

    /// A whole event. With nothing else said, the first draw is simply the next.
    pub fn event(&self, condition: &Formula, stands_alone: bool) -> String {
        match self.single_next(condition) {
            Some(name) if stands_alone => format!("{name} comes next"),
            _ => self.condition(condition),
        }
    }

    /// A quantity as a noun: `the sum minus the lowest draw`.
    pub fn quantity(&self, quantity: &Formula) -> String {
        let as_number = || format!("(1 if {}, else 0)", self.condition(quantity));
        match quantity {
            _ if let Some((name, window)) = self.labels.of_quantity(quantity) => match window {
                Window::ALL => format!("the {name}"),
                _ => format!("the {name} of {}", self.draws(window)),
            },
            _ if let Some(number) = quantity.number() => figure(number),
            Formula::Variable(measure) => self.measure(measure).unwrap_or_else(as_number),
            Formula::Apply(Operation::Binary(operator), sides, _) => {
                self.operation(&sides[0], *operator, &sides[1])
            }
            Formula::Apply(
                Operation::Call(PureFunction::Even | PureFunction::Odd | PureFunction::Prime),
                ..,
            ) => as_number(),
            Formula::Apply(Operation::Call(function), arguments, _) => {
                self.call(*function, arguments)
            }
            Formula::Call(function, arguments, _) => {
                let arguments: Vec<String> = arguments.iter().map(|it| self.quantity(it)).collect();
                format!("{}({})", function.name(), arguments.join(", "))
            }
            _ => as_number(),
        }
    }

    /// Nothing for a measure that is true or false.
    pub(super) fn measure(&self, measure: &Measure) -> Option<String> {
        let extreme = |which: &str, window: Window| match window {
            Window::ALL => format!("the {which} {}", self.manner.noun),
            _ if window.first == window.last => self.draws(window),
            _ => format!("the {which} of {}", self.draws(window)),
        };

        let of_set =
            |noun, set, &window| format!("{noun}{}{}", self.among(set), self.inside(window));
        Some(match measure {
            Measure::Count(pattern, window) => {
                let count = match self.labels.of_pattern(pattern) {
                    Some(Label::Group(name)) => format!("the count from {name}"),
                    Some(Label::Kind(noun)) => format!("the number of {noun}s"),
                    _ => format!("the count of {}", self.name(pattern)),
                };
                count + &self.inside(*window)
            }
            Measure::When(pattern) => {
                format!(
                    "the first {} on which {}",
                    self.manner.noun,
                    self.occurrence(pattern)
                )
            }
            Measure::Streak(set) => match self.labels.of_set(set) {
                Some(Label::Group(name)) => format!("the longest run from {name}"),
                Some(Label::Kind(noun)) => format!("the longest run of {noun}s"),
                label => format!("the longest run of {}", label.map_or("them", Label::text)),
            },
            Measure::Distinct(set, window) => of_set("the number of different items", set, window),
            Measure::Alike(set, window) => of_set("the count of the commonest item", set, window),
            Measure::Sum(_, Window::ALL) => "the sum".to_owned(),
            Measure::Sum(_, window) => extreme("sum", *window),
            Measure::Highest(_, window) => extreme("highest", *window),
            Measure::Lowest(_, window) => extreme("lowest", *window),
            Measure::Draws => format!("the number of {}s", self.manner.noun),
            Measure::At(..)
            | Measure::Hold(_)
            | Measure::Placeable(_)
            | Measure::Same(_)
            | Measure::Spells { .. } => return None,
        })
    }

    fn operation(&self, left: &Formula, operator: Operator, right: &Formula) -> String {
        let words = match operator {
            Operator::Add => "plus",
            Operator::Subtract => "minus",
            Operator::Multiply => "times",
            Operator::Divide => "divided by",
            Operator::Modulo => "modulo",
            Operator::Power => "to the power of",
            Operator::Range => "to",
        };
        // Operators of one rank go from the left, but for powers.
        let left_rank = rank(operator) + u8::from(operator == Operator::Power);
        let right = self.operand(right, rank(operator) + 1);

        match left.number() {
            Some(zero) if zero.is_zero() && operator == Operator::Subtract => {
                format!("minus {right}")
            }
            _ => format!("{} {words} {right}", self.operand(left, left_rank)),
        }
    }

    /// A quantity, in brackets if it is looser than `least_rank`.
    fn operand(&self, operand: &Formula, least_rank: u8) -> String {
        let is_loose = match operand.applied() {
            _ if self.labels.of_quantity(operand).is_some() => false,
            Some((Operation::Binary(operator), _)) => rank(operator) < least_rank,
            Some((Operation::Call(_), _)) => true,
            _ => false,
        };
        if is_loose {
            format!("({})", self.quantity(operand))
        } else {
            self.quantity(operand)
        }
    }

    fn call(&self, function: PureFunction, arguments: &[Formula]) -> String {
        use PureFunction::*;

        let said = |argument: &Formula| self.operand(argument, u8::MAX);
        let all = || series(arguments.iter().map(said).collect(), "and");
        match (function, arguments) {
            (Abs, [gap]) if let Some((left, Operator::Subtract, right)) = gap.as_arithmetic() => {
                format!("the gap between {} and {}", said(left), said(right))
            }
            (Abs, _) => format!("the absolute value of {}", all()),
            (Min, [_, _]) => format!("the lesser of {}", all()),
            (Max, [_, _]) => format!("the greater of {}", all()),
            (Min, _) => format!("the least of {}", all()),
            (Max, _) => format!("the greatest of {}", all()),
            (Floor, _) => format!("{} rounded down", all()),
            (Ceil, _) => format!("{} rounded up", all()),
            (Round, [number, places]) => {
                format!("{} rounded to {} places", said(number), said(places))
            }
            (Round, _) => format!("{} rounded", all()),
            (Choose, [n, k]) => format!("the number of ways to choose {} of {}", said(k), said(n)),
            (If, [condition, a, b]) => format!(
                "{} if {}, and else {}",
                said(a),
                self.condition(condition),
                said(b)
            ),
            (Sqrt, _) => format!("the square root of {}", all()),
            (Ln, _) => format!("the natural logarithm of {}", all()),
            (Exp, _) => format!("e to the power of {}", all()),
            _ => format!("the {} of {}", function.name(), all()),
        }
    }
}

/// `a king`, `an ace`.
fn with_article(noun: &str) -> String {
    let article = if noun.starts_with(['a', 'e', 'i', 'o', 'u']) {
        "an"
    } else {
        "a"
    };
    format!("{article} {noun}")
}

/// `a, b and c`, with none left out.
pub(super) fn series<T: AsRef<str>>(parts: Vec<T>, conjunction: &str) -> String {
    let mut parts: Vec<&str> = parts.iter().map(T::as_ref).collect();
    match parts.pop() {
        Some(last) if !parts.is_empty() => format!("{} {conjunction} {last}", parts.join(", ")),
        last => last.unwrap_or_default().to_owned(),
    }
}

/// How tightly an operator binds.
fn rank(operator: Operator) -> u8 {
    match operator {
        Operator::Range => 0,
        Operator::Add | Operator::Subtract => 1,
        Operator::Multiply | Operator::Divide | Operator::Modulo => 2,
        Operator::Power => 3,
    }
}

/// A number in a sentence.
pub fn figure(number: &Real) -> String {
    match number.to_i64() {
        Some(whole @ 0..) if number.is_exact() || whole < SURE_WHOLES => text::grouped(whole),
        _ if number.is_exact() => number.brief(),
        _ => format::rounded(number.to_f64(), 6),
    }
}
