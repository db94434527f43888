//! Going through the words, expressions and commands of some statements, without running them.

use crate::base::error::Result;
use crate::base::watch::Watch;
use crate::language::syntax::{
    Branch, Complement, Condition, ConditionKind, Expression, Invocation, LoneWord, Reference,
    Statement, StatementKind, Statements, ValueSource, Word,
};

/// Any part of a script.
#[derive(Clone, Copy)]
pub enum Subtree<'a> {
    Block(&'a Statements),
    Statement(&'a Statement),
}

#[derive(Clone, Copy)]
pub enum Leaf<'a> {
    LoneWord(&'a LoneWord),
    Expression(&'a Expression),
    /// It comes before the leaves of any block of statements that it has.
    Invocation(&'a Invocation, ResultUse),
    /// An `assert`, which comes before the leaves of its condition.
    Assertion,
}

/// What a command's result is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ResultUse {
    /// The command is a statement of its own.
    Showing,
    Holding,
    Testing,
}

type LeafTest<'t> = dyn FnMut(Leaf) -> Result<bool> + 't;

impl Subtree<'_> {
    /// Whether any leaf passes a test. They are tried in order, until one does.
    pub fn any(self, watch: &dyn Watch, test: &mut LeafTest) -> Result<bool> {
        LeafFinder { watch, test }.subtree(self)
    }

    pub fn each(self, watch: &dyn Watch, mut visit: impl FnMut(Leaf) -> Result<()>) -> Result<()> {
        self.any(watch, &mut |leaf| visit(leaf).map(|()| false))
            .map(drop)
    }
}

struct LeafFinder<'w, 't> {
    watch: &'w dyn Watch,
    test: &'w mut LeafTest<'t>,
}

impl LeafFinder<'_, '_> {
    fn subtree(&mut self, subtree: Subtree) -> Result<bool> {
        match subtree {
            Subtree::Block(block) => self.block(block),
            Subtree::Statement(statement) => self.statement(statement),
        }
    }

    fn block(&mut self, block: &Statements) -> Result<bool> {
        block.any(self.watch, |statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &Statement) -> Result<bool> {
        Ok(match &statement.kind {
            StatementKind::Comment => false,
            StatementKind::Invoke(invocation) => self.invocation(invocation, ResultUse::Showing)?,
            StatementKind::Let { indices, value, .. } => {
                self.leaves(indices.iter().map(Leaf::Expression))?
                    || self.value(value, ResultUse::Holding)?
            }
            StatementKind::Assert(condition) => {
                (self.test)(Leaf::Assertion)? || self.condition(condition)?
            }
            StatementKind::If {
                first,
                others,
                otherwise,
            } => {
                self.branch(first)?
                    || others.any(self.watch, |branch| self.branch(branch))?
                    || self.block(otherwise)?
            }
            StatementKind::For { values, body, .. } => {
                self.leaves(values.words.iter().map(Leaf::LoneWord))? || self.block(body)?
            }
            StatementKind::Repeat { count, body } => {
                self.value(count, ResultUse::Holding)? || self.block(body)?
            }
            StatementKind::While(branch) => self.branch(branch)?,
        })
    }

    fn branch(&mut self, branch: &Branch) -> Result<bool> {
        Ok(self.condition(&branch.condition)? || self.block(&branch.body)?)
    }

    fn condition(&mut self, condition: &Condition) -> Result<bool> {
        match &condition.kind {
            ConditionKind::Is(source) => self.value(source, ResultUse::Testing),
            ConditionKind::Compare(left, _, right) => {
                self.leaves([left, right].map(Leaf::LoneWord))
            }
        }
    }

    fn value(&mut self, source: &ValueSource, result_use: ResultUse) -> Result<bool> {
        match source {
            ValueSource::Command(invocation) => self.invocation(invocation, result_use),
            ValueSource::Expression(expression) => (self.test)(Leaf::Expression(expression)),
            ValueSource::Word(lone) => (self.test)(Leaf::LoneWord(lone)),
        }
    }

    fn invocation(&mut self, invocation: &Invocation, result_use: ResultUse) -> Result<bool> {
        if (self.test)(Leaf::Invocation(invocation, result_use))? {
            return Ok(true);
        }
        match invocation.complement.as_deref() {
            Some(Complement::Search { body, .. }) => self.block(body),
            _ => Ok(false),
        }
    }

    fn leaves<'l>(&mut self, leaves: impl IntoIterator<Item = Leaf<'l>>) -> Result<bool> {
        for leaf in leaves {
            if (self.test)(leaf)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

impl<'a> Leaf<'a> {
    fn words(self) -> &'a [Word] {
        match self {
            Leaf::LoneWord(lone) => std::slice::from_ref(&lone.word),
            Leaf::Invocation(invocation, _) => &invocation.words,
            Leaf::Expression(_) | Leaf::Assertion => &[],
        }
    }

    /// The expressions that the script itself works out. A question's and a rule's have functions
    /// of their own, and a lone word may be only text.
    pub fn expressions(self) -> impl Iterator<Item = &'a Expression> {
        let own = match self {
            Leaf::Expression(expression) => Some(expression),
            Leaf::Invocation(invocation, _) => match invocation.complement.as_deref() {
                Some(Complement::Expression(expression)) => Some(expression),
                _ => None,
            },
            Leaf::LoneWord(_) | Leaf::Assertion => None,
        };
        self.words().iter().flat_map(Word::expressions).chain(own)
    }

    /// Calls `visit` on each reference in it. One that has two readings comes twice.
    pub fn each_reference(self, visit: &mut dyn FnMut(&'a Reference)) {
        for word in self.words() {
            word.each_reference(visit);
        }

        let expressions = match self {
            Leaf::Expression(expression) => vec![expression],
            Leaf::Invocation(invocation, _) => match invocation.complement.as_deref() {
                Some(Complement::Expression(expression)) => vec![expression],
                Some(Complement::Question(Ok(question))) => question.expressions().collect(),
                Some(Complement::Rule(rule)) => rule.expressions(),
                _ => Vec::new(),
            },
            Leaf::LoneWord(_) | Leaf::Assertion => Vec::new(),
        };
        for expression in expressions {
            expression.each_reference(visit);
        }
    }

    pub fn any_reference(self, test: impl Fn(&Reference) -> bool) -> bool {
        let mut found = false;
        self.each_reference(&mut |reference| found |= test(reference));
        found
    }
}
