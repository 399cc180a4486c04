//! The brief and the weather.

use jiff::{Timestamp, tz};
use serde_json::json;

use super::{command, make_due, propose};
use crate::home::{Home, LOOPBACK, OWNER};
use crate::stand_in::model::{call, say};
use crate::stand_in::server::{Response, serve};

fn with_weather() -> Home {
    let mut home = Home::new();
    let (url, today) = (home.web.url(""), tz::db().get("Europe/Berlin").unwrap().to_datetime(Timestamp::now()).date());
    home.settings(&format!("[weather]\nforecast_url = '{url}'\ngeocoding_url = '{url}'"));
    let place = json!({"name": "Leeds", "country": "England", "latitude": 53.8, "longitude": -1.5});
    home.web.route("/v1/search", Response::json(200, json!({"results": [place]})));
    let daily = json!({"time": [today], "weather_code": [61], "temperature_2m_min": [-0.4], "temperature_2m_max": [6.6],
        "precipitation_probability_max": [80]});
    home.web.route("/v1/forecast", Response::json(200, json!({"daily": daily})));
    home.sent = None;
    home.start();
    home
}

#[test]
fn with_no_home_nothing_is_dialled_and_with_one_the_forecast_is_credited() {
    let home = with_weather();
    home.say("/brief", []);
    home.sees("an adult can send /home");
    assert_eq!(home.web.paths(), [""; 0]);
    home.say("/home leeds", []);
    home.sees("Weather for Leeds, England");
    let shown = home.say("Coat?", [call("weather", json!({})), say("Yes.")]);
    assert!(home.model.result().ends_with("Rain, 0 to 7 °C, 80% chance of rain or snow"), "{}", home.model.result());
    assert_eq!(shown.last().unwrap().text, "Yes.\n\nWeather data by Open-Meteo.com");
    let shown = home.forward("Trip", [call("weather", json!({"place": "York"})), say("")]);
    assert_eq!(shown[0].labels(), ["Approve", "Deny"]);
}

#[test]
fn a_town_is_found_in_its_region_though_the_service_knows_only_its_name() {
    let paris = |admin1: &str, code: &str| json!({"name": "Paris", "admin1": admin1, "country_code": code, "latitude": 1, "longitude": 1});
    let places = serve(LOOPBACK, move |request| match request.query("name") == "Paris" {
        true => Response::json(200, json!({"results": [paris("Île-de-France", "FR"), paris("Texas", "US")]})),
        false => Response::json(200, json!({})),
    });
    let mut home = with_weather();
    home.settings(&format!("[weather]\nforecast_url = '{}'\ngeocoding_url = 'http://{places}'", home.web.url("")));
    home.restart();
    home.say("/weather Paris, texas, USA", []);
    home.sees("Weather for Paris, Texas");
    home.say("/weather Paris, Peru", []);
    home.sees("knows no place called Paris, Peru");
}

#[test]
fn the_terminal_gets_its_forecast_once_with_or_without_a_running_butler() {
    let mut home = with_weather();
    let forecasts =
        |home: &Home| home.run(&["chat"], "/weather Leeds\n/weather Leeds\n").1.matches("Weather for").count();
    assert_eq!(forecasts(&home), 2);
    home.stop();
    assert_eq!(forecasts(&home), 2);
}

#[test]
fn the_brief_arrives_with_no_model_while_the_weather_service_hangs() {
    let mut home = with_weather();
    home.tap(&propose(&home, "task_add", json!({"title": "Bins", "due": "today"})), "Approve");
    assert!(command(&home, OWNER, "/brief 00:00").text.starts_with("Morning brief: 00:00"));
    home.strings("INSERT INTO weather_home VALUES (1, 'Leeds')");
    home.web.route("/v1/forecast", Response::Hang);
    let calls = home.model.calls();
    make_due(&mut home, "briefs");
    let brief = home.sees("Today, ").text;
    assert!(brief.ends_with("To do /tasks\n☐ Bins\n\nThe weather service is not answering."), "{brief}");
    assert_eq!(home.model.calls(), calls);
}

#[test]
fn the_daily_tools_fit_their_share_of_the_prompt() {
    let home = Home::running();
    home.say("hello", []);
    let request = serde_json::to_value(&home.model.state().requests[0]).unwrap();
    let is_daily =
        |name: &str| ["task", "list", "remind", "weather", "job"].iter().any(|start| name.starts_with(start));
    let tools =
        request["tools"].as_array().unwrap().iter().filter(|tool| is_daily(tool["function"]["name"].as_str().unwrap()));
    let bytes: usize = tools.map(|tool| tool.to_string().len()).sum();
    println!("{bytes} bytes");
    assert!((2_000..=3_600).contains(&bytes), "{bytes}");
}

#[test]
fn the_evening_look_shows_tomorrows_events_clash_birthday_and_task() {
    let mut home = with_weather();
    let event = |title: &str, start: &str| ("calendar_add", json!({"title": title, "start": start}));
    let step = crate::stand_in::model::calls(&[
        event("Dentist", "tomorrow 15:00"),
        event("Football", "tomorrow 15:30"),
        event("Gran's birthday", "tomorrow"),
        ("task_add", json!({"title": "Post the card", "due": "tomorrow"})),
    ]);
    home.tap(&home.say("please", [step, say("")])[0], "Approve");
    home.say("/brief evening 00:00", []);
    make_due(&mut home, "briefs");
    let brief = home.sees("Tomorrow, ").text;
    assert!(
        ["15:00", "Dentist", "Football", "⚠️", "🎂", "Gran", "Post the card"].iter().all(|part| brief.contains(part)),
        "{brief}"
    );
}

#[test]
fn the_brief_is_offered_once_after_pairing() {
    let mut home = Home::new();
    home.env.remove("BUTLER_OWNER");
    home.start();
    let start = format!("/start {}", home.strings("SELECT code FROM invitations")[0]);
    let offer = home.say(&start, []).remove(1);
    assert!(offer.text.contains("a brief each morning") && home.say(&start, []).len() == 1);
    home.tap(&offer, &offer.buttons[0].0);
    assert_eq!(home.sql::<i64>("SELECT count(*) FROM briefs WHERE due NOT NULL"), [1]);
}
