//! Which remembered values of a rule make a log most likely, and which others are plausible?

mod log;
mod peak;
mod surface;

use std::ops::ControlFlow;

use itertools::Itertools;

use self::surface::Surface;
use super::Sink;
use super::automaton::Start;
use super::forward::{Filter, Likelihood};
use crate::arithmetic::Verbatim;
use crate::base::error::Result;
use crate::base::names::Item;
use crate::base::source::Span;
use crate::base::watch::Watch;
use crate::base::work::Work;
use crate::odds::chain::Chain;
use crate::randomizer::{Override, Randomizer};

pub use log::HeldLog;
pub use peak::Interval;
pub use surface::{Domain, Setting};

/// A remembered value that is to be found.
pub struct Unknown {
    pub name: String,
    pub domain: Domain,
    /// Where it was asked for.
    pub span: Span,
}

/// A rule, some of whose remembered values are not known.
pub struct Family<'a> {
    pub randomizer: &'a Randomizer,
    pub unknowns: &'a [Unknown],
    /// Whether each game of a log may have been recorded from any point.
    pub anywhere: bool,
    pub watch: &'a dyn Watch,
}

pub enum Fitting {
    Found(Fit),
    /// No values that were tried could deal the log. This is the index of the furthest piece at
    /// which any failed.
    Impossible(usize),
}

pub struct Fit {
    /// The rule with the likeliest values.
    pub best: Randomizer,
    pub log_likelihood: f64,
    /// One for each unknown.
    pub estimates: Vec<Estimate>,
}

pub struct Estimate {
    pub value: Setting,
    /// Its 95% profile-likelihood interval.
    pub plausible: Domain,
}

impl Family<'_> {
    /// A member whose items are those of most others.
    pub fn typical(&self) -> Result<Randomizer> {
        let middles = self.unknowns.iter().map(|unknown| unknown.domain.middle());
        self.member(&middles.collect::<Result<Vec<_>>>()?)
    }

    pub fn fit(&self, log: &HeldLog) -> Result<Fitting> {
        let domains = self.unknowns.iter().map(|it| &it.domain).collect_vec();
        let expected_trials: u64 = domains.iter().map(|domain| domain.trials()).product();
        let mut trials = 0;
        let mut furthest = 0;
        let log_likelihood = |settings: &[Setting]| {
            trials += 1;
            let total = expected_trials.max(trials + 1);
            self.watch.progress(trials, Some(total))?;

            let score = self.score(settings, log);
            let score = score.map_err(|error| error.within(self.described(settings)))?;
            furthest = furthest.max(score.pieces);
            Ok(score.likelihood.log())
        };

        let mut surface = Surface::new(&domains, log_likelihood);
        let peak = surface.peak()?;
        if !peak.height.is_finite() {
            return Ok(Fitting::Impossible(furthest));
        }

        let estimate = |unknown: usize| {
            Ok(Estimate {
                value: peak.settings[unknown].clone(),
                plausible: surface.plausible(&peak, unknown)?,
            })
        };
        Ok(Fitting::Found(Fit {
            estimates: (0..domains.len()).map(estimate).collect::<Result<_>>()?,
            best: self.member(&peak.settings)?,
            log_likelihood: peak.height,
        }))
    }

    fn member(&self, settings: &[Setting]) -> Result<Randomizer> {
        let mut overrides = Vec::new();
        for (unknown, setting) in self.unknowns.iter().zip(settings) {
            overrides.push(Override {
                name: unknown.name.clone(),
                value: setting.convert(&mut |text| Ok(text.to_string()))?,
                span: unknown.span,
            });
        }
        let randomizer = self.randomizer.clone();
        randomizer.starting_from(&overrides, self.watch)
    }

    fn score(&self, settings: &[Setting], log: &HeldLog) -> Result<Score> {
        let member = self.member(settings)?;
        let mut filter = Filter::of(Chain::of_items(&*member.rule, &Work::new(self.watch))?);
        let start = if self.anywhere {
            filter.add_inside_priors()?.inside
        } else {
            Start::NEW_GAME
        };
        filter.restart(start);

        let mut scorer = Scorer {
            filter,
            start,
            score: Score {
                likelihood: Likelihood::ONE,
                pieces: 0,
            },
        };
        log.replay(member.names(), &mut scorer, self.watch)?;
        Ok(scorer.score)
    }

    /// `with rate = 0.006 and start = 74`.
    fn described(&self, settings: &[Setting]) -> String {
        let pairs = self.unknowns.iter().zip(settings);
        let mut pairs =
            pairs.map(|(unknown, value)| format!("{} = {}", unknown.name, value.brief(&Verbatim)));
        format!("with {}", pairs.join(" and "))
    }
}

/// How one rule fares on a log.
struct Score {
    likelihood: Likelihood,
    /// The pieces before the first that it could not have dealt.
    pieces: usize,
}

struct Scorer<'a> {
    filter: Filter<'a>,
    start: Start,
    score: Score,
}

impl Sink for Scorer<'_> {
    fn take(&mut self, pieces: &[Item]) -> Result<()> {
        for &piece in pieces {
            let chance = self.filter.observe(piece)?;
            self.score.likelihood.multiply(chance);
            if chance == 0.0 {
                break;
            }
            self.score.pieces += 1;
        }
        Ok(())
    }

    fn unknown_piece(&mut self, _: &str) -> Result<()> {
        self.score.likelihood.multiply(0.0);
        Ok(())
    }

    fn end_game(&mut self, _: usize) -> Result<()> {
        self.filter.restart(self.start);
        Ok(())
    }

    fn demand(&self) -> ControlFlow<()> {
        if self.score.likelihood.log().is_finite() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}
