//! Calls of the measures: `count(land, draws 1..7)`, `at(3, I)`, `sum`.

use super::labels::{Label, Target};
use super::resolver::{Missing, Resolver, StopRule};
use super::signature::{MeasureKind, MeasureSignature};
use super::targets::item_value;
use crate::arithmetic::Datum;
use crate::base::error::{Error, Result, error};
use crate::base::names::Item;
use crate::base::source::Span;
use crate::base::{limits, text};
use crate::language::Value;
use crate::language::resolve::Wanted;
use crate::language::syntax::{Expression, ExpressionKind, FunctionCall};
use crate::odds::{Formula, ItemSet, ItemValues, Measure, Pattern, Window};

/// What a rule deals in a round that gives no item. Measures of all the items leave it out.
const NOTHING: &str = "nothing";

impl Resolver<'_, '_> {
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

    fn check_arguments(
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
                .help("count, distinct, alike, sum, highest and lowest can")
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
            ExpressionKind::Range(..) if signature.takes_draws() => error.help(
                self.line
                    .suggestion(last.value.span, &format!("draws {last_text}")),
            ),
            _ if signature.kind == MeasureKind::At => {
                error.help("`at(3, 6)` is whether draw 3 is a 6, and `sum(draws 3)` is its value")
            }
            _ if signature.arity().end() == &1 => error.help(
                self.line
                    .suggestion(all, &format!("[{}]", self.line.text(all))),
            ),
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
                let line = self.line.adding("within N");
                let error = error!("`{written}` counts all the draws, but how many are there?");
                return Err(error
                    .help(format!("say so with `within`: `{line}`"))
                    .at(span));
            }
            (Some(last), Some(most)) if last > most => self.warn(format!(
                "`{written}` looks as far as draw {}, but drawing stops after {}",
                text::grouped(last),
                text::grouped(most)
            )),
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
                    let only = self.positive(draws, WHAT)?;
                    Window {
                        first: only,
                        last: only,
                    }
                }
            },
        };

        if window.last < window.first {
            return Err(not_a_run(draws.span));
        }
        Ok(window)
    }

    fn noted_target(&mut self, argument: &Expression) -> Result<Pattern> {
        let target = self.target(argument)?;
        Ok(self.labels.note(target))
    }

    fn noted_set(&mut self, measure: &str, argument: &Expression) -> Result<ItemSet> {
        let target = self.target(argument)?;
        let set = self.set_of(&target, &format!("`{measure}`"), argument.span)?;
        self.labels.note(target);
        Ok(set)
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
        let others = self
            .names()
            .items()
            .filter(|&item| set.contains(item) && item != nothing);
        let others = ItemSet::of(others);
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
            return Err(
                error!("this has more than the limit of {limit} characters").at(argument.span)
            );
        }
        Ok(word)
    }
}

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
