//! Ctrl-C, and the signals that end the program.
//!
//! A signal is noted, and heard at the next poll, so that a half-written file is removed. The
//! program then dies of it, which tells a shell's loop to stop too.

use std::ffi::c_int;
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use signal_hook::consts::SIGINT;
use signal_hook::flag;
use tetro::Error;
use tetro::internal::Result;

const NO_SIGNAL: usize = 0;

#[derive(Clone)]
pub struct Signals {
    /// The last signal that has come.
    pending: Arc<AtomicUsize>,
    /// While this is set, Ctrl-C ends the program on the spot.
    interrupt_is_fatal: Arc<AtomicBool>,
    /// The same for SIGTERM and SIGHUP.
    termination_is_fatal: Arc<AtomicBool>,
}

impl Signals {
    /// Starts listening. If the system will not allow that, the signals keep their usual effects.
    pub fn listen() -> Signals {
        let signals = Signals {
            pending: Arc::new(NO_SIGNAL.into()),
            interrupt_is_fatal: Arc::new(false.into()),
            termination_is_fatal: Arc::new(true.into()),
        };
        signals.handle(SIGINT, &signals.interrupt_is_fatal);
        #[cfg(unix)]
        signals.listen_on_unix();
        signals
    }

    #[cfg(unix)]
    fn listen_on_unix(&self) {
        use signal_hook::consts::{SIGHUP, SIGTERM, SIGXFSZ};

        self.handle(SIGTERM, &self.termination_is_fatal);
        self.handle(SIGHUP, &self.termination_is_fatal);
        // With a handler, a write past the limit on a file's size fails like any other.
        _ = flag::register(SIGXFSZ, Arc::default());
    }

    fn handle(&self, signal: c_int, is_fatal: &Arc<AtomicBool>) {
        if is_ignored(signal) {
            return;
        }
        _ = flag::register_conditional_default(signal, is_fatal.clone());
        _ = flag::register_usize(signal, self.pending.clone(), signal as usize);
    }

    /// Fails if a signal has come.
    #[inline]
    pub fn check(&self) -> Result<()> {
        match self.pending.load(SeqCst) {
            NO_SIGNAL => Ok(()),
            _ => Err(Error::interrupted()),
        }
    }

    /// Forgets a Ctrl-C that has been dealt with.
    pub fn clear(&self) {
        _ = self
            .pending
            .compare_exchange(SIGINT as usize, NO_SIGNAL, SeqCst, SeqCst);
    }

    /// Whether a signal has come that ends even a session at the prompt.
    pub fn must_end(&self) -> bool {
        ![NO_SIGNAL, SIGINT as usize].contains(&self.pending.load(SeqCst))
    }

    /// Dies of the signal that has come, or of Ctrl-C. On Windows it returns, to exit with a code.
    pub fn die(&self) {
        let signal = match self.pending.load(SeqCst) {
            NO_SIGNAL => SIGINT,
            signal => signal as c_int,
        };
        if cfg!(unix) {
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }

    /// Makes a call that may wait for ever, and so cannot check. Ctrl-C during it ends the program.
    pub fn waiting<T>(&self, call: impl FnOnce() -> T) -> T {
        let before = self.interrupt_is_fatal.swap(true, SeqCst);
        let result = call();
        self.interrupt_is_fatal.store(before, SeqCst);
        result
    }

    /// Makes a call that has to clean up after itself if it is stopped.
    pub fn cleanly(&self, call: impl FnOnce() -> Result<()>) -> Result<()> {
        let before = self.termination_is_fatal.swap(false, SeqCst);
        let result = call();
        self.termination_is_fatal.store(before, SeqCst);
        if self.must_end() {
            return Err(Error::interrupted());
        }
        result
    }
}

/// Whether the program was started deaf to a signal, as by `nohup` or `&`. Only Linux says.
fn is_ignored(signal: c_int) -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let ignored = mask.and_then(|mask| u64::from_str_radix(mask.trim(), 16).ok());
    ignored.is_some_and(|ignored| ignored >> (signal - 1) & 1 == 1)
}
