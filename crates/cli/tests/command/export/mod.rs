//! Runs each export in the program that it is for, and compares its answers with `predict`.

mod cases;
mod command;
mod compiled;
mod interpreted;
