//! `identify`.

use itertools::Itertools;

use super::reasons;
use super::subject::{COLUMN, EACH, SEQUENCE, Subject, WHICH_SEQUENCE, with_log_options};
use crate::base::error::{Result, error};
use crate::base::names::Names;
use crate::base::number::format;
use crate::base::text;
use crate::check::identify::{Beginning, CONVINCING, Identification, Ranker, Standing};
use crate::check::legality::VerifyOptions;
use crate::commands::framework::option::WordOption;
use crate::commands::framework::setting::{self, ANYWHERE, SET};
use crate::commands::framework::{Arg, Call, Command, Handler, WordKind};
use crate::language::{Column, Form, Table};
use crate::output::report::{Line, Part, Report, Style, line};
use crate::randomizer::{Randomizer, Shape, catalog};

const AMONG: WordOption = WordOption::new(
    "among",
    "RANDOMIZERS",
    WordKind::Randomizer,
    "Rank these, parted by commas; or `all`, to take in your own",
);

pub static IDENTIFY: Command = Command {
    name: "identify",
    summary: "Which randomizer dealt this?",
    params: &[SEQUENCE],
    options: with_log_options![
        AMONG.spec,
        SET.spec,
        ANYWHERE
            .spec
            .with_help("The recording is not known to start with its game"),
        EACH.spec,
        COLUMN.spec,
    ],
    details: &[
        WHICH_SEQUENCE,
        "The built-in tetromino randomizers, or those of `--among`, start out equally probable, \
         and the recording may begin with the game or inside it. If the leader is below 99%, the \
         answer is that it cannot tell. If the leader does not fit the pieces, it is none \
         of these.",
        "A few hundred pieces are usually enough, but no number of them can show that a 7-bag is \
         not a `7+x` past its fourth bag.",
    ],
    examples: &[
        "deal tgm2 500 --quiet; identify",
        "identify LJOZISTTLOSZIJ",
        "deal gameboy 2000 --quiet; identify --among nes,memoryless",
    ],
    handler: Handler::Reports(identify),
};

/// One slip would explain too many shorter recordings to mean anything.
const FEWEST_FOR_A_SLIP: u64 = 28;

fn identify(call: &mut Call) -> Result<Report> {
    let subject = Subject::of(call)?;
    let candidates = started(call, candidates(call, &subject)?)?;
    let names = all_items(&candidates)?;
    let beginning = if call.get(ANYWHERE) {
        Beginning::Inside
    } else {
        Beginning::Unknown
    };

    let mut ranker = Ranker::new(&candidates, &names, beginning, call.host)?;
    subject.feed(call, &names, &mut ranker)?;
    let found = ranker.finish()?;

    let leader = &found.ranking[0];
    let table = table(&found);
    let hint = hint(call, &subject, &found)?;
    let mut report = Report::default()
        .main_field("best", &*leader.randomizer.name)
        .field("certain", found.fits && leader.probability >= CONVINCING)
        .field("fits", found.fits)
        .field("count", found.pieces)
        .field("source", subject.source())
        .rows_field("ranking", table.clone())
        .prose(headline(&found, &subject.words(found.pieces)));
    if let Some(hint) = hint {
        report = report.field("hint", &*hint).prose(hint);
    }
    Ok(report
        .part(Part::bars(table, "probability"))
        .notes(notes(&found)))
}

/// Names a bag that is ruled out only by what may be one slip in the recording.
fn hint(call: &Call, subject: &Subject, found: &Identification) -> Result<Option<String>> {
    let is_bag = |it: &&Standing| matches!(it.randomizer.rule.shape(), Shape::Bags(_));
    let is_bag_that_fits = found.fits && is_bag(&&found.ranking[0]);
    if found.pieces < FEWEST_FOR_A_SLIP || is_bag_that_fits {
        return Ok(None);
    }

    // A smaller bag has fewer orders, and so says more.
    let size = |standing: &&Standing| match standing.randomizer.rule.shape() {
        Shape::Bags(bags) => bags.size(),
        _ => 0,
    };
    let ruled_out = found.ranking.iter().filter(|it| it.ruled_out_at.is_some());
    for Standing { randomizer, .. } in ruled_out.filter(is_bag).sorted_by_key(size) {
        for anywhere in [false, true] {
            let options = VerifyOptions {
                anywhere,
                hold: false,
            };
            if let Some(slip) = subject.slip(randomizer, options, call.host)? {
                let slip = reasons::slip(&slip, randomizer.names());
                return Ok(Some(format!(
                    "{} could have dealt them if {slip}.",
                    randomizer.title()
                )));
            }
        }
    }
    Ok(None)
}

fn candidates(call: &Call, subject: &Subject) -> Result<Vec<Randomizer>> {
    match call.get(AMONG) {
        None => Ok(catalog::tetromino_randomizers().to_vec()),
        Some(among) if among.text.eq_ignore_ascii_case("all") => Ok(all_that_suit(call, subject)),
        Some(among) => listed(call, among),
    }
}

