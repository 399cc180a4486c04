//! The zone names that Outlook and Exchange write. The pairs are the Unicode CLDR's, less the words "Standard Time".

pub(super) fn to_iana(name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    let short = name.replace(" standard time", "").replace(" daylight time", "");
    let mut pairs = include_str!("windows.txt").lines();
    let fits = |pair: &&str| pair.as_bytes().get(short.len()) == Some(&b'=');
    pairs.find(|pair| fits(pair) && pair.split_at(short.len()).0.eq_ignore_ascii_case(&short))?.rsplit('=').next()
}
