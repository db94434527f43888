//! Looking into a ZIP archive before it is opened as a workbook, whose reader has no limits of use.

use std::io::{self, BufReader, Read, Seek};

use zip::ZipArchive;

use super::{damaged, ods, too_large};
use crate::base::error::{Result, error};
use crate::base::limits;

/// The kinds of workbook that are ZIP archives.
pub enum Packed {
    Xlsx(Formulas),
    Xlsb,
    Ods(ods::Merges),
}

pub enum Formulas {
    WorkedOut,
    /// To be worked out when it is opened. Libraries that cannot do so ask for that, and save 0.
    Pending,
}

/// The kind of workbook that an archive is. Fails if it is none, or would unpack past the limit.
pub fn inspect(bytes: impl Read + Seek) -> Result<Packed> {
    let mut archive = ZipArchive::new(bytes).map_err(damaged)?;
    check_unpacked_size(&mut archive)?;
    let find = |ending: &str| {
        let mut names = archive.file_names_raw();
        names.position(|name| name.to_ascii_lowercase().ends_with(ending.as_bytes()))
    };

    if let Some(index) = find("workbook.xml") {
        let xml = io::read_to_string(archive.by_index(index).map_err(damaged)?).map_err(damaged)?;
        let asks = |value| xml.contains(&format!("fullCalcOnLoad=\"{value}\""));
        if asks("1") || asks("true") {
            return Ok(Packed::Xlsx(Formulas::Pending));
        }
        Ok(Packed::Xlsx(Formulas::WorkedOut))
    } else if find("workbook.bin").is_some() {
        Ok(Packed::Xlsb)
    } else if let Ok(content) = archive.by_name("content.xml") {
        ods::survey(BufReader::new(content)).map(Packed::Ods)
    } else {
        Err(error!("this is an archive or a document, not a workbook")
            .help("unpack it, or save its table as CSV"))
    }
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
