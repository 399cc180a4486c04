//! What a service sent back: capped, flagged, and outside text.

use butler_core::{Kind, Rich, Text, say, shorten};
use serde_json::Value;

use crate::alerts::Finding;

/// As long as a research report, so that it fits a small model's context.
const MOST_CHARS: usize = 8_000;
/// What services answer when they have nothing to say, without JSON's punctuation.
const NOTHING: [&str; 11] = [
    "",
    "null",
    "ok",
    "accepted",
    "success",
    "oktrue",
    "successtrue",
    "receivedtrue",
    "statusok",
    "statussuccess",
    "messageworkflowwasstarted",
];

#[derive(Default)]
pub struct Reply {
    /// For the model, unless there is nothing to read.
    pub text: Option<Text>,
    /// For the receipt.
    pub remark: Rich,
    pub findings: Vec<Finding>,
}

impl Reply {
    /// The answer to a question, where even "[]" means something.
    pub fn answer(raw: &str) -> Self {
        // Writing JSON out again undoes the escapes that would hide a character from cleaning.
        let plain =
            serde_json::from_str::<Value>(raw).ok().filter(|_| raw.contains("\\u")).map(|json| json.to_string());
        let whole = plain.as_deref().unwrap_or(raw);
        let kept = shorten(whole, MOST_CHARS);
        let remark = if kept == whole { Rich::default() } else { say!("automation-reply-cut", most = MOST_CHARS) };
        Self { text: Some(Text::new(Kind::Outside, &kept)), remark, findings: findings(&kept) }
    }

    /// What came back from doing something.
    pub fn to_deed(raw: &str) -> Self {
        let bare = raw.replace(|mark: char| mark.is_whitespace() || "{}[]\":.!".contains(mark), "").to_lowercase();
        if NOTHING.contains(&bare.as_str()) { Self::default() } else { Self::answer(raw) }
    }

    pub fn unreadable() -> Self {
        Self { remark: say!("automation-reply-unreadable"), ..Self::default() }
    }
}

pub fn findings(raw: &str) -> Vec<Finding> {
    Finding::within("an automation's reply", &raw.replace("\\n", "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_acknowledgement_counts_as_nothing() {
        let is_read = |raw: &str| Reply::to_deed(raw).text.is_some();
        let nothing = ["", "OK\n", "{}", r#"{"ok": true}"#, r#"{"message":"Workflow was started"}"#];
        assert_eq!(nothing.map(is_read), [false; 5]);
        assert_eq!([r#"{"ok": false}"#, "not ok", "true", "0", "👍"].map(is_read), [true; 5]);
    }

    #[test]
    fn an_escape_does_not_carry_a_hidden_character_past_cleaning() {
        assert_eq!(Reply::answer(r#"["a\u202eb\u00e9"]"#).text.unwrap().as_str(), r#"["abé"]"#);
    }
}
