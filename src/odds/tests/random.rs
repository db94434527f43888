//! Seeded random questions about small randomizers.

use std::sync::Arc;

use dashu_ratio::RBig;

use crate::arithmetic::{Comparison, Connective, Operation, Operator, PureFunction, Real};
use crate::base::names::{Item, Names};
use crate::base::random::Generator;
use crate::odds::{Drawing, Formula, ItemSet, ItemValues, Measure, Pattern, Step, Window};
use crate::randomizer::tests::small_rules;
use crate::randomizer::{Rounds, Rule};

/// Every kind of small rule, with more of those that have short cuts.
pub fn rules() -> Vec<Arc<dyn Rule>> {
    let special = [
        super::picks("1 1 1"),
        super::picks("1 2 3 4"),
        super::picks("2 1"),
        super::bags(&[2, 2, 2]),
        super::bags(&[3, 1, 2]),
    ];
    let small = small_rules().into_iter().map(|randomizer| randomizer.rule);
    small.chain(special).collect()
}

pub struct QuestionMaker<'a> {
    generator: Generator,
    rule: &'a dyn Rule,
    values: ItemValues,
}

impl<'a> QuestionMaker<'a> {
    pub fn new(seed: u64, rules: &'a [Arc<dyn Rule>]) -> QuestionMaker<'a> {
        let mut generator = Generator::new(seed);
        let rule = &*rules[generator.index(rules.len())];
        let choices = ["1", "2", "3", "-1", "1/2", "4", "nothing"];
        let value = |_| choices[generator.index(choices.len())].parse::<RBig>().ok();
        let values = rule.names().items().map(value).collect();
        QuestionMaker {
            generator,
            rule,
            values,
        }
    }

    /// A drawing of up to five draws, or one round, from a game's start or after its first piece.
    pub fn drawing(&mut self) -> Drawing<'a> {
        let mut drawing = super::within(self.rule, 1 + self.generator.below(5));
        if self.one_in(4) {
            drawing.until = Some(self.condition(1));
        }
        if self.one_in(4) {
            drawing.given = Some(self.condition(1));
        }

        if self.rule.rounds() != Rounds::Draws && self.one_in(5) {
            drawing.unit = Step::Round;
            drawing.within = Some(1);
        } else if self.one_in(5) {
            drawing.start.after = vec![Item(0)];
        }
        drawing
    }

    pub fn condition(&mut self, depth: u32) -> Formula {
        match self.generator.below(if depth == 0 { 7 } else { 11 }) {
            0..=2 => self
                .quantity(depth)
                .compare(self.comparison(), self.constant()),
            3 => self
                .quantity(0)
                .compare(self.comparison(), self.quantity(0)),
            4 => match self.generator.below(3) {
                0 => self.when().compare(self.comparison(), self.when()),
                1 => self.when().compare(self.comparison(), self.constant()),
                _ => self
                    .when()
                    .compare(self.comparison(), self.measure().into()),
            },
            5 => self.measure().into(),
            6 => {
                let numbers = [0, 1, 3, 4].into_iter().filter(|_| self.one_in(2));
                let numbers = numbers.map(Formula::whole).collect();
                self.quantity(depth)
                    .compare(Comparison::In, Formula::list(numbers).unwrap())
            }
            7 => Formula::of(Operation::Not, [self.condition(depth - 1)]),
            8 | 9 => {
                Connective::And.join(vec![self.condition(depth - 1), self.condition(depth - 1)])
            }
            _ => Connective::Or.join(vec![self.condition(depth - 1), self.condition(depth - 1)]),
        }
    }

    pub fn quantity(&mut self, depth: u32) -> Formula {
        if depth == 0 || self.one_in(2) {
            return self.measure().into();
        }

        let part = self.quantity(depth - 1);
        match self.generator.below(10) {
            0 => part.operate(Operator::Add, self.quantity(depth - 1)),
            1 | 2 => part.operate(Operator::Subtract, self.quantity(depth - 1)),
            3 => part.operate(Operator::Multiply, self.constant()),
            4 => part.operate(Operator::Multiply, self.condition(0)),
            5 => part.operate(Operator::Divide, Formula::whole(-2)),
            6 => part.operate(Operator::Modulo, Formula::whole(self.pick(&[2, 3]))),
            7 => Formula::call(PureFunction::Abs, vec![part]),
            8 => Formula::call(PureFunction::Max, vec![part, self.quantity(0)]),
            _ => {
                let capped = if self.one_in(3) { self.when() } else { part };
                Formula::call(PureFunction::Min, vec![capped, self.constant()])
            }
        }
    }

    fn measure(&mut self) -> Measure {
        match self.generator.below(15) {
            0..=2 => Measure::Count(Pattern::one_of(self.items()), self.window()),
            3 | 4 => Measure::Count(self.pattern(), self.window()),
            5 => Measure::Streak(self.items()),
            6 => Measure::At(1 + self.generator.below(3), self.pattern()),
            7 => Measure::Hold(self.pattern()),
            8 => Measure::Distinct(self.items(), self.window()),
            9 => Measure::Alike(self.items(), self.window()),
            10 => Measure::Sum(self.values.clone(), self.window()),
            11 => Measure::Highest(self.values.clone(), self.window()),
            12 => Measure::Lowest(self.values.clone(), self.window()),
            13 => Measure::Spells {
                word: (0..2).map(|_| self.name()).collect(),
                flips: self
                    .one_in(3)
                    .then(|| [self.name(), self.name()])
                    .into_iter()
                    .collect(),
            },
            _ => Measure::Draws,
        }
    }

    fn when(&mut self) -> Formula {
        Measure::When(self.pattern()).into()
    }

    fn pattern(&mut self) -> Pattern {
        let term = |_| match self.generator.below(8) {
            0 => "*".to_owned(),
            1 => "*p2".to_owned(),
            2 => format!("[^{}]", self.name()),
            _ => self.name(),
        };
        let terms: Vec<String> = (0..3).map(term).collect();
        let written = terms[..1 + self.generator.index(3)].join(",");
        Pattern::parse(&written, self.names(), "the rule").unwrap()
    }

    fn items(&mut self) -> ItemSet {
        match self.generator.below(4) {
            0 => ItemSet::all_but([]),
            1 => ItemSet::all_but([self.item()]),
            2 => ItemSet::of([self.item(), self.item()]),
            _ => ItemSet::of([self.item()]),
        }
    }

    fn window(&mut self) -> Window {
        if !self.one_in(4) {
            return Window::ALL;
        }
        let first = 1 + self.generator.below(3);
        Window {
            first,
            last: first + self.generator.below(4),
        }
    }

    fn constant(&mut self) -> Formula {
        let written = self.pick(&["0", "1", "1", "2", "2", "3", "4", "-1", "3/2"]);
        Real::exact(written.parse().unwrap()).unwrap().into()
    }

    fn comparison(&mut self) -> Comparison {
        use Comparison::*;
        self.pick(&[Equal, Unequal, Less, AtMost, Greater, AtLeast])
    }

    fn names(&self) -> &'a Names {
        self.rule.names()
    }

    fn item(&mut self) -> Item {
        Item::at(self.generator.index(self.names().count()))
    }

    fn name(&mut self) -> String {
        self.names()[self.item()].to_owned()
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.generator.index(choices.len())]
    }

    fn one_in(&mut self, cases: u64) -> bool {
        self.generator.below(cases) == 0
    }
}
