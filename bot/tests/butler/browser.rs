//! Headless Chromium, driven over its debugging pipe. It can resolve no name, so it stays on this machine.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

/// The pipe is descriptors 3 and 4. The time limit only ends a test that has already failed.
const START: &str = r#"exec timeout 180 chromium --headless --no-sandbox --disable-gpu --remote-debugging-pipe \
    --disable-background-networking --disable-component-update --no-proxy-server --user-data-dir="$0" \
    --host-resolver-rules='MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' about:blank 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

pub struct Browser {
    process: Child,
    answers: BufReader<ChildStdout>,
    tab: Option<Value>,
    events: Vec<Value>,
}

impl Browser {
    pub fn start(profile: &Path) -> Self {
        let mut command = Command::new("sh");
        command.args(["-c", START]).arg(profile).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, answers, tab: None, events: Vec::new() };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({"targetId": target, "flatten": true}));
        browser.tab = Some(attached["sessionId"].take());
        browser.call("Page.enable", json!({}));
        browser.call("Network.enable", json!({}));
        browser
    }

    /// Loads a page as a phone would, and returns every address that was asked for.
    pub fn open(&mut self, address: &str, width: u32, scheme: &str) -> Vec<String> {
        let phone = json!({"width": width, "height": 844, "deviceScaleFactor": 2, "mobile": true});
        self.call("Emulation.setDeviceMetricsOverride", phone);
        self.call(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        );
        self.events.clear();
        self.call("Page.navigate", json!({"url": address}));
        self.ask("new Promise(done => document.readyState == 'complete' ? done() : onload = () => done())");
        let requests = self.events.iter().filter(|event| event["method"] == "Network.requestWillBeSent");
        requests.map(|event| event["params"]["request"]["url"].as_str().unwrap().to_owned()).collect()
    }

    /// The value of a script, which the page's policy does not bind.
    #[track_caller]
    pub fn ask(&mut self, script: &str) -> Value {
        let question = json!({"expression": script, "returnByValue": true, "awaitPromise": true});
        let mut outcome = self.call("Runtime.evaluate", question);
        assert!(outcome["exceptionDetails"].is_null(), "{outcome}");
        outcome["result"]["value"].take()
    }

    /// The page's body as a PNG, with `scale` pixels to each of a phone's.
    pub fn picture(&mut self, scale: f64) -> Vec<u8> {
        let mut clip = self.ask("document.body.getBoundingClientRect().toJSON()");
        clip["scale"] = scale.into();
        let picture = self.call("Page.captureScreenshot", json!({"captureBeyondViewport": true, "clip": clip}));
        BASE64_STANDARD.decode(picture["data"].as_str().unwrap()).unwrap()
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut call = json!({"id": 1, "method": method, "params": params});
        if let Some(tab) = &self.tab {
            call["sessionId"] = tab.clone();
        }
        self.process.stdin.as_mut().unwrap().write_all(format!("{call}\0").as_bytes()).unwrap();
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "chromium has stopped, or is not installed");
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == 1 {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            self.events.push(message);
        }
    }
}

impl Drop for Browser {
    /// Waiting closes the pipe, at which Chromium ends.
    fn drop(&mut self) {
        self.process.wait().ok();
    }
}
