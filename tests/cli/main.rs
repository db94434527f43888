//! The `tetro` program, end to end. There is one module for each feature.

mod checks;
#[cfg(unix)]
mod completions;
mod dealing;
mod dice;
mod docs;
mod errors;
mod expressions;
mod fuzz;
mod harness;
mod inputs;
mod intent;
mod language;
mod layers;
mod lessons;
#[cfg(target_os = "linux")]
mod limits;
mod odds;
mod outputs;
#[cfg(unix)]
mod prompt;
mod questions;
mod replay;
mod rules;
mod running;
mod saving;
mod scripts;
mod searches;
mod seeds;
#[cfg(unix)]
mod signals;
mod spelling;
mod strategies;
mod suggestions;
