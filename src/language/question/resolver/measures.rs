//! The measures of a question: `count`, `sum`, `streak` and the rest.

use itertools::Itertools;

use super::{Missing, Resolver, StopRule};
use crate::arithmetic::{Datum, Operator, PureFunction, Real};
use crate::base::error::{Error, Result, error};
use crate::base::names::Item;
use crate::base::number::parse;
use crate::base::source::Span;
use crate::base::{limits, quoting, text};
use crate::language::Value;
use crate::language::question::product::product;
use crate::language::question::signature::{MeasureKind, MeasureSignature};
use crate::language::question::wording::{Label, Target};
use crate::language::resolve::Wanted;
use crate::language::syntax::{Expression, ExpressionKind, FunctionCall};
use crate::odds::{Formula, ItemSet, ItemValues, Measure, Pattern, Window};

impl Resolver<'_, '_> {
    /// The number of draws in a window, if every game makes them all and each has a value.
    fn sure_draws(&self, values: &ItemValues, window: Window) -> Option<u64> {
        let last = match self.stop {
            StopRule::Implied => window.last,
            StopRule::Stated => self
                .most_draws
                .filter(|_| !self.may_stop_early)?
                .min(window.last),
        };
        let is_sure = values.iter().all(Option::is_some) && last >= window.first;
        is_sure.then(|| last - window.first + 1)
    }

    /// The number that one draw is. It has no value if that draw is not made.
    fn value_of_draw(&mut self, draw: u64, name: &str, span: Span) -> Result<Measure> {
        let help = format!(
            "compare it with an item or a group, as in `{} = X`",
            self.line.text(span)
        );
        let values = self
            .item_values(name, span)
            .map_err(|error| error.help(help));
        // Another randomizer, with numbers for items, would answer another question.
        self.missing.take_if(|_| values.is_err());
        let values = values?;
        let window = Window {
            first: draw,
            last: draw,
        };
        Ok(match self.sure_draws(&values, window) {
            Some(_) => Measure::Sum(values, window),
            None => Measure::Highest(values, window),
        })
    }

    fn mean(&mut self, window: Window, span: Span) -> Result<Formula> {
        let values = self.item_values("mean", span)?;
        let sum = self.checked(Measure::Sum(values.clone(), window), span)?;
        if let Some(draws) = self.sure_draws(&values, window) {
            return Ok(sum.operate(Operator::Divide, Real::from(draws).into()));
        }

        let numbers = self
            .names()
            .items()
            .filter(|item| values[item.index()].is_some());
        let count = Measure::Count(Pattern::one_of(ItemSet::of(numbers)), window).into();
        if window.first == 1 && values.iter().all(Option::is_some) {
            return Ok(sum.operate(Operator::Divide, count));
        }
        // A mean is never below the lowest number, and like that it has no value if there is none.
        let divisor = Formula::call(PureFunction::Max, [count, Formula::whole(1)]);
        let lowest = Measure::Lowest(values, window).into();
        Ok(Formula::call(
            PureFunction::Max,
            [sum.operate(Operator::Divide, divisor), lowest],
        ))
    }

    pub(super) fn first_measure(&mut self, expression: &Expression) -> Option<Span> {
        if self.measure_of(expression).is_some() {
            return Some(expression.span);
        }
        let mut children = expression.children().into_iter();
        children.find_map(|child| self.first_measure(child))
    }

