//! What the page is sent, as it is written in JSON.

use serde::Serialize;
use tetro::Error;
use tetro::internal::{
    ColumnView, ErrorKind, Line, PartView, Place, Result, Style, StyledText, Suggestion, visible,
};

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these types have only strings for keys")
}

/// The length of a text, as JavaScript counts it.
pub fn utf16_length(text: &str) -> usize {
    text.encode_utf16().count()
}

/// One thing that a run shows.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[serde(rename_all_fields = "camelCase")]
pub enum Output {
    /// A statement or a comment of a script.
    Echo {
        code: String,
    },
    Report {
        command: String,
        is_setting: bool,
        parts: Vec<Part>,
        /// Its chart as SVG, in rising widths.
        charts: Vec<String>,
        /// Its blocks to print, as SVG.
        sheet: Option<String>,
        /// Its rows, if they are few enough to keep.
        csv: Option<String>,
    },
    /// A result that was asked for as JSON.
    Json {
        text: String,
        is_cut: bool,
    },
    Warning {
        message: String,
    },
}

/// How a run ended.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Ending {
    Done,
    Stopped,
    Failed { mistake: Mistake },
}

impl<T> From<Result<T>> for Ending {
    fn from(ran: Result<T>) -> Ending {
        match ran {
            Ok(_) => Ending::Done,
            Err(error) if error.kind() == ErrorKind::Interrupted => Ending::Stopped,
            Err(error) => Ending::Failed {
                mistake: Mistake::from(&error),
            },
        }
    }
}

/// Text, and the CSS class of its style.
#[derive(Serialize)]
pub struct Styled {
    text: String,
    style: String,
}

impl Styled {
    /// The text exactly as it is.
    pub fn verbatim(span: StyledText) -> Styled {
        Styled {
            text: span.text,
            style: class(span.style),
        }
    }

    /// The text with its control characters, but for tabs, spelled out.
    fn visible(span: StyledText) -> Styled {
        let fields: Vec<_> = span.text.split('\t').map(visible).collect();
        Styled::verbatim(span.style.of(fields.join("\t")))
    }

    fn all(spans: Vec<StyledText>) -> Vec<Styled> {
        spans.into_iter().map(Styled::visible).collect()
    }
}

fn class(style: Style) -> String {
    match style {
        Style::Piece(letter) => format!("piece piece-{letter}"),
        _ => format!("{style:?}").to_lowercase(),
    }
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[serde(rename_all_fields = "camelCase")]
pub enum Part {
    Line {
        spans: Vec<Styled>,
    },
    Prose {
        spans: Vec<Styled>,
    },
    Table {
        columns: Vec<Column>,
        bars: Vec<f64>,
        left_out: usize,
    },
    Sequence {
        pieces: Vec<Styled>,
        joined: bool,
        left_out: u64,
    },
    Chart,
    Answer {
        label: &'static str,
        readings: Vec<String>,
    },
    Blocks {
        blocks: Vec<Vec<Styled>>,
    },
}

impl Part {
    /// How many cells, pieces or faces it shows.
    pub fn cells(&self) -> usize {
        match self {
            Part::Table { columns, .. } => columns.iter().map(|column| column.cells.len()).sum(),
            Part::Sequence { pieces, .. } => pieces.len(),
            Part::Blocks { blocks } => blocks.iter().map(Vec::len).sum(),
            Part::Line { .. } | Part::Prose { .. } | Part::Chart | Part::Answer { .. } => 1,
        }
    }
}

impl From<PartView> for Part {
    fn from(part: PartView) -> Part {
        match part {
            PartView::Line(Line(spans)) => Part::Line {
                spans: Styled::all(spans),
            },
            PartView::Prose(Line(spans)) => Part::Prose {
                spans: Styled::all(spans),
            },
            PartView::Table {
                columns,
                bars,
                left_out,
            } => Part::Table {
                columns: columns.into_iter().map(Column::from).collect(),
                bars,
                left_out,
            },
            PartView::Sequence {
                pieces,
                joined,
                left_out,
            } => Part::Sequence {
                pieces: Styled::all(pieces),
                joined,
                left_out,
            },
            PartView::Chart => Part::Chart,
            PartView::Answer { label, readings } => Part::Answer { label, readings },
            PartView::Blocks(blocks) => Part::Blocks {
                blocks: blocks.into_iter().map(Styled::all).collect(),
            },
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Column {
    heading: String,
    on_left: bool,
    cells: Vec<Styled>,
}

impl From<ColumnView> for Column {
    fn from(column: ColumnView) -> Column {
        Column {
            heading: column.heading,
            on_left: column.on_left,
            cells: Styled::all(column.cells),
        }
    }
}

/// An error.
#[derive(Serialize)]
pub struct Mistake {
    message: String,
    help: Option<String>,
    spot: Option<Spot>,
    /// What was probably meant, the likeliest first.
    suggestions: Vec<Replacement>,
    /// The places of the `run`s that led there, innermost first.
    callers: Vec<String>,
}

impl From<&Error> for Mistake {
    fn from(error: &Error) -> Mistake {
        Mistake {
            message: visible(error.message()).into_owned(),
            help: error.advice().map(|help| visible(&help).into_owned()),
            suggestions: Replacement::all(error),
            spot: error.place().map(Spot::from),
            callers: error.callers().iter().map(Place::to_string).collect(),
        }
    }
}

/// Where an error lies.
#[derive(Serialize)]
struct Spot {
    script: String,
    /// All of that script. A fault in a rule lies in the text that defined it, not the last run.
    text: String,
    from: usize,
    to: usize,
}

impl From<&Place> for Spot {
    fn from(place: &Place) -> Spot {
        let text = &place.source.text;
        Spot {
            script: place.source.name.clone(),
            text: text.clone(),
            from: utf16_length(&text[..place.span.start]),
            to: utf16_length(&text[..place.span.end]),
        }
    }
}

/// A mended statement, and what it replaces in the text of the error's spot.
#[derive(Serialize)]
struct Replacement {
    from: usize,
    to: usize,
    text: String,
}

impl Replacement {
    fn all(error: &Error) -> Vec<Replacement> {
        let script = error.place().map_or("", |place| &place.source.text);
        let replacement = |Suggestion { span, text }| Replacement {
            from: utf16_length(&script[..span.start]),
            to: utf16_length(&script[..span.end]),
            text,
        };
        error.suggestions().into_iter().map(replacement).collect()
    }
}
