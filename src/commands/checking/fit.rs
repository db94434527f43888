//! `fit`.

use itertools::Itertools;

use super::diagnoses;
use super::subject::{COLUMN, EACH, SEQUENCE, Subject, WHICH_SEQUENCE, with_log_options};
use super::unknowns::{self, TRY, VARY};
use crate::arithmetic::{Datum, Real, Verbatim};
use crate::base::error::{Error, Result, error};
use crate::base::number::format;
use crate::base::text;
use crate::check::audit::Auditor;
use crate::check::fit::{Domain, Estimate, Family, Fitting, HeldLog, Interval, Setting, Unknown};
use crate::check::legality::VerifyOptions;
use crate::commands::calculating::search::RangeNotation;
use crate::commands::framework::setting::{ANYWHERE, AS, SET};
use crate::commands::framework::{Call, Command, Handler};
use crate::input::sequence::Games;
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Line, Part, Report, Style, line};
use crate::randomizer::Randomizer;

pub static FIT: Command = Command {
    name: "fit",
    summary: "Find the rates of a rule from a log",
    params: &[SEQUENCE],
    options: with_log_options![
        AS.spec,
        VARY.spec,
        TRY.spec,
        SET.spec,
        ANYWHERE.spec,
        EACH.spec,
        COLUMN.spec,
    ],
    details: &[
        WHICH_SEQUENCE,
        "It finds one or two of the values that a rule names after `remember`: those that make the \
         log most likely, each with a 95% profile-likelihood interval. It then audits the log \
         against the best fit, since an interval means little if the rule is wrong.",
    ],
    examples: &[
        "randomizer r { remember p = 0.5; give if(chance($p), H, T) }; fit HTTTHTTT --vary p=0..1",
    ],
    handler: Handler::Reports(fit),
};

/// The significant digits of an estimate in text.
const DIGITS: i32 = 4;

fn fit(call: &mut Call) -> Result<Report> {
    let (unknowns, notations): (Vec<_>, Vec<_>) = unknowns::of(call)?.into_iter().unzip();
    let subject = Subject::of(call)?;
    let mut rules = call.session.default_randomizers();
    rules.retain(|it| it.rule.keeps_variables());
    let randomizer = &match &rules[..] {
        [] => subject.likely_randomizer(call)?,
        _ => subject.randomizer(call, &rules)?,
    };
    if !randomizer.rule.keeps_variables() {
        return Err(nothing_to_fit(randomizer, &unknowns[0]));
    }
    let family = Family {
        randomizer,
        unknowns: &unknowns,
        anywhere: call.get(ANYWHERE),
        watch: call.host,
    };

    let names = family.typical()?.names().clone();
    let mut log = HeldLog::new(names.clone());
    subject.feed(call, &names, &mut log)?;
    let fit = match family.fit(&log)? {
        Fitting::Found(fit) => fit,
        Fitting::Impossible(index) => return Err(impossible(&family, &subject, &log, index)),
    };

    let parts = itertools::izip!(&unknowns, &fit.estimates, notations);
    let findings = parts.map(|(unknown, estimate, notation)| Finding {
        unknown,
        estimate,
        notation,
    });
    let findings = findings.collect_vec();
    let table = table(&findings);
    let (fits, verdict) = audit(call, &fit.best, &log)?;

    let pieces = log.pieces.len() as u64;
    let heading = format!(
        "With {}, the likeliest values for {} are",
        randomizer.title(),
        subject.words(pieces)
    );
    let mut report = Report::default()
        .field("as", &*randomizer.name)
        .field("count", pieces)
        .field("source", subject.source())
        .rows_field("estimates", table.clone())
        .field("log_likelihood", fit.log_likelihood)
        .field("fits", fits)
        .prose(heading)
        .part(Part::table(table));
    report.value = Some(plain(&fit.estimates[0].value));
    for caveat in findings.iter().filter_map(Finding::caveat) {
        report = report.prose(caveat);
    }
    Ok(report.prose(verdict))
}

fn nothing_to_fit(randomizer: &Randomizer, Unknown { name, span, .. }: &Unknown) -> Error {
    error!(
        "`fit` finds what a rule remembers, and {} has no variables",
        randomizer.title()
    )
    .help(format!(
        "define a rule such as `randomizer r {{ remember {name} = 1%; if chance(${name}) \
             {{ give rare }} else {{ give other }} }}`"
    ))
    .at(*span)
}

fn impossible(family: &Family, subject: &Subject, log: &HeldLog, index: usize) -> Error {
    let (game, position) = log.locate(index);
    let mut place = format!("piece {}", text::grouped(position));
    if subject.games != Games::One {
        place += &format!(" of game {}", text::grouped(game));
    }
    error!(
        "{} could not have dealt {} with any of the values tried: none gets past {place}, which is \
         {}",
        family.randomizer.title(),
        subject.words(log.pieces.len() as u64),
        &log.names[log.pieces[index]]
    )
    .help("try other values; if the log has several players or banners, add `--by COLUMN`")
}

