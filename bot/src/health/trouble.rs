//! A part's run of failures, stored so that a restart neither forgets it nor tells of it again.

use anyhow::Result;
use butler_core::audit::Event;
use butler_core::{Chat, Json, Member, Permit, Post, Reader, Rich, say};

use super::{Fault, Part};
use crate::butler::FIRST;

/// A shorter gap in Telegram's service is not worth a message afterwards.
const NOTICEABLE_SECONDS: i64 = 60;

pub struct Trouble {
    /// The reason for the latest failure.
    pub why: Rich,
    since: i64,
    failures: u32,
    told: bool,
}

impl Trouble {
    pub fn of(db: &Reader, part: &Part) -> Result<Option<Self>> {
        db.row("SELECT why, since, failures, told FROM troubles WHERE part = ?", [part.key()], |row| {
            let (Json(why), since, failures, told) = row.try_into()?;
            Ok(Self { why, since, failures, told })
        })
    }

    pub fn age(&self, db: &Reader) -> Rich {
        span(db.now().as_second() - self.since)
    }

    pub(super) fn add(permit: &Permit, part: &Part, Fault { why, is_lasting, seen_in }: Fault) -> Result<()> {
        let (since, mut failures, mut told) = match Self::of(permit, part)? {
            // Nothing new, so a long outage does not wear the disk.
            Some(old) if old.why == why && (old.told || !is_lasting && part.patience().is_none()) => return Ok(()),
            Some(old) => (old.since, old.failures, old.told),
            None => (permit.now().as_second(), 0, false),
        };
        failures = failures.saturating_add(1);
        let is_broken = is_lasting || part.patience().is_some_and(|most| failures >= most);
        if let Some(owner) = Member::owner(permit)?.filter(|_| is_broken && !told) {
            told = true;
            log(permit, "broken", part, why.plain().as_str())?;
            if !seen_in.is_some_and(|chat| chat.address == owner.id || chat.is_terminal()) {
                let heading = Rich::marked(say!("health-broken", part = part.show()));
                tell(permit, &owner, heading.line(why.clone()).paragraph(say!("health-what-next")))?;
            }
        }
        let row = (part.key(), Json(why), since, failures, told);
        permit.execute("INSERT OR REPLACE INTO troubles VALUES (?, ?, ?, ?, ?)", row).map(drop)
    }

    pub(super) fn end(self, permit: &Permit, part: &Part) -> Result<()> {
        permit.execute("DELETE FROM troubles WHERE part = ?", [part.key()])?;
        let was_cut_off = part.patience().is_none() && permit.now().as_second() - self.since >= NOTICEABLE_SECONDS;
        let Some(owner) = Member::owner(permit)?.filter(|_| self.told || was_cut_off) else { return Ok(()) };
        log(permit, "recovered", part, "works again")?;
        let news = Rich::marked(say!("health-recovered", part = part.show()))
            .line(say!("health-lasted", time = self.age(permit)));
        tell(permit, &owner, if self.told { news } else { news.line(self.why) })
    }

    /// Drops the troubles of parts that the settings no longer name.
    pub(super) fn keep_only(permit: &Permit, parts: &[Part]) -> Result<()> {
        let keys: Vec<_> = parts.iter().map(Part::key).collect();
        permit
            .execute("DELETE FROM troubles WHERE part NOT IN (SELECT value FROM json_each(?))", [Json(keys)])
            .map(drop)
    }
}

/// Roughly, in the largest unit that there are two of.
pub(super) fn span(seconds: i64) -> Rich {
    match seconds / 60 {
        ..1 => say!("span-moment"),
        minutes @ ..120 => say!("span-minutes", count = minutes),
        minutes @ ..2_880 => say!("span-hours", count = minutes / 60),
        minutes => say!("span-days", count = minutes / 1_440),
    }
}

fn tell(permit: &Permit, owner: &Member, news: Rich) -> Result<()> {
    let chat = Chat::at(permit, Chat::butler_named(permit, FIRST)?, owner.id, 0)?;
    Post::plain(news).send(permit, chat).map(drop)
}

fn log(permit: &Permit, event: &str, part: &Part, words: &str) -> Result<()> {
    Event::new(event, format!("{}: {words}", part.show().plain().as_str())).with("part", part.key()).log(permit)
}
