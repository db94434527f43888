//! The rule that weights which are written as chances must add up to 1.

use dashu_base::BitTest;
use dashu_ratio::{RBig, Relaxed};

use crate::base::error::{Error, Result, error};
use crate::base::limits;
use crate::base::names::Names;
use crate::base::number::{format, is_about_one};
use crate::commands::framework::WordKind;
use crate::commands::framework::option::{Flag, WordOption};
use crate::input::table::TableAmount;
use crate::weights::too_heavy;

pub const RELATIVE: Flag = Flag::new(
    "relative",
    "Take each as its share of the sum, though they look like chances",
);
pub const REST: WordOption = WordOption::new(
    "rest",
    "NAME",
    WordKind::Free,
    "Add an item that has what the chances leave of 1",
);

/// How the weights were written. Zeros fit any way, and are not counted.
#[derive(Default)]
pub struct Notation {
    /// Whether any is a percentage or `1 in N`.
    pub has_chance: bool,
    /// Whether any is 1 or more.
    has_count: bool,
    bits: usize,
}

impl Notation {
    pub fn note(&mut self, amount: &TableAmount) -> Result<()> {
        let Some(number) = amount.number().filter(|number| !number.is_zero()) else {
            return Ok(());
        };
        self.has_chance |= matches!(amount, TableAmount::Percentage(_));
        self.has_count |= *number >= Relaxed::ONE;

        self.bits += number.numerator().bit_len() + number.denominator().bit_len();
        if self.bits / 8 > limits::WEIGHT_BYTES {
            return Err(too_heavy());
        }
        Ok(())
    }

    /// Whether weights with this total are chances that do not add up.
    pub fn is_unclear(&self, total: &RBig) -> bool {
        (self.has_chance || !self.has_count) && !is_about_one(total.to_f64().value())
    }
}

/// The error for chances with this total. `takes_pairs` is whether `NAME=rest` can be added to them.
pub fn do_not_add_up(total: &RBig, names: &Names, takes_pairs: bool) -> Error {
    let sum = shown_sum(&(total * RBig::from(100u8)));
    let mut error = error!("these chances add up to {sum}%, and not to 100%");

    let free_name = ["other", "nothing", "others"]
        .into_iter()
        .find(|name| names.find(name).is_none());
    if *total > RBig::ONE {
        error = error.help("if several can come at once, write a rule with a `chance(p)` for each");
    } else if let Some(name) = free_name {
        let words = if takes_pairs {
            format!("{name}=rest")
        } else {
            format!("--rest {name}")
        };
        error = error
            .adding(words)
            .in_order_to("give the rest to another item");
    }
    error.unless_given(RELATIVE.spec.name, "take each as its share of the sum")
}

/// A sum, exactly if that is short.
pub fn shown_sum(sum: &RBig) -> String {
    let exact = format::weight(sum);
    if exact.len() <= 20 && !exact.contains('/') {
        exact
    } else {
        format!("about {}", format::rounded(sum.to_f64().value(), 4))
    }
}
