//! The report that every dealing command gives.

use std::rc::Rc;

use crate::base::error::{ErrorKind, Result, error};
use crate::base::names::Item;
use crate::base::number::Number;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::base::{limits, text};
use crate::check::Sink;
use crate::check::stats::Counts;
use crate::commands::framework::option::Flag;
use crate::commands::framework::setting::ROUNDS;
use crate::commands::framework::{Call, Param, WordKind};
use crate::language::{Column, Form, Table, Value};
use crate::odds::{self, Moment, Refusal};
use crate::output::report::{Chart, LineBreaks, Part, Plot, Report, Style};
use crate::randomizer::game::Segment;
use crate::randomizer::{Player, Rule, Shape, too_large};
use crate::session::recording::{Location, Recording};

pub const COUNT: Param = Param::optional("N", WordKind::Free);
pub const LINES: Flag = Flag::new("lines", "Print one piece a line");
pub const TALLY: Flag = Flag::new("tally", "Count the pieces instead of printing them");

pub const SHAPES: Flag = Flag::new("shapes", "Draw tetrominoes as their shapes, bag by bag");

/// If a rule can fail, this many pieces are dealt in advance, so that in a game of ordinary length
/// the error comes from the command that dealt it, before any output.
const TRIED_PIECES: u64 = 100_000;
/// A rule with memory may have infinitely many states. A tally omits its expected counts after this
/// much work, which allows about 100,000 states.
const WORK_FOR_EXPECTED: u64 = 130_000_000;

/// Makes `segment` the newest part of the session's game, and reports it. Unless it is tallied, its
/// pieces are dealt as they are shown. With `--rounds`, its count is a number of rounds.
pub fn report(call: &mut Call, mut segment: Segment) -> Result<Report> {
    let breaks = if call.get(ROUNDS) {
        LineBreaks::AfterRounds(extend_to_rounds(call, &mut segment)?)
    } else if call.get(LINES) {
        LineBreaks::AfterEachPiece
    } else {
        LineBreaks::Never
    };
    check_length(call, &segment)?;
    let whole = Segment {
        game: segment.game.clone(),
        skipped: 0,
        count: segment.skipped + segment.count,
    };
    call.session.recording = Some(Recording::of(Location::Game(whole.clone())));
    call.session.game = Some(whole);

    let game = &segment.game;
    let mut report = Report::default()
        .field("as", &*game.randomizer.name)
        .field("seed", Value::word(&game.seed))
        .field("count", segment.count);
    report.value = Some(segment.clone().into());
    if call.get(TALLY) && !call.is_unseen {
        return with_tally(call, &segment, report);
    }

    if game.randomizer.rule.can_fail() {
        let mut player = game.player_at(segment.skipped, call.host)?;
        let count = segment.count.min(TRIED_PIECES) as usize;
        player.pieces(count, &Work::new(call.host))?;
    }
    report = report.rows_field("sequence", segment.clone());
    if let LineBreaks::AfterRounds(ends) = &breaks {
        report = report.field("rounds", lengths(ends.clone()));
    }
    if call.get(SHAPES) {
        return Ok(report.drawn_chart(shapes(call, &segment, &breaks)?));
    }
    Ok(report.part(Part::Sequence(segment, breaks)))
}

