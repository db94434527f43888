//! The sample space of a trial.
//!
//! Each die or random call is given a name, as if by `where`. The trial that lists the values of
//! all the names, and then the verdicts, has one result for each outcome.

use dashu_ratio::RBig;
use itertools::{Itertools, chain};

use super::sample_space::{Outcome, SampleSpace, StageResult, branch_name};
use super::working::Diagram;
use crate::arithmetic::dice::{DiceForm, Selection};
use crate::arithmetic::{Datum, Function, Phrase, Real, Verbatim, sorting_order};
use crate::base::error::Result;
use crate::base::source::Span;
use crate::base::work::{Work, unless_too_large};
use crate::base::{limits, text};
use crate::commands::framework::Call;
use crate::language::question::figure;
use crate::language::resolve::{Wanted, is_random};
use crate::language::rule::compile_trial;
use crate::language::syntax::{
    Argument, Expression, ExpressionKind as Kind, FunctionCall, Identifier, Question,
};

/// The entries of a list that its branch shows.
const SHOWN_ENTRIES: usize = 8;
/// The work of finding the outcomes, which is plenty for as many as a diagram can be made from.
const OUTCOMES_WORK: u64 = limits::TRIAL_WORK / 4;

/// A stage for each random `where` name, and then for each die or random call of the question.
pub fn sample_space(
    call: &Call,
    question: &Question,
    diagram: Diagram,
) -> Result<SampleSpace<'static>> {
    let (listing, stages) = Staging::of(call, question);
    if stages.is_empty() || stages.len() > limits::TREE_STAGES {
        return Err(diagram.too_large());
    }
    let trial = call.compile(call.source, |outside| {
        compile_trial(&listing, Wanted::Value, outside)
    })?;
    let work = Work::new(call.host).limited(OUTCOMES_WORK);
    let solved = unless_too_large(trial.results(true, &work))?;
    let solved = solved.filter(|it| it.results.len() <= limits::TREE_OUTCOMES);
    let solved = solved.ok_or_else(|| diagram.too_large())?;

    let lists = solved
        .results
        .iter()
        .map(|result| result.value.list("a stage", &Verbatim));
    let lists: Vec<_> = lists.try_collect()?;
    let values_at = |stage: usize| {
        let values = lists.iter().map(|list| &list[stage]);
        values
            .sorted_by(|a, b| branch_order(a, b))
            .dedup()
            .collect_vec()
    };
    let values = (0..stages.len()).map(values_at).collect_vec();

    let all = solved
        .results
        .iter()
        .fold(RBig::ZERO, |sum, it| sum + &it.chance);
    let outcome = |(list, chance): (&[Datum<Phrase>], &RBig)| {
        let (path, verdicts) = list.split_at(stages.len());
        let place = |(value, among): (_, &Vec<&Datum<Phrase>>)| {
            among.partition_point(|it| branch_order(it, value).is_lt())
        };
        Outcome {
            path: path.iter().zip(&values).map(place).collect(),
            chance: chance / &all,
            holds: verdicts[0] == Datum::Bool(true),
            meets_given: verdicts[1] == Datum::Bool(true),
            quantity: verdicts.get(2).map(written),
        }
    };
    let chances = solved.results.iter().map(|result| &result.chance);
    let outcomes = lists
        .iter()
        .map(|list| &list[..])
        .zip(chances)
        .map(outcome)
        .collect();

    let named = |(stage, values): (&Stage, &Vec<&Datum<Phrase>>)| {
        values
            .iter()
            .map(|value| stage.name_of(value))
            .collect_vec()
    };
    let names = stages.iter().zip(&values).map(named).collect_vec();
    let name = move |stage: usize, results: &[StageResult]| {
        let each = names[stage].iter().map(String::as_str).enumerate();
        let (own, others): (Vec<_>, Vec<_>) =
            each.partition(|(result, _)| results.binary_search(result).is_ok());
        let [own, others] =
            [own, others].map(|it| it.into_iter().map(|(_, name)| name).collect_vec());
        branch_name(&own, &others)
    };
    Ok(SampleSpace {
        stages: headings(&stages),
        outcomes,
        precision: solved.precision,
        name: Box::new(name),
    })
}

