//! `butler run`: serves the household on Telegram until it is told to stop.

use std::pin::pin;
use std::rc::Rc;

use anyhow::Result;
use butler_core::pairing;
use futures_util::future::{join_all, select_all};
use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use tokio::signal::unix::{SignalKind, signal};

use super::setup;
use crate::butler::Butler;
use crate::channel::telegram::{self, Api, Telegram};
use crate::settings::{Settings, TelegramSettings};
use crate::{backup, database, health, http, lanes};

pub async fn run(settings: Settings) -> Result<()> {
    let _only_one = settings.home.lock("run")?;
    let settings = setup::complete(settings, true).await?;
    let mut told_to_stop = pin!(stop_signal()?);
    let http = http::client()?;
    let channel = Rc::new(Telegram::new(Api::new(&settings.telegram, &http)?));
    let open = || {
        database::upgrade(&settings.home)?;
        let first = Butler::new(&settings, &http)?;
        let code = first.store.write(|tx| {
            settings.owner.map_or(Ok(()), |id| pairing::appoint_owner(tx, id))?;
            pairing::owner_code(tx)
        })?;
        Ok((first, code))
    };
    let (first, mut code) = tokio::select! {
        opened = lanes::once_there_is_room(settings.home.path(), open) => opened?,
        () = &mut told_to_stop => return Ok(()),
    };
    let mut staff = vec![(first.clone(), channel)];
    for own in &settings.butler {
        let api = Api::new(&TelegramSettings { token: Some(own.token.clone()), ..settings.telegram.clone() }, &http)?;
        staff.push((first.sibling(own, &settings, &http)?, Rc::new(Telegram::new(api))));
    }
    let stopping = async {
        told_to_stop.await;
        join_all(staff.iter().map(|(_, channel)| channel.finish_sending())).await;
    };
    let serving = staff.iter().map(|(butler, channel)| Box::pin(serve(butler, channel, &settings, code.take())));
    tokio::select! {
        biased;
        () = stopping => Ok(()),
        (ended, ..) = select_all(serving) => ended,
        never = health::keep_watch(&first.store, &settings) => never,
        never = backup::each_night(&first, &settings, || staff[0].1.api.clock_error()) => never,
        never = first.sheets.keep_up(&first) => never,
        never = first.automations.keep_up(&first) => never,
        never = first.schedule.keep_time(&first) => never,
        never = first.calendars.keep_fresh(&first) => never,
    }
}

/// Listens from the moment it is called. The first process of a container loses a signal that it does not listen for.
fn stop_signal() -> Result<impl Future<Output = ()>> {
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    })
}

/// Ends only with a fault that needs a person.
async fn serve(
    butler: &Rc<Butler>,
    channel: &Rc<Telegram>,
    settings: &Settings,
    pairing_code: Option<String>,
) -> Result<()> {
    let greeting = async {
        let name = telegram::introduce(&channel.api, butler).await?;
        tracing::info!("serving as @{name}, with the model {}", butler.models.0[0].name);
        pairing_code.map_or(Ok(()), |code| invite(&format!("https://t.me/{name}?start={code}")))?;
        std::future::pending().await
    };
    tokio::select! {
        biased;
        never = butler.serve(channel) => never,
        fatal = telegram::poll(&channel.api, butler, settings.home.heartbeat_file()) => Err(fatal),
        failed = greeting => failed,
    }
}

fn invite(link: &str) -> Result<()> {
    // Light on dark, as most terminals are; phones read either.
    let picture = QrCode::new(link)?.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build();
    println!("\n{picture}\nTo become the owner, scan this or open the link, then tap Start. It works once.\n{link}\n");
    Ok(())
}
