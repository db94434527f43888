//! Which randomizer dealt this? Bayes' rule ranks the candidates, and the leader is then tested for
//! whether it fits at all.

mod fit;
mod follower;
mod recency;

use self::follower::Follower;
use super::Sink;
use super::forward::Likelihood;
use crate::base::error::Result;
use crate::base::names::{Item, Names};
use crate::base::watch::Watch;
use crate::randomizer::{Partition, Randomizer};

pub use follower::Beginning;

/// The probability below which the leader is not named as the answer.
pub const CONVINCING: f64 = 0.99;

/// An approximate likelihood knows nothing of how a game opens. For `tgm3` its logarithm falls short
/// by about 0.9 a game, and this much is allowed for.
const OPENING_SHORTFALL: f64 = 1.25;

/// The result of ranking the candidates.
pub struct Identification {
    pub pieces: u64,
    /// The best first.
    pub ranking: Vec<Standing>,
    /// Whether the leader could well have dealt it.
    pub fits: bool,
}

/// How one candidate fared.
pub struct Standing {
    pub randomizer: Randomizer,
    pub probability: f64,
    /// The position of the first piece that it could not have dealt.
    pub ruled_out_at: Option<u64>,
    /// Whether its likelihood is an approximation, since it has no model.
    pub approximate: bool,
    /// Whether the recording was taken to begin with its game, as its states could not be listed.
    pub from_the_start: bool,
}

/// Ranks one or more candidates on a recording.
pub struct Ranker<'a> {
    candidates: Vec<Candidate<'a>>,
    beginning: Beginning,
    watch: &'a dyn Watch,
    pieces: u64,
    games: u64,
    /// The first pieces, game by game, for the test of fit.
    kept: Vec<Vec<Item>>,
    most_kept: usize,
}

/// A randomizer, with its likelihood so far.
struct Candidate<'a> {
    randomizer: &'a Randomizer,
    /// Its item for each of the recording's, if it has one.
    own_items: Vec<Option<Item>>,
    relabelling: Relabelling,
    follower: Follower<'a>,
    likelihood: Likelihood,
    ruled_out_at: Option<u64>,
}

impl Candidate<'_> {
    /// Takes pieces that come after `earlier` others.
    fn take(&mut self, pieces: &[Item], earlier: u64) -> Result<()> {
        for (position, piece) in (earlier + 1..).zip(pieces) {
            let chance = match self.own_items[piece.index()] {
                Some(item) => self.follower.observe(self.relabelling.label(item))?,
                None => 0.0,
            };

            self.likelihood.multiply(chance);
            if chance == 0.0 {
                self.ruled_out_at = Some(position);
                break;
            }
        }
        Ok(())
    }
}

