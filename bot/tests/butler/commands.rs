//! The command line: set-up, the terminal chat, and what a wrong setting says.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::json;

use crate::home::{Home, texts};
use crate::stand_in::model::{KEY, call, say};
use crate::stand_in::telegram::TOKEN;

#[track_caller]
fn fails_with(home: &Home, fix: &str) {
    let (succeeded, said) = home.run(&["run"], "");
    assert!(!succeeded && said.lines().count() == 1 && said.contains(fix) && !said.contains("SECRET"), "{fix}: {said}");
}

/// A home with nothing set but where Telegram and any local model are.
fn unset() -> Home {
    let mut home = Home::new();
    home.env.retain(|name, _| {
        !name.starts_with("BUTLER_MODEL") && !["BUTLER_TELEGRAM_TOKEN", "BUTLER_TIMEZONE"].contains(name)
    });
    home.env.insert("OLLAMA_HOST", home.web.address.to_string());
    home.env.insert("LLAMA_ARG_PORT", home.model.address.port().to_string());
    home
}

#[test]
fn a_wrong_variable_is_one_line_that_names_the_fix() {
    for (name, value, fix) in [
        ("BUTLER_TELEGRAM_TOKEN", "", "set BUTLER_TELEGRAM_TOKEN"),
        ("BUTLER_TELEGRAM_TOKEN", "SECRET", "should look like"),
        ("BUTLER_TELEGRAM_TOKEN", "1:wrong-SECRET", "refused the bot token"),
        ("BUTLER_TELEGRAM_URL", "localhost:8081", "BUTLER_TELEGRAM_URL: an address must begin with http"),
        ("BUTLER_TIMEZONE", "Berlin", "IANA name such as Europe/Berlin"),
        ("BUTLER_TIMEZONE", " ", "set BUTLER_TIMEZONE"),
        ("BUTLER_MODEL", "gpt", "provider:name"),
        ("BUTLER_MODEL_KEY", "sk SECRET", "copy it again"),
        ("BUTLER_OWNER", "@ann", "numeric Telegram id"),
        ("BUTLER_RESEARCH_ALLOW", "nas.local", "host:port"),
        ("BUTLER_HOME", "/dev/null/home", "set BUTLER_HOME"),
    ] {
        let mut home = Home::new();
        home.env.insert(name, value.into());
        fails_with(&home, fix);
    }
}

#[test]
fn a_wrong_file_is_one_line_that_names_the_place_and_no_secret() {
    for (file, content, fix) in [
        ("butler.toml", "owner = 1\ntimzone = 'UTC'", "line 2: unknown field `timzone`"),
        ("butler.toml", "[telegram]\ntoken = 1:SECRET", "butler.toml, line 2"),
        ("butler.toml", "telegram = \"1:SECRET\"", "butler.toml, line 1"),
        ("identity/butler.md", &"x".repeat(8_193), "over 8 KB"),
        ("butler.db", &"not a database ".repeat(99), "cannot open"),
    ] {
        let home = Home::new();
        fs::create_dir(home.path("identity")).unwrap();
        fs::write(home.path(file), content).unwrap();
        fails_with(&home, fix);
    }
}

#[test]
fn a_database_from_a_newer_butler_is_refused() {
    let mut home = Home::running();
    home.kill();
    home.strings("UPDATE versions SET version = 99 WHERE feature = 'tasks'");
    fails_with(&home, "newer Butler");
}

#[test]
fn setup_checks_each_answer_and_what_it_saves_is_enough_to_run() {
    let mut home = unset();
    home.settings("# my note\n[research]\ntown = 'Ulm'\n");
    let server = format!("http://{}/v1", home.model.address);
    let answers =
        ["1:wrong", TOKEN, "gpt", "openai:x", &server, "wrong", "openai:x", &server, KEY, "Mars", "asia/tokyo", ""];
    let (succeeded, said) = home.run(&["setup"], &answers.join("\n"));
    assert!(
        succeeded && said.matches('✗').count() == 4 && said.contains("@test_butler_bot") && !said.contains("SECRET"),
        "{said}"
    );
    let saved = fs::read_to_string(home.path("butler.toml")).unwrap();
    assert!(saved.contains("# my note") && saved.contains("Ulm") && saved.contains("Asia/Tokyo"), "{saved}");

    home.start();
    assert_eq!(texts(&home.say("hello", [])), ["ok"]);
    assert!(home.model.saw().contains("5 January 2030, 18:00"));
    for file in ["butler.toml", "butler.db", "butler.db-wal", "audit.jsonl"] {
        assert_eq!(home.path(file).metadata().unwrap().permissions().mode() & 0o777, 0o600, "{file}");
    }
}

#[test]
fn setup_offers_a_local_model() {
    let home = unset();
    let (succeeded, said) = home.run(&["setup"], &format!("{TOKEN}\n\nUTC\n"));
    assert!(succeeded && said.contains("1. openai:local-model"), "{said}");
    assert!(fs::read_to_string(home.path("butler.toml")).unwrap().contains(&home.model.address.to_string()));
}

#[test]
fn the_terminal_chat_needs_no_token_and_has_the_same_gate() {
    let mut home = Home::new();
    home.env.remove("BUTLER_TELEGRAM_TOKEN");
    let add = |title: &str| call("task_add", json!({"title": title}));
    home.model.will([add("Kept"), say("**Tap** it.\u{1b}[2J"), add("Dropped"), say("")]);
    let (succeeded, said) = home.run(&["chat"], "a task\napprove\nanother\nDeny\n");
    assert!(
        succeeded
            && said.contains("Add task: Kept\n[Approve] [Deny]")
            && said.contains("Tap it.")
            && !said.contains('\u{1b}'),
        "{said}"
    );
    assert_eq!(home.strings("SELECT title FROM tasks"), ["Kept"]);
    assert!(home.telegram.state().calls.is_empty());
}

#[test]
fn the_terminal_chat_runs_beside_the_bot() {
    let home = Home::running();
    home.model.will([call("remember", json!({"fact": "From the terminal"})), say("Noted.")]);
    assert!(home.run(&["chat"], "note this\n").1.contains("Noted."));
    assert_eq!(texts(&home.say("hello", [])), ["ok"]);
    assert!(home.model.saw().contains("- From the terminal"));
    assert_eq!(home.audit("turn").len(), 2);
}

#[test]
fn sigterm_ends_it_cleanly() {
    let mut home = Home::running();
    let mut process = home.process.take().unwrap();
    kill(Pid::from_raw(process.id() as i32), Signal::SIGTERM).unwrap();
    assert!(process.wait().unwrap().success());
}

#[test]
fn at_the_terminal_a_label_with_no_letters_is_pressed_only_by_its_own_sign() {
    let home = Home::new();
    let after_the_week = |typed: &str| home.run(&["chat"], &format!("/week\n{typed}\n")).1;
    assert_ne!(after_the_week("‹"), after_the_week("›"));
    home.model.will([say("That is your week.")]);
    assert!(after_the_week("?").contains("That is your week."));
}
