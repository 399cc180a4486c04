//! JSON messages in a stream of server-sent events.

use std::mem::take;

use anyhow::{Result, bail, ensure};
use butler_core::say;
use reqwest::Response;
use serde_json::Value;

use crate::automations::trip::Trouble;
use crate::http;

#[derive(Default)]
pub struct Events {
    line: Vec<u8>,
    data: Vec<u8>,
}

impl Events {
    /// Reads no further than the first wanted message, since a server may keep the stream open.
    pub async fn find(mut self, mut response: Response, is_wanted: impl Fn(&Value) -> bool) -> Result<Value> {
        let mut total = 0;
        while let Some(chunk) = response.chunk().await.map_err(Trouble::from_error)? {
            total += chunk.len();
            ensure!(total <= http::MOST_BYTES, Trouble::garbage());
            if let Some(wanted) = chunk.iter().filter_map(|byte| self.push(*byte)).find(&is_wanted) {
                return Ok(wanted);
            }
        }
        bail!(Trouble::Silence(say!("automation-cut-off")))
    }

    /// The message that `byte` completes, if any.
    fn push(&mut self, byte: u8) -> Option<Value> {
        if byte != b'\n' {
            self.line.push(byte);
            return None;
        }
        let line = take(&mut self.line);
        if line.trim_ascii().is_empty() {
            return serde_json::from_slice(&take(&mut self.data)).ok();
        }
        self.data.extend(line.strip_prefix(b"data:")?.iter().chain(b"\n"));
        None
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_message_may_span_lines_and_follow_comments_and_empty_events() {
        let stream =
            "id: 1\ndata:\n\n: ping\r\n\r\nevent: message\r\ndata: {\"a\":\r\ndata:1}\r\n\r\ndata: {\"b\":2}\n";
        let mut events = Events::default();
        assert_eq!(stream.bytes().filter_map(|byte| events.push(byte)).collect::<Vec<_>>(), [json!({"a": 1})]);
    }
}
