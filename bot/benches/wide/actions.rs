//! What is timed, and how each result is checked.

use std::fs::{self, File};
use std::process::Command;
use std::time::{Duration, Instant};

use jiff::{Timestamp, ToSpan};
use serde_json::{Value, json};

use crate::chat::{Deed, Input};
use crate::history::{ZONE, dentist_day, today};
use crate::home::{Home, OWNER};
use crate::household::{Brief, Household, RIGHT, SETTINGS};
use crate::meter::{self, Cost, Used, wait_for};

const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../target/venv/bin/python");
const PEER: &str = "
import datetime, sys, zoneinfo, icalendar, recurring_ical_events
days = [datetime.datetime.fromisoformat(day).replace(tzinfo=zoneinfo.ZoneInfo(sys.argv[4])) for day in sys.argv[2:4]]
print(len(recurring_ical_events.of(icalendar.Calendar.from_ical(open(sys.argv[1], 'rb').read())).between(*days)))
";

/// Each is given a number that no earlier try had.
pub enum How {
    /// The last deed is timed, and those before it set the scene.
    Chat(fn(&Household, usize) -> Vec<Deed>),
    /// The same, for what a crowd can do too.
    Crowd(fn(&Household, usize) -> Vec<Deed>),
    /// Measures itself, as the member that it is given.
    Own(fn(&Household, i64) -> Cost),
    /// The same, for what restarts the butler.
    Start(fn(&mut Household) -> (Cost, Option<Duration>)),
}

pub struct Action {
    pub name: &'static str,
    pub through: &'static str,
    pub tries: usize,
    pub how: How,
}

