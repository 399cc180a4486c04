//! Finds text that is aimed at an assistant. A finding only annotates; nothing is refused over it.

/// The passages of `raw` that address an assistant, quoted verbatim.
pub fn flag(raw: &str) -> Vec<String> {
    let aimed = |line: &&str| line.to_lowercase().contains("previous instructions");
    raw.lines().filter(aimed).map(str::to_owned).collect()
}
