//! `spell`.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use super::phrases::{self, PHRASES};
use super::wording;
use crate::base::error::Result;
use crate::base::text::{self, TextList};
use crate::base::watch::{Unwatched, Watch};
use crate::blocks::{BlockId, Blocks, Spelling, SpellingStep};
use crate::commands::framework::document::{ENCODING, HEADER, SHEET, SKIP, TAKE};
use crate::commands::framework::explain::{EXPLAIN, MOST_STEPS, blank, left_out, prose};
use crate::commands::framework::{Call, Command, Handler};
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Line, Part, Report, Style, line};

pub static SPELL: Command = Command {
    name: "spell",
    summary: "Can the blocks spell these words?",
    params: &[PHRASES],
    options: &[
        EXPLAIN.spec,
        ENCODING.spec,
        SHEET.spec,
        HEADER.spec,
        SKIP.spec,
        TAKE.spec,
    ],
    details: &[
        "Each block serves once, for one face. Case is ignored, and a space needs no block. \
         Several words are each checked alone, so quote a phrase to spell it all at once. @FILE \
         reads a word or phrase from each line. The answer is yes if all are true.",
    ],
    examples: &[
        "spell BATCH BUTCH jest",
        "spell \"my fox\"",
        "blocks AB AB AC AC; spell ABBA --explain",
    ],
    handler: Handler::Answers(spell),
};

/// The spellings that are kept. Those of a longer list are found again as they are written.
const KEPT_SPELLINGS: usize = 100;

fn spell(call: &mut Call) -> Result<Report> {
    let words = phrases::read(call)?;
    let blocks = call.session.blocks.clone();

    let mut report = Report::default();
    if call.get(EXPLAIN) {
        report.explanation = explanation(&words, &blocks, call.host).map_err(call.blame_args())?;
    }

    let results = SpelledList::new(words, blocks, call.host).map_err(call.blame_args())?;
    let results = Rc::new(results);
    let count = results.words.len();
    let keys = ["word", "ok", "blocks", "reason"];
    let columns = keys.map(|key| Column::new(key, Form::Label).omitting_null());
    let for_rows = results.clone();
    let table = Table::lazy(columns, count, move |word| for_rows.row(word));
    let for_lines = results.clone();
    let line = Rc::new(move |word| for_lines.line(word));

    report = report
        .main_field("ok", results.first_failure.is_none())
        .rows_field("results", table)
        .part(Part::Lines { count, line });
    if let Some(failure) = &results.first_failure {
        report = report.field("reason", failure.as_str());
    }
    Ok(report)
}

/// Words that have all been tried.
struct SpelledList {
    words: TextList,
    blocks: Arc<Blocks>,
    first_spellings: Vec<Spelling>,
    /// The first word that cannot be spelled, and why.
    first_failure: Option<String>,
}

impl SpelledList {
    fn new(words: TextList, blocks: Arc<Blocks>, watch: &dyn Watch) -> Result<SpelledList> {
        let mut first_spellings = Vec::new();
        let mut first_failure = None;
        for (done, word) in words.iter().enumerate() {
            watch.progress(done as u64, Some(words.len() as u64))?;
            let spelling = blocks.spell(word, watch)?;
            if let Spelling::No(shortfall) = &spelling
                && first_failure.is_none()
            {
                first_failure = Some(format!("{word}: {}", wording::reason(shortfall, &blocks)));
            }
            if done < KEPT_SPELLINGS {
                first_spellings.push(spelling);
            }
        }
        Ok(SpelledList {
            words,
            blocks,
            first_spellings,
            first_failure,
        })
    }

    fn spelling(&self, word: usize) -> Cow<'_, Spelling> {
        if let Some(kept) = self.first_spellings.get(word) {
            return Cow::Borrowed(kept);
        }
        let again = self.blocks.spell(&self.words[word], &Unwatched);
        Cow::Owned(again.expect("this search has ended within its limits once"))
    }

    fn row(&self, word: usize) -> Vec<Value> {
        let name = self.words[word].into();
        match &*self.spelling(word) {
            Spelling::Yes(placements) => {
                let blocks = wording::block_numbers(placements);
                vec![name, true.into(), blocks, Value::NULL]
            }
            Spelling::No(shortfall) => {
                let reason = wording::reason(shortfall, &self.blocks);
                vec![name, false.into(), Value::NULL, reason.into()]
            }
        }
    }

    fn line(&self, word: usize) -> Line {
        let (answer, detail) = match &*self.spelling(word) {
            Spelling::Yes(placements) => (Style::Yes.of("true"), wording::arrangement(placements)),
            Spelling::No(why) => (Style::No.of("false"), wording::reason(why, &self.blocks)),
        };
        let label = format!("{}: ", &self.words[word]);
        line![label, answer, format!(" ({detail})")]
    }
}

/// The words whose steps are shown.
const MOST_WORDS: usize = 5;

const IDEA: &str = "Each letter takes a free block that shows it. If there is none, a letter that \
    has such a block may move to another, and so on down a chain. If no chain ends at a free \
    block, the word cannot be spelled.";

/// The steps for `--explain`.
fn explanation(words: &TextList, blocks: &Blocks, watch: &dyn Watch) -> Result<Vec<Part>> {
    let mut parts = vec![prose(IDEA), blank()];
    for word in words.iter().take(MOST_WORDS) {
        let mut steps = Vec::new();
        let mut total = 0;
        let mut see = |step| {
            total += 1;
            if steps.len() < MOST_STEPS {
                steps.push(step);
            }
        };
        let spelling = blocks.trace_spelling(word, watch, Some(&mut see))?;

        let heading = format!("Spelling {}", text::excerpt(word));
        parts.push(prose(Style::Strong.of(heading)));
        for chain in steps.split_inclusive(|step| step.from.is_none()) {
            parts.extend(moves(chain, blocks).into_iter().map(prose));
        }
        parts.extend(left_out(steps.len(), total, "step"));
        if let Spelling::No(shortfall) = &spelling {
            let why = format!(": {}.", wording::reason(shortfall, blocks));
            parts.push(prose(line!["  ", Style::No.of("Stuck"), why]));
        }
        parts.push(blank());
    }
    Ok(parts)
}

/// The steps by which one more letter gets a block.
fn moves(chain: &[SpellingStep], blocks: &Blocks) -> Vec<String> {
    let named = |block: BlockId| {
        let faces = blocks.written(block);
        format!("block {} ({})", block.number(), text::excerpt(&faces))
    };

    let mut lines = Vec::new();
    if let [_, .., last] = chain {
        lines.push(format!(
            "  Every block with {} is taken, so room is made:",
            last.letters
        ));
    }
    for SpellingStep { letters, from, to } in chain {
        let to = named(*to);
        lines.push(match from {
            Some(from) => format!("    {letters} gives up {} and moves to {to}.", named(*from)),
            None => format!("  {letters} takes {to}."),
        });
    }
    lines
}
