//! Which randomizer dealt this? Bayes' rule ranks the candidates, and the leader is then tested for
//! whether it fits at all.

mod fit;
mod follower;
mod ranking;
mod recency;
mod relabelling;

pub use follower::Beginning;
pub use ranking::{CONVINCING, Identification, Ranker, Standing};
