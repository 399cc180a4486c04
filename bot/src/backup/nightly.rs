//! The night's round: a backup into `backups/`, and then the deleting of what is too old.

use std::fs;
use std::time::Duration;

use anyhow::{Result, anyhow};
use butler_core::Reader;
use jiff::civil::{Date, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp, ToSpan};
use tokio::task::spawn_blocking;
use tokio::time::{Instant, sleep};

use super::{BEFORE_UPGRADE, Backups, ensure_room};
use crate::butler::Butler;
use crate::health::{self, Fault, Part};
use crate::retention;
use crate::settings::{Home, Settings};

const AT: Time = Time::constant(3, 0, 0, 0);
const USUALLY_KEPT: usize = 7;
const UPGRADES_KEPT: Duration = Duration::from_secs(90 * 24 * 3600);
/// Messages that waited for the start come first.
const AFTER_THE_START: Duration = Duration::from_secs(5);
/// A timer misses a suspend or a jump of the wall clock, so the clock is read this often.
const LOOK_EVERY: Duration = Duration::from_secs(60);
const AFTER_A_FAULT: Duration = Duration::from_secs(3600);
/// To such a clock, what is recent looks old. One that was set by the wrong zone is less far out than this.
const FAR_AHEAD: SignedDuration = SignedDuration::from_hours(24);
/// What the butler itself needs on the disk meanwhile.
const SPARE_BYTES: u64 = 32 << 20;

/// `clock_error` gives a second opinion on how far this machine's clock is ahead, if there is one to be had.
pub async fn each_night(
    butler: &Butler,
    settings: &Settings,
    clock_error: impl AsyncFn() -> Option<SignedDuration>,
) -> ! {
    let (mut last, mut retry) = (None, None::<Instant>);
    sleep(AFTER_THE_START).await;
    loop {
        let night = last_night(butler.store.now(), butler.gate.zone());
        if last != Some(night) || retry.is_some_and(|retry| retry <= Instant::now()) {
            let backup = back_up(butler, settings, night).await;
            match &backup {
                Ok(false) if retry.is_none() => {}
                Ok(_) => health::works(&butler.store, &Part::Backup),
                Err(error) => {
                    tracing::error!("the nightly backup failed: {error:#}");
                    health::fails(&butler.store, &Part::Backup, Fault::lasting(health::reason(error)));
                }
            }
            let tidied = match clock_error().await {
                Some(ahead) if ahead > FAR_AHEAD => {
                    Err(anyhow!("this machine's clock is {} hours ahead", ahead.as_hours()))
                }
                _ => retention::tidy(&butler.store, settings.keep_conversations_days).await,
            };
            if let Err(error) = &tidied {
                tracing::warn!("nothing old is deleted for now: {error:#}");
            }
            (last, retry) = (Some(night), backup.and(tidied).err().map(|_| Instant::now() + AFTER_A_FAULT));
        }
        sleep(LOOK_EVERY).await;
    }
}

/// The latest day whose time for a backup has come.
fn last_night(now: Timestamp, zone: &TimeZone) -> Date {
    let local = zone.to_datetime(now);
    local.date().saturating_sub(i64::from(local.time() < AT).days())
}

/// Says whether one was due.
async fn back_up(butler: &Butler, settings: &Settings, night: Date) -> Result<bool> {
    let (home, kept) = (settings.home.clone(), settings.nightly_backups.unwrap_or(USUALLY_KEPT));
    let due = butler.gate.zone().to_timestamp(night.to_datetime(AT))?.as_second();
    let was_lived_in = |db: &Reader| db.value::<i64>("SELECT 1 FROM members WHERE joined < ?", [due]);
    if kept == 0
        || home.path().join("backups").join(name(night)).is_file()
        || butler.store.read(was_lived_in)?.is_none()
    {
        return Ok(false);
    }
    spawn_blocking(move || write_and_rotate(&home, night, kept)).await?.map(|()| true)
}

fn name(night: Date) -> String {
    format!("nightly-{night}.zip")
}

/// Nothing is deleted until the new backup is whole and on the disk.
fn write_and_rotate(home: &Home, night: Date, kept: usize) -> Result<()> {
    let backups = Backups::lock(home)?;
    let night_of = |name: &str| name.strip_prefix("nightly-")?.strip_suffix(".zip")?.parse::<Date>().ok();
    // One that is dated later is from a clock that was wrong, or shows that this one is, and is left alone.
    let earlier: Vec<_> =
        backups.names().into_iter().filter(|name| night_of(name).is_some_and(|then| then < night)).collect();
    let size = |path: std::path::PathBuf| path.metadata().map_or(0, |about| about.len());
    let database = size(home.path().join("butler.db"));
    let needed = database + earlier.last().map_or(database / 2, |last| size(backups.folder().join(last))) + SPARE_BYTES;
    ensure_room(&home.folder("backups")?, needed)?;
    tracing::info!("backed up to {}", backups.keep(&name(night))?.display());

    let modified = |name: &str| backups.folder().join(name).metadata().and_then(|about| about.modified()).ok();
    let surplus: Vec<_> = earlier.into_iter().rev().skip(kept - 1).collect();
    // Only once a nightly backup from long after it is itself surplus, which one jump of the clock cannot bring about.
    let outlived = |name: &String| {
        let newer = surplus.first().and_then(|newer| modified(newer));
        newer.zip(modified(name)).is_some_and(|(newer, own)| newer > own + UPGRADES_KEPT)
    };
    let upgrades: Vec<_> =
        backups.names().into_iter().filter(|name| name.starts_with(BEFORE_UPGRADE) && outlived(name)).collect();
    for name in upgrades.iter().chain(&surplus) {
        fs::remove_file(backups.folder().join(name))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_night_begins_at_three_by_the_households_clock() {
        let zone = TimeZone::get("Europe/Berlin").unwrap();
        for (now, night) in [
            ("2030-01-05T01:59:59Z", "2030-01-04"),
            ("2030-01-05T02:00:00Z", "2030-01-05"),
            ("2030-01-05T23:30:00Z", "2030-01-05"),
            ("2030-03-31T01:00:00Z", "2030-03-31"),
        ] {
            assert_eq!(last_night(now.parse().unwrap(), &zone).to_string(), night);
        }
    }
}
