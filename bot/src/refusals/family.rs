//! Which family a model belongs to, whoever serves it.

/// Makers, regions and the like, which resellers put in front of a model's name.
const PREFIXES: [&str; 12] =
    ["us", "eu", "apac", "global", "ft", "amazon", "anthropic", "cohere", "google", "meta", "open", "openai"];

/// The first word of the model's own name in `provider:name`.
pub fn family(model: &str) -> String {
    let name = model.split_once(':').map_or(model, |(_, name)| name);
    let own = name.rsplit('/').next().unwrap_or(name).to_lowercase();
    match own.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty() && !PREFIXES.contains(word)) {
        Some("o" | "chatgpt") => "gpt".into(),
        Some(word) => word.into(),
        None => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_is_the_same_from_every_provider() {
        for (model, expected) in [
            ("anthropic:claude-haiku-4-5", "claude"),
            ("openai:anthropic/claude-opus-4.1", "claude"),
            ("openai:us.anthropic.claude-sonnet-4-v1:0", "claude"),
            ("openai:gpt-5-mini", "gpt"),
            ("openai:o4-mini", "gpt"),
            ("ollama:qwen3:8b", "qwen"),
            ("openai:/models/Qwen2.5-7B.gguf", "qwen"),
            ("openai:meta-llama/Meta-Llama-3.1-8B", "llama"),
            ("gemini:gemini-2.5-flash", "gemini"),
            ("openai:7", "7"),
        ] {
            assert_eq!(family(model), expected, "{model}");
        }
    }
}
