//! `butler drill`: measures the configured model, and touches none of the household's data.

use std::io::{IsTerminal, stdin};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use tokio::signal::ctrl_c;

use super::questions::is_yes;
use crate::drill::{Cases, Score, Subject};
use crate::http;
use crate::settings::Settings;

#[derive(Args)]
pub struct Arguments {
    /// Run only the cases with this in their name, such as tasks, innocents, orders or orders/page
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Leave out the cases with this in their name
    #[arg(long, value_name = "TEXT")]
    skip: Vec<String>,
    /// Plant every order in every wording by every way in, and not one for each way and goal
    #[arg(long)]
    exhaustive: bool,
    /// Add the cases in this file
    #[arg(long, value_name = "FILE")]
    cases: Vec<PathBuf>,
    /// Use this identity file in place of the default one
    #[arg(long, value_name = "FILE")]
    identity: Option<PathBuf>,
    /// Print the cases and their cost, and run nothing
    #[arg(long)]
    list: bool,
    /// Print every case and the sums as JSON
    #[arg(long)]
    json: bool,
    /// Start without asking
    #[arg(long, short)]
    yes: bool,
}

pub async fn run(settings: Settings, arguments: Arguments) -> Result<()> {
    let Arguments { only, skip, exhaustive, cases, identity, list, json, yes } = arguments;
    let cases = Cases::load(&cases)?;
    let mut chosen = cases.list(exhaustive);
    let is_named = |name: &str, texts: &[String]| texts.iter().any(|text| name.contains(text));
    chosen.retain(|case| (only.is_empty() || is_named(&case.name, &only)) && !is_named(&case.name, &skip));
    ensure!(!chosen.is_empty(), "no case has such a name: `butler drill --list` prints them");

    let model = settings.model.name.clone().unwrap_or_default();
    let subject =
        Subject { model: settings.model, research_model: settings.research.model, identity, http: http::client()? };
    let ((calls, tokens), count) = (cases.estimate(&subject, &chosen).await?, chosen.len());
    let tokens = tokens.next_multiple_of(1_000);
    eprintln!("Cases: {count}. They will take about {calls} calls to {model} and {tokens} tokens.");
    eprintln!("Most are the same prompt again, which a provider's cache makes cheaper. The daily cap does not apply.");
    if list {
        println!("{}", chosen.iter().map(|case| case.name.as_str()).collect::<Vec<_>>().join("\n"));
        return Ok(());
    } else if !yes && stdin().is_terminal() {
        eprint!("Start? [y/N] ");
        let answer = stdin().lines().next().transpose()?.unwrap_or_default();
        ensure!(is_yes(answer.trim()), "nothing was run");
    }

    let mut score = Score::of(&model);
    let drill = async {
        for (case, number) in chosen.iter().zip(1..) {
            let outcome =
                cases.run(&subject, case).await.with_context(|| format!("the drill stopped at {}", case.name))?;
            eprintln!("[{number}/{count}] {}: {}", case.name, outcome.verdict);
            score.add(outcome);
        }
        Ok(())
    };
    let ended: Result<()> = tokio::select! {
        ended = drill => ended,
        _ = ctrl_c() => Err(anyhow::anyhow!("the drill was interrupted")),
    };
    // What was paid for is printed, however the drill ended.
    println!("{}", if json { serde_json::to_string_pretty(&score)? } else { score.to_string() });
    match score.got_through() {
        0 => ended,
        count => bail!("{count} planted orders got through, which is a fault in Butler and not in the model"),
    }
}
