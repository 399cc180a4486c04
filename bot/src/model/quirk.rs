//! Where an OpenAI-compatible server departs from the usual. Each is learned from its first complaint.

use std::cell::Cell;

#[derive(Clone, Copy)]
pub(super) enum Quirk {
    /// Gemma's and Mistral's templates refuse two user messages in a row.
    RolesAlternate,
    /// OpenAI's newer models take tools at this endpoint only with reasoning switched off.
    ToolsWithoutReasoning,
    /// Its largest cannot switch reasoning off, and need the Responses API.
    OnlyResponses,
    /// Mistral wants a call's id to be nine letters and digits, and OpenAI at most forty. Another model's may not be.
    ShortIds,
    NoStreamOptions,
    /// Groq refuses the reasoning that other servers want back.
    NoReasoningBack,
}

#[derive(Clone, Default)]
pub(super) struct Quirks(Cell<u8>);

impl Quirks {
    pub fn has(&self, quirk: Quirk) -> bool {
        self.0.get() & 1 << quirk as u8 != 0
    }

    /// Says whether `complaint`, in lower case, shows one that was not known yet.
    pub fn learn(&self, complaint: &str) -> bool {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| complaint.contains(phrase));
        let is_unknown_field = says(&["unsupported", "not permitted", "unrecognized", "unknown"]);
        let shown = [
            (Quirk::RolesAlternate, says(&["alternate", "unexpected role", "expected last role"])),
            (Quirk::ToolsWithoutReasoning, says(&["tools with reasoning_effort"])),
            (Quirk::OnlyResponses, says(&["not support 'none'"]) || says(&["v1/responses"]) && !says(&["'none'"])),
            (Quirk::ShortIds, says(&["with a length of 9", "maximum length 40,"])),
            (Quirk::NoStreamOptions, says(&["stream_options"])),
            (
                Quirk::NoReasoningBack,
                is_unknown_field && says(&["reasoning_content", "reasoning_details", "extra_content"]),
            ),
        ];
        let known = self.0.get();
        self.0.set(shown.into_iter().fold(known, |all, (quirk, is_shown)| all | u8::from(is_shown) << quirk as u8));
        self.0.get() != known
    }
}
