//! Puts what an audit found into words.

use crate::base::error::{Error, error};
use crate::base::names::Names;
use crate::base::number::format;
use crate::base::text;
use crate::check::audit::{
    Band, BlindSpot, Diagnosis, FairnessTest, ShuffleBug, UnnoticedRates, Untestable,
};
use crate::check::statistics::Frequency;

pub fn test_name(test: FairnessTest) -> &'static str {
    match test {
        FairnessTest::Cycles => "cycles",
        FairnessTest::ItemByPlace => "item by place",
        FairnessTest::PlaceByPreviousPlace => "place by previous place",
        FairnessTest::Neighbours => "neighbours",
        FairnessTest::Counts => "counts",
        FairnessTest::FurthestCount => "furthest count",
        FairnessTest::Pairs => "pairs",
        FairnessTest::Recency => "recency",
        FairnessTest::Waits => "waits",
        FairnessTest::Beat => "fixed beat",
    }
}

/// What stood out, and the bug that would explain it.
pub fn diagnosis(diagnosis: Diagnosis, names: &Names) -> String {
    match diagnosis {
        Diagnosis::Cycle { period } => format!(
            "The sequence starts over every {}. The generator is probably reseeded with the same \
             value, or one shuffle is reused: seed it once, when the program starts.",
            text::counted(period, "piece")
        ),
        Diagnosis::Run { item, length } => format!(
            "One item comes far too often: {} came {} in a row. The game's roll probably does not \
             cover its weights, as when a fraction from 0 to 1 is compared with whole numbers.",
            &names[item],
            text::counted(length, "time")
        ),
        Diagnosis::Impossible { item, count } => format!(
            "{} has no chance of coming, and came {}.",
            &names[item],
            text::counted(count, "time")
        ),
        Diagnosis::Uneven { item, frequency } => uneven(&items(item, names), frequency),
        Diagnosis::Unforeseen { item, frequency } => format!(
            "{} came {}. The game's chances are probably not this rule's.",
            items(item, names),
            times_against_forecasts(frequency)
        ),
        Diagnosis::OffByOne {
            first,
            last,
            last_frequency,
        } => format!(
            "The last item, {}, came {}, and the first, {}, came too often. The lookup is probably \
             off by one: for a roll from 0 to total - 1, take the first running sum above the roll \
             (<, not <=).",
            &names[last],
            times(last_frequency),
            &names[first]
        ),
        Diagnosis::DependentPicks => "Each pick depends on the one before. The game probably \
             avoids or favours repeats, or reseeds its generator from the clock between picks."
            .to_owned(),
        Diagnosis::UnforeseenPairs => "A piece depends on the one before in a way that this \
             rule's do not. Check how the game rerolls."
            .to_owned(),
        Diagnosis::UnforeseenPlaces => {
            "Pieces favour certain places in the bag. The shuffle is probably not Fisher-Yates."
                .to_owned()
        }
        Diagnosis::Recency { rank, frequency } => format!(
            "{} came {}. The game's memory probably differs: check its number of tries, the length \
             of its history, and when it updates them.",
            recent_item(rank),
            times_against_forecasts(frequency)
        ),
        Diagnosis::Waits { item, tend_shorter } => format!(
            "The waits for {} are not the model's: too many are {}. Check its chance, and when any \
             pity counter starts, acts and is reset.",
            items(item, names),
            if tend_shorter { "short" } else { "long" }
        ),
        Diagnosis::Beat {
            item,
            first,
            period,
        } => format!(
            "The waits for {} are not the model's: it came at draw {}, and then every {}, whatever \
             came between. A pity counter is probably not reset when the item comes by luck.",
            &names[item],
            text::grouped(first),
            text::counted(period, "draw")
        ),
        Diagnosis::Place {
            item,
            place,
            frequency,
            bug,
        } => format!(
            "{} came {} of its bag {}. {}",
            items(item, names),
            at(place),
            times(frequency),
            shuffle_bug(bug)
        ),
        Diagnosis::Move {
            from,
            to,
            frequency,
            bug,
        } => format!(
            "Each bag depends on the one before: the piece {} of a bag came {} of the next {}. A \
             faulty shuffle is probably run on an array kept from bag to bag. {}",
            at(from),
            at(to),
            times(frequency),
            shuffle_bug(bug)
        ),
        Diagnosis::Neighbours(frequency) => format!(
            "Of one pair of neighbours from each bag, the two were alike {}. The copies are \
             probably not shuffled together, as when two 7-bags stand in for a 14-bag.",
            times(frequency)
        ),
    }
}

fn uneven(item: &str, frequency: Frequency) -> String {
    let gist = match frequency.observed / frequency.expected {
        2.0.. => "One item comes far too often: ",
        _ => "",
    };
    format!(
        "{gist}{item} came {}. The game's weights are probably not these, or its roll does not \
         cover 0 to total - 1 evenly.",
        times(frequency)
    )
}

