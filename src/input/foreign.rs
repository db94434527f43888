//! Files that people bring from other programs, which no reader takes.

use encoding_rs::Encoding;

use crate::base::error::{Error, Result, error};

pub const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
/// How the files of Office 97 to 2003 begin, and later ones that have a password.
pub const OFFICE_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

pub fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(ZIP_SIGNATURE) || start.starts_with(OFFICE_SIGNATURE)
}

/// Fails if a file that starts with these bytes is not text.
pub fn refuse_binary(start: &[u8]) -> Result<()> {
    let has_zero = start.iter().take(1024).any(|&byte| byte == 0);
    if is_workbook(start) {
        Err(error!("this is a workbook or an archive, not text"))
    } else if start.starts_with(b"\x1f\x8b") {
        Err(error!("this is a compressed file, not text")
            .help("unpack it first, or pipe it in through `zcat` and `@-`"))
    } else if start.starts_with(b"%PDF") || (has_zero && Encoding::for_bom(start).is_none()) {
        Err(binary())
    } else {
        Ok(())
    }
}

pub fn binary() -> Error {
    error!("this is a binary file, not text")
        .help("save it as plain text or CSV; UTF-16 with no mark needs `--encoding utf-16le`")
}

/// Fails, with what to give instead, if a text begins as such a file does.
pub fn refuse(text: &str) -> Result<()> {
    let start = text.trim_start();
    let start = &start[..start.floor_char_boundary(1 << 17)];
    let has_keys = |keys: &[&str]| {
        let has_key = |key: &&str| start.contains(&format!("\"{key}\""));
        start.starts_with('{') && keys.iter().all(has_key)
    };
    let has_tag = |tag: &str| start.starts_with('<') && start.to_lowercase().contains(tag);

    let replay_keys = [
        ["replay", "gamemode"],
        ["frames", "events"],
        ["endcontext", "ismulti"],
    ];
    let copy_the_table = "copy the table from the page as a browser shows it, into a text file";

    let (what, help) = if is_fumen(start) {
        (
            "a fumen, which holds boards and not a list of pieces",
            "write out its queue, as in LJOZIST, or give its quiz comment, #Q=[](L)JOZIST",
        )
    } else if replay_keys.iter().any(|keys| has_keys(keys)) {
        (
            "a TETR.IO replay, which holds key presses and not pieces",
            "find the `seed` in it, and use `replay tetrio SEED`",
        )
    } else if is_minecraft_table(start) {
        (
            "a Minecraft loot table, which rolls several pools at once",
            "make a rule of it, with `randomizer chest loot` and the same @file",
        )
    } else if is_deck_code(start.trim_end()) {
        (
            "a Hearthstone deck code, which holds no names",
            "paste all that the game copies, with the lines that start with #",
        )
    } else if start.starts_with("{|") {
        ("the source of a wiki's table", copy_the_table)
    } else if has_tag("<table") || has_tag("<html") {
        ("the source of a web page", copy_the_table)
    } else {
        return Ok(());
    };
    Err(error!("this is {what}").help(help))
}

pub fn is_minecraft_table(start: &str) -> bool {
    let has_key = |key| start.contains(&format!("\"{key}\""));
    start.trim_start().starts_with('{') && ["pools", "rolls", "entries"].into_iter().all(has_key)
}

/// Base 64 that starts with a zero, the version 1 and a format.
fn is_deck_code(text: &str) -> bool {
    let is_base_64 = |c: char| c.is_ascii_alphanumeric() || "+/=".contains(c);
    text.starts_with("AAE")
        && text.contains(char::is_lowercase)
        && text.len() >= 20
        && text.chars().all(is_base_64)
}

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
