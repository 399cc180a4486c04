//! `butler chat`: the same butler, in a terminal.

use std::rc::Rc;

use anyhow::Result;

use super::setup;
use crate::butler::Butler;
use crate::channel::terminal::Terminal;
use crate::http;
use crate::settings::Settings;

pub async fn run(settings: Settings) -> Result<()> {
    let _only_one = settings.home.lock("chat")?;
    let settings = setup::complete(settings, false).await?;
    let butler = Butler::new(&settings, &http::client()?)?;
    let terminal = Rc::new(Terminal::default());
    tokio::select! {
        never = butler.serve(&terminal) => never,
        ended = terminal.converse(&butler) => ended,
    }
}