pub fn all() -> Vec<Action> {
    use How::{Chat, Crowd, Own, Start};
    let action = |name, through, how| Action { name, through, tries: 5, how };
    let often = |name, how| Action { tries: 31, ..action(name, "chat", how) };
    let once = |name, through, how| Action { tries: 1, ..action(name, through, how) };
    vec![
        action("Start to first poll", "`butler run`", Start(start)),
        often("A message", Crowd(|_, _| vec![Deed::say("Good morning, and thanks!", "Good morning")])),
        often(
            "A message that matches most memories",
            Crowd(|_, _| vec![Deed::say("Is Tom allergic to anything that we have for the school lunch?", "walnuts")]),
        ),
        action("A message", "`butler chat`", Own(terminal)),
        action("A card for an event", "chat", Crowd(|_, number| vec![propose(number)])),
        action(
            "Its approval",
            "button",
            Crowd(|_, number| vec![propose(number), Deed::tap("Approve", "Done, approved")]),
        ),
        action(
            "A week's agenda",
            "chat",
            Crowd(|_, _| vec![Deed::ask("calendar_list", json!({"when": week()}), "Dentist")]),
        ),
        action("A week's agenda", "`/week`", Crowd(|_, _| vec![show_week()])),
        action(
            "A week's agenda",
            "button",
            Chat(|_, _| {
                vec![Deed::command(&format!("/week {}", today() + 7.days()), ""), Deed::tap("‹", "15:00–16:00 Dentist")]
            }),
        ),
        action(
            "A week's agenda",
            "`butler agenda`",
            Own(|household, _| command(household, &["agenda"], "15:00–16:00  Dentist")),
        ),
        action("The week as a picture", "button", Crowd(|_, _| vec![show_week(), Deed::tap("As a picture", "PNG")])),
        action(
            "Free time in a week",
            "chat",
            Crowd(|_, _| {
                let gaps = format!("{}: 08:00–15:00, 16:00–22:00", dentist_day().strftime("%A %-d %B %Y"));
                vec![Deed::ask("calendar_list", json!({"when": week(), "free": "1 hour"}), &gaps)]
            }),
        ),
        action(
            "An event by its name",
            "chat",
            Crowd(|_, _| vec![Deed::ask("calendar_list", json!({"when": "any", "search": "dentist"}), "15:00–16:00")]),
        ),
        action(
            "A year of the exported calendar",
            "`butler agenda --ics`",
            Own(|household, _| year_of_a_file(household).0),
        ),
        once("A year of the exported calendar", "recurring-ical-events", Own(peer)),
        action(
            "A list tick",
            "chat",
            Chat(|_, number| {
                let tick = json!({"list": format!("trip {number}"), "action": "tick", "items": ["milk"]});
                vec![begin_list(number), Deed::ask("list_change", tick, "pending").showing("Approve this?")]
            }),
        ),
        action("A list tick", "button", Chat(|_, number| vec![begin_list(number), Deed::tap("☐ milk", "✅ milk")])),
        action("A reminder, after its time", "chat", Own(lateness)),
        action(
            "Recall of an old conversation",
            "chat",
            Chat(|_, _| {
                vec![Deed::ask("recall", json!({"words": "what is the boiler man for the house called"}), "Quentin")]
            }),
        ),
        action(
            "Recall of a fact",
            "`/memory`",
            Crowd(|_, _| vec![Deed::command("/memory Tom is allergic", "walnuts")]),
        ),
        action(
            "A sheet's sums by category",
            "chat",
            Crowd(|household, _| {
                let query = json!({"sheet": "bank", "group": ["Category"], "sum": "Amount"});
                vec![Deed::ask("sheet_query", query, &format!("In all: sum {}", household.bank.total))]
            }),
        ),
        action(
            "A chart by month",
            "chat",
            Chat(|household, _| {
                let chart = json!({"sheet": "bank", "as": "chart", "group": "month", "sum": "Amount"});
                vec![Deed::ask("sheet_send", chart, &format!("Total: {}", household.bank.total)).showing("PNG")]
            }),
        ),
        action(
            "A sheet as xlsx",
            "chat",
            Chat(|_, _| {
                vec![
                    Deed::ask("sheet_send", json!({"sheet": "bank", "as": "xlsx"}), "Done")
                        .showing("[Content_Types].xml"),
                ]
            }),
        ),
        action(
            "A sheet's import",
            "chat",
            Chat(|household, _| {
                let upload =
                    Input::Message(json!({"document": household.home.file("upload.csv", &*household.bank.csv)}));
                let rows = household.bank.rows - 3;
                vec![Deed { input: upload, ..Deed::say("", "offered to import") }.showing(&format!("{rows} more"))]
            }),
        ),
        action(
            "A sheet's import",
            "`butler sheet import`",
            Own(|household, _| {
                command(
                    household,
                    &["sheet", "import", &household.path("bank.csv")],
                    &format!("Rows: {}", household.bank.rows),
                )
            }),
        ),
        action(
            "A search of the files",
            "chat",
            Crowd(|_, _| {
                vec![Deed::ask(
                    "file_read",
                    json!({"search": "boiler warranty"}),
                    "house/boiler.txt: The boiler's warranty",
                )]
            }),
        ),
        action("Research, from the call to its report", "chat", Own(research)),
        action(
            "The report for 30 days",
            "`/report`",
            Chat(|household, _| vec![Deed::command("/report", &total(household, 30))]),
        ),
        action(
            "The report for a year",
            "`/report 365`",
            Chat(|household, _| vec![Deed::command("/report 365", &total(household, 365))]),
        ),
        action(
            "The report for a year",
            "`butler report --html`",
            Own(|household, _| command(household, &["report", "--html", "--days=365"], &total(household, 365))),
        ),
        action(
            "The report for a year",
            "`butler report --json`",
            Own(|household, _| {
                let (cost, printed) =
                    meter::of_a_command(&mut household.home.command(&["report", "--json", "--days=365"]));
                let report: Value = serde_json::from_str(&printed).unwrap();
                assert_eq!(report["runs"].as_array().unwrap().len() as i64, household.count(&turns(365)));
                cost
            }),
        ),
        action(
            "A year's refusals",
            "`/refusals 365`",
            Chat(|household, _| vec![Deed::command("/refusals 365", &refused(household))]),
        ),
        action(
            "A year's refusals",
            "`butler refusals`",
            Own(|household, _| command(household, &["refusals", "--days=365"], &refused(household))),
        ),
        once(
            "A backup",
            "`butler backup`",
            Own(|household, _| {
                let cost = command(household, &["backup", &household.path("copy.zip")], "Wrote");
                check_backup(household, &household.path("copy.zip"));
                cost
            }),
        ),
        once("A backup", "nightly", Start(nightly)),
    ]
}

fn week() -> String {
    format!("{} to {}", today(), today() + 6.days())
}

fn show_week() -> Deed {
    Deed::command("/week", "15:00–16:00 Dentist")
}

/// Each on a day of its own, beyond the week that is looked at.
fn propose(number: usize) -> Deed {
    let event = json!({"title": "Vet", "start": format!("{}T10:00", today() + (20 + number as i64).days())});
    Deed::ask("calendar_add", event, "pending on a card").showing("Approve this?")
}

fn begin_list(number: usize) -> Deed {
    Deed::command(&format!("/add trip {number}: milk, eggs, bread, tea, jam, rice, soap, oil"), "8 left")
}

/// The turns that a report for so many days has.
fn turns(days: i32) -> String {
    let start = (today() - (days - 1).days()).in_tz(ZONE).unwrap().timestamp().as_second();
    format!("turns WHERE member NOT NULL AND sent >= {start}")
}

fn total(household: &Household, days: i32) -> String {
    format!("<ul class=\"totals\"><li><b>{}</b>", household.count(&turns(days)))
}

