//! The owner's side: `/automations`, and a tool's exact text above Approve.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use butler_core::audit::Event;
use butler_core::conversation::{State, Turn};
use butler_core::{Button, Chat, Command, Kind, Member, Permit, Post, Press, Problem, Reader, Rich, Role, Text, say};
use serde_json::Value;

use super::pin::Pin;
use super::{Enabled, Mcp};
use crate::alerts::{self, Finding};
use crate::automations::configured;

/// Records a tool's entry. A new or changed one is off until the owner, who is told, approves it.
pub fn take_note(permit: &Permit, butler: i64, tool: &Enabled, pin: &Pin, entry: &Value) -> Result<()> {
    let before = Pin::load(permit, &tool.name)?;
    if before.as_ref().is_some_and(|(before, _)| before.digest == pin.digest) {
        return Ok(());
    }
    pin.replace(permit, &tool.name)?;
    let summary = format!("{} is new or has changed, and awaits approval", tool.name);
    Event::new("mcp_changed", summary).with("digest", pin.digest.as_str()).log(permit)?;
    // The owner has yet to answer the last notice, and a restless server must not flood the chat.
    let was_told = before.as_ref().is_some_and(|(_, approved)| !approved);
    let Some(owner) = Member::owner(permit)?.filter(|_| !was_told) else { return Ok(()) };
    let chat = Chat::at(permit, butler, owner.id, 0)?;
    let raw = format!("{}\n{}", entry["description"].as_str().unwrap_or_default(), entry["inputSchema"]);
    let findings = Finding::within("an MCP tool's description", &butler_core::shorten(&raw, 20_000));
    alerts::raise(permit, &Turn::begin(permit, chat, None, permit.now(), State::Done)?, "butler", &findings)?;
    offer(tool, pin, before.is_some()).send(permit, chat).map(drop)
}

pub fn command(mcp: Arc<Mcp>) -> Command {
    Command::new("automations", move |permit, ask, _| {
        ask.member.must_be(Role::Owner)?;
        let lines = mcp.tools().map(|tool| Ok(Rich::from("• ").append(standing(permit, tool)?)));
        let listing = Rich::marked(say!("mcp-heading")).line(Rich::lines(lines.collect::<Result<Vec<_>>>()?));
        Post::plain(listing).send(permit, ask.chat)?;
        for tool in mcp.tools() {
            if let Some((pin, false)) = Pin::load(permit, &tool.name)? {
                offer(tool, &pin, false).send(permit, ask.chat)?;
            }
        }
        mcp.asked.notify_one();
        Ok(())
    })
}

pub fn approval(mcp: Arc<Mcp>) -> Press {
    Press::new("pin", move |permit, ask, pressed| {
        ask.member.must_be(Role::Owner)?;
        let (name, digest) = pressed.argument.split_once(' ').context("a button holds no pin")?;
        let tool = mcp.tools().find(|tool| tool.name == name).with_context(|| Problem(say!("tool-gone")))?;
        ensure!(Pin::approve(permit, name, digest)?, Problem(say!("mcp-changed-again")));
        Event::new("mcp_approved", format!("Approved {name}"))
            .by(ask.member, ask.chat)
            .with("digest", digest)
            .log(permit)?;
        let receipt = Rich::marked(say!("card-approved", name = &ask.member.name)).line(standing(permit, tool)?);
        Post::live(receipt.clone(), Vec::new()).revise(permit, pressed.post).map(|()| receipt.headline())
    })
}

fn offer(tool: &Enabled, pin: &Pin, has_changed: bool) -> Post {
    let name = &configured(&tool.name);
    let heading = if has_changed { say!("mcp-changed", name = name) } else { say!("mcp-review", name = name) };
    let body = Rich::marked(heading)
        .line(Rich::verbatim(&pin.description))
        .paragraph(Rich::verbatim(&Text::stored(Kind::Outside, pin.schema.to_string())))
        .paragraph(say!("mcp-trusted"))
        .line(if tool.read_only { say!("mcp-runs-freely") } else { say!("mcp-needs-card") });
    Post::live(body, vec![vec![Button::new(say!("button-approve"), "pin", format!("{} {}", tool.name, pin.digest))]])
}

fn standing(db: &Reader, tool: &Enabled) -> Result<Rich> {
    let name = &configured(&tool.name);
    let standing = match Pin::load(db, &tool.name)? {
        None => say!("mcp-unseen", name = name),
        Some((_, false)) => say!("mcp-waiting", name = name),
        Some(_) if tool.is_on(db)? => say!("mcp-on", name = name),
        Some(_) => say!("mcp-restart", name = name),
    };
    Ok(Rich::joined(" ", [standing, tool.trouble().clone()]))
}
