//! `calc`, and the text of `help expressions`.

use crate::arithmetic::{Datum, List, Real};
use crate::base::error::{Result, error};
use crate::base::number::{Number, format};
use crate::base::text;
use crate::commands::framework::option::LABEL;
use crate::commands::framework::{Call, Command, Handler, Param, WordKind};
use crate::language::resolve::{Wanted, advice_on_name};
use crate::language::syntax::ExpressionKind;
use crate::language::{Phrase, Verbatim};
use crate::output::report::{Line, Report, Style, line};

pub static CALC: Command = Command {
    name: "calc",
    summary: "Work out an expression, exactly where it can be",
    params: &[Param::required("EXPRESSION", WordKind::Expression)],
    options: &[LABEL.spec],
    details: &["`help expressions` shows the operators and functions."],
    examples: &[
        "calc 1 - (5/6)^4",
        "calc 4 * choose(13, 5) / choose(52, 5)",
        "let p = odds I --within 3; calc $p^2",
    ],
    handler: Handler::Computes(calc),
};

/// The significant digits of the decimal beside a fraction, and of a float.
const DECIMAL_DIGITS: usize = 12;
const FLOAT_DIGITS: usize = 15;
/// The most digits of a fraction, and of a whole number, that are spelled out.
const FRACTION_DIGITS: usize = 200;
const WHOLE_DIGITS: usize = 2_000;
/// The most entries of a list that are shown.
const SHOWN_ENTRIES: usize = 1_000;

fn calc(call: &mut Call) -> Result<Report> {
    let expression = call.expression();
    let host = call.host;
    if let ExpressionKind::Name(name) = &expression.kind
        && let Some(advice) = advice_on_name(name)
    {
        return Err(error!("`{name}` is only a name here")
            .help(advice)
            .at(expression.span));
    }
    let value = call.random_scope().evaluate(Wanted::Value, expression)?;

    // An estimate that nothing was done to keeps its margin.
    if let Some(estimate @ Number::Simulated { .. }) = value.as_number() {
        let report = Report::default().line(format::amount(estimate));
        return Ok(report.main_field("value", estimate.clone()));
    }

    let datum = value.to_datum(host).map_err(|it| it.at(expression.span))?;
    Ok(Report::default()
        .line(value_line(&datum))
        .main_field("value", datum))
}

pub fn value_line(value: &Datum<Phrase>) -> Line {
    match value {
        Datum::Number(number) => number_line(number),
        Datum::Bool(truth) => truth.to_string().into(),
        Datum::Text(text) => text.to_string().into(),
        Datum::List(list) => list_line(list),
    }
}

/// `671/1296 = 0.517746913580`, or as much of that as there is.
fn number_line(real: &Real) -> Line {
    let number = real.to_number();
    let remarked = |digits, remark| {
        let decimal = format::significant(&number, digits);
        line![decimal, " ", Style::Faint.of(remark)]
    };

    let exact = match &number {
        Number::Exact(exact) => exact,
        Number::Numeric(_) => return remarked(FLOAT_DIGITS, "(numeric)"),
        _ => return remarked(6, "(from a simulated number)"),
    };
    let is_whole = exact.denominator().is_one();
    let most_digits = if is_whole {
        WHOLE_DIGITS
    } else {
        FRACTION_DIGITS
    };
    let Some(fraction) = format::fraction(exact, most_digits) else {
        return remarked(DECIMAL_DIGITS, "(exact, rounded here)");
    };

    let decimal = real.short_decimal();
    let decimal = decimal.unwrap_or_else(|| format::significant(&number, DECIMAL_DIGITS));
    if decimal == fraction || (is_whole && real.to_i64().is_some()) {
        fraction.into()
    } else {
        format!("{fraction} = {decimal}").into()
    }
}

fn list_line(list: &List<Phrase>) -> Line {
    let written = Datum::List(list.clone()).literal(SHOWN_ENTRIES, &Verbatim);
    if list.len() <= SHOWN_ENTRIES {
        return written.into();
    }

    let length = format!(" ({} entries)", text::grouped(list.len()));
    line![written, Style::Faint.of(length)]
}

/// The indented lines are examples, which run in order in a new session.
pub const EXPRESSIONS_GUIDE: &str = "\
An expression stands after calc, let, if, while, assert and repeat, and in ${ }.
In it, $n is a variable and a bare name is an item. Numbers are exact.
  calc 1 - (5/6)^4                 # + - * / ^ mod; 5% is 1/20
  calc choose(52, 5)               # factorial min max abs floor ceil round
  calc round(ln(2) / sqrt(3), 4)   # sqrt, ln and exp are numeric
  let n = 2 * 12                   # holds a value
  calc 20 <= $n < 30 and $n != 25  # == != < <= > >= chain; and, or, not
  pool land=$n other=${60 - n}     # in ${ }, a bare name is a variable
  echo \"lands: ${percent(n / 60)}\" # it works in double quotes too
  let deck = [land] * 3 + [bolt]   # * repeats a list, and + joins two
  calc $deck[4]                    # lists count from 1
  calc $deck[2..9]                 # a slice stops at the list's end
  let deck[1] = elf                # changes one entry
  calc elf in $deck or $n in 1..9  # a..b is the whole numbers from a to b
  calc count($deck, land)          # len sum sort find without
  calc roll(6) + roll(6)           # random, as is chance(25%)
  calc pick(gold=9, gem=1)         # pick(list) shuffle(list) sample(list, k)
  let p = odds land within 7       # a result stands for its main value,
  echo $p.chance.method            # and has the fields of its JSON
  while $n > 1 { let n = $n / 2 }  # for goes through a list or a table
  sweep k in 1..7 { odds land within $k }                # a table and a chart
  solve x in 0..1 --target 50% { calc 1 - (1 - $x)^10 }  # the x that gives 50%
";
