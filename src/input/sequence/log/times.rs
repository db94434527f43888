//! The times of a log's rows, and whether they run backwards.

use std::cmp::Ordering;
use std::ops::ControlFlow;

use itertools::Itertools;

use super::LogOptions;
use crate::base::error::{Result, error};
use crate::input::lines::is_digits;
use crate::input::records::{Header, Row};

/// A number or a time, in billionths of one or of a second.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(i128);

impl Moment {
    const ONE: i128 = 1_000_000_000;

    /// Bytes that are in the same order as the moments.
    pub fn sorting_bytes(self) -> [u8; 16] {
        (self.0 ^ i128::MIN).to_be_bytes()
    }

    /// Reads `12.5`, `10:00:13`, or a date with its year first and perhaps a time and its zone.
    pub fn parse(cell: &str) -> Option<Moment> {
        let cell = cell.trim_matches(['[', ']']);
        if let Some(size) = cell.strip_prefix('-') {
            return Some(Moment(-decimal(size)?));
        }
        if let Some(time) = clock(cell) {
            return Some(Moment(time));
        }

        let (date, time) = cell.split_once(['T', ' ']).unwrap_or((cell, "0"));
        let time = time.trim_end_matches("UTC").trim_end_matches(['Z', ' ']);
        let (time, zone) = time.split_at(time.find(['+', '-']).unwrap_or(time.len()));
        let minutes = match zone.replace(':', "").parse::<i16>() {
            Ok(hours) if zone.len() <= "+01".len() => hours * 60,
            Ok(zone) => zone / 100 * 60 + zone % 100,
            Err(_) => zone.is_empty().then_some(0)?,
        };
        let start = (days(date)? * 24 * 60 - i128::from(minutes)) * 60 * Moment::ONE;
        Some(Moment(start + time_of_day(time.trim_end())?))
    }
}

fn decimal(text: &str) -> Option<i128> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    if !is_digits(whole) || !is_digits(fraction) || whole.len() > 24 {
        return None;
    }
    let digits = whole
        .bytes()
        .chain(fraction.bytes().chain([b'0'; 9]).take(9));
    Some(digits.fold(0, |sum, digit| sum * 10 + i128::from(digit - b'0')))
}

/// A number, or minutes and seconds, or hours, minutes and seconds.
fn clock(text: &str) -> Option<i128> {
    let mut parts = text.splitn(3, ':');
    parts.try_fold(0, |sum, part| Some(sum * 60 + decimal(part)?))
}

/// A time that follows a date, and so starts with its hours.
fn time_of_day(text: &str) -> Option<i128> {
    let missing_parts = 2usize.checked_sub(text.matches(':').count())?;
    Some(clock(text)? * 60i128.pow(missing_parts as u32))
}

/// The days to `2024-01-31` from some fixed day.
fn days(date: &str) -> Option<i128> {
    let parts = date
        .split(['-', '/', '.'])
        .map(|part| part.parse::<u16>().ok());
    let [year, month, day] = parts.collect_array()?.map(|part| part.map(i128::from));
    let (year, month) = (year.filter(|&year| year > 999)?, month?);
    // A year that starts in March has its leap day last.
    let (year, month) = if month > 2 {
        (year, month - 3)
    } else {
        (year - 1, month + 9)
    };
    Some(365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day?)
}

/// Follows the first times of a log's first game, for as long as they do not rise.
#[derive(Default)]
pub struct Trend {
    times: usize,
    /// The line of the first row, and its game.
    first: Option<(usize, String)>,
    last: Option<Moment>,
    falls: usize,
    ties: usize,
}

impl Trend {
    const ENOUGH_FALLS: usize = 6;
    const MOST_TIES: usize = 10_000;

    pub fn in_column(times: usize) -> Trend {
        Trend {
            times,
            ..Trend::default()
        }
    }

    /// Takes a row of a game, and says whether more are needed to tell.
    pub fn take(&mut self, row: Row, game: &str) -> ControlFlow<()> {
        let first = self.first.get_or_insert_with(|| (row.line, game.into()));
        if game != first.1 {
            return ControlFlow::Continue(());
        }

        let time = Moment::parse(row.cell(self.times));
        match time.map(|time| self.last.replace(time).map(|last| time.cmp(&last))) {
            Some(None) => {}
            Some(Some(Ordering::Less)) => self.falls += 1,
            Some(Some(Ordering::Equal)) => self.ties += 1,
            Some(Some(Ordering::Greater)) | None => {
                self.falls = 0;
                return ControlFlow::Break(());
            }
        }
        if self.falls < Trend::ENOUGH_FALLS && self.ties < Trend::MOST_TIES {
            return ControlFlow::Continue(());
        }
        ControlFlow::Break(())
    }

    /// Fails if the times have only fallen.
    pub fn check(self, header: &Header) -> Result<()> {
        let Some((line, _)) = self.first.filter(|_| self.falls > 0) else {
            return Ok(());
        };
        // Sorting would leave the draws that share a time backwards.
        let option = match self.ties {
            0 => format!("--order {}", header.label(self.times)),
            _ => "--reverse".to_owned(),
        };
        let as_they_stand = format!("--order {}", LogOptions::NONE);
        let error = error!("the times run backwards")
            .offer(option, "start from the earliest")
            .offer(as_they_stand, "take the rows as they stand");
        Err(error.literally().on_line(line))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The figures are from GNU `date +%s`.
    #[test]
    fn a_date_is_as_far_from_1970_as_its_unix_time_says() {
        let since_1970 =
            |time| Moment::parse(time).unwrap().0 - Moment::parse("1970-01-01").unwrap().0;
        for (time, seconds) in [
            ("2024-02-29 18:05", 1_709_229_900),
            ("2024/03/01T00:00:07Z", 1_709_251_207),
            ("2000-01-01T01:30:00+05:30", 946_670_400),
            ("1999-12-31 23:00:00-08", 946_710_000),
        ] {
            assert_eq!(since_1970(time), seconds * Moment::ONE, "{time}");
        }
        assert!(Moment::parse("01/02/2024").is_none());
    }
}
