//! `randomizer`.

use super::loot;
use crate::base::error::{Result, error};
use crate::base::number::parse;
use crate::base::source::Source;
use crate::base::{limits, quoting, text};
use crate::commands::framework::document;
use crate::commands::framework::option::{ANYWAY, Choice, Flag, WholeOption, WordOption};
use crate::commands::framework::{Arg, Call, Command, Handler, OptionSpec, Param, WordKind};
use crate::language::rule;
use crate::language::syntax::{Block, parse_rule};
use crate::language::{Column, Form, Table};
use crate::output::report::{Part, Report};
use crate::randomizer::program::WrittenRule;
use crate::randomizer::{Bags, History, Picks, Pity, Randomizer, Rule, catalog};
use crate::weights::Weights;

/// `help rules`. The lines that are indented run as one script.
pub const RULES_GUIDE: &str = "\
A rule is a randomizer written out. Its block runs again and again, and each run
is a round. It works wherever a built-in randomizer does.

  randomizer pity {
    remember misses = 0                # lasts from round to round
    if chance(5% + 10% * $misses) { let misses = 0; give rare } else {
      let misses = $misses + 1; give common
    }
  }
  wait rare --set misses=3             # start from other remembered values
  deal pity 3 --explain                # watch it run, line by line

give X             deal a name, a number, or each entry of a list, and go on
remember x = V     x starts a game as V; other variables last one round
let if else for repeat while           as in a script; commands are not allowed
chance(p) roll(n)  true with chance p; a whole number from 1 to n
pick(list)         one entry, evenly; or by weight: pick(gold=9, gem=1)
shuffle(list)      a new order; sample(list, k) draws k of it
draw(R)            the next item of the rule's own game of randomizer R

A round that gives no item deals `nothing`. `--rounds` counts rounds, not items.";

const COPIES: WholeOption = WholeOption::new(
    "copies",
    "K",
    1..=limits::BAG_PIECES,
    "bag: K of everything in the pool",
);
const EXTRA: WholeOption = WholeOption::new(
    "extra",
    "E",
    0..=limits::BAG_PIECES,
    "bag: E more pieces a bag, each rolled from the pool",
);
const NO_REPEAT: Flag = Flag::new(
    "no-repeat",
    "bag: start each bag with an item unlike the last one dealt",
);
const LENGTH: WholeOption = WholeOption::new(
    "length",
    "H",
    0..=limits::HISTORY,
    "history: avoid the last H items dealt",
);
const TRIES: WholeOption = WholeOption::new(
    "tries",
    "T",
    1..=limits::HISTORY,
    "history: roll the pool up to T times; the last roll stands",
);
const PITY: WordOption = WordOption::new(
    "pity",
    "ITEM=N",
    WordKind::Item,
    "weights: after N-1 draws without ITEM, the next is ITEM",
);

const ASIDE: Flag = Flag::new(
    "aside",
    "Let a command be about it only when `--as` names it",
);

pub static RANDOMIZER: Command = Command {
    name: "randomizer",
    summary: "List the randomizers, or define one",
    params: &[
        Param::optional("NAME", WordKind::Free),
        Param::optional("FAMILY", WordKind::OneOf(Family::NAMES)),
        Param::optional("@FILE", WordKind::Free),
        Param::RULE,
    ],
    options: &[
        COPIES.spec,
        EXTRA.spec,
        NO_REPEAT.spec,
        LENGTH.spec,
        TRIES.spec,
        PITY.spec,
        ASIDE.spec,
        ANYWAY.spec,
        loot::TABLE.spec,
        loot::INDEPENDENT.spec,
        loot::ASSUME.spec,
        document::SHEET.spec,
        document::ENCODING.spec,
        document::SKIP.spec,
        document::TAKE.spec,
    ],
    details: &[
        "Give either a family or a rule. `help rules` shows how to write a rule.",
        "FAMILY is `bag`, `history` or `weights`. The new randomizer keeps its own copy of the \
         present pool or weights, and works wherever a built-in one does. A history starts empty.",
        "`loot @FILE` writes a rule from loot tables, in a spreadsheet or in Minecraft's JSON. A \
         round is one chest or one kill, and `randomizer NAME` shows the rule.",
        "Without `--as`, a command is about the randomizer that was set last, among those that \
         have its items.",
    ],
    examples: &[
        "randomizer",
        "randomizer best { give max(roll(20), roll(20)) }; odds 20",
        "randomizer smooth bag --no-repeat; odds II --anywhere --as smooth",
        "randomizer picky history --length 3 --tries 5; deal picky",
        "randomizer gacha weights --pity Line=30; drought Line --as gacha",
    ],
    handler: Handler::Reports(randomizer),
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    Bag,
    History,
    Weights,
    Loot,
}

