//! What a cell of a workbook shows.

use calamine::{Data, ExcelDateTime, Style};
use dashu_ratio::RBig;

use crate::input::records::CellKind;

/// What a number format does to the meaning of a number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum NumberStyle {
    #[default]
    Plain,
    Percent,
    Fraction,
    /// `"1 in "0`, which shows 512 as a chance.
    OneIn,
}

impl NumberStyle {
    pub fn of(style: &Style) -> NumberStyle {
        let format = style.number_format.as_ref();
        let mut code = format.map_or("", |format| &format.format_code).chars();

        // Only the first section is for numbers above zero.
        let (mut marks, mut prefix) = (String::new(), String::new());
        while let Some(mark) = code.next().filter(|&mark| mark != ';') {
            let literal: String = match mark {
                '"' => code.by_ref().take_while(|&c| c != '"').collect(),
                '\\' => code.next().into_iter().collect(),
                '1' | ' ' | '/' | ':' if marks.is_empty() => mark.into(),
                // These pad with the next character, or choose a colour or a language.
                '_' | '*' if code.next().is_some() => continue,
                '[' if code.any(|c| c == ']') => continue,
                _ => {
                    marks.push(mark);
                    continue;
                }
            };
            if marks.is_empty() {
                prefix += &literal;
            }
        }

        if matches!(&*prefix.replace(' ', "").to_lowercase(), "1in" | "1/") {
            NumberStyle::OneIn
        } else if marks.contains('%') {
            NumberStyle::Percent
        } else if marks.contains('/') {
            NumberStyle::Fraction
        } else {
            NumberStyle::Plain
        }
    }

    fn show(self, number: f64) -> String {
        match self {
            NumberStyle::Plain => decimal(number),
            NumberStyle::Percent => decimal(number * 100.0) + "%",
            NumberStyle::Fraction => fraction(number).unwrap_or_else(|| decimal(number)),
            NumberStyle::OneIn => format!("1 in {}", decimal(number)),
        }
    }
}

pub fn shown(value: &Data, style: NumberStyle) -> (String, CellKind) {
    match value {
        Data::Float(number) => (style.show(*number), CellKind::Number),
        Data::Int(number) => (number.to_string(), CellKind::Number),
        Data::Bool(truth) => (truth.to_string().to_uppercase(), CellKind::Text),
        Data::DateTime(moment) => (time(moment), CellKind::Time),
        Data::DateTimeIso(text) | Data::DurationIso(text) => (text.clone(), CellKind::Time),
        other => (other.to_string(), CellKind::Text),
    }
}

/// A number to the 15 digits that spreadsheets keep, so that 0.1 + 0.2 is 0.3.
fn decimal(number: f64) -> String {
    if number.fract() == 0.0 {
        return number.to_string();
    }
    let rounded = format!("{number:.14e}").parse().unwrap_or(number);
    rounded.to_string()
}

/// The short fraction that equals a number to 15 digits, if one does. What the cell shows may be
/// rounded further.
fn fraction(number: f64) -> Option<String> {
    let bound = |factor: f64| RBig::try_from(number * factor).ok();
    let simplest = RBig::simplest_in(bound(1.0 - 5e-15)?, bound(1.0 + 5e-15)?);
    (*simplest.denominator() < 1_000_000u32.into()).then(|| simplest.to_string())
}

fn time(moment: &ExcelDateTime) -> String {
    let clock = |seconds: u64| {
        format!(
            "{:02}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        )
    };
    let days = moment.as_f64();
    if moment.is_duration() || days < 1.0 {
        return clock((days * 86_400.0).round() as u64);
    }

    let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        (.., 0) => format!("{date}T{hour:02}:{minute:02}:{second:02}"),
        _ => format!("{date}T{hour:02}:{minute:02}:{second:02}.{milli:03}"),
    }
}