    /// The measure that a call is, or that a bare name is unless it is an item or a group.
    pub(super) fn measure_of(
        &mut self,
        expression: &Expression,
    ) -> Option<&'static MeasureSignature> {
        match &expression.kind {
            ExpressionKind::Name(word) => MeasureSignature::named(word)
                .filter(|measure| measure.arity().contains(&0) && !self.namespace.knows(word)),
            ExpressionKind::Call(call) => MeasureSignature::named(&call.name)
                .filter(|measure| !self.is_of_a_list(measure, call)),
            _ => None,
        }
    }

    /// Whether a call is of the function `count(list, x)` or `sum(list)`, and not of the measure.
    fn is_of_a_list(&mut self, measure: &MeasureSignature, call: &FunctionCall) -> bool {
        let list = match (measure.kind, &call.arguments[..]) {
            (MeasureKind::Count, [list, _]) | (MeasureKind::Sum, [list]) => &list.value,
            _ => return false,
        };
        // `sum(1..3)` is far more likely to be a mistake for `sum(draws 1..3)` than to mean 6.
        !matches!(list.kind, ExpressionKind::Range(..))
            && matches!(self.scope.datum(Wanted::List, list), Ok(Datum::List(_)))
    }

    /// A call of a measure.
    pub(super) fn measure_call(
        &mut self,
        signature: &MeasureSignature,
        call: &FunctionCall,
        span: Span,
    ) -> Result<Formula> {
        self.check_arguments(signature, call, span)?;

        let arguments: Vec<&Expression> = call.arguments.iter().map(|it| &it.value).collect();
        let window = match &call.draws {
            Some(draws) => self.window(draws)?,
            None => Window::ALL,
        };
        self.measure(signature, &arguments, window, span)
    }

    pub(super) fn check_arguments(
        &self,
        signature: &MeasureSignature,
        call: &FunctionCall,
        span: Span,
    ) -> Result<()> {
        let MeasureSignature { name, usage, .. } = signature;
        if let Some(label) = call.arguments.iter().find_map(|it| it.label.as_ref()) {
            let error = error!("`{name}` takes no `name=value`");
            return Err(error.help(format!("write `{usage}`")).at(label.span));
        }
        if let Some(draws) = call.draws.as_ref().filter(|_| !signature.takes_draws()) {
            return Err(error!("`{name}` cannot be kept to some of the draws")
                .help("count, distinct, alike, sum, mean, product, highest and lowest can")
                .at(draws.span));
        }
        if signature.arity().contains(&call.arguments.len()) {
            return Ok(());
        }

        let error = error!("`{name}` is written `{usage}`").at(span);
        let (Some(first), Some(last)) = (call.arguments.first(), call.arguments.last()) else {
            return Err(error);
        };
        let all = first.value.span.to(last.value.span);
        let last_text = self.line.text(last.value.span);
        Err(match last.value.kind {
            ExpressionKind::Range(..) if signature.takes_draws() => {
                error.instead(last.value.span, format!("draws {last_text}"))
            }
            _ if signature.kind == MeasureKind::At => {
                error.help("`at(3, 6)` is whether draw 3 is a 6, and `nth(3)` is its item")
            }
            _ if signature.kind == MeasureKind::Hold => {
                let mut pieces = call
                    .arguments
                    .iter()
                    .map(|it| self.line.text(it.value.span));
                error.instead(all, quoting::quoted(&pieces.join(",")))
            }
            _ if signature.arity().end() == &1 => {
                error.instead(all, format!("[{}]", self.line.text(all)))
            }
            _ => error,
        })
    }

    /// A measure, given as many arguments as it takes.
    pub(super) fn measure(
        &mut self,
        signature: &MeasureSignature,
        arguments: &[&Expression],
        window: Window,
        span: Span,
    ) -> Result<Formula> {
        let name = signature.name;
        let measure = match signature.kind {
            MeasureKind::Count => Measure::Count(self.noted_target(arguments[0])?, window),
            MeasureKind::When => Measure::When(self.noted_target(arguments[0])?),
            MeasureKind::Streak => Measure::Streak(self.noted_set(name, arguments[0])?),
            MeasureKind::At => {
                let draw = self.positive(arguments[0], "the draw in `at(K, X)`")?;
                Measure::At(draw, self.noted_target(arguments[1])?)
            }
            MeasureKind::Hold => Measure::Hold(self.noted_target(arguments[0])?),
            MeasureKind::Distinct => Measure::Distinct(self.counted_set(name, arguments)?, window),
            MeasureKind::Alike => Measure::Alike(self.counted_set(name, arguments)?, window),
            MeasureKind::Sum => Measure::Sum(self.item_values(name, span)?, window),
            MeasureKind::Highest => Measure::Highest(self.item_values(name, span)?, window),
            MeasureKind::Lowest => Measure::Lowest(self.item_values(name, span)?, window),
            MeasureKind::Mean => {
                let mean = self.mean(window, span)?;
                return Ok(self.labels.note_quantity(mean, name, window));
            }
            MeasureKind::Product => {
                let values = self.item_values(name, span)?;
                self.checked(Measure::Sum(values.clone(), window), span)?;
                return Ok(self
                    .labels
                    .note_quantity(product(&values, window)?, name, window));
            }
            MeasureKind::Ordinal(draw) => self.value_of_draw(draw, name, span)?,
            MeasureKind::Nth => {
                let draw = self.positive(arguments[0], "the draw in `nth(K)`")?;
                self.value_of_draw(draw, name, span)?
            }
            MeasureKind::Spells => Measure::Spells {
                word: self.spelled_word(arguments[0])?,
                flips: self.namespace.flips.to_vec(),
            },
            MeasureKind::Draws => Measure::Draws,
        };
        self.checked(measure, span)
    }

    /// A measure, once it is known to suit the point at which drawing stops.
    pub(super) fn checked(&mut self, measure: Measure, span: Span) -> Result<Formula> {
        let written = text::excerpt(self.line.text(span));
        match (measure.last_draw(), self.most_draws) {
            (None, _) if self.stop == StopRule::Implied => {
                let error = error!("`{written}` counts all the draws, but how many are there?");
                let usual = match measure {
                    Measure::Sum(..) | Measure::Highest(..) | Measure::Lowest(..) => 2,
                    _ => 10,
                };
                let error = error.instead(self.line.end(), format!(" within {usual}"));
                return Err(error.in_order_to(format!("ask about {usual}")).at(span));
            }
            (Some(last), Some(most)) if last > most => {
                let error = error!(
                    "`{written}` looks as far as draw {}, but drawing stops after {}",
                    text::grouped(last),
                    text::grouped(most)
                )
                .at(span);
                self.doubts.push(match self.within {
                    Some(within) => error.instead(within, last.to_string()),
                    None => error,
                });
            }
            _ => {}
        }
        Ok(measure.into())
    }

    /// `draws 1..7`, `draws 3`, or a held list of numbers in a row.
    fn window(&mut self, draws: &Expression) -> Result<Window> {
        const WHAT: &str = "a draw";

        let window = match &draws.kind {
            ExpressionKind::Range(first, last) => Window {
                first: self.positive(first, WHAT)?,
                last: self.positive(last, WHAT)?,
            },
            _ => match self.scope.datum(Wanted::Number, draws)? {
                Datum::List(places) => run_of(&places).ok_or_else(|| not_a_run(draws.span))?,
                _ => {
                    let first = self.positive(draws, WHAT)?;
                    Window { first, last: first }
                }
            },
        };

        if window.last < window.first {
            return Err(not_a_run(draws.span));
        }
        Ok(window)
    }

    /// The items that `distinct` or `alike` counts.
    fn counted_set(&mut self, measure: &str, arguments: &[&Expression]) -> Result<ItemSet> {
        let nothing = self.nothing();
        let [argument] = arguments else {
            return Ok(ItemSet::all_but(nothing));
        };

        let set = self.noted_set(measure, argument)?;
        let Some(nothing) = nothing.filter(|&nothing| set.contains(nothing)) else {
            return Ok(set);
        };
        let items = self.names().items();
        let others = ItemSet::of(items.filter(|&item| set.contains(item) && item != nothing));
        self.labels.note(Target {
            pattern: Pattern::one_of(others.clone()),
            label: Label::Group(self.line.text(argument.span).to_owned()),
        });
        Ok(others)
    }

    fn nothing(&self) -> Option<Item> {
        let names = self.names();
        names.find(NOTHING).filter(|&item| &names[item] == NOTHING)
    }

    fn item_values(&mut self, measure: &str, span: Span) -> Result<ItemValues> {
        let names = self.names();
        let rule = &self.namespace.randomizer.rule;
        let value = |item: Item| match item_value(&names[item]) {
            Some(number) => Ok(Some(number.to_fraction())),
            None if &names[item] == NOTHING || !rule.can_deal(item) => Ok(None),
            None => Err(error!(
                "`{measure}` needs items that are numbers, and {} has `{}`",
                self.namespace.randomizer.name,
                text::excerpt(&names[item])
            )
            .help("to give items values, weigh their counts: `3*gem + coin`")
            .at(span)),
        };
        let values: Result<ItemValues> = names.items().map(value).collect();
        values.inspect_err(|_| self.missing = Some(Missing::Numbers))
    }

    fn spelled_word(&mut self, argument: &Expression) -> Result<String> {
        let word = match self.evaluate(Wanted::Entry, argument)?.main()? {
            Value::Datum(Datum::Text(word)) | Value::Word(word) => word.to_string(),
            Value::Datum(Datum::Number(digits)) => digits.to_string(),
            _ => return Err(error!("`spells` takes one word or phrase").at(argument.span)),
        };
        if word.trim().is_empty() {
            return Err(error!("there is nothing to spell").at(argument.span));
        }
        if text::characters(&word).nth(limits::PHRASE).is_some() {
            let limit = text::grouped(limits::PHRASE);
            let error = error!("this has more than the limit of {limit} characters");
            return Err(error.at(argument.span));
        }
        Ok(word)
    }
}

