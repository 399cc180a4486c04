//! Secrets in files, as Docker and systemd hand them over.

use std::fs;

use crate::home::Home;
use crate::stand_in::model::{KEY, say};
use crate::stand_in::telegram::TOKEN;

const VARIABLES: [(&str, &str); 5] = [
    ("BUTLER_TELEGRAM_TOKEN", "BUTLER_TELEGRAM_TOKEN_FILE"),
    ("BUTLER_MODEL_KEY", "BUTLER_MODEL_KEY_FILE"),
    ("BUTLER_TRANSCRIPTION_KEY", "BUTLER_TRANSCRIPTION_KEY_FILE"),
    ("BUTLER_BRAVE_KEY", "BUTLER_BRAVE_KEY_FILE"),
    ("BUTLER_TAVILY_KEY", "BUTLER_TAVILY_KEY_FILE"),
];

#[test]
fn a_secret_in_a_file_is_used_however_the_file_was_saved() {
    let mut home = Home::new();
    home.settings("[model]\nkey = 'an older key'");
    for ((name, in_file), text) in VARIABLES.into_iter().zip([format!("{TOKEN}\n"), format!("\u{FEFF}{KEY}\r\n\r\n")]) {
        fs::write(home.path(name), text).unwrap();
        // As compose passes a line of `.env` that is left blank.
        home.env.extend([(name, String::new()), (in_file, home.path(name).display().to_string())]);
    }
    home.start();
    assert_eq!(home.say("hello", [say("Good day.")])[0].text, "Good day.");
}

#[test]
fn a_file_that_cannot_be_used_stops_the_start_with_the_fix_and_without_the_secret() {
    for (name, in_file) in VARIABLES {
        let mut home = Home::new();
        let file = |name: &str, text: &str| {
            fs::write(home.path(name), text).unwrap();
            home.path(name).display().to_string()
        };
        let cases = [
            ("SECRET-too", file("good", "SECRET\n"), "remove one"),
            ("", home.path("absent").display().to_string(), "No such file"),
            ("", "SECRET-in-place-of-a-path".into(), "must be the path"),
            ("", file("empty", "\n"), "is empty"),
            ("", file("two", "SECRET\nSECRET\n"), "the secret alone"),
            ("", file("env", &format!("{name}=SECRET\n")), "the secret alone"),
            ("", "/dev/zero".into(), "the secret alone"),
        ];
        for (direct, path, fix) in cases {
            home.env.extend([(name, direct.into()), (in_file, path)]);
            let (worked, said) = home.run(&["agenda"], "");
            assert!(!worked && said.contains(in_file) && said.contains(fix) && !said.contains("SECRET"), "{said}");
        }
    }
}
