//! Looking into a ZIP archive before it is opened as a workbook, whose reader has no limits of use.

use std::io::{self, BufReader, Read, Seek};

use zip::ZipArchive;

use super::repeats;
use super::sheet::{damaged, too_large};
use crate::base::error::{Result, error};
use crate::base::limits;

/// The kinds of workbook that are ZIP archives.
pub enum Packed {
    Xlsx,
    Xlsb,
    Ods,
}

/// The kind of workbook that an archive is. Fails if it is none, or would unpack past the limit.
pub fn inspect(bytes: impl Read + Seek) -> Result<Packed> {
    let mut archive = ZipArchive::new(bytes).map_err(damaged)?;
    let has_file = |ending: &str| {
        let mut names = archive.file_names_raw();
        names.any(|name| name.to_ascii_lowercase().ends_with(ending.as_bytes()))
    };
    let kind = if has_file("workbook.xml") {
        Packed::Xlsx
    } else if has_file("workbook.bin") {
        Packed::Xlsb
    } else if has_file("content.xml") {
        Packed::Ods
    } else {
        return Err(error!("this is an archive or a document, not a workbook")
            .help("unpack it, or save its table as CSV"));
    };

    check_unpacked_size(&mut archive)?;
    if let Packed::Ods = kind {
        let content = archive.by_name("content.xml").map_err(damaged)?;
        repeats::check(BufReader::new(content))?;
    }
    Ok(kind)
}

/// The sizes that an archive declares may be false, so every file is unpacked to count its bytes.
fn check_unpacked_size(archive: &mut ZipArchive<impl Read + Seek>) -> Result<()> {
    let mut room = limits::WORKBOOK_BYTES as u64;
    if archive.decompressed_size() > Some(room.into()) {
        return Err(too_large());
    }

    for index in 0..archive.len() {
        let file = archive.by_index(index).map_err(damaged)?;
        let size = io::copy(&mut file.take(room + 1), &mut io::sink()).map_err(damaged)?;
        room = room.checked_sub(size).ok_or_else(too_large)?;
    }
    Ok(())
}
