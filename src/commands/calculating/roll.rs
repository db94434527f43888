//! `roll`.

use std::sync::Arc;

use super::calc;

use crate::base::error::{Result, error};
use crate::base::text;
use crate::commands::framework::{Call, Command, Handler, Param, WordKind};
use crate::language::resolve::{Wanted, is_random};
use crate::language::syntax::ExpressionKind;
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Line, Report, Style, line};
use crate::randomizer::pools::{Fate, Roll};

pub static ROLL: Command = Command {
    name: "roll",
    summary: "Roll dice once, and show each die",
    params: &[Param::required("EXPRESSION", WordKind::Expression)],
    options: &[],
    details: &[
        "A die that was dropped stands in (brackets), one that was rerolled has an `r` after it, and \
         one that exploded a `!`. `help dice` shows the notation.",
    ],
    examples: &["roll 2d6 + 3", "roll 4d6kh3", "roll dice(6, 4d6kh3)"],
    handler: Handler::Reports(roll),
};

/// The most terms that are shown, and the most faces of each.
const SHOWN_ROLLS: usize = 30;
const SHOWN_FACES: usize = 200;

fn roll(call: &mut Call) -> Result<Report> {
    let expression = call.expression();
    if !is_random(expression, &call.session.functions) {
        let written = call.source.written(expression.span);
        let error =
            error!("there is nothing to roll in `{}`", text::excerpt(written)).at(expression.span);
        return Err(match expression.kind {
            ExpressionKind::Number(_) => error.instead(expression.span, format!("d{written}")),
            ExpressionKind::Reference(_) | ExpressionKind::Text(_) => {
                error.instead(expression.span, format!("roll({written})"))
            }
            _ => error.instead(call.invocation.name.span, "calc"),
        });
    }

    let mut scope = call.random_scope();
    scope.rolls = Some(Vec::new());
    let value = scope.datum(Wanted::Value, expression)?;
    let rolls = scope.rolls.unwrap_or_default();

    let total = Style::Strong.of(calc::value_line(&value).plain());
    let mut report = Report::default().line(total).main_field("value", value);
    let shown = &rolls[..rolls.len().min(SHOWN_ROLLS)];
    let width = shown
        .iter()
        .map(|roll| roll.dice.to_string().len())
        .max()
        .unwrap_or(0);
    for roll in shown {
        report = report.prose(roll_line(roll, width));
    }
    if rolls.len() > shown.len() {
        report = report.line(Line::rows_left_out(rolls.len() - shown.len()));
    }
    Ok(report.field("dice", table(rolls)))
}

/// `4d6kh3  6 (1) 3 5`
fn roll_line(roll: &Roll, width: usize) -> Line {
    let mut line = line![Style::Faint.of(format!("{:<width$} ", roll.dice.to_string()))];
    for (face, fate) in roll.faces.iter().take(SHOWN_FACES) {
        let mark = if roll.dice.explodes_on(face) { "!" } else { "" };
        line = line.then(match fate {
            Fate::Kept => Style::Plain.of(format!(" {face}{mark}")),
            Fate::Dropped => Style::Faint.of(format!(" ({face}{mark})")),
            Fate::Rerolled => Style::Faint.of(format!(" {face}r")),
        });
    }
    match roll.faces.len().saturating_sub(SHOWN_FACES) {
        0 => line,
        more => line.then(Style::Faint.of(format!(" and {} more", text::grouped(more)))),
    }
}

fn table(rolls: Vec<Arc<Roll>>) -> Table {
    let columns = |keys: [&'static str; 2]| keys.map(|key| Column::new(key, Form::Label));
    Table::lazy(columns(["notation", "rolls"]), rolls.len(), move |row| {
        let roll = rolls[row].clone();
        let notation = roll.dice.to_string();
        let faces = Table::lazy(columns(["face", "kept"]), roll.faces.len(), move |place| {
            let (face, fate) = &roll.faces[place];
            vec![Value::plain(face), (*fate == Fate::Kept).into()]
        });
        vec![notation.into(), faces.into()]
    })
}

/// `help dice`. Each indented line is an example that runs, and then its meaning as a comment.
pub const DICE_GUIDE: &str = "\
In an expression, dice notation is a roll, and each mention is a new one. A
question with dice in it is about one trial, and needs no randomizer.

  roll 2d6 + 3                  # also d20, d%, 4dF, 2d[1, 2, 2, 3], ${n}d6
  distribution 4d6kh3           # kh kl dh dl keep or drop the highest or lowest
  odds 2d6ro<=2 >= 10           # ro rerolls once, and rr until it is another
  odds 3d6! >= 20               # ! adds a die on a 6, and !! adds to that die
  distribution 10d10cs>=8       # cs counts the dice that match
  odds a > b where a = d6, b = d8     # where names a roll, to use it twice
  distribution dice(6, 4d6kh3)[6]     # a sorted list; top and bottom take ends
  wait d20 >= 19                      # the number of trials
  odds 12 within 24 --as 2d6          # a random expression is a randomizer too

  function hit(bonus) = if(d20 + $bonus >= 15, 2d6, 0)
  distribution hit(5)                 # see `help function`";
