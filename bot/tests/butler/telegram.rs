//! Pairing, polling and sending, on a Telegram that misbehaves.

use std::time::Duration;

use serde_json::json;

use crate::home::{BELL, Home, OWNER, SENT, eventually, texts};
use crate::stand_in::model::{call, say};
use crate::stand_in::server::Response;
use crate::stand_in::telegram::{error, too_many};

#[test]
fn nobody_is_admitted_until_paired_and_the_link_works_once() {
    let mut home = Home::new();
    home.env.remove("BUTLER_OWNER");
    home.start();
    let link = "https://t.me/test_butler_bot?start=";
    let code = eventually("the link", || Some(home.log().split_once(link)?.1.split_once('\n')?.0.to_owned()));
    assert!(code.len() >= 32 && home.log().contains('█'));
    for text in ["hello", "/start", "/start 0000", &code] {
        assert!(home.say(text, []).is_empty(), "{text}");
    }
    assert!(home.say(&format!("/start {code}"), [])[0].text.starts_with(&format!("{BELL} Paired. Welcome, Ann")));
    assert!(home.send(666, json!({"text": format!("/start {code}")}), []).is_empty());
    assert!(home.send(666, json!({"text": "hello"}), []).is_empty());
    assert_eq!(home.model.calls(), 0);
    home.restart();
    assert_eq!(texts(&home.say("hello", [])), ["ok"]);
    assert_eq!(home.log().matches(link).count(), 1);
}

#[test]
fn naming_another_owner_shuts_the_first_one_out() {
    let mut home = Home::running();
    home.env.insert("BUTLER_OWNER", "7".into());
    home.restart();
    assert!(home.say("hello", []).is_empty());
    assert_eq!(texts(&home.send(7, json!({"text": "hello"}), [])), ["ok"]);
}

#[test]
fn the_menu_is_set_typing_shows_and_commands_cost_no_model_call() {
    let home = Home::running();
    let menu = eventually("the menu", || home.telegram.calls("setMyCommands").pop()).1.to_string();
    let help = home.say("/help@test_butler_bot", []).remove(0);
    for command in ["new", "stop", "grants"] {
        assert!(menu.contains(command) && help.links.contains(&format!("/{command}")), "{command}");
    }
    assert_eq!(texts(&home.say("/stop", [])), [format!("{BELL} Nothing is running")]);
    assert_eq!(home.model.calls(), 0);
    home.model.will([Response::Hang]);
    home.post("hello");
    eventually("typing", || home.telegram.calls("sendChatAction").pop());
}

#[test]
fn stop_ends_the_running_turn_and_those_behind_it() {
    let home = Home::running();
    home.model.will([Response::Hang]);
    home.post("first");
    home.post("second");
    eventually("the model call", || (home.model.calls() == 1).then_some(()));
    assert_eq!(texts(&home.say("/stop", [])), [format!("{BELL} Stopped")]);
    assert_eq!((texts(&home.say("third", [])), home.model.calls()), (vec!["ok"], 2));
}

#[test]
fn a_slow_chat_holds_up_no_other() {
    let home = Home::running();
    home.admit(7, "adult");
    home.model.will([Response::Hang, say("for the second")]);
    home.post("slow");
    eventually("the model call", || (home.model.calls() == 1).then_some(()));
    home.telegram.deliver("message", [home.message(7, json!({"text": "quick"}))]);
    assert_eq!(home.sees("for the second").chat, 7);
}

#[test]
fn messages_sent_while_down_are_answered_in_order_from_when_they_were_sent() {
    let mut home = Home::new();
    home.post("first");
    home.sent = Some(SENT + 86_400);
    home.post("second");
    let add = |title: &str| call("task_add", json!({"title": title, "due": "tomorrow"}));
    home.model.will([add("A"), say("one"), add("B"), say("two")]);
    home.start();
    home.after(|| ());
    let ends = texts(&home.telegram.state().shown)
        .iter()
        .map(|text| text.lines().last().unwrap().to_owned())
        .collect::<Vec<_>>();
    assert_eq!(
        ends,
        ["Add task: A, due Sunday 6 January 2030", "one", "Add task: B, due Monday 7 January 2030", "two"]
    );
}

#[test]
fn a_forward_with_its_comment_and_an_album_are_one_turn_each() {
    let home = Home::running();
    home.model.will([Response::Hang]);
    home.post("Is this important?");
    eventually("the comment's own start", || (home.model.calls() == 1).then_some(()));
    assert_eq!(texts(&home.forward("Sports day is on Friday", [])), ["ok"]);
    assert!(home.model.saw().contains("Is this important?") && home.model.saw().contains("Sports day"));

    let photo = |caption: &str| home.message(OWNER, json!({"media_group_id": "1", "photo": [], "caption": caption}));
    assert_eq!(texts(&home.after(|| drop(home.telegram.deliver("message", [photo("front"), photo("back")])))), ["ok"]);
    assert!(home.model.saw().contains("front") && home.model.saw().contains("back"));
}

