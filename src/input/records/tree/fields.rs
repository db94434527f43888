//! Records as rows: a column for each field, with `drop.weight` for a field inside another.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::nodes::{NodeKind, TreeNode};
use crate::base::limits;
use crate::input::records::{Cell, CellKind, LIST_SEPARATOR};

#[derive(Default)]
pub struct Fields {
    keys: IndexSet<String, FxBuildHasher>,
    /// The cells of the last record.
    cells: Vec<(String, CellKind)>,
    path: String,
}

impl Fields {
    /// The fields that any of these records has.
    pub fn of<'a>(records: impl Iterator<Item = TreeNode<'a>>) -> Fields {
        let mut fields = Fields::default();
        for record in records.filter(|record| record.kind() == NodeKind::Object) {
            let mut add = |key: &str, _: TreeNode, _| fields.add(key);
            each_leaf(record, &mut String::new(), false, &mut add);
        }
        fields
    }

    /// Adds a column, within the limit.
    pub fn add(&mut self, key: &str) {
        if self.keys.len() < limits::JSON_KEYS && !self.keys.contains(key) {
            self.keys.insert(key.to_owned());
        }
    }

    pub fn keys(&self) -> impl ExactSizeIterator<Item = &str> {
        self.keys.iter().map(String::as_str)
    }

    /// The cells of a record. `inherited` are the keys and texts of the records round it.
    pub fn cells(
        &mut self,
        record: TreeNode,
        inherited: &[(String, String)],
    ) -> impl Iterator<Item = Cell<'_>> {
        let Fields { keys, cells, path } = self;
        cells.resize_with(keys.len(), Default::default);
        for (key, (text, kind)) in keys.iter().zip(cells.iter_mut()) {
            text.clear();
            *kind = CellKind::Null;
            if let Some((_, outer)) = inherited.iter().rfind(|(outer, _)| outer == key) {
                text.push_str(outer);
            }
        }

        each_leaf(record, path, false, &mut |key, leaf, is_in_list| {
            if leaf.kind() == NodeKind::Array {
                // An empty list is also an empty list of each field that its records would have.
                for (inner, (_, kind)) in keys.iter().zip(cells.iter_mut()) {
                    let rest = inner.strip_prefix(key);
                    if rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.')) {
                        *kind = CellKind::List;
                    }
                }
            } else if let Some(column) = keys.get_index_of(key) {
                let (text, kind) = &mut cells[column];
                match kind {
                    CellKind::List if !text.is_empty() => text.push(LIST_SEPARATOR),
                    _ => text.clear(),
                }
                text.push_str(leaf.cell().text);
                *kind = if is_in_list {
                    CellKind::List
                } else {
                    leaf.cell().kind
                };
            }
        });
        cells.iter().map(|(text, kind)| kind.of(text))
    }
}

/// Gives `visit` each scalar and each empty list, with its keys and whether it is in a list.
fn each_leaf(
    value: TreeNode,
    path: &mut String,
    is_in_list: bool,
    visit: &mut impl FnMut(&str, TreeNode, bool),
) {
    if value.kind() != NodeKind::Object && value.children().next().is_none() {
        return visit(path, value, is_in_list);
    }
    let length = path.len();
    let is_in_list = is_in_list || value.kind() == NodeKind::Array;
    for child in value.children() {
        if value.kind() == NodeKind::Object && length > 0 {
            path.push('.');
        }
        path.push_str(child.key());
        each_leaf(child, path, is_in_list, visit);
        path.truncate(length);
    }
}
