//! Which sequence a check is about.

use crate::base::error::{Result, error};
use crate::base::host::Host;
use crate::base::names::Names;
use crate::base::text;
use crate::check::Sink;
use crate::commands::framework::document::{self, ENCODING, SHEET};
use crate::commands::framework::option::{Flag, WordOption};
use crate::commands::framework::{Arg, Call, Param, WordKind, arg, setting};
use crate::input::sequence::Games;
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
pub const WHICH_SEQUENCE: &str = "SEQUENCE is typed, $name or @FILE. Left out, it is the last \
                                  sequence dealt or checked, or else what is piped in.";

/// The sequence that a call checks.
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

        if let Some(column) = call.get(COLUMN) {
            recording.column = Some(column.text.as_str().into());
        }
        if !recording.is_external() {
            document::forbid_decoding(call)?;
        } else if call.get(ENCODING).or(call.get(SHEET)).is_some() {
            recording.decoding = document::decoding(call)?;
        }

        call.session.recording = Some(recording.clone());
        Ok(Subject {
            recording,
            games: if call.get(EACH) {
                Games::EachLine
            } else {
                Games::One
            },
            is_implied,
        })
    }

    /// The randomizer that `--as` names; else the last game's own; else the first of `candidates`
    /// that has the sequence's items.
    pub fn randomizer(&self, call: &Call, candidates: &[Randomizer]) -> Result<Randomizer> {
        let candidates = match &self.recording.location {
            Location::Game(segment) => std::slice::from_ref(&segment.game.randomizer),
            _ => candidates,
        };
        setting::randomizer(call, candidates, |candidate| {
            self.has_items_of(candidate, call.host)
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