fn shuffle_bug(bug: ShuffleBug) -> &'static str {
    match bug {
        ShuffleBug::NeverWithItself => {
            "A piece never stays where it started, so the shuffle probably swaps each place only \
             with earlier ones, never with itself. Swap place i with one from 0 to i, i included."
        }
        ShuffleBug::WrongBounds => {
            "Some pieces never reach some places. Check the bounds of the shuffle: it may stop a \
             step early, or swap each place only with earlier ones, never with itself."
        }
        ShuffleBug::RandomComparator => {
            "Pieces strongly favour certain places, as they stay near where they started after \
             sorting with a random comparator. Use a Fisher-Yates shuffle; if it is one, check \
             that its index is floored and not rounded."
        }
        ShuffleBug::SwapWithAny => {
            "Pieces favour certain places, as they do when each place is swapped with any place. \
             Swap place i only with one from 0 to i; if it is so already, check for a small random \
             number taken modulo i + 1."
        }
    }
}

/// What ends the sentence "This much data could have missed ...".
pub fn blind_spot(blind_spot: &BlindSpot, names: &Names) -> String {
    match blind_spot {
        BlindSpot::Place { item, bias } => {
            let bias = rough_percent(*bias);
            let name = &names[item.first];
            if item.is_wide {
                format!("a bias of up to {bias} in where the items around {name} land")
            } else {
                format!("a bias of up to {bias} in how often {name} takes a place")
            }
        }
        BlindSpot::Odds { item, bias } if bias.is_finite() => format!(
            "the odds of {} being up to {} too high at every draw",
            items(*item, names),
            rough_percent(*bias)
        ),
        BlindSpot::Odds { item, .. } => format!("any bias in the odds of {}", items(*item, names)),
        BlindSpot::Rates(unnoticed) => {
            let each = unnoticed.iter().map(|item| unnoticed_rates(item, names));
            each.collect::<Vec<_>>().join(", or ")
        }
    }
}

fn unnoticed_rates(unnoticed: &UnnoticedRates, names: &Names) -> String {
    // Enough digits to tell either end from the rate that it should be.
    let UnnoticedRates { chance, rates, .. } = *unnoticed;
    let margin = (rates.high - chance).min(chance - rates.low);
    let digits = 2 + (chance / margin).log10().clamp(0.0, 10.0).round() as i32;
    let percent = |rate: f64| format::rounded(100.0 * rate, digits);

    format!(
        "a rate from {}% to {}% for {} (it should be {}%)",
        percent(rates.low),
        percent(rates.high),
        &names[unnoticed.item],
        percent(chance)
    )
}

/// The error for a sequence whose fairness could not be tested.
pub fn untestable(shortfall: Untestable) -> Error {
    let too_little = |had: u64, needed: u64, unit: &str| {
        let had = text::grouped(had);
        let needed = text::counted(needed, unit);
        error!("too few to tell: log at least {needed}, and not {had}")
            .help("`verify` checks a short sequence; fairness shows only in a long one")
    };

    match shortfall {
        Untestable::Pieces { had, needed } => too_little(had, needed, "piece"),
        Untestable::WholeBags { had, needed } => too_little(had, needed, "whole bag"),
        Untestable::Picks { had, needed } => too_little(had, needed, "pick")
            .help("`audit --counts` tests the totals alone, and needs fewer"),
        Untestable::Counted { had, needed } => too_little(had, needed, "piece")
            .help("with fewer, no counts could fail, however uneven they were"),
        Untestable::LittleChance => error!("too few to tell: chance had a say in too few pieces")
            .help("log a longer game, or many games with `--each`"),
        Untestable::OneItem => error!("only one item can come, so there is no fairness to test"),
        Untestable::NearlyOneItem => {
            error!("one item has so nearly all the weight that no log could be long enough to test")
        }
        Untestable::NoChance => error!("every piece was certain, so there is no fairness to test"),
    }
}

/// A mean count: `12.4`, `1,250`.
pub fn expected(mean: f64) -> String {
    match mean {
        ..10.0 => format::rounded(mean, 2),
        ..100.0 => format::rounded(mean, 3),
        _ => text::grouped(mean.round()),
    }
}

/// `120 times, where 74 were expected`.
fn times(frequency: Frequency) -> String {
    let observed = text::counted(frequency.observed, "time");
    let expected = expected(frequency.expected);
    format!("{observed}, where {expected} were expected")
}

/// The same, where the mean is not a plain one: each draw's chance depends on the log before it.
fn times_against_forecasts(frequency: Frequency) -> String {
    let observed = text::counted(frequency.observed, "time");
    let forecast = expected(frequency.expected);
    format!("{observed}, where its chances, each given the log so far, add up to {forecast}")
}

fn rough_percent(share: f64) -> String {
    format!("{}%", format::rounded(100.0 * share, 2))
}

fn items(band: Band, names: &Names) -> String {
    let name = &names[band.first];
    if band.is_wide {
        return format!("{name} and its neighbours");
    }
    name.to_owned()
}

fn at(place: Band<u64>) -> String {
    let preposition = if place.is_wide { "near" } else { "in" };
    format!("{preposition} place {}", place.first)
}

fn recent_item(rank: usize) -> String {
    match rank {
        0 => "A repeat".to_owned(),
        _ => format!("The {} most recent item", text::ordinal(rank as u64 + 1)),
    }
}
