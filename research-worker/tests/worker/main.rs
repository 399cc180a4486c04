//! Black-box tests of the `research-worker` binary.

mod arm64;
mod bot;
mod fetch;
mod files;
mod fuzz;
mod injections;
mod lock;
mod read;
mod research;
mod site;
mod uploads;
