//! What a check is about: a sequence, or only how often each item came.

use std::sync::Arc;

use crate::base::error::{ErrorKind, Result, error};
use crate::base::host::Host;
use crate::base::names::Names;
use crate::base::{limits, text};
use crate::check::Sink;
use crate::check::legality::{Slip, VerifyOptions};
use crate::commands::framework::document::{self, PATH};
use crate::commands::framework::option::{Flag, WordOption};
use crate::commands::framework::setting::{self, ANYWHERE};
use crate::commands::framework::{Arg, Call, Param, WordKind, arg};
use crate::commands::settings::entries::typed_counts;
use crate::input::sequence::{Games, LogOptions};
use crate::randomizer::Randomizer;
use crate::session::recording::{Location, Pass, Recording};

pub const SEQUENCE: Param = Param::many("SEQUENCE", WordKind::Sequence);
pub const EACH: Flag = Flag::new("each", "Take every line as a game of its own");
pub const COLUMN: WordOption = WordOption::new(
    "column",
    "NAME",
    WordKind::Free,
    "A log's column of pieces, by heading or from 1",
);
pub const BY: WordOption = WordOption::new(
    "by",
    "COLUMN",
    WordKind::Free,
    "Take each value in this column as a game of its own",
);
pub const ORDER: WordOption = WordOption::new(
    "order",
    "COLUMN",
    WordKind::Free,
    "Sort a log by the numbers or times in this column",
);
pub const REVERSE: Flag = Flag::new("reverse", "Read a log from its last row to its first");
pub const ONCE: WordOption = WordOption::new(
    "once",
    "COLUMN",
    WordKind::Free,
    "Take only the first row with each value in this column",
);

/// A command's own options, and then those with which every check reads a log.
macro_rules! with_log_options {
    ($($own:expr),* $(,)?) => {{
        use $crate::commands::checking::subject::{BY, ONCE, ORDER, REVERSE};
        use $crate::commands::framework::document::{ENCODING, HEADER, TAKE, ONLY, PATH, SHEET, SKIP};
        &[$($own,)* ONLY.spec, BY.spec, ORDER.spec, REVERSE.spec, ONCE.spec, PATH.spec, HEADER.spec, SKIP.spec, TAKE.spec, SHEET.spec, ENCODING.spec]
    }};
}
pub(crate) use with_log_options;

pub const WHICH_SEQUENCE: &str = "SEQUENCE is typed, $name or @FILE. Left out, it is the last \
                                  sequence dealt or checked, or else what is piped in.";

/// The sequence that a call checks.
#[derive(Clone)]
pub struct Subject {
    pub recording: Recording,
    pub games: Games,
    /// Whether the call left it out, and it is the session's last.
    is_implied: bool,
}

/// The sequence that some arguments give: a file, a held game, or their own text.
pub fn location(args: &[Arg], host: &dyn Host) -> Result<Location> {
    if let Some(path) = document::only_path(args)? {
        return Location::open(path, host);
    }

    let [only] = args else {
        return Ok(Location::Typed(arg::requoted(args).into()));
    };
    Ok(match only.lone_value() {
        Some(value) if let Some(segment) = value.as_sequence() => Location::Held(segment.clone()),
        _ => Location::Typed(only.text.as_str().into()),
    })
}

impl Subject {
    /// Finds the call's sequence, and makes it the session's last.
    pub fn of(call: &mut Call) -> Result<Subject> {
        let last = call.session.recording.as_ref();
        let implied = last.filter(|_| call.args.is_empty()).cloned();
        let is_implied = implied.is_some();
        let mut recording = match implied {
            Some(last) => last,
            None => Recording::of(given_location(call)?),
        };

        if !recording.is_external() {
            forbid_log_options(call)?;
        }
        recording.file = document::file_options(call, recording.file)?;
        recording.log = log_options(call, recording.log);
        call.session.recording = Some(recording.clone());

        let games = if recording.log.by.is_some() {
            call.forbid(&[EACH.spec], "and `--by` divide a log in different ways")?;
            Games::EachValue
        } else if call.get(EACH) {
            Games::EachLine
        } else {
            Games::One
        };
        Ok(Subject {
            recording,
            games,
            is_implied,
        })
    }

    /// The randomizer that `--as` names; else the last game's own; else the first of `candidates`
    /// whose items the sequence keeps to for longest.
    pub fn randomizer(&self, call: &Call, candidates: &[Randomizer]) -> Result<Randomizer> {
        let candidates = match &self.recording.location {
            Location::Game(segment) => std::slice::from_ref(&segment.game.randomizer),
            _ => candidates,
        };
        setting::best_randomizer(call, candidates, |candidate| {
            self.recording.known_start(candidate.names(), call.host)
        })
    }

    /// As [`randomizer`](Self::randomizer), among the session's own and the one that dealt it.
    pub fn likely_randomizer(&self, call: &Call) -> Result<Randomizer> {
        let mut candidates = call.session.default_randomizers();
        candidates.extend(self.dealer().cloned());
        self.randomizer(call, &candidates)
    }

    /// The randomizer that dealt it, if tetro did.
    pub fn dealer(&self) -> Option<&Randomizer> {
        Some(&self.recording.segment()?.game.randomizer)
    }

    /// Whether this very randomizer dealt it, from the start of a game.
    pub fn was_dealt_by(&self, randomizer: &Randomizer) -> bool {
        self.recording.segment().is_some_and(|segment| {
            segment.skipped == 0 && Arc::ptr_eq(&segment.game.randomizer.rule, &randomizer.rule)
        })
    }

