//! The places that a list has, and the sizes that it may have.

use std::ops::Range;

use crate::base::error::{Result, error};
use crate::base::limits;

/// The offset of a place, counted from 1, among `length` entries.
#[inline]
pub fn offset(place: i64, length: u64) -> Result<u64> {
    if (1..=length as i64).contains(&place) {
        return Ok(place as u64 - 1);
    }

    let help = match length {
        0 => "the list is empty".to_owned(),
        _ => format!("its entries are numbered 1 to {length}"),
    };
    Err(error!("there is no entry {place}").help(help))
}

/// The offsets of the places `first..last` among `length` entries, as far as there are any.
pub fn slice_offsets(first: i64, last: i64, length: u64) -> Result<Range<u64>> {
    let last = last.min(length as i64);
    if last < first {
        return Ok(0..0);
    }
    Ok(offset(first, length)?..last as u64)
}

/// Fails if a list may not be so large.
pub fn checked_size(size: u64) -> Result<usize> {
    limits::check("this list", size, limits::ITEMS as u64, "entries")?;
    Ok(size as usize)
}

pub fn check_depth(depth: usize) -> Result<()> {
    limits::check("this list", depth, limits::NESTING, "levels of nesting")
}
