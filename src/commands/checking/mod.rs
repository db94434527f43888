//! The commands that check a sequence.

mod audit;
mod diagnoses;
mod fit;
mod identify;
pub mod reasons;
mod stats;
pub mod subject;
mod unknowns;
mod verify;

use super::framework::Command;

pub static COMMANDS: &[&Command] = &[
    &verify::VERIFY,
    &stats::STATS,
    &audit::AUDIT,
    &identify::IDENTIFY,
    &fit::FIT,
];
