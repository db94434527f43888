//! YAML, with its aliases and merge keys filled in.

use rustc_hash::{FxHashMap, FxHashSet};
use yaml_rust2::parser::{Event as Token, Parser};
use yaml_rust2::scanner::TScalarStyle;

use super::nodes::{Event, NodeKind, Tree, TreeNode, Visitor};
use crate::base::error::{ErrorKind, OnLine, Result, error};
use crate::base::limits;
use crate::base::watch::Watch;
use crate::input::Passage;
use crate::input::records::CellKind;

const MERGE_KEY: &str = "<<";

pub fn parse(passage: Passage, watch: &dyn Watch) -> Result<Tree> {
    let line_of = |line_in_passage: usize| passage.first_line + line_in_passage - 1;
    let mut parser = Parser::new_from_str(passage.text);
    let mut builder = YamlBuilder::default();
    loop {
        watch.poll()?;
        let (token, place) = parser.next_token().map_err(|cause| {
            let error = error!("this is not valid YAML: {}", cause.info());
            error.on_line(line_of(cause.marker().line()))
        })?;
        if token == Token::StreamEnd {
            break;
        }
        let line = line_of(place.line());
        builder.take(token, line).on_line(line)?;
    }

    let mut merged = Tree::default();
    // An empty document is a null.
    let is_filled = |document: &TreeNode| document.cell().kind != CellKind::Null;
    for document in builder.tree.roots().filter(is_filled) {
        document.visit("", merged_fields, &mut merged)?;
    }
    Ok(merged)
}

#[derive(Default)]
struct YamlBuilder {
    tree: Tree,
    /// The key whose value comes next.
    key: Option<String>,
    /// The scalar with each anchor, and where the array or object with each is in the tree.
    scalars: FxHashMap<usize, (String, TScalarStyle)>,
    collections: FxHashMap<usize, usize>,
    copied_bytes: usize,
}

impl YamlBuilder {
    fn take(&mut self, token: Token, line: usize) -> Result<()> {
        let wants_key = self.tree.inside() == Some(NodeKind::Object) && self.key.is_none();
        let key = self.key.take().unwrap_or_default();
        let (kind, anchor) = match token {
            Token::SequenceEnd | Token::MappingEnd => {
                return self.tree.take("", Event::Close, line);
            }
            Token::Scalar(text, style, anchor, _) => {
                // 0 is no anchor, and no alias has it.
                self.scalars.insert(anchor, (text.clone(), style));
                if wants_key {
                    self.key = Some(text);
                    return Ok(());
                }
                let (text, kind) = resolved(text, style);
                return self.tree.take(&key, Event::Scalar(kind.of(&text)), line);
            }
            Token::Alias(anchor)
                if let Some((text, style)) = self.scalars.get(&anchor).cloned() =>
            {
                self.count_copy(text.len())?;
                self.key = (!wants_key).then_some(key);
                return self.take(Token::Scalar(text, style, 0, None), line);
            }
            _ if wants_key => return Err(error!("a key here is not plain text")),
            Token::Alias(anchor) => return self.expand(&key, anchor),
            Token::SequenceStart(anchor, _) => (NodeKind::Array, anchor),
            Token::MappingStart(anchor, _) => (NodeKind::Object, anchor),
            _ => return Ok(()),
        };
        self.collections.insert(anchor, self.tree.next_index());
        self.tree.take(&key, Event::Open(kind), line)
    }

    fn expand(&mut self, key: &str, anchor: usize) -> Result<()> {
        let original = self.collections.get(&anchor).copied();
        let original = original.filter(|&index| !self.tree.is_open(index));
        let original = original.ok_or_else(|| error!("this alias is inside its own value"))?;

        let mut copy = Tree::default();
        let original = self.tree.node(original);
        original.visit("", TreeNode::children, &mut copy)?;
        self.count_copy(copy.bytes())?;
        copy.node(0).visit(key, TreeNode::children, &mut self.tree)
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

/// A scalar, as YAML's core schema reads it.
fn resolved(text: String, style: TScalarStyle) -> (String, CellKind) {
    let in_radix = |prefix, radix| u128::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    if style != TScalarStyle::Plain {
        (text, CellKind::Text)
    } else if matches!(&*text, "" | "~" | "null" | "Null" | "NULL") {
        (String::new(), CellKind::Null)
    } else if let Some(whole) = in_radix("0x", 16).or_else(|| in_radix("0o", 8)) {
        (whole.to_string(), CellKind::Number)
    } else if text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok() {
        (text, CellKind::Number)
    } else {
        (text, CellKind::Text)
    }
}

/// The values inside one, where each merge key has given way to the fields that it brings. A
/// mapping's own keys win over those, and then the earlier of a list.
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