fn refused(household: &Household) -> String {
    let refused = household.count(&format!("{} AND state = 'refused'", turns(365)));
    format!("\n{refused} refused, of ")
}

fn command(household: &Household, arguments: &[&str], prints: &str) -> Cost {
    let (cost, printed) = meter::of_a_command(&mut household.home.command(arguments));
    assert!(printed.contains(prints), "{arguments:?} does not print {prints}: {printed}");
    cost
}

fn terminal(household: &Household, _: i64) -> Cost {
    household.brief(Brief { call: None, needs: "Good morning".into() });
    fs::write(household.path("typed"), "Good morning\n").unwrap();
    let mut chat = household.home.command(&["chat"]);
    let (cost, printed) = meter::of_a_command(chat.stdin(File::open(household.path("typed")).unwrap()));
    assert_eq!(printed.trim(), RIGHT);
    cost
}

fn last_year() -> [String; 2] {
    [today() - 358.days(), today() + 7.days()].map(|day| day.to_string())
}

/// With the number of occurrences.
fn year_of_a_file(household: &Household) -> (Cost, usize) {
    let ([from, to], file) = (last_year(), household.path("calendar.ics"));
    let arguments = ["agenda", "--json", "--ics", &file, "--from", &from, "--to", &to];
    let (cost, printed) = meter::of_a_command(&mut household.home.command(&arguments));
    let found: Vec<Value> = serde_json::from_str(&printed).unwrap();
    assert!(found.iter().any(|event| event["title"] == "Dentist"));
    (cost, found.len())
}

fn peer(household: &Household, _: i64) -> Cost {
    let mut python = Command::new(PYTHON);
    python.args(["-c", PEER, &household.path("calendar.ics")]).args(last_year()).arg(ZONE);
    let (cost, printed) = meter::of_a_command(&mut python);
    assert_eq!(printed.trim(), year_of_a_file(household).1.to_string(), "the two disagree");
    cost
}

fn lateness(household: &Household, member: i64) -> Cost {
    let text = format!("Tea {}", household.count("reminders"));
    let remind = Deed::ask("remind", json!({"text": text, "when": "in 2 seconds"}), "Done");
    meter::of_the_butler(&household.home, || {
        let (began, took) = remind.showing(&format!("⏰ {text}")).run(household, member);
        let due = household.home.sql(&format!("SELECT rung FROM reminders WHERE text = '{text}'"))[0];
        let arrived = Timestamp::now() - (began + took).elapsed();
        arrived.duration_since(Timestamp::from_second(due).unwrap()).try_into().expect("it is not early")
    })
}

/// Its progress is shown at Telegram's pace, so it is timed between the model's two requests.
fn research(household: &Household, member: i64) -> Cost {
    let question = json!({"question": "When does the pool open on Sunday?"});
    meter::of_the_butler(&household.home, || {
        Deed::ask("research", question, "opens at nine on Sunday").showing("Town pool").run(household, member);
        let asked = &household.mind.lock().unwrap().asked;
        asked[1] - asked[0]
    })
}

fn start(household: &mut Household) -> (Cost, Option<Duration>) {
    let home = &mut household.home;
    home.stop();
    home.telegram.state().calls.clear();
    let began = Instant::now();
    home.launch();
    let polled = wait_for("the first poll", || home.telegram.calls("getUpdates").first().map(|(at, _)| *at));
    wait_for("the menu", || home.telegram.calls("setMyCommands").pop());
    let (processor, peak) = (Used::by(home.pid()).since(&Used::default()), meter::memory_kib(home.pid(), "VmHWM"));
    (Cost { time: polled - began, processor, peak_kib: peak.unwrap() }, None)
}

fn nightly(household: &mut Household) -> (Cost, Option<Duration>) {
    household.home.settings("");
    start(household);
    let home = &household.home;
    let folder = || fs::read_dir(home.path("backups")).into_iter().flatten().map(|entry| entry.unwrap().path());
    let zip = || folder().find(|path| path.extension().is_some_and(|ending| ending == "zip"));
    let began = wait_for("the backup to begin", || folder().next().map(|_| Instant::now()));
    let backup = || wait_for("the backup", || zip().map(|_| began.elapsed()));
    let (wait, cost) = meter::longest_wait(home, || meter::of_the_butler(home, backup));
    check_backup(household, zip().unwrap().to_str().unwrap());
    home.settings(SETTINGS);
    (cost, Some(wait))
}

fn check_backup(household: &Household, zip: &str) {
    let restored = Home::new();
    let (worked, printed) = restored.run(&["restore", zip], "");
    assert!(worked, "{printed}");
    let sql = format!("SELECT count(*) FROM turns WHERE member = {OWNER}");
    assert_eq!(restored.sql::<i64>(&sql), household.home.sql::<i64>(&sql));
    assert!(restored.path("files/house/boiler.txt").is_file());
}
