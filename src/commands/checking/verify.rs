//! `verify`.

use super::reasons::{self, Attribution};
use super::subject::{COLUMN, EACH, SEQUENCE, Subject, WHICH_SEQUENCE, with_log_options};
use crate::base::error::Result;
use crate::base::names::Names;
use crate::base::text;
use crate::check::legality::{Seam, Verdict, Verifier, VerifyOptions};
use crate::commands::framework::explain::{EXPLAIN, MOST_PIECES, blank, ending, item, prose};
use crate::commands::framework::option::Flag;
use crate::commands::framework::setting::{ANYWHERE, AS, SET};
use crate::commands::framework::{Call, Command, Handler};
use crate::input::sequence::Games;
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Part, Report, Style, line};
use crate::randomizer::Shape;

const HOLD: Flag = Flag::new(
    "hold",
    "This is the order in which a player with a hold slot placed them",
);

pub static VERIFY: Command = Command {
    name: "verify",
    summary: "Could the bag, or another randomizer, have dealt this?",
    params: &[SEQUENCE],
    options: with_log_options![
        AS.spec,
        SET.spec,
        ANYWHERE.spec,
        HOLD.spec,
        EACH.spec,
        COLUMN.spec,
        EXPLAIN.spec,
    ],
    details: &[
        WHICH_SEQUENCE,
        "A no names the first impossible piece and the reason. A short last bag is fine. The \
         randomizer is the one that was set last, among those that have the items with which the \
         sequence starts. The last game dealt keeps its own.",
    ],
    examples: &[
        "verify LJOZIST TLOSZIJ",
        "verify OZSJLTZ --anywhere",
        "verify IOSZLJIT --hold",
        "verify JISTIJO --as 14-bag",
        "bag 1e6 --quiet; verify",
    ],
    handler: Handler::Answers(verify),
};

/// The ways for bags to lie that text lists.
const MOST_LISTED: usize = 10;

fn verify(call: &mut Call) -> Result<Report> {
    let subject = Subject::of(call)?;
    let randomizer = subject.likely_randomizer(call)?;
    let names = randomizer.names();
    let options = VerifyOptions {
        anywhere: call.get(ANYWHERE),
        hold: call.get(HOLD),
    };
    let mut verifier = Verifier::new(&*randomizer.rule, options, call.host)?;
    verifier.traced = if call.get(EXPLAIN) { MOST_PIECES } else { 0 };
    verifier.has_witness = subject.was_dealt_by(&randomizer);
    verifier.stops_among_strangers = subject.games == Games::One;
    subject.feed(call, names, &mut verifier)?;
    let verdict = verifier.verdict;

    let mut report = Report::default()
        .field("as", &*randomizer.name)
        .main_field("ok", verdict.failed_games == 0)
        .field("count", verdict.pieces)
        .field("source", subject.source());
    if call.get(EXPLAIN) {
        report.explanation = explain(&verdict, names);
    }

    let attribution = Attribution {
        subject: &subject,
        randomizer: &randomizer,
        games: subject.games,
        options,
    };
    attribution.require_decided(&verdict)?;
    match verdict.failed_games {
        0 => Ok(approve(report, attribution, &verdict)),
        _ => attribution.refuse(report, &verdict, call),
    }
}

fn approve(report: Report, attribution: Attribution, verdict: &Verdict) -> Report {
    let title = attribution.randomizer.title();
    let pieces = attribution.subject.words(verdict.pieces);

    let mut headline = format!(": {title} could have dealt {pieces}");
    if attribution.games != Games::One {
        headline += &format!(", in {}", text::counted(verdict.games, "game"));
    }
    if attribution.options.anywhere {
        headline += ", starting somewhere in a game";
    }
    if attribution.options.hold {
        headline += ", for a player with a hold slot";
    }

    let report = report
        .field("games", verdict.games)
        .line(line![Style::Yes.of("yes"), headline]);
    match attribution.randomizer.rule.shape() {
        Shape::Bags(bags) if verdict.games == 1 && !verdict.seams.is_empty() => {
            list_seams(report, &verdict.seams, bags.size(), bags.pool.names())
        }
        _ => report,
    }
}

fn list_seams(report: Report, seams: &[Seam], bag_size: u64, names: &Names) -> Report {
    let columns = ["begins", "to_come", "unseen"].map(|key| Column::new(key, Form::Figure));
    let row = |seam: &Seam| {
        let unseen = Value::list(seam.unseen.iter().map(|&item| &names[item]));
        vec![seam.begins.into(), seam.to_come.into(), unseen]
    };
    let mut report = report.rows_field("seams", Table::new(columns, seams.iter().map(row)));

    for seam in seams.iter().take(MOST_LISTED) {
        let first = seam.begins;
        let second = first + bag_size;
        let last = last_bag(seam, names);
        let line = format!("  bags may begin at piece {first}, {second}, ...; {last}");
        report = report.prose(line);
    }
    if seams.len() > MOST_LISTED {
        report = report.prose("  ... and at other places");
    }
    report
}

/// What is left of the last bag.
fn last_bag(seam: &Seam, names: &Names) -> String {
    let unseen = text::listed(seam.unseen.iter().map(|&item| &names[item]), "and");
    match seam.to_come {
        0 => "the last bag is complete".to_owned(),
        count if count == seam.unseen.len() as u64 => format!("the last still has {unseen}"),
        count if seam.unseen.is_empty() => {
            format!("the last still has {}", text::counted(count, "extra"))
        }
        count => format!("the last has {count} to come, and has not shown {unseen}"),
    }
}

const METHOD: &str =
    "The check keeps track of what could come next, and stops at the first piece that could not.";

/// The explanation of `--explain`.
fn explain(verdict: &Verdict, names: &Names) -> Vec<Part> {
    let failed_at = verdict.failures.first().map(|failure| failure.position);
    let traced = verdict.trace.len();

    let mut parts = vec![prose(METHOD), blank()];
    for (position, (outlook, piece)) in (1u64..).zip(&verdict.trace) {
        let answer = if position == traced as u64 && failed_at == Some(position) {
            Style::No.of("no")
        } else {
            Style::Yes.of("ok")
        };

        let outlook = reasons::outlook(outlook, names);
        let before = format!("{position:>3}.  {outlook}; next is ");
        parts.push(prose(line![before, item(names, *piece), ": ", answer]));
    }

    parts.extend(ending(traced, failed_at.unwrap_or(verdict.pieces), "piece"));
    parts
}
