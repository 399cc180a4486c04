//! A wall clock that is wrong for a while, as on a board with no battery.

use serde_json::json;

use crate::home::{Home, OWNER, eventually, texts};
use crate::stand_in::clock::{Clock, DAY};
use crate::stand_in::model::{call, say};
use crate::stand_in::server::Response;

fn restart_at(home: &mut Home, clock: &mut Clock, ahead: i64) {
    home.kill();
    clock.set(ahead);
    home.start();
    clock.tidy_after(home);
}

#[test]
#[ignore = "needs libfaketime: make faults"]
fn an_update_that_comes_again_after_a_jump_is_still_known() {
    let mut home = Home::new();
    let mut clock = Clock::of(&mut home);
    restart_at(&mut home, &mut clock, -30 * DAY);
    let mut update = json!(null);
    home.after(|| update = home.post("ping"));
    home.kill();
    home.telegram.state().pending.push(update);
    restart_at(&mut home, &mut clock, 0);
    home.after(|| ());
    assert_eq!(texts(&home.telegram.state().shown), ["ok"]);
}

#[test]
#[ignore = "needs libfaketime: make faults"]
fn a_forward_is_not_held_until_the_clock_has_caught_up() {
    let mut home = Home::new();
    let mut clock = Clock::of(&mut home);
    restart_at(&mut home, &mut clock, DAY);
    let forward = json!({"text": "Sports day", "forward_origin": {"type": "hidden_user", "date": 1}});
    home.model.will([Response::Hang]);
    home.telegram.deliver("message", [home.message(OWNER, forward)]);
    eventually("the model call", || (home.model.calls() == 1).then_some(()));
    restart_at(&mut home, &mut clock, 0);
    home.sees("ok");
}

#[test]
#[ignore = "needs libfaketime: make faults"]
fn what_repeats_comes_back_from_a_future_that_never_was() {
    let mut home = Home::new();
    let mut clock = Clock::of(&mut home);
    home.sent = None;
    home.settings("[telegram]\npoll_seconds = 5");
    restart_at(&mut home, &mut clock, 0);
    home.say("remind", [call("remind", json!({"text": "Pills", "when": "every day at 9am"})), say("")]);
    let card = home.say("job", [call("job_add", json!({"task": "Tidy", "when": "every day at 9am"})), say("")]);
    home.tap(&card[0], "Approve");
    home.strings(r#"INSERT INTO briefs VALUES (1, '"morning"', '"07:00:00"', unixepoch() + 600)"#);
    let days_off = |home: &Home| {
        let times = "SELECT due FROM reminders UNION ALL SELECT due FROM jobs UNION ALL SELECT due FROM briefs";
        home.sql::<i64>(&format!("SELECT (due - unixepoch()) / {DAY} FROM ({times})"))
    };
    restart_at(&mut home, &mut clock, 400 * DAY);
    eventually("all to have run", || days_off(&home).iter().all(|days| *days >= 399).then_some(()));
    clock.set(0);
    eventually("all to be due within a day or so", || days_off(&home).iter().all(|days| *days <= 1).then_some(()));
    assert_eq!(days_off(&home).len(), 3);

    // A clock that is behind must not have them run again when it is put right.
    let due = home.sql::<i64>("SELECT due FROM reminders");
    restart_at(&mut home, &mut clock, -30 * DAY);
    home.say("hello", []);
    assert_eq!(home.sql::<i64>("SELECT due FROM reminders"), due);
}

#[test]
#[ignore = "needs libfaketime: make faults"]
fn a_clock_that_is_far_ahead_deletes_nothing() {
    let mut home = Home::running();
    let mut clock = Clock::of(&mut home);
    home.sent = None;
    home.settings("keep_conversations_days = 30");
    home.upload("letter.txt", "Sports day", []);
    let kept = |home: &Home| home.sql::<i64>("SELECT count(*) FROM entries UNION ALL SELECT count(*) FROM uploads");
    let before = kept(&home);
    restart_at(&mut home, &mut clock, 400 * DAY);
    eventually("the night's round", || home.log().contains("nothing old is deleted").then_some(()));
    assert!(kept(&home) == before && !before.contains(&0));
    assert_eq!(home.path("backups").read_dir().unwrap().count(), 1);
}