/// What a rule deals in a round that gives no item. Measures of all the items leave it out.
const NOTHING: &str = "nothing";

/// The draws that a list names, if they are whole numbers in a row.
fn run_of<T: Clone + Eq>(places: &[Datum<T>]) -> Option<Window> {
    let place = |datum: &Datum<T>| u64::try_from(datum.as_number()?.to_i64()?).ok();
    let first = place(places.first()?).filter(|first| (1..=limits::COUNT).contains(first))?;
    let last = first + places.len() as u64 - 1;

    let is_run = places.iter().map(place).eq((first..=last).map(Some));
    is_run.then_some(Window { first, last })
}

fn not_a_run(span: Span) -> Error {
    error!("the draws to look at must rise in a row from 1 or later")
        .help("for example: `draws 1..7`")
        .at(span)
}

/// The number that an item's name stands for.
pub(super) fn item_value(name: &str) -> Option<Real> {
    if let Ok(whole) = name.parse() {
        return Some(Real::whole(whole));
    }
    let fraction = parse::number(name).and_then(|written| written.value());
    fraction.and_then(Real::exact).ok()
}

pub(super) fn misplaced_measure(span: Span) -> Error {
    error!("a measure of the draws cannot stand in an index, or in a function of lists")
        .help("for a payoff, use `if(sum == 1, 10, 0)`, or a function of your own")
        .at(span)
}
