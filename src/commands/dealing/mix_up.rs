//! The warning for a user who has just set one of the pool and the weights, and deals from the other,
//! which is still the default.

use std::sync::LazyLock;

use crate::bag::Pool;
use crate::commands::framework::Call;
use crate::session::Session;
use crate::weights::Weights;

/// What a command deals from.
pub enum DealtFrom {
    Pool,
    Weights,
}

pub fn warn(call: &Call, used: DealtFrom) {
    let session = &*call.session;
    // Whoever has dealt before knows which command is which.
    if session.recording.is_some() {
        return;
    }
    let set_last = || session.default_randomizers()[0].name.clone();
    let are_default = (has_default_pool(session), has_default_weights(session));
    call.host.warn(match (used, are_default) {
        (DealtFrom::Pool, (true, false)) if &*set_last() == "weights" => {
            "`bag` deals from `pool`, which is still the default; `pick` deals from your weights"
        }
        (DealtFrom::Weights, (false, true)) if &*set_last() == "bag" => {
            "`pick` uses `weights`, which are still the default; `bag` deals from your pool"
        }
        _ => return,
    });
}

fn has_default_pool(Session { pool, .. }: &Session) -> bool {
    static DEFAULT: LazyLock<Pool> = LazyLock::new(Pool::default);
    pool.copies() == DEFAULT.copies() && pool.names().iter().eq(DEFAULT.names().iter())
}

fn has_default_weights(Session { weights, .. }: &Session) -> bool {
    static DEFAULT: LazyLock<Weights> = LazyLock::new(Weights::default);
    weights.whole() == DEFAULT.whole() && weights.names().iter().eq(DEFAULT.names().iter())
}
