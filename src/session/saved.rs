//! The text of a saved session: a script whose notes hold what came from outside it.
//!
//! A note is a comment of the form `#: KIND JSON`. The contents of a file follow their note, each
//! line behind `#| `. `docs/scripting.md` lists the kinds.

use std::fmt::{self, Write};
use std::rc::Rc;

use serde_json::{Value, json};

use crate::base::text;

/// The format that `save` writes.
pub const FORMAT: u32 = 2;
/// The size of the largest input that a session carries.
pub const CARRIED_BYTES: u64 = 1 << 20;
/// The path under which standard input is noted.
pub const STDIN_PATH: &str = "-";

const HEADER_START: &str = "# A saved tetro session, format ";
const NOTE_MARK: &str = "#:";
const CONTENTS_MARK: &str = "#|";

/// The first line of a session in this format.
pub fn header(format: u32) -> String {
    format!("{HEADER_START}{format}.\n")
}

/// The format that a script's first line names, if the script is a saved session.
pub fn format_of(script: &str) -> Option<u32> {
    let line = script.strip_prefix(HEADER_START)?.lines().next()?;
    line.trim_end().strip_suffix('.')?.parse().ok()
}

/// How a statement was called.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Caller {
    /// The file that the statement stood in, from whose folder a `run` finds its script.
    pub script: Option<String>,
    pub arguments: Vec<String>,
    /// Whether a `run` hid the results.
    pub quiet: bool,
    /// Whether a `run` showed the results as JSON.
    pub json: bool,
}

/// What opening a path gave.
#[derive(Clone, PartialEq)]
pub enum Input {
    File(Rc<[u8]>),
    /// The contents of something that can be read only once.
    Pipe(Rc<[u8]>),
    /// A file too large to carry, by its real path.
    Large(Rc<str>),
}

/// Identifies as much of a large file as was read.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    pub path: String,
    pub size: u64,
    pub bytes_read: u64,
    pub crc32: u32,
}

impl Fingerprint {
    /// The fingerprint of a file before any of it is read.
    pub fn of_nothing(path: &str, size: u64) -> Fingerprint {
        Fingerprint {
            path: path.to_owned(),
            size,
            bytes_read: 0,
            crc32: 0,
        }
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        let mut hasher = crc32fast::Hasher::new_with_initial(self.crc32);
        hasher.update(bytes);
        self.crc32 = hasher.finalize();
        self.bytes_read += bytes.len() as u64;
    }
}

/// Something that the statements after it need in order to give the same results again.
pub enum Note {
    From(Rc<Caller>),
    /// What comes before the matching `End` stands for this `run` of a file.
    Run {
        path: String,
        statement: String,
    },
    End,
    /// The seed that the next `seed random` drew.
    Seed(u64),
    /// What a path gave from its `opening`th opening on. Openings count from 1 at the note.
    Input {
        path: String,
        opening: u64,
        input: Input,
    },
    Fingerprint(Fingerprint),
    /// The next statement was saved unfinished, by this one of its `save`s, counted from 1.
    Stop(u64),
    /// The sequence last checked no longer follows its file, because a saved session supplied it.
    Detach,
    /// The sequence last checked was not saved, so there is none.
    Discard,
    /// Removes a variable.
    Forget(String),
    /// Makes a variable null.
    Null(String),
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut contents = None;
        let (kind, mut details) = match self {
            Note::From(caller) => {
                let details = json!({
                    "script": caller.script,
                    "arguments": caller.arguments,
                    "quiet": caller.quiet,
                    "json": caller.json,
                });
                ("from", details)
            }
            Note::Run { path, statement } => ("run", json!({"path": path, "statement": statement})),
            Note::End => ("end", json!({})),
            Note::Seed(seed) => ("seed", json!(seed)),
            Note::Input {
                path,
                opening,
                input,
            } => {
                let mut details =
                    json!({"path": path, "opening": (*opening > 1).then_some(opening)});
                match input {
                    Input::File(bytes) | Input::Pipe(bytes) => contents = Some(bytes),
                    Input::Large(real_path) => details["real_path"] = json!(**real_path),
                }
                let is_pipe = matches!(input, Input::Pipe(_));
                (if is_pipe { "pipe" } else { "file" }, details)
            }
            Note::Fingerprint(fingerprint) => {
                let details = json!({
                    "path": fingerprint.path,
                    "size": fingerprint.size,
                    "bytes_read": fingerprint.bytes_read,
                    "crc32": fingerprint.crc32,
                });
                ("fingerprint", details)
            }
            Note::Stop(save) => ("stop", json!(save)),
            Note::Detach => ("detach", json!({})),
            Note::Discard => ("discard", json!({})),
            Note::Forget(variable) => ("forget", json!(variable)),
            Note::Null(variable) => ("null", json!(variable)),
        };

