//! How often the intervals of `fit` hold the true value.

use crate::session::lines;

const BANNER: &str = "
randomizer banner {
  remember rate = 0.6%
  remember start = 74
  remember pulls = 0
  let pulls = $pulls + 1
  if chance($rate + 6% * max(0, $pulls + 1 - $start)) { let pulls = 0; give rare } else { give other }
}";

/// An option of `fit`, the name that it finds, and the true value.
type Unknown = (&'static str, &'static str, &'static str);

const RATE: Unknown = ("--vary rate=0.01%..5%", "rate", "0.6%");
const START: Unknown = ("--try start=68..80", "start", "74");

/// The unknowns, the pulls in a log, and how many such logs are fitted.
const FITS: [(&[Unknown], u32, u32); 3] = [
    (&[RATE], 1_000, 400),
    (&[RATE], 10_000, 400),
    (&[RATE, START], 3_000, 40),
];

pub fn coverage() {
    println!("| Fitted | Pulls | Logs | Intervals that hold the true value |\n|---|---|---|---|");

    for (seed, (unknowns, pulls, logs)) in (1..).zip(FITS) {
        let options: Vec<&str> = unknowns.iter().map(|(option, ..)| *option).collect();
        let options = options.join(" ");
        let mut turn = format!("deal banner {pulls} --quiet; let found = fit {options}");
        for (_, name, truth) in unknowns {
            let estimate = format!("$found.estimates.{name}");
            turn += &format!(
                "; if {estimate}.low <= {truth} and {truth} <= {estimate}.high {{ echo {name} }}"
            );
        }
        let held = lines(seed, &format!("{BANNER}\nrepeat {logs} {{ {turn} }}"));

        let share = |(_, name, _): &Unknown| {
            let times = held.iter().filter(|line| line == name).count();
            format!("`{name}` {:.1}%", 100.0 * times as f64 / f64::from(logs))
        };
        let shares: Vec<String> = unknowns.iter().map(share).collect();
        println!("| `{options}` | {pulls} | {logs} | {} |", shares.join(", "));
    }
}
