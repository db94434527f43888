//! A user's rule, as a randomizer like any other.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::analysis::reached_by_result;
use super::code::{Address, Constant, Instruction, Operand, Program, Slot};
use super::decisions::DecisionGame;
use super::model::ProgramModel;
use super::play::{ProgramPlayer, RuleAutomaton, trace};
use super::survey::SurveyedProgram;
use super::texts::Symbol;
use crate::arithmetic::{Lexicon, Operation};
use crate::base::error::{Result, error};
use crate::base::names::{Item, Names};
use crate::base::number::Precision;
use crate::base::random::Generator;
use crate::base::text;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::randomizer::trace::{RuleTrace, TraceLength};
use crate::randomizer::{Model, Nesting, Override, Partition, Player, Rounds, Rule, Tally};

pub struct WrittenRule {
    surveyed: Arc<SurveyedProgram>,
    nesting: Nesting,
    /// Made when the first game is played.
    automaton: OnceLock<Option<Arc<RuleAutomaton>>>,
}

impl WrittenRule {
    /// Fails if its items cannot be listed, or if every game would fail in its first round.
    pub fn new(program: Program, watch: &dyn Watch) -> Result<WrittenRule> {
        SurveyedProgram::new(program, BTreeSet::new(), &Work::new(watch)).map(WrittenRule::of)
    }

    fn of(surveyed: SurveyedProgram) -> WrittenRule {
        let drawn = surveyed.program.drawn.iter();
        WrittenRule {
            nesting: Nesting::around(drawn.map(|drawn| &drawn.randomizer)),
            surveyed: Arc::new(surveyed),
            automaton: OnceLock::new(),
        }
    }

    /// Whether what the instruction at `address` stores is never read, and may be lost when the
    /// round ends.
    pub fn forgets_result(&self, address: Address) -> bool {
        let program = &self.surveyed.program;
        let Some(slot) = program.instructions[address].target() else {
            return false;
        };
        let mut reached = reached_by_result(program, address).into_iter();

        !program.remembers(slot)
            && !self.surveyed.analysis.liveness.is_read_after(address, slot)
            && reached.any(|instruction| matches!(instruction, Instruction::EndRound))
    }

    /// The same rule, with a model that forgets nothing.
    #[cfg(test)]
    pub fn unreduced(mut self) -> Result<WrittenRule> {
        let surveyed = Arc::get_mut(&mut self.surveyed).expect("no game has been played");
        let reduction = super::analysis::Reduction::none(&surveyed.program, &Work::unwatched());
        surveyed.analysis.reduction = reduction?;
        Ok(self)
    }

    /// A player that takes no short cut.
    pub fn interpret(&self, generator: Generator) -> Box<dyn Player> {
        Box::new(ProgramPlayer::new(self.surveyed.clone(), generator))
    }
}

impl Rule for WrittenRule {
    fn names(&self) -> &Arc<Names> {
        &self.surveyed.items.names
    }

    fn play(&self, generator: Generator) -> Box<dyn Player> {
        let tabulate = || RuleAutomaton::of(&self.surveyed).map(Arc::new);
        match self.automaton.get_or_init(tabulate) {
            Some(automaton) => automaton.clone().play(generator),
            None => self.interpret(generator),
        }
    }

