//! The public face of the library. It is small on purpose: whatever is here is kept for good.

use std::fmt;
use std::io::Write;
use std::str::FromStr;
use std::sync::Arc;

use crate::base::error::Error;
use crate::base::names::{Item, Names};
use crate::base::random::{Dealer, Generator};
#[cfg(target_family = "wasm")]
use crate::base::watch::Unwatched as DefaultHost;
use crate::base::watch::Unwatched;
use crate::check::legality::first_failure_by_name;
use crate::commands::reason;
use crate::input;
use crate::interpreter::{Interpreter, RunOptions, Script};
use crate::randomizer::Bags;
#[cfg(not(target_family = "wasm"))]
use crate::system::System as DefaultHost;
use crate::{bag, blocks, weights};

/// A session of the shell, for running scripts in.
pub struct Session(Interpreter);

impl Session {
    /// A session as it is after `seed SEED`.
    pub fn new(seed: u64) -> Session {
        Session(Interpreter::new(seed))
    }

    /// Runs a script as `tetro FILE` would, and writes its results to `out`. Warnings are dropped.
    /// The script can read and write files, with `@file`, `--out`, `run` and `save`.
    ///
    /// # Errors
    ///
    /// The script's first error, or failed `assert`. The statements before that one have taken
    /// effect.
    pub fn run(&mut self, script: &str, mut out: impl Write) -> Result<(), Error> {
        let script = Script::parse("<script>", script)?;
        self.0
            .run(&script, &[], RunOptions::default(), &mut out, &DefaultHost)?;
        Ok(())
    }
}

/// What is in a bag. The default is one of each tetromino.
#[derive(Clone, Default)]
pub struct Pool(Arc<bag::Pool>);

impl Pool {
    /// A pool with so many copies of each name. A name given again adds to its copies.
    ///
    /// # Errors
    ///
    /// If the pool would be empty or past its limits, or a name is empty.
    pub fn new<N: AsRef<str>>(items: impl IntoIterator<Item = (N, u64)>) -> Result<Pool, Error> {
        let mut builder = bag::PoolBuilder::default();
        for (name, copies) in items {
            builder.add(name.as_ref(), copies)?;
        }
        Ok(Pool(Arc::new(builder.build()?)))
    }

    /// The endless game that `bag` deals straight after `seed SEED`.
    pub fn deal(&self, seed: u64) -> Draws<'_> {
        Draws::new(self.0.names(), self.0.dealer(Generator::new(seed).fork()))
    }

    /// Checks that a game from this bag could begin with these pieces.
    ///
    /// # Errors
    ///
    /// The first piece that could not have come.
    pub fn verify<N: AsRef<str>>(
        &self,
        pieces: impl IntoIterator<Item = N>,
    ) -> Result<(), Impossible> {
        let bags = Bags::plain(self.0.clone());
        let failure = first_failure_by_name(&bags, pieces, &Unwatched)
            .expect("checking plain bags has no limit and no interrupt");
        match failure {
            None => Ok(()),
            Some(failure) => Err(Impossible {
                position: failure.position,
                reason: reason(&failure.cause, self.0.names()),
            }),
        }
    }
}

/// A piece that a bag could not have dealt.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Impossible {
    /// Its position, from 1.
    pub position: u64,
    /// Why not, in words that may change.
    pub reason: String,
}

impl fmt::Display for Impossible {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "piece {}: {}", self.position, self.reason)
    }
}

impl std::error::Error for Impossible {}

/// A table to pick from.
#[derive(Clone)]
pub struct Weights(Arc<weights::Weights>);

impl Weights {
    /// A table in which each name's chance is its share of the total weight.
    ///
    /// # Errors
    ///
    /// If no weight is above zero, or a name is empty or given twice.
    pub fn new<N: AsRef<str>>(items: impl IntoIterator<Item = (N, u64)>) -> Result<Weights, Error> {
        weights::Weights::from_pairs(items).map(|weights| Weights(Arc::new(weights)))
    }

    /// The endless picks that `pick` makes straight after `seed SEED`.
    pub fn pick(&self, seed: u64) -> Draws<'_> {
        Draws::new(self.0.names(), self.0.dealer(Generator::new(seed).fork()))
    }
}

/// The names that a game deals. It never ends.
pub struct Draws<'a> {
    names: &'a Names,
    dealer: Box<dyn Dealer>,
    dealt: std::vec::IntoIter<Item>,
}

impl<'a> Draws<'a> {
    /// The pieces that are dealt at a time.
    const RUN: usize = 224;

    fn new(names: &'a Names, dealer: Box<dyn Dealer>) -> Draws<'a> {
        Draws {
            names,
            dealer,
            dealt: Default::default(),
        }
    }
}

impl<'a> Iterator for Draws<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        if self.dealt.len() == 0 {
            self.dealt = self.dealer.pieces(Draws::RUN).into_iter();
        }
        self.dealt.next().map(|item| &self.names[item])
    }
}

/// A set of letter blocks. It parses from the forms that `blocks` takes, such as `"B:O X:K"`, and
/// the default is the shell's.
#[derive(Clone, Default)]
pub struct Blocks(blocks::Blocks);

impl Blocks {
    /// Whether the blocks can spell a word or phrase, each serving once. Case and spaces are
    /// ignored.
    ///
    /// # Errors
    ///
    /// If there is nothing to spell, or the phrase or its search is past a limit.
    pub fn can_spell(&self, phrase: &str) -> Result<bool, Error> {
        self.0.can_spell(phrase, &Unwatched)
    }
}

impl FromStr for Blocks {
    type Err = Error;

    fn from_str(text: &str) -> Result<Blocks, Error> {
        let (faces, flips) = input::blocks::read(text)?;
        blocks::Blocks::new(faces, flips).map(Blocks)
    }
}

macro_rules! opaque_debug {
    ($($type:ident $(<$lifetime:lifetime>)?),*) => {$(
        impl fmt::Debug for $type $(<$lifetime>)? {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($type)).finish_non_exhaustive()
            }
        }
    )*};
}

opaque_debug!(Session, Pool, Weights, Draws<'_>, Blocks);
