//! Finding the values that a rule can give.
//!
//! The bounds on its outputs are candidates. A few games mostly show that all of them come. Failing
//! that, they are narrowed to what the rule could give if its draws were free. Then every position
//! is visited, and only if those are too many do the candidates stand unproved.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::analysis::{Analysis, Bounds};
use super::code::{Constant, Instruction, Operand, Program};
use super::explore::{Explorer, Numbering, Position, Stop};
use super::machine::{Machine, Run};
use super::texts::Texts;
use crate::arithmetic::{Datum, Lexicon, RandomOperation, Real};
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::limits;
use crate::base::names::{Item, Names};
use crate::base::random::{FIXED_SEED, Generator};
use crate::base::work::{Work, unless_too_large};
use crate::randomizer::too_large;

const TRIAL_GAMES: usize = 4;
const TRIAL_OUTPUTS: usize = 64;
/// The work of one trial game, of narrowing the candidates, and of visiting every position.
const TRIAL_WORK: u64 = 200_000;
const NARROWING_WORK: u64 = 10_000_000;
const SEARCH_WORK: u64 = 70_000_000;
/// The work of looking for a fault in instructions that a model would leave out.
pub const FAULT_SEARCH_WORK: u64 = 200_000;

/// The values that the program can give. A fault is an error here only if no round escapes one.
fn possible_outputs(
    program: &Program,
    analysis: &Analysis,
    bounds: &Bounds,
    work: &Work,
) -> Result<BTreeSet<Constant>> {
    let mut survey = Survey::new(program, candidates(program, bounds));

    if program.first_decision().is_none() {
        survey.play_trial_games(work)?;
    }
    unless_too_large(survey.narrow(analysis, &work.limited(NARROWING_WORK)))?;

    let searched = unless_too_large(survey.search(analysis, &work.limited(SEARCH_WORK)))?;
    if searched.is_some() {
        return match survey.first_fault {
            Some(fault) if !survey.has_seen_a_round => Err(fault),
            _ if survey.seen.is_empty() => Err(never_gives(program)),
            _ => Ok(survey.seen),
        };
    }
    match (survey.candidates, survey.first_fault) {
        (_, Some(fault)) if survey.seen.is_empty() => Err(fault),
        (Some(candidates), _) if candidates.is_empty() => Err(never_gives(program)),
        (Some(candidates), _) => Ok(&candidates | &survey.seen),
        (None, _) => Err(unlistable(program, analysis)),
    }
}

/// Whether a few games and a short search end their rounds, and meet no fault.
fn seems_sound(program: &Program, analysis: &Analysis, work: &Work) -> Result<bool> {
    let mut survey = Survey::new(program, None);
    survey.play_trial_games(work)?;
    unless_too_large(survey.search(analysis, &work.limited(FAULT_SEARCH_WORK)))?;
    Ok(survey.has_seen_a_round && survey.first_fault.is_none())
}

/// Those of the values within the bounds that can be items, if they can be listed.
fn candidates(program: &Program, bounds: &Bounds) -> Option<BTreeSet<Constant>> {
    let mut candidates = BTreeSet::new();
    for value in bounds.listed(limits::RULE_NUMBERS)? {
        // Giving any other value is a fault, which it is for a game to report.
        let _ = each_entry(&value, &program.texts, |value| {
            candidates.insert(value.clone());
            Ok(())
        });
    }
    Some(candidates)
}

struct Survey<'a> {
    program: &'a Program,
    candidates: Option<BTreeSet<Constant>>,
    seen: BTreeSet<Constant>,
    /// Whether a round has been seen to end, or to give again and again.
    has_seen_a_round: bool,
    first_fault: Option<Error>,
}

