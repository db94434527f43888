//! Finding where a monotone predicate becomes true.

use std::ops::Range;

/// The first number in a range for which the predicate is true, or else the range's end.
pub fn first_where(mut range: Range<u64>, predicate: impl Fn(u64) -> bool) -> u64 {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        if predicate(middle) {
            range.end = middle;
        } else {
            range.start = middle + 1;
        }
    }
    range.start
}

/// As [`first_where`], for floats that are not negative. Those are in the order of their bits, so
/// it finds tiny numbers as precisely as large ones.
pub fn boundary(low: f64, high: f64, predicate: impl Fn(f64) -> bool) -> f64 {
    let bits = low.to_bits()..high.to_bits();
    f64::from_bits(first_where(bits, |bits| predicate(f64::from_bits(bits))))
}
