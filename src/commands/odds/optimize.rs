//! `maximize` and `minimize`.

use super::chance::{self, ChanceAnswer};
use super::distribution::DistributionAnswer;
use super::phrasing::Phrasing;
use super::request::QuestionRequest;
use super::trial::{self, TrialRequest};
use super::{ALL, CHART, RUNNING, SIMULATE, WITHIN, distribution, strategy};
use crate::base::error::{Error, Result, error};
use crate::base::source::Span;
use crate::base::work::Work;
use crate::commands::framework::option::{Choice, LABEL};
use crate::commands::framework::setting::{AS, ROUNDS, SET};
use crate::commands::framework::{Arg, Call, Command, Handler, OptionSpec, Param, WordKind};
use crate::language::question::QuestionKind;
use crate::odds::strategy::{BestPlay, Objective, Sense};
use crate::odds::{Formula, Goal, Refusal};
use crate::output::report::Report;
use crate::randomizer;
use crate::randomizer::program::DecisionGame;

const PARAMS: &[Param] = &[
    Param::required("COMMAND", WordKind::OneOf(QuestionKind::NAMES)),
    Param::required("QUESTION", WordKind::Question),
];

const OPTIONS: &[OptionSpec] = &[
    WITHIN.spec,
    AS.spec,
    SET.spec,
    ROUNDS.spec,
    SIMULATE.spec,
    RUNNING.spec,
    CHART.spec,
    ALL.spec,
    LABEL.spec,
];

pub static MAXIMIZE: Command = Command {
    name: "maximize",
    summary: "Find the strategy with the highest chance or mean",
    params: PARAMS,
    options: OPTIONS,
    details: &[
        "COMMAND is `odds`, `distribution` or `wait`. The question is about a trial or a rule in \
         which `decide(a, b, ...)` or `decide(list)` leaves a choice to the player, who knows every \
         variable and all that has been drawn.",
        "The usual answer is followed by the strategy. `--out FILE.csv` writes all of that.",
    ],
    examples: &["maximize distribution if(decide(keep, again) == keep, x, d6) where x = d6"],
    handler: Handler::Computes(|call| optimize(call, Sense::Maximize)),
};

pub static MINIMIZE: Command = Command {
    name: "minimize",
    summary: "Find the strategy with the lowest chance or mean",
    params: PARAMS,
    options: OPTIONS,
    details: &["See `help maximize`."],
    examples: &[
        "minimize distribution abs(decide(1..6) - d6)",
        "minimize wait sum >= 20 --as \"roll(decide(4, 6))\"",
    ],
    handler: Handler::Computes(|call| optimize(call, Sense::Minimize)),
};

impl Choice for QuestionKind {
    const WHAT: &'static str = "a kind of question";
    const NAMES: &'static [&'static str] = &["odds", "distribution", "wait"];
    const VALUES: &'static [QuestionKind] = &[
        QuestionKind::Chance,
        QuestionKind::Distribution,
        QuestionKind::Wait,
    ];
}

/// A question whose best strategy is wanted.
struct Optimization<'a> {
    kind: QuestionKind,
    sense: Sense,
    objective: Objective<'a>,
    phrasing: Phrasing,
    /// The heading of a distribution's values.
    heading: String,
    /// What the player can see of the draws so far.
    measures: Vec<(String, Formula)>,
}

