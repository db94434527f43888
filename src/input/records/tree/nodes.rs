//! A tree laid out flat, each value before those inside it, so that millions of values fit.

use std::ops::ControlFlow;

use crate::base::error::Result;
use crate::base::limits;
use crate::input::records::{Cell, CellKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    Scalar,
    Array,
    Object,
}

/// What a reader meets next.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The start of an array or an object, which holds all that comes until it closes.
    Open(NodeKind),
    Close,
    Scalar(Cell<'a>),
    /// The start or more of a long text, which ends with the next `Scalar`.
    Part(&'a str),
}

/// Takes values as they are read.
pub trait Visitor {
    /// `key` is empty unless the value is in an object.
    fn take(&mut self, key: &str, event: Event, line: usize) -> Result<()>;

    /// Whether the next text may come in parts.
    fn takes_parts(&self) -> bool {
        false
    }

    fn demand(&self) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

#[derive(Default)]
pub struct Tree {
    /// Each value's key and then its text, end to end. The limit on files keeps it within 32 bits.
    text: String,
    slots: Vec<TreeSlot>,
    /// The arrays and objects that are still being filled, outermost first.
    open: Vec<usize>,
}

#[derive(Clone, Copy)]
struct TreeSlot {
    kind: NodeKind,
    scalar: CellKind,
    line: u32,
    key_end: u32,
    text_end: u32,
    /// The number of slots that it fills, with all that is inside it.
    size: u32,
}

/// A value in a tree.
#[derive(Clone, Copy)]
pub struct TreeNode<'a> {
    tree: &'a Tree,
    index: usize,
}

impl Tree {
    /// The values that are inside no other: one, or one for each line of JSON Lines.
    pub fn roots(&self) -> impl Iterator<Item = TreeNode<'_>> + Clone {
        self.siblings(0, self.slots.len())
    }

    fn siblings(&self, start: usize, end: usize) -> impl Iterator<Item = TreeNode<'_>> + Clone {
        let within = move |index: usize| (index < end).then_some(index);
        let next = move |&index: &usize| within(index + self.slots[index].size as usize);
        std::iter::successors(within(start), next).map(|index| self.node(index))
    }

    pub(super) fn node(&self, index: usize) -> TreeNode<'_> {
        TreeNode { tree: self, index }
    }

    /// The index that the next value will have.
    pub(super) fn next_index(&self) -> usize {
        self.slots.len()
    }

    /// The kind of the innermost array or object that is being filled.
    pub fn inside(&self) -> Option<NodeKind> {
        self.open.last().map(|&index| self.slots[index].kind)
    }

    pub(super) fn is_open(&self, index: usize) -> bool {
        self.open.contains(&index)
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.text.len() + self.slots.len() * size_of::<TreeSlot>()
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.slots.clear();
    }

    /// Closes the innermost array or object, if one is open.
    pub(super) fn close(&mut self) -> Option<()> {
        let index = self.open.pop()?;
        self.slots[index].size = (self.slots.len() - index) as u32;
        Some(())
    }
}

impl Visitor for Tree {
    fn take(&mut self, key: &str, event: Event, line: usize) -> Result<()> {
        let (kind, cell) = match event {
            Event::Scalar(cell) => (NodeKind::Scalar, cell),
            Event::Part(_) => unreachable!("a tree takes no parts"),
            Event::Open(kind) => {
                let depth = self.open.len() + 1;
                limits::check("this value", depth, limits::NESTING, "levels of nesting")?;
                self.open.push(self.slots.len());
                (kind, Cell::default())
            }
            Event::Close => {
                self.close();
                return Ok(());
            }
        };

        self.text.push_str(key);
        let key_end = self.text.len() as u32;
        self.text.push_str(cell.text);
        self.slots.push(TreeSlot {
            kind,
            scalar: cell.kind,
            line: line as u32,
            key_end,
            text_end: self.text.len() as u32,
            size: 1,
        });
        Ok(())
    }
}

impl<'a> TreeNode<'a> {
    fn slot(self) -> TreeSlot {
        self.tree.slots[self.index]
    }

    pub fn kind(self) -> NodeKind {
        self.slot().kind
    }

    pub fn line(self) -> usize {
        self.slot().line as usize
    }

    /// Its key, which is empty unless it is in an object.
    pub fn key(self) -> &'a str {
        let before = self.index.checked_sub(1);
        let start = before.map_or(0, |before| self.tree.slots[before].text_end);
        &self.tree.text[start as usize..self.slot().key_end as usize]
    }

    /// Its text and type, which are empty unless it is a scalar.
    pub fn cell(self) -> Cell<'a> {
        let slot = self.slot();
        let text = &self.tree.text[slot.key_end as usize..slot.text_end as usize];
        slot.scalar.of(text)
    }

    /// If it is a scalar: a string's text, or a number or keyword as written. A null is empty.
    pub fn text(self) -> Option<&'a str> {
        (self.kind() == NodeKind::Scalar).then(|| self.cell().text)
    }

    /// Each value inside it, with its step in a path. An array's values count from 1.
    pub fn steps(self) -> impl Iterator<Item = (String, TreeNode<'a>)> {
        let step = move |(child, number): (TreeNode<'a>, usize)| match self.kind() {
            NodeKind::Array => (number.to_string(), child),
            _ => (child.key().to_owned(), child),
        };
        self.children().zip(1..).map(step)
    }

    /// The value at the end of a path. A key may itself have dots in it.
    pub fn follow(self, path: &str) -> Option<TreeNode<'a>> {
        if path.is_empty() {
            return Some(self);
        }
        self.steps()
            .find_map(|(step, child)| match path.strip_prefix(&step)? {
                "" => Some(child),
                rest => child.follow(rest.strip_prefix(['.', '/'])?),
            })
    }

    pub fn children(self) -> impl Iterator<Item = TreeNode<'a>> + Clone {
        let end = self.index + self.slot().size as usize;
        self.tree.siblings(self.index + 1, end)
    }

    /// Gives it to a visitor under this key, with the values that `inside` finds in each.
    pub fn visit<Inside: IntoIterator<Item = TreeNode<'a>>>(
        self,
        key: &str,
        inside: fn(TreeNode<'a>) -> Inside,
        visitor: &mut impl Visitor,
    ) -> Result<()> {
        if self.kind() == NodeKind::Scalar {
            return visitor.take(key, Event::Scalar(self.cell()), self.line());
        }
        visitor.take(key, Event::Open(self.kind()), self.line())?;
        for child in inside(self) {
            child.visit(child.key(), inside, visitor)?;
        }
        visitor.take("", Event::Close, self.line())
    }

    /// The first value inside it that has this key.
    pub fn field(self, key: &str) -> Option<TreeNode<'a>> {
        self.children().find(|child| child.key() == key)
    }

    /// The texts of an array that holds nothing but scalars.
    pub fn texts(self) -> Option<impl Iterator<Item = &'a str>> {
        let is_flat = self.children().all(|child| child.text().is_some());
        let texts = self.children().filter_map(TreeNode::text);
        (self.kind() == NodeKind::Array && is_flat).then_some(texts)
    }
}
