//! Users' rules, compiled to small programs.
//!
//! A [`Machine`](machine::Machine) runs a program until it needs a random result. A player supplies
//! one from a generator. The model supplies every possible result in turn, and merges the machines
//! that become equal.
//!
//! | Module | Job |
//! |---|---|
//! | `code`, `texts` | The instructions, and the interned strings |
//! | `machine` | Executes instructions |
//! | `analysis` | Static analysis: bounds on values, and what a model may forget or leave out |
//! | `explore` | Enumerates the outcomes of random calls |
//! | `survey` | Finds and names the items that a rule can give |
//! | `play` | Deals games |
//! | `model` | Builds the Markov chain |
//! | `rule` | Presents all of this as a [`Rule`](super::Rule) |
//! | `decisions` | Presents a program with `decide` to the solver of strategies |
//! | `trial`, `function` | Programs that give one value |

mod analysis;
mod code;
mod decisions;
mod explore;
mod function;
mod machine;
mod model;
mod play;
mod rule;
mod survey;
mod texts;
mod trial;

pub use analysis::{Futility, FutilityKind, Interval};
pub use code::{
    Address, Constant, DrawnRandomizer, InlinedCall, Instruction, Loop, Operand, Program, Slot,
    SlotInfo,
};
pub use decisions::{
    DecisionGame, Event, Feature, FeatureKind, Moves, PackedPosition, Packer, PlayerView,
};
pub use function::{Relocation, UserFunction};
pub use rule::WrittenRule;
pub use survey::check_output;
pub use texts::Texts;
pub use trial::{Trial, TrialResult, TrialResults};
