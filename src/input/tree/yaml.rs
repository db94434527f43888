//! YAML, with its aliases and merge keys filled in.

use rustc_hash::FxHashMap;
use yaml_rust2::parser::{Event, Parser};

use super::nodes::{NodeKind, Tree};
use crate::base::error::{ErrorKind, Result, error};
use crate::base::limits;
use crate::base::watch::Watch;
use crate::input::{Origin, Passage};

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
            return Ok(builder.tree);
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
    copied_bytes: usize,
}

impl YamlBuilder {
    fn take(&mut self, event: Event, line: usize) -> Result<()> {
        let wants_key = self.tree.inside() == Some(NodeKind::Object) && self.key.is_none();
        match event {
            Event::SequenceEnd | Event::MappingEnd => self.tree.close(),
            Event::Scalar(key, ..) if wants_key => self.key = Some(key),
            _ if wants_key => return Err(error!("a key here is not plain text")),
            Event::Scalar(text, _, anchor, _) => {
                let key = self.start_value(anchor);
                self.tree.scalar(&key, &text, line);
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

    fn expand(&mut self, anchor: usize) -> Result<()> {
        let original = self.anchors.get(&anchor).copied();
        let Some(original) = original.filter(|&index| !self.tree.is_open(index)) else {
            return Err(error!(
                "this alias is not of a value that has ended above it"
            ));
        };

        let bytes_before = self.tree.bytes();
        match self.key.take().as_deref() {
            Some("<<") => self.tree.copy_children(original)?,
            key => self.tree.copy(original, key.unwrap_or_default())?,
        }

        self.copied_bytes += self.tree.bytes() - bytes_before;
        if self.copied_bytes > limits::MARKUP_BYTES {
            let error = limits::exceeded_bytes("what its aliases add", limits::MARKUP_BYTES);
            return Err(error.of_kind(ErrorKind::TooLarge));
        }
        Ok(())
    }
}
