//! YAML, with its aliases and merge keys filled in.

use rustc_hash::{FxHashMap, FxHashSet};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::nodes::{NodeKind, Tree, TreeNode};
use crate::base::error::{ErrorKind, Result, error};
use crate::base::limits;
use crate::base::watch::Watch;
use crate::input::records::CellKind;
use crate::input::{Origin, Passage};

const MERGE_KEY: &str = "<<";

pub fn parse(passage: Passage, origin: Origin, watch: &dyn Watch) -> Result<Tree> {
    let line_of = |line_in_passage: usize| passage.first_line + line_in_passage - 1;
    let mut parser = Parser::new_from_str(passage.text);
    let mut builder = YamlBuilder::default();
    loop {
        watch.poll()?;
        let (event, place) = parser.next_token().map_err(|cause| {
            let error = error!("this is not valid YAML: {}", cause.info());
            origin.blame(line_of(cause.marker().line()), error)
        })?;
        if event == Event::StreamEnd {
            let mut merged = Tree::default();
            // An empty document is a null.
            let documents = builder
                .tree
                .roots()
                .filter(|root| root.cell().kind != CellKind::Null);
            for document in documents {
                add_merged(&mut merged, document).map_err(|error| origin.blame_whole(error))?;
            }
            return Ok(merged);
        }

        let line = line_of(place.line());
        let taken = builder.take(event, line);
        taken.map_err(|error| origin.blame(line, error))?;
    }
}

#[derive(Default)]
struct YamlBuilder {
    tree: Tree,
    /// The key whose value comes next.
    key: Option<String>,
    /// Where the value with each anchor is in the tree.
    anchors: FxHashMap<usize, usize>,
    /// The text of each key that has an anchor.
    anchored_keys: FxHashMap<usize, String>,
    copied_bytes: usize,
}

impl YamlBuilder {
    fn take(&mut self, event: Event, line: usize) -> Result<()> {
        let wants_key = self.tree.inside() == Some(NodeKind::Object) && self.key.is_none();
        match event {
            Event::SequenceEnd | Event::MappingEnd => self.tree.close(),
            Event::Scalar(key, _, anchor, _) if wants_key => {
                if anchor != 0 {
                    self.anchored_keys.insert(anchor, key.clone());
                }
                self.key = Some(key);
            }
            Event::Alias(anchor) if wants_key && let Some(key) = self.anchored_text(anchor) => {
                self.count_copy(key.len())?;
                self.key = Some(key);
            }
            _ if wants_key => return Err(error!("a key here is not plain text")),
            Event::Scalar(text, style, anchor, _) => {
                let key = self.start_value(anchor);
                let (text, kind) = match style {
                    TScalarStyle::Plain => resolved(text),
                    _ => (text, CellKind::Text),
                };
                self.tree.scalar(&key, &text, kind, line);
            }
            Event::Alias(anchor) if let Some(text) = self.anchored_keys.get(&anchor) => {
                let key = self.key.take().unwrap_or_default();
                self.tree.scalar(&key, text, CellKind::Text, line);
                self.count_copy(text.len())?;
            }
            Event::SequenceStart(anchor, _) => {
                let key = self.start_value(anchor);
                self.tree.open(NodeKind::Array, &key, line)?;
            }
            Event::MappingStart(anchor, _) => {
                let key = self.start_value(anchor);
                self.tree.open(NodeKind::Object, &key, line)?;
            }
            Event::Alias(anchor) => self.expand(anchor)?,
            _ => {}
        }
        Ok(())
    }

    /// Notes the anchor of the value that comes next, where 0 is none, and gives its key.
    fn start_value(&mut self, anchor: usize) -> String {
        if anchor != 0 {
            self.anchors.insert(anchor, self.tree.next_index());
        }
        self.key.take().unwrap_or_default()
    }

    fn anchored_text(&self, anchor: usize) -> Option<String> {
        let of_value = || {
            Some(
                self.tree
                    .node(*self.anchors.get(&anchor)?)
                    .text()?
                    .to_owned(),
            )
        };
        self.anchored_keys.get(&anchor).cloned().or_else(of_value)
    }

    fn expand(&mut self, anchor: usize) -> Result<()> {
        let original = self.anchors.get(&anchor).copied();
        let Some(original) = original.filter(|&index| !self.tree.is_open(index)) else {
            return Err(error!(
                "this alias is not of a value that has ended above it"
            ));
        };

        let bytes_before = self.tree.bytes();
        self.tree
            .copy(original, &self.key.take().unwrap_or_default())?;
        self.count_copy(self.tree.bytes() - bytes_before)
    }

    fn count_copy(&mut self, bytes: usize) -> Result<()> {
        self.copied_bytes += bytes;
        if self.copied_bytes > limits::MARKUP_BYTES {
            let error = limits::exceeded_bytes("what its aliases add", limits::MARKUP_BYTES);
            return Err(error.of_kind(ErrorKind::TooLarge));
        }
        Ok(())
    }
}

/// A scalar with no quotes, as YAML's core schema reads it.
fn resolved(text: String) -> (String, CellKind) {
    let in_radix = |prefix, radix| u128::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    if matches!(&*text, "" | "~" | "null" | "Null" | "NULL") {
        (String::new(), CellKind::Null)
    } else if let Some(whole) = in_radix("0x", 16).or_else(|| in_radix("0o", 8)) {
        (whole.to_string(), CellKind::Number)
    } else if text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok() {
        (text, CellKind::Number)
    } else {
        (text, CellKind::Text)
    }
}

/// Adds a copy of a value in which each merge key has given way to the fields that it brings.
fn add_merged(tree: &mut Tree, value: TreeNode) -> Result<()> {
    let (key, cell) = (value.key(), value.cell());
    if value.kind() == NodeKind::Scalar {
        tree.scalar(key, cell.text, cell.kind, value.line());
        return Ok(());
    }
    tree.open(value.kind(), key, value.line())?;
    merged_fields(value)
        .into_iter()
        .try_for_each(|field| add_merged(tree, field))?;
    tree.close();
    Ok(())
}

/// A mapping's own keys win over those that it merges, and then the earlier of a list.
fn merged_fields(value: TreeNode<'_>) -> Vec<TreeNode<'_>> {
    let mut taken: FxHashSet<&str> = value.children().map(TreeNode::key).collect();
    let mut fields = Vec::new();
    for field in value.children() {
        let mappings = match (field.key(), field.kind()) {
            (MERGE_KEY, NodeKind::Object) => vec![field],
            (MERGE_KEY, NodeKind::Array) => field.children().collect(),
            _ => {
                fields.push(field);
                continue;
            }
        };
        let brought = mappings.into_iter().flat_map(merged_fields);
        fields.extend(brought.filter(|field| taken.insert(field.key())));
    }
    fields
}
