//! Questions that are hard as they are written, each with its time and memory.

use std::process::Command;

use crate::timing::{TETRO, output_of, this_program};

/// Each job is a comment that names it, and a script that asserts its answer or is refused.
const JOBS: &str = include_str!("budget.tetro");
const REFUSED: &str = ", refused";

pub fn table() {
    println!("| Job | Time | Peak memory |\n|---|---|---|");
    for job in JOBS.split("\n\n") {
        let (name, _) = job.split_once('\n').expect("a job has a name");
        let name = name.trim_start_matches("# ");

        let mut command = Command::new(this_program());
        command.args(["--measure", r#""$TETRO" -e "$JOB""#]);
        let printed = output_of(command.env("TETRO", TETRO).env("JOB", job));

        let (code, cells) = printed.split_once(' ').expect("the job was measured");
        assert_eq!(
            code,
            if name.ends_with(REFUSED) { "2" } else { "0" },
            "{name}"
        );
        println!("| {name} | {cells} |");
    }
}
