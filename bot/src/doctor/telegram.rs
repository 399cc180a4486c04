//! The token, whoever else may be getting the bot's messages, privacy mode, and the clock.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use jiff::SignedDuration;
use reqwest::Client;
use teloxide::payloads::{GetChatMember, GetUpdates, GetWebhookInfo};
use teloxide::types::{ChatId, UserId};
use tokio::time::sleep;
use url::Url;

use super::database::Stored;
use super::{Finding, Verdict, in_time};
use crate::butler::FIRST;
use crate::channel::telegram::{Api, Fault};
use crate::health::Part;
use crate::settings::{Home, Settings, TelegramSettings};

/// Long enough for a rival, whose poll ours ends, to come back and end ours.
const LISTENING_SECONDS: u32 = 5;
/// Beyond this a reminder is noticeably off.
const MOST_DRIFT: SignedDuration = SignedDuration::from_secs(60);

pub async fn check(
    butler: &str,
    bot: TelegramSettings,
    settings: &Settings,
    stored: &Stored,
    http: &Client,
) -> Vec<Finding> {
    let part = Part::Telegram(butler.into());
    let about = |what: &str| format!("{} {what}", part.show().plain().as_str());
    let api = match Api::new(&bot, http) {
        Ok(api) => api,
        Err(error) => return vec![Finding::of(&about("token"), Err(error))],
    };
    let findings = async {
        let refused = |fault| match fault {
            Fault::WrongToken if butler != FIRST => {
                anyhow!("Telegram refused it: copy it again from @BotFather into `token` in its [[butler]]")
            }
            fault => with_fix(fault),
        };
        let me = match in_time(async { api.me().await.map_err(refused) }).await {
            Ok(me) => me,
            Err(error) => return vec![Finding::of(&about("token"), Err(error))],
        };
        let (messages, privacy) = tokio::join!(
            in_time(messages(&api, &settings.home, stored.trouble(&part))),
            privacy(&api, me.hears_all, stored)
        );
        vec![
            Finding::of(&about("token"), Ok(format!("it is that of @{}", me.username))),
            Finding::of(&about("messages"), messages),
            Finding::new(&about("groups"), privacy),
        ]
    };
    let clock = async { if butler == FIRST { Some(Finding::new("Clock", clock(&api).await)) } else { None } };
    let (findings, clock) = tokio::join!(findings, clock);
    findings.into_iter().chain(clock).collect()
}

fn with_fix(fault: Fault) -> anyhow::Error {
    match fault {
        Fault::WrongToken | Fault::Conflict(_) => anyhow!("{fault}"),
        Fault::Wait(_) => anyhow!("{fault}: try again after that"),
        _ => anyhow!("{fault}: check this machine's network, and BUTLER_TELEGRAM_URL if it is set"),
    }
}

/// `trouble` is why the last poll of this home's butler failed, if it did.
async fn messages(api: &Api, home: &Home, trouble: Option<&str>) -> Result<String> {
    // If Telegram will not say, a poll still meets the webhook as a 409.
    let webhook = api.call(&GetWebhookInfo::new()).await.unwrap_or_default();
    if let Some(address) = webhook["url"].as_str().filter(|address| !address.is_empty()) {
        // The rest of such an address is often a secret.
        let host = Url::parse(address).ok().and_then(|url| url.host_str().map(str::to_owned));
        bail!(
            "a webhook sends them to {}, so none arrives here. Remove it by opening \
             https://api.telegram.org/bot<token>/deleteWebhook, or use another token",
            host.as_deref().unwrap_or("another program")
        );
    }
    if home.is_locked("run") {
        return of_running_butler(home, trouble).await;
    }
    // With no offset it confirms nothing, and with no list it leaves the kinds of update as they are.
    let timeout = Some(LISTENING_SECONDS.min(api.poll_seconds));
    api.call(&GetUpdates { offset: None, limit: Some(1), timeout, allowed_updates: None }).await.map_err(with_fix)?;
    Ok("no other program is taking them. The butler is not running".into())
}

/// A poll of ours would end the running butler's, so its own record has to do.
async fn of_running_butler(home: &Home, trouble: Option<&str>) -> Result<String> {
    if let Some(why) = trouble {
        bail!("the running butler's polls are failing: {why}. Its log has more");
    }
    // It may have only just started.
    for _ in 0..LISTENING_SECONDS * 10 {
        if home.has_polled_lately() {
            return Ok("the running butler is getting them".into());
        }
        sleep(Duration::from_millis(100)).await;
    }
    bail!("the butler is running, but has completed no poll in two minutes: read its log, and restart it")
}

async fn privacy(api: &Api, hears_all: bool, stored: &Stored) -> Verdict {
    const FIX: &str =
        "Send /setprivacy to @BotFather and choose Disable, then remove the bot from the group and add it again";
    if hears_all {
        return Verdict::Good("it hears all that is said to it there".into());
    } else if stored.groups.is_empty() {
        return Verdict::Doubt(format!("privacy mode is on, so in a group it would miss mentions. {FIX}"));
    }
    let deaf_in = async {
        let mut titles = Vec::new();
        for group in &stored.groups {
            let member = api.call(&GetChatMember::new(ChatId(group.address), UserId(api.bot.unsigned_abs()))).await;
            // A refusal means that this bot is not in that group.
            if member.is_ok_and(|member| member["status"] == "member" || member["status"] == "restricted") {
                titles.push(format!("“{}”", group.title.as_str()));
            }
        }
        Ok(titles)
    };
    match in_time(deaf_in).await {
        Ok(titles) if titles.is_empty() => Verdict::Good("it is an administrator of each that it is in".into()),
        Ok(titles) => Verdict::Bad(format!(
            "privacy mode is on, so it misses mentions in {}. {FIX}; or make it an administrator there",
            titles.join(", ")
        )),
        Err(_) => Verdict::Doubt(format!("privacy mode is on, so it may miss mentions. {FIX}")),
    }
}

async fn clock(api: &Api) -> Verdict {
    let Ok(Some(drift)) = in_time(async { Ok(api.clock_error().await) }).await else {
        return Verdict::Doubt("not checked, since Telegram did not give its time".into());
    };
    if drift.abs() <= MOST_DRIFT {
        return Verdict::Good("it agrees with Telegram's".into());
    }
    Verdict::Bad(format!(
        "it is {:#} {} Telegram's, so reminders come at the wrong time. Have it set by NTP, as with \
         `timedatectl set-ntp true` on the host",
        SignedDuration::from_secs(drift.as_secs().abs()),
        if drift.is_positive() { "ahead of" } else { "behind" }
    ))
}