/// As `sort` has it, but with what happens before what does not.
fn branch_order(left: &Datum<Phrase>, right: &Datum<Phrase>) -> std::cmp::Ordering {
    match (left, right) {
        (Datum::Bool(left), Datum::Bool(right)) => right.cmp(left),
        _ => sorting_order(left, right, &Verbatim),
    }
}

fn written(value: &Datum<Phrase>) -> String {
    match value {
        Datum::Number(number) => figure(number),
        Datum::Text(text) => text.to_string(),
        other => other.literal(SHOWN_ENTRIES, &Verbatim),
    }
}

/// Stages that are written alike are told apart as `first d6` and `second d6`.
fn headings(stages: &[Stage]) -> Vec<String> {
    let heading = |(place, stage): (usize, &Stage)| {
        let alike = |among: &[Stage]| {
            among
                .iter()
                .filter(|it| it.heading == stage.heading)
                .count()
        };
        match alike(stages) {
            1 => stage.heading.clone(),
            _ => format!(
                "{} {}",
                text::ordinal(alike(&stages[..=place]) as u64),
                stage.heading
            ),
        }
    };
    stages.iter().enumerate().map(heading).collect()
}

struct Stage {
    /// The `where` name that has its value.
    variable: Box<str>,
    heading: String,
}

impl Stage {
    /// A truth goes by the user's name for it: `sick`, or `not sick`.
    fn name_of(&self, value: &Datum<Phrase>) -> String {
        match (value, *self.variable == self.heading) {
            (Datum::Bool(true), true) => self.heading.clone(),
            (Datum::Bool(false), true) => format!("not {}", self.heading),
            _ => written(value),
        }
    }
}

/// Moves the random parts of a question into its `where` clause.
struct Staging<'a> {
    call: &'a Call<'a>,
    question: &'a Question,
    bindings: Vec<(Identifier, Expression)>,
    stages: Vec<Stage>,
}

impl<'a> Staging<'a> {
    /// The stages, and the question whose value is a list: that of each stage, whether the
    /// condition is true, whether what is given is, and any quantity that is compared.
    fn of(call: &'a Call, question: &'a Question) -> (Question, Vec<Stage>) {
        let mut staging = Staging {
            call,
            question,
            bindings: question.bindings.clone(),
            stages: Vec::new(),
        };
        for (name, value) in &question.bindings {
            if staging.is_random(value) {
                let (variable, heading) = (name.text.clone(), name.text.to_string());
                staging.stages.push(Stage { variable, heading });
            }
        }

        // What is given is evaluated first, and so takes the first draws of any randomizer.
        let span = question.span;
        let mut given = question.given.clone().unwrap_or(Expression {
            kind: Kind::Bool(true),
            span,
        });
        let mut condition = question.subject.clone();
        staging.name_random_parts(&mut given);
        staging.name_random_parts(&mut condition);
        let quantity = staging.compared(&condition).cloned();

        let Staging {
            bindings, stages, ..
        } = staging;
        let names = stages.iter().map(|stage| Expression {
            kind: Kind::Name(stage.variable.clone()),
            span,
        });
        let entries = chain!(names, [condition, given], quantity).collect();
        let listing = Question {
            subject: Expression {
                kind: Kind::List(entries),
                span,
            },
            given: None,
            bindings,
            ..question.clone()
        };
        (listing, stages)
    }

    fn is_random(&self, expression: &Expression) -> bool {
        is_random(expression, &self.call.session.functions)
    }

    fn name_random_parts(&mut self, expression: &mut Expression) {
        if !self.is_random(expression) {
            return;
        }
        if let Some(total) = self.die_by_die(expression) {
            *expression = total;
            return;
        }

        let is_whole = match &expression.kind {
            Kind::Call(call) => match self.call.session.functions.get(&*call.name) {
                Some(function) => function.program.is_random(),
                None => !matches!(Function::named(&call.name), Some(Function::Pure(_))),
            },
            _ => expression.operands_mut().is_empty(),
        };
        if is_whole {
            let heading = self.call.source.written(expression.span).to_owned();
            *expression = self.stage(expression.clone(), heading);
        } else {
            expression
                .operands_mut()
                .into_iter()
                .for_each(|it| self.name_random_parts(it));
        }
    }

