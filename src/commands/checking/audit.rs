//! `audit`.

use std::sync::Arc;

use super::diagnoses;
use super::reasons::Attribution;
use super::subject::{
    COLUMN, COUNTS, CheckInput, EACH, SEQUENCE, Subject, Totals, WHICH_SEQUENCE, with_log_options,
};
use crate::base::error::{ErrorKind, Result, error};
use crate::base::names::{Item, Names};
use crate::base::number::format;
use crate::base::text;
use crate::check::audit::{self, Auditor, Diagnosis, Examination, FairnessTest, Finding};
use crate::check::legality::VerifyOptions;
use crate::check::statistics::{BinomialCount, Frequency};
use crate::commands::framework::setting::{self, ANYWHERE, AS, SET};
use crate::commands::framework::{Call, Command, Handler};
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Part, Report, Style, line, round_step};
use crate::randomizer::{Randomizer, Shape};

pub static AUDIT: Command = Command {
    name: "audit",
    summary: "Is this sequence fair, as well as legal?",
    params: &[SEQUENCE],
    options: with_log_options![
        AS.spec,
        SET.spec,
        COUNTS.spec,
        ANYWHERE.spec,
        EACH.spec,
        COLUMN
            .spec
            .with_help("The column of pieces or of counts, by heading or from 1"),
    ],
    details: &[
        WHICH_SEQUENCE,
        "A no names the test that failed and the likely bug. A yes says how large a bias could \
         have gone unseen. A fair source fails at most 1 time in 1,000. 5,000 bags, or 2,000 \
         picks, are enough to catch the usual mistakes.",
        "Totals are audited against weights, a coin or a die. A table is \
         totals if `--counts` says so, or if it lists each item once beside a column headed count.",
    ],
    examples: &[
        "bag 35000 --quiet; audit",
        "deal classic 5000 --quiet; audit --as memoryless",
        "weights pearl=20 other=403; audit --counts pearl=42 other=220",
    ],
    handler: Handler::Answers(audit),
};

/// The items whose counts text lists.
const MOST_LISTED: usize = 24;

fn audit(call: &mut Call) -> Result<Report> {
    let report = match CheckInput::of(call)? {
        CheckInput::Sequence(subject) => of_sequence(call, &subject),
        CheckInput::Totals(totals) => of_totals(call, &totals),
    };
    report.map_err(|error| match error.kind() {
        // No one word is to blame.
        ErrorKind::Undecided => error,
        _ => call.blame_args()(error),
    })
}

fn of_sequence(call: &Call, subject: &Subject) -> Result<Report> {
    let randomizer = &subject.likely_randomizer(call)?;
    setting::needs_model(randomizer, "`audit`")?;
    let options = VerifyOptions {
        anywhere: call.get(ANYWHERE),
        hold: false,
    };

    let mut auditor = Auditor::new(&*randomizer.rule, options, call.host)?;
    subject.feed(call, randomizer.names(), &mut auditor)?;
    let (verdict, examination) = auditor.finish();

    let report = fields(randomizer, examination.as_ref(), verdict.pieces)
        .field("source", subject.source())
        .rows_field("tests", tests(examination.as_ref()));
    let attribution = Attribution {
        subject,
        randomizer,
        games: subject.games,
        options,
    };
    attribution.require_decided(&verdict)?;
    let Some(examination) = &examination else {
        return attribution.refuse(report, &verdict, call);
    };

    let pieces = subject.words(verdict.pieces);
    let details = places(examination, randomizer.names());
    answer(
        report,
        randomizer,
        (&pieces, verdict.pieces),
        examination,
        details,
    )
}

fn of_totals(call: &Call, totals: &Totals) -> Result<Report> {
    // A bag is the last resort, since its counts cannot be audited.
    let mut candidates = call.session.default_randomizers();
    candidates.sort_by_key(|candidate| matches!(candidate.rule.shape(), Shape::Bags(_)));
    let randomizer = &totals.randomizer(call, &candidates)?;

    let counts = totals.by_item(randomizer)?;
    setting::needs_model(randomizer, "`audit`")?;
    let Some(chances) = audit::independent_chances(&*randomizer.rule, call.host)? else {
        let title = randomizer.title();
        let error = error!("the draws of {title} depend on each other, so counts cannot test it");
        let help = "audit the sequence itself, or name weights, a coin or a die with `--as`";
        return Err(error.help(help));
    };

    let examination = audit::audit_counts(&counts, &chances);
    let items = rates(randomizer.names(), counts, chances);
    let report = fields(randomizer, Some(&examination), totals.sum)
        .field("source", totals.source)
        .field("tests", tests(Some(&examination)))
        .rows_field("items", items.clone());

    let details = vec![Part::Table {
        table: items,
        bar: None,
        most: MOST_LISTED,
    }];
    let counted = format!("these counts of {}", text::counted(totals.sum, "piece"));
    answer(
        report,
        randomizer,
        (&counted, totals.sum),
        &examination,
        details,
    )
}

fn fields(randomizer: &Randomizer, examination: Option<&Examination>, pieces: u64) -> Report {
    let is_fair = examination.is_some_and(|examination| examination.failure().is_none());
    Report::default()
        .field("as", &*randomizer.name)
        .main_field("ok", is_fair)
        .field(
            "suspicious",
            examination.and_then(Examination::suspicion).is_some(),
        )
        .field("count", pieces)
}

