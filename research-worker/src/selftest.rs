//! `research-worker selftest`: locks itself as a job does, then tries each forbidden act.

use std::io::{self, Write};
use std::process::ExitCode;

use landlock::RulesetStatus;

use crate::lock::{self, Role, probes};

pub fn run() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let extras = lock::apply(Role::Job, &[])?;
    let mut out = io::stdout().lock();
    let mut role = Role::Job;
    let mut held = true;
    for probe in probes::all() {
        if probe.role != role {
            role = probe.role;
            lock::narrow(role)?;
        }
        let refused = probe.refused();
        held &= refused;
        writeln!(out, "{}: {}", probe.act, if refused { "refused" } else { "ALLOWED" })?;
    }
    let bounding_set = if extras.bounding_set_empty { "empty" } else { "kept, because emptying it takes a privilege" };
    writeln!(out, "capability bounding set: {bounding_set}")?;
    let landlock = match extras.landlock {
        RulesetStatus::FullyEnforced => "enforced",
        RulesetStatus::PartiallyEnforced => "enforced as far as this kernel can",
        RulesetStatus::NotEnforced => "not available on this system",
    };
    writeln!(out, "Landlock: {landlock}")?;
    writeln!(out, "{}", if held { "The lock holds." } else { "The lock does NOT hold." })?;
    Ok(if held { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
