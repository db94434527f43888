//! `--rounds`, for `deal` and `next`.

use std::rc::Rc;

use super::dealt::{self, LINES, TALLY};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::work::Work;
use crate::commands::framework::Call;
use crate::language::{Column, Form, Table};
use crate::output::report::{Part, Report};
use crate::randomizer::Player;
use crate::randomizer::game::Segment;

/// Reports the rounds that start where `asked` does, and that are as many as its count. Also gives
/// the number of their pieces.
pub fn report(call: &mut Call, asked: Segment) -> Result<(u64, Report)> {
    call.forbid(
        &[LINES.spec],
        "does not go with `--rounds`, which prints one round a line",
    )?;
    let is_tallied = call.get(TALLY);
    if !is_tallied && asked.count > limits::ITEMS as u64 {
        let error = limits::exceeded("this list", limits::ITEMS, "rounds");
        return Err(call.blame_args()(error.help("`--tally` counts any number")));
    }
    // A game that ends has one piece a round.
    dealt::check_length(call, &asked)?;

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

    let segment = Segment { count, ..asked };
    let mut report = dealt::report(call, segment.clone())?;
    if !is_tallied {
        let ends: Rc<[u64]> = ends.into();
        report = report.field("rounds", lengths(ends.clone()));
        report.text = vec![Part::Rounds { segment, ends }];
    }
    Ok((count, report))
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
