//! The systemd unit: what systemd thinks of it, and the real programs under its system-call filter.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use tempfile::TempDir;

use super::{does_its_main_job, shell};
use crate::home::Home;

const UNIT: &str = include_str!("../../../../packaging/butler.service");

#[test]
#[ignore = "needs systemd-analyze: run `make package-test`"]
fn systemd_finds_no_fault_in_the_unit_and_little_exposure() {
    let folder = TempDir::new().unwrap();
    let unit = UNIT.replace("/usr/local/bin/butler", env!("CARGO_BIN_EXE_butler"));
    fs::write(folder.path().join("butler.service"), unit).unwrap();
    let faults = shell(folder.path(), "systemd-analyze verify ./butler.service 2>&1");
    assert!(!faults.contains("butler.service"), "{faults}");
    shell(folder.path(), "systemd-analyze security --offline=true --threshold=15 ./butler.service");
}

#[test]
#[ignore = "needs systemd-analyze: run `make package-test`"]
fn the_butler_works_and_the_worker_locks_itself_under_the_units_filter() {
    let mut home = Home::new();
    let (butler, worker) = (home.program.clone(), home.program.with_file_name("research-worker"));
    let confined = concat!("python3 '", env!("CARGO_MANIFEST_DIR"), "/tests/butler/packages/confined.py' unit");
    let selftest = |unit: &str| {
        fs::write(home.path("unit"), unit).unwrap();
        shell(home.folder.path(), &format!("{confined} '{}' selftest 2>&1 || true", worker.display()))
    };
    for needed in ["=capset", " seccomp"] {
        let said = selftest(&UNIT.replace(needed, needed.split_at(1).0));
        assert!(said.contains("could not lock itself"), "without{needed}: {said}");
    }
    let said = selftest(UNIT);
    let unconfined = shell(home.folder.path(), &format!("'{}' selftest | grep Landlock", worker.display()));
    assert!(said.ends_with(&format!("{unconfined}The lock holds.\n")), "{said}");

    home.program = home.path("start");
    let folder = home.folder.path().display();
    let script =
        format!("#!/bin/sh\ncd '{folder}'\nPATH=/usr/bin:/bin exec {confined} '{}' \"$@\"\n", butler.display());
    fs::write(&home.program, script).unwrap();
    fs::set_permissions(&home.program, fs::Permissions::from_mode(0o755)).unwrap();
    does_its_main_job(&mut home);
}
