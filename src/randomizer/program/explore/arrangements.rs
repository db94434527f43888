//! Every result of a shuffle or a sample, with entries of one kind taken as one.

use std::hash::Hash;
use std::iter::repeat_n;

use dashu_int::UBig;
use dashu_ratio::RBig;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::arithmetic::{Datum, List};
use crate::base::error::Result;
use crate::base::number::ratio;
use crate::randomizer::program::Constant;
use crate::randomizer::program::analysis::Order;
use crate::randomizer::too_large;

/// The most results that are listed, and the most entries in each.
const MOST_RESULTS: usize = 400_000;
const MOST_DRAWN: usize = 1_000;
/// The most that the lengths of all the hands may add up to.
const MOST_HAND_ENTRIES: usize = 4_000_000;

/// Some entries, in no order.
#[derive(Clone)]
struct Hand {
    /// The kind of each entry, in rising order.
    kinds: Vec<u32>,
    /// The ways to choose them from the list.
    ways: UBig,
    /// Their different orders.
    orders: UBig,
}

/// Calls `visit` with the chance of each way to draw `count` entries of a list, as far as their
/// order is read. `kind` is asked about each value, with the number of its copies.
pub fn each<K: Eq + Hash>(
    list: &[Constant],
    count: usize,
    order: Order,
    kind: impl Fn(&Constant, usize) -> K,
    mut visit: impl FnMut(RBig, Constant) -> Result<()>,
) -> Result<()> {
    let count = match order {
        Order::Prefix(places) => count.min(places),
        Order::Ignored | Order::Whole => count,
    };
    let mut copies = IndexMap::<&Constant, usize, FxBuildHasher>::default();
    for entry in list {
        *copies.entry(entry).or_default() += 1;
        if copies.len() > MOST_RESULTS && count > 0 {
            return Err(too_large());
        }
    }
    let mut kinds = IndexMap::<K, Vec<&Constant>, FxBuildHasher>::default();
    for (entry, copies) in copies {
        let members = kinds.entry(kind(entry, copies)).or_default();
        members.extend(repeat_n(entry, copies));
    }
    let mut hands = hands(kinds.values().map(Vec::len), list.len(), count)?;

    if order == Order::Ignored {
        hands.iter_mut().for_each(|hand| hand.orders = UBig::ONE);
    }
    if hands.iter().map(|hand| &hand.orders).sum::<UBig>() > MOST_RESULTS.into() {
        return Err(too_large());
    }

    let all_ways: UBig = hands.iter().map(|hand| &hand.ways).sum();
    let mut taken = vec![0; kinds.len()];
    for mut hand in hands {
        let chance = ratio(hand.ways, &all_ways * hand.orders);
        loop {
            hand.kinds.iter().for_each(|&kind| taken[kind as usize] = 0);
            let drawn = hand.kinds.iter().map(|&kind| {
                let kind = kind as usize;
                taken[kind] += 1;
                kinds[kind][taken[kind] - 1].clone()
            });
            visit(chance.clone(), Datum::List(List::new(drawn.collect())?))?;
            if order == Order::Ignored || !advance_to_next_order(&mut hand.kinds) {
                break;
            }
        }
    }
    Ok(())
}

/// Every hand of `count` entries, from `length` entries with so many `copies` of each kind.
fn hands(copies: impl Iterator<Item = usize>, length: usize, count: usize) -> Result<Vec<Hand>> {
    if count > MOST_DRAWN {
        return Err(too_large());
    }

    let mut complete = Vec::new();
    let mut partial = vec![Hand {
        kinds: Vec::new(),
        ways: UBig::ONE,
        orders: UBig::ONE,
    }];
    let mut later_entries = length;
    for (kind, copies) in (0..).zip(copies) {
        later_entries -= copies;
        for mut hand in std::mem::take(&mut partial) {
            // Each turn takes one more of this kind. Only hands that can be filled are kept.
            for taken in 0..=copies {
                let missing = count - hand.kinds.len();
                if missing == 0 {
                    complete.push(hand);
                    break;
                }
                if missing <= later_entries {
                    partial.push(hand.clone());
                }
                hand.kinds.push(kind);
                hand.ways = hand.ways * (copies - taken) / (taken + 1);
                hand.orders = hand.orders * hand.kinds.len() / (taken + 1);
            }

            let hands = complete.len() + partial.len();
            if hands > MOST_RESULTS || hands * count > MOST_HAND_ENTRIES {
                return Err(too_large());
            }
        }
    }

    // With no entries to take from, the empty hand has not been looked at.
    complete.append(&mut partial);
    Ok(complete)
}

/// Makes `kinds` the next of its orders in the dictionary. False if it was the last.
fn advance_to_next_order(kinds: &mut [u32]) -> bool {
    let Some(pivot) = kinds.windows(2).rposition(|pair| pair[0] < pair[1]) else {
        return false;
    };
    let larger = kinds[pivot + 1..].partition_point(|&kind| kind > kinds[pivot]);
    kinds.swap(pivot, pivot + larger);
    kinds[pivot + 1..].reverse();
    true
}
