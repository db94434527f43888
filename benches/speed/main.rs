//! tetro beside its peers, on one thread. It prints the tables of `docs/performance.md`.
//!
//! `cargo bench --bench speed -- NAME...` runs only the tables with those names.

mod budget;
mod in_memory;
mod inputs;
mod peers;
mod programs;
mod questions;
mod scale;
mod specialists;
mod timing;

const TABLES: [(&str, fn()); 7] = [
    ("specialists", specialists::table),
    ("questions", questions::table),
    ("budget", budget::table),
    ("memory", in_memory::table),
    ("programs", programs::table),
    ("scale", scale::table),
    ("refusals", scale::refusals),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = (arguments.iter().map(String::as_str))
        .filter(|&argument| argument != "--bench")
        .collect();

    match arguments[..] {
        // The peers that are programs are this one, run again.
        ["--peer", name, argument] => peers::run(name, argument),
        ["--measure", script] => scale::measure(script),
        _ => print_tables(&arguments),
    }
}

fn print_tables(wanted: &[&str]) {
    for (name, table) in TABLES {
        if wanted.is_empty() || wanted.contains(&name) {
            println!("\n{name}\n");
            table();
        }
    }
}