/// Whether the log passes an audit against a randomizer, if it is long enough to tell, and the
/// same in words.
fn audit(call: &Call, best: &Randomizer, log: &HeldLog) -> Result<(Option<bool>, Line)> {
    let options = VerifyOptions {
        anywhere: call.get(ANYWHERE),
        hold: false,
    };
    let mut auditor = Auditor::new(&*best.rule, options, call.host)?;
    log.replay(best.names(), &mut auditor, call.host)?;
    let (_, Some(examination)) = auditor.finish() else {
        return Ok((
            Some(false),
            Style::No.of("The best fit fails `audit`.").into(),
        ));
    };

    Ok(match (examination.failure(), &examination.power) {
        (Some(failure), _) => {
            let rest = format!(
                ", so the rule is probably not the game's, and these figures may mean little. {}",
                diagnoses::diagnosis(failure.diagnosis, best.names())
            );
            let verdict = line![Style::No.of("The best fit fails `audit`"), rest];
            (Some(false), verdict)
        }
        (None, Ok(_)) if examination.suspicion().is_some() => (
            Some(true),
            "The best fit passes `audit`, but only just.".into(),
        ),
        (None, Ok(_)) => (Some(true), "The best fit passes `audit`.".into()),
        (None, Err(shortfall)) => {
            let why = diagnoses::untestable(*shortfall);
            let verdict = format!("`audit` cannot test the best fit ({}).", why.message());
            (None, verdict.into())
        }
    })
}

/// An estimate, with what it takes to put it into words.
struct Finding<'a> {
    unknown: &'a Unknown,
    estimate: &'a Estimate,
    notation: RangeNotation,
}

impl Finding<'_> {
    fn row(&self) -> Vec<Value> {
        let Estimate { value, plausible } = self.estimate;
        let [low, high] = match plausible {
            Domain::Between(range) => [range.low, range.high].map(Value::from),
            Domain::Among(values) if ends(plausible).is_some() => {
                [values.first(), values.last()].map(|end| end.map(plain).into())
            }
            Domain::Among(_) => [Value::NULL; 2],
        };
        vec![
            (*self.unknown.name).into(),
            plain(value),
            low,
            high,
            self.written(value).into(),
            self.interval().into(),
        ]
    }

    fn interval(&self) -> String {
        let plausible = &self.estimate.plausible;
        match (plausible, ends(plausible)) {
            (_, Some(Interval { low, high })) if low < high => {
                format!("{} to {}", self.number(low), self.number(high))
            }
            (Domain::Among(values), _) => {
                text::listed(values.iter().map(|value| self.written(value)), "or")
            }
            (Domain::Between(range), _) => self.number(range.low),
        }
    }

    /// What the range that was searched did to the estimate, if anything.
    fn caveat(&self) -> Option<String> {
        let Unknown { name, domain, .. } = self.unknown;
        let Estimate { value, plausible } = self.estimate;
        if matches!(domain, Domain::Among(values) if values.len() == 1) {
            return None;
        }
        if plausible == domain {
            return Some(format!(
                "This log cannot pin down {name}: every value that was tried is plausible."
            ));
        }

        let searched = ends(domain)?;
        let is_an_end = |number: f64| number == searched.low || number == searched.high;
        let interval = ends(plausible)?;
        if is_an_end(value.as_number()?.to_f64()) {
            Some(format!(
                "The estimate of {name} is at the end of its range, and a better one may lie \
                 beyond."
            ))
        } else if is_an_end(interval.low) || is_an_end(interval.high) {
            Some(format!(
                "The interval of {name} stops at the end of its range, and may go on beyond."
            ))
        } else {
            None
        }
    }

    fn written(&self, value: &Setting) -> String {
        match value {
            Datum::Number(number) => self.number(number.to_f64()),
            _ => value.brief(&Verbatim),
        }
    }

    fn number(&self, number: f64) -> String {
        match self.notation {
            RangeNotation::Plain => format::rounded(number, DIGITS),
            RangeNotation::Percent => format::rounded(number * 100.0, DIGITS) + "%",
        }
    }
}

/// The least and the greatest of some values, if they are numbers.
fn ends(domain: &Domain) -> Option<Interval> {
    let values = match domain {
        Domain::Between(range) => return Some(*range),
        Domain::Among(values) => values,
    };
    let float = |value: &Setting| match value {
        Datum::Number(number) => Some(Real::to_f64(number)),
        _ => None,
    };
    let floats = values.iter().map(float).collect::<Option<Vec<_>>>()?;
    Some(Interval {
        low: *floats.first()?,
        high: *floats.last()?,
    })
}

fn plain(value: &Setting) -> Value {
    match value {
        Datum::Number(number) => Value::plain(number),
        _ => Value::Datum(value.clone()),
    }
}

fn table(findings: &[Finding]) -> Table {
    let columns = [
        Column::new("name", Form::Label),
        Column::new("value", Form::Hidden),
        Column::new("low", Form::Hidden),
        Column::new("high", Form::Hidden),
        Column::display("estimate", Form::Figure),
        Column::display("95% interval", Form::Label),
    ];
    Table::new(columns, findings.iter().map(Finding::row))
}