impl Choice for Family {
    const WHAT: &'static str = "a family";
    const NAMES: &'static [&'static str] = &["bag", "history", "weights", "loot"];
    const VALUES: &'static [Family] =
        &[Family::Bag, Family::History, Family::Weights, Family::Loot];
}

impl Family {
    /// The randomizer whose items it takes.
    fn basis(self) -> Option<&'static str> {
        match self {
            Family::Bag | Family::History => Some("bag"),
            Family::Weights => Some("weights"),
            Family::Loot => None,
        }
    }

    fn options(self) -> &'static [OptionSpec] {
        match self {
            Family::Bag => &[COPIES.spec, EXTRA.spec, NO_REPEAT.spec],
            Family::History => &[LENGTH.spec, TRIES.spec],
            Family::Weights => &[PITY.spec],
            Family::Loot => &[loot::TABLE.spec, loot::INDEPENDENT.spec, loot::ASSUME.spec],
        }
    }
}

fn randomizer(call: &mut Call) -> Result<Report> {
    if call.args.len() < 3 {
        document::forbid_file_options(call)?;
    }
    let mut variables = call.variables_read();
    let defined = match (call.args, call.rule()) {
        ([name, ..], Some(_)) if !name.is_quoted() && name.text.contains('(') => {
            return Err(error!("a rule takes no parameters")
                .help("start it with `remember NAME = VALUE`, and change that with `--set NAME=VALUE`")
                .at(name.span));
        }
        ([name, family, file @ ..], None) => {
            check_name(name)?;
            let family = Family::named_by(family)?;
            if let Some(basis) = family.basis() {
                variables.extend(call.session.captures.variables(basis));
            }
            of_family(call, &name.text, family, file.first())?
        }
        ([name], Some(block)) => {
            check_name(name)?;
            of_rule(call, &name.text, block)?
        }
        ([_, family, ..], Some(_)) => {
            return Err(error!("a randomizer has a family or a rule, not both").at(family.span));
        }
        ([], Some(block)) => {
            return Err(error!("a rule needs a name")
                .help("for example: randomizer mine { give roll(6) }")
                .at(block.span));
        }
        (_, None) => return list(call),
    };

    call.session.captures.note(&defined.name, variables);
    call.session.define_randomizer(defined.clone());
    call.session.count_items(defined.names().count())?;
    if call.get(ASIDE) {
        call.session.set_aside(&defined.name);
    }

    let mut report = listing(&[defined]);
    report.confirms = true;
    Ok(report)
}

fn list(call: &Call) -> Result<Report> {
    call.forbid(
        RANDOMIZER.options,
        "defines a randomizer, which needs a name and a family: \
         randomizer NAME bag|history|weights",
    )?;

    let session = &call.session;
    let listed = match call.args.first() {
        Some(name) => vec![call.randomizer(&name.text).map_err(name.blame())?],
        None => [session.all_randomizers(), session.tabletop_randomizers()].concat(),
    };
    let mut report = listing(&listed);
    if let [
        Randomizer {
            name,
            text: Some(text),
            ..
        },
    ] = &listed[..]
    {
        let definition = format!("randomizer {} {text}", quoting::word(name));
        report = definition
            .lines()
            .fold(report, |report, line| report.line(line.to_owned()));
        report = report.field("rule", definition);
    }
    Ok(report)
}

fn listing(randomizers: &[Randomizer]) -> Report {
    let columns = ["name", "summary"].map(|key| Column::new(key, Form::Label).headed(""));
    let row = |listed: &Randomizer| vec![(*listed.name).into(), (*listed.summary).into()];
    let table = Table::new(columns, randomizers.iter().map(row));
    Report::default()
        .rows_field("randomizers", table.clone())
        .part(Part::table(table))
}

fn check_name(name: &Arg) -> Result<()> {
    let key = name.text.to_lowercase();
    let is_taken = matches!(&*key, "bag" | "weights") || catalog::find(&key).is_some();
    if is_taken || key.trim().is_empty() {
        return Err(error!("`{}` cannot name a randomizer of yours", name.text)
            .help("choose a name that no built-in one has")
            .at(name.span));
    }
    Ok(())
}

