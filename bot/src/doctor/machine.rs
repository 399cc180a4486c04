//! This machine: the worker's sandbox, the time zone, the disk and the files' modes.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use butler_core::shorten;
use jiff::Timestamp;
use nix::errno::Errno;
use nix::unistd::{AccessFlags, access};
use tokio::time::timeout;

use super::{Finding, PATIENCE, modes};
use crate::health::Room;
use crate::research::worker;
use crate::settings::Settings;

/// What a running butler writes in, once it is there.
const WRITTEN_FILES: [&str; 6] =
    ["butler.db", "butler.db-wal", "butler.db-shm", "audit.jsonl", "run.lock", "heartbeat"];
const WRITTEN_FOLDERS: [&str; 2] = ["files", "backups"];

/// `is_whole` is whether all of the settings could be read.
pub async fn check(settings: &Settings, is_whole: bool) -> Vec<Finding> {
    let zone = settings.zone().map(|zone| {
        let now = Timestamp::now().to_zoned_datetime(zone);
        format!("it is {} in {}", now.strftime("%A %H:%M"), now.time_zone().iana_name().unwrap_or_default())
    });
    let mut findings = vec![Finding::of("Sandbox", sandbox().await)];
    findings.extend((is_whole || settings.timezone.is_some()).then(|| Finding::of("Time zone", zone)));
    findings.push(Finding::of("Disk", disk(settings.home.path())));
    findings.push(Finding::new("File modes", modes::check(settings)));
    findings
}

/// The worker is started just as for a job, so a container's or a service's limits show here too.
async fn sandbox() -> Result<String> {
    let program = worker::program();
    let output = timeout(PATIENCE, worker::command("selftest").output()).await;
    let output = output.ok().context("research-worker hung in its self-test: install it again")?;
    let output = match output {
        Ok(output) => output,
        Err(error) => bail!(
            "{} did not start ({error}), so research and documents are off. Install research-worker beside butler, \
             and make it executable",
            program.display()
        ),
    };
    let printed = String::from_utf8_lossy(&output.stdout);
    let allowed: Vec<_> = printed.lines().filter_map(|line| line.strip_suffix(": ALLOWED")).collect();
    const FIX: &str =
        "It needs Linux with seccomp, and no emulator. Run `research-worker selftest`, and see docs/sandbox.md";
    ensure!(allowed.is_empty(), "the worker's lock does not hold, and lets it {}. {FIX}", allowed.join(", "));
    let refused = printed.lines().filter(|line| line.ends_with(": refused")).count();
    let complaint = shorten(String::from_utf8_lossy(&output.stderr).trim(), 300);
    ensure!(
        output.status.success() && refused > 0,
        "research-worker could not lock itself ({}; {complaint}). {FIX}",
        output.status
    );
    let extras = printed.lines().filter(|line| line.contains(": ") && !line.ends_with(": refused"));
    Ok(format!("the worker was refused all {refused} forbidden acts; {}", extras.collect::<Vec<_>>().join("; ")))
}

fn disk(home: &Path) -> Result<String> {
    // The first run makes the home, in the nearest folder that exists.
    let folder = home.ancestors().find(|folder| folder.exists()).unwrap_or(home);
    ensure!(
        folder.is_dir() && access(folder, AccessFlags::W_OK | AccessFlags::X_OK).is_ok(),
        "this user cannot write in {}. Give it to them with chown, or set BUTLER_HOME to a folder of theirs",
        folder.display()
    );
    for path in WRITTEN_FOLDERS.iter().chain(&["identity", "skills"]).map(|name| home.join(name)) {
        ensure!(path.is_dir() || !path.exists(), "{} is not a folder. Move it out of the way", path.display());
    }
    let written = WRITTEN_FILES.iter().chain(&WRITTEN_FOLDERS).copied();
    let is_shut = |name: &&str| {
        access(&home.join(name), AccessFlags::R_OK | AccessFlags::W_OK).is_err_and(|why| why != Errno::ENOENT)
    };
    let shut: Vec<_> = written.filter(is_shut).collect();
    ensure!(
        shut.is_empty(),
        "this user cannot write {} in {}. Give that to them with chown, and make it writable with `chmod u+rw`",
        shut.join(", "),
        home.display()
    );
    let room = Room::in_home(folder)?;
    match room.shortage() {
        Some(why) => bail!("{}", why.plain().as_str()),
        None => Ok(format!("{} MB free in {}", room.free, folder.display())),
    }
}
