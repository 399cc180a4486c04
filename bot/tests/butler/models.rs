//! The prompt, and models that misbehave.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::home::{Home, texts};
use crate::stand_in::model::{call, say};
use crate::stand_in::server::Response;

#[test]
fn the_identity_file_is_read_for_every_message_and_is_all_the_system_role_holds() {
    let home = Home::running();
    home.say("note", [call("remember", json!({"fact": "CANARY"}))]);
    let fixed =
        home.model.prompt()[0].1.strip_prefix(include_str!("../../../identity/butler.md").trim()).unwrap().to_owned();
    for (saved, read) in [
        ("\u{FEFF}You are Jeeves.\r\nBe dry.\r\n".to_owned(), "You are Jeeves.\nBe dry."),
        ("x".repeat(9_000), "You are Jeeves.\nBe dry."),
    ] {
        fs::write(home.path("identity/butler.md"), saved).unwrap();
        home.say("hello", []);
        assert_eq!(home.model.prompt()[0], ("system".into(), format!("{read}{fixed}")));
    }
}

#[test]
fn each_prompt_begins_with_the_one_before_and_the_fixed_part_is_small() {
    let home = Home::running();
    home.say("one", [call("task_list", json!({}))]);
    home.say("two", []);
    let requests = home.model.state().requests.clone();
    for pair in requests.windows(2) {
        assert!(pair[1]["messages"].as_array().unwrap().starts_with(pair[0]["messages"].as_array().unwrap()));
        assert_eq!(pair[0]["tools"], pair[1]["tools"]);
    }
    assert!(requests[0]["tools"].to_string().len() + home.model.prompt()[0].1.len() < 11_000);
}

#[test]
fn new_starts_a_fresh_conversation() {
    let home = Home::running();
    home.say("EARLIER", []);
    home.say("/new", []);
    home.say("later", []);
    assert!(!home.model.saw().contains("EARLIER"));
}

#[test]
fn a_malformed_call_goes_back_to_the_model_and_never_to_the_chat() {
    let home = Home::running();
    for (slip, told) in [
        (call("task_add", json!("{\"title\": \"x")), "not a valid JSON object"),
        (call("run shell!", json!({})), "There is no such tool"),
        (call("task_add", json!({"due": "friday"})), "`title` is required"),
        (say("<tool_call>[{\"name\": \"x\"}]</tool_call>"), "written out as text"),
        (say("```json\n{\"name\": \"task_add\", \"arguments\": {\"title\": \"x\"}}\n```"), "written out as text"),
        (say("<think>hm</think> "), "was empty"),
        (say("<tool_response>Done.</tool_response>"), "was empty"),
    ] {
        assert_eq!(texts(&home.say("hello", [slip, say("Sorted.")])), ["Sorted."]);
        assert!(home.model.prompt().pop().unwrap().1.contains(told), "{told}");
    }
}

#[test]
fn slips_and_steps_are_capped() {
    let home = Home::running();
    let shown = home.say("hello", vec![say("<tool_call>"); 3]);
    assert_eq!((texts(&shown), shown[0].labels()), (vec!["The model did not manage a usable answer."], vec!["Retry"]));
    let shown = home.say("hello", vec![call("task_list", json!({})); 20]);
    assert!(shown.len() == 1 && shown[0].text.contains("more steps"));
    assert_eq!(home.model.calls(), 3 + 8);
}

#[test]
fn a_passing_fault_is_retried_unseen() {
    let home = Home::running();
    let busy = Response::json(429, json!({})).with("Retry-After", "1");
    assert_eq!(texts(&home.say("hello", [Response::HangUp, busy, say("Hello.")])), ["Hello."]);
}

#[test]
fn an_outage_is_one_line_with_a_retry_that_works_once() {
    let home = Home::running();
    let shown = home.say("hello", vec![Response::json(503, json!({"error": "loading"})); 3]);
    assert_eq!(texts(&shown), ["The model is not available just now (error 503)."]);
    home.model.will([say("Hello.")]);
    assert!(home.tap(&shown[0], "Retry").buttons.is_empty());
    home.tap(&shown[0], "Retry");
    assert_eq!(texts(&home.telegram.state().shown)[1..], ["Hello."]);
}

#[test]
fn a_wrong_key_a_time_out_and_garbage_each_name_their_cause() {
    let mut home = Home::new();
    home.settings("[model]\ntimeout_seconds = 3");
    home.start();
    assert_eq!(texts(&home.say("hello", [Response::Hang])), ["The model did not answer in time."]);
    assert!(home.say("hello", [Response::new(200, "text/html", "<html>")])[0].text.contains("BUTLER_MODEL_URL"));
    home.env.insert("BUTLER_MODEL_KEY", "wrong-SECRET".into());
    home.restart();
    assert!(home.say("hello", [])[0].text.contains("refused the key: check BUTLER_MODEL_KEY"));
}

#[test]
fn an_idle_butler_calls_no_model() {
    let mut home = Home::new();
    home.settings("[telegram]\npoll_seconds = 1");
    home.start();
    sleep(Duration::from_secs(3));
    assert_eq!(home.model.calls(), 0);
}

#[test]
fn an_answer_written_beside_a_call_reaches_the_member() {
    let home = Home::running();
    let calls = json!([{"id": "1", "function": {"name": "task_add", "arguments": "{\"title\": \"Flour\"}"}}]);
    let both =
        crate::stand_in::model::completion(json!({"content": "Bake at 180.", "tool_calls": calls}), "tool_calls");
    assert_eq!(home.say("How hot?", [both, say("")])[1].text, "Bake at 180.");
}

#[test]
fn a_server_that_wants_roles_to_alternate_gets_them_so() {
    let home = Home::running();
    home.say("one", [call("task_add", json!({"title": "x"})), say("")]);
    let complaint = Response::json(400, json!({"message": "Conversation roles must alternate user/assistant"}));
    assert_eq!(texts(&home.say("two", [complaint])), ["ok"]);
    let roles: Vec<_> = home.model.prompt().into_iter().map(|(role, _)| role).collect();
    assert_eq!(roles, ["system", "user", "assistant", "tool", "assistant", "user"]);
}

#[test]
fn a_connection_that_the_server_had_closed_is_no_fault() {
    let home = Home::running();
    assert_eq!(texts(&home.say("hello", [Response::HangUp, say("Hello.")])), ["Hello."]);
    assert!(!home.log().contains("WARN"), "{}", home.log());
}
