//! A sequence to be checked, wherever it is: in a game, in a command, in a file or in a pipe.

use std::cell::Cell;
use std::io::Read;
use std::ops::ControlFlow;
use std::path::Path;
use std::rc::Rc;

use crate::base::error::{Result, error};
use crate::base::host::Host;
use crate::base::names::{Item, Names};
use crate::base::text;
use crate::check::Sink;
use crate::input::decode;
use crate::input::records::{Content, FileContext, FileOptions};
use crate::input::sequence::{self, Games, LogOptions, SequenceContext};
use crate::input::{STDIN, table};
use crate::randomizer::game::Segment;

/// This much of a pipe is kept, so that it can be read again.
const KEPT_OF_A_PIPE: u64 = 8 << 20;
/// The pieces that show whose items a recording has.
const SAMPLED_PIECES: usize = 10_000;

#[derive(Clone)]
pub struct Recording {
    pub location: Location,
    pub file: FileOptions,
    pub log: LogOptions,
}

#[derive(Clone)]
pub enum Location {
    /// The session's last game, which keeps its own randomizer.
    Game(Segment),
    /// Pieces held in a variable.
    Held(Segment),
    Typed(Rc<str>),
    /// The path of an ordinary file.
    File(Rc<str>),
    Pipe(Rc<Pipe>),
}

/// Something that can be read only once.
pub struct Pipe {
    name: String,
    head: Vec<u8>,
    /// What follows `head`, until it is read. It is absent if `head` is all.
    rest: Option<Cell<Option<PipeEnd>>>,
    readings: Cell<u64>,
}

enum PipeEnd {
    Stdin,
    Named(Box<dyn Read>),
}

/// How a recording is to be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pass {
    /// All of it.
    Main,
    /// As much as can be read without using it up.
    Peek,
}

impl Location {
    /// The file at `path`, or standard input for `-`.
    pub fn open(path: &str, host: &dyn Host) -> Result<Location> {
        let pipe = if path == "-" {
            Pipe::new(STDIN, PipeEnd::Stdin, host)?
        } else {
            let file = host.open(Path::new(path))?;
            if file.size.is_some() {
                return Ok(Location::File(path.into()));
            }
            Pipe::new(path, PipeEnd::Named(file.reader), host)?
        };
        Ok(Location::Pipe(Rc::new(pipe)))
    }

    /// The contents of a file, which need no longer exist.
    pub fn in_memory(name: &str, bytes: Vec<u8>) -> Location {
        Location::Pipe(Rc::new(Pipe {
            name: name.to_owned(),
            head: bytes,
            rest: None,
            readings: Cell::default(),
        }))
    }
}

impl Pipe {
    /// How many times it has been read, in whole or in part.
    pub fn readings(&self) -> u64 {
        self.readings.get()
    }

    pub fn is_longer_than(&self, bytes: u64) -> bool {
        self.head.len() as u64 > bytes
    }

    fn new(name: &str, mut end: PipeEnd, host: &dyn Host) -> Result<Pipe> {
        let mut head = Vec::new();
        let read = match &mut end {
            PipeEnd::Stdin => host.stdin()?.take(KEPT_OF_A_PIPE).read_to_end(&mut head),
            PipeEnd::Named(file) => file.take(KEPT_OF_A_PIPE).read_to_end(&mut head),
        };
        read.map_err(|cause| decode::unreadable(&cause))?;

        let may_have_more = head.len() as u64 == KEPT_OF_A_PIPE;
        Ok(Pipe {
            name: name.to_owned(),
            head,
            rest: may_have_more.then(|| Cell::new(Some(end))),
            readings: Cell::default(),
        })
    }

    fn bytes<'a>(&'a self, pass: Pass, host: &'a dyn Host) -> Result<Box<dyn Read + 'a>> {
        self.readings.update(|readings| readings + 1);
        let head = &self.head[..];
        let (Some(rest), Pass::Main) = (&self.rest, pass) else {
            return Ok(Box::new(head));
        };

        match rest.take() {
            Some(PipeEnd::Stdin) => Ok(Box::new(head.chain(host.stdin()?))),
            Some(PipeEnd::Named(file)) => Ok(Box::new(head.chain(file))),
            None => {
                let error = error!("{} has been read, and was too long to keep", self.name);
                Err(error.help("write it to a file, and use @FILE"))
            }
        }
    }
}

impl Recording {
    pub fn of(location: Location) -> Recording {
        Recording {
            location,
            file: FileOptions::default(),
            log: LogOptions::default(),
        }
    }

    /// The dealt pieces that it is, if it is that.
    pub fn segment(&self) -> Option<&Segment> {
        match &self.location {
            Location::Game(segment) | Location::Held(segment) => Some(segment),
            _ => None,
        }
    }

    /// Whether it is in a file or a pipe.
    pub fn is_external(&self) -> bool {
        matches!(self.location, Location::File(_) | Location::Pipe(_))
    }

    /// Whether a peek sees all of it.
    pub fn can_repeat(&self) -> bool {
        match &self.location {
            Location::Pipe(pipe) => pipe.rest.is_none(),
            _ => true,
        }
    }

    /// Passes its pieces, as items of `names`, to `sink`.
    pub fn read(
        &self,
        names: &Names,
        games: Games,
        pass: Pass,
        host: &dyn Host,
        sink: &mut dyn Sink,
    ) -> Result<()> {
        if let Some(segment) = self.segment() {
            return deal_again(segment, names, host, sink);
        }

        self.open(pass, host, |content, file| {
            let context = SequenceContext {
                names,
                games,
                log: &self.log,
                file,
            };
            sequence::read(content, context, sink)
        })
    }

