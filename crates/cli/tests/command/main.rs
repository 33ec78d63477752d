//! The real binary, as users run it.

mod approx;
mod automatic;
mod blanks;
mod compare;
mod export;
mod fit;
mod folder;
mod predict;
mod refusals;
mod report;
mod safety;
mod saved;
mod series;
mod slips;
mod tools;