    /// A slip that would explain why a randomizer could not have dealt it as one game.
    pub fn slip(
        &self,
        randomizer: &Randomizer,
        options: VerifyOptions,
        host: &dyn Host,
    ) -> Result<Option<Slip>> {
        if self.games != Games::One || self.dealer().is_some() || !self.recording.can_repeat() {
            return Ok(None);
        }

        let mut pieces = Vec::new();
        let names = randomizer.names();
        match self
            .recording
            .read(names, Games::One, Pass::Peek, host, &mut pieces)
        {
            Ok(()) => Slip::find(&*randomizer.rule, options, &pieces, host),
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
            // It has a symbol that is no item, or is too long to hold.
            Err(_) => Ok(None),
        }
    }

    pub fn has_items_of(&self, randomizer: &Randomizer, host: &dyn Host) -> bool {
        let names = randomizer.names();
        self.recording.begins_with_items_of(names, host)
    }

    pub fn feed(&self, call: &Call, names: &Names, sink: &mut dyn Sink) -> Result<()> {
        self.recording
            .read(names, self.games, Pass::Main, call.host, sink)
            .map_err(call.blame_args())
    }

    /// `these 50 pieces`, or where they came from if the call did not say.
    pub fn words(&self, pieces: u64) -> String {
        let counted = text::counted(pieces, "piece");
        match self.recording.location {
            Location::Game(_) => format!("the last game's {counted}"),
            _ if self.is_implied => format!("the {counted} last checked"),
            _ if pieces == 1 => "this piece".to_owned(),
            _ => format!("these {counted}"),
        }
    }

    /// The same for JSON.
    pub fn source(&self) -> &'static str {
        match self.recording.location {
            Location::Game(_) => "last dealt",
            _ if self.is_implied => "last checked",
            _ => "given",
        }
    }
}

/// Some options, with those that a call gives in their place.
fn log_options(call: &Call, earlier: LogOptions) -> LogOptions {
    let text = |option: WordOption| call.get(option).map(|word| word.text.clone());
    LogOptions {
        column: text(COLUMN).or(earlier.column),
        path: text(PATH).or(earlier.path),
        by: text(BY).or(earlier.by),
        order: text(ORDER).or(earlier.order),
        is_reversed: call.get(REVERSE) || earlier.is_reversed,
        once: text(ONCE).or(earlier.once),
        may_be_counts: false,
    }
}

fn forbid_log_options(call: &Call) -> Result<()> {
    document::forbid_file_options(call)?;
    call.forbid(
        &[BY.spec, ORDER.spec, REVERSE.spec, ONCE.spec],
        "is about a log, and there is no @file",
    )
}

fn given_location(call: &Call) -> Result<Location> {
    if !call.args.is_empty() {
        return location(call.args, call.host).map_err(call.blame_args());
    }
    if call.host.has_piped_input() {
        return Location::open("-", call.host);
    }

    let help = "type one, give an @file, or deal one first";
    Err(error!("there is no sequence to check").help(help))
}

pub const COUNTS: Flag = Flag::new(
    "counts",
    "These are totals, such as pearl=42 other=220, and not a sequence",
);

pub enum CheckInput {
    Sequence(Box<Subject>),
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
        let is_file = |arg: &Arg| matches!(arg.file(), Ok(Some(_)));
        let has_file = call.args.iter().any(is_file);
        if call.get(COUNTS) && !call.args.is_empty() && !has_file {
            forbid_log_options(call)?;
            call.forbid(&[COLUMN.spec], "is about a file, and there is no @file")?;
            return CheckInput::totals(call, typed_counts(call)?, "given");
        }

        if let Some(first) = call.args.first()
            && call.args.iter().all(looks_like_a_total)
        {
            let counted = format!("--counts {}", call.source.written(first.span));
            let error = error!("these are totals, and not a sequence").at(first.span);
            return Err(error.instead(first.span, counted));
        }

        let mut subject = Subject::of(call)?;
        subject.recording.log.may_be_counts = true;
        if !call.get(COUNTS) && !subject.recording.lists_counts(call.host) {
            return Ok(CheckInput::Sequence(Box::new(subject)));
        }
        if !subject.recording.is_external() {
            let help = "type them, as in `--counts pearl=42 other=220`, or give an @file";
            return Err(error!("there are no counts to check").help(help));
        }

        let entries = subject.recording.counts(call.host);
        CheckInput::totals(call, entries.map_err(call.blame_args())?, subject.source())
    }

    fn totals(call: &Call, entries: Vec<(String, u64)>, source: &'static str) -> Result<Self> {
        let about_order = [
            EACH.spec,
            ANYWHERE.spec,
            BY.spec,
            ORDER.spec,
            REVERSE.spec,
            ONCE.spec,
        ];
        call.forbid(&about_order, "is about a sequence, and these are counts")?;

        let counts = entries.iter().map(|&(_, count)| count);
        let sum = counts.fold(0, u64::saturating_add);
        if sum == 0 {
            return Err(call.blame_args()(error!("every count is 0")));
        }
        if sum > limits::COUNT {
            let error = limits::exceeded("the sum of the counts", limits::COUNT, "pieces");
            return Err(call.blame_args()(error));
        }
        Ok(CheckInput::Totals(Totals {
            entries,
            sum,
            source,
        }))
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