        if let Some(fields) = details.as_object_mut() {
            let defaults = [Value::Null, json!(false), json!([])];
            fields.retain(|_, value| !defaults.contains(value));
        }
        writeln!(f, "{NOTE_MARK} {kind} {details}")?;
        contents.map_or(Ok(()), |bytes| write_contents(bytes, f))
    }
}

impl Note {
    /// Reads a note's line and the contents after it. Gives nothing if they are damaged.
    pub fn parse(text: &str) -> Option<Note> {
        let mut lines = text.lines();
        let line = lines.next()?.strip_prefix(NOTE_MARK)?;
        let (kind, details) = line.trim().split_once(' ')?;
        let details: Value = serde_json::from_str(details).ok()?;
        let string = |value: &Value| value.as_str().map(str::to_owned);

        Some(match kind {
            "from" => {
                let arguments = details["arguments"].as_array().into_iter().flatten();
                Note::From(Rc::new(Caller {
                    script: string(&details["script"]),
                    arguments: arguments.map(string).collect::<Option<_>>()?,
                    quiet: details["quiet"] == true,
                    json: details["json"] == true,
                }))
            }
            "run" => Note::Run {
                path: string(&details["path"])?,
                statement: string(&details["statement"])?,
            },
            "end" => Note::End,
            "seed" => Note::Seed(details.as_u64()?),
            "file" | "pipe" => Note::Input {
                path: string(&details["path"])?,
                opening: details["opening"].as_u64().unwrap_or(1),
                input: match details["real_path"].as_str() {
                    Some(real_path) => Input::Large(real_path.into()),
                    None if kind == "pipe" => Input::Pipe(read_contents(lines)?),
                    None => Input::File(read_contents(lines)?),
                },
            },
            "fingerprint" => Note::Fingerprint(Fingerprint {
                path: string(&details["path"])?,
                size: details["size"].as_u64()?,
                bytes_read: details["bytes_read"].as_u64()?,
                crc32: details["crc32"].as_u64()?.try_into().ok()?,
            }),
            "stop" => Note::Stop(details.as_u64()?),
            "detach" => Note::Detach,
            "discard" => Note::Discard,
            "forget" => Note::Forget(string(&details)?),
            "null" => Note::Null(string(&details)?),
            _ => return None,
        })
    }
}

/// Writes text as it is, and as `\xNN` each byte that an editor or a terminal might not keep.
fn write_contents(bytes: &[u8], f: &mut fmt::Formatter) -> fmt::Result {
    let escape = |bytes: &[u8], f: &mut fmt::Formatter| {
        bytes.iter().try_for_each(|byte| write!(f, "\\x{byte:02x}"))
    };
    for line in bytes.split(|&byte| byte == b'\n') {
        f.write_str(CONTENTS_MARK)?;
        if !line.is_empty() {
            f.write_char(' ')?;
        }

        let (line, trailing_spaces) = line.split_at(line.trim_ascii_end().len());
        for chunk in line.utf8_chunks() {
            for c in chunk.valid().chars() {
                if matches!(c, '\\' | '\u{feff}') || (text::is_control(c) && c != '\t') {
                    escape(c.encode_utf8(&mut [0; 4]).as_bytes(), f)?;
                } else {
                    f.write_char(c)?;
                }
            }
            escape(chunk.invalid(), f)?;
        }
        escape(trailing_spaces, f)?;
        f.write_char('\n')?;
    }
    Ok(())
}

fn read_contents<'a>(lines: impl Iterator<Item = &'a str>) -> Option<Rc<[u8]>> {
    let mut bytes = Vec::new();
    for line in lines {
        let line = line.strip_prefix(CONTENTS_MARK)?;
        let mut pieces = line.strip_prefix(' ').unwrap_or(line).split("\\x");
        bytes.extend(pieces.next()?.bytes());
        for piece in pieces {
            let (digits, rest) = piece.split_at_checked(2)?;
            bytes.push(u8::from_str_radix(digits, 16).ok()?);
            bytes.extend(rest.bytes());
        }
        bytes.push(b'\n');
    }
    // Line ends stand only between the lines.
    bytes.pop()?;
    Some(bytes.into())
}

/// Indents any comment within a statement that would otherwise be taken for a note.
pub fn without_notes(statement: &str) -> String {
    statement.replace(&format!("\n{NOTE_MARK}"), &format!("\n {NOTE_MARK}"))
}

/// Whether a section is a note.
pub fn is_note(section: &str) -> bool {
    section.starts_with(NOTE_MARK)
}

/// The first section of a text: one note with its contents, or the statements up to the next note.
pub fn first_section(text: &str) -> &str {
    let continues = |line: &&str| {
        if is_note(text) {
            line.starts_with(CONTENTS_MARK)
        } else {
            !is_note(line)
        }
    };
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let rest: usize = lines.take_while(continues).map(str::len).sum();
    &text[..first.len() + rest]
}