impl<'a> Survey<'a> {
    fn new(program: &'a Program, candidates: Option<BTreeSet<Constant>>) -> Survey<'a> {
        Survey {
            program,
            candidates,
            seen: BTreeSet::new(),
            has_seen_a_round: false,
            first_fault: None,
        }
    }

    fn is_complete(&self) -> bool {
        let is_all_seen = |candidates: &BTreeSet<_>| candidates.len() == self.seen.len();
        self.has_seen_a_round && self.candidates.as_ref().is_some_and(is_all_seen)
    }

    /// Notes a fault, which ends one game and not the survey.
    fn past_faults(&mut self, result: Result<()>) -> Result<()> {
        match result {
            Err(fault) if fault.kind() == ErrorKind::Failure => {
                self.first_fault.get_or_insert(fault);
                Ok(())
            }
            other => other,
        }
    }

    fn see(&mut self, output: &Constant, machine: &Machine) -> Result<()> {
        if output.size() > limits::RULE_NUMBERS && self.candidates.is_none() {
            return Err(too_large());
        }
        let seen = each_entry(output, &self.program.texts, |value| {
            self.seen.insert(value.clone());
            Ok(())
        });
        seen.map_err(|error| machine.fault(self.program, error))
    }

    fn play_trial_games(&mut self, work: &Work) -> Result<()> {
        let mut generator = Generator::new(FIXED_SEED);
        for _ in 0..TRIAL_GAMES {
            let played = self.play(generator.fork(), &work.limited(TRIAL_WORK));
            unless_too_large(self.past_faults(played))?;
        }
        Ok(())
    }

    fn play(&mut self, generator: Generator, work: &Work) -> Result<()> {
        let mut run = Run::new(self.program, generator);
        let mut outputs = 0;
        while outputs < TRIAL_OUTPUTS && !self.is_complete() {
            match run.next_output(self.program, work)? {
                Some(output) => {
                    self.see(&output, &run.machine)?;
                    work.spend(output.size())?;
                    run.machine.pass_output(self.program);
                    outputs += 1;
                }
                None => self.has_seen_a_round |= outputs > 0,
            }
        }
        self.has_seen_a_round = true;
        Ok(())
    }

    /// Drops the candidates that the rule could not give even if its draws were free.
    fn narrow(&mut self, analysis: &Analysis, work: &Work) -> Result<()> {
        if self.is_complete() || self.program.drawn.is_empty() {
            return Ok(());
        }
        let mut free = Survey::new(self.program, self.candidates.clone());
        free.visit_all(Explorer::with_free_draws(analysis), work)?;
        self.candidates = Some(free.seen);
        Ok(())
    }

    fn search(&mut self, analysis: &Analysis, work: &Work) -> Result<()> {
        if self.is_complete() {
            return Ok(());
        }
        self.visit_all(Explorer::new(analysis)?, work)
    }

    /// Visits every position, nearest first, or as many as it takes to see every candidate.
    fn visit_all(&mut self, mut explorer: Explorer, work: &Work) -> Result<()> {
        explorer.tries_every_option = true;
        let mut positions = Numbering::default();
        let mut words = Vec::new();
        explorer.encode(&Position::start(explorer.program), &mut words, work)?;
        positions.number(&words)?;

        for number in 0..limits::RULE_POSITIONS {
            let Some(encoding) = positions.get(number).filter(|_| !self.is_complete()) else {
                break;
            };
            let position = explorer.decode(encoding)?;
            let visited = self.visit(&explorer, position, work, |next| {
                words.clear();
                explorer.reduce(next, work)?;
                explorer.encode(next, &mut words, work)?;
                positions.number(&words).map(drop)
            });
            self.past_faults(visited)?;
        }
        Ok(())
    }

    /// Notes what a position gives, and calls `reach` with each position that can follow it.
    fn visit(
        &mut self,
        explorer: &Explorer,
        mut position: Position,
        work: &Work,
        mut reach: impl FnMut(&mut Position) -> Result<()>,
    ) -> Result<()> {
        let mut go_on =
            |survey: &mut Survey, mut next: Position| match explorer.advance(&mut next, work) {
                Ok(_) => reach(&mut next),
                Err(error) => survey.past_faults(Err(error)),
            };

        match explorer.advance(&mut position, work)? {
            Stop::Branch => return explorer.branch(&position, work, |_, next| go_on(self, next)),
            Stop::Output(output) => {
                self.see(&output.value, &position.machine)?;
                work.spend(output.value.size())?;
                explorer.pass(&mut position, &output);
            }
            Stop::RoundEnd => {
                let is_of_a_round = position.machine.address > self.program.round_start;
                self.has_seen_a_round |= is_of_a_round;
                position.machine.start_round(explorer.program);
            }
        }
        go_on(self, position)
    }
}

fn never_gives(program: &Program) -> Error {
    let error = error!("this loop can never end, so the rule would give no item");
    let endless = program.loops.iter().find(|found| found.is_open_ended());
    program.blame(error, endless.map_or(program.span, |found| found.span))
}

fn unlistable(program: &Program, analysis: &Analysis) -> Error {
    let error = error!("the items that this can give are too many to list")
        .help("give a number both its bounds, as in `give max(0, min($count, 100))`");
    let span = analysis.widest_output.map(|address| program.spans[address]);
    let error = match span {
        Some(whole) if whole == program.span => error.help(format!(
            "give it a bound: `min({}, 100)`",
            program.source.written(whole)
        )),
        _ => error,
    };
    program.blame(error, span.unwrap_or(program.span))
}

pub struct SurveyedProgram {
    pub program: Program,
    pub analysis: Analysis,
    pub items: RuleItems,
}

impl SurveyedProgram {
    /// The `retained` items are among its own, whether or not it can give them.
    pub fn new(program: Program, mut retained: BTreeSet<Constant>, work: &Work) -> Result<Self> {
        let seems_sound = |analysis: &Analysis| seems_sound(&program, analysis, work);
        let (analysis, bounds) = Analysis::of(&program, seems_sound, work)?;
        let possible = possible_outputs(&program, &analysis, &bounds, work)?;
        retained.extend(named_outright(&program, &bounds).cloned());
        Ok(SurveyedProgram {
            items: RuleItems::new(&program, &possible, &retained)?,
            program,
            analysis,
        })
    }
}

/// The names that stand after a `give`, or before a weight in a `pick` that may be given. Like a
/// table's item of weight 0, each is an item even if it cannot come, so that a search can pass
/// through a chance of 0.
fn named_outright<'a>(
    program: &'a Program,
    outputs: &'a Bounds,
) -> impl Iterator<Item = &'a Constant> {
    let instructions = program.instructions.iter();
    let operands = instructions.flat_map(|instruction| match instruction {
        Instruction::Give(_)
        | Instruction::Random {
            operation: RandomOperation::WeightedPick,
            ..
        } => instruction.operands(),
        _ => &[],
    });
    let names = operands.filter_map(|operand| match operand {
        Operand::Constant(name @ Datum::Text(_)) => Some(name),
        _ => None,
    });
    names.filter(|name| outputs.lists_scalar(name) && check_output(name, &program.texts).is_ok())
}

