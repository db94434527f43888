//! Playing a game an instruction at a time, and noting what a reader would want to see.

use crate::arithmetic::{Datum, Experiment, List, Real};
use crate::base::error::Result;
use crate::base::number::format;
use crate::base::random::Generator;
use crate::base::source::Span;
use crate::base::work::Work;
use crate::randomizer::program::machine::{Pause, Run, undecided};
use crate::randomizer::program::survey::SurveyedProgram;
use crate::randomizer::program::texts::Symbol;
use crate::randomizer::program::{Address, Constant, Instruction, Slot, Texts};
use crate::randomizer::trace::{Binding, Effect, RuleTrace, TraceLength, TracedLine, TracedRound};

pub fn trace(
    rule: &SurveyedProgram,
    generator: Generator,
    length: TraceLength,
    work: &Work,
) -> Result<RuleTrace> {
    let mut tracer = Tracer {
        rule,
        run: Run::new(&rule.program, generator),
        rounds: vec![TracedRound::default()],
        lines: 0,
        pieces: 0,
    };
    while tracer.pieces < length.pieces && tracer.lines <= length.lines {
        tracer.step(work)?;
    }

    let mut rounds = tracer.rounds;
    if tracer.lines > length.lines {
        // The last line has only begun.
        rounds.last_mut().and_then(|round| round.lines.pop());
    }
    let opening = rounds.remove(0);
    rounds.retain(|round| !round.lines.is_empty());
    Ok(RuleTrace {
        opening,
        rounds,
        pieces: tracer.pieces,
    })
}

struct Tracer<'a> {
    rule: &'a SurveyedProgram,
    run: Run,
    /// The opening, and then each round so far.
    rounds: Vec<TracedRound>,
    lines: usize,
    pieces: u64,
}

impl Tracer<'_> {
    fn step(&mut self, work: &Work) -> Result<()> {
        let program = &self.rule.program;
        let address = self.run.machine.address;
        match self.run.machine.step(program, work)? {
            Some(Pause::Experiment) => {
                let call = written_call(&self.run.machine.experiment(program)?, &program.texts);
                let result = self.run.perform(program, work)?;
                self.resume(call, result, work)?;
            }
            Some(Pause::Draw(game)) => {
                let call = format!("draw({})", program.drawn[game].randomizer.name);
                let result = self.run.draw(program, game, work)?;
                self.resume(call, result, work)?;
            }
            Some(Pause::Decision) => return Err(self.run.machine.fault(program, undecided())),
            Some(Pause::Marker) => self.run.machine.address += 1,
            Some(Pause::Give(output)) => return self.give(&output),
            Some(Pause::RoundEnd) => self.start_round(),
            None => {}
        }
        self.observe(address)
    }

    /// Notes what the instruction that has just run did.
    fn observe(&mut self, address: Address) -> Result<()> {
        let program = &self.rule.program;
        match &program.instructions[address] {
            Instruction::Line { .. } => self.start_line(program.spans[address]),
            Instruction::Branch {
                condition,
                decides_statement: true,
                ..
            } => {
                let condition = self.run.machine.value(program, condition)?;
                self.note(Effect::Decided(condition.truth(&*program.texts)?));
            }
            instruction => {
                if let Some(binding) = instruction.target().and_then(|slot| self.binding(slot)) {
                    self.note(Effect::Set(binding));
                }
            }
        }
        Ok(())
    }

    fn resume(&mut self, call: String, result: Constant, work: &Work) -> Result<()> {
        let program = &self.rule.program;
        self.note(Effect::Drew {
            call,
            result: result.brief(&*program.texts),
        });
        self.run.machine.resume(program, result, work)
    }

    fn give(&mut self, output: &Constant) -> Result<()> {
        let SurveyedProgram { program, items, .. } = self.rule;
        let mut given = Vec::new();
        items.each(output, program, &self.run.machine, |item| given.push(item))?;
        self.pieces += given.len() as u64;

        let address = self.run.machine.address;
        if let Instruction::EndRound = program.instructions[address] {
            self.start_line(program.spans[address]);
            self.note(Effect::GaveNothing(given[0]));
        } else {
            self.note(Effect::Gave(given));
        }
        self.run.machine.pass_output(program);
        Ok(())
    }

    fn start_round(&mut self) {
        let program = &self.rule.program;
        self.run.machine.start_round(program);
        let memory = program
            .variables()
            .filter_map(|(slot, _)| self.binding(slot));
        self.rounds.push(TracedRound {
            memory: memory.collect(),
            lines: Vec::new(),
        });
    }

    fn start_line(&mut self, span: Span) {
        let place = self.rule.program.place(span);
        let line = TracedLine {
            code: place.source.written(span).to_owned(),
            number: place.line(),
            effects: Vec::new(),
        };
        self.lines += 1;
        if let Some(round) = self.rounds.last_mut() {
            round.lines.push(line);
        }
    }

    /// Adds to the present line. What happens before a round's first line is not shown.
    fn note(&mut self, effect: Effect) {
        let round = self.rounds.last_mut();
        if let Some(line) = round.and_then(|round| round.lines.last_mut()) {
            line.effects.push(effect);
        }
    }

    /// The name and value of a slot, if it has both.
    fn binding(&self, slot: Slot) -> Option<Binding> {
        let program = &self.rule.program;
        let value = self.run.machine.slots[slot.index()].as_ref()?;
        Some(Binding {
            name: program.slots[slot.index()].name.as_deref()?.to_owned(),
            value: value.brief(&*program.texts),
        })
    }
}

/// A random call, with its arguments worked out: `chance(6.6%)`.
fn written_call(experiment: &Experiment<Symbol>, texts: &Texts) -> String {
    const SHOWN: usize = 6;

    let brief = |list: &List<Symbol>| Datum::List(list.clone()).brief(texts);
    match experiment {
        Experiment::Chance(chance) => format!("chance({})", format::percent(chance.to_f64())),
        Experiment::Roll(sides) => format!("roll({sides})"),
        Experiment::Pick(list) => format!("pick({})", brief(list)),
        Experiment::WeightedPick(choices) => {
            let written = |(choice, weight): &(Constant, Real)| {
                format!("{}={}", choice.brief(texts), weight.brief())
            };
            let mut shown: Vec<String> = choices.iter().take(SHOWN).map(written).collect();
            if choices.len() > SHOWN {
                shown.push("...".to_owned());
            }
            format!("pick({})", shown.join(", "))
        }
        Experiment::Dice(dice) => dice.to_string(),
        Experiment::Shuffle(list) => format!("shuffle({})", brief(list)),
        Experiment::Sample(list, count) => format!("sample({}, {count})", brief(list)),
    }
}
