//! A wall clock that can be set, through libfaketime. The monotonic clock is left alone.

use std::env::consts::ARCH;
use std::fs;
use std::path::{Path, PathBuf};

use crate::home::Home;

pub const HOUR: i64 = 3_600;
pub const DAY: i64 = 24 * HOUR;

pub struct Clock {
    file: PathBuf,
    processes: Vec<u32>,
}

impl Clock {
    /// The clock of whatever `home` starts from now on.
    pub fn of(home: &mut Home) -> Self {
        let library = format!("/usr/lib/{ARCH}-linux-gnu/faketime/libfaketimeMT.so.1");
        assert!(Path::new(&library).exists(), "{library} is missing: apt-get install libfaketime");
        let clock = Self { file: home.path("clock"), processes: Vec::new() };
        clock.set(0);
        home.env.extend([
            ("LD_PRELOAD", library),
            ("FAKETIME_TIMESTAMP_FILE", clock.file.display().to_string()),
            ("FAKETIME_CACHE_DURATION", "1".into()),
            ("FAKETIME_DONT_FAKE_MONOTONIC", "1".into()),
        ]);
        clock
    }

    /// Puts it this many seconds ahead of the true time. A running process sees that within two seconds.
    pub fn set(&self, ahead: i64) {
        let draft = self.file.with_extension("new");
        fs::write(&draft, format!("{ahead:+}\n")).unwrap();
        fs::rename(draft, &self.file).unwrap();
    }

    /// The library leaves shared memory behind a process that is killed.
    pub fn tidy_after(&mut self, home: &Home) {
        self.processes.push(home.pid());
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        for pid in &self.processes {
            for name in ["faketime_shm", "sem.faketime_sem"] {
                fs::remove_file(format!("/dev/shm/{name}_{pid}")).ok();
            }
        }
    }
}
