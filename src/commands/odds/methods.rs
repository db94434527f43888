//! `methods`.

use std::hint::black_box;
use std::time::Duration;

use dashu_int::UBig;

use crate::base::error::Result;
use crate::base::host::Host;
use crate::base::names::Item;
use crate::base::number::format;
use crate::base::random::{Dealer, FIXED_SEED, Generator};
use crate::base::text;
use crate::commands::framework::{Call, Command, Handler};
use crate::language::{Column, Form, Table, Value};
use crate::output::report::{Part, Report};
use crate::weights::{Method, Weights};

pub static METHODS: Command = Command {
    name: "methods",
    summary: "Measure the three ways to pick, on the present weights",
    params: &[],
    options: &[],
    details: &[
        "The times are measured on this machine, and so differ from run to run. \
         `pick --explain` shows how each method works.",
    ],
    examples: &["methods", "weights item1..999=1000 rare=1; methods"],
    handler: Handler::Reports(methods),
};

/// How long the set-up and the picks of each method are timed for.
const TRIAL: Duration = Duration::from_millis(20);

/// What a method costs on some weights.
struct Cost {
    method: Method,
    bytes: UBig,
    /// The seconds to set up and the seconds per pick, or the reason why the method cannot be used.
    timing: Result<(f64, f64)>,
}

fn methods(call: &mut Call) -> Result<Report> {
    let weights = &call.session.weights;
    let costs = Method::ALL.map(|method| measure(method, weights, call.host));
    let costs: Vec<Cost> = costs.into_iter().collect::<Result<_>>()?;
    let table = table(&costs);

    let heading = format!(
        "{}, whose weights in lowest terms add up to {}",
        text::counted(weights.names().count(), "item"),
        text::excerpt(&text::grouped(weights.total()))
    );
    let refusals = costs.iter().filter_map(|cost| cost.timing.as_ref().err());
    let default = weights.default_method().name();
    let note = format!("With no `--method`, `pick` uses {default} for these weights.");
    Ok(Report::default()
        .main_field("default", default)
        .rows_field("rows", table.clone())
        .prose(heading)
        .part(Part::table(table))
        .notes(refusals.map(|refusal| format!("Not built: {}.", refusal.message())))
        .notes([note]))
}

fn measure(method: Method, weights: &Weights, host: &dyn Host) -> Result<Cost> {
    let (bytes, timing) = match weights.build_picker(method) {
        Ok(picker) => {
            let setup_seconds = seconds_each(host, || _ = black_box(weights.build_picker(method)))?;
            let bytes = picker.bytes().into();
            let pick_seconds = seconds_a_pick(picker.dealer(Generator::new(FIXED_SEED)), host)?;
            (bytes, Ok((setup_seconds, pick_seconds)))
        }
        Err(refusal) => (weights.table_bytes(), Err(refusal)),
    };
    Ok(Cost {
        method,
        bytes,
        timing,
    })
}

fn seconds_a_pick(mut dealer: Box<dyn Dealer>, host: &dyn Host) -> Result<f64> {
    let mut buffer = [Item::default(); 2048];
    let seconds = seconds_each(host, || dealer.deal(black_box(&mut buffer)))?;
    Ok(seconds / buffer.len() as f64)
}

/// The mean time of some work. It is repeated, since a browser's clock is too coarse for one go.
fn seconds_each(host: &dyn Host, mut work: impl FnMut()) -> Result<f64> {
    let mut times = 0;
    let start = host.clock()?;
    while times == 0 || host.clock()? - start < TRIAL {
        host.poll()?;
        work();
        times += 1;
    }
    Ok((host.clock()? - start).as_secs_f64() / f64::from(times))
}

fn table(costs: &[Cost]) -> Table {
    let columns = [
        Column::new("name", Form::Label).headed("method"),
        Column::new("memory", Form::Label),
        Column::new("time", Form::Label).headed("time a pick"),
        Column::new("bytes", Form::Hidden),
        Column::new("setup_seconds", Form::Hidden),
        Column::new("pick_seconds", Form::Hidden),
        Column::display("size here", Form::Figure),
        Column::display("set-up", Form::Figure),
        Column::display("a pick", Form::Figure),
    ];
    Table::new(columns, costs.iter().map(row))
}

fn row(cost: &Cost) -> Vec<Value> {
    let (memory, time) = match cost.method {
        Method::Table => ("O(total)", "O(1)"),
        Method::Cumulative => ("O(items)", "O(log items)"),
        Method::Alias => ("O(items)", "O(1)"),
    };
    let (setup, pick) = cost.timing.as_ref().ok().copied().unzip();

    vec![
        cost.method.name().into(),
        memory.into(),
        time.into(),
        Value::approximate_count(cost.bytes.to_f64().value()),
        setup.into(),
        pick.into(),
        format::bytes(&cost.bytes).into(),
        setup.map(duration).into(),
        pick.map(duration).into(),
    ]
}

fn duration(seconds: f64) -> String {
    let (unit, size) = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)]
        .into_iter()
        .find(|&(_, size)| seconds >= size)
        .unwrap_or(("ns", 1e-9));
    format!("{} {unit}", format::rounded(seconds / size, 2))
}
