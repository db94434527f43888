//! Formulas that give what the chain would, for less work. Each is tested against the chain.

pub mod bag_drought;
pub mod bag_wait;
pub mod collection;
pub mod counting;
pub mod power;