fn of_rule(call: &Call, name: &str, block: &Block) -> Result<Randomizer> {
    for family in Family::VALUES {
        call.forbid(family.options(), "belongs to a family, and not to a rule")?;
    }
    let rule = call.compile(call.source, |outside| {
        rule::compile(name, block, outside, |slip| call.doubt(slip))
    })?;
    Ok(summarized(name, rule))
}

fn summarized(name: &str, rule: WrittenRule) -> Randomizer {
    let items = rule.names().iter().map(text::excerpt);
    let summary = format!("a rule that gives {}", text::listed(items, "and"));
    Randomizer::new(name, &summary, rule)
}

fn of_family(call: &Call, name: &str, family: Family, file: Option<&Arg>) -> Result<Randomizer> {
    for (&other, other_name) in Family::VALUES.iter().zip(Family::NAMES) {
        if other != family {
            let why = format!("belongs to the family `{other_name}`");
            call.forbid(other.options(), &why)?;
        }
    }
    match (family, file) {
        (Family::Loot, _) => {
            let source = Source::new(format!("<{name}>"), &loot::rule_text(call, file)?);
            let block = parse_rule(&source).map_err(|it| it.in_source(&source))?;
            // No user wrote this rule, so what looks like a slip in it is none.
            let rule = call.compile(&source, |outside| {
                rule::compile(name, &block, outside, |_| Ok(()))
            })?;
            let randomizer = summarized(name, rule);
            Ok(Randomizer {
                text: Some(source.text.as_str().into()),
                ..randomizer
            })
        }
        (_, Some(extra)) => Err(error!("only the family `loot` takes a file").at(extra.span)),
        (Family::Bag, None) => bags(call, name),
        (Family::History, None) => history(call, name),
        (Family::Weights, None) => picks(call, name),
    }
}

fn bags(call: &Call, name: &str) -> Result<Randomizer> {
    let copies = call.get(COPIES)?.unwrap_or(1);
    let extras = call.get(EXTRA)?.unwrap_or(0);
    let mut bags = Bags::new(&call.session.pool, copies, extras)?;

    let pieces = text::counted(bags.pool.size(), "piece");
    let mut summary = format!("a shuffled bag of {pieces}");
    if extras > 0 {
        summary += &format!(" and {}", text::counted(extras, "extra"));
    }
    if call.get(NO_REPEAT) {
        bags = bags.without_repeats()?;
        summary += ", with no repeat between bags";
    }
    Ok(Randomizer::new(name, &summary, bags))
}

fn history(call: &Call, name: &str) -> Result<Randomizer> {
    let (Some(length), Some(tries)) = (call.get(LENGTH)?, call.get(TRIES)?) else {
        return Err(error!("a history needs `--length` and `--tries`")
            .help("for example: randomizer mine history --length 4 --tries 6"));
    };

    let rolls = text::counted(tries, "roll");
    let summary = format!("up to {rolls} for an item outside the last {length}");
    let history = History::new(call.session.pool.clone(), length as usize, tries as usize);
    Ok(Randomizer::new(name, &summary, history))
}

fn picks(call: &Call, name: &str) -> Result<Randomizer> {
    let weights = &call.session.weights;
    let pity = match call.get(PITY) {
        Some(word) => Some(pity(weights, &word.text).map_err(word.blame())?),
        None => None,
    };

    let items = text::counted(weights.names().count(), "item");
    let mut summary = format!("weighted picks from {items}");
    if let Some(Pity { item, misses }) = pity {
        let draws = text::grouped(misses + 1);
        summary += &format!(", with {} at least once in {draws}", &weights.names()[item]);
    }
    let picks = Picks::new(weights.clone(), pity);
    Ok(Randomizer::new(name, &summary, picks))
}

fn pity(weights: &Weights, written: &str) -> Result<Pity> {
    let Some((item, draws)) = written.rsplit_once('=') else {
        let error = error!("`--pity` takes an item and a count");
        return Err(error.help("for example: --pity rare=90"));
    };
    Ok(Pity {
        item: weights.names().require(item, "the table")?,
        misses: parse::whole(draws, "a pity count", 1..=limits::PITY)? as u32 - 1,
    })
}
