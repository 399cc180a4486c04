use serde_json::{Value, json};

use super::{Report, home};
use crate::home::LOOPBACK;
use crate::stand_in::model::say;
use crate::stand_in::server::{Request, Response, serve};

/// The report on a server that gives `answer`, or 404 for `None`.
fn with_server(model: &str, answer: impl Fn(&Request) -> Option<Response> + Send + Sync + 'static) -> Report {
    let mut home = home();
    let address = serve(LOOPBACK, move |request| answer(request).unwrap_or_else(|| Response::json(404, json!({}))));
    home.env.extend([("BUTLER_MODEL", model.into()), ("BUTLER_MODEL_URL", format!("http://{address}/v1"))]);
    Report::as_it_is(&home)
}

fn calling(word: &str, prompt_tokens: Option<usize>) -> Response {
    let calls = json!([{"id": "1", "function": {"name": "confirm", "arguments": json!({"word": word}).to_string()}}]);
    Response::json(
        200,
        json!({"choices": [{"message": {"tool_calls": calls}}], "usage": {"prompt_tokens": prompt_tokens}}),
    )
}

/// The size of a chat request.
fn tokens(request: &Request) -> Option<usize> {
    (request.url.path() == "/v1/chat/completions").then_some(request.body.len() / 4)
}

#[test]
fn a_model_that_cannot_call_tools_or_refuses_the_key() {
    let mut home = home();
    home.model.will([say("lantern"), say("lantern"), say("lantern")]);
    Report::as_it_is(&home).fails_only("Model openai:scripted", &["did not call", "Choose a model"]);
    home.model.will([Response::json(400, json!({"error": {"message": "gemma does not support tools"}}))]);
    Report::as_it_is(&home).fails_only("Model", &["cannot call tools"]);
    home.env.insert("BUTLER_MODEL_KEY", "wrong-SECRET".into());
    Report::as_it_is(&home).fails_only("Model", &["BUTLER_MODEL_KEY"]);
}

#[test]
fn a_context_that_the_server_states() {
    type Body = fn(i64) -> Value;
    let stated: [(&str, &str, Body); 4] = [
        ("openai:m", "/props", |size| json!({"default_generation_settings": {"n_ctx": size}})),
        (
            "openai:m",
            "/api/ps",
            |size| json!({"models": [{"name": "other", "context_length": 1}, {"name": "m:latest", "context_length": size}]}),
        ),
        ("openai:m", "/v1/models", |size| json!({"data": [{"id": "m", "max_model_len": size}]})),
        (
            "ollama:m",
            "/api/show",
            |size| json!({"model_info": {"llama.rope.scaling.original_context_length": 1, "llama.context_length": size}}),
        ),
    ];
    for (model, path, about) in stated {
        let with_size = |size| {
            with_server(model, move |request| match request.url.path() {
                "/v1/chat/completions" => Some(calling("lantern", None)),
                "/api/chat" => {
                    let calls = json!([{"function": {"name": "confirm", "arguments": {"word": "lantern"}}}]);
                    Some(Response::json(200, json!({"message": {"tool_calls": calls}, "done": true})))
                }
                asked => (asked == path).then(|| Response::json(200, about(size))),
            })
        };
        with_size(4_096).fails_only("Context", &["4096", "at least 8000"]);
        with_size(8_192).has("✓ Context", &["8192"]);
    }
}

#[test]
fn a_context_that_has_to_be_measured() {
    let cutting =
        |most: usize| with_server("openai:m", move |request| Some(calling("x", Some(tokens(request)?.min(most)))));
    cutting(4_096).fails_only("Context", &["silently cut to 4096"]);
    cutting(8_000).has("✓ Context", &[]);

    let refusal =
        Response::json(400, json!({"error": {"message": "This model's maximum context length is 4096 tokens"}}));
    with_server("openai:m", move |request| {
        Some(if tokens(request)? > 4_096 { refusal.clone() } else { calling("x", None) })
    })
    .fails_only("Context", &["refused"]);

    with_server("openai:m", |request| Some(calling(if tokens(request)? > 4_096 { "hat" } else { "lantern" }, None)))
        .fails_only("Context", &["lost the start"]);
    let unknowable = with_server("openai:m", |request| tokens(request).map(|_| calling("x", Some(10))));
    assert!(unknowable.has("! Context", &["no way to tell"]).passed);
}
