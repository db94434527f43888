//! The file that an argument names with `@`, and the options that say how to read any file.

use std::io::Read;
use std::path::Path;

use super::arg::Arg;
use super::call::Call;
use super::command::WordKind;
use super::option::{Choice, ChoiceOption, OptionSpec, RepeatedOption, WordOption};
use crate::base::error::{Error, Result, error};
use crate::base::host::Host;
use crate::base::source::Span;
use crate::input::records::{Condition, Content, FileContext, FileOptions, Headed};
use crate::input::{STDIN, decode, words};

pub const ENCODING: WordOption = WordOption::new(
    "encoding",
    "NAME",
    WordKind::OneOf(&["utf-8", "windows-1252", "windows-1251", "shift_jis", "gbk"]),
    "The file's encoding, if it is not UTF-8",
);
pub const SHEET: WordOption = WordOption::new(
    "sheet",
    "NAME",
    WordKind::Free,
    "The workbook's sheet, by name or from 1",
);
pub const HEADER: ChoiceOption<Headed> = ChoiceOption::one_of(
    "header",
    "yes|no",
    "Whether the file's first row is a header",
);
pub const SKIP: RepeatedOption = RepeatedOption::new(
    "skip",
    "LINES",
    "Leave out these lines of the file: 5, or 2,7-9",
);
pub const TAKE: RepeatedOption = RepeatedOption::new(
    "take",
    "LINES",
    "Read these lines, though they look like comments or totals",
);
pub const ONLY: RepeatedOption = RepeatedOption::new(
    "only",
    "COLUMN=VALUE",
    "Take only the rows that have this value",
);
pub const PATH: WordOption = WordOption::new(
    "path",
    "KEYS",
    WordKind::Free,
    "Where the rows are in JSON, YAML or TOML: loot.rare",
);

const FILE_OPTIONS: [OptionSpec; 7] = [
    ENCODING.spec,
    SHEET.spec,
    HEADER.spec,
    SKIP.spec,
    TAKE.spec,
    ONLY.spec,
    PATH.spec,
];

impl Choice for Headed {
    const WHAT: &str = "an answer";
    const NAMES: &[&str] = &["yes", "no"];
    const VALUES: &[Self] = &[Headed::Yes, Headed::No];
}

/// Some options, with those that a call gives in their place.
pub fn file_options(call: &Call, mut options: FileOptions) -> Result<FileOptions> {
    if let Some(name) = call.get(ENCODING) {
        options.encoding = Some(decode::encoding_named(&name.text).map_err(name.blame())?);
    }
    options.sheet = call
        .get(SHEET)
        .map(|name| name.text.clone())
        .or(options.sheet);
    options.header = call.get(HEADER)?.or(options.header);
    for (option, lines) in [(SKIP, &mut options.skip), (TAKE, &mut options.take)] {
        for word in call.get(option) {
            lines.add(&word.text).map_err(word.blame())?;
        }
    }
    if !call.get(ONLY).is_empty() {
        options.only = call
            .get(ONLY)
            .into_iter()
            .map(condition)
            .collect::<Result<_>>()?;
    }
    Ok(options)
}

fn condition(word: &Arg) -> Result<Condition> {
    let Some((column, value)) = word.text.split_once('=') else {
        let error = error!("`--only` takes a column and a value").help("write `--only table=wolf`");
        return Err(error.at(word.span));
    };
    Ok(Condition {
        column: column.to_owned(),
        value: value.to_owned(),
    })
}

/// Fails if any option about a file is given, for a call that has none.
pub fn forbid_file_options(call: &Call) -> Result<()> {
    call.forbid(&FILE_OPTIONS, "is about a file, and there is no @file")
}

/// The path that some arguments name with `@`, if they do. It must be all that they are.
pub fn only_path(args: &[Arg]) -> Result<Option<&str>> {
    for arg in args {
        let Some(path) = arg.file()? else {
            continue;
        };
        if args.len() > 1 {
            return Err(error!("a file must be the only argument")
                .help("quote a path that has spaces: @\"my file.csv\"")
                .at(arg.span));
        }
        return Ok(Some(path));
    }
    Ok(None)
}

/// A file that an argument names. Its errors point at that argument.
pub struct NamedFile<'a> {
    path: String,
    options: FileOptions,
    span: Span,
    host: &'a dyn Host,
}

impl<'a> NamedFile<'a> {
    /// The file that is a call's only argument, if it has one. With several arguments, a file
    /// among them is an error.
    pub fn of(call: &Call<'a>) -> Result<Option<NamedFile<'a>>> {
        if only_path(call.args)?.is_none() {
            forbid_file_options(call)?;
            return Ok(None);
        }
        NamedFile::named_by(&call.args[0], call)
    }

    /// The file that one of a call's arguments names, if it does. `@-` is standard input.
    pub fn named_by(arg: &Arg, call: &Call<'a>) -> Result<Option<NamedFile<'a>>> {
        let options = file_options(call, FileOptions::default())?;
        Ok(NamedFile::at(arg, call.host)?.map(|file| NamedFile { options, ..file }))
    }

    /// The file that a word names, if it does, where there are no options.
    pub fn at(arg: &Arg, host: &'a dyn Host) -> Result<Option<NamedFile<'a>>> {
        Ok(arg.file()?.map(|path| NamedFile {
            path: path.to_owned(),
            options: FileOptions::default(),
            span: arg.span,
            host,
        }))
    }

    /// Another file that this one refers to.
    pub fn referring_to(&self, path: &str) -> NamedFile<'a> {
        NamedFile {
            path: path.to_owned(),
            options: FileOptions::default(),
            ..*self
        }
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        if self.path == "-" { STDIN } else { &self.path }
    }

    /// Opens it for one of the readers.
    pub fn read<T>(&self, reader: impl FnOnce(Content, FileContext) -> Result<T>) -> Result<T> {
        let read = || {
            let (bytes, size): (Box<dyn Read>, _) = if self.path == "-" {
                (self.host.stdin()?, None)
            } else {
                let file = self.host.open(Path::new(&self.path))?;
                (file.reader, file.size)
            };
            let file = FileContext {
                name: Some(self.name()),
                options: &self.options,
                size,
                host: self.host,
            };
            file.read(bytes, reader)
        };
        read().map_err(|error| error.at(self.span))
    }

    /// Gives `visit` each word or phrase of a list in turn, none of them blank.
    pub fn each_word(&self, mut visit: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let visit = |word: &str| visit(word).map_err(Error::outside_file);
        self.read(|content, file| words::stream(content, file, visit))
    }
}
