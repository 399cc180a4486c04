//! SIGTERM. `Home::stop` requires a clean exit within Docker's ten seconds.

use std::fs;

use nix::sys::signal::Signal;
use rusqlite::Connection;
use serde_json::json;

use crate::home::{Home, eventually, texts};
use crate::process;
use crate::stand_in::model::{call, say};
use crate::stand_in::server::Response;

#[test]
fn a_stop_in_mid_poll_repeats_nothing() {
    let mut home = Home::running();
    home.say("hello", [say("first")]);
    home.stop();
    home.start();
    home.say("again", [say("second")]);
    assert_eq!(texts(&home.telegram.state().shown), ["first", "second"]);
}

#[test]
fn a_stop_does_not_wait_out_a_hung_send() {
    let mut home = Home::running();
    home.telegram.state().mishaps.push_back(("sendMessage", Response::Hang));
    home.post("hello");
    eventually("the send", || home.telegram.calls("sendMessage").pop());
    home.stop();
    home.start();
    home.after(|| ());
    assert_eq!((texts(&home.telegram.state().shown), home.model.calls()), (vec!["ok"], 1));
}

#[test]
fn a_stop_does_not_wait_out_a_hung_model_and_the_turn_goes_on_afterwards() {
    let mut home = Home::running();
    home.model.will([call("remember", json!({"fact": "once"})), Response::Hang, say("Noted.")]);
    home.post("note this");
    eventually("the second model call", || (home.model.calls() == 2).then_some(()));
    home.stop();
    home.start();
    home.sees("Noted.");
    assert_eq!(home.strings("SELECT fact FROM memories"), ["once"]);
}

#[test]
fn a_stop_leaves_no_worker_behind() {
    let mut home = Home::running();
    home.web.list(home.web.route("/pool", Response::Hang));
    home.model.will([call("research", json!({"question": "pool"})), say("At nine.")]);
    home.post("pool?");
    eventually("the fetch", || home.web.paths().contains(&"/pool".into()).then_some(()));
    let worker = process::children(home.pid())[0];
    let family = [vec![worker], process::children(worker)].concat();
    home.stop();
    eventually("the worker and its parsers to end", || (!family.iter().copied().any(process::is_alive)).then_some(()));
    home.web.route("/pool", Response::new(200, "text/plain", "The pool opens at nine."));
    home.start();
    assert_eq!(home.sees("At nine.").links, [home.web.url("/pool")]);
}

#[test]
fn a_stop_during_start_up_is_clean() {
    let mut home = Home::new();
    home.telegram.state().down = Some(Response::Hang);
    home.start();
    home.stop();

    // The lock holds the next start where it opens the database.
    let lock = Connection::open(home.path("butler.db")).unwrap();
    lock.execute_batch("BEGIN IMMEDIATE").unwrap();
    home.launch();
    let is_there = || {
        let is_butler = fs::read_link(format!("/proc/{}/exe", home.pid())).ok()? == home.program;
        let mut files = fs::read_dir(format!("/proc/{}/fd", home.pid())).ok()?.flatten();
        files.find(|file| is_butler && fs::read_link(file.path()).is_ok_and(|path| path.ends_with("run.lock")))?;
        files.find(|file| fs::read_link(file.path()).is_ok_and(|path| path.ends_with("butler.db")))
    };
    eventually("the database to be opened", is_there);
    process::signal(home.pid(), Signal::SIGTERM);
    drop(lock);
    home.stop();
}