/// The pieces as tetrominoes, with a row for each bag or round.
fn shapes(call: &Call, segment: &Segment, breaks: &LineBreaks) -> Result<Chart> {
    let (randomizer, names) = (&segment.game.randomizer, segment.names());
    let letter = |name| match Style::item(name, names) {
        Style::Piece(letter) => Ok(letter),
        _ => Err(error!(
            "`--shapes` draws tetrominoes, and {} deals other items",
            randomizer.title()
        )),
    };
    let letters: Vec<char> = names.iter().map(letter).collect::<Result<_>>()?;
    let count = usize::try_from(segment.count).unwrap_or(usize::MAX);
    limits::check("a picture of shapes", count, limits::DRAWN_SHAPES, "pieces")?;

    let ends_row = |dealt: u64| match (breaks, randomizer.rule.shape()) {
        (LineBreaks::AfterEachPiece, _) => true,
        (LineBreaks::AfterRounds(ends), _) => ends.binary_search(&dealt).is_ok(),
        (LineBreaks::Never, Shape::Bags(bags)) => {
            (segment.skipped + dealt).is_multiple_of(bags.size())
        }
        (LineBreaks::Never, _) => dealt.is_multiple_of(letters.len() as u64),
    };
    let mut pieces = Vec::new();
    segment.items(call.host, |run| {
        pieces.extend(run.iter().map(|piece| letters[piece.index()]));
        Ok(())
    })?;
    let numbered: Vec<(u64, char)> = (1..).zip(pieces).collect();
    let rows = numbered.split_inclusive(|&(dealt, _)| ends_row(dealt));
    let rows = rows.map(|row| row.iter().map(|&(_, letter)| letter).collect());

    let title = format!(
        "{} of {}",
        text::counted(count, "piece"),
        randomizer.title()
    );
    Ok(Chart::of_diagram(title, Plot::Shapes(rows.collect())))
}

/// Fails if the game does not go on for so long.
fn check_length(call: &Call, segment: &Segment) -> Result<()> {
    let end = segment.skipped.saturating_add(segment.count);
    if let Some(length) = segment.game.length
        && end > length
    {
        let left = text::counted(length - segment.skipped, "item");
        let asked = text::grouped(segment.count);
        let error = error!("`--unique` has {left} left to pick, not {asked}");
        return Err(call.blame_args()(error));
    }
    if end == u64::MAX {
        return Err(error!("a game is limited to 2^64-2 pieces"));
    }
    Ok(())
}

fn with_tally(call: &Call, segment: &Segment, report: Report) -> Result<Report> {
    let why = "does not go with `--tally`, which prints no pieces";
    call.forbid(&[LINES.spec, SHAPES.spec], why)?;
    let mut counts = Counts::new(segment.names().count());
    segment.items(call.host, |pieces| counts.take(pieces))?;

    let randomizer = &segment.game.randomizer;
    let shares = match segment.game.length {
        // Without repeats, an item's expected count is no longer in proportion to its weight.
        Some(_) => None,
        None => expected_shares(&*randomizer.rule, call.host)?,
    };

    let table = tally(segment, counts.totals(), shares);
    let note = "The expected counts are estimates from a simulation; \
                their margins hold 99 times in 100.";
    let note = table.column("margin").map(|_| note.to_owned());
    let draws = text::counted(segment.count, "draw");
    let chart = Chart::of_counts(format!("{draws} of {}", randomizer.name), &table);
    Ok(report
        .rows_field("items", table.clone())
        .chart(chart)
        .part(Part::bars(table, "count"))
        .notes(note))
}

/// The [`shares`], if they are cheap to compute.
fn expected_shares(rule: &dyn Rule, watch: &dyn Watch) -> Result<Option<Shares>> {
    let mut work = Work::new(watch);
    if rule.keeps_variables() {
        work = work.limited(WORK_FOR_EXPECTED);
    }
    match shares(rule, &work) {
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        // A rule may also fail later than this game went. The counts still stand.
        found => Ok(found.ok()),
    }
}

/// Each item's share of a long game.
pub struct Shares {
    pub values: Vec<f64>,
    /// Their margins, if they were simulated.
    margins: Option<Vec<f64>>,
}