    /// Adds a stage, and gives the name of its value, which no user can write.
    fn stage(&mut self, value: Expression, heading: String) -> Expression {
        let span = value.span;
        let variable: Box<str> = format!("stage {}", self.stages.len()).into();
        let name = Identifier {
            text: variable.clone(),
            span,
        };
        let kind = Kind::Name(variable.clone());
        self.bindings.push((name, value));
        self.stages.push(Stage { variable, heading });
        Expression { kind, span }
    }

    /// Makes a stage of each die of a term such as `2d6` or `3d6kh2`, and gives their total.
    fn die_by_die(&mut self, term: &Expression) -> Option<Expression> {
        let Kind::Dice(form, operands) = &term.kind else {
            return None;
        };
        if form.explosion.is_some()
            || form.counted.is_some()
            || operands.iter().any(|it| self.is_random(it))
        {
            return None;
        }
        let count = self.constant(&operands[0])?;
        if !(2..=limits::TREE_STAGES as i64).contains(&count) {
            return None;
        }

        let span = term.span;
        let number = |number| Expression {
            kind: Kind::Number(Real::whole(number)),
            span,
        };
        let mut own = operands.to_vec();
        own[0] = number(1);
        let (end, kept) = match form.selection {
            None => ("top", count),
            Some(selection) => {
                let selected = self.constant(&own.pop()?)?;
                match selection {
                    Selection::KeepHighest => ("top", selected),
                    Selection::KeepLowest => ("bottom", selected),
                    Selection::DropHighest => ("bottom", (count - selected).max(0)),
                    Selection::DropLowest => ("top", (count - selected).max(0)),
                }
            }
        };

        let form = DiceForm {
            selection: None,
            ..*form
        };
        let die = Expression {
            kind: Kind::Dice(form, own.into()),
            span,
        };
        let dice = (0..count).map(|_| self.stage(die.clone(), "die".to_owned()));
        let dice = Expression {
            kind: Kind::List(dice.collect()),
            span,
        };
        Some(called(
            "sum",
            [called(end, [dice, number(kept)], span)],
            span,
        ))
    }

    /// A whole number that is the same in every trial.
    fn constant(&self, expression: &Expression) -> Option<i64> {
        let is_named = |name: &str| {
            self.question
                .bindings
                .iter()
                .any(|(it, _)| *it.text == *name)
        };
        if mentions(expression, &is_named) {
            return None;
        }
        let value = self.call.scope().datum(Wanted::Number, expression).ok()?;
        value.as_number()?.to_i64()
    }

    /// The one quantity that a condition is about, if there is one and it is no stage itself.
    fn compared<'e>(&self, condition: &'e Expression) -> Option<&'e Expression> {
        let is_named = |name: &str| self.bindings.iter().any(|(it, _)| *it.text == *name);
        match &condition.kind {
            Kind::Not(inner) => return self.compared(inner),
            Kind::Compare(..) | Kind::Call(_) => {}
            _ => return None,
        }
        let parts = condition.children().into_iter();
        let only = parts
            .filter(|part| mentions(part, &is_named))
            .exactly_one()
            .ok()?;
        let is_stage = matches!(&only.kind, Kind::Name(name) if self.stages.iter().any(|it| it.variable == *name));
        (!is_stage).then_some(only)
    }
}

/// Whether an expression has a name or a reference that passes a test.
fn mentions(expression: &Expression, test: &impl Fn(&str) -> bool) -> bool {
    expression.any(&|part| match &part.kind {
        Kind::Name(name) => test(name),
        Kind::Reference(reference) => test(&reference.name),
        _ => false,
    })
}

fn called<const N: usize>(function: &str, arguments: [Expression; N], span: Span) -> Expression {
    let call = FunctionCall {
        name: function.into(),
        name_span: span,
        span,
        arguments: arguments
            .map(|value| Argument { label: None, value })
            .into(),
        draws: None,
    };
    Expression {
        kind: Kind::Call(call.into()),
        span,
    }
}
