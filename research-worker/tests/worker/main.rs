//! Black-box tests of the `research-worker` binary.

mod bot;
mod fetch;
mod files;
mod injections;
mod lock;
mod read;
mod research;
mod site;
mod uploads;