/// Adds the yes or the no, the tests, any `details`, and what it all means.
fn answer(
    report: Report,
    randomizer: &Randomizer,
    (what, pieces): (&str, u64),
    examination: &Examination,
    details: Vec<Part>,
) -> Result<Report> {
    let title = randomizer.title();
    let names = randomizer.names();

    let (mut report, conclusion) = match (examination.failure(), &examination.power) {
        (Some(failure), _) => {
            let test = diagnoses::test_name(failure.test);
            let diagnosis = diagnoses::diagnosis(failure.diagnosis, names);
            let reason = format!("The test \"{test}\" failed. {diagnosis}");

            let headline = match failure.diagnosis {
                Diagnosis::Impossible { .. } => format!(": {title} could not have dealt {what}"),
                _ => format!(": {title} could have dealt {what}, but not fairly"),
            };
            let report = report.line(line![Style::No.of("no"), headline]);
            (report.field("reason", &*reason), reason)
        }
        (None, Ok(blind_spot)) => {
            let missed = diagnoses::blind_spot(blind_spot, names);
            let conclusion = format!(
                "This much data could have missed {missed}. Four times as much would about halve \
                 that."
            );

            let report = match examination.suspicion() {
                Some(finding) => with_suspicion(report, finding, what, pieces),
                None => {
                    let headline = format!(": {title} could fairly have dealt {what}");
                    report.line(line![Style::Yes.of("yes"), headline])
                }
            };
            (report.field("could_miss", missed), conclusion)
        }
        (None, Err(shortfall)) => {
            return Err(diagnoses::untestable(*shortfall).of_kind(ErrorKind::Undecided));
        }
    };

    report.text.push(Part::table(tests(Some(examination))));
    report.text.extend(details);
    Ok(report.prose(conclusion))
}

/// Adds the headline of a yes that one test nearly made a no.
fn with_suspicion(report: Report, finding: &Finding, what: &str, pieces: u64) -> Report {
    let more = pieces as f64 * (finding.data_to_settle() - 1.0);
    let step = round_step(more / 20.0).max(1.0);
    let more = ((more / step).ceil() * step) as u64;

    let test = diagnoses::test_name(finding.test);
    let rest = format!(
        ": {what} nearly failed the test \"{test}\"; log about {} more to settle it",
        text::grouped(more)
    );
    report
        .field("log_more", more)
        .prose(line![Style::Strong.of("yes, but suspicious"), rest])
}

fn tests(examination: Option<&Examination>) -> Table {
    let columns = [
        Column::new("name", Form::Label).headed("test"),
        Column::new("p", Form::Hidden),
        Column::display("p", Form::Figure),
        Column::display("", Form::Label),
    ];
    let row = |finding: &Finding| {
        let outcome = match examination.and_then(Examination::suspicion) {
            Some(suspicion) if suspicion.test == finding.test => "suspicious",
            _ if finding.has_failed() => "failed",
            _ => "passed",
        };
        vec![
            diagnoses::test_name(finding.test).into(),
            finding.p.into(),
            p_value(finding.p).into(),
            outcome.into(),
        ]
    };

    let findings = examination.iter().flat_map(|found| &found.findings);
    Table::new(columns, findings.map(row))
}

fn p_value(p: f64) -> String {
    match p {
        ..1e-300 => "< 1e-300".to_owned(),
        _ => format::rounded(p, 2),
    }
}

/// Each item's count beside its mean, with its tail and the interval of its rate.
fn rates(names: &Arc<Names>, counts: Vec<u64>, chances: Vec<f64>) -> Table {
    let columns = [
        Column::new("count", Form::Figure),
        Column::new("expected", Form::Hidden),
        Column::new("tail", Form::Hidden),
        Column::new("low", Form::Hidden),
        Column::new("high", Form::Hidden),
        Column::display("expected", Form::Figure),
        Column::display("tail", Form::Figure),
        Column::display("should be", Form::Percent),
        Column::display("rate (95% interval)", Form::Figure),
    ];

    let trials = counts.iter().sum();
    Table::of_items(names, columns, move |item: Item| {
        let chance = chances[item.index()];
        let hits = counts[item.index()];
        let count = BinomialCount { hits, trials };

        let expected = count.frequency(chance).expected;
        let tail = count.tail(chance);
        let rate = count.interval();
        let interval = [rate.low, rate.high].map(format::percent).join(" to ");
        vec![
            hits.into(),
            expected.into(),
            tail.into(),
            rate.low.into(),
            rate.high.into(),
            diagnoses::expected(expected).into(),
            p_value(tail).into(),
            chance.into(),
            interval.into(),
        ]
    })
}

/// How far off each item was in each place, if that is what failed and the bag is small enough.
fn places(examination: &Examination, names: &Arc<Names>) -> Vec<Part> {
    const PLACES: [&str; 10] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10"];

    let failed = examination.failure().map(|finding| finding.test);
    let (Some(FairnessTest::ItemByPlace), Some(rows)) = (failed, examination.places.clone()) else {
        return Vec::new();
    };
    let Some(headings) = PLACES.get(..rows[0].len()) else {
        return Vec::new();
    };
    if rows.len() != names.count() {
        return Vec::new();
    }

    let columns = headings.iter().map(|&h| Column::display(h, Form::Figure));
    let table = Table::of_items(names, columns, move |item| {
        rows[item.index()].iter().map(excess).collect()
    });
    let caption = "How much too often each item came in each place of its bag:";
    vec![Part::Line(caption.into()), Part::table(table)]
}

fn excess(frequency: &Frequency) -> Value {
    if frequency.expected == 0.0 {
        return Value::NULL;
    }
    let percent = 100.0 * (frequency.observed / frequency.expected - 1.0);
    format!("{:+}%", percent.round() as i64).into()
}
