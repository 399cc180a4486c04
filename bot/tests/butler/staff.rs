//! Several butlers and several models.

use std::fs;

use serde_json::json;

use crate::home::{Home, LOOPBACK, OWNER, eventually, texts};
use crate::stand_in::model::{Model, call, say};
use crate::stand_in::server::Response;
use crate::stand_in::telegram::{SECOND_TOKEN, Telegram};

fn with_further_model(more: &str) -> (Home, Model) {
    let (mut home, further) = (Home::new(), Model::start(LOOPBACK));
    home.settings(&format!("[[models]]\nname = 'openai:further'\nurl = 'http://{}/v1'\n{more}", further.address));
    home.start();
    (home, further)
}

#[test]
fn a_second_butler_has_its_own_identity_model_and_tools_over_the_same_data() {
    let (mut home, bot, model) = (Home::new(), Telegram::start(LOOPBACK), Model::start(LOOPBACK));
    home.telegram.state().second = Some(bot.clone());
    let own = format!("model = {{ name = 'openai:cook', url = 'http://{}/v1' }}", model.address);
    home.settings(&format!(
        "[[butler]]\nname = 'kitchen'\ntoken = '{SECOND_TOKEN}'\ntools = ['list', 'remember']\n{own}"
    ));
    fs::create_dir(home.path("identity")).unwrap();
    fs::write(home.path("identity/kitchen.md"), include_str!("../../../identity/kitchen.md")).unwrap();
    home.start();
    home.say("FOR THE FIRST", []);

    model.will([call("task_add", json!({"title": "x"})), call("remember", json!({"fact": "No leeks"})), say("Noted.")]);
    bot.deliver("message", [home.message(OWNER, json!({"text": "no leeks"}))]);
    eventually("its answer", || texts(&bot.state().shown).contains(&"Noted.").then_some(()));
    assert!(
        model.saw().contains("You are Cook")
            && model.saw().contains("no such tool")
            && !model.saw().contains("FOR THE FIRST")
    );
    assert!(model.saw().contains("list_show") && !model.saw().contains("research"));
    assert_eq!(home.audit("turn").iter().map(|event| &event["butler"]).collect::<Vec<_>>(), ["butler", "kitchen"]);
    assert_eq!(texts(&home.say("dinner?", [])), ["ok"]);
    assert!(home.model.saw().contains("- No leeks"));
}

#[test]
fn model_switches_one_chat_and_adds_nothing_to_its_conversation() {
    let (home, further) = with_further_model("");
    home.admit(7, "adult");
    home.say("one", []);
    let before = home.model.prompt();
    assert!(home.tap(&home.say("/model", [])[0], "openai:further").text.contains("Answering here: openai:further"));
    home.say("two", []);
    assert_eq!((&further.prompt()[..3], further.prompt().len()), (&before[..], 6));
    home.send(7, json!({"text": "mine"}), []);
    assert_eq!((home.model.calls(), further.calls()), (2, 1));
}

#[test]
fn a_fallback_takes_over_with_one_answer_but_only_if_it_is_marked_as_one() {
    for (marked, said) in
        [("fallback = true", "From the second."), ("", "The model is not available just now (error 500).")]
    {
        let (home, further) = with_further_model(marked);
        further.will([say("From the second.")]);
        assert_eq!(texts(&home.say("hello", vec![Response::json(500, json!({})); 3])), [said]);
    }
}

#[test]
fn the_daily_cap_stops_the_model_while_buttons_and_commands_work() {
    let mut home = Home::new();
    home.settings("daily_tokens = 2500");
    home.start();
    let shown = home.say("loop", vec![call("task_add", json!({"title": "Kept"})); 8]);
    assert!(shown.last().unwrap().text.contains("cap on tokens") && home.model.calls() == 3);
    assert!(home.tap(&home.sees("Approve this?"), "Approve").text.contains("approved"));
    let usage = home.say("/usage", []).remove(0).text.replace('\u{202F}', "");
    assert!(
        usage.contains("openai:scripted: 3000 in (2400 cached), 30 out. Calls: 3") && usage.contains("2500"),
        "{usage}"
    );
}
