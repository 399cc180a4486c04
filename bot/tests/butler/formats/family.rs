//! A home with something of everything in it, made through the chat.

use std::fs;

use serde_json::{Value, json};

use crate::home::{Home, OWNER, eventually};
use crate::stand_in::model::{call, say};
use crate::stand_in::server::Response;
use crate::stand_in::telegram::Shown;

pub const BEN: i64 = 7;
const CAL: i64 = 8;

pub fn ask(home: &Home, words: &str, tool: &str, arguments: Value) -> Shown {
    let shown = home.say(words, [call(tool, arguments), say("")]);
    shown.into_iter().next().unwrap_or_else(|| panic!("{words}: {}", home.model.result()))
}

#[track_caller]
pub fn approve(home: &Home, words: &str, tool: &str, arguments: Value) -> Shown {
    home.tap(&ask(home, words, tool, arguments), "Approve")
}

/// Leaves `home` killed in the middle of its work: with a message unanswered, and a reply unsent.
pub fn live(home: &mut Home) {
    home.settings("[[models]]\nname = \"openai:second\"\nurl = \"http://127.0.0.1:1/v1\"\n");
    home.start();
    eventually("the menu", || home.telegram.calls("setMyCommands").pop());
    home.admit(BEN, "adult");
    home.admit(CAL, "child");
    home.in_group(OWNER, 0, json!({"text": "/admit"}), []);
    home.in_group(BEN, 11, json!({"text": "/ask what is for dinner"}), [say("Lentil soup.")]);
    home.send(CAL, json!({"text": "How far is the moon?"}), [say("About 384,000 km.")]);

    ask(home, "Cal is allergic to cashews", "remember", json!({"fact": "Cal is allergic to cashews", "shared": true}));
    ask(home, "Ben's present is a kayak", "remember", json!({"fact": "Ben's present is a kayak"}));
    approve(home, "Dentist Tuesday at 3", "calendar_add", json!({"title": "Dentist", "start": "tuesday at 3"}));
    let swimming = json!({"title": "Swimming", "start": "thursday 17:00", "repeat": "every thursday"});
    approve(home, "Swimming on Thursdays", "calendar_add", swimming);
    let bins = json!({"title": "Bins", "repeat": "every monday", "who": ["me", "user8"]});
    approve(home, "We take turns with the bins", "task_add", bins);
    home.tap(&home.say("/tasks", [])[0], "☐ Bins");
    let list = home.say("/add milk, Käse, =2+2", []).remove(0);
    home.tap(&list, "☐ milk");
    home.tap(&ask(home, "And tea", "list_add", json!({"list": "shopping", "items": ["tea"]})), "Always allow");
    ask(home, "Remind me of the passports", "remind", json!({"text": "Renew passports", "when": "2099-01-01T10:00"}));
    ask(home, "And of the plants", "remind", json!({"text": "Water the plants", "when": "every sunday 9am"}));
    approve(home, "Plan each week", "job_add", json!({"task": "Plan the week", "when": "every friday 5pm"}));
    let rows = json!([{"what": "petrol", "cost": "42.50"}, {"what": "=1+1", "cost": "3"}]);
    approve(home, "Note these costs", "sheet_append", json!({"sheet": "Expenses", "rows": rows}));
    approve(home, "Write down the tyres", "file_write", json!({"path": "car/tyres.txt", "text": "205/55 R16"}));
    approve(home, "And the oil", "file_write", json!({"path": "car/oil.txt", "text": "5W-30"}));
    fs::create_dir(home.path("skills/tidy")).unwrap();
    fs::write(home.path("skills/tidy/SKILL.md"), "---\nname: tidy\ndescription: Tidying up\n---\nOne room a day.\n")
        .unwrap();
    home.tap(&home.say("/skills", [])[1], "Approve");
    home.say("/quiet 21:00-06:30", []);
    home.say("/home Leipzig", []);
    home.strings("INSERT INTO briefs VALUES (1, '\"morning\"', '\"07:15:00\"', 4070930400)");
    home.strings("INSERT INTO blocked_sites VALUES ('spam.example')");
    home.strings("INSERT INTO chat_models SELECT id, 'openai:second' FROM chats WHERE address = 8");

    let trip = [call("calendar_add", json!({"title": "School trip", "start": "friday"})), say("")];
    home.tap(&home.forward("The trip to the quarry is on Friday.", trip)[0], "Approve");
    home.upload("letter.txt", "Swimming kit is needed from March.", [say("It asks for swimming kit.")]);
    home.web.page("/pool", "The pool", "<p>The pool opens at nine on Sundays.</p>");
    home.say("When does the pool open?", [call("research", json!({"question": "pool hours"})), say("At nine.")]);
    home.tap(&ask(home, "Buy a pony", "task_add", json!({"title": "Buy a pony"})), "Deny");
    ask(home, "The gate needs fixing", "task_add", json!({"title": "Fix the gate"}));

    let (sends, calls) = (home.telegram.calls("sendMessage").len(), home.model.calls());
    home.telegram.state().mishaps.push_back(("sendMessage", Response::Hang));
    home.model.will([say("The shop shuts at six."), Response::Hang]);
    home.post("When does the shop shut?");
    eventually("the send", || (home.telegram.calls("sendMessage").len() > sends).then_some(()));
    home.telegram.deliver("message", [home.message(BEN, json!({"text": "Is it going to rain?"}))]);
    eventually("the model call", || (home.model.calls() == calls + 2).then_some(()));
    home.kill();
    fs::remove_file(home.path("butler.toml")).unwrap();
}
