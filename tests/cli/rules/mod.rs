//! Randomizers that users write out.

mod answers;
mod cookbook;
mod dealing;
mod loot;
mod mistakes;
mod published;
mod reductions;

use crate::harness::json;

const BANNER: &str = "randomizer banner {
    remember pulls = 0
    remember owed = false
    let pulls = $pulls + 1
    if chance(0.6% + 6% * max(0, $pulls - 73)) {
        let pulls = 0
        let owed = not $owed and chance(50%)
        if $owed { give standard } else { give featured }
    } else { give other }
}";

/// The exact chance that a script's last `odds` finds.
#[track_caller]
fn exact(script: &str) -> String {
    let result = json(script);
    let fraction = result["chance"]["exact"].as_str();
    fraction.unwrap_or_else(|| panic!("{result}")).to_owned()
}

/// The same, whatever its method.
#[track_caller]
fn chance(script: &str) -> f64 {
    json(script)["chance"]["value"].as_f64().unwrap()
}
