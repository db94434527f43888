//! `design`.

use std::iter::zip;
use std::rc::Rc;
use std::sync::Arc;

use super::phrases::{self, PHRASES};
use super::wording;
use crate::base::error::{Result, error};
use crate::base::{limits, text};
use crate::blocks::design::{self, Design, DesignRequest};
use crate::blocks::{Blocks, Placement};
use crate::commands::framework::document::{ENCODING, HEADER, SHEET, SKIP, TAKE};
use crate::commands::framework::option::{Flag, WholeOption};
use crate::commands::framework::{Call, Command, Handler};
use crate::commands::settings::blocks::{self, FLIP};
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{BlockSheet, Report, Style};

const FACES: WholeOption = WholeOption::new(
    "faces",
    "K",
    1..=limits::DESIGNED_FACES,
    "The faces of each new block (6)",
);
const MAX: WholeOption = WholeOption::new(
    "max",
    "N",
    1..=limits::BLOCKS as u64,
    "Use at most N blocks in all, and spell the most words",
);
const KEEP: Flag = Flag::new(
    "keep",
    "Start from the session's blocks, and add the fewest",
);
pub const USE: Flag = Flag::new("use", "Make the result the session's blocks");

pub static DESIGN: Command = Command {
    name: "design",
    summary: "Find the fewest blocks that spell each of these words",
    params: &[PHRASES],
    options: &[
        FACES.spec,
        FLIP.spec,
        MAX.spec,
        KEEP.spec,
        USE.spec,
        ENCODING.spec,
        SHEET.spec,
        HEADER.spec,
        SKIP.spec,
        TAKE.spec,
    ],
    details: &[
        "The words are spelled one at a time; quote a phrase, or give @FILE. The result is a \
         `blocks` command, the faces that no word needs, and which block to use for each letter of \
         each word. `--out FILE.csv` writes that as a cheat sheet, and `--out FILE.svg` adds nets \
         or labels to print at true size.",
        "It says \"optimal\" only with proof, and otherwise gives a bound. The same list always \
         gets the same design.",
    ],
    examples: &[
        "design 01..31 --flip 6/9",
        "design 01..31 --max 2",
        "design ANNA OTTO \"MARY JO\" --faces 4",
        "design BOOK --keep --use; spell BOOK",
        "blocks ?*30; let long = words --min 17; design $long",
    ],
    handler: Handler::Reports(design),
};

const CUBE_FACES: u64 = 6;

fn design(call: &mut Call) -> Result<Report> {
    let words: Vec<String> = phrases::read(call)?.iter().map(String::from).collect();
    let faces = call.get(FACES)?.unwrap_or(CUBE_FACES) as usize;
    let kept = kept_blocks(call)?;
    let most_new = call.get(MAX)?.map(|most| room_beside(&kept, most));

    let request = DesignRequest {
        words: &words,
        faces,
        kept: &kept,
        most_new: most_new.transpose()?,
    };
    let design = design::design(&request, call.host).map_err(call.blame_args())?;
    if call.get(USE) {
        call.session.blocks = Arc::new(design.blocks.clone());
    }

    let plan = BlockPlan {
        added: design.blocks.blocks().len() - kept.blocks().len(),
        keeps_blocks: call.get(KEEP),
        adds_cubes: faces == CUBE_FACES as usize,
        design,
        words,
    };
    Ok(plan.report())
}

fn kept_blocks(call: &Call) -> Result<Blocks> {
    let present = &call.session.blocks;
    let (kept, flips) = if call.get(KEEP) {
        (present.blocks().to_vec(), present.flips().to_vec())
    } else {
        Default::default()
    };
    Blocks::new(kept, blocks::with_flips(call, flips)?)
}

/// How many blocks may be added, if there may be `most` in all.
fn room_beside(kept: &Blocks, most: u64) -> Result<usize> {
    let count = kept.blocks().len();
    (most as usize).checked_sub(count).ok_or_else(|| {
        let kept = text::counted(count, "block");
        error!("`--keep` keeps {kept}, which is more than `--max {most}`")
            .help("`--max` counts the kept blocks too")
    })
}

/// A design, with what it was made for.
struct BlockPlan {
    design: Design,
    words: Vec<String>,
    added: usize,
    keeps_blocks: bool,
    adds_cubes: bool,
}

