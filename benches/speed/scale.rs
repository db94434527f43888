//! Time and peak memory of very large jobs, each at two sizes.

use std::process::{Command, Stdio};
use std::time::Instant;

use crate::inputs;
use crate::timing::{TETRO, duration, output_of, this_program};

struct Job {
    /// A line for the system's shell, with `N` for the size and `FILE` for the input.
    line: &'static str,
    size: usize,
    input: Option<Input>,
}

/// What a file holds, and a way to make it at any size.
type Input = (&'static str, fn(usize) -> String);

const fn job(line: &'static str, size: usize) -> Job {
    Job {
        line,
        size,
        input: None,
    }
}

const fn job_on(line: &'static str, size: usize, input: Input) -> Job {
    Job {
        line,
        size,
        input: Some(input),
    }
}

const MILLION: usize = 1_000_000;

const JOBS: &[Job] = &[
    job("tetro bag N", 2_000 * MILLION),
    job("tetro pick N --tally", 200 * MILLION),
    job("tetro -e 'bag 3; next N'", 2_000 * MILLION),
    job("tetro bag N | tetro verify", 2_000 * MILLION),
    job("tetro bag N | tetro verify --hold", 100 * MILLION),
    job(
        "tetro bag N | tetro verify --hold --anywhere",
        100 * MILLION,
    ),
    job("tetro bag N | tetro stats", 100 * MILLION),
    job("tetro --seed 1 bag N | tetro audit", 100 * MILLION),
    job("tetro --seed 1 pick N | tetro audit", 100 * MILLION),
    job(
        "tetro --seed 1 deal nes N | tetro audit --as nes",
        10 * MILLION,
    ),
    job_on(
        "tetro identify --each @FILE",
        10_000,
        ("games of 49 pieces", inputs::games),
    ),
    job_on("tetro stats @FILE", MILLION, ("rows of a log", inputs::log)),
    job_on(
        "tetro stats @FILE --by player --order time --once id",
        MILLION,
        ("rows of a log", inputs::log),
    ),
    job_on("tetro spell @FILE", MILLION, ("words", inputs::words)),
    job_on(
        "tetro -e 'weights @FILE; pick'",
        MILLION,
        ("whole weights", inputs::whole_table),
    ),
    job_on(
        "tetro -e 'weights @FILE --relative; pick'",
        MILLION,
        ("floats", inputs::float_table),
    ),
    job_on(
        "tetro FILE",
        300_000,
        ("lines of `let`", inputs::assignments),
    ),
    job_on("tetro FILE", 100_000, ("`else if`s", inputs::else_ifs)),
];

/// Jobs past a limit, which must be refused.
const REFUSALS: &[Job] = &[
    job_on(
        "tetro pool @FILE",
        50 * MILLION,
        ("entries on one line", inputs::one_line),
    ),
    job_on(
        "tetro blocks @FILE",
        50 * MILLION,
        ("entries on one line", inputs::one_line),
    ),
    job_on(
        "tetro weights @FILE",
        50 * MILLION,
        ("entries on one line", inputs::one_line),
    ),
    job_on(
        "tetro words @FILE",
        50 * MILLION,
        ("entries on one line", inputs::one_line),
    ),
    job_on(
        "tetro pool @FILE",
        50 * MILLION,
        ("entries in a JSON array", inputs::json_array),
    ),
    job_on(
        "tetro words @FILE",
        50 * MILLION,
        ("entries in a JSON array", inputs::json_array),
    ),
    job("yes abc,1 | head -n N | tetro weights @-", 500 * MILLION),
    job(
        "tetro -e 'let s = \"ab\"; repeat N { let s = \"$s$s\" }'",
        100,
    ),
];

pub fn table() {
    print_table(JOBS, &[0, 1]);
}

pub fn refusals() {
    print_table(REFUSALS, &[2]);
}

fn print_table(jobs: &[Job], exit_codes: &[i32]) {
    println!("| Command | N | Time | Peak memory | Time at 10 N | Peak memory at 10 N |");
    println!("|---|---|---|---|---|---|");
    for job in jobs {
        let small = job.run(job.size, exit_codes);
        let large = job.run(10 * job.size, exit_codes);
        let line = job.line.replace('|', "\\|");
        let unit = job
            .input
            .map_or(String::new(), |(unit, _)| format!(" {unit}"));
        println!("| `{line}` | {:e}{unit} | {small} | {large} |", job.size);
    }
}

impl Job {
    /// Its time and memory, as two cells.
    fn run(&self, size: usize, exit_codes: &[i32]) -> String {
        let folder = tempfile::tempdir().expect("a temporary folder");
        if let Some((_, make)) = self.input {
            inputs::file(folder.path(), "FILE", make(size));
        }

        let line = self.line.replace('N', &size.to_string());
        let script = format!("tetro() {{ '{TETRO}' \"$@\"; }}; {line}");
        let mut command = Command::new(this_program());
        let printed = output_of(command.args(["--measure", &script]).current_dir(&folder));

        let (code, cells) = printed.split_once(' ').expect("the job was measured");
        assert!(
            exit_codes.iter().any(|known| known.to_string() == code),
            "{line}: exit {code}"
        );
        cells.to_owned()
    }
}

/// Runs a script, and prints its exit code, its time and the peak memory of its largest process.
pub fn measure(script: &str) {
    let mut shell = Command::new("sh");
    shell
        .args(["-c", script])
        .stdout(Stdio::null())
        .stderr(Stdio::null());

    let start = Instant::now();
    let status = shell.status().expect("the shell starts");
    let time = duration(start.elapsed().as_secs_f64());
    print!("{} {time} | {}", status.code().unwrap_or(-1), peak_memory());
}

#[cfg(target_os = "linux")]
fn peak_memory() -> String {
    use nix::sys::resource::{UsageWho, getrusage};

    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the system reports usage");
    format!("{} MiB", usage.max_rss() / 1024 + 1)
}

#[cfg(not(target_os = "linux"))]
fn peak_memory() -> String {
    "not measured".to_owned()
}