#[test]
fn a_text_with_an_unknown_entity_is_read_and_still_known_as_a_forward() {
    let home = Home::running();
    let entities = json!([{"type": "from_the_future", "offset": 0, "length": 5}]);
    let fields =
        json!({"text": "/stop at noon", "entities": entities, "forward_origin": {"type": "also_new", "date": 1}});
    home.send(OWNER, fields, []);
    let last = home.model.prompt().pop().unwrap().1;
    assert!(last.starts_with("A forwarded message:\n<outside-text-") && last.contains("/stop at noon"), "{last}");
}

#[test]
fn an_update_that_makes_no_sense_blocks_nothing() {
    let home = Home::running();
    home.telegram
        .deliver("message", [json!({"date": "soon", "from": 1}), home.message(OWNER, json!({"pinned_message": {}}))]);
    home.telegram.deliver(
        "callback_query",
        [json!({"id": "1", "from": {"id": OWNER}, "message": {"chat": {"id": OWNER}}, "data": "::é"})],
    );
    assert_eq!(texts(&home.say("hello", [])), ["ok"]);
}

#[test]
fn a_long_reply_arrives_whole_in_order() {
    let home = Home::running();
    let lines: Vec<_> = (0..700).map(|number| format!("line 😀 {number}")).collect();
    let shown = home.say("go on", [say(&lines.join("\n"))]);
    assert!(shown.len() > 1);
    assert_eq!(texts(&shown).join("\n"), lines.join("\n"));
}

#[test]
fn retry_after_is_honoured_and_sends_are_paced() {
    let home = Home::running();
    home.telegram.state().mishaps.push_back(("sendMessage", too_many(2)));
    let shown = home.after(|| (0..8).for_each(|_| drop(home.post("/stop"))));
    let sends = home.telegram.calls("sendMessage");
    assert_eq!((shown.len(), sends.len()), (8, 9));
    assert!(sends[1].0 - sends[0].0 >= Duration::from_secs(2) && sends[8].0 - sends[1].0 >= Duration::from_secs(3));
}

#[test]
fn a_send_that_keeps_getting_no_answer_steps_aside_and_is_not_lost() {
    let home = Home::running();
    home.telegram.state().mishaps.extend(vec![("sendMessage", Response::HangUp); 3]);
    home.model.will([say("first"), say("second")]);
    home.post("one");
    home.post("two");
    home.sees("second");
    home.after(|| ());
    let sends = home.telegram.calls("sendMessage");
    assert_eq!((texts(&home.telegram.state().shown), sends.len()), (vec!["second", "first"], 5));
    assert!(sends[4].0 - sends[2].0 >= Duration::from_secs(30));
}

#[test]
fn a_reply_outlasts_an_outage() {
    for outage in [Response::new(502, "text/html", "<h1>Bad Gateway</h1>"), Response::HangUp] {
        let home = Home::running();
        eventually("a waiting poll", || (home.telegram.calls("getUpdates").len() > 1).then_some(()));
        home.telegram.state().down = Some(outage);
        home.post("hello");
        let tries = || home.telegram.calls("sendMessage").len() + home.telegram.calls("getMe").len();
        eventually("several failures", || (tries() > 4).then_some(()));
        home.telegram.state().down = None;
        assert_eq!(texts(&home.after(|| ())), ["ok"]);
        assert!(home.log().contains("not delivered"));
    }
}

#[test]
fn text_whose_entities_are_refused_still_arrives_and_stays_inert() {
    let home = Home::running();
    home.telegram.state().mishaps.push_back(("sendMessage", error(400, "Bad Request: can't parse entities")));
    let shown = home.say("hello", [say("**see** example.org")]);
    assert_eq!((texts(&shown), shown[0].links.len()), (vec!["see example.org"], 0));
}

#[test]
fn a_hung_poll_is_given_up_and_health_is_the_last_completed_poll() {
    let mut home = Home::new();
    home.settings("[telegram]\npoll_seconds = 2");
    home.telegram.state().down = Some(Response::Hang);
    home.start();
    assert!(!home.run(&["health"], "").0);
    home.telegram.state().down = None;
    assert_eq!(texts(&home.say("hello", [])), ["ok"]);
    assert_eq!(home.run(&["health"], ""), (true, "healthy\n".into()));
}

#[test]
fn a_lock_that_is_about_to_go_does_not_stop_a_start() {
    let mut home = Home::new();
    let lock = std::fs::File::create(home.path("run.lock")).unwrap();
    lock.lock().unwrap();
    home.launch();
    let has_it_open = |entry: std::fs::DirEntry| entry.path().read_link().is_ok_and(|file| file.ends_with("run.lock"));
    let descriptors = format!("/proc/{}/fd", home.pid());
    eventually("the first try", || std::fs::read_dir(&descriptors).ok()?.flatten().any(has_it_open).then_some(()));
    drop(lock);
    eventually("the first poll", || home.telegram.calls("getUpdates").pop());
}

#[test]
fn a_second_copy_is_refused_and_a_conflict_is_named() {
    let mut home = Home::new();
    home.telegram
        .state()
        .mishaps
        .push_back(("getUpdates", error(409, "Conflict: terminated by other getUpdates request")));
    home.start();
    let (succeeded, said) = home.run(&["run"], "");
    assert!(!succeeded && said.contains("already running"), "{said}");
    assert_eq!(texts(&home.say("hello", [])), ["ok"]);
    assert!(home.log().contains("another program is polling"));
}
