//! The inventory in words, for `/refusals`, the command line and the report's page.

use anyhow::Result;
use butler_core::{Chat, Command, Kind, Post, Reader, Rich, Role, Text, say, shorten};
use serde::{Deserialize, Serialize};

use super::inventory::{Inventory, Refusal, Tally};
use super::show_trigger;
use crate::report::{Names, Period, bullets};

pub const MAKER: &str = "refusals";

#[derive(Serialize, Deserialize)]
pub struct Asked {
    period: Period,
    /// The counts are everyone's. When and where another member was refused is for an owner alone.
    sees_other_chats: bool,
}

pub(super) fn command() -> Command {
    Command::new("refusals", |permit, ask, words| {
        let sees_other_chats = ask.member.role == Role::Owner && !ask.chat.is_group();
        let asked = Asked { period: Period::asked(ask, words)?, sees_other_chats };
        Post::ordered(MAKER, &asked)?.send(permit, ask.chat).map(drop)
    })
}

/// What `/refusals` sends.
pub fn make(db: &Reader, chat: Chat, Asked { period, sees_other_chats }: Asked) -> Result<Post> {
    let mut inventory = Inventory::since(db, period.start)?;
    if !sees_other_chats {
        inventory.events.retain(|refusal| refusal.chat == Some(chat.address));
        inventory.bursts.retain(|burst| burst.chat == Some(chat.address));
    }
    inventory.quote(db, |address| address == chat.address)?;
    let heading = Rich::marked(say!("refusals-heading", days = period.days));
    let body = heading.line(lines(&inventory, &period, &Names::of(db)?));
    Ok(Post::plain(body.paragraph(say!("refusals-how-to-mark"))))
}

pub fn lines(inventory: &Inventory, period: &Period, names: &Names) -> Rich {
    let families = inventory.families.iter().map(|family| {
        Rich::from("• ").name(&Text::line(Kind::Household, &family.family)).own(": ").append(tally(&family.tally))
    });
    let bursts = inventory.bursts.iter().map(|burst| {
        let minutes = burst.to.duration_since(burst.from).as_secs().unsigned_abs().div_ceil(60).max(1);
        let burst_of = say!("refusals-burst", count = burst.count, minutes = minutes);
        period.show(burst.from).own(" · ").append(names.chat(burst.chat)).own(": ").append(burst_of)
    });
    let newest = inventory.events.iter().map(|refusal| one(refusal, period, names));
    tally(&inventory.total)
        .line(Rich::lines(families))
        .paragraph(bullets(say!("refusals-bursts"), bursts))
        .paragraph(bullets(say!("refusals-newest"), newest))
}

fn tally(tally: &Tally) -> Rich {
    let counts = say!("refusals-tally", count = tally.count, messages = tally.messages);
    let Some(tenths) = tally.rate.map(|rate| (rate * 1000.0).round() as i64) else { return counts };
    counts.own(" (").append(say!("refusals-rate", whole = tenths / 10, tenth = tenths % 10)).own(")")
}

fn one(refusal: &Refusal, period: &Period, names: &Names) -> Rich {
    let parts = [
        period.show(refusal.ts),
        names.chat(refusal.chat),
        names.butler(refusal.butler.as_deref()),
        Rich::from(&Text::line(Kind::Household, &refusal.model)),
        refusal.words.as_ref().map_or_else(
            || show_trigger(refusal.trigger.as_deref()),
            |words| Rich::verbatim(&Text::line(Kind::Member, &shorten(words, 80))),
        ),
        refusal.marked_by.map(|id| say!("refusals-marked-by", name = names.member(id))).unwrap_or_default(),
    ];
    Rich::joined(" · ", parts)
}
