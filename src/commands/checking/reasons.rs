//! Reports why a sequence is illegal, and suggests options.

use std::iter::repeat_n;

use super::subject::Subject;
use crate::base::error::{ErrorKind, Result, error};
use crate::base::host::Host;
use crate::base::names::{Item, Names};
use crate::base::text;
use crate::check::legality::{
    Failure, Impossibility, Outlook, Shortlist, Slip, Verdict, Verifier, VerifyOptions,
};
use crate::commands::framework::Call;
use crate::commands::framework::setting::AS;
use crate::input::sequence::Games;
use crate::language::{Column, Form, Table};
use crate::output::report::{Report, Style, line};
use crate::randomizer::Randomizer;
use crate::session::recording::Pass;

/// The failed games that text lists.
const MOST_LISTED: usize = 10;

/// The claim that a randomizer dealt a sequence.
#[derive(Clone, Copy)]
pub struct Attribution<'a> {
    pub subject: &'a Subject,
    pub randomizer: &'a Randomizer,
    pub games: Games,
    pub options: VerifyOptions,
}

impl Attribution<'_> {
    /// Fails if no game was found impossible, but not all were found possible.
    pub fn require_decided(self, verdict: &Verdict) -> Result<()> {
        if verdict.failed_games > 0 || verdict.undecided_games == 0 {
            return Ok(());
        }
        let title = self.randomizer.title();
        let pieces = self.subject.words(verdict.pieces);
        Err(error!("cannot tell whether {title} could have dealt {pieces}").help(
            "it has too many states to follow, and a search found neither a way to deal them nor \
             a proof that there is none",).of_kind(ErrorKind::Undecided))
    }

    /// Adds the answer "no" to a report, with the position and the reason of the first failure.
    pub fn refuse(self, report: Report, verdict: &Verdict, call: &Call) -> Result<Report> {
        let first = &verdict.failures[0];
        let report = report
            .field("games", verdict.games)
            .field("position", first.position)
            .field("reason", self.reason(first));

        let report = match self.games {
            Games::One => self
                .headline(report, &self.subject.words(verdict.pieces))
                .line(format!("  {}", self.why(first))),
            Games::EachLine | Games::EachValue => self.list_failed_games(report, verdict),
        };
        Ok(match self.hint(call)? {
            Some(hint) => report.field("hint", &*hint).line(format!("  {hint}")),
            None => report,
        })
    }

    fn list_failed_games(self, report: Report, verdict: &Verdict) -> Report {
        let columns = ["line", "position", "reason"].map(|key| Column::new(key, Form::Label));
        let row = |failure: &Failure| {
            let reason = self.reason(failure);
            vec![failure.line.into(), failure.position.into(), reason.into()]
        };
        let failures = Table::new(columns, verdict.failures.iter().map(row));
        let report = report
            .field("line", verdict.failures[0].line)
            .rows_field("failures", failures);

        let failed = text::grouped(verdict.failed_games);
        let games = text::counted(verdict.games, "game");
        let mut report = self.headline(report, &format!("{failed} of {games}"));
        for failure in verdict.failures.iter().take(MOST_LISTED) {
            report = report.line(format!("  line {}, {}", failure.line, self.why(failure)));
        }
        report
    }

    fn headline(self, report: Report, what: &str) -> Report {
        let rest = format!(": {} could not have dealt {what}", self.randomizer.title());
        report.line(line![Style::No.of("no"), rest])
    }

    fn why(self, failure: &Failure) -> String {
        let position = text::grouped(failure.position);
        format!("piece {position}: {}", self.reason(failure))
    }

    fn reason(self, failure: &Failure) -> String {
        reason(&failure.cause, self.randomizer.names())
    }

    fn hint(self, call: &Call) -> Result<Option<String>> {
        let was_named = call.get(AS).is_some();
        if let Some(Randomizer { name, .. }) = self.subject.dealer()
            && *name != self.randomizer.name
            && !was_named
        {
            let hint =
                format!("it was dealt by {name}; to check it against that, add `--as {name}`");
            return Ok(Some(hint));
        }
        if !self.subject.recording.can_repeat() {
            return Ok(None);
        }

        if let Some(column) = self.dividing_column(call.host)? {
            return Ok(Some(format!(
                "each {column} passes alone; if each is a game, add `--by {column}`"
            )));
        }

        let mut by_lines = self;
        by_lines.games = Games::EachLine;
        if self.games == Games::One && by_lines.is_legal(call.host)? {
            let hint = "each line passes alone; if each is a game, add `--each`";
            return Ok(Some(hint.to_owned()));
        }

        let mut from_anywhere = self;
        from_anywhere.options.anywhere = true;
        if !self.options.anywhere && from_anywhere.is_legal(call.host)? {
            let hint = "it is legal if the recording began inside a game; if so, add `--anywhere`";
            return Ok(Some(hint.to_owned()));
        }

        if let Some(found) = self
            .subject
            .slip(self.randomizer, self.options, call.host)?
        {
            let found = slip(&found, self.randomizer.names());
            return Ok(Some(format!("it is legal if {found}")));
        }

        Ok(None)
    }

    /// A column that tells players or banners apart, and by which the log is legal.
    fn dividing_column(self, host: &dyn Host) -> Result<Option<&'static str>> {
        const USUAL: [&str; 7] = [
            "banner",
            "uigf_gacha_type",
            "gacha_type",
            "player",
            "user",
            "uid",
            "game",
        ];

        if self.games != Games::One || !self.subject.recording.is_external() {
            return Ok(None);
        }
        for column in USUAL {
            let mut divided = self.subject.clone();
            divided.recording.log.by = Some(column.to_owned());
            let by_column = Attribution {
                subject: &divided,
                games: Games::EachValue,
                ..self
            };
            if by_column.is_legal(host)? {
                return Ok(Some(column));
            }
        }
        Ok(None)
    }

    /// Whether the sequence is proved legal. One that cannot be checked is not.
    fn is_legal(self, host: &dyn Host) -> Result<bool> {
        match self.check(host) {
            Err(error) if error.kind() != ErrorKind::Interrupted => Ok(false),
            result => result,
        }
    }

    fn check(self, host: &dyn Host) -> Result<bool> {
        let mut verifier = Verifier::quick(&*self.randomizer.rule, self.options, host)?;
        let names = self.randomizer.names();
        let recording = &self.subject.recording;
        recording.read(names, self.games, Pass::Peek, host, &mut verifier)?;

        // One piece a line always passes line by line, which shows nothing.
        let verdict = &verifier.verdict;
        let is_trivial = self.games != Games::One && verdict.pieces <= verdict.games;
        Ok(verifier.is_legal() && verdict.undecided_games == 0 && !is_trivial)
    }
}

