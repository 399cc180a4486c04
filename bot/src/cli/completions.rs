//! `butler completions SHELL`: needs no home and no settings.

use std::io::{self, ErrorKind, Write};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

pub fn run(shell: Shell) -> Result<()> {
    // The generator panics if a write fails, so it is not given the real output.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::Arguments::command(), "butler", &mut script);
    match io::stdout().write_all(&script) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}
