//! MCP servers. A tool reaches a prompt only as the owner approved it, and is checked before each call.

mod events;
mod pin;
mod review;
mod session;

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use butler_core::{Feature, Permit, Problem, Reader, Rich, Role, Tool, say};
use futures_util::future::join_all;
use reqwest::Client;
use serde_json::Value;
use tokio::sync::Notify;
use tokio::time::timeout;
use url::Url;

use self::pin::Pin;
use self::session::Session;
use super::call::{Call, Target};
use super::reply::Reply;
use super::trip::{Line, Trip, Trouble};
use super::{check_name, check_tool_name, gone, is_name_part};
use crate::butler::Butler;
use crate::database;
use crate::health::{self, Fault, Part};
use crate::settings::Settings;
use crate::settings::automations::McpSettings;

/// A server that starts beside the butler is usually up within seconds.
const FIRST_RETRY: Duration = Duration::from_secs(2);
const CHECK_EVERY: Duration = Duration::from_secs(6 * 3600);

pub struct Mcp {
    servers: Vec<Server>,
    /// The owner wants the servers checked now.
    asked: Notify,
}

struct Server {
    name: String,
    url: Url,
    line: Line,
    tools: Vec<Arc<Enabled>>,
}

/// A tool that the settings name.
struct Enabled {
    /// As the model knows it.
    name: String,
    /// As the server knows it.
    remote: String,
    read_only: bool,
    /// What was approved when the process started, which is what the model is shown.
    loaded: Option<Pin>,
    trouble: Mutex<Rich>,
}

impl Mcp {
    pub fn new(settings: &Settings, http: &Client) -> Result<Self> {
        // The butler's store is opened with the tools, and these tools are made from the store.
        let store = database::open(&settings.home)?;
        let approved = |tool: &str| store.read(|db| Pin::approved(db, tool));
        let servers = settings.mcp.iter().map(|table| Server::new(table, http, approved));
        let mcp = Self { servers: servers.collect::<Result<_>>()?, asked: Notify::new() };
        let mut names = BTreeSet::new();
        for Enabled { name, .. } in mcp.tools() {
            ensure!(names.insert(name.clone()), "[[mcp]]: two tools are named “{name}”");
        }
        Ok(mcp)
    }

    pub fn feature(self: &Arc<Self>) -> Feature {
        let tools = self.servers.iter().flat_map(|server| server.tools.iter().filter_map(|tool| tool.offer(server)));
        Feature {
            tools: tools.collect(),
            commands: vec![review::command(self.clone())],
            presses: vec![review::approval(self.clone())],
            ..tables()
        }
    }

    pub async fn watch(&self, butler: &Butler) -> ! {
        let mut retry = FIRST_RETRY;
        loop {
            let checks = join_all(self.servers.iter().map(|server| server.check(butler))).await;
            for (server, check) in self.servers.iter().zip(&checks) {
                let outcome = check.as_ref().map(drop).map_err(|error| Fault::passing(reason(error)));
                health::note(&butler.store, &Part::Mcp(server.name.clone()), outcome);
            }
            let wait = next_wait(&mut retry, checks.iter().all(Result::is_ok));
            timeout(wait, self.asked.notified()).await.ok();
        }
    }

    pub async fn call(&self, trip: &Trip<'_>, call: &Call) -> Result<Reply> {
        let mut all = self.servers.iter().flat_map(|server| server.tools.iter().map(move |tool| (server, tool)));
        let (server, tool) = all.find(|(_, tool)| tool.name == trip.errand.tool()).with_context(gone)?;
        let (mut session, entries) = server.check(trip.butler).await?;
        let entry = tool.among(&entries).filter(|entry| Pin::of(&server.url, entry).is_some());
        let entry = entry.with_context(|| Trouble::Declined(tool.trouble().clone()))?;
        ensure!(trip.butler.store.read(|db| tool.is_on(db))?, Trouble::Declined(say!("mcp-off")));
        let text = session.call(call.acts.then_some(trip), entry, &call.arguments).await?;
        Ok(if tool.read_only { Reply::answer(&text) } else { Reply::to_deed(&text) })
    }

    fn tools(&self) -> impl Iterator<Item = &Enabled> {
        self.servers.iter().flat_map(|server| &server.tools).map(Arc::as_ref)
    }
}

/// `retry` grows only over failures in a row.
fn next_wait(retry: &mut Duration, all_answered: bool) -> Duration {
    if all_answered {
        *retry = FIRST_RETRY;
        return CHECK_EVERY;
    }
    std::mem::replace(retry, CHECK_EVERY.min(*retry * 2))
}

