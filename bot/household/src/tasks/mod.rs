//! Things to do, and chores that come round again and pass from one person to the next.

mod deed;
mod live;
mod task;
mod tools;

use butler_core::Feature;

pub use self::task::{Doer, Repeat, Task};
use crate::board;

pub fn feature() -> Feature {
    Feature {
        name: "tasks",
        migrations: &[include_str!("schema.sql"), board::SCHEMA],
        tools: tools::all(),
        commands: vec![live::command()],
        presses: live::presses(),
    }
}
