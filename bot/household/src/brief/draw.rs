//! What a brief says: the weather, events, clashes, and the tasks that are due.

use anyhow::Result;
use butler_core::{Chat, Reader, Rich, say};
use jiff::civil::Date;
use jiff::{ToSpan, ZonedDateTime};

use super::Edition;
use crate::audience::reader;
use crate::calendar::{Event, Viewer, agenda_for};
use crate::listing::bounded;
use crate::tasks::Task;
use crate::weather::Forecast;
use crate::when::{Moment, Period, show_near_day, show_time};

const BIRTHDAY: [&str; 4] = ["birthday", "bday", "geburtstag", "cumple"];

pub enum Sky {
    NoHome,
    /// With the reason.
    Unknown(Rich),
    Known(Box<Forecast>),
}

pub(super) fn brief(db: &Reader, chat: Chat, edition: Edition, now: &ZonedDateTime, sky: &Sky) -> Result<Rich> {
    let from = if matches!(edition, Edition::Morning | Edition::Now) { now.date() } else { now.date().tomorrow()? };
    let period = Period { from, until: from.checked_add(if edition == Edition::Week { 7 } else { 1 }.days())? };
    let member = reader(db, chat)?;
    let viewer = member.as_ref().map_or(Viewer::Anyone, |member| Viewer::new(member, chat));
    let agenda = agenda_for(db, period, now.time_zone(), viewer).ok();
    let mut body = Rich::default();
    for day in from.series(1.day()).take_while(|day| *day < period.until) {
        body = body.paragraph(Rich::default().heading(match edition {
            Edition::Morning | Edition::Now => say!("brief-today", day = show_near_day(day)),
            Edition::Evening => say!("brief-tomorrow", day = show_near_day(day)),
            Edition::Week => show_near_day(day),
        }));
        if let Sky::Known(forecast) = sky {
            body = body.line(forecast.on(day).unwrap_or_default());
        }
        if let Some(agenda) = &agenda {
            let lines: Vec<_> = agenda.events.iter().filter(|event| event.is_on(day)).map(|e| event(e, day)).collect();
            body = body.line(if lines.is_empty() { say!("brief-nothing") } else { bounded(lines.into_iter()) });
        }
    }
    let warnings = agenda.map(|agenda| Rich::lines(agenda.clash_lines().into_iter().chain(agenda.warnings)));
    body = body.paragraph(warnings.unwrap_or_else(|| say!("brief-no-calendar")));
    let tasks = due_tasks(db, member.map(|member| member.id), period, now)?;
    if !tasks.is_empty() {
        body = body
            .paragraph(Rich::default().heading(say!("brief-tasks")).own(" /tasks"))
            .line(bounded(tasks.into_iter()));
    }
    Ok(body.paragraph(match sky {
        Sky::NoHome => say!("weather-no-home"),
        Sky::Unknown(why) => why.clone(),
        Sky::Known(_) => say!("weather-credit"),
    }))
}

fn event(event: &Event, day: Date) -> Rich {
    let title = event.title.as_str().to_lowercase();
    let is_birthday = event.all_day() && BIRTHDAY.iter().any(|word| title.contains(word));
    if is_birthday { Rich::from("🎂 ").append(event.name()) } else { event.line(day) }
}

/// A member's brief leaves out what is another member's to do.
fn due_tasks(db: &Reader, member: Option<i64>, period: Period, now: &ZonedDateTime) -> Result<Vec<Rich>> {
    let line = |(_, task): (i64, Task)| {
        let due = task.due?.in_zone(now.time_zone());
        let doers = if task.repeat.is_some() { task.rota.get(..1).unwrap_or_default() } else { &task.rota[..] };
        let is_mine = member.is_none() || doers.is_empty() || doers.iter().any(|doer| doer.member.or(member) == member);
        let when = match &due {
            _ if due.date() < now.date() => say!("brief-overdue"),
            _ if due.date() != period.from || period.until > period.from.tomorrow().ok()? => show_near_day(due.date()),
            Moment::At(time) => show_time(time.time()),
            Moment::Day(_) => Rich::default(),
        };
        let who = Rich::joined(", ", doers.iter().map(|doer| Rich::from(&doer.name)));
        (is_mine && due.date() < period.until)
            .then(|| Rich::joined(" · ", [Rich::from("☐ ").text(&task.title), when, who]))
    };
    Ok(Task::open(db)?.into_iter().filter_map(line).collect())
}
