//! The loot tables of Minecraft's Java edition, with no luck and no enchantments.

use std::path::Path;

use itertools::Itertools;

use super::{LootFile, LootRequest, Outcome, RuleText, check_depth, rolls_on_itself};
use crate::base::error::{Error, OnLine, Result, error};
use crate::base::{limits, quoting, text};
use crate::input::lines::is_among;
use crate::input::records::CellKind;
use crate::input::records::tree::{NodeKind, TreeNode};

/// The functions that change neither an item nor its count, for a player with no enchantments and
/// where nothing has exploded.
const HARMLESS: &str = "copy_components copy_custom_data copy_name copy_nbt copy_state \
    enchanted_count_increase explosion_decay fill_player_head looting_enchant modify_contents \
    set_attributes set_banner_pattern set_book_cover set_components set_contents set_custom_data \
    set_custom_model_data set_damage set_data set_firework_explosion set_fireworks set_instrument \
    set_loot_table set_lore set_name set_nbt set_ominous_bottle_amplifier set_potion \
    set_stew_effect set_writable_book_pages set_written_book_pages toggle_tooltips";
/// The functions that are harmless too, but make an enchanted book of a book.
const ENCHANTING: &str = "enchant_randomly enchant_with_levels set_enchantments";

pub fn write(
    rule: &mut RuleText,
    file: &LootFile,
    path: &str,
    request: &LootRequest,
) -> Result<()> {
    let writer = Writer {
        path,
        request,
        outer_tables: &[],
    };
    writer.file(rule, file, &[])
}

#[derive(Clone, Copy)]
struct Writer<'a> {
    path: &'a str,
    request: &'a LootRequest<'a>,
    /// The ids of the tables whose rolls have led to this file.
    outer_tables: &'a [&'a str],
}

/// A list of conditions, as far as it is known before a roll.
enum Condition {
    Known(bool),
    Expression(String),
}

impl Condition {
    /// All of them if `decisive` is false, and any of them if it is true.
    fn joined(conditions: Vec<Condition>, decisive: bool) -> Condition {
        let mut expressions = Vec::new();
        for condition in conditions {
            match condition {
                Condition::Known(truth) if truth == decisive => return condition,
                Condition::Known(_) => {}
                Condition::Expression(expression) => expressions.push(expression),
            }
        }
        match expressions.len() {
            0 => Condition::Known(!decisive),
            1 => Condition::Expression(expressions.remove(0)),
            _ => Condition::Expression(format!(
                "({})",
                expressions.join(if decisive { " or " } else { " and " })
            )),
        }
    }

    fn guard(
        &self,
        rule: &mut RuleText,
        inside: impl FnOnce(&mut RuleText) -> Result<()>,
    ) -> Result<()> {
        match self {
            Condition::Known(true) => inside(rule),
            Condition::Known(false) => Ok(()),
            Condition::Expression(expression) => rule.block(&format!("if {expression}"), inside),
        }
    }
}

/// What a function does to a stack.
#[derive(Clone)]
enum Change {
    Count {
        when: Option<String>,
        adds: bool,
        count: String,
    },
    /// One item becomes another.
    Item(&'static str, &'static str),
}

fn list<'a>(value: TreeNode<'a>, key: &str) -> impl Iterator<Item = TreeNode<'a>> + use<'a> {
    value.field(key).into_iter().flat_map(TreeNode::children)
}

/// The text of a field, without `minecraft:`.
fn id<'a>(value: TreeNode<'a>, key: &str) -> &'a str {
    let id = value.field(key).map_or("", |field| field.cell().text);
    id.strip_prefix("minecraft:").unwrap_or(id)
}

