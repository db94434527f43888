//! JSON, YAML and TOML, read into one kind of tree. Numbers stay as they were written, repeated
//! keys stay visible, and every value knows its line.

mod fields;
pub mod json;
mod nodes;
mod strict;
mod toml;
mod yaml;

use super::FileContext;
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::limits;
use crate::base::watch::Watch;
use crate::input::Passage;

pub use fields::Fields;
pub use nodes::{Event, NodeKind, Tree, TreeNode, Visitor};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TreeNotation {
    Json,
    Yaml,
    Toml,
}

impl TreeNotation {
    pub fn name(self) -> &'static str {
        match self {
            TreeNotation::Json => "JSON",
            TreeNotation::Yaml => "YAML",
            TreeNotation::Toml => "TOML",
        }
    }

    /// The error for `--path` with any other file.
    pub fn needed() -> Error {
        error!("`--path` is for JSON, YAML and TOML, and this is none of them")
    }

    /// The one that a text seems to be in, by its file's ending or by how it starts.
    pub fn of(passage: Passage, file_name: Option<&str>) -> Option<TreeNotation> {
        let is_written =
            |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
        let lines: Vec<&str> = passage.sample().text.lines().filter(is_written).collect();

        if let Some(named) = TreeNotation::by_ending(file_name) {
            Some(named)
        } else if lines.iter().any(|line| is_only_toml(line.trim())) {
            Some(TreeNotation::Toml)
        } else if json::body(passage).is_some() {
            Some(TreeNotation::Json)
        } else {
            let nests = lines.windows(2).any(|pair| nests_as_yaml(pair[0], pair[1]));
            nests.then_some(TreeNotation::Yaml)
        }
    }

    pub fn by_ending(file_name: Option<&str>) -> Option<TreeNotation> {
        let (_, ending) = file_name?.rsplit_once('.')?;
        match ending.to_lowercase().as_str() {
            "yaml" | "yml" => Some(TreeNotation::Yaml),
            "toml" => Some(TreeNotation::Toml),
            _ => None,
        }
    }

    pub fn parse(self, passage: Passage, watch: &dyn Watch) -> Result<Tree> {
        if self != TreeNotation::Json && passage.text.len() > limits::MARKUP_BYTES {
            let subject = format!("this {}", self.name());
            let error = limits::exceeded_bytes(&subject, limits::MARKUP_BYTES);
            return Err(error.of_kind(ErrorKind::TooLarge));
        }
        match self {
            TreeNotation::Json => {
                let (mut tree, text) = (Tree::default(), passage.text.as_bytes());
                json::read(text, passage.first_line, watch, &mut tree).map(|()| tree)
            }
            TreeNotation::Yaml => yaml::parse(passage, watch),
            TreeNotation::Toml => toml::parse(passage),
        }
    }

    /// Whether a text that fails to parse can only have been meant in it. One that starts with
    /// `[Common]` is not JSON, and lines that each end in a number need no parser.
    fn is_certain(self, passage: Passage, file: FileContext) -> bool {
        if self == TreeNotation::Json {
            let body = json::body(passage).map_or("", |body| body.text);
            let in_array = body.strip_prefix('[').map(str::trim_start);
            return in_array.is_none_or(|rest| rest.starts_with(['{', '[', '"', ']']));
        }

        let ends_in_number = |line: &str| line.ends_with(|c: char| c.is_ascii_digit() || c == '%');
        let is_flat = |(_, line): (usize, &str)| ends_in_number(line) || line.starts_with('[');
        TreeNotation::by_ending(file.name).is_some() && !passage.sample().content().all(is_flat)
    }
}

/// The tree of a text, if it is in one of the three.
pub fn recognize(passage: Passage, file: FileContext) -> Result<Option<(TreeNotation, Tree)>> {
    let Some(notation) = TreeNotation::of(passage, file.name) else {
        return Ok(None);
    };
    match notation.parse(passage, file.host) {
        Ok(tree) => Ok(Some((notation, tree))),
        Err(error) if error.kind() != ErrorKind::Failure => Err(error),
        Err(error) if notation.is_certain(passage, file) => Err(error),
        Err(_) => Ok(None),
    }
}

/// `[[items]]`, or a key whose value is a text, an array or a table.
fn is_only_toml(line: &str) -> bool {
    let is_key = |key: &str| {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        key.starts_with(char::is_alphabetic) && key.chars().all(is_allowed)
    };
    let Some((key, value)) = line.split_once('=') else {
        let title = line.strip_prefix("[[").and_then(|it| it.strip_suffix("]]"));
        return title.is_some_and(is_key);
    };

    let value = value.trim_start();
    let is_text = value.starts_with('"') && !value[1..].starts_with(char::is_numeric);
    is_key(key.trim_end()) && (is_text || value.starts_with(['[', '{']))
}

/// Whether a line has the next one inside it, or holds an object of its own.
fn nests_as_yaml(line: &str, next: &str) -> bool {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_deeper = indent(next) > indent(line);
    let line = line.trim();

    let opens_block = line.ends_with(':') && (is_deeper || next.trim_start().starts_with("- "));
    let opens_record = line.starts_with("- ") && line.contains(':') && is_deeper;
    opens_block || opens_record || line.starts_with("- {") || line.contains(": {")
}
