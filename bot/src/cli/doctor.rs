//! `butler doctor`: prints a line for each check, and fails if any did.

use std::io::{Write, stdout};

use anyhow::{Result, ensure};

use crate::doctor::{self, Verdict};

pub async fn run() -> Result<()> {
    let (mut checks, mut failed) = (0, 0);
    doctor::examine(|finding| {
        checks += 1;
        failed += usize::from(matches!(finding.verdict, Verdict::Bad(_)));
        // With no reader left, the exit status still tells.
        writeln!(stdout(), "{finding}").ok();
    })
    .await?;
    ensure!(failed == 0, "{failed} of {checks} checks failed");
    writeln!(stdout(), "All is well.").ok();
    Ok(())
}
