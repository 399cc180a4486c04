use serde_json::json;

use super::{Report, home};
use crate::automations::{deaf_port, webhook};
use crate::stand_in::server::Response;

#[test]
fn search_that_is_down_or_will_not_give_json() {
    let home = home();
    for (answer, words) in [
        (Response::HangUp, "BUTLER_SEARXNG_URL"),
        (Response::new(403, "text/html", "no"), "search.formats"),
        (Response::json(200, json!({"results": [], "unresponsive_engines": [["a", "CAPTCHA"]]})), "engines"),
    ] {
        home.web.route("/search", answer);
        Report::of(&home).fails_only("Search with SearXNG", &[words]);
    }
}

#[test]
fn each_automation_and_feed_is_tried_and_nothing_is_set_off() {
    let (home, (_socket, deaf)) = (home(), deaf_port());
    home.post("ends the poll at once");
    home.web.route("/api/states/light.hall", Response::json(200, json!({"entity_id": "light.hall", "state": "on"})));
    home.web.route("/api/states/light.gone", Response::json(404, json!({"message": "Entity not found."})));
    let tools = json!({"jsonrpc": "2.0", "id": 1, "error": {"message": "Not today."}});
    let mcp = home.web.route("/mcp", Response::json(200, tools));
    let feed =
        home.web.route("/SECRET.ics", Response::new(200, "text/calendar", "BEGIN:VCALENDAR\r\nEND:VCALENDAR\r\n"));
    home.settings(&format!(
        "{}{}[home_assistant]\nurl = '{}'\ntoken = 'SECRET'\nentities = ['light.hall', 'light.gone']\n\
         [[mcp]]\nname = 'mail'\nurl = '{mcp}'\ntools = ['send']\n\
         [[calendar]]\nname = 'School'\nfeed = '{feed}'\n[[calendar]]\nname = 'Club'\nfeed = '{feed}.old'\n",
        webhook("water", &home.web.url("/hook")),
        webhook("feed", &deaf),
        home.web.url("")
    ));
    Report::of(&home)
        .has("✓ Webhook water", &["Nothing was sent"])
        .has("✗ Webhook feed", &["cannot be reached", "`url`"])
        .has("✗ Home Assistant", &["does not know light.gone."])
        .has("✗ MCP server mail", &["Not today", "`token`"])
        .has("✓ Calendar School", &[])
        .has("✗ Calendar Club", &["404", "`feed`"]);
    let requests = home.web.state().requests.clone();
    assert!(
        requests
            .iter()
            .all(|sent| sent.url.path() != "/hook" && (sent.method == "GET" || sent.json()["method"] == "initialize"))
    );
}
