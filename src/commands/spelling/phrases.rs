//! The words and phrases that a command is given.

use crate::base::error::{Result, error};
use crate::base::limits;
use crate::base::names::too_many_items;
use crate::base::text::TextList;
use crate::commands::framework::document::{NamedFile, forbid_file_options};
use crate::commands::framework::{Call, Param, WordKind};

pub const PHRASES: Param = Param::required("WORD", WordKind::Free).repeated();

/// The arguments, with ranges spread out and files read. None is blank.
pub fn read(call: &Call) -> Result<TextList> {
    let mut phrases = TextList::default();
    let mut has_file = false;
    for (place, arg) in call.args.iter().enumerate() {
        let is_last = place + 1 == call.args.len();
        let arg = match arg.bare_places(',').next_back() {
            // `ANN, BOB` is two names, not a name with a comma.
            Some(comma @ 1..) if comma + 1 == arg.text.len() && !is_last => arg.slice(0..comma),
            _ => arg.clone(),
        };
        let count_before = phrases.len();

        if let Some(file) = NamedFile::named_by(&arg, call)? {
            has_file = true;
            file.each_word(|phrase| keep(&mut phrases, phrase))?;
        } else {
            // A word with spaces in it was quoted for the system's shell, and is one phrase.
            let names = arg
                .listed_names()
                .filter(|_| arg.bare_places(' ').next().is_none());
            for name in names.unwrap_or_else(|| vec![arg.clone()]) {
                for phrase in name.spread()?.filter(|phrase| !phrase.trim().is_empty()) {
                    call.host.poll()?;
                    keep(&mut phrases, &phrase).map_err(arg.blame())?;
                }
            }
        }

        if phrases.len() == count_before {
            let is_blank = arg.text.trim().is_empty();
            let what = if is_blank { "this word" } else { "the list" };
            return Err(error!("there is nothing to spell: {what} is empty").at(arg.span));
        }
    }

    if !has_file {
        forbid_file_options(call)?;
    }
    Ok(phrases)
}

/// Adds a phrase to a list, within the limits.
pub fn keep(phrases: &mut TextList, phrase: &str) -> Result<()> {
    if phrases.len() == limits::ITEMS {
        return Err(too_many_items());
    }
    if phrases.bytes() + phrase.len() > limits::TEXT_BYTES {
        return Err(limits::exceeded_bytes("this list", limits::TEXT_BYTES));
    }
    phrases.push(phrase);
    Ok(())
}