impl Writer<'_> {
    fn file(self, rule: &mut RuleText, file: &LootFile, outer: &[Change]) -> Result<()> {
        file.0
            .roots()
            .try_for_each(|table| self.table(rule, table, outer))
    }

    /// `outer` is what happens to each stack once it has left the table.
    fn table(self, rule: &mut RuleText, table: TreeNode, outer: &[Change]) -> Result<()> {
        check_keys(table, "type pools functions random_sequence")?;
        let of_table = self.changes(table, outer)?;
        for pool in list(table, "pools") {
            check_keys(pool, "name rolls bonus_rolls entries conditions functions")?;
            self.conditions(pool)?.guard(rule, |rule| {
                let changes = self.changes(pool, &of_table)?;
                let rolls = at_least_zero(number(required(pool, "rolls")?)?);
                rule.repeat(&rolls, |rule| self.roll(rule, pool, &changes))
            })?;
        }
        Ok(())
    }

    /// An entry whose condition fails is left out before the weights are added up.
    fn roll(self, rule: &mut RuleText, pool: TreeNode, changes: &[Change]) -> Result<()> {
        let mut outcomes = Vec::new();
        for entry in list(pool, "entries") {
            self.gather(rule, entry, Vec::new(), &mut outcomes)?;
        }

        let may_be_empty = outcomes
            .iter()
            .all(|outcome| outcome.weight.starts_with('$'));
        let weights = outcomes.iter().map(|outcome| &outcome.weight).join(" + ");
        let has_entry = if may_be_empty && !outcomes.is_empty() {
            Condition::Expression(format!("{weights} > 0"))
        } else {
            Condition::Known(true)
        };
        has_entry.guard(rule, |rule| {
            rule.pick(outcomes, |rule, entry| self.drops(rule, entry, changes))
        })
    }

    /// Adds the entries that an entry may put forward, once the expressions in `terms` all hold.
    /// Gives the condition on which it counts as having succeeded.
    fn gather<'t>(
        self,
        rule: &mut RuleText,
        entry: TreeNode<'t>,
        mut terms: Vec<String>,
        outcomes: &mut Vec<Outcome<TreeNode<'t>>>,
    ) -> Result<Condition> {
        check_keys(
            entry,
            "type name value weight quality children conditions functions expand",
        )?;
        let passes = match self.conditions(entry)? {
            Condition::Known(false) => return Ok(Condition::Known(false)),
            Condition::Known(true) => None,
            Condition::Expression(expression) => Some(rule.bind("passes", &expression)?),
        };
        terms.extend(passes.clone());
        let mut success = Vec::from_iter(passes.map(Condition::Expression));

        let children = list(entry, "children").collect_vec();
        match (id(entry, "type"), &children[..]) {
            ("alternatives", _) | ("group", [_]) => {
                let mut tried = Vec::new();
                for &child in &children {
                    let succeeds = self.gather(rule, child, terms.clone(), outcomes)?;
                    let is_last = matches!(succeeds, Condition::Known(true));
                    if let Condition::Expression(expression) = &succeeds {
                        terms.push(format!("not {expression}"));
                    }
                    tried.push(succeeds);
                    if is_last {
                        break;
                    }
                }
                success.push(Condition::joined(tried, true));
            }
            ("group", _) => {
                for &child in &children {
                    self.gather(rule, child, terms.clone(), outcomes)?;
                }
            }
            (kind @ ("item" | "empty" | "loot_table"), _) => {
                let weight = entry.field("weight").map_or(Ok(1), whole)?;
                let weight = match terms.join(" and ") {
                    _ if weight <= 0 => return Ok(Condition::joined(success, false)),
                    always if always.is_empty() => weight.to_string(),
                    condition => rule.bind("weight", &format!("if({condition}, {weight}, 0)"))?,
                };
                let names = [id(entry, "name"), id(entry, "value")];
                let name = names.into_iter().find(|it| !it.is_empty());
                let name = name.unwrap_or(kind).to_owned();
                outcomes.push(Outcome {
                    name,
                    weight,
                    entry,
                });
            }
            (kind, _) => return Err(unknown(entry, "entry", kind)),
        }
        Ok(Condition::joined(success, false))
    }

    fn drops(self, rule: &mut RuleText, entry: TreeNode, outer: &[Change]) -> Result<()> {
        let changes = self.changes(entry, outer)?;
        match id(entry, "type") {
            "item" => {
                required(entry, "name")?;
                stack(rule, id(entry, "name"), &changes)
            }
            "loot_table" => match entry
                .field("name")
                .map_or_else(|| required(entry, "value"), Ok)?
            {
                inline if inline.kind() == NodeKind::Object => self.table(rule, inline, &changes),
                named => self.named_table(rule, named, &changes),
            },
            _ => Ok(()),
        }
    }

    fn named_table(self, rule: &mut RuleText, name: TreeNode, changes: &[Change]) -> Result<()> {
        let id = name.cell().text;
        let path = self.path_of(id).on_line(name.line())?;
        let file = (self.request.open)(&path);
        let file = file.on_line(name.line())?;
        let writer = Writer {
            path: &path,
            request: self.request,
            outer_tables: &[self.outer_tables, &[id]].concat(),
        };
        let written = writer.file(rule, &file, changes);
        written.map_err(|error| error.in_file(&path))
    }

    /// A data pack has `pack:chests/tomb` in `data/pack/loot_table/chests/tomb.json`.
    fn path_of(self, id: &str) -> Result<String> {
        if self.outer_tables.contains(&id) {
            return Err(rolls_on_itself(id));
        }
        check_depth(self.outer_tables.len(), limits::NESTING)?;

        let shown = text::excerpt(id);
        let holds_tables = |it: &&Path| it.ends_with("loot_table") || it.ends_with("loot_tables");
        let folder = Path::new(self.path).ancestors().find(holds_tables);
        let Some((data, folder)) =
            folder.and_then(|it| Some((it.parent()?.parent()?, it.file_name()?)))
        else {
            return Err(error!("the table `{shown}` is in another file").help(
                "name this file by a path with its data pack's folders in it, as in \
                 @data/minecraft/loot_table/chests/tomb.json",
            ));
        };
        let (namespace, file) = id.split_once(':').unwrap_or(("minecraft", id));
        let is_in_id = |c: char| c.is_ascii_alphanumeric() || "_-.".contains(c);
        let is_step = |step: &str| !step.trim_matches('.').is_empty() && step.chars().all(is_in_id);
        if !is_step(namespace) || !file.split('/').all(is_step) {
            return Err(error!("`{shown}` is not the id of a table"));
        }

        let path = data
            .join(namespace)
            .join(folder)
            .join(format!("{file}.json"));
        Ok(path.to_string_lossy().into_owned())
    }

    /// What the functions of an entry, a pool or a table do, and then what `outer` ones do.
    fn changes(self, owner: TreeNode, outer: &[Change]) -> Result<Vec<Change>> {
        let mut changes = Vec::new();
        for function in list(owner, "functions") {
            let name = id(function, "function");
            let is_plain_bonus =
                name == "apply_bonus" && id(function, "formula") != "binomial_with_bonus_count";
            if is_among(HARMLESS, name) || is_plain_bonus {
                continue;
            }
            let when = match self.conditions(function)? {
                Condition::Known(false) => continue,
                Condition::Known(true) => None,
                Condition::Expression(expression) => Some(expression),
            };
            changes.push(match (name, when) {
                ("set_count", when) => Change::Count {
                    when,
                    adds: id(function, "add") == "true",
                    count: number(required(function, "count")?)?,
                },
                ("exploration_map", None) => Change::Item("map", "filled_map"),
                (_, None) if is_among(ENCHANTING, name) => Change::Item("book", "enchanted_book"),
                _ if is_among(ENCHANTING, name)
                    && !matches!(id(owner, "name"), "" | "book")
                    && id(owner, "type") == "item" =>
                {
                    continue;
                }
                _ => return Err(unknown(function, "function", name)),
            });
        }
        Ok([&changes, outer].concat())
    }

    fn conditions(self, owner: TreeNode) -> Result<Condition> {
        self.terms(list(owner, "conditions"), false)
    }

    fn terms<'t>(
        self,
        terms: impl Iterator<Item = TreeNode<'t>>,
        decisive: bool,
    ) -> Result<Condition> {
        let terms = terms.map(|term| self.condition(term));
        Ok(Condition::joined(terms.try_collect()?, decisive))
    }

    fn condition(self, condition: TreeNode) -> Result<Condition> {
        let chance_at = |key| Ok(Condition::Expression(chance(required(condition, key)?)?));
        let name = id(condition, "condition");
        let assumed = self
            .request
            .assumptions
            .iter()
            .find(|(assumed, _)| *assumed == name);
        match (name, assumed) {
            (_, Some(&(_, truth))) => Ok(Condition::Known(truth)),
            ("random_chance" | "random_chance_with_looting", _) => chance_at("chance"),
            ("random_chance_with_enchanted_bonus", _) => chance_at("unenchanted_chance"),
            ("all_of", _) => self.terms(list(condition, "terms"), false),
            ("any_of" | "alternative", _) => self.terms(list(condition, "terms"), true),
            ("inverted", _) => Ok(match self.condition(required(condition, "term")?)? {
                Condition::Known(truth) => Condition::Known(!truth),
                Condition::Expression(expression) => {
                    Condition::Expression(format!("(not {expression})"))
                }
            }),
            _ => {
                let error = error!(
                    "the condition `{}` depends on the game",
                    text::excerpt(name)
                );
                let option = |truth| format!("--assume {}={truth}", quoting::word(name));
                Err(error
                    .adding(option(true))
                    .adding(option(false))
                    .on_line(condition.line()))
            }
        }
    }
}