impl<'a> Ranker<'a> {
    /// The recording's pieces are items of `names`.
    pub fn new(
        randomizers: &'a [Randomizer],
        names: &Names,
        beginning: Beginning,
        watch: &'a dyn Watch,
    ) -> Result<Ranker<'a>> {
        let candidate = |randomizer: &'a Randomizer| {
            Ok(Candidate {
                randomizer,
                own_items: names.iter().map(|n| randomizer.names().find(n)).collect(),
                relabelling: Relabelling::new(randomizer.rule.symmetry()),
                follower: Follower::new(&*randomizer.rule, beginning, watch)?,
                likelihood: Likelihood::ONE,
                ruled_out_at: None,
            })
        };

        Ok(Ranker {
            candidates: randomizers.iter().map(candidate).collect::<Result<_>>()?,
            beginning,
            watch,
            pieces: 0,
            games: 0,
            kept: vec![Vec::new()],
            most_kept: fit::pieces_tested(names.count()),
        })
    }

    pub fn finish(mut self) -> Result<Identification> {
        self.candidates.sort_by(|a, b| {
            let by_likelihood = b.likelihood.log().total_cmp(&a.likelihood.log());
            by_likelihood.then(b.ruled_out_at.cmp(&a.ruled_out_at))
        });

        Ok(Identification {
            pieces: self.pieces,
            ranking: self.ranking(),
            fits: self.leader_fits()?,
        })
    }

    fn ranking(&self) -> Vec<Standing> {
        let best = self.candidates[0].likelihood.log();
        // Over many games the shortfall adds up, and must not be taken for evidence.
        let allowance = OPENING_SHORTFALL * self.games.saturating_sub(1) as f64;
        let odds = |candidate: &Candidate| match candidate.ruled_out_at {
            Some(_) => 0.0,
            None if candidate.follower.is_approximate() => {
                libm::exp(candidate.likelihood.log() + allowance - best).min(1.0)
            }
            None => libm::exp(candidate.likelihood.log() - best),
        };
        // The leader's odds are 1, unless all are ruled out.
        let total = self.candidates.iter().map(odds).sum::<f64>().max(1.0);

        let standing = |candidate: &Candidate| Standing {
            randomizer: candidate.randomizer.clone(),
            probability: odds(candidate) / total,
            ruled_out_at: candidate.ruled_out_at,
            approximate: candidate.follower.is_approximate(),
            from_the_start: candidate.follower.needs_the_start(),
        };
        let mut ranking: Vec<Standing> = self.candidates.iter().map(standing).collect();
        ranking.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        ranking
    }

    fn leader_fits(&mut self) -> Result<bool> {
        let leader = &mut self.candidates[0];
        if leader.ruled_out_at.is_some() {
            return Ok(false);
        }

        let own_item = |piece: &Item| leader.own_items[piece.index()];
        let own_game = |game: &Vec<Item>| game.iter().filter_map(own_item).collect();
        let games: Vec<Vec<Item>> = self.kept.iter().map(own_game).collect();

        fit::fits(&mut leader.follower, &games, self.beginning)
    }

    fn room_to_keep(&self) -> usize {
        (self.most_kept as u64).saturating_sub(self.pieces) as usize
    }
}

impl Sink for Ranker<'_> {
    fn take(&mut self, pieces: &[Item]) -> Result<()> {
        for candidate in &mut self.candidates {
            if candidate.ruled_out_at.is_none() {
                self.watch.poll()?;
                candidate.take(pieces, self.pieces)?;
            }
        }

        let room = self.room_to_keep();
        if let Some(game) = self.kept.last_mut() {
            game.extend(pieces.iter().take(room));
        }
        self.pieces += pieces.len() as u64;
        Ok(())
    }

    fn end_game(&mut self, _: usize) -> Result<()> {
        self.games += 1;
        for candidate in &mut self.candidates {
            candidate.relabelling.restart();
            candidate.follower.restart(self.beginning);
        }

        if self.room_to_keep() > 0 {
            self.kept.push(Vec::new());
        }
        Ok(())
    }
}

/// Renames the items that a rule treats alike, in the order in which a game shows them.
///
/// That changes no chance, and it makes the starts of games alike: all 5,040 first bags of a 7-bag
/// become one. So a filter has few beginnings to work out, however many games there are.
struct Relabelling {
    symmetry: Partition,
    members: Vec<Vec<Item>>,
    /// How many of each class's members are in use as labels.
    used: Vec<usize>,
    labels: Vec<Option<Item>>,
    /// The items that have a label.
    seen: Vec<Item>,
}

impl Relabelling {
    fn new(symmetry: Partition) -> Relabelling {
        let members = symmetry.members();
        Relabelling {
            used: vec![0; members.len()],
            labels: vec![None; members.iter().map(Vec::len).sum()],
            seen: Vec::new(),
            members,
            symmetry,
        }
    }

    /// Begins another game.
    fn restart(&mut self) {
        for item in self.seen.drain(..) {
            self.labels[item.index()] = None;
            self.used[self.symmetry.class(item).index()] = 0;
        }
    }

    #[inline]
    fn label(&mut self, item: Item) -> Item {
        *self.labels[item.index()].get_or_insert_with(|| {
            let class = self.symmetry.class(item).index();
            let label = self.members[class][self.used[class]];
            self.used[class] += 1;
            self.seen.push(item);
            label
        })
    }
}