impl BlockPlan {
    fn report(self) -> Report {
        let design = &self.design;
        let spare_faces = design.spare_faces.iter().map(|it| blocks::face_list(it));
        let columns = ["word", "blocks", "faces"].map(|key| Column::new(key, Form::Label));
        let spelled = Table::new(columns, self.spelled().map(word_row));

        let mut report = blocks::with_fields(Report::default(), &design.blocks)
            .main_field("count", design.blocks.blocks().len())
            .field("added", self.added)
            .field("lower_bound", design.lower_bound)
            .field("optimal", design.is_optimal())
            .field("words", spelled.clone())
            .field("spare", Value::list(spare_faces))
            .field("left_out", Value::list(self.left_out()))
            .field("upper_bound", design.upper_bound)
            .rows(self.cheat_sheet(spelled))
            .line(blocks::command(&design.blocks))
            .line(Style::Strong.of(format!("# {}: {}", self.size(), self.quality())));
        for comment in self.comments() {
            report = report.line(format!("# {comment}"));
        }

        report.sheet = Some(Rc::new(move || self.sheet()));
        report
    }

    fn spelled(&self) -> impl Iterator<Item = (&str, &[Placement])> {
        let spellings = self.words.iter().zip(&self.design.spellings);
        spellings.filter_map(|(word, spelling)| Some((word.as_str(), spelling.as_deref()?)))
    }

    fn left_out(&self) -> impl Iterator<Item = &str> {
        let spellings = self.words.iter().zip(&self.design.spellings);
        spellings.filter_map(|(word, spelling)| spelling.is_none().then_some(word.as_str()))
    }

    /// `14 blocks, 1 of them new, for 28 of 31 words`.
    fn size(&self) -> String {
        let mut clauses = vec![text::counted(self.design.blocks.blocks().len(), "block")];
        if self.keeps_blocks {
            clauses.push(format!("{} of them new", self.added));
        }
        if !self.design.spells_all() {
            let spelled = text::grouped(self.design.words_spelled());
            let words = text::counted(self.words.len(), "word");
            clauses.push(format!("for {spelled} of {words}"));
        }
        clauses.join(", ")
    }

    fn quality(&self) -> String {
        let design = &self.design;
        if design.is_optimal() {
            "optimal".to_owned()
        } else if design.spells_all() {
            format!("the best found; the lower bound is {}", design.lower_bound)
        } else {
            let bound = text::grouped(design.upper_bound);
            format!("the best found; the upper bound is {bound}")
        }
    }

    /// What to paint, what is left out, and how to spell the rest.
    fn comments(&self) -> Vec<String> {
        let mut comments = Vec::new();
        let blocks = zip(self.design.blocks.blocks(), &self.design.spare_faces);
        for (number, (faces, spare)) in (1..).zip(blocks) {
            let mut comment = format!("block {number}: {}", faces.join(" "));
            if !spare.is_empty() {
                comment += &format!(" (no word needs {})", text::listed(spare, "or"));
            }
            comments.push(comment);
        }

        comments.extend(self.left_out().map(|word| format!("left out: {word}")));
        for (word, placements) in self.spelled() {
            comments.push(format!("{word}: {}", wording::arrangement(placements)));
        }
        comments
    }

    /// A row for each word, and in the first the command that says what to paint.
    fn cheat_sheet(&self, spelled: Table) -> Table {
        let mut rows: Vec<Vec<Value>> = spelled.rows().collect();
        let empty_row = |word: &str| vec![word.into(), Value::NULL, Value::NULL];
        rows.extend(self.left_out().map(empty_row));

        let mut command = Some(blocks::command(&self.design.blocks));
        for row in &mut rows {
            row.push(command.take().into());
        }
        let columns = ["word", "blocks", "faces", "set"].map(|key| Column::new(key, Form::Label));
        Table::new(columns, rows)
    }

    fn sheet(&self) -> BlockSheet {
        let entry = |(word, placements)| format!("{word}:  {}", wording::arrangement(placements));
        let left_out = self.left_out().map(|word| format!("{word}:  left out"));
        let count = self.design.blocks.blocks().len();
        let cubes = if self.adds_cubes { self.added } else { 0 };
        BlockSheet {
            blocks: self.design.blocks.clone(),
            cubes: count - cubes..count,
            left_out: self.left_out().map(String::from).collect(),
            spare: self.design.spare_faces.clone(),
            cheat_sheet: self.spelled().map(entry).chain(left_out).collect(),
        }
    }
}

fn word_row((word, placements): (&str, &[Placement])) -> Vec<Value> {
    let faces = Value::list(placements.iter().map(|placed| placed.face.as_str()));
    vec![word.into(), wording::block_numbers(placements), faces]
}
