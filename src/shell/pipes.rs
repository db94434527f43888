//! Standard streams and named pipes, which may keep a program waiting, read and written so that a
//! signal is heard meanwhile.

#[cfg(not(unix))]
pub use elsewhere::{open_named, stdin, stdout, write_named};
#[cfg(unix)]
pub use unix::{open_named, stdin, stdout, write_named};

#[cfg(unix)]
mod unix {
    use std::fs::File;
    use std::io::{self, BufWriter, Read, Write};
    use std::os::fd::AsFd;
    use std::os::unix::fs::FileTypeExt;
    use std::path::Path;
    use std::time::Duration;

    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::fs::{Mode, OFlags};
    use rustix::io::Errno;
    use tetro::Error;
    use tetro::internal::{Fill, OpenFile, Result};

    use crate::signals::Signals;

    /// The longest that a signal goes unheard.
    const NAP: Duration = Duration::from_millis(50);

    pub fn stdin(signals: &Signals) -> Box<dyn Read> {
        match io::stdin().as_fd().try_clone_to_owned() {
            Ok(descriptor) => Box::new(PolledFile::new(descriptor.into(), signals)),
            Err(_) => Box::new(io::stdin()),
        }
    }

    /// Without the line buffer that Rust puts on it, which would search every byte for a line end.
    pub fn stdout() -> Box<dyn Write> {
        match io::stdout().as_fd().try_clone_to_owned() {
            Ok(descriptor) => Box::new(widened(descriptor.into())),
            Err(_) => Box::new(io::stdout()),
        }
    }

    /// Nothing, unless the path is a named pipe that can be opened.
    pub fn open_named(path: &Path, signals: &Signals) -> Option<OpenFile> {
        let file = open_pipe(path, OFlags::RDONLY)?.ok()?;
        Some(OpenFile {
            reader: Box::new(PolledFile::new(file, signals)),
            size: None,
        })
    }

    /// Nothing, unless the path is a named pipe. It waits for a reader.
    pub fn write_named(path: &Path, signals: &Signals, fill: Fill) -> Option<Result<()>> {
        let failure = |cause: io::Error| Error::writing(&format!("`{}`", path.display()), &cause);
        let file = loop {
            if let Err(interrupted) = signals.check() {
                return Some(Err(interrupted));
            }
            match open_pipe(path, OFlags::WRONLY)? {
                Ok(file) => break file,
                Err(Errno::NXIO) => std::thread::sleep(NAP),
                Err(cause) => return Some(Err(failure(cause.into()))),
            }
        };

        let mut out = BufWriter::new(PolledFile::new(file, signals));
        Some(fill(&mut out).and_then(|()| out.flush().map_err(failure)))
    }

    /// Opens a named pipe without waiting for its other end.
    fn open_pipe(path: &Path, access: OFlags) -> Option<Result<File, Errno>> {
        if !path.metadata().ok()?.file_type().is_fifo() {
            return None;
        }
        let flags = access | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Some(rustix::fs::open(path, flags, Mode::empty()).map(File::from))
    }

    /// Gives a pipe more room, where the system allows it. In the usual 64 KiB, the programs at its
    /// two ends spend most of their time waking each other.
    fn widened(file: File) -> File {
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 19);
        file
    }

    struct PolledFile {
        file: File,
        signals: Signals,
    }

    impl PolledFile {
        fn new(file: File, signals: &Signals) -> PolledFile {
            let signals = signals.clone();
            let file = widened(file);
            PolledFile { file, signals }
        }

        /// Waits until the file is ready, and then makes the call.
        fn when_ready(
            &mut self,
            readiness: PollFlags,
            mut call: impl FnMut(&mut File) -> io::Result<usize>,
        ) -> io::Result<usize> {
            let nap = Timespec::try_from(NAP).expect("a nap is short");
            loop {
                self.signals.check().map_err(io::Error::other)?;
                let ready = poll(&mut [PollFd::new(&self.file, readiness)], Some(&nap));
                if let Ok(0) | Err(Errno::INTR) = ready {
                    continue;
                }
                match call(&mut self.file) {
                    Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                    done => return done,
                }
            }
        }
    }

    impl Read for PolledFile {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.when_ready(PollFlags::IN, |file| file.read(buffer))
        }
    }

    impl Write for PolledFile {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.when_ready(PollFlags::OUT, |file| file.write(bytes))
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
}

#[cfg(not(unix))]
mod elsewhere {
    use std::io::{self, Read, Write};
    use std::path::Path;

    use tetro::internal::{Fill, OpenFile, Result};

    use crate::signals::Signals;

    pub fn stdin(signals: &Signals) -> Box<dyn Read> {
        Box::new(BlockingStdin(signals.clone()))
    }

    pub fn stdout() -> Box<dyn Write> {
        Box::new(io::stdout())
    }

    pub fn open_named(_: &Path, _: &Signals) -> Option<OpenFile> {
        None
    }

    pub fn write_named(_: &Path, _: &Signals, _: Fill) -> Option<Result<()>> {
        None
    }

    struct BlockingStdin(Signals);

    impl Read for BlockingStdin {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.waiting(|| io::stdin().read(buffer))
        }
    }
}
