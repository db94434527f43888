//! Skipping the questions of a session that is opened in silence, since nothing holds their answers.

use super::CHECKS;
use crate::commands::{Call, Command, SIMULATE, USE};

/// The commands that leave the session as it is, but for the seeds of their simulations.
const QUESTIONS: [&str; 13] = [
    "odds",
    "distribution",
    "wait",
    "drought",
    "collect",
    "maximize",
    "minimize",
    "compare",
    "sweep",
    "solve",
    "methods",
    "spell",
    "words",
];

/// Whether all that a call would do to the session is to use up the seeds of simulations.
pub fn only_asks(command: &Command, call: &Call) -> bool {
    match command.name {
        "design" => !call.get(USE),
        // Checking any other sequence makes it the last, and a file's options are remembered.
        name if CHECKS.contains(&name) => {
            let last = call.session.recording.as_ref();
            call.args.is_empty() && last.is_some_and(|last| !last.is_external())
        }
        name => QUESTIONS.contains(&name),
    }
}

/// Uses up the seeds that a call would: one for each side of a question that is simulated.
pub fn skip(call: &mut Call) {
    if let Ok(Some(_)) = call.get(SIMULATE) {
        let rivals = call.question().map_or(0, |question| question.rivals.len());
        for _ in 0..=rivals {
            call.session.simulations.fork();
        }
    }
}
