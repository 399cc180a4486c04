//! What one folder of the household brings: tables, tools, commands and buttons.

use anyhow::Result;

use crate::{Ask, Permit, Rich, Tool, say};

#[derive(Default)]
pub struct Feature {
    pub name: &'static str,
    /// SQL scripts, each run once, in order. A released script is never edited; add another.
    pub migrations: &'static [&'static str],
    pub tools: Vec<Tool>,
    pub commands: Vec<Command>,
    pub presses: Vec<Press>,
}

type RunCommand = dyn Fn(&Permit, &Ask, &str) -> Result<()> + Send + Sync;

/// A `/command`: the member's own act, with no model and no card. A [`crate::Problem`] is their reply.
pub struct Command {
    pub name: &'static str,
    pub(crate) run: Box<RunCommand>,
}

impl Command {
    /// `run` gets the words after the command.
    pub fn new(name: &'static str, run: impl Fn(&Permit, &Ask, &str) -> Result<()> + Send + Sync + 'static) -> Self {
        Self { name, run: Box::new(run) }
    }

    /// Its line in the menu, which is `command-NAME` in the catalogue.
    pub fn help(&self) -> Rich {
        say!(&format!("command-{}", self.name))
    }
}

/// A tap by a member on a button that the post really has, in the chat that the post is in.
pub struct Pressed<'a> {
    pub post: i64,
    pub verb: &'a str,
    pub argument: &'a str,
}

type RunPress = dyn Fn(&Permit, &Ask, &Pressed) -> Result<Rich> + Send + Sync;

/// What the buttons with one verb do: the member's own act. The result, or a [`crate::Problem`], is
/// shown to them for a moment.
pub struct Press {
    pub(crate) verb: &'static str,
    pub(crate) run: Box<RunPress>,
}

impl Press {
    pub fn new(
        verb: &'static str,
        run: impl Fn(&Permit, &Ask, &Pressed) -> Result<Rich> + Send + Sync + 'static,
    ) -> Self {
        Self { verb, run: Box::new(run) }
    }
}
