//! The counter of work, which is passed down through everything that answers a question.
//!
//! Limits are set in work and not in time, so a question gets the same method on every machine. One
//! unit is about one instruction of a user's rule, and 70 million take about a second.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::watch::{Unwatched, Watch};

const UNITS_PER_POLL: u64 = 4_096;
const FLOAT_OPERATIONS_PER_UNIT: usize = 8;

/// Counts work, enforces a limit on it, and polls a [`Watch`] as it goes. Clones share one count.
#[derive(Clone)]
pub struct Work<'a> {
    watch: &'a dyn Watch,
    spent: Rc<Cell<u64>>,
    limit: u64,
    /// The count at which a question's own budget has run out.
    deadline: u64,
    obstacle: Rc<RefCell<Option<Error>>>,
}

impl<'a> Work<'a> {
    /// A new counter with no limit.
    pub fn new(watch: &'a dyn Watch) -> Work<'a> {
        Work {
            watch,
            spent: Rc::default(),
            limit: u64::MAX,
            deadline: u64::MAX,
            obstacle: Rc::default(),
        }
    }

    pub fn unwatched() -> Work<'a> {
        Work::new(&Unwatched)
    }

    /// A handle on the same count that allows at most `units` more.
    pub fn limited(&self, units: u64) -> Work<'a> {
        Work {
            limit: self.limit.min(self.spent().saturating_add(units)),
            ..self.clone()
        }
    }

    /// A handle for one question, whose budget starts now.
    pub fn for_question(&self) -> Work<'a> {
        Work {
            deadline: self
                .deadline
                .min(self.spent().saturating_add(limits::ANSWER_WORK)),
            ..self.clone()
        }
    }

    /// Whether a question has used its share of the budget for solving. An attempt that may still be
    /// exact goes on regardless, and any other must stop.
    pub fn is_overdue(&self) -> bool {
        self.spent().saturating_add(limits::SIMULATION_WORK) > self.deadline
    }

    /// What a simulation may spend: the rest of the question's budget, and its own share at least.
    pub fn left_to_simulate(&self) -> u64 {
        let left = self.deadline.saturating_sub(self.spent());
        left.clamp(limits::SIMULATION_WORK, limits::ANSWER_WORK)
    }

    /// Notes why a question could not be solved, and is to be simulated.
    pub fn note_obstacle(&self, obstacle: Error) {
        self.obstacle.replace(Some(obstacle));
    }

    pub fn obstacle(&self) -> Option<Error> {
        self.obstacle.borrow().clone()
    }

    pub fn spent(&self) -> u64 {
        self.spent.get()
    }

    /// Adds to the count. Fails if that exceeds the limit, or if the user has asked to stop.
    #[inline]
    pub fn spend(&self, units: usize) -> Result<()> {
        let before = self.spent();
        let after = before.saturating_add(units as u64);
        self.spent.set(after);
        if after > self.limit {
            return Err(too_much_work());
        }
        if after / UNITS_PER_POLL != before / UNITS_PER_POLL {
            self.watch.poll()?;
        }
        Ok(())
    }

    /// Counts multiplications and additions of floats.
    pub fn spend_on_floats(&self, operations: usize) -> Result<()> {
        self.spend(1 + operations / FLOAT_OPERATIONS_PER_UNIT)
    }
}

/// Progress reports go straight to the watch, and do not count as work.
impl Watch for Work<'_> {
    fn progress(&self, done: u64, total: Option<u64>) -> Result<()> {
        self.watch.progress(done, total)
    }
}

/// The error for a method that would take too long. A less precise method may still succeed.
#[cold]
pub fn too_much_work() -> Error {
    Error::new("that would take too much work").of_kind(ErrorKind::TooLarge)
}

/// The error for a problem that is too large for a known reason, with what would make it smaller.
#[cold]
pub fn obstacle(cause: &str, remedy: &str) -> Error {
    Error::new(cause).of_kind(ErrorKind::TooLarge).help(remedy)
}

/// Turns an error of the kind [`ErrorKind::TooLarge`] into `None`.
pub fn unless_too_large<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::TooLarge => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_attempt_counts_against_the_limit_of_the_whole_job() {
        let job = Work::unwatched().limited(100);
        assert!(job.limited(60).spend(61).is_err());
        assert!(job.spend(39).is_ok());
        assert!(job.limited(60).spend(1).is_err());
    }
}
