//! A secret from the environment: in `NAME` itself, or in the file that `NAME_FILE` names.

use std::fs::File;
use std::io::Read;

use anyhow::{Context, Result, ensure};
use secrecy::SecretString;

use super::variable;

const MOST_BYTES: usize = 16 << 10;

/// No error quotes the path, in case the secret itself was put in its place.
pub fn secret(name: &str) -> Result<Option<SecretString>> {
    let Some(path) = variable(&format!("{name}_FILE")) else { return Ok(variable(name).map(Into::into)) };
    ensure!(variable(name).is_none(), "both {name} and {name}_FILE are set: remove one");
    let mut text = String::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_string(&mut text));
    read.with_context(|| format!("{name}_FILE must be the path of a UTF-8 text file that this user may read"))?;
    let secret = text.trim_start_matches('\u{FEFF}').trim();
    ensure!(!secret.is_empty(), "the file that {name}_FILE names is empty: put the secret in it");
    ensure!(
        text.len() <= MOST_BYTES && !secret.contains(['\n', '\r']) && !secret.starts_with(&format!("{name}=")),
        "the file that {name}_FILE names must hold the secret alone, on one line"
    );
    Ok(Some(secret.into()))
}