pub fn shares(rule: &dyn Rule, work: &Work) -> Result<Shares> {
    let known = |values| {
        Ok(Shares {
            values,
            margins: None,
        })
    };
    match rule.shape() {
        Shape::Independent(weights) => known(weights.float_chances().collect()),
        Shape::Bags(bags) => {
            let share = |&copies: &u32| f64::from(copies) / bags.pool.size() as f64;
            known(bags.pool.copies().iter().map(share).collect())
        }
        _ => {
            let anywhere = Moment {
                anywhere: true,
                ..Moment::default()
            };
            match odds::ask::next_item(rule, &anywhere, work) {
                Ok(shares) => Ok(Shares {
                    values: shares.iter().map(Number::value).collect(),
                    margins: shares.iter().map(margin).collect(),
                }),
                Err(Refusal::Failed(error)) => Err(error),
                Err(_) => Err(too_large()),
            }
        }
    }
}

fn margin(number: &Number) -> Option<f64> {
    match number {
        Number::Simulated { margin, .. } => Some(*margin),
        _ => None,
    }
}

/// An estimate and its margin, both rounded at the margin's first digit.
fn rounded_to_margin(estimate: f64, margin: f64) -> [f64; 2] {
    let places = -libm::log10(margin.max(1e-9)).floor();
    [estimate, margin].map(|figure| match libm::exp10(places.abs()) {
        scale if places > 0.0 => (figure * scale).round() / scale,
        scale => (figure / scale).round() * scale,
    })
}

fn tally(segment: &Segment, counts: Vec<u64>, shares: Option<Shares>) -> Table {
    let mut columns = vec![
        Column::new("count", Form::Figure),
        Column::new("share", Form::Percent),
    ];
    if shares.is_some() {
        columns.push(Column::new("expected", Form::Figure));
    }
    if shares
        .as_ref()
        .is_some_and(|shares| shares.margins.is_some())
    {
        columns.push(Column::new("margin", Form::Figure));
    }

    let total = segment.count as f64;
    Table::of_items(segment.names(), columns, move |item: Item| {
        let count = counts[item.index()];
        let mut cells = vec![count.into(), (count as f64 / total.max(1.0)).into()];
        if let Some(Shares { values, margins }) = &shares {
            let expected = values[item.index()] * total;
            match margins
                .as_ref()
                .map(|margins| margins[item.index()] * total)
            {
                Some(margin) => cells.extend(rounded_to_margin(expected, margin).map(Value::from)),
                None => cells.push(expected.into()),
            }
        }
        cells
    })
}

/// Turns the count of `asked` from rounds into pieces. Returns the number of pieces at the end of
/// each round, unless they are only tallied.
fn extend_to_rounds(call: &Call, asked: &mut Segment) -> Result<Rc<[u64]>> {
    let why = "does not go with `--rounds`, which prints one round a line";
    call.forbid(&[LINES.spec], why)?;
    let is_tallied = call.get(TALLY);
    if !is_tallied && asked.count > limits::ITEMS as u64 {
        let error = limits::exceeded("this list", limits::ITEMS, "rounds");
        return Err(call.blame_args()(error.help("`--tally` counts any number")));
    }
    // A game that ends has one piece a round.
    check_length(call, asked)?;

    let mut player = asked.game.player_at(asked.skipped, call.host)?;
    let work = Work::new(call.host);
    let mut ends = Vec::new();
    let mut count = 0;
    for _ in 0..asked.count {
        count = end_of_round(&mut *player, count, &work)?;
        if !is_tallied {
            ends.push(count);
        }
    }

    asked.count = count;
    Ok(ends.into())
}

/// Plays a round, and gives the count of pieces after it.
fn end_of_round(player: &mut dyn Player, start: u64, work: &Work) -> Result<u64> {
    for count in start + 1..=start + limits::BAG_PIECES {
        work.spend(1)?;
        player.piece(work)?;
        if player.is_between_rounds(work)? {
            return Ok(count);
        }
    }
    Err(limits::exceeded("a round", limits::BAG_PIECES, "pieces"))
}

fn lengths(ends: Rc<[u64]>) -> Table {
    let columns = [Column::new("count", Form::Figure)];
    Table::lazy(columns, ends.len(), move |round| {
        let start = round.checked_sub(1).map_or(0, |before| ends[before]);
        vec![(ends[round] - start).into()]
    })
}
