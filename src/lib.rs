//! Draws from a pool.
#![allow(dead_code, unused_imports)]
mod bag;
mod error;
mod limits;
mod names;
mod number;
mod random;
mod source;
mod text;
mod watch;
mod weights;