pub struct RuleItems {
    pub names: Arc<Names>,
    by_value: FxHashMap<Constant, Item>,
    /// The values that stand for each item. There are several if they are spelt alike.
    by_item: Vec<Vec<Constant>>,
    /// Whether each item can come.
    possible: Vec<bool>,
}

impl RuleItems {
    /// The items for these values, which [`each_entry`] gave. The `retained` ones are items too,
    /// even if they cannot come.
    pub fn new(
        program: &Program,
        possible: &BTreeSet<Constant>,
        retained: &BTreeSet<Constant>,
    ) -> Result<RuleItems> {
        let mut values: Vec<&Constant> = possible.union(retained).collect();
        values.sort_by(|left, right| listing_order(program, left, right));

        let mut names = Names::default();
        let mut by_value = FxHashMap::default();
        let mut by_item = Vec::new();
        for value in values {
            let (item, _) = match value {
                Datum::Text(text) => names.insert(program.texts.spelling(text))?,
                number => names.insert(&number.number("give", &*program.texts)?.to_string())?,
            };
            by_value.insert(value.clone(), item);
            by_item.resize(names.count(), Vec::new());
            by_item[item.index()].push(value.clone());
        }

        let mut items = RuleItems {
            possible: vec![false; names.count()],
            names: Arc::new(names),
            by_value,
            by_item,
        };
        for value in possible {
            items.possible[items.by_value[value].index()] = true;
        }
        Ok(items)
    }

