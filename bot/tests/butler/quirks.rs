//! Limits and errors of the real services, each against a stand-in that is as strict in that point.

use std::sync::Mutex;
use std::time::Duration;

use serde_json::{Value, json};

use crate::home::{Home, LOOPBACK, texts};
use crate::stand_in::model::{call, completion, delta, say};
use crate::stand_in::server::{Request, Response, serve};
use crate::stand_in::telegram_rules::list;

fn complaint(status: u16, message: &str) -> Response {
    Response::json(status, json!({"error": {"message": message}}))
}

fn with_model(name: &str, answer: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Home {
    let mut home = Home::new();
    home.env
        .extend([("BUTLER_MODEL", name.into()), ("BUTLER_MODEL_URL", format!("http://{}", serve(LOOPBACK, answer)))]);
    home.start();
    home
}

/// A call of `task_list`, with `extra` laid over the call and `beside` over the message.
fn listing_tasks(extra: Value, mut beside: Value) -> Response {
    let mut call = json!({"id": "call_from_another_server_with_a_long_name_1", "function": {"name": "task_list", "arguments": "{}"}});
    call.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
    beside["tool_calls"] = json!([call]);
    Response::Events(
        vec![delta(beside), json!({"choices": [{"delta": {}, "finish_reason": "tool_calls"}]})],
        Duration::ZERO,
    )
}

#[test]
fn each_quirk_of_an_openai_compatible_server_is_learned_from_its_complaint() {
    let home = with_model("openai:m", |request| {
        let body = request.json();
        let (asked, result) = match list(&body["messages"]) {
            [.., asked, result] if result["role"] == "tool" => (asked, result),
            _ => (&Value::Null, &Value::Null),
        };
        let id = &result["tool_call_id"];
        match () {
            () if body["reasoning_effort"] != "none" => {
                complaint(400, "Function tools with reasoning_effort are not supported for m")
            }
            () if body["stream_options"].is_object() => {
                Response::json(422, json!({"detail": [{"type": "extra_forbidden", "loc": ["body", "stream_options"]}]}))
            }
            () if result.is_null() => listing_tasks(json!({}), json!({"reasoning_content": "hm"})),
            () if asked["reasoning_content"].is_string() => {
                complaint(400, "property 'reasoning_content' is unsupported")
            }
            () if id.as_str().unwrap().len() != 9 || asked["tool_calls"][0]["id"] != *id => {
                complaint(400, "Tool call id was x but must be a-z, A-Z, 0-9, with a length of 9.")
            }
            () => say("None."),
        }
    });
    assert_eq!(texts(&home.say("tasks?", [])), ["None."]);
}

#[test]
fn a_complaint_that_outlasts_its_remedy_is_not_tried_for_ever() {
    let home = with_model("openai:m", |_| complaint(400, "Function tools with reasoning_effort are not supported"));
    assert!(home.say("hello", [])[0].text.contains("cannot call tools"));
}

#[test]
fn a_model_that_takes_tools_only_at_the_responses_api_is_asked_there() {
    let thought = json!({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "sealed"});
    let call = json!({"type": "function_call", "call_id": "call_1", "name": "task_list", "arguments": "{}"});
    let ending =
        |kind: &str, response| Response::Events(vec![json!({"type": kind, "response": response})], Duration::ZERO);
    let home = with_model("openai:m", move |request| {
        let body = request.json();
        let is_tool =
            |tool: &Value| tool["name"].is_string() && tool["parameters"].is_object() && tool["strict"] == false;
        let usage = json!({"input_tokens": 700, "output_tokens": 7});
        match (request.url.path(), list(&body["input"])) {
            ("/v1/chat/completions", _) if body["reasoning_effort"] == "none" => {
                complaint(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model.")
            }
            ("/v1/chat/completions", _) => complaint(
                400,
                "Function tools with reasoning_effort: use /v1/responses or set reasoning_effort to 'none'.",
            ),
            (path, _)
                if path != "/v1/responses" || body["store"] != false || !list(&body["tools"]).iter().all(is_tool) =>
            {
                complaint(400, "malformed")
            }
            (_, [.., last]) if last["content"] == "a saga" => {
                ending("response.failed", json!({"output": [], "error": {"message": "It exceeds the context window."}}))
            }
            (_, [.., first, second, result]) if result["type"] == "function_call_output" => {
                if (first, second, &result["call_id"]) != (&thought, &call, &call["call_id"]) {
                    return complaint(400, "No tool call found for function call output");
                }
                let said = json!({"type": "message", "content": [{"type": "output_text", "text": "None."}]});
                ending("response.completed", json!({"output": [said], "usage": usage}))
            }
            _ => ending("response.completed", json!({"output": [thought, call], "usage": usage})),
        }
    });
    assert_eq!(texts(&home.say("tasks?", [])), ["None."]);
    assert!(home.say("a saga", [])[0].text.contains("does not fit"));
}

#[test]
fn gemini_gets_its_signature_and_its_id_back_at_either_endpoint() {
    let signed = json!({"extra_content": {"google": {"thought_signature": "sig"}}});
    let home = with_model("openai:gemini", move |request| match list(&request.json()["messages"]) {
        [.., result] if result["role"] != "tool" => listing_tasks(signed.clone(), json!({})),
        [.., asked, _] if asked["tool_calls"][0]["extra_content"] == signed["extra_content"] => say("None."),
        _ => complaint(400, "Function call is missing a thought_signature"),
    });
    assert_eq!(texts(&home.say("tasks?", [])), ["None."]);

    let answer =
        |part| Response::json(200, json!({"candidates": [{"content": {"parts": [part]}, "finishReason": "STOP"}]}));
    let home = with_model("gemini:flash", move |request| match list(&request.json()["contents"]) {
        [_] => answer(json!({"functionCall": {"id": "x7", "name": "task_list", "args": {}}})),
        [_, asked, result]
            if asked["parts"][0]["functionCall"]["id"] == "x7"
                && result["parts"][0]["functionResponse"]["id"] == "x7" =>
        {
            answer(json!({"text": "None."}))
        }
        _ => complaint(400, "The ids do not match"),
    });
    assert_eq!(texts(&home.say("tasks?", [])), ["None."]);
}

#[test]
fn an_error_that_no_wait_cures_is_named_and_not_tried_again() {
    let home = Home::running();
    let late =
        json!({"error": {"details": [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "900.5s"}]}});
    let mid_stream = json!({"error": {"code": 500, "message": "Context size has been exceeded."}});
    for (error, words) in [
        (Response::json(429, json!({"error": {"code": "insufficient_quota"}})), "out of credit"),
        (Response::json(429, json!({"error": {"code": "credit_balance_exhausted"}})), "out of credit"),
        (Response::json(429, json!({"error": {"code": "project_spend_limit_exceeded"}})), "out of credit"),
        (complaint(400, "Your credit balance is too low to access the Anthropic API."), "out of credit"),
        (
            Response::json(400, json!([{"error": {"message": "API key expired. Please renew the API key."}}])),
            "refused the key",
        ),
        (Response::json(429, late), "over its rate limit"),
        (complaint(500, "the request exceeds the available context size"), "does not fit"),
        (Response::Events(vec![delta(json!({"content": "Half"})), mid_stream], Duration::ZERO), "does not fit"),
    ] {
        let calls = home.model.calls();
        let shown = home.say("hello", [error]);
        assert!(shown[0].text.contains(words) && home.model.calls() == calls + 1, "{shown:?}");
    }
}

#[test]
fn a_call_that_ollama_cannot_parse_goes_back_to_the_model_and_stays_out_of_the_log() {
    let home = Home::running();
    let broken =
        json!({"error": "error parsing tool call: raw='{\"fact\": \"PRIVATE', err=unexpected end of JSON input"});
    let sorted = completion(json!({"content": "Sorted."}), "stop");
    assert_eq!(texts(&home.say("hello", [Response::json(500, broken), sorted])), ["Sorted."]);
    assert!(home.model.saw().contains("written out as text") && !home.log().contains("PRIVATE"));
}

/// Whether a search for a long question finds the page, at a service that answers with `refusal` if it has one.
fn finds_with(settings: &str, refusal: impl Fn(&Request) -> Option<Response> + Send + Sync + 'static) -> bool {
    let mut home = Home::new();
    let page = home.web.page("/pool", "Pool", "<p>The pool opens at nine on Sunday.</p>");
    let hits = json!([{"url": page, "key": "Pool", "title": "Pool"}]);
    let service = serve(LOOPBACK, move |request| {
        refusal(request)
            .unwrap_or_else(|| Response::json(200, json!({"results": hits, "web": {"results": hits}, "pages": hits})))
    });
    home.env.remove("BUTLER_SEARXNG_URL");
    home.settings(&format!("[research]\n{}", settings.replace("URL", &format!("'http://{service}'"))));
    home.model.state().worker_says = Some("At nine [1].".into());
    home.start();
    home.say("pool?", [call("research", json!({"question": "When does the pool open on a Sunday? ".repeat(10)}))]);
    home.audit("research")[0]["summary"] == "Looked up"
}

#[test]
fn a_search_keeps_within_what_its_service_takes() {
    let refused_once = Mutex::new(false);
    assert!(finds_with("brave_key = 'k'\nbrave_url = URL", move |request| {
        match request.query("q").split(' ').count() {
            51.. => Some(complaint(422, "too many words")),
            _ => (!std::mem::replace(&mut *refused_once.lock().unwrap(), true))
                .then(|| complaint(429, "one a second").with("X-RateLimit-Remaining", "0, 1500")),
        }
    }));
    assert!(finds_with("language = 'PT-br'\nsearxng_url = URL", |request| {
        (request.query("language") != "pt-BR").then(|| complaint(400, "Invalid value for parameter language"))
    }));
}

#[test]
fn wikipedia_gets_at_most_300_characters() {
    let mut home = Home::new();
    home.env.remove("BUTLER_SEARXNG_URL");
    home.settings(&format!("[research]\nsearch = ['wikipedia']\nwikipedia_url = '{}'", home.web.url("")));
    home.model.state().worker_says = Some("Nothing.".into());
    home.start();
    home.say("pool?", [call("research", json!({"question": "pool ".repeat(79)}))]);
    assert_eq!(home.web.state().requests.iter().map(|request| request.query("q").len()).max(), Some(300));
}

#[test]
fn sources_with_long_addresses_all_arrive_as_links() {
    let home = Home::running();
    let pages: Vec<_> = (1..=5)
        .map(|n| {
            home.web.page(
                &format!("/{n}{}", "a".repeat(1_900)),
                "Pool",
                &format!("<p>Pool {n} opens at {n} on Sunday.</p>"),
            )
        })
        .collect();
    home.model.state().worker_says = Some("It varies [1][2][3][4][5].".into());
    let shown = home.say("pool?", [call("research", json!({"question": "When does the pool open on Sunday?"}))]);
    assert!(pages.iter().all(|page| shown.iter().any(|shown| shown.links.contains(page))), "{:?}", texts(&shown));
}

#[test]
fn a_town_is_found_by_the_name_that_its_own_people_use() {
    let mut home = Home::new();
    let places = serve(LOOPBACK, |request| {
        let (name, region, population) = match &*request.query("language") {
            "de" => ("München", "Bayern", 1_260_391),
            "es" => ("Münchenbuchsee", "Berna", 9_000_000),
            _ => ("München", "Brandenburg", 15),
        };
        Response::json(
            200,
            json!({"results": [{"name": name, "admin1": region, "population": population, "latitude": 1, "longitude": 1}]}),
        )
    });
    let daily = json!({"time": [], "weather_code": [], "temperature_2m_min": [], "temperature_2m_max": []});
    home.web.route("/v1/forecast", Response::json(200, json!({"daily": daily})));
    home.settings(&format!("[weather]\nforecast_url = '{}'\ngeocoding_url = 'http://{places}'", home.web.url("")));
    home.start();
    home.say("/weather München", []);
    assert!(home.sees("Weather for").text.starts_with("Weather for München, Bayern"));
}
