//! Refusals: the messages that have set them off elsewhere, Retry, marking, and the inventory.

mod innocent;
mod inventory;
mod retry;

use serde_json::{Value, json};

use crate::home::{Home, LOOPBACK};
use crate::stand_in::model::Model;
use crate::stand_in::telegram::Shown;

const DENIED: &str = "Request denied.";

/// The household's own model is `openai:claude-own`, and the further one `openai:gpt-further`.
fn with_further_model(is_fallback: bool) -> (Home, Model) {
    let (mut home, further) = (Home::new(), Model::start(LOOPBACK));
    let url = format!("http://{}/v1", further.address);
    home.settings(&format!("[[models]]\nname = 'openai:gpt-further'\nurl = '{url}'\nfallback = {is_fallback}"));
    home.env.insert("BUTLER_MODEL", "openai:claude-own".into());
    home.start();
    (home, further)
}

fn replying(to: &Shown, text: &str) -> Value {
    json!({"text": text, "reply_to_message": {"message_id": to.id, "from": {"id": 123456}, "text": to.text}})
}