    /// The names in the column that the user has chosen, in the order in which they first come.
    pub fn names_in_column(&self, host: &dyn Host) -> Result<Names> {
        let mut gatherer = NameGatherer::default();
        let read = self.read(
            &Names::default(),
            Games::One,
            Pass::Peek,
            host,
            &mut gatherer,
        );
        // A peek at a long pipe ends in the middle of a row.
        if self.can_repeat() {
            read?;
        }
        Ok(gatherer.0)
    }

    /// All its pieces, as one game of items of `names`.
    pub fn pieces(&self, names: &Names, host: &dyn Host) -> Result<Vec<Item>> {
        let mut pieces = Vec::new();
        self.read(names, Games::One, Pass::Main, host, &mut pieces)?;
        Ok(pieces)
    }

    /// Whether it begins with items of `names`.
    pub fn begins_with_items_of(&self, names: &Names, host: &dyn Host) -> bool {
        self.known_start(names, host) == usize::MAX
    }

    /// How many items of `names` it has before any other, which is the most there is if it has no
    /// other near its start.
    pub fn known_start(&self, names: &Names, host: &dyn Host) -> usize {
        let mut sampler = Sampler::default();
        // A fault will show in the main pass. One that offers an option comes only after a
        // column of items has been found.
        let read = self.read(names, Games::One, Pass::Peek, host, &mut sampler);
        let has_column = read.is_err_and(|error| error.has_remedy());
        if (sampler.pieces > 0 || has_column) && !sampler.has_met_unknown {
            usize::MAX
        } else {
            sampler.pieces
        }
    }

    /// Whether it is plainly a table of how often each item came.
    pub fn lists_counts(&self, host: &dyn Host) -> bool {
        let column = self.log.column.as_deref();
        let lists_counts =
            |content: Content, file: FileContext| Ok(table::lists_counts(&content, column, file));
        self.is_external()
            && !self.log.arranges()
            && self.open(Pass::Peek, host, lists_counts).unwrap_or(false)
    }

    /// Reads it as a table of each item's name and count.
    pub fn counts(&self, host: &dyn Host) -> Result<Vec<(String, u64)>> {
        let column = self.log.column.as_deref();
        self.open(Pass::Main, host, |content, file| {
            table::read_counts(content, column, file)
        })
    }

    /// Opens it for one of the readers.
    fn open<T>(
        &self,
        pass: Pass,
        host: &dyn Host,
        reader: impl FnOnce(Content, FileContext) -> Result<T>,
    ) -> Result<T> {
        let context = |name, size| FileContext {
            name,
            options: &self.file,
            size,
            host,
        };
        match &self.location {
            Location::File(path) => {
                let file = host.open(Path::new(&**path))?;
                context(Some(path), file.size).read(file.reader, reader)
            }
            Location::Pipe(pipe) => {
                context(Some(&pipe.name), None).read(pipe.bytes(pass, host)?, reader)
            }
            Location::Typed(text) => reader(
                Content::of_text(text.as_bytes(), None)?,
                context(None, None),
            ),
            Location::Game(_) | Location::Held(_) => Err(error!("these are pieces, not a table")),
        }
    }
}

/// Takes every symbol as the name of an item.
#[derive(Default)]
struct NameGatherer(Names);

impl Sink for NameGatherer {
    fn take(&mut self, _: &[Item]) -> Result<()> {
        Ok(())
    }

    fn unknown_piece(&mut self, symbol: &str) -> Result<()> {
        self.0.insert(symbol).map(drop)
    }
}

/// Looks at the start of a recording.
#[derive(Default)]
struct Sampler {
    pieces: usize,
    has_met_unknown: bool,
}

impl Sink for Sampler {
    fn take(&mut self, pieces: &[Item]) -> Result<()> {
        if !self.has_met_unknown {
            self.pieces += pieces.len();
        }
        Ok(())
    }

    fn unknown_piece(&mut self, _: &str) -> Result<()> {
        self.has_met_unknown |= self.pieces < SAMPLED_PIECES;
        Ok(())
    }

    fn needs_order(&self) -> bool {
        false
    }

    fn demand(&self) -> ControlFlow<()> {
        if self.has_met_unknown || self.pieces >= SAMPLED_PIECES {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// Passes dealt pieces to `sink`, as the items of `names` that have the same names.
fn deal_again(
    segment: &Segment,
    names: &Names,
    host: &dyn Host,
    sink: &mut dyn Sink,
) -> Result<()> {
    if segment.count == 0 {
        return Err(error!("the sequence is empty"));
    }

    let own = &**segment.names();
    let renaming: Option<Vec<_>> =
        (!std::ptr::eq(own, names)).then(|| own.iter().map(|name| names.find(name)).collect());
    _ = segment.items_until(host, |pieces| {
        match &renaming {
            Some(renaming) => pass_renamed(pieces, renaming, own, names, sink)?,
            None => sink.take(pieces)?,
        }
        Ok(sink.demand())
    })?;
    sink.end_game(1)
}

/// Passes pieces of `from` to `sink` as items of `to`. `matches` has the counterpart of each.
fn pass_renamed(
    pieces: &[Item],
    matches: &[Option<Item>],
    from: &Names,
    to: &Names,
    sink: &mut dyn Sink,
) -> Result<()> {
    let mut run = Vec::with_capacity(pieces.len());
    for &piece in pieces {
        if let Some(item) = matches[piece.index()] {
            run.push(item);
            continue;
        }

        sink.take(&run)?;
        run.clear();
        sink.unknown_piece(&from[piece]).map_err(|error| {
            let known = text::listed(to.iter(), "and");
            error.help(format!("the items are {known}"))
        })?;
    }
    sink.take(&run)
}
