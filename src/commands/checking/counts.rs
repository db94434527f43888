//! What `audit` and `stats` are given: a sequence, or only how often each item came.

use super::subject::{COLUMN, EACH, Subject};
use crate::base::error::{Result, error};
use crate::base::limits;
use crate::commands::framework::option::Flag;
use crate::commands::framework::setting::{self, ANYWHERE};
use crate::commands::framework::{Arg, Call, document};
use crate::commands::settings::entries::typed_counts;
use crate::randomizer::Randomizer;

pub const COUNTS: Flag = Flag::new(
    "counts",
    "These are totals, such as pearl=42 other=220, and not a sequence",
);

pub enum CheckInput {
    Sequence(Subject),
    Totals(Totals),
}

/// How often each name came.
pub struct Totals {
    pub entries: Vec<(String, u64)>,
    pub sum: u64,
    /// Where they came from, as JSON says it.
    pub source: &'static str,
}

impl CheckInput {
    pub fn of(call: &mut Call) -> Result<CheckInput> {
        let has_file = call
            .args
            .iter()
            .any(|arg| matches!(arg.file(), Ok(Some(_))));
        if call.get(COUNTS) && !call.args.is_empty() && !has_file {
            document::forbid_decoding(call)?;
            call.forbid(&[COLUMN.spec], "is about a file, and there is no @file")?;
            return CheckInput::totals(call, typed_counts(call)?, "given");
        }

        if !call.args.is_empty() && call.args.iter().all(looks_like_a_total) {
            call.host
                .warn("these look like totals; if they are, add `--counts`");
        }

        let subject = Subject::of(call)?;
        if !call.get(COUNTS) && !subject.recording.lists_counts(call.host) {
            return Ok(CheckInput::Sequence(subject));
        }
        if !subject.recording.is_external() {
            let help = "type them, as in `--counts pearl=42 other=220`, or give an @file";
            return Err(error!("there are no counts to check").help(help));
        }

        let entries = subject.recording.counts(call.host);
        CheckInput::totals(call, entries.map_err(call.blame_args())?, subject.source())
    }

    fn totals(
        call: &Call,
        entries: Vec<(String, u64)>,
        source: &'static str,
    ) -> Result<CheckInput> {
        let about_order = [EACH.spec, ANYWHERE.spec];
        call.forbid(&about_order, "is about a sequence, and these are counts")?;

        let counts = entries.iter().map(|&(_, count)| count);
        let sum = counts.fold(0, u64::saturating_add);
        let refusal = match sum {
            0 => error!("every count is 0"),
            1..=limits::COUNT => {
                return Ok(CheckInput::Totals(Totals {
                    entries,
                    sum,
                    source,
                }));
            }
            _ => limits::exceeded("the sum of the counts", limits::COUNT, "pieces"),
        };
        Err(call.blame_args()(refusal))
    }
}

fn looks_like_a_total(arg: &Arg) -> bool {
    let is_count = |equals: usize| arg.text[equals + 1..].parse::<u64>().is_ok();
    arg.bare_places('=').next_back().is_some_and(is_count)
}

impl Totals {
    /// The randomizer that `--as` names, else the first of `candidates` that has all the names.
    pub fn randomizer(&self, call: &Call, candidates: &[Randomizer]) -> Result<Randomizer> {
        setting::randomizer(call, candidates, |candidate| self.are_items_of(candidate))
    }

    pub fn are_items_of(&self, randomizer: &Randomizer) -> bool {
        let mut names = self.entries.iter().map(|(name, _)| name);
        names.all(|name| randomizer.names().find(name).is_some())
    }

    /// The count of each of a randomizer's items. One that is not named came 0 times.
    pub fn by_item(&self, randomizer: &Randomizer) -> Result<Vec<u64>> {
        let names = randomizer.names();
        let mut counts = vec![None; names.count()];

        for (name, count) in &self.entries {
            let item = names.require(name, &randomizer.name)?;
            if counts[item.index()].replace(*count).is_some() {
                return Err(error!("`{}` is given twice", &names[item]));
            }
        }
        Ok(counts.into_iter().map(Option::unwrap_or_default).collect())
    }
}
