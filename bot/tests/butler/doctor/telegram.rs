use jiff::fmt::rfc2822::DateTimePrinter;
use jiff::{Timestamp, ToSpan};
use serde_json::json;

use super::{Report, home, result};
use crate::home::{GROUP, Home, eventually, texts};
use crate::stand_in::telegram::error;

#[test]
fn a_bad_token() {
    let mut home = home();
    home.env.insert("BUTLER_TELEGRAM_TOKEN", "123456:SECRET-other".into());
    Report::of(&home).fails_only("Telegram token", &["refused", "@BotFather"]);
    home.settings("[[butler]]\nname = 'cook'\ntoken = '7:SECRET'");
    Report::of(&home).has("✗ Telegram (cook) token", &["`token` in its [[butler]]"]);
}

#[test]
fn a_webhook_is_named_by_its_host_and_left_in_place() {
    let home = home();
    let webhook = result(json!({"url": "https://hooks.example/SECRET", "pending_update_count": 0}));
    home.telegram.state().mishaps.push_back(("getWebhookInfo", webhook));
    Report::of(&home).fails_only("Telegram messages", &["hooks.example", "deleteWebhook"]);
    assert!(home.telegram.state().calls.iter().all(|(_, method, _)| method.starts_with("get")));
}

#[test]
fn a_rival_poller_is_found_by_a_poll_that_confirms_nothing() {
    let home = home();
    home.telegram
        .state()
        .mishaps
        .push_back(("getUpdates", error(409, "Conflict: terminated by other getUpdates request")));
    Report::of(&home).fails_only("Telegram messages", &["409", "stop the other copy"]);
    assert_eq!(home.telegram.calls("getUpdates").remove(0).1, json!({"limit": 1, "timeout": 1}));
}

#[test]
fn a_running_butlers_polls_are_left_to_it_and_its_own_record_is_read() {
    let home = Home::running();
    Report::of(&home).has("✓ Telegram messages", &["the running butler"]);
    let conflict = error(409, "Conflict: terminated by other getUpdates request");
    assert_eq!(texts(&home.say("hello", [])), ["ok"]);
    home.telegram.state().mishaps.extend(vec![("getUpdates", conflict); 50]);
    home.post("ends the poll that is waiting");
    eventually("the conflict", || home.strings("SELECT part FROM troubles").pop());
    Report::of(&home).has("✗ Telegram messages", &["the running butler", "409"]);
    assert!(home.telegram.calls("getUpdates").iter().all(|(_, poll)| poll["allowed_updates"].is_array()));
}

#[test]
fn privacy_mode_fails_only_where_it_makes_the_bot_deaf() {
    let mut home = home();
    Report::of(&home).has("! Telegram groups", &["privacy mode", "/setprivacy"]);
    home.start();
    home.strings(&format!("INSERT INTO groups (address, title, language) VALUES ({GROUP}, 'Family', 'en')"));
    home.kill();
    let as_a = |status: &str| {
        home.telegram.state().mishaps.push_back(("getChatMember", result(json!({"status": status}))));
        Report::of(&home)
    };
    as_a("member").fails_only("Telegram groups", &["Family", "/setprivacy"]);
    as_a("administrator").has("✓ Telegram groups", &[]);
}

#[test]
fn the_clock_is_compared_with_telegrams() {
    for (minutes, line, words) in [(0, "✓ Clock", "agrees"), (-30, "✗ Clock", "ahead of"), (30, "✗ Clock", "behind")]
    {
        let home = home();
        let date = DateTimePrinter::new().timestamp_to_rfc9110_string(&(Timestamp::now() + minutes.minutes())).unwrap();
        let me = result(json!({"username": "b_bot", "can_read_all_group_messages": true})).with("Date", &date);
        home.telegram.state().mishaps.extend(vec![("getMe", me); 2]);
        Report::of(&home).has(line, &[words]).has("✓ Telegram groups", &["hears all"]);
    }
}
