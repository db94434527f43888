//! The operating system as a [`Host`]. No other file of the library touches files, the clock or
//! entropy.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rand::TryRng;
use rand::rngs::SysRng;

use crate::base::error::{Error, Result, describe, error};
use crate::base::host::{Existing, Fill, Host, OpenFile, Scratch};
use crate::base::watch::Watch;

/// A host with files, a clock and entropy, and no user.
pub struct System;

impl Watch for System {
    fn progress(&self, _: u64, _: Option<u64>) -> Result<()> {
        Ok(())
    }
}

impl Host for System {
    fn open(&self, path: &Path) -> Result<OpenFile> {
        let file = open(&from_home(path))?;
        let ordinary = file.metadata().ok().filter(|metadata| metadata.is_file());
        Ok(OpenFile {
            reader: Box::new(file),
            size: ordinary.map(|metadata| metadata.len()),
        })
    }

    fn write_file(&self, path: &Path, existing: Existing, fill: Fill) -> Result<()> {
        Destination(&from_home(path)).write(existing, fill)
    }

    fn scratch(&self) -> Box<dyn Scratch> {
        Box::new(tempfile::spooled_tempfile(1 << 18))
    }

    fn real_path(&self, path: &Path) -> PathBuf {
        let path = from_home(path);
        path.canonicalize().unwrap_or(path)
    }

    fn clock(&self) -> Result<Duration> {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        Ok(START.elapsed())
    }

    fn random_seed(&self) -> Result<u64> {
        SysRng.try_next_u64().map_err(|cause| {
            error!("the system gave no random seed: {cause}").help("choose one with `--seed N`")
        })
    }
}

/// A path with the home folder in the place of a leading `~`, which no shell replaces after an `@`.
pub fn from_home(path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.to_owned(),
    }
}

fn open(path: &Path) -> Result<File> {
    let name = path.display();
    if path.is_dir() {
        return Err(error!("`{name}` is a folder, not a file"));
    }
    File::open(path).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => no_such_file(path),
        _ => error!("cannot open `{name}`: {}", describe(&cause)),
    })
}

/// The error for a missing file, which suggests one of its neighbours.
fn no_such_file(path: &Path) -> Error {
    const MOST_NEIGHBOURS: usize = 10_000;
    let entries = folder_of(path).read_dir().into_iter().flatten().flatten();
    let mut neighbours: Vec<String> = entries
        .take(MOST_NEIGHBOURS)
        .map(|entry| entry.file_name().to_string_lossy().into_owned())
        .collect();
    neighbours.sort();

    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let known = neighbours.iter().map(String::as_str);
    error!("there is no file `{}`", path.display()).suggest(
        &wanted,
        known,
        "check the path and its spelling",
    )
}

/// A file that is being written, by the path that the user gave.
struct Destination<'a>(&'a Path);

impl Destination<'_> {
    /// A link is followed, and a device, a pipe or an open descriptor is simply written to.
    fn write(&self, existing: Existing, fill: Fill) -> Result<()> {
        let name = self.0.display();
        if let Some(stream) = open_descriptor(self.0) {
            return self.fill(&stream.map_err(self.failure())?, fill);
        }
        let old = match fs::metadata(self.0) {
            Ok(old) => old,
            Err(cause)
                if matches!(
                    cause.kind(),
                    io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
                ) =>
            {
                return self.replace(None, fill);
            }
            Err(cause) => return Err(self.failure()(cause)),
        };

        if old.is_dir() {
            Err(error!("`{name}` is a folder, not a file"))
        } else if !old.is_file() {
            let device = File::options().write(true).open(self.0);
            self.fill(&device.map_err(self.failure())?, fill)
        } else if existing == Existing::Keep {
            Err(Existing::refusal(name))
        } else if old.permissions().readonly() {
            Err(error!("`{name}` is read-only"))
        } else {
            self.replace(Some(&old), fill)
        }
    }

    /// Fills a temporary file beside it, which takes its place only once all has reached the disk.
    fn replace(&self, old: Option<&Metadata>, fill: Fill) -> Result<()> {
        let target = links_from(self.0).last().unwrap_or_default();
        let folder = folder_of(&target);
        if !folder.is_dir() {
            let name = self.0.display();
            return Err(error!(
                "cannot write `{name}`: there is no folder `{}`",
                folder.display()
            ));
        }

        // Making the file here, and not in the crate, gives it the permissions of any new file.
        let temporary = tempfile::Builder::new()
            .prefix(".tetro-")
            .make_in(folder, |path| File::create_new(path))
            .map_err(self.failure())?;
        let file = temporary.as_file();
        let has_owner = old.is_none_or(|old| give_owner(file, old).is_ok());
        if let Some(old) = old {
            file.set_permissions(old.permissions())
                .map_err(self.failure())?;
        }

        self.fill(file, fill)?;
        if !has_owner {
            return copy_into(temporary.path(), &target).map_err(self.failure());
        }
        file.sync_all().map_err(self.failure())?;
        let placed = temporary.persist(&target).map_err(io::Error::from);
        placed.map(drop).map_err(self.failure())
    }

    fn fill(&self, file: &File, fill: Fill) -> Result<()> {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        fill(&mut out)?;
        out.flush().map_err(self.failure())
    }

    fn failure(&self) -> impl Fn(io::Error) -> Error {
        |cause| Error::writing(&format!("`{}`", self.0.display()), &cause)
    }
}

#[cfg(unix)]
fn give_owner(file: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    fchown(file, Some(old.uid()), Some(old.gid()))
}

#[cfg(not(unix))]
fn give_owner(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// Only the superuser can give a file away, so another's file keeps its owner by being written over.
fn copy_into(source: &Path, target: &Path) -> io::Result<()> {
    let mut source = File::open(source)?;
    let mut target = File::options().write(true).truncate(true).open(target)?;
    io::copy(&mut source, &mut target)?;
    target.sync_all()
}

/// The stream that a path such as `/dev/stdout` or `/dev/fd/3` stands for. It may lead to a log
/// that the caller has opened, which must be added to and not replaced.
#[cfg(unix)]
fn open_descriptor(path: &Path) -> Option<io::Result<File>> {
    use std::os::fd::AsFd;

    let lists_descriptors =
        |folder: &Path| System.real_path(folder) == System.real_path(Path::new("/dev/fd"));
    let link = links_from(path).find(|link| lists_descriptors(folder_of(link)))?;

    // A copy of a standard stream shares its position with everything else that writes there.
    Some(match link.file_name()?.to_str()? {
        "1" => io::stdout().as_fd().try_clone_to_owned().map(File::from),
        "2" => io::stderr().as_fd().try_clone_to_owned().map(File::from),
        _ => File::options().append(true).open(path),
    })
}

#[cfg(not(unix))]
fn open_descriptor(_: &Path) -> Option<io::Result<File>> {
    None
}

/// The folder that a path is in. For a bare name, that is the current one.
fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// A path, and each that a chain of links leads to from it, whether or not the last is there yet.
fn links_from(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS)
}
