//! Compiling formulas to queries, and noting how finely each needs its registers.

use dashu_base::UnsignedAbs;
use dashu_ratio::RBig;

use super::linear::{Increments, LinearForm};
use super::query::{Predicate, Query};
use super::register::Register;
use super::register_file::RegisterFile;
use super::scaled::{ScaledRegister, clamped};
use super::tracker::{LATER, Tracker};
use crate::arithmetic::{Comparison, Connective, Datum, Operation, Operator, PureFunction, Real};
use crate::base::error::Result;
use crate::odds::formula::Formula;
use crate::odds::measure::Measure;
use crate::odds::pattern::Pattern;

pub struct QueryCompiler<'a> {
    pub file: RegisterFile<'a>,
    /// If not, each measure has a register of its own, which keeps every value.
    pub reduces: bool,
}

impl QueryCompiler<'_> {
    pub fn predicate(&mut self, formula: &Formula) -> Result<Predicate> {
        if let Formula::Connect(connective, parts, _) = formula {
            let parts = parts
                .iter()
                .map(|part| self.predicate(part))
                .collect::<Result<_>>()?;
            return Ok(match connective {
                Connective::And => Predicate::All(parts),
                Connective::Or => Predicate::Any(parts),
            });
        }
        if let Some((part, numbers)) = formula.as_membership() {
            return self.among(part, &numbers);
        }

        match formula.applied() {
            Some((Operation::Not, [part])) => Ok(Predicate::Not(Box::new(self.predicate(part)?))),
            Some((Operation::Compare(by), [left, right])) => self.comparison(left, by, right),
            _ => self.comparison(formula, Comparison::Unequal, &Formula::whole(0)),
        }
    }

    fn comparison(
        &mut self,
        left: &Formula,
        comparison: Comparison,
        right: &Formula,
    ) -> Result<Predicate> {
        let sides = LinearForm::of(left).zip(LinearForm::of(right));
        let difference = sides.and_then(|(left, right)| left.operate(Operator::Subtract, right));
        if let Some(scaled) = self.reduced(difference)? {
            let bounds = scaled.bounds(comparison);
            return Ok(self.in_ranges(scaled.register, bounds));
        }

        if let (Formula::Variable(Measure::When(left)), Formula::Variable(Measure::When(right))) =
            (left, right)
            && self.reduces
        {
            let [left, right] = [left, right].map(|pattern| self.order_of(pattern));
            return Ok(Predicate::Order(left, comparison, right));
        }

        let left = Box::new(self.query(left)?);
        Ok(Predicate::Compare(
            left,
            comparison,
            Box::new(self.query(right)?),
        ))
    }

    fn among(&mut self, part: &Formula, numbers: &[Real]) -> Result<Predicate> {
        let Some(scaled) = self.reduced(LinearForm::of(part))? else {
            let equal =
                |number: &Real| self.comparison(part, Comparison::Equal, &number.clone().into());
            return numbers
                .iter()
                .map(equal)
                .collect::<Result<_>>()
                .map(Predicate::Any);
        };

        let roots = numbers
            .iter()
            .map(|number| scaled.value_for(&number.to_fraction()));
        let whole_roots = roots.filter(RBig::is_int);
        let mut values: Vec<i128> = whole_roots.map(|root| clamped(root.trunc())).collect();
        values.sort_unstable();
        values.dedup();

        let runs = values.chunk_by(|lower, higher| lower + 1 == *higher);
        let bounds = runs.flat_map(|run| [run[0], run[run.len() - 1] + 1]);
        Ok(self.in_ranges(scaled.register, bounds.collect()))
    }

    fn in_ranges(&mut self, register: usize, bounds: Vec<i128>) -> Predicate {
        self.file.registers[register].granularity.cut_at(&bounds);
        self.file
            .time_up_to(register, bounds.last().copied().unwrap_or(0));
        Predicate::InRanges { register, bounds }
    }

    /// The register of a `when` that is compared with another. Their order needs no clock.
    fn order_of(&mut self, pattern: &Pattern) -> usize {
        let register = self
            .file
            .register(Tracker::When(self.file.matcher(pattern)));
        self.file.registers[register].granularity.keep_all();
        register
    }

    pub fn query(&mut self, formula: &Formula) -> Result<Query> {
        if let Some(number) = formula.number() {
            return Ok(Query::Constant(number.clone()));
        }

        let scaled = match formula {
            Formula::Variable(measure) => Some(self.file.measure(measure)?),
            _ => self.reduced(LinearForm::of(formula))?,
        };
        if let Some(scaled) = scaled {
            self.file.registers[scaled.register].granularity.keep_all();
            self.file.time_up_to(scaled.register, LATER);
            return Ok(Query::Register(scaled));
        }

        Ok(match formula.applied() {
            Some((Operation::Binary(operator), [left, right])) => {
                let left = match (operator, right.number()) {
                    (Operator::Modulo, Some(modulus)) => self.dividend(left, modulus)?,
                    _ => self.query(left)?,
                };
                Query::Operate(Box::new(left), operator, Box::new(self.query(right)?))
            }
            Some((Operation::Call(function), arguments)) => {
                let arguments = match (function, arguments) {
                    (
                        PureFunction::Min,
                        [part, Formula::Constant(Datum::Number(cap))]
                        | [Formula::Constant(Datum::Number(cap)), part],
                    ) => {
                        vec![self.capped(part, cap)?, Query::Constant(cap.clone())]
                    }
                    _ => arguments
                        .iter()
                        .map(|part| self.query(part))
                        .collect::<Result<_>>()?,
                };
                Query::Call(function, arguments)
            }
            _ => Query::Truth(self.predicate(formula)?),
        })
    }

    /// A query of which only the remainder is wanted.
    fn dividend(&mut self, formula: &Formula, modulus: &Real) -> Result<Query> {
        if let Some(scaled) = self.reduced(LinearForm::of(formula))?
            && let Register {
                tracker: Tracker::Linear(_),
                granularity,
            } = &mut self.file.registers[scaled.register]
            && let Ok(period @ 2..) = u64::try_from(
                (modulus.to_fraction() / &scaled.scale)
                    .numerator()
                    .unsigned_abs(),
            )
        {
            granularity.keep_remainders(period);
            return Ok(Query::Register(scaled));
        }
        self.query(formula)
    }

    /// A query whose values from `cap` up are all alike.
    fn capped(&mut self, formula: &Formula, cap: &Real) -> Result<Query> {
        if let Some(scaled) = self.reduced(LinearForm::of(formula))?
            && scaled.scale > RBig::ZERO
        {
            let limit = clamped(scaled.value_for(&cap.to_fraction()).ceil());
            self.file.registers[scaled.register]
                .granularity
                .keep_below(limit);
            self.file.time_up_to(scaled.register, limit);
            return Ok(Query::Register(scaled));
        }
        self.query(formula)
    }

    /// One register that serves for a whole linear form, if there is one.
    fn reduced(&mut self, form: Option<LinearForm>) -> Result<Option<ScaledRegister>> {
        let Some(form) = form.filter(|form| self.reduces && !form.terms.is_empty()) else {
            return Ok(None);
        };

        let increments = Increments::of(&form.terms, &self.file.examples, self.file.last_draw);
        let scaled = match (increments, &form.terms[..]) {
            // A form whose steps are too unlike is still kept up term by term.
            (Some(increments), _) => self.file.sum(&increments).ok(),
            (None, [(measure, factor)]) if !factor.is_zero() => {
                let mut scaled = self.file.measure(measure)?;
                scaled.scale *= factor;
                Some(scaled)
            }
            (None, _) => None,
        };
        Ok(scaled.map(|scaled| ScaledRegister {
            offset: form.constant,
            ..scaled
        }))
    }
}
