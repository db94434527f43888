//! Files that people bring from other programs, which no reader takes.

use crate::base::error::{Result, error};

/// Fails, with what to give instead, if a text begins as such a file does.
pub fn refuse(text: &str) -> Result<()> {
    let start = text.trim_start();
    let start = &start[..start.floor_char_boundary(1 << 17)];
    let has_keys = |keys: &[&str]| {
        let has_key = |key: &&str| start.contains(&format!("\"{key}\""));
        start.starts_with('{') && keys.iter().all(has_key)
    };
    let has_tag = |tag: &str| start.starts_with('<') && start.to_lowercase().contains(tag);

    if is_fumen(start) {
        Err(
            error!("this is a fumen, which holds boards and not a list of pieces").help(
                "write out its queue, as in LJOZIST, or give its quiz comment, #Q=[](L)JOZIST",
            ),
        )
    } else if [
        ["replay", "gamemode"],
        ["frames", "events"],
        ["endcontext", "ismulti"],
    ]
    .iter()
    .any(|keys| has_keys(keys))
    {
        Err(
            error!("this is a TETR.IO replay, which holds key presses and not pieces")
                .help("find the `seed` in it, and use `replay tetrio SEED`"),
        )
    } else if has_keys(&["pools", "rolls", "entries"]) {
        Err(
            error!("this is a Minecraft loot table, which rolls several pools at once").help(
                "for the weights of one pool, use `weights` with `--path pools.1.entries`; \
             for the whole chest, write a rule",
            ),
        )
    } else if start.starts_with("{|") {
        Err(error!("this is the source of a wiki's table").help(COPY_THE_TABLE))
    } else if has_tag("<table") || has_tag("<html") {
        Err(error!("this is the source of a web page").help(COPY_THE_TABLE))
    } else {
        Ok(())
    }
}

const COPY_THE_TABLE: &str = "copy the table from the page as a browser shows it, into a text file";

/// `v115@...`, alone or at the end of an address.
fn is_fumen(start: &str) -> bool {
    let word = start.split_whitespace().next().unwrap_or_default();
    let Some((before, _)) = word.split_once('@') else {
        return false;
    };
    let version = before.rsplit(['?', '#', '=', '/']).next();
    matches!(
        version.map(str::as_bytes),
        Some([b'v' | b'm' | b'd' | b'D', b'1', b'1', b'0' | b'5'])
    )
}