    fn model(&self, partition: Partition) -> Result<Box<dyn Model + '_>> {
        Ok(Box::new(ProgramModel::new(&self.surveyed, partition)?))
    }

    fn can_tally(&self) -> bool {
        true
    }

    fn tallying_model(&self, tally: Tally) -> Result<Box<dyn Model + '_>> {
        Ok(Box::new(ProgramModel::with_tally(&self.surveyed, tally)?))
    }

    fn symmetry(&self) -> Partition {
        let SurveyedProgram {
            analysis, items, ..
        } = &*self.surveyed;
        let symmetry = &analysis.reduction.symmetry;
        let cohort = |item| {
            let cohort = symmetry.given_with_identity.cohort(items.value(item))?;
            items
                .has_one_value(item)
                .then(|| (cohort, items.can_come(item)))
        };
        Partition::by(items.names.count(), |item| cohort(item).ok_or(item))
    }

    fn decides(&self) -> bool {
        self.surveyed.program.first_decision().is_some()
    }

    fn decisions(&self) -> Result<Option<DecisionGame<'_>>> {
        let SurveyedProgram {
            program,
            analysis,
            items,
        } = &*self.surveyed;
        self.decides()
            .then(|| DecisionGame::new(program, analysis, Some(items)))
            .transpose()
    }

    fn can_deal(&self, item: Item) -> bool {
        self.surveyed.items.can_come(item)
    }

    fn rounds(&self) -> Rounds {
        if self.surveyed.analysis.may_give_several {
            Rounds::Runs
        } else {
            Rounds::Draws
        }
    }

    fn precision(&self) -> Precision {
        self.surveyed.analysis.precision
    }

    fn can_fail(&self) -> bool {
        true
    }

    fn keeps_variables(&self) -> bool {
        let program = &self.surveyed.program;
        let remembers = program.slots.iter().any(|slot| slot.first_value.is_some());
        let mut drawn = program.drawn.iter();
        remembers || drawn.any(|drawn| drawn.randomizer.rule.keeps_variables())
    }

    fn nesting(&self) -> Nesting {
        self.nesting
    }

    fn starting_from(
        &self,
        overrides: &[Override],
        watch: &dyn Watch,
    ) -> Result<Option<Arc<dyn Rule>>> {
        let mut program = self.surveyed.program.clone();
        for (place, setting) in overrides.iter().enumerate() {
            let earlier = &overrides[..place];
            if earlier.iter().any(|other| other.name == setting.name) {
                return Err(error!("`{}` is set twice", setting.name).at(setting.span));
            }
            set_first_value(&mut program, setting).map_err(|error| error.at(setting.span))?;
        }

        let retained = self.surveyed.items.values();
        let surveyed = SurveyedProgram::new(program, retained, &Work::new(watch))?;
        Ok(Some(Arc::new(WrittenRule::of(surveyed))))
    }

    fn trace(
        &self,
        generator: Generator,
        length: TraceLength,
        watch: &dyn Watch,
    ) -> Result<Option<RuleTrace>> {
        trace(&self.surveyed, generator, length, &Work::new(watch)).map(Some)
    }
}

/// The value that the rule would have remembered is still worked out, so that the words which its
/// random calls take stay the same.
fn set_first_value(program: &mut Program, setting: &Override) -> Result<()> {
    let first_value = |slot: Slot| program.slots[slot.index()].first_value;
    let with_address = |(slot, name)| Some((name, slot, first_value(slot)?));
    let remembered = || program.variables().filter_map(with_address);
    let Some((_, target, address)) = remembered().find(|(name, ..)| *name == setting.name) else {
        let names = || remembered().map(|(name, ..)| name);
        let known = match names().next() {
            Some(_) => format!("it remembers {}", text::listed(names(), "and")),
            None => "it remembers nothing".to_owned(),
        };
        let name = text::excerpt(&setting.name);
        let error = error!("{} does not remember `{name}`", program.name);
        return Err(error.suggest(&setting.name, names(), known));
    };

    let mut symbol = |text: &String| written_text(program, text);
    let value: Constant = setting.value.convert(&mut symbol)?;
    program.instructions[address] = Instruction::Compute {
        target,
        operation: Operation::Copy,
        operands: [Operand::Constant(value)].into(),
    };
    Ok(())
}

/// Like an item, a text may be typed in another case than the rule has it.
fn written_text(program: &Program, typed: &str) -> Result<Symbol> {
    let texts = &*program.texts;
    let folded = text::folded(typed);
    let written = (0..program.written_texts).map(Symbol);
    let alike = written.filter(|symbol| text::folded(texts.spelling(symbol)) == folded);
    alike.exactly_one().or_else(|_| texts.text(typed))
}
