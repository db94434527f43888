//! What a tree diagram, a grid of outcomes or a row of tetrominoes shows, with nothing of how.

/// What an outcome is to a question.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// The event happens in it, and it fits anything that is given.
    Counts,
    /// The event does not happen in it, and nothing is given.
    Plain,
    /// The event does not happen in it, but it fits what is given.
    Given,
    /// It does not fit what is given.
    RuledOut,
}

impl Mark {
    /// What stands beside such an outcome, so that no colour is needed.
    pub fn sign(self) -> &'static str {
        match self {
            Mark::Counts => "✓",
            Mark::Given => "○",
            Mark::Plain | Mark::RuledOut => "",
        }
    }
}

#[derive(Clone)]
pub struct Tree {
    /// The heading of each stage.
    pub stages: Vec<String>,
    pub branches: Vec<Branch>,
    /// The lines of arithmetic under it.
    pub sums: Vec<String>,
}

#[derive(Clone)]
pub struct Branch {
    pub name: String,
    /// Its chance, given the branches before it.
    pub chance: String,
    pub node: Node,
}

/// What a branch leads to.
#[derive(Clone)]
pub enum Node {
    Fork(Vec<Branch>),
    Leaf(Leaf),
}

#[derive(Clone)]
pub struct Leaf {
    /// The chances on the way to it, and their product.
    pub factors: Vec<String>,
    pub chance: String,
    pub mark: Mark,
}

impl Tree {
    /// The branches of each stage, from the top down.
    pub fn levels(&self) -> Vec<Vec<&Branch>> {
        let mut levels = Vec::new();
        let mut level: Vec<&Branch> = self.branches.iter().collect();
        while !level.is_empty() {
            let next = level.iter().flat_map(|branch| branch.onward()).collect();
            levels.push(std::mem::replace(&mut level, next));
        }
        levels
    }

    /// Its leaves, stage by stage.
    pub fn leaves(&self) -> impl Iterator<Item = &Leaf> {
        let branches = self.levels().into_iter().flatten();
        branches.filter_map(|branch| match &branch.node {
            Node::Leaf(leaf) => Some(leaf),
            Node::Fork(_) => None,
        })
    }
}

impl Branch {
    /// The branches that come after it.
    pub fn onward(&self) -> &[Branch] {
        match &self.node {
            Node::Fork(branches) => branches,
            Node::Leaf(_) => &[],
        }
    }
}

impl Leaf {
    /// `3/5 × 1/2 =`, or nothing if there is only one factor.
    pub fn product(&self) -> String {
        match &self.factors[..] {
            [_] => String::new(),
            factors => format!("{} =", factors.join(" × ")),
        }
    }
}

/// The outcomes of two stages.
#[derive(Clone)]
pub struct Grid {
    /// The headings of the first stage and of the second.
    pub down: String,
    pub across: String,
    pub columns: Vec<String>,
    /// Each row's name and cells. An outcome that cannot happen has none.
    pub rows: Vec<(String, Vec<Option<Cell>>)>,
    /// The lines of arithmetic under it.
    pub sums: Vec<String>,
}

#[derive(Clone)]
pub struct Cell {
    pub quantity: Option<String>,
    /// It is left out if all the cells are equally likely.
    pub chance: Option<String>,
    pub mark: Mark,
}

/// The squares of a tetromino as it enters the field, each as a column from 0 to 3 and a row of 0
/// or 1. `letter` is a capital.
pub fn squares(letter: char) -> [(usize, usize); 4] {
    match letter {
        'I' => [(0, 1), (1, 1), (2, 1), (3, 1)],
        'O' => [(0, 0), (1, 0), (0, 1), (1, 1)],
        'T' => [(1, 0), (0, 1), (1, 1), (2, 1)],
        'S' => [(1, 0), (2, 0), (0, 1), (1, 1)],
        'Z' => [(0, 0), (1, 0), (1, 1), (2, 1)],
        'J' => [(0, 0), (0, 1), (1, 1), (2, 1)],
        _ => [(2, 0), (0, 1), (1, 1), (2, 1)],
    }
}
