//! `butler run`: serves the household on Telegram until it is told to stop.

use std::rc::Rc;

use anyhow::Result;
use butler_core::{Member, pairing};
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use tokio::signal::unix::{SignalKind, signal};

use super::setup;
use crate::butler::Butler;
use crate::channel::telegram::{self, Api, Telegram};
use crate::http;
use crate::settings::Settings;

pub async fn run(settings: Settings) -> Result<()> {
    let _only_one = settings.home.lock("run")?;
    let settings = setup::complete(settings, true).await?;
    let http = http::client()?;
    let api = Api::new(&settings.telegram, &http)?;
    let butler = Butler::new(&settings, &http)?;
    let code = butler.store.write(|tx| {
        settings.owner.map_or(Ok(()), |id| pairing::appoint_owner(tx, id))?;
        pairing::owner_code(tx)
    })?;
    let channel = Rc::new(Telegram::new(api.clone()));
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let serving = butler.serve(&channel);
    let greeting = async {
        let spoken: Vec<_> = butler.store.read(Member::all)?.iter().filter_map(|member| member.language).collect();
        let name = telegram::introduce(&api, &butler.gate, &spoken).await;
        tracing::info!("serving as @{name}, with the model {}", butler.model.name);
        code.map_or(Ok(()), |code| invite(&format!("https://t.me/{name}?start={code}")))?;
        std::future::pending().await
    };
    let stopping = async {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        channel.finish_sending().await;
    };
    tokio::select! {
        biased;
        () = stopping => Ok(()),
        never = serving => never,
        never = butler.schedule.keep_time(&butler) => never,
        never = butler.calendars.keep_fresh(&butler) => never,
        fatal = telegram::poll(&api, &butler, settings.home.heartbeat_file()) => Err(fatal),
        failed = greeting => failed,
    }
}

fn invite(link: &str) -> Result<()> {
    // Light on dark, as most terminals are; phones read either.
    let picture = QrCode::new(link)?.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    println!("\n{picture}\nTo become the owner, scan this or open the link, then tap Start. It works once.\n{link}\n");
    Ok(())
}
