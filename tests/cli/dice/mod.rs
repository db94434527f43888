//! Dice notation, trials and functions.

mod functions;
mod notation;
mod trials;