    pub fn values(&self) -> BTreeSet<Constant> {
        self.by_value.keys().cloned().collect()
    }

    /// A value that stands for an item.
    pub fn value(&self, item: Item) -> &Constant {
        &self.by_item[item.index()][0]
    }

    /// The item that a value stands for, if there is one.
    pub fn item(&self, value: &Constant) -> Option<Item> {
        self.by_value.get(value).copied()
    }

    /// Whether no other value stands for the same item.
    pub fn has_one_value(&self, item: Item) -> bool {
        self.by_item[item.index()].len() == 1
    }

    pub fn can_come(&self, item: Item) -> bool {
        self.possible[item.index()]
    }

    /// Calls `visit` with each item of an output.
    #[inline]
    pub fn each(
        &self,
        output: &Constant,
        program: &Program,
        machine: &Machine,
        mut visit: impl FnMut(Item),
    ) -> Result<()> {
        let texts = &*program.texts;
        let visited = each_entry(output, texts, |value| {
            let unlisted = || error!("{} is not among its items", value.described(texts));
            visit(*self.by_value.get(value).ok_or_else(unlisted)?);
            Ok(())
        });
        visited.map_err(|error| machine.fault(program, error))
    }
}

/// Fails for a value that cannot be given.
pub fn check_output(output: &Constant, texts: &Texts) -> Result<()> {
    each_entry(output, texts, |_| Ok(()))
}

/// Calls `visit` with each name and number in an output. A number stands for an item by its value
/// alone, so it is made exact.
#[inline]
pub fn each_entry(
    output: &Constant,
    texts: &Texts,
    mut visit: impl FnMut(&Constant) -> Result<()>,
) -> Result<()> {
    let entries = match output {
        Datum::List(list) => list,
        scalar => std::slice::from_ref(scalar),
    };
    for entry in entries {
        match entry {
            Datum::Number(number) if !number.is_exact() => {
                visit(&Real::exact(number.to_fraction())?.into())?;
            }
            Datum::Text(text) if texts.spelling(text).is_empty() => {
                return Err(error!("an empty text cannot name an item"));
            }
            Datum::Number(_) | Datum::Text(_) => visit(entry)?,
            Datum::Bool(_) => {
                let error = entry.unfit("give", "a name or a number", texts);
                return Err(error.help("write `if ... { give yes } else { give no }`"));
            }
            Datum::List(_) => {
                let error = output.unfit("give", "a list of names and numbers", texts);
                return Err(error.help("join lists with `+`"));
            }
        }
    }
    Ok(())
}

/// Names as they were written, then names that were made in play, then numbers, then `nothing`.
fn listing_order(program: &Program, left: &Constant, right: &Constant) -> Ordering {
    // Shorter first puts `level9` before `level10`.
    fn key<'a>(program: &'a Program, value: &'a Constant) -> (u8, usize, &'a str) {
        match value {
            &Datum::Text(text) if text.0 < program.written_texts => (0, text.0 as usize, ""),
            &Datum::Text(text) if text == program.nothing => (3, 0, ""),
            Datum::Text(text) => {
                let spelling = program.texts.spelling(text);
                (1, spelling.len(), spelling)
            }
            _ => (2, 0, ""),
        }
    }

    let by_kind = key(program, left).cmp(&key(program, right));
    by_kind.then_with(|| left.cmp(right))
}
