//! How each measure of the draws is written.

use std::ops::RangeInclusive;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MeasureKind {
    Count,
    When,
    Streak,
    At,
    Hold,
    Distinct,
    Alike,
    Sum,
    Highest,
    Lowest,
    Mean,
    Product,
    /// The item of the draw with this number.
    Ordinal(u64),
    Nth,
    Spells,
    Draws,
}

/// How a measure is called.
pub struct MeasureSignature {
    pub(super) kind: MeasureKind,
    pub name: &'static str,
    pub usage: &'static str,
}

pub static MEASURES: &[MeasureSignature] = &[
    signature(MeasureKind::Count, "count", "count(X)"),
    signature(MeasureKind::When, "when", "when(X)"),
    signature(MeasureKind::Streak, "streak", "streak(X)"),
    signature(MeasureKind::At, "at", "at(K, X)"),
    signature(MeasureKind::Hold, "hold", "hold(X)"),
    signature(MeasureKind::Distinct, "distinct", "distinct(X)"),
    signature(MeasureKind::Alike, "alike", "alike(X)"),
    signature(MeasureKind::Sum, "sum", "sum()"),
    signature(MeasureKind::Highest, "highest", "highest()"),
    signature(MeasureKind::Lowest, "lowest", "lowest()"),
    signature(MeasureKind::Mean, "mean", "mean()"),
    signature(MeasureKind::Product, "product", "product()"),
    signature(MeasureKind::Ordinal(1), "first", "first"),
    signature(MeasureKind::Ordinal(2), "second", "second"),
    signature(MeasureKind::Ordinal(3), "third", "third"),
    signature(MeasureKind::Nth, "nth", "nth(K)"),
    signature(MeasureKind::Spells, "spells", "spells(WORD)"),
    signature(MeasureKind::Draws, "draws", "draws"),
];

const fn signature(kind: MeasureKind, name: &'static str, usage: &'static str) -> MeasureSignature {
    MeasureSignature { kind, name, usage }
}

impl MeasureSignature {
    /// The measure with this name, in any case.
    pub(super) fn named(name: &str) -> Option<&'static MeasureSignature> {
        let mut measures = MEASURES.iter();
        measures.find(|measure| measure.name.eq_ignore_ascii_case(name))
    }

    /// How many arguments it takes, apart from the draws to look at.
    pub(super) fn arity(&self) -> RangeInclusive<usize> {
        use MeasureKind::*;

        match self.kind {
            Sum | Highest | Lowest | Mean | Product | Ordinal(_) | Draws => 0..=0,
            Distinct | Alike => 0..=1,
            Count | When | Streak | Hold | Nth | Spells => 1..=1,
            At => 2..=2,
        }
    }

    /// Whether it may end with the draws to look at.
    pub(super) fn takes_draws(&self) -> bool {
        use MeasureKind::*;

        matches!(
            self.kind,
            Count | Distinct | Alike | Sum | Highest | Lowest | Mean | Product
        )
    }
}
