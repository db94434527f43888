//! Timing two things in turns, so that a busy moment falls on both.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

pub const TETRO: &str = env!("CARGO_BIN_EXE_tetro");

/// Every job runs at least this many times, and for this long.
pub const ROUNDS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(1);

/// The median seconds of each job.
pub fn medians<const N: usize>(mut jobs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let start = Instant::now();
    let mut times = [const { Vec::new() }; N];
    while times[0].len() < ROUNDS || start.elapsed() < PATIENCE {
        for (job, times) in jobs.iter_mut().zip(&mut times) {
            let start = Instant::now();
            job();
            times.push(start.elapsed().as_secs_f64());
        }
    }
    times.map(median)
}

/// The median seconds of a job that is run for a while, or only once if it is slow.
pub fn seconds_each(job: &mut dyn FnMut()) -> f64 {
    let start = Instant::now();
    job();
    match start.elapsed() {
        once if once > PATIENCE => once.as_secs_f64(),
        _ => medians([job])[0],
    }
}

pub fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// A job that runs a program, which must succeed. Its output is thrown away.
pub fn program(words: &[&str]) -> impl FnMut() + use<> {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).stdout(Stdio::null());
    move || {
        let status = command.status().expect("the program starts");
        assert!(status.success(), "{command:?}");
    }
}

/// What a program prints. It must succeed.
pub fn output_of(command: &mut Command) -> String {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .expect("the program starts");
    assert!(output.status.success(), "{command:?}");
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// The path of this benchmark.
pub fn this_program() -> String {
    let path = std::env::current_exe().expect("this program has a path");
    path.to_string_lossy().into_owned()
}

/// A time to three figures.
pub fn duration(seconds: f64) -> String {
    let (unit, size) = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)]
        .into_iter()
        .find(|&(_, size)| seconds >= size)
        .unwrap_or(("ns", 1e-9));
    let amount = seconds / size;
    let places = (2 - amount.log10().floor() as i32).max(0) as usize;
    format!("{amount:.places$} {unit}")
}

/// What tetro's time should be.
#[derive(Clone, Copy)]
pub enum Goal {
    TimesFaster(f64),
    Seconds(f64),
    /// It is shown only for comparison.
    None,
}

impl Goal {
    /// The goal, and whether these seconds missed it.
    pub fn judged(self, ours: f64, theirs: f64) -> String {
        let (goal, is_met) = match self {
            Goal::TimesFaster(ratio) => (format!("{ratio}x"), theirs / ours >= ratio),
            Goal::Seconds(seconds) => (format!("{seconds} s"), ours <= seconds),
            Goal::None => return String::new(),
        };
        if is_met { goal } else { goal + ", missed" }
    }
}

pub fn heading() {
    println!("| Job | tetro | Peer | Peer's time | Ratio | Goal |\n|---|---|---|---|---|---|");
}

/// Prints how much faster tetro was than its peer.
pub fn row(job: &str, peer: &str, [ours, theirs]: [f64; 2], goal: Goal) {
    let ratio = theirs / ours;
    let places = match ratio {
        ..2.0 => 2,
        ..100.0 => 1,
        _ => 0,
    };
    println!(
        "| {job} | {} | {peer} | {} | {ratio:.places$}x | {} |",
        duration(ours),
        duration(theirs),
        goal.judged(ours, theirs),
    );
}
