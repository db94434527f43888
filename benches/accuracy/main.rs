//! How often `audit`, `identify` and `fit` are wrong. It prints the tables of `docs/checks.md`.
//! Every run is seeded.

mod audit;
mod fit;
mod identify;
mod session;

fn main() {
    audit::false_alarms();
    identify::confusion();
    identify::false_misfits();
    identify::other_randomizers();
    fit::coverage();
}