fn optimize(call: &mut Call, sense: Sense) -> Result<Report> {
    let kind = QuestionKind::named_by(&call.args[0])?;
    let question = call
        .question()
        .expect("binding refuses a call without its question");
    if let Some(given) = &question.given {
        return Err(error!(
            "a strategy cannot have a `given`, since its choices would change what is given"
        )
        .help("put what is known into the game, with `--set` or a variable")
        .at(given.span));
    }
    if let Some(rival) = question.rivals.first() {
        return Err(error!("a strategy has one aim")
            .help("set several side by side with `compare { }`")
            .at(rival.span));
    }

    if trial::question(call).is_some() {
        let request = TrialRequest::of(call, question, kind)?;
        if request.trial.program.first_decision().is_none() {
            return Err(nothing_to_decide(call, "this trial"));
        }
        let (objective, heading) = match kind {
            QuestionKind::Chance => (Objective::TrialChance, ""),
            QuestionKind::Distribution => (Objective::TrialMean, "value"),
            QuestionKind::Wait => (Objective::TrialWait, "trials"),
        };
        let optimization = Optimization {
            kind,
            sense,
            objective,
            phrasing: request.phrasing(call),
            heading: heading.to_owned(),
            measures: Vec::new(),
        };
        return optimization.report(call, &request.trial.decisions()?, |_, refusal| {
            request.refused(refusal)
        });
    }

    let request = QuestionRequest::deciding(call, kind)?.expect("there is a question");
    let randomizer = &request.start.randomizer;
    let Some(game) = randomizer.rule.decisions()? else {
        return Err(nothing_to_decide(call, &randomizer.title()));
    };
    let (drawing, subject) = (request.drawing(), &request.question.subject);
    let (goal, phrasing, heading) = match kind {
        QuestionKind::Chance => (
            Goal::Condition(subject),
            chance::phrasing(&request),
            String::new(),
        ),
        QuestionKind::Distribution => (
            Goal::Quantity(subject),
            distribution::quantity_phrasing(&request),
            "value".to_owned(),
        ),
        QuestionKind::Wait => (
            Goal::Wait,
            distribution::wait_phrasing(&request),
            format!("{}s", request.step()),
        ),
    };
    let optimization = Optimization {
        kind,
        sense,
        objective: Objective::Draws(&drawing, goal),
        phrasing,
        heading,
        measures: request.question.figures(),
    };
    optimization.report(call, &game, |call, refusal| request.refused(call, refusal))
}

impl Optimization<'_> {
    fn report(
        mut self,
        call: &mut Call,
        game: &DecisionGame,
        refused: impl Fn(&Call, Refusal) -> Error,
    ) -> Result<Report> {
        let work = Work::new(call.host);
        let mut best = BestPlay::find(game, self.objective, self.sense, &work)
            .map_err(|it| refused(call, it))?;
        let observed = match call.get(SIMULATE)? {
            Some(games) => Some(
                best.observe(games, call.session.simulations.fork(), &work)
                    .map_err(|it| refused(call, it))?,
            ),
            None => None,
        };

        let aim = match (self.kind, self.sense) {
            _ if best.is_for_ending() => "the best chance of ever ending the wait",
            (QuestionKind::Chance, Sense::Maximize) => "the highest chance",
            (QuestionKind::Chance, Sense::Minimize) => "the lowest chance",
            (_, Sense::Maximize) => "the highest mean",
            (_, Sense::Minimize) => "the lowest mean",
        };
        let play = format!("the strategy for {aim}");
        self.phrasing.start = Some(match self.phrasing.start {
            Some(start) => format!("{start}, and {play}"),
            None => play,
        });

        let phrasing = self.phrasing;
        let report = if self.kind == QuestionKind::Chance {
            call.forbid(&[CHART.spec, ALL.spec], "is for `distribution` and `wait`")?;
            ChanceAnswer {
                phrasing,
                chance: best.chance(),
                observed,
                sequences: None,
            }
            .report(call)?
        } else {
            let distribution = best.distribution(&work).map_err(|it| refused(call, it))?;
            let ever = (self.kind == QuestionKind::Wait).then(|| distribution.ever.clone());
            let answer = DistributionAnswer {
                phrasing,
                distribution: distribution.into(),
                observed,
                heading: self.heading,
            };
            ever.into_iter().fold(answer.report(call)?, |report, ever| {
                report.field("ever", ever)
            })
        };

        let are_chances = self.kind == QuestionKind::Chance || best.is_for_ending();
        Ok(strategy::added_to(
            report,
            best.strategy(&self.measures, &work)?,
            are_chances,
        ))
    }
}

/// Where `odds`, `distribution` or `wait` is written.
pub fn kind_word(call: &Call) -> Span {
    let before_question = |word: &&Arg| {
        call.question()
            .is_some_and(|it| word.span.end <= it.span.start)
    };
    call.args
        .first()
        .filter(before_question)
        .map_or(call.invocation.name.span, |word| word.span)
}

fn nothing_to_decide(call: &Call, subject: &str) -> Error {
    let prefix = call.invocation.name.span;
    error!("{subject} has no `decide`, so there is no strategy to find")
        .instead(prefix.to(call.args[0].span), call.args[0].text.clone())
        .at(prefix)
}

/// The error for a plain question about something that decides.
pub fn needs_strategy(call: &Call, subject: &str) -> Error {
    let command = call.invocation.name.span;
    let written = call.source.written(command);
    randomizer::needs_strategy(subject)
        .instead(command, format!("maximize {written}"))
        .instead(command, format!("minimize {written}"))
        .at(command)
}
