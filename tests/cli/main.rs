//! The `tetro` program, end to end. There is one module for each feature.

mod checks;
mod dealing;
mod docs;
mod errors;
mod fuzz;
mod harness;
mod inputs;
#[cfg(target_os = "linux")]
mod limits;
mod odds;
mod outputs;
#[cfg(unix)]
mod prompt;
mod replay;
mod running;
mod saving;
mod scripts;
mod seeds;
mod spelling;
