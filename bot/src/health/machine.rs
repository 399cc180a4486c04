//! What can be checked on this machine for next to nothing: the disk, and that the worker is there.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use butler_core::{Rich, Store, say};
use nix::sys::statvfs::statvfs;
use tokio::time::sleep;

use super::{Fault, Part, Trouble, fails, or_log, works};
use crate::database::upkeep;
use crate::research::worker;
use crate::settings::Settings;

const EVERY: Duration = Duration::from_secs(60);
/// Besides the size of the database, which a backup takes again.
const SPARE_MB: u64 = 100;

/// The space on the home's disk, in MB.
#[derive(Clone, Copy)]
pub struct Room {
    pub free: u64,
    needed: u64,
}

impl Room {
    pub fn is_full(home: &Path) -> bool {
        Self::in_home(home).is_ok_and(|room| room.free == 0)
    }

    pub fn in_home(home: &Path) -> Result<Self> {
        let disk = statvfs(home)?;
        // Some file systems have no limit on files, and report none in all.
        let is_out_of_files = disk.files() > 0 && disk.files_available() == 0;
        let free = if is_out_of_files { 0 } else { disk.blocks_available().saturating_mul(disk.fragment_size()) };
        let database = home.join("butler.db").metadata().map_or(0, |file| file.len());
        Ok(Self { free: free >> 20, needed: SPARE_MB + (database >> 20) })
    }

    pub fn shortage(self) -> Option<Rich> {
        (self.free < self.needed).then(|| say!("health-disk-low", free = self.free, needed = self.ample()))
    }

    /// More than is needed, so that a disk that hovers at the limit is reported once.
    fn ample(self) -> u64 {
        self.needed + SPARE_MB / 2
    }
}

pub async fn keep_watch(store: &Store, settings: &Settings) -> ! {
    or_log(upkeep(store, |permit| Trouble::keep_only(permit, &Part::all(settings))));
    let mut unstored = None;
    loop {
        if let Ok(room) = Room::in_home(settings.home.path()) {
            unstored = watch_disk(store, room, unstored);
        }
        watch_worker(store);
        sleep(EVERY).await;
    }
}

/// A full disk has no room for the news of it, which is handed back to be stored later.
fn watch_disk(store: &Store, room: Room, unstored: Option<Rich>) -> Option<Rich> {
    let unstored = room.shortage().or(unstored).filter(|why| !fails(store, &Part::Disk, Fault::lasting(why.clone())));
    if room.free >= room.ample() {
        works(store, &Part::Disk);
    }
    unstored
}

fn watch_worker(store: &Store) {
    let missing = say!("health-no-worker");
    if !worker::program().is_file() {
        fails(store, &Part::Worker, Fault::passing(missing));
    } else if store.read(|db| Trouble::of(db, &Part::Worker)).is_ok_and(|old| old.is_some_and(|old| old.why == missing))
    {
        works(store, &Part::Worker);
    }
}

#[cfg(test)]
#[test]
fn a_disk_that_hovers_at_the_limit_is_reported_once_and_a_full_one_afterwards() {
    let home = tempfile::tempdir().unwrap();
    let store = Store::open(home.path(), &[super::feature(&Settings::default())]).unwrap();
    store.write(|tx| butler_core::pairing::appoint_owner(tx, 7)).unwrap();
    let events = || -> Vec<String> {
        let sql = "SELECT line ->> 'event' FROM audit WHERE line ->> 'part' = 'disk'";
        store.read(|db| db.rows(sql, (), |row| row.get(0))).unwrap()
    };
    let room = |free| Room { free, needed: 100 };
    for free in [500, 99, 101, 98, 120, 150, 120] {
        assert!(watch_disk(&store, room(free), None).is_none());
    }
    assert_eq!(events(), ["broken", "recovered"]);

    let other = rusqlite::Connection::open(home.path().join("butler.db")).unwrap();
    other
        .execute_batch("CREATE TRIGGER no_room BEFORE INSERT ON troubles BEGIN SELECT raise(ABORT, 'full'); END")
        .unwrap();
    let unstored = watch_disk(&store, room(0), None);
    other.execute_batch("DROP TRIGGER no_room").unwrap();
    assert_eq!(events().len(), 2);
    assert!(watch_disk(&store, room(500), unstored).is_none());
    assert_eq!(events(), ["broken", "recovered", "broken", "recovered"]);
}