fn chance(chance: TreeNode) -> Result<String> {
    let constant = chance.field("value").unwrap_or(chance).cell();
    match constant.text.parse::<f64>() {
        Ok(value) if constant.kind == CellKind::Number => {
            Ok(format!("chance({})", value.clamp(0.0, 1.0)))
        }
        _ => Err(unknown(chance, "chance", id(chance, "type"))),
    }
}

/// The expression for a whole number that may be random.
fn number(number: TreeNode) -> Result<String> {
    let whole_at = |key| whole(required(number, key)?);
    match id(number, "type") {
        _ if number.kind() == NodeKind::Scalar => Ok(whole(number)?.to_string()),
        "constant" => Ok(whole_at("value")?.to_string()),
        "uniform" | "" => {
            let least = whole_at("min")?;
            Ok(format!("pick({least}..{})", whole_at("max")?.max(least)))
        }
        "binomial" => {
            let chance = chance(required(number, "p")?)?;
            Ok(format!(
                "sum(dice({}, if({chance}, 1, 0)))",
                whole_at("n")?.max(0)
            ))
        }
        kind => Err(unknown(number, "number", kind)),
    }
}

fn whole(number: TreeNode) -> Result<i32> {
    let value = number.cell().text.parse::<f64>().ok();
    let whole = value.filter(|&value| f64::from(value as i32) == value);
    let error = || error!("`{}` must be a whole number here", number.key());
    whole
        .map(|value| value as i32)
        .ok_or_else(|| error().on_line(number.line()))
}

