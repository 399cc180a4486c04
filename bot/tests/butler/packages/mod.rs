//! Butler as people install it, outside the checkout. `make package-test` runs the tests that are ignored here.

mod secrets;
mod service;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::json;
use tempfile::TempDir;

use crate::home::Home;
use crate::stand_in::model::{call, say};

pub const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
/// Fills the current folder as a clone would, but with any changes that are not yet committed.
pub const CLONE: &str = r#"(cd "$REPOSITORY" && git ls-files -coz --exclude-standard | tar -c --null -T -) | tar -x"#;
const NEEDS_WORKER: &str = "cargo install --git URL butler research-worker";

#[track_caller]
fn shell(folder: &Path, script: &str) -> String {
    let mut command = Command::new("bash");
    command.args(["-euo", "pipefail", "-c", script]).current_dir(folder).env("REPOSITORY", REPOSITORY);
    // Cargo gives a test its package's variables, and some build scripts run again when those change.
    for (name, _) in
        std::env::vars().filter(|(name, _)| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_"))
    {
        command.env_remove(name);
    }
    let output = command.env_remove("OUT_DIR").stderr(Stdio::inherit()).output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{script}\n{printed}");
    printed
}

fn look_up(home: &Home) -> String {
    let question = call("research", json!({"question": "When does the pool open on Sunday?"}));
    home.say("When does the pool open?", [question, say("At nine.")]).pop().unwrap().text
}

/// A message, a card, a tap, and a look-up through the worker.
fn does_its_main_job(home: &mut Home) {
    home.start();
    let add = call("calendar_add", json!({"title": "Dentist", "start": "tuesday at 3"}));
    home.say("Dentist Tuesday at 3", [add, say("On a card.")]);
    assert!(home.tap(&home.sees("Approve this?"), "Approve").text.contains("approved by Ann"));
    let (_, agenda) = home.run(&["agenda", "--from", "2030-01-08", "--to", "2030-01-09", "--json"], "");
    assert!(agenda.contains("Dentist") && agenda.contains("2030-01-08T15:00:00+01:00"), "{agenda}");

    let page = home.web.page("/pool", "Pool", "<p>The pool opens at nine on Sunday, and at seven on weekdays.</p>");
    look_up(home);
    assert_eq!(home.sees("At nine.").links, [page]);
    assert!(home.model.result().contains("opens at nine on Sunday"));
}

#[test]
#[ignore = "compiles: run `make package-test`"]
fn cargo_install_from_git_gives_a_working_butler() {
    let (folder, mut home) = (TempDir::new().unwrap(), Home::new());
    // Cargo keeps a copy of each address that it installs from, so the address is always the same.
    let origin = Path::new(env!("CARGO_TARGET_TMPDIR")).join("origin");
    fs::remove_dir_all(&origin).ok();
    fs::create_dir(&origin).unwrap();
    shell(&origin, &format!("{CLONE}; git init -q; git add .; git -c user.name=- -c user.email=- commit -qm Clone"));
    // Only compiled dependencies are shared with the checkout. The programs are put together in a target folder of
    // their own, and a wrapper gives this workspace's crates other file names, so that neither takes the other's.
    let install = format!(
        r#"CARGO_BUILD_BUILD_DIR='{}/..' RUSTC_WORKSPACE_WRAPPER=env CARGO_INCREMENTAL=0 \
        cargo install --locked --git 'file://{}' butler research-worker --debug --root . --target-dir target
        rm -r target"#,
        env!("CARGO_TARGET_TMPDIR"),
        origin.display()
    );
    let checkouts = || fs::metadata(&home.program).unwrap().modified().unwrap();
    let before = checkouts();
    shell(folder.path(), &install);
    assert_eq!(checkouts(), before, "the checkout's own program was replaced");
    fs::remove_dir_all(&origin).unwrap();

    home.program = folder.path().join("bin/butler");
    does_its_main_job(&mut home);
    shell(folder.path(), "cargo uninstall --root . research-worker");
    assert!(look_up(&home).contains(NEEDS_WORKER));
}

#[test]
#[ignore = "compiles: run `make package-test`"]
fn the_archive_gives_a_working_butler_with_its_completions_and_licences() {
    let (folder, mut home) = (TempDir::new().unwrap(), Home::new());
    let unpack = r#"
        archive=$(make -s --no-print-directory -C "$REPOSITORY" dist PROFILE="${PROFILE:-dev}")
        cp "$archive" "$archive.sha256" .
        sha256sum --check --quiet ./*.sha256
        tar -xzf ./*.tar.gz
        echo butler-*-linux/"#;
    let unpacked = folder.path().join(shell(folder.path(), unpack).trim());
    shell(&unpacked, "ls LICENSE butler.service docs/install.md completions/{butler,_butler,butler.fish}");
    let notices = fs::read_to_string(unpacked.join("THIRD-PARTY.txt")).unwrap();
    for text in ["Bitstream Vera", "CLDR", "UNICODE LICENSE V3", "Mozilla Public License", "\ntokio 1.", "\nureq 3."] {
        assert!(notices.contains(text), "{text}");
    }
    home.program = unpacked.join("butler");
    does_its_main_job(&mut home);
}

#[test]
fn a_butler_installed_without_its_worker_names_the_fix() {
    let (folder, mut home) = (TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap(), Home::new());
    fs::hard_link(&home.program, folder.path().join("butler")).unwrap();
    home.program = folder.path().join("butler");
    home.start();
    assert!(look_up(&home).contains(NEEDS_WORKER));
    assert!(home.log().contains(NEEDS_WORKER));
}

#[test]
fn completions_need_no_home_and_complete_in_bash() {
    let mut home = Home::new();
    home.env.insert("BUTLER_HOME", "/dev/null/none".into());
    for name in ["zsh", "fish", "bash"] {
        let (worked, script) = home.run(&["completions", name], "");
        assert!(worked && script.contains("agenda"), "{script}");
        fs::write(home.path("script"), script).unwrap();
    }
    let tab = r#"set +eu; . ./script; COMP_WORDS=(butler agenda --js); COMP_CWORD=2; _butler butler --js agenda; echo $COMPREPLY"#;
    assert_eq!(shell(home.folder.path(), tab), "--json\n");
    let (worked, said) = home.run(&["completions", "csh"], "");
    assert!(!worked && said.contains("zsh"), "{said}");
}
