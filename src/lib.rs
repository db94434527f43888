//! Drawing from a pool: from a shuffled bag, by weight, or by choice from letter blocks.
//!
//! This is the library behind the `tetro` shell. Its draws are exactly unbiased, and a seed deals
//! the same pieces on every platform and in every release.
//!
//! ```
//! use tetro::{Blocks, Pool, Session, Weights};
//!
//! // A 7-bag, as Tetris deals it.
//! let pool = Pool::default();
//! let queue: Vec<&str> = pool.deal(42).take(14).collect();
//! assert!(pool.verify(&queue).is_ok());
//! assert_eq!(pool.verify(["I", "O", "I"]).unwrap_err().position, 3);
//!
//! // A loot table.
//! let loot = Weights::new([("gold", 9), ("sword", 1), ("curse", 0)])?;
//! assert!(loot.pick(42).take(1000).all(|drop| drop != "curse"));
//!
//! // Letter blocks.
//! assert!("AB AB AC AC".parse::<Blocks>()?.can_spell("abba")?);
//!
//! // Everything else is a script away.
//! let mut out = Vec::new();
//! Session::new(42).run("bag 14; let p = odds I --within 3; echo $p", &mut out)?;
//! assert_eq!(String::from_utf8_lossy(&out), format!("{}\n3/7\n", queue.concat()));
//! # Ok::<(), tetro::Error>(())
//! ```

// The layers, from the top down. Each uses only those below it.
mod api;

#[cfg(not(target_family = "wasm"))]
mod system;

mod interpreter;

mod commands;

mod session;

mod input;
mod output;

mod language;

mod check;

mod odds;

mod randomizer;

mod arithmetic;
mod bag;
mod blocks;
mod markov;
mod weights;

mod base;

pub use api::{Blocks, Draws, Impossible, Pool, Session, Weights};
pub use base::error::Error;

/// What the `tetro` binary, its tests and its benchmarks need. None of it is promised to stay.
#[doc(hidden)]
pub mod internal {
    pub use crate::bag::scan::SevenLetters;
    pub use crate::bag::{Pool, PoolBuilder};
    pub use crate::base::error::{ErrorKind, Result, describe};
    pub use crate::base::host::{Existing, Fill, Host, OpenFile, Scratch, Screen};
    pub use crate::base::limits::SCRIPT_BYTES;
    pub use crate::base::names::Item;
    pub use crate::base::number::parse::seed as parse_seed;
    pub use crate::base::quoting::quoted;
    pub use crate::base::random::Generator;
    pub use crate::base::source::{Place, Span};
    pub use crate::base::suggestion::Suggestion;
    pub use crate::base::text::visible;
    pub use crate::base::watch::{Unwatched, Watch};
    pub use crate::commands::{
        Command, GROUPS, LESSONS, all as all_commands, find as find_command, manual,
        suggest_command,
    };

    pub use crate::input::decode::{TextStream, read_file, unreadable};
    pub use crate::interpreter::{
        Assistant, CONTINUATION, Completion, Ending, Interpreter, Lines, PROMPT, RunOptions,
        Script, Viewer, highlight,
    };
    pub use crate::language::syntax::KEYWORDS;
    pub use crate::output::render::diagnostic::{
        render as render_error, render_json as render_json_error,
    };
    pub use crate::output::render::paint::paint;
    pub use crate::output::render::view::{ColumnView, PartView, chart_view, view};
    pub use crate::output::render::{Format, Page, to_string};
    pub use crate::output::report::{Line, Report, Style, StyledText};
    pub use crate::session::journal::Journal;
    #[cfg(not(target_family = "wasm"))]
    pub use crate::system::{System, from_home};
    pub use crate::weights::{Method, Weights};
}
