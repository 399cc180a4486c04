//! What the model can do with reminders.

use anyhow::{Context, Result, bail};
use butler_core::{Ask, Group, Param, Problem, Rich, Text, Tool};
use serde::Deserialize;

use super::change::Alteration;
use super::reminder::{PENDING, Reminder};
use crate::audience::member_named;
use crate::listing::bounded;
use crate::names::{folded, pick};
use crate::when::{self, Offset, Timing};

const LONGEST_TEXT: usize = 1_000;
const MOST_LISTED: usize = 200;

pub fn all() -> Vec<Tool> {
    vec![
        Tool::changing(
            "remind",
            "Add a reminder, once or repeating.",
            [
                Param::text("text", "").required(),
                Param::text("when", "as said: in 20 minutes, every friday 7pm, an hour before the dentist").required(),
                Param::text("who", "another member, or group"),
                Param::flag("nag", "until done"),
            ],
            remind,
        ),
        Tool::reading("reminder_list", "List reminders.", [], |ask, _: serde_json::Value| {
            let ids = Reminder::seen_from(ask.db, ask.chat, PENDING)?;
            let line = |id: &i64| Ok(Rich::from(format!("#{id} ")).append(Reminder::load(ask.db, *id)?.show()));
            let mut lines = ids.iter().take(MOST_LISTED).map(line).collect::<Result<Vec<_>>>()?;
            lines.resize(ids.len(), Rich::default());
            Ok(if lines.is_empty() { "There are none.".into() } else { bounded(lines.into_iter()) })
        }),
        Tool::changing(
            "reminder_change",
            "Change a reminder.",
            [
                Param::choice("action", &["snooze", "move", "cancel"]).required(),
                Param::text("reminder", "its text"),
                Param::text("when", ""),
            ],
            change,
        ),
    ]
}

fn timings(ask: &Ask, words: &str) -> Result<Vec<Timing>> {
    let Some(offset) = Offset::read(words).filter(|_| when::moment(words, &ask.now).is_err()) else {
        return when::timings(words, &ask.now, 1);
    };
    let anchor = match when::moment(&offset.anchor, &ask.now) {
        Ok(_) => when::Moment::At(single(when::timings(&offset.anchor, &ask.now, 1)?)?.next),
        Err(_) => {
            let none = || Problem::new("No coming event in the calendar matches. Ask the member when it is.");
            crate::calendar::find(ask, &offset.anchor)?.with_context(none)?.start
        }
    };
    Ok(vec![Timing::once(offset.from(anchor, &ask.now)?)])
}

fn single(timings: Vec<Timing>) -> Result<Timing> {
    <[_; 1]>::try_from(timings).ok().map(|[timing]| timing).with_context(|| Problem::new("Give one time."))
}

#[derive(Deserialize)]
struct Remind {
    text: String,
    when: String,
    who: Option<String>,
    #[serde(default)]
    nag: bool,
}

fn remind(ask: &Ask, Remind { text, when, who, nag }: Remind) -> Result<Vec<Alteration>> {
    let (text, (to, whom)) = (ask.line("text", &text, LONGEST_TEXT)?, recipient(ask, who.as_deref().unwrap_or("me"))?);
    let (setter, origin) = (ask.member.id, ask.chat.id);
    let set =
        |timing| Alteration::Set(Reminder { text: text.clone(), setter, origin, to, whom: whom.clone(), timing, nag });
    Ok(timings(ask, &when)?.into_iter().map(set).collect())
}

fn recipient(ask: &Ask, who: &str) -> Result<(i64, Option<Text>)> {
    let who = folded(who);
    let means_all = ["group", "everyone", "all", "family", "us"].contains(&who.trim_start_matches("the "));
    if who == "me" || means_all && ask.chat.is_group() {
        return Ok((ask.chat.address, None));
    }
    if let Some(member) = member_named(ask, &who)? {
        return Ok((member.id, (member.id != ask.member.id).then_some(member.name)));
    }
    let group = Group::all(ask.db)?.into_iter().find(|group| means_all || folded(group.title.as_str()) == who);
    let Some(Group { address, title, .. }) = group else {
        let names = butler_core::Member::all(ask.db)?.into_iter().map(|member| Rich::from(&member.name));
        bail!(Problem(Rich::from("There is no such member or group. The members: ").append(Rich::joined(", ", names))))
    };
    Ok((address, (address != ask.chat.address).then_some(title)))
}

#[derive(Deserialize)]
struct Alter {
    action: String,
    reminder: Option<String>,
    when: Option<String>,
}

fn change(ask: &Ask, Alter { action, reminder, when }: Alter) -> Result<Vec<Alteration>> {
    let snoozes = action == "snooze";
    let ids = match snoozes {
        true => {
            let sql = "SELECT id FROM reminders WHERE chat = ? AND post IS NOT NULL ORDER BY post DESC LIMIT 20";
            ask.db.rows(sql, [ask.chat.id], |row| row.get(0))?
        }
        false => Reminder::seen_from(ask.db, ask.chat, PENDING)?,
    };
    let mut rows = ids.into_iter().map(|id| Ok((id, Reminder::load(ask.db, id)?))).collect::<Result<Vec<_>>>()?;
    if snoozes {
        // Each snooze leaves a twin, and the newest is the one meant.
        let mut seen = std::collections::HashSet::new();
        rows.retain(|(_, row)| seen.insert(folded(row.text.as_str())));
    }
    let (id, before) = match reminder {
        Some(wanted) => pick("reminder", &wanted, rows, |row| &row.text)?,
        None if rows.len() == 1 || snoozes && !rows.is_empty() => rows.swap_remove(0),
        None => bail!(Problem::new("Say which reminder. To add a new one, call remind.")),
    };
    ask.keep_with_member(before.is_private())?;
    if snoozes {
        let words = when.unwrap_or_else(|| "10".into());
        let words = if words.parse::<u32>().is_ok() { format!("{words} minutes") } else { words };
        let words = words.trim_start_matches("for ").trim_start_matches("until ");
        let time = single(timings(ask, &format!("in {words}")).or_else(|_| timings(ask, words))?)?.next;
        return Ok(vec![Alteration::Snooze { id, copy: before.again(time) }]);
    }
    before.may_be_changed_by(ask.member)?;
    if action == "cancel" {
        return Ok(vec![Alteration::Cancel { id, before }]);
    }
    let words = when.with_context(|| Problem::new("`when` is required to move one."))?;
    let timing = single(timings(ask, &when::moving(&words, &when::Moment::At(before.timing.next.clone()), &ask.now))?)?;
    let ends_series = before.timing.series.is_some() && timing.series.is_none();
    anyhow::ensure!(
        !ends_series,
        Problem::new("That reminder repeats, so give the whole repeat, as in: daily at 8am.")
    );
    Ok(vec![Alteration::Move { id, after: Reminder { timing, ..before.clone() }, before }])
}
