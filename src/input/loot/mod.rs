//! Loot tables, which roll on each other. Each is read by writing the rule that plays it.

mod minecraft;
mod sheet;

use itertools::Itertools;

use super::decode::Capacity;
use super::records::tree::{Tree, TreeNotation};
use super::records::{Content, FileContext};
use super::{Passage, foreign};
use crate::base::error::{Error, Result, error};
use crate::base::{limits, quoting, text};

/// What the user has said about a file of loot tables.
pub struct LootRequest<'a> {
    /// The table that a round rolls on, in place of every one that no other names.
    pub table: Option<&'a str>,
    /// Whether each row's chance is tried on its own.
    pub is_independent: bool,
    /// The names of conditions, and whether each holds.
    pub assumptions: &'a [(&'a str, bool)],
    /// Reads another of a data pack's files with [`read_tree`].
    pub open: &'a dyn Fn(&str) -> Result<LootFile>,
}

/// A loot table in JSON.
pub struct LootFile(Tree);

/// The text of the rule, with its braces.
pub fn read(content: Content, file: FileContext, request: &LootRequest) -> Result<String> {
    let mut rule = RuleText::default();
    rule.block("", |rule| match &content {
        Content::Text(text) if foreign::is_minecraft_table(text.start()) => {
            if request.table.is_some() || request.is_independent {
                return Err(error!(
                    "`--table` and `--independent` are for a table with columns"
                ));
            }
            minecraft::write(
                rule,
                &read_tree(content, file)?,
                file.name.unwrap_or_default(),
                request,
            )
        }
        _ => sheet::write(rule, content, file, request),
    })?;
    if !rule.gives_anything {
        return Err(error!("nothing can drop from this table"));
    }
    Ok(rule.text.trim().to_owned())
}

pub fn read_tree(content: Content, file: FileContext) -> Result<LootFile> {
    let Content::Text(text) = content else {
        return Err(error!("this is a workbook, not JSON"));
    };
    let text = text.whole(Capacity::ITEMS, file)?;
    TreeNotation::Json
        .parse(Passage::whole(&text), file.host)
        .map(LootFile)
}

/// A rule as it is written, a line at a time.
#[derive(Default)]
struct RuleText {
    text: String,
    depth: usize,
    variables: usize,
    gives_anything: bool,
}

/// One of the things that a roll may come to.
struct Outcome<T> {
    name: String,
    /// An expression.
    weight: String,
    entry: T,
}

impl RuleText {
    fn line(&mut self, line: &str) -> Result<()> {
        self.text.extend([&"  ".repeat(self.depth), line, "\n"]);
        // A table is written out wherever it is rolled on.
        if self.text.len() > limits::EXPRESSION_BYTES {
            let subject = "the rule for these tables";
            return Err(limits::exceeded_bytes(subject, limits::EXPRESSION_BYTES));
        }
        Ok(())
    }

    /// Writes `HEAD { ... }`, on one line if it holds one statement with no block, and not at all
    /// if it holds none.
    fn block(&mut self, head: &str, inside: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        check_depth(self.depth, limits::NESTING - 2)?;
        let start = self.text.len();
        self.line(&format!("{head} {{"))?;
        let inside_start = self.text.len();
        self.depth += 1;
        inside(self)?;
        self.depth -= 1;

        let written = self.text[inside_start..].trim().to_owned();
        if written.contains('\n') || self.depth == 0 {
            return self.line("}");
        }
        self.text.truncate(start);
        if written.is_empty() {
            Ok(())
        } else {
            self.line(&format!("{head} {{ {written} }}"))
        }
    }

    /// `times` is an expression.
    fn repeat(&mut self, times: &str, inside: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        match times {
            "1" => inside(self),
            _ => self.block(&format!("repeat {times}"), inside),
        }
    }

    fn give(&mut self, item: &str) -> Result<()> {
        self.gives_anything = true;
        self.line(&format!("give {}", quoting::quoted(item)))
    }

    /// Gives an expression a variable, so that it is worked out once, and gives how to read that.
    fn bind(&mut self, stem: &str, expression: &str) -> Result<String> {
        self.variables += 1;
        let variable = format!("{stem}{}", self.variables);
        self.line(&format!("let {variable} = {expression}"))?;
        Ok(format!("${variable}"))
    }

    /// Picks one outcome by weight, and has `write` write what comes of each.
    fn pick<T>(
        &mut self,
        mut outcomes: Vec<Outcome<T>>,
        mut write: impl FnMut(&mut Self, T) -> Result<()>,
    ) -> Result<()> {
        if outcomes.len() <= 1 {
            return outcomes
                .pop()
                .map_or(Ok(()), |only| write(self, only.entry));
        }

        // An item may have several rows, so each label starts with the row's number.
        let label = |(number, outcome): (usize, &Outcome<T>)| {
            quoting::quoted(&format!("{number} {}", outcome.name))
        };
        let labels: Vec<String> = (1..).zip(&outcomes).map(label).collect();
        let weight = |(label, it): (_, &Outcome<T>)| format!("{label}={}", it.weight);
        let weights = labels.iter().zip(&outcomes).map(weight).join(", ");
        let picked = self.bind("row", &format!("pick({weights})"))?;
        for (label, outcome) in labels.iter().zip(outcomes) {
            self.block(&format!("if {picked} == {label}"), |rule| {
                write(rule, outcome.entry)
            })?;
        }
        Ok(())
    }
}

fn rolls_on_itself(table: &str) -> Error {
    error!("the table `{}` rolls on itself", text::excerpt(table))
}

fn check_depth(depth: usize, limit: usize) -> Result<()> {
    limits::check("this table", depth, limit, "levels of nesting")
}