/// Why a piece could not have come: `the second L of bag 4; S and T were still to come`.
pub fn reason(cause: &Impossibility, names: &Names) -> String {
    match cause {
        Impossibility::UnknownSymbol(symbol) => format!("{symbol} is not in the pool"),
        Impossibility::NeverDealt(piece) => format!("{} has no chance of coming", &names[*piece]),
        Impossibility::NotInBag(piece) => format!("the bag holds no {}", &names[*piece]),
        Impossibility::BadOpening { piece, allowed } => {
            format!("{}, never with {}", opening(allowed, names), &names[*piece])
        }
        Impossibility::RepeatAtSeam { piece, bag } => {
            let (bag, piece) = (text::grouped(bag), &names[*piece]);
            format!("bag {bag} begins with {piece}, which ended the bag before")
        }
        Impossibility::OneTooMany {
            piece,
            copy,
            bag,
            bag_has_extras,
            to_come,
            unseen,
        } => {
            let extras = bag_has_extras.then_some(", which had no extra left");
            let extras = extras.unwrap_or_default();
            let verb = if *to_come == 1 { "was" } else { "were" };
            format!(
                "the {} {} of bag {}{extras}; {} {verb} still to come",
                text::ordinal(*copy),
                &names[*piece],
                text::grouped(bag),
                text::listed(copies(unseen, names), "and")
            )
        }
        Impossibility::NoRoomAnywhere(piece) => format!(
            "wherever the bags begin, none has room for this {}",
            &names[*piece]
        ),
        Impossibility::NotAtHand {
            piece,
            bag,
            available,
        } => format!(
            "no {} is left to place; {}",
            &names[*piece],
            at_hand(*bag, available, names)
        ),
        Impossibility::CannotCome { piece, possible } => format!(
            "{} cannot come here; only {} could",
            &names[*piece],
            items(possible, names, "or")
        ),
        Impossibility::CannotBePlaced { piece, possible } => format!(
            "{} cannot be placed here, even from hold; only {} could",
            &names[*piece],
            items(possible, names, "or")
        ),
    }
}

/// `one S was doubled, at piece 12`.
pub fn slip(slip: &Slip, names: &Names) -> String {
    match slip {
        Slip::Doubled { piece, position } => {
            let position = text::grouped(position);
            format!("one {} was doubled, at piece {position}", &names[*piece])
        }
        Slip::Missing { piece, positions } => {
            let [first, last] = [positions.start(), positions.end()].map(text::grouped);
            let place = if first == last {
                format!("at piece {first}")
            } else {
                format!("between pieces {first} and {last}")
            };
            format!("one {} is missing, {place}", &names[*piece])
        }
    }
}

/// What is known of the next piece: `bag 2 has S, Z and T`.
pub fn outlook(outlook: &Outlook, names: &Names) -> String {
    match outlook {
        Outlook::Anything => "any item with a chance may come".to_owned(),
        Outlook::Opening(allowed) => opening(allowed, names),
        Outlook::Bag {
            number,
            is_full,
            unseen,
            extras,
        } => {
            let verb = if *is_full { "starts with" } else { "has" };
            let extras = (*extras > 0).then(|| text::counted(extras, "extra"));
            let left = text::listed(copies(unseen, names).chain(extras), "and");
            format!("bag {number} {verb} {left}")
        }
        Outlook::AtHand { bag, available } => at_hand(*bag, available, names),
        Outlook::BagsBegin(positions) => {
            let positions = text::listed(entries(positions, usize::to_string), "or");
            format!("a bag may begin at piece {positions}")
        }
        Outlook::OneOf(possible) => format!("there could be {}", items(possible, names, "or")),
    }
}

fn opening(allowed: &Shortlist, names: &Names) -> String {
    format!("a game starts with {}", items(allowed, names, "or"))
}

fn at_hand(bag: u64, available: &Shortlist, names: &Names) -> String {
    let bag = text::grouped(bag);
    let available = items(available, names, "and");
    format!("bag {bag} and the hold slot have {available}")
}

fn items(items: &Shortlist, names: &Names, conjunction: &str) -> String {
    text::listed(entries(items, |&item| names[item].to_owned()), conjunction)
}

/// `S`, `T (2)`.
fn copies(copies: &Shortlist<(Item, u32)>, names: &Names) -> impl Iterator<Item = String> {
    entries(copies, |&(item, copies)| match copies {
        1 => names[item].to_owned(),
        _ => format!("{} ({copies})", &names[item]),
    })
}

/// A text for each entry. Those that were not kept are blank: [`text::listed`] only counts them.
fn entries<T>(list: &Shortlist<T>, words: impl Fn(&T) -> String) -> impl Iterator<Item = String> {
    let rest = repeat_n(String::new(), list.length - list.first.len());
    list.first.iter().map(words).chain(rest)
}
