//! Draws from a pool.
#![allow(dead_code, unused_imports)]
mod bag;
mod check;
mod error;
mod games;
mod limits;
mod names;
mod number;
mod odds;
mod random;
mod randomizer;
mod source;
mod text;
mod watch;
mod weights;
