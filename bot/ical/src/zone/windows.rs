//! The zone names that Outlook and Exchange write. The pairs are the Unicode CLDR's, less the words "Standard Time".

use std::collections::HashMap;
use std::sync::LazyLock;

static NAMES: LazyLock<HashMap<String, &str>> = LazyLock::new(|| {
    let pairs = include_str!("windows.txt").lines().filter_map(|pair| pair.split_once('='));
    pairs.map(|(windows, iana)| (windows.to_ascii_lowercase(), iana)).collect()
});

pub(super) fn to_iana(name: &str) -> Option<&'static str> {
    NAMES.get(&name.to_ascii_lowercase().replace(" standard time", "").replace(" daylight time", "")).copied()
}
