//! What commands are made of, and what their handlers share. It knows no command.

pub mod arg;
mod call;
mod command;
pub mod document;
pub mod explain;
pub mod option;
pub mod setting;

pub use arg::Arg;
pub use call::{Answer, AnswerKind, Call, SearchBlock};
pub use command::{Action, Command, Handler, Param, WordKind};
pub use option::{COMMON_OPTIONS, OptionSpec};
