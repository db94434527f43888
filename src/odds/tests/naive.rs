//! Questions judged by their definitions, on whole sequences.

use std::collections::BTreeMap;

use dashu_int::UBig;
use dashu_ratio::RBig;

use crate::arithmetic::{Connective, Operation, Operator, PureFunction};
use crate::base::names::{Item, Names};
use crate::base::number::ratio;
use crate::base::work::Work;
use crate::blocks::{Blocks, Spelling};
use crate::odds::{Drawing, Formula, ItemValues, Measure, Pattern, Step, Window};
use crate::randomizer::{Partition, State};

/// What stands for the `when` of something that has not come.
const LATER: i64 = 1_000_000_000;

/// The chance of each sequence with which drawing can stop, by following every path of the model.
pub fn stopped_sequences(drawing: &Drawing) -> BTreeMap<Vec<Item>, RBig> {
    let names = drawing.rule.names();
    let each = Partition::each(names.count());
    let model = drawing.rule.model(each.clone()).unwrap();
    let seen = &drawing.start.after;

    let mut stopped = BTreeMap::<Vec<Item>, RBig>::new();
    let mut paths = vec![(Vec::new(), State::new(), 0, RBig::ONE)];
    while let Some((pieces, state, steps, chance)) = paths.pop() {
        let transitions = model.transitions(&state, &Work::unwatched()).unwrap();
        let total: UBig = transitions.iter().map(|it| &it.weight).sum();

        for transition in transitions {
            let piece = Item(transition.class.0);
            let longer = [&pieces[..], &[piece]].concat();
            let chance = &chance * ratio(transition.weight, total.clone());
            if let Some(&due) = seen.get(pieces.len()) {
                paths.extend((due == piece).then_some((longer, transition.next, 0, chance)));
                continue;
            }

            let drawn = &longer[seen.len()..];
            let ends_step = drawing.unit == Step::Draw || model.is_between_rounds(&transition.next);
            let steps = steps + u64::from(ends_step);
            let until_holds = || drawing.until.iter().any(|until| holds(until, drawn, names));
            if ends_step && (Some(steps) == drawing.within || until_holds()) {
                *stopped.entry(drawn.to_vec()).or_default() += chance;
            } else {
                paths.push((longer, transition.next, steps, chance));
            }
        }
    }

    stopped.retain(|drawn, _| drawing.given.iter().all(|given| holds(given, drawn, names)));
    let total = stopped
        .values()
        .fold(RBig::ZERO, |sum, chance| sum + chance);
    stopped
        .into_iter()
        .map(|(drawn, chance)| (drawn, chance / &total))
        .collect()
}

pub fn holds(condition: &Formula, drawn: &[Item], names: &Names) -> bool {
    value(condition, drawn, names).is_some_and(|value| !value.is_zero())
}

pub fn value(formula: &Formula, drawn: &[Item], names: &Names) -> Option<RBig> {
    let of = |part: &Formula| value(part, drawn, names);
    let is_true = |part: &Formula| holds(part, drawn, names);
    let truth = |holds: bool| Some(RBig::from(u8::from(holds)));

    if let Some((part, numbers)) = formula.as_membership() {
        return truth(
            numbers
                .iter()
                .any(|number| Some(number.to_fraction()) == of(part)),
        );
    }
    match formula {
        Formula::Constant(_) => formula.number().map(|number| number.to_fraction()),
        Formula::Variable(measure) => measured(measure, drawn, names),
        Formula::Apply(Operation::Not, parts, _) => truth(!is_true(&parts[0])),
        Formula::Connect(Connective::And, parts, _) => truth(parts.iter().all(is_true)),
        Formula::Connect(Connective::Or, parts, _) => truth(parts.iter().any(is_true)),
        Formula::Apply(Operation::Compare(comparison), sides, _) => {
            let sides = of(&sides[0]).zip(of(&sides[1]));
            truth(sides.is_some_and(|(left, right)| comparison.accepts(left.cmp(&right))))
        }
        Formula::Apply(Operation::Binary(operator), sides, _) => {
            let (left, right) = of(&sides[0]).zip(of(&sides[1]))?;
            Some(match operator {
                Operator::Add => left + right,
                Operator::Subtract => left - right,
                Operator::Multiply => left * right,
                Operator::Divide => left / right,
                Operator::Modulo => &left - RBig::from((&left / &right).floor()) * right,
                other => panic!("no question is made with {other:?}"),
            })
        }
        Formula::Apply(Operation::Call(function), parts, _) => {
            let parts: Option<Vec<_>> = parts.iter().map(of).collect();
            let parts = parts?.into_iter();
            match function {
                PureFunction::Min => parts.min(),
                PureFunction::Max => parts.max(),
                PureFunction::Abs => parts.flat_map(|part| [-&part, part]).max(),
                other => panic!("no question is made with {other:?}"),
            }
        }
        other => panic!("no question is made with {other:?}"),
    }
}

