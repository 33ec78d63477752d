//! The real binary, as users run it.

mod approx;
mod automatic;
mod compare;
mod docs;
mod export;
mod fit;
mod folder;
mod predict;
mod refusals;
mod report;
mod safety;
mod saved;
mod series;
mod tools;
