//! `butler completions SHELL`: needs no home and no settings.

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use super::output::print_with;

pub fn run(shell: Shell) -> Result<()> {
    // The generator panics if a write fails, so it is not given the real output.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut super::Arguments::command(), "butler", &mut script);
    print_with(|out| out.write_all(&script))
}