/// Lists a server's tools, calls none, and stores nothing.
pub async fn check(settings: &McpSettings, http: &Client) -> Result<String> {
    let server = Server::new(settings, http, |_| Ok(None))?;
    let (_, entries) = server.list().await.map_err(|why| anyhow!("{why} Check its `url` and `token`"))?;
    let lacking =
        server.tools.iter().filter(|tool| tool.among(&entries).and_then(|entry| Pin::of(&server.url, entry)).is_none());
    let lacking: Vec<_> = lacking.map(|tool| tool.remote.as_str()).collect();
    ensure!(lacking.is_empty(), "it has no usable tool {}. Correct `tools` or `read_only`", lacking.join(", "));
    Ok("it lists each tool that the settings name".into())
}

fn reason(error: &anyhow::Error) -> Rich {
    error.downcast_ref().map(Trouble::reason).cloned().unwrap_or_default()
}

pub fn tables() -> Feature {
    Feature { name: "mcp", migrations: pin::MIGRATIONS, ..Feature::default() }
}

impl Server {
    fn new(settings: &McpSettings, http: &Client, approved: impl Fn(&str) -> Result<Option<Pin>>) -> Result<Self> {
        check_name("[[mcp]]", &settings.name)?;
        let table = format!("[[mcp]] “{}”", settings.name);
        let named: BTreeSet<_> = settings.tools.iter().chain(&settings.read_only).collect();
        ensure!(!named.is_empty(), "{table}: name at least one of its tools in `tools` or `read_only`");
        let enable = |remote: &String| {
            let name = format!("{}_{}", settings.name, remote.replace(|letter| !is_name_part(letter), "_"));
            check_tool_name("[[mcp]] tool", &name)?;
            let (loaded, read_only) = (approved(&name)?, settings.read_only.contains(remote));
            Ok(Arc::new(Enabled { name, remote: remote.clone(), read_only, loaded, trouble: Mutex::default() }))
        };
        Ok(Self {
            name: settings.name.clone(),
            url: settings.url.0.clone(),
            line: Line::new(http, settings.token.as_ref(), settings.timeout_seconds).context(table)?,
            tools: named.into_iter().map(enable).collect::<Result<_>>()?,
        })
    }

    async fn list(&self) -> Result<(Session<'_>, Vec<Value>)> {
        let listing = async {
            let mut session = Session::open(self).await?;
            let entries = session.tools().await?;
            Ok((session, entries))
        };
        self.line.in_time(listing).await
    }

    /// Lists the server's tools, and switches off each that is no longer as it was approved.
    async fn check(&self, butler: &Butler) -> Result<(Session<'_>, Vec<Value>)> {
        let (session, entries) = self.list().await.inspect_err(|error| {
            tracing::warn!("the MCP server {} could not be checked: {error}", self.name);
            self.tools.iter().for_each(|tool| *tool.trouble() = reason(error));
        })?;
        for tool in &self.tools {
            *tool.trouble() = match tool.among(&entries).map(|entry| (entry, Pin::of(&self.url, entry))) {
                None => say!("mcp-missing"),
                Some((_, None)) => say!("mcp-unusable"),
                Some((entry, Some(pin))) => {
                    let note = |permit: &Permit| review::take_note(permit, butler.id, tool, &pin, entry);
                    database::upkeep(&butler.store, note).map(|()| Rich::default())?
                }
            };
        }
        Ok((session, entries))
    }
}

impl Enabled {
    fn offer(self: &Arc<Self>, server: &Server) -> Option<Tool> {
        let (pin, tool, server) = (self.loaded.as_ref()?, self.clone(), server.name.clone());
        let description = if pin.description.is_empty() { &self.remote } else { pin.description.as_str() };
        let offered = Tool::changing(&self.name, description, [], move |ask, arguments| {
            ensure!(tool.is_on(ask.db)?, Problem(say!("mcp-off")));
            // What a server reads, such as mail, may not be for a child.
            let read_only = tool.read_only && ask.member.role >= Role::Adult;
            Call::propose(ask, Target::Mcp { server: server.clone(), tool: tool.remote.clone(), read_only }, arguments)
        });
        Some(offered.with_schema(pin.schema.clone()))
    }

    /// Whether what the model is shown is also the newest that was seen, and is still approved.
    fn is_on(&self, db: &Reader) -> Result<bool> {
        let approved = Pin::approved(db, &self.name)?;
        Ok(approved.zip(self.loaded.as_ref()).is_some_and(|(approved, loaded)| approved.digest == loaded.digest))
    }

    fn among<'a>(&self, entries: &'a [Value]) -> Option<&'a Value> {
        entries.iter().find(|entry| entry["name"] == self.remote)
    }

    /// Why the last check did not find it, or nothing.
    fn trouble(&self) -> MutexGuard<'_, Rich> {
        self.trouble.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
#[test]
fn a_server_that_fails_after_good_checks_is_tried_again_soon() {
    let mut retry = FIRST_RETRY;
    let waits = [false, false, true, true, false].map(|all_answered| next_wait(&mut retry, all_answered));
    assert_eq!(waits, [FIRST_RETRY, FIRST_RETRY * 2, CHECK_EVERY, CHECK_EVERY, FIRST_RETRY]);
}
