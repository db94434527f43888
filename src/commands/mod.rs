//! The commands, in a folder for each group of `help`.
//!
//! A handler gets a [`Call`] and gives back a report. It never prints.

// What needs the whole table.
mod bind;
pub mod help;
pub mod manual;
mod table;

// The groups.
mod calculating;
mod checking;
mod dealing;
mod odds;
mod settings;
mod shell;
mod spelling;

pub mod framework;

pub use bind::{Bound, bind};
pub use checking::reasons::reason;
pub use framework::{Action, Arg, Call, Command, Handler, OptionSpec, WordKind};
pub use odds::SIMULATE;
pub use shell::lessons::LESSONS;
pub use spelling::USE;
pub use table::{GROUPS, all, find, require, suggest_command};
