//! `solve`.

use super::search::{self, RangeNotation, SearchRange};
use crate::arithmetic::Real;
use crate::arithmetic::root::{Root, RootFinder, RootFinding, Trial};
use crate::base::error::{Error, ErrorKind, Result, error};
use crate::base::number::{Number, Precision, format};
use crate::commands::framework::option::{ANYWAY, Flag, WordOption};
use crate::commands::framework::{AnswerKind, Arg, Call, Command, Handler, Param, WordKind};
use crate::output::report::{Report, Style, line};

pub static SOLVE: Command = Command {
    name: "solve",
    summary: "Find the value that gives an answer",
    params: &[
        Param::SEARCH_VARIABLE,
        Param::required("LOW..HIGH", WordKind::Free),
        Param::SEARCH_BLOCK,
    ],
    options: &[TARGET.spec, WHOLE.spec, ANYWAY.spec],
    details: &[
        "The block runs on a copy of the session for each value that is tried. Its answer is that \
         of its last `odds`, `wait`, `distribution`, `drought`, `collect` or `calc`, outside a \
         `let`. The answer must move one way from LOW to HIGH, and pass the target.",
    ],
    examples: &[
        "solve p in 0.1%..50% --target 90% { weights hit=$p miss=rest; odds hit within 50 }",
        "solve n in 1..59 --target 90% --whole { pool land=$n x=${60 - n}; odds land within 7 }",
    ],
    handler: Handler::Reports(solve),
};

const TARGET: WordOption = WordOption::new(
    "target",
    "T",
    WordKind::Free,
    "The answer that is wanted; this is required",
);
const WHOLE: Flag = Flag::new(
    "whole",
    "Find the first whole number, from LOW, at which the answer has reached T",
);

/// The significant digits of an answer in a message.
const ANSWER_DIGITS: usize = 6;

fn solve(call: &mut Call) -> Result<Report> {
    let range = &call.args[0];
    let bounds = SearchRange::read(range)?;
    let Some(target) = call.get(TARGET) else {
        return Err(error!("`solve` needs a target")
            .help("give the answer that you want before the block, as in `--target 90%`"));
    };
    search::refuse_unused_variable(call)?;

    let mut block = SolvedBlock {
        call,
        bounds: &bounds,
        label: String::new(),
        kind: AnswerKind::Amount,
    };
    let finder = RootFinder::new(|at: &Real| block.answer(at), search::real(target)?);
    let finding = if call.get(WHOLE) {
        let [from, to] = whole_ends(&bounds).map_err(range.blame())?;
        finder.whole(from, to)?
    } else {
        let [from, to] = float_ends(&bounds).map_err(range.blame())?;
        finder.real(from, to)?
    };

    match finding {
        RootFinding::OutOfReach(ends) => Err(block.out_of_reach(&ends, target)?),
        RootFinding::Found(root) => {
            block.check(&root, target)?;
            block.report(root)
        }
    }
}

fn whole_ends(bounds: &SearchRange) -> Result<[i64; 2]> {
    match [&bounds.low, &bounds.high].map(Real::to_i64) {
        [Some(from), Some(to)] => Ok([from, to]),
        _ => Err(error!(
            "with `--whole`, the ends must be whole numbers within ±9e18"
        )),
    }
}

fn float_ends(bounds: &SearchRange) -> Result<[f64; 2]> {
    let [from, to] = [&bounds.low, &bounds.high].map(Real::to_f64);
    if !(to - from).is_finite() {
        return Err(error!(
            "this range is past 1.8e308, the limit of a number that is not exact"
        ));
    }
    Ok([from, to])
}

/// The block as a function of its variable.
struct SolvedBlock<'a, 'call> {
    call: &'a Call<'call>,
    bounds: &'a SearchRange,
    /// The statement that gave the latest answer.
    label: String,
    kind: AnswerKind,
}