fn measured(measure: &Measure, drawn: &[Item], names: &Names) -> Option<RBig> {
    let inside = |window: &Window| {
        let last = drawn
            .len()
            .min(window.last.try_into().unwrap_or(usize::MAX));
        drawn
            .get(window.first as usize - 1..last)
            .unwrap_or_default()
    };
    let numbers = |values: &ItemValues, window| -> Vec<RBig> {
        inside(window)
            .iter()
            .filter_map(|item| values[item.index()].clone())
            .collect()
    };
    let copies = |item: Item, window| {
        inside(window)
            .iter()
            .filter(|&&other| other == item)
            .count()
    };

    let whole = match measure {
        Measure::Count(pattern, window) => {
            let drawn = inside(window);
            (0..drawn.len())
                .filter(|&start| begins(&drawn[start..], pattern))
                .count()
        }
        Measure::When(pattern) => {
            match (0..drawn.len()).find(|&start| begins(&drawn[start..], pattern)) {
                Some(start) => start + pattern.length() as usize,
                None => LATER as usize,
            }
        }
        Measure::Streak(items) => drawn
            .split(|&item| !items.contains(item))
            .map(<[_]>::len)
            .max()?,
        Measure::At(first, pattern) => begins(
            drawn.get(*first as usize - 1..).unwrap_or_default(),
            pattern,
        )
        .into(),
        Measure::Placeable(_) | Measure::Same(_) => unreachable!("no random question has these"),
        Measure::Hold(pattern) => can_place(&[], None, drawn, pattern).into(),
        Measure::Distinct(items, window) => names
            .items()
            .filter(|&item| items.contains(item) && copies(item, window) > 0)
            .count(),
        Measure::Alike(items, window) => {
            let members = names.items().filter(|&item| items.contains(item));
            members.map(|item| copies(item, window)).max().unwrap_or(0)
        }
        Measure::Spells { word, flips } => {
            let block = |&item: &Item| vec![names[item].to_owned()];
            let blocks = drawn.iter().map(block).collect();
            let spelling = Blocks::new(blocks, flips.clone())
                .unwrap()
                .spell(word, &Work::unwatched());
            matches!(spelling.unwrap(), Spelling::Yes(_)).into()
        }
        Measure::Draws => drawn.len(),
        Measure::Sum(values, window) => {
            return Some(
                numbers(values, window)
                    .iter()
                    .fold(RBig::ZERO, |sum, term| sum + term),
            );
        }
        Measure::Highest(values, window) => return numbers(values, window).into_iter().max(),
        Measure::Lowest(values, window) => return numbers(values, window).into_iter().min(),
    };
    Some(whole.into())
}

fn begins(mut pieces: &[Item], pattern: &Pattern) -> bool {
    pattern.terms().all(|(items, count)| {
        pieces.split_off(..count).is_some_and(|taken| {
            let is_new = |place: usize| !taken[..place].contains(&taken[place]);
            (0..count).all(|place| items.contains(taken[place]) && is_new(place))
        })
    })
}

/// Tries every move: place the next piece, swap it with the held one, or put it in the empty slot.
/// Once the queue is out, whatever comes next will free the held piece.
fn can_place(placed: &[Item], held: Option<Item>, queue: &[Item], pattern: &Pattern) -> bool {
    let placing = |piece: Item| [placed, &[piece]].concat();
    let Some((&next, rest)) = queue.split_first() else {
        return begins(&held.map_or(placed.to_vec(), placing), pattern);
    };
    can_place(&placing(next), held, rest, pattern)
        || can_place(
            &held.map_or(placed.to_vec(), placing),
            Some(next),
            rest,
            pattern,
        )
}
