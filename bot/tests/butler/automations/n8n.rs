//! The workflow in `docker/n8n`, with its own verifying code, under Node.

use serde_json::json;

use super::*;

const NODE: &str = "node";

fn n8n(secrets: &str) -> Program {
    let mut node = Command::new(NODE);
    node.args(["bot/tests/butler/automations/n8n.js", "docker/n8n/workflow.json"].map(repository));
    node.args(["127.0.0.1", "0"]).env("BUTLER_WEBHOOK_SECRETS", secrets);
    Program::start(node.env("NODE_FUNCTION_ALLOW_BUILTIN", "crypto").env("N8N_BLOCK_ENV_ACCESS_IN_NODE", "false"))
}

/// Runs lines of Python in which `send` makes a request that the reference library signed.
fn answers(n8n: &Program, lines: &[&str]) -> Vec<String> {
    let send = r#"
import datetime, threading, urllib.error, urllib.request
BODY = '{ "type": "my_automation",  "data": {"bed": "rosé"} }'
def send(id, secret=sys.argv[2], age=0, body=BODY, sent=None, **overrides):
    when = datetime.datetime.now(datetime.UTC) - datetime.timedelta(seconds=age)
    headers = {"id": id, "timestamp": int(when.timestamp()), "signature": Webhook(secret).sign(id, when, body)}
    headers = {"webhook-" + name: str(value) for name, value in (headers | overrides).items()}
    request = urllib.request.Request(sys.argv[1], (sent or body).encode(), headers)
    try: response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)
    except urllib.error.HTTPError as error: response = error
    print(response.status, response.read().decode())
"#;
    let (url, script) = (n8n.url("/webhook/my_automation"), format!("{send}{}", lines.join("\n")));
    with_reference_library(&script, &[&url, SECRET, OTHER_SECRET]).lines().map(str::to_owned).collect()
}

#[test]
fn only_a_fresh_request_signed_for_this_webhook_reaches_the_steps() {
    let n8n = n8n(SECRET);
    let cases = [
        ("send('a')", "200 OK"),
        ("send('a')", "409 replayed"),
        ("send('b', secret=sys.argv[3])", "401 bad signature"),
        ("send('b', sent=BODY.replace('rosé', 'lawn'))", "401 bad signature"),
        ("send('b', sent=BODY.replace('  ', ' '))", "401 bad signature"),
        ("send('b', signature='')", "401 bad signature"),
        ("send('b', signature='v1,short')", "401 bad signature"),
        ("send('b', timestamp='now')", "401 not signed"),
        ("send('b', age=400)", "401 stale"),
        ("send('b', age=-400)", "401 stale"),
        ("send('b', body=BODY.replace('my_', 'another_'))", "400 signed for another webhook"),
        ("send('b', age=200)", "200 OK"),
    ];
    assert_eq!(answers(&n8n, &cases.map(|(request, _)| request)), cases.map(|(_, answer)| answer));
    let printed = n8n.printed(cases.len() + 2);
    assert_eq!(printed.iter().filter(|line| *line == r#"ran {"bed":"rosé"}"#).count(), 2);
    assert_eq!(printed[2], "answered by Refuse", "the first step itself knows a replay");
}

#[test]
fn a_replay_during_the_first_run_is_refused_too() {
    let twice = [
        r#"slow = BODY.replace('"bed": "rosé"', '"milliseconds": 1000')"#,
        "for _ in range(2): threading.Thread(target=lambda: send('a', body=slow)).start()",
    ];
    assert_eq!(answers(&n8n(SECRET), &twice), ["409 replayed", "200 OK"]);
}

#[test]
fn without_a_secret_everything_is_refused() {
    assert_eq!(answers(&n8n("whsec_"), &["send('a')"]), ["503 BUTLER_WEBHOOK_SECRETS is not set"]);
}

#[test]
fn the_butlers_call_passes_while_its_secret_is_being_rotated() {
    let n8n = n8n(OTHER_SECRET);
    let more = format!("old_secret = '{OTHER_SECRET}'\narguments.bed = {{}}");
    let home = running_with(&(webhook("my_automation", &n8n.url("/webhook/my_automation")) + &more));
    assert!(approve(&home, &propose(&home, "my_automation", json!({"bed": "rosé"}))).contains("It ran"));
    assert_eq!(n8n.printed(1)[0], r#"ran {"bed":"rosé"}"#);
}