impl SolvedBlock<'_, '_> {
    fn answer(&mut self, at: &Real) -> Result<Number> {
        let shown = self.bounds.notation.write(at)?;
        let answers = search::answers(self.call, at.clone().into(), &shown);
        let answers = answers.map_err(|error| self.suggest_whole(error, at))?;
        let last = answers.last().ok_or_else(search::no_answer)?;

        self.label.clone_from(&last.label);
        self.kind = last.kind;
        let variable = self.variable();
        search::number(last)?.ok_or_else(|| {
            error!("with {variable} = {shown}, this answer is infinite or unknown")
                .help("narrow the range to values at which it has one")
                .at(last.span)
        })
    }

    /// A block that ran at two whole ends, and fails at a fraction, may need whole numbers.
    fn suggest_whole(&self, error: Error, at: &Real) -> Error {
        let is_between_wholes = whole_ends(self.bounds).is_ok() && at.to_whole().is_none();
        if !is_between_wholes || error.kind() != ErrorKind::Failure {
            return error;
        }
        let name = self.variable();
        error.help(format!("if {name} must be a whole number, add `--whole`"))
    }

    fn out_of_reach(&self, [first, last]: &[Trial; 2], target: &Arg) -> Result<Error> {
        let error = error!(
            "the target, {}, is not between the answers at the ends: {} and {}",
            target.text,
            self.described(first)?,
            self.described(last)?
        );

        let is_meant_in_percent = self.kind == AnswerKind::Chance && target.number()?.value() > 1.0;
        let error = error.at(target.span);
        if is_meant_in_percent && !target.text.ends_with('%') {
            return Ok(error.respelling(&target.text, &format!("{}%", target.text)));
        }
        Ok(error.help("widen the range; `sweep` shows how the answer moves"))
    }

    fn check(&self, root: &Root, target: &Arg) -> Result<()> {
        if let Some([before, after]) = &root.reversal {
            let turn = format!(
                "the answer does not move one way: it turns back between {} and {}",
                self.described(before)?,
                self.described(after)?
            );
            if self.call.get(WHOLE) {
                let error = error!("{turn}, so the first value cannot be found");
                self.call
                    .doubt(error.help("narrow the range to 1,000 numbers"))?;
            }
            let warning = format!("{turn}, so other values may reach the target too");
            self.call.host.warn(&warning);
        }

        if let Some(other) = &root.across_jump
            && root.precision < Precision::Simulated
        {
            let error = error!(
                "the answer is never {}: at {} = {} it jumps between {} and {}",
                target.text,
                self.variable(),
                self.bounds.notation.write(&root.trial.at)?,
                self.written(&root.trial.answer),
                self.written(&other.answer)
            )
            .at(target.span);
            self.call.doubt(match whole_ends(self.bounds) {
                Ok(_) => error
                    .adding("--whole")
                    .in_order_to("find the first whole number that reaches it"),
                Err(_) => {
                    error.help("`--whole`, with whole ends, finds the first value that reaches it")
                }
            })?;
        }
        Ok(())
    }

    fn report(&self, root: Root) -> Result<Report> {
        let Trial { at, answer, .. } = root.trial;
        let value = at.no_better_than(root.precision)?;

        let notation = if value.is_exact() {
            RangeNotation::Plain
        } else {
            self.bounds.notation
        };
        let remark = match value.precision() {
            Precision::Exact => "",
            Precision::Numeric => " (numeric)",
            Precision::Simulated => " (from simulated answers)",
        };
        let found = format!("{} = {}", self.variable(), notation.write(&value)?);
        let there = match self.kind {
            AnswerKind::Chance => format::chance(&answer),
            AnswerKind::Amount => format::amount(&answer),
        };

        Ok(Report::default()
            .line(line![Style::Strong.of(found), Style::Faint.of(remark)])
            .prose(format!("There, `{}` gives {there}", self.label))
            .main_field("value", value)
            .field("answer", answer))
    }

    fn variable(&self) -> &str {
        self.call.search().variable()
    }

    /// `11.67% at n = 1`.
    fn described(&self, trial: &Trial) -> Result<String> {
        let at = self.bounds.notation.write(&trial.at)?;
        let answer = self.written(&trial.answer);
        Ok(format!("{answer} at {} = {at}", self.variable()))
    }

    fn written(&self, answer: &Number) -> String {
        match self.kind {
            AnswerKind::Chance => format::percent(answer.value()),
            AnswerKind::Amount => format::significant(answer, ANSWER_DIGITS),
        }
    }
}
