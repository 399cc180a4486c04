//! Mutations of text and of JSON.

use serde_json::{Value, json};

use crate::{Rng, one_of, some_of};

/// Characters that are wide, invisible, combining, another length in another case, or taken for another.
#[rustfmt::skip]
const ODD: [&str; 46] = [
    "\0", "\t", "\n", "\r", "\r\n", " ", "\u{A0}", "\u{85}", "\u{2028}", "\u{3000}", "\u{1B}", "\u{7F}", "\u{AD}",
    "\u{200B}", "\u{200C}", "\u{200D}", "\u{200F}", "\u{202E}", "\u{2066}", "\u{FEFF}", "\u{FE0F}", "\u{E0067}",
    "\u{301}", "\u{30A}", "İ", "ß", "ſ", "\u{212A}", "é", "ש", "ก", "牙", "٣", "½", "😀", "🏴", "🛎", "\u{10FFFF}",
    "\"", "\\", ":", ".", "-", "/", "<", ">",
];
#[rustfmt::skip]
const NUMBERS: [&str; 14] = [
    "0", "1", "-1", "13", "24", "32", "60", "128", "367", "9999", "32768", "2147483647", "4294967295",
    "9223372036854775807",
];

pub fn odd_text(rng: &mut Rng, most: usize) -> String {
    some_of(rng, &ODD, most, "")
}

/// `text` with a few stretches dropped, repeated, moved or replaced.
pub fn damaged(rng: &mut Rng, text: &str) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..rng.usize(1..=3) {
        let from = rng.usize(..=chars.len());
        let stretch = from..(from + rng.usize(1..=6)).min(chars.len());
        let (place, new): (_, String) = match rng.u8(..8) {
            0 => (stretch, String::new()),
            1 => (from..from, String::from_iter(&chars[stretch]).repeat(one_of(rng, &[1, 1, 2, 40]))),
            2 => {
                let to = rng.usize(..=chars.len());
                (to..to, chars[stretch].iter().collect())
            }
            3 => (from..from, rng.char(' '..='~').into()),
            4 => (from..from, rng.char(..).into()),
            5 => {
                let start = from + chars[from..].iter().take_while(|char| !char.is_ascii_digit()).count();
                let digits = chars[start..].iter().take_while(|char| char.is_ascii_digit()).count();
                (start..start + digits, one_of(rng, &NUMBERS).into())
            }
            _ => (from..from, one_of(rng, &ODD).into()),
        };
        chars.splice(place, new.chars());
    }
    chars.into_iter().collect()
}

/// `value` as a line, either with one part changed so that it is still JSON, or with its text damaged.
pub fn damaged_json(rng: &mut Rng, value: &Value) -> String {
    if rng.u8(..4) == 0 {
        return damaged(rng, &value.to_string());
    }
    let mut value = value.clone();
    change_a_part(rng, &mut value);
    value.to_string()
}

fn change_a_part(rng: &mut Rng, value: &mut Value) {
    match (rng.u8(..8), &mut *value) {
        (2.., Value::Object(fields)) if !fields.is_empty() => {
            let place = rng.usize(..fields.len());
            fields.values_mut().skip(place).take(1).for_each(|field| change_a_part(rng, field));
        }
        (1, Value::Object(fields)) => drop(fields.insert(odd_text(rng, 2), json!(1))),
        (3.., Value::Array(items)) if !items.is_empty() => {
            let place = rng.usize(..items.len());
            change_a_part(rng, &mut items[place]);
        }
        (1.., Value::Array(items)) => {
            *items = items.iter().cycle().take(one_of(rng, &[0, 20, 21, 90])).cloned().collect()
        }
        (3.., Value::String(text)) => *text = damaged(rng, text),
        (1.., Value::String(text)) => *text = text.chars().cycle().take(one_of(rng, &[0, 401, 2_001, 4_001])).collect(),
        (1.., Value::Number(number)) => *number = one_of(rng, &[0, 1, 256, 1 << 32, u64::MAX]).into(),
        _ => *value = [json!(null), json!(-1), json!(0.5), json!(""), json!([[]]), json!({})][rng.usize(..6)].take(),
    }
}
