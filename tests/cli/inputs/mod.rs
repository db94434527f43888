//! Files and lines as people write them. Every form in a list must give the same result.

mod blocks;
mod decks;
mod encodings;
mod logs;
mod nested;
mod pools;
mod rolls;
mod round_trip;
mod sample;
mod samples;
mod sections;
mod tables;
mod typed;
mod words;
mod workbooks;
