//! A call's receipt is true whatever the service does, and nothing that left is sent again.

use std::io::{Read, Write};
use std::net::TcpListener;

use serde_json::json;

use super::*;
use crate::home::BELL;

fn check(answer: Response, heading: &str, reason: &str) {
    // Only a receiver that never answers gets a short time, which on a busy machine may end before the request leaves.
    let (seconds, requests) = if matches!(answer, Response::Hang) { (2, 0..=1) } else { (300, 1..=1) };
    let receiver = Receiver::start([answer]);
    let home = running_with(&format!("{}timeout_seconds = {seconds}", webhook("water", &receiver.url)));
    let receipt = approve(&home, &propose(&home, "water", json!({})));
    assert!(receipt.starts_with(&format!("{BELL} {heading}\n")) && receipt.contains(reason), "{receipt}");
    assert!(requests.contains(&receiver.requests().len()));
    assert_eq!(home.model.calls(), 2);
}

fn status(status: u16) -> Response {
    Response::new(status, "text/plain", SECRET)
}

#[test]
fn a_refusal_or_an_error_is_a_failure_with_its_reason() {
    check(status(401), "It failed", "refused the key (HTTP 401)");
    check(status(500), "It failed", "possibly partway through");
}

#[test]
fn a_redirect_is_not_followed() {
    check(status(307).with("Location", "/elsewhere"), "It failed", "never followed");
}

#[test]
fn a_silence_is_unknown() {
    check(Response::Hang, "Outcome unknown", "did not answer in time");
    check(Response::HangUp, "Outcome unknown", "It may have happened, so it is not repeated");
    check(status(504), "Outcome unknown", "HTTP 504");
}

#[test]
fn garbage_after_success_is_still_success() {
    check(Response::new(200, "image/png", [0x89, 0, 0xff]), "It ran", "Its reply could not be read.");
}

#[test]
fn the_receipt_does_not_depend_on_the_model() {
    let receiver = Receiver::start([Response::new(200, "text/plain", "12 litres")]);
    let home = running_with(&webhook("water", &receiver.url));
    let card = propose(&home, "water", json!({}));
    home.model.will([Response::json(400, json!({}))]);
    let shown = home.after(|| home.press(OWNER, &card, "Approve"));
    assert!(shown[0].text.contains("It ran"));
    home.tap(&shown[1], "Retry");
    assert_eq!(receiver.requests().len(), 1);
}

fn in_flight() -> (Home, Receiver) {
    let receiver = Receiver::start([Response::Hang]);
    let home = running_with(&webhook("water", &receiver.url));
    home.press(OWNER, &propose(&home, "water", json!({})), "Approve");
    eventually("the request", || receiver.requests().pop());
    (home, receiver)
}

#[test]
fn a_call_in_flight_at_a_crash_is_unknown_and_not_repeated() {
    let (mut home, receiver) = in_flight();
    home.restart();
    home.after(|| ());
    home.sees("Outcome unknown");
    assert_eq!((receiver.requests().len(), home.model.calls()), (1, 2));
}

#[test]
fn stopping_a_call_that_has_left_does_not_claim_that_it_did_not_happen() {
    let (home, _receiver) = in_flight();
    let receipt = home.tap(&home.sees("Running…"), "Stop");
    assert!(receipt.text.contains("Outcome unknown") && receipt.buttons.is_empty(), "{receipt:?}");
}

/// A port of the test's own that refuses connections until it is told to listen.
pub fn deaf_port() -> (tokio::net::TcpSocket, String) {
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind((LOOPBACK, 0).into()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    (socket, url)
}

#[test]
fn a_service_that_is_down_was_certainly_not_called() {
    let (_socket, url) = deaf_port();
    let home = running_with(&webhook("water", &url));
    let receipt = approve(&home, &propose(&home, "water", json!({})));
    assert!(receipt.contains("It failed") && receipt.contains("nothing was sent"), "{receipt}");
}

#[test]
fn a_request_that_never_left_is_tried_again_under_the_same_id() {
    let (socket, url) = deaf_port();
    let home = running_with(&webhook("water", &url));
    let card = propose(&home, "water", json!({}));
    home.strings("CREATE TABLE attempts (key TEXT)");
    home.strings(
        "CREATE TRIGGER refused AFTER UPDATE ON errands WHEN NOT new.body ->> 'left'
         BEGIN INSERT INTO attempts VALUES (new.body ->> 'key'); END",
    );
    home.press(OWNER, &card, "Approve");
    let key = eventually("a refused attempt", || home.strings("SELECT key FROM attempts").pop());

    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    let listener: TcpListener = runtime.block_on(async { socket.listen(1)?.into_std() }).unwrap();
    let (mut stream, _) = eventually("the next attempt", || listener.accept().ok());
    let mut head = [0; 2_048];
    let length = stream.read(&mut head).unwrap();
    stream.write_all(b"HTTP/1.1 204 -\r\n\r\n").unwrap();
    assert!(String::from_utf8_lossy(&head[..length]).contains(&format!("webhook-id: msg_{key}\r\n")));
    home.sees("It ran");
}
