//! Asking the person at the terminal for one line at a time.

use std::io::{Write, stdin, stdout};

use anyhow::{Result, ensure};
use nix::sys::termios::{LocalFlags, SetArg, tcgetattr, tcsetattr};

/// The answer, or `default` for an empty one.
pub fn ask(question: &str, default: Option<&str>) -> Result<String> {
    print!("{question}{}: ", default.map(|default| format!(" [{default}]")).unwrap_or_default());
    stdout().flush()?;
    let mut line = String::new();
    ensure!(stdin().read_line(&mut line)? > 0, "the input ended before set-up was finished");
    Ok(Some(line.trim()).filter(|line| !line.is_empty()).or(default).unwrap_or_default().to_owned())
}

/// As [`ask`], without showing what is typed.
pub fn ask_secret(question: &str) -> Result<String> {
    let Ok(normal) = tcgetattr(stdin()) else { return ask(question, None) };
    let mut quiet = normal.clone();
    quiet.local_flags.remove(LocalFlags::ECHO);
    quiet.local_flags.insert(LocalFlags::ECHONL);
    tcsetattr(stdin(), SetArg::TCSANOW, &quiet)?;
    let answer = ask(&format!("{question} (hidden)"), None);
    tcsetattr(stdin(), SetArg::TCSANOW, &normal)?;
    answer
}

/// Repeats `attempt` until its answer passes: the inner error says what was wrong with it.
pub async fn until_good<T>(mut attempt: impl AsyncFnMut() -> Result<Result<T>>) -> Result<T> {
    loop {
        match attempt().await? {
            Ok(answer) => return Ok(answer),
            Err(wrong) => println!("  ✗ {wrong:#}"),
        }
    }
}

pub fn is_yes(answer: &str) -> bool {
    answer.starts_with(['y', 'Y'])
}
