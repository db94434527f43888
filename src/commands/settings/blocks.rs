//! `blocks`, and the ways in which a set is shown.

use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use crate::base::error::{Result, error};
use crate::base::{limits, quoting, text};
use crate::blocks::{Block, Blocks, Flip, presets};
use crate::commands::framework::document::{ENCODING, NamedFile, SHEET, SKIP, TAKE};
use crate::commands::framework::option::RepeatedOption;
use crate::commands::framework::{Arg, Call, Command, Handler, Param, WordKind, arg};
use crate::input;
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{BlockSheet, Report};

pub const FLIP: RepeatedOption = RepeatedOption::new(
    "flip",
    "A/B",
    "Let either face serve for the other; may be repeated",
);

pub static BLOCKS: Command = Command {
    name: "blocks",
    summary: "Show or set the letter blocks",
    params: &[Param::many("BLOCK", WordKind::OneOf(&presets::NAMES)).at_most(limits::FACES)],
    options: &[FLIP.spec, ENCODING.spec, SHEET.spec, SKIP.spec, TAKE.spec],
    details: &[
        "B:O or BO is one block with two faces. With colons a face may have several letters: \
         Qu:A:B, or Qu: alone. ? is a blank that stands for any one character, and E*12 is twelve \
         such blocks. Blocks are numbered from 1, as given.",
        "`rosetta`, `boggle` and `scrabble` are well-known sets, and @FILE reads one of your own. \
         `--out FILE.svg` makes nets or labels to print at true size.",
    ],
    examples: &[
        "blocks B:O X:K D:Q",
        "blocks 012345 012678 --flip 6/9",
        "blocks boggle",
        "blocks",
    ],
    handler: Handler::Reports(blocks),
};

fn blocks(call: &mut Call) -> Result<Report> {
    let confirms = !call.args.is_empty() || !call.get(FLIP).is_empty();
    if confirms {
        call.session.blocks = Arc::new(read(call).map_err(call.blame_args())?);
    }
    let blocks = call.session.blocks.clone();

    let count = text::counted(blocks.blocks().len(), "block");
    let entry = |(number, block): (u64, String)| format!("{number}={block}");
    let listing = (1..).zip(words(&blocks)).map(entry).join(" ");
    let mut report = with_fields(Report::default(), &blocks)
        .rows(table(&blocks))
        .prose(format!("{count}:  {listing}"));
    if !blocks.flips().is_empty() {
        report = report.line(flip_options(&blocks).trim_start());
    }

    report.value = Some(written(&blocks).into());
    report.sheet = Some(Rc::new(move || BlockSheet {
        blocks: Blocks::clone(&blocks),
        spare: Vec::new(),
        cubes: 0..0,
        left_out: Vec::new(),
        cheat_sheet: Vec::new(),
    }));
    Ok(report.confirming(confirms))
}

fn read(call: &Call) -> Result<Blocks> {
    let present = &call.session.blocks;
    let (blocks, flips) = match (call.args, NamedFile::of(call)?) {
        (_, Some(file)) => file.read(input::blocks::read_file)?,
        ([], _) => (present.blocks().to_vec(), present.flips().to_vec()),
        ([name], _) if let Some(preset) = presets::find(&name.text) => (preset, Vec::new()),
        (typed, _) => read_typed(typed)?,
    };
    Blocks::new(blocks, with_flips(call, flips)?)
}

fn read_typed(args: &[Arg]) -> Result<(Vec<Block>, Vec<Flip>)> {
    if let Some(empty) = args.iter().position(|arg| arg.text.trim().is_empty()) {
        return Err(error!("block {} has no face", empty + 1).at(args[empty].span));
    }
    if let [only] = args
        && only.text.chars().all(char::is_alphanumeric)
        && let Some(preset) = text::nearest(&only.text, presets::NAMES)
    {
        let faces = text::characters(&only.text).join(":");
        let error =
            error!("there is no set of blocks called `{}`", only.text).instead(only.span, preset);
        return Err(error
            .instead(only.span, faces)
            .in_order_to("have one block")
            .literally());
    }

    let is_json = args[0].bare_places('[').next() == Some(0);
    let typed = if is_json {
        arg::requoted(args)
    } else {
        arg::spaced(args)
    };
    input::blocks::read(&typed)
}

/// `flips`, and then the call's own.
pub fn with_flips(call: &Call, mut flips: Vec<Flip>) -> Result<Vec<Flip>> {
    for arg in call.get(FLIP) {
        let flip = input::blocks::flip(&arg.text).map_err(arg.blame())?;
        if !flips.contains(&flip) {
            flips.push(flip);
        }
    }
    Ok(flips)
}

/// The report with the fields `blocks` and `flips`.
pub fn with_fields(report: Report, blocks: &Blocks) -> Report {
    let all_faces = blocks.blocks().iter().map(|block| face_list(block));
    let flips = blocks.flips().iter().map(|flip| face_list(flip));
    report
        .field("blocks", Value::list(all_faces))
        .field("flips", Value::list(flips))
}

pub fn face_list(faces: &[String]) -> Value {
    Value::list(faces.iter().map(String::as_str))
}

/// A row for each block. A table has nowhere else to keep the flips, so the first row has them.
fn table(blocks: &Blocks) -> Table {
    let mut written: Vec<String> = words(blocks).collect();
    if let Some(first) = written.first_mut() {
        *first += &flip_options(blocks);
    }

    let columns = [
        Column::new("block", Form::Figure),
        Column::new("faces", Form::Label),
    ];
    let row = |(number, faces): (u64, String)| vec![number.into(), faces.into()];
    Table::new(columns, (1..).zip(written).map(row))
}

/// The command that sets these blocks.
pub fn command(blocks: &Blocks) -> String {
    let typed = match written(blocks) {
        plain if is_plain(blocks) => plain,
        json if !json.contains(|c| c == '\'' || text::is_control(c)) => format!("'{json}'"),
        json => quoting::quoted(&json),
    };
    format!("blocks {typed}{}", flip_options(blocks))
}

/// The set in a line.
pub fn summary(blocks: &Blocks) -> String {
    text::spaced(words(blocks), blocks.blocks().len()) + &flip_options(blocks)
}

/// The blocks as text that reads back as the same. Faces that are punctuation need JSON.
fn written(blocks: &Blocks) -> String {
    if is_plain(blocks) {
        words(blocks).join(" ")
    } else {
        serde_json::Value::from(blocks.blocks().to_vec()).to_string()
    }
}

/// Each block as a word. A lone face of several letters has a colon after it, to keep it whole.
fn words(blocks: &Blocks) -> impl Iterator<Item = String> {
    blocks.blocks().iter().map(|faces| match &faces[..] {
        [only] if text::characters(only).count() > 1 => format!("{only}:"),
        _ => faces.join(":"),
    })
}

fn flip_options(blocks: &Blocks) -> String {
    let option = |flip: &Flip| format!(" --flip {}", quoting::word(&flip.join("/")));
    blocks.flips().iter().map(option).collect()
}

/// Whether every face can be typed without quotes.
fn is_plain(blocks: &Blocks) -> bool {
    let mut faces = blocks.blocks().iter().flatten();
    faces.all(|face| face.chars().all(is_plain_character))
}

fn is_plain_character(character: char) -> bool {
    if character.is_ascii() {
        return character.is_alphanumeric() || "?!&+-._".contains(character);
    }
    !(character.is_whitespace()
        || text::is_control(character)
        || quoting::opens_quote(character).is_some()
        || "–—−".contains(character))
}
