//! The commands that check a sequence.

mod audit;
mod diagnoses;
mod identify;
pub mod reasons;
mod stats;
pub mod subject;
mod verify;

use super::framework::Command;

pub static COMMANDS: &[&Command] = &[
    &verify::VERIFY,
    &stats::STATS,
    &audit::AUDIT,
    &identify::IDENTIFY,
];