fn required<'t>(owner: TreeNode<'t>, key: &str) -> Result<TreeNode<'t>> {
    owner
        .field(key)
        .ok_or_else(|| error!("`{key}` is missing here").on_line(owner.line()))
}

/// A key from another edition or a later version might change the drops.
fn check_keys(owner: TreeNode, known: &str) -> Result<()> {
    let is_unknown =
        |field: &TreeNode| !is_among(known, field.key()) && !field.key().starts_with('_');
    match owner.children().find(is_unknown) {
        Some(field) => Err(unknown(field, "key", field.key())),
        None => Ok(()),
    }
}

fn unknown(value: TreeNode, what: &str, name: &str) -> Error {
    let name = text::excerpt(name);
    error!("the {what} `{name}` is not one that tetro models").on_line(value.line())
}

fn at_least_zero(number: String) -> String {
    if number.contains('-') {
        format!("max(0, {number})")
    } else {
        number
    }
}

/// Writes the giving of one stack.
fn stack(rule: &mut RuleText, mut item: &str, changes: &[Change]) -> Result<()> {
    let mut count = "1".to_owned();
    for change in changes {
        match change {
            Change::Item(old, new) if item == *old => item = new,
            Change::Item(..) => {}
            Change::Count {
                when,
                adds,
                count: number,
            } => {
                if when.is_some() && count.contains('(') {
                    count = rule.bind("count", &count)?;
                }
                let changed = at_least_zero(if *adds {
                    format!("{count} + {number}")
                } else {
                    number.clone()
                });
                count = match when {
                    Some(condition) => format!("if({condition}, {changed}, {count})"),
                    None => changed,
                };
            }
        }
    }
    rule.repeat(&count, |rule| rule.give(item))
}