/// The built-in randomizers and the user's own, as far as they have the sequence's items.
fn all_that_suit(call: &Call, subject: &Subject) -> Vec<Randomizer> {
    let session = &*call.session;
    let suits = |candidate: &Randomizer| subject.has_items_of(candidate, call.host);

    // `bag` is left out beside the tetromino randomizers, where it would be the 7-bag over again.
    let tetrominoes = catalog::tetromino_randomizers();
    let mut candidates = tetrominoes.to_vec();
    if !suits(&tetrominoes[0]) {
        candidates = vec![
            catalog::bag(&session.pool),
            catalog::weights(&session.weights),
        ];
        candidates.extend(session.tabletop_randomizers());
        candidates.retain(suits);
    }
    let own = session.user_randomizers().filter(|it| !it.rule.decides());
    candidates.extend(own.filter(|it| suits(it)).cloned());

    if candidates.is_empty() {
        // Reading the sequence for these will name the piece that is wrong.
        return tetrominoes.to_vec();
    }
    candidates
}

/// The randomizers that a word names, with commas between them.
fn listed(call: &Call, among: &Arg) -> Result<Vec<Randomizer>> {
    let names = among.text.split(',').map(str::trim);
    let names = names.filter(|name| !name.is_empty());
    let named = names.map(|name| call.randomizer(name).map_err(among.blame()));
    let candidates = named.collect::<Result<Vec<_>>>()?;

    if candidates.is_empty() {
        let error = error!("`--among` names no randomizer");
        return Err(error.help("write `--among nes,classic`").at(among.span));
    }
    let distinct = candidates.into_iter().unique_by(|it| it.name.clone());
    Ok(distinct.collect())
}

/// Applies `--set` to the candidates that it suits. It is an error if it suits none.
fn started(call: &Call, mut candidates: Vec<Randomizer>) -> Result<Vec<Randomizer>> {
    let mut refusals = Vec::new();
    for candidate in &mut candidates {
        match setting::randomizer(call, std::slice::from_ref(candidate), |_| true) {
            Ok(started) => *candidate = started,
            Err(refusal) => refusals.push(refusal),
        }
    }

    let suits_none = refusals.len() == candidates.len();
    match refusals.pop() {
        Some(refusal) if suits_none => Err(refusal),
        _ => Ok(candidates),
    }
}

fn all_items(candidates: &[Randomizer]) -> Result<Names> {
    let mut all = Names::default();
    for name in candidates.iter().flat_map(|c| c.names().iter()) {
        all.insert(name)?;
    }
    Ok(all)
}

/// The names of the fewest leaders that are convincing together.
fn contenders(ranking: &[Standing]) -> Vec<&str> {
    let mut contenders = Vec::new();
    let mut covered = 0.0;
    for standing in ranking {
        contenders.push(&*standing.randomizer.name);
        covered += standing.probability;
        if covered >= CONVINCING {
            break;
        }
    }
    contenders
}

fn headline(found: &Identification, pieces: &str) -> Line {
    let leader = &found.ranking[0];
    let name = &leader.randomizer.name;
    if !found.fits {
        let why = match leader.ruled_out_at {
            Some(_) => format!(": each is ruled out by {pieces}"),
            None => format!(": {name} comes nearest, but does not fit {pieces}"),
        };
        return line![Style::No.of("none of these"), why];
    }

    match contenders(&found.ranking)[..] {
        [only] => line![
            Style::Yes.of(only),
            format!(" is the randomizer that best explains {pieces}")
        ],
        ref several => {
            let several = text::listed(several, "and");
            let why = format!(": {several} could each have dealt {pieces}");
            line![Style::Strong.of("cannot tell"), why]
        }
    }
}

fn notes(found: &Identification) -> Vec<String> {
    let mut notes = Vec::new();
    if !found.fits {
        notes.push(
            "To try another randomizer, define it with `randomizer`, and add `--among all`."
                .to_owned(),
        );
    } else if let ["7-bag", "7+x"] | ["7+x", "7-bag"] = contenders(&found.ranking)[..] {
        notes.push(
            "7+x is a 7-bag from its fifth bag on. If the recording starts with the game, \
             `verify --as 7+x` settles it."
                .to_owned(),
        );
    }

    for standing in &found.ranking {
        let name = &standing.randomizer.name;
        if standing.approximate && found.fits {
            notes.push(format!(
                "The figure for {name} is an approximation, as its state is hidden: it goes by how \
                 recently each piece came."
            ));
        } else if standing.from_the_start && standing.ruled_out_at.is_none() {
            notes.push(format!(
                "{name} has too many states to list, so its figure is for a recording that starts \
                 with its game."
            ));
        }
    }
    notes
}

fn table(found: &Identification) -> Table {
    let columns = [
        Column::new("name", Form::Label).headed("randomizer"),
        Column::new("probability", Form::Hidden),
        Column::new("ruled_out_at", Form::Hidden),
        Column::new("approximate", Form::Hidden),
        Column::display("probability", Form::Figure),
    ];
    let row = |standing: &Standing| {
        // Where the best does not fit, a share would only say which misses least.
        let has_share = found.fits || standing.ruled_out_at.is_some();
        let share = has_share.then_some(standing.probability);
        vec![
            (*standing.randomizer.name).into(),
            share.into(),
            standing.ruled_out_at.into(),
            standing.approximate.into(),
            shown_probability(standing.ruled_out_at, share).into(),
        ]
    };
    Table::new(columns, found.ranking.iter().map(row))
}

fn shown_probability(ruled_out_at: Option<u64>, share: Option<f64>) -> String {
    match (ruled_out_at, share) {
        (Some(position), _) => format!("ruled out at piece {}", text::grouped(position)),
        (None, None) => "does not fit".to_owned(),
        (None, Some(..1e-4)) => "< 0.01%".to_owned(),
        (None, Some(0.9999..)) => "> 99.99%".to_owned(),
        (None, Some(probability)) => format::percent(probability),
    }
}
