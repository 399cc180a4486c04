//! Tasks (`VTODO`): read, build and patch.

use jiff::ZonedDateTime;
use jiff::civil::Time;
use jiff::tz::TimeZone;

use crate::edit::{created, touch};
use crate::error::{Result, invalid};
use crate::event::rules;
use crate::time::{Stamp, utc_property, wall_plus};
use crate::zone::Zones;
use crate::{Component, Kind, Object, Property, Rule, When};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Task {
    pub uid: String,
    pub title: String,
    pub notes: String,
    pub due: Option<When>,
    /// Completed or cancelled.
    pub done: bool,
    pub rule: Option<Rule>,
}

#[derive(Debug, Clone, Default)]
pub struct NewTask {
    pub uid: String,
    pub title: String,
    pub due: Option<When>,
}

/// `None` leaves a field as it is.
#[derive(Debug, Clone, Default)]
pub struct TaskChange {
    pub title: Option<String>,
    pub due: Option<Option<When>>,
    /// Ticking a repeating task moves it to its next date after today, and ends it only after its last.
    pub done: Option<bool>,
}

/// The time that a task repeats from.
fn anchor(todo: &Component, zones: &Zones) -> Result<Option<Stamp>> {
    todo.get("DTSTART").or(todo.get("DUE")).map(|p| zones.stamp(p)).transpose()
}

impl Task {
    pub(crate) fn read(todo: &Component, zones: &Zones) -> Result<Self> {
        let rules = anchor(todo, zones)?.map(|start| rules(todo, "RRULE", &start)).transpose()?;
        let closed = todo.is("STATUS", "COMPLETED") || todo.is("STATUS", "CANCELLED");
        Ok(Self {
            uid: todo.text("UID"),
            title: todo.text("SUMMARY"),
            notes: todo.text("DESCRIPTION"),
            due: todo.get("DUE").map(|p| zones.stamp(p)).transpose()?.map(|due| due.to_when(zones.viewer)),
            done: closed || todo.get("STATUS").is_none() && todo.get("COMPLETED").is_some(),
            rule: rules.into_iter().flatten().next(),
        })
    }
}

impl Object {
    pub fn new_task(task: &NewTask, now: &ZonedDateTime) -> Result<Self> {
        let mut todo = created(Kind::Task, &task.uid, now)?;
        todo.set_text("SUMMARY", &task.title);
        todo.set_text("STATUS", "NEEDS-ACTION");
        todo.properties.extend(task.due.as_ref().map(|due| due.to_property("DUE")));
        Self::from_components(vec![todo])
    }

    pub fn task(&self, viewer: &TimeZone) -> Result<Task> {
        Task::read(self.todo()?, &self.zones(viewer))
    }

    fn todo(&self) -> Result<&Component> {
        (self.kind() == Kind::Task).then(|| self.main()).ok_or_else(|| invalid("this is an event, not a task"))
    }

    pub fn change_task(&self, change: &TaskChange, now: &ZonedDateTime) -> Result<Self> {
        let (old, zones) = (self.todo()?, self.zones(now.time_zone()));
        let mut todo = old.clone();
        change.title.iter().for_each(|title| todo.set_text("SUMMARY", title));
        if let Some(due) = &change.due {
            set_due(&mut todo, due.as_ref().map(Stamp::from_when), &zones)?;
        }
        if let Some(done) = change.done {
            let finished = done && !advance(&mut todo, &zones, now)?;
            todo.set_text("STATUS", if finished { "COMPLETED" } else { "NEEDS-ACTION" });
            todo.set_text("PERCENT-COMPLETE", if finished { "100" } else { "" });
            todo.remove("COMPLETED");
            todo.properties.extend(finished.then(|| utc_property("COMPLETED", now.timestamp())));
        }
        touch(&mut todo, crate::event::sequence(old).saturating_add(1), now);
        self.with_components(
            self.components().map(|c| if std::ptr::eq(c, old) { todo.clone() } else { c.clone() }).collect(),
        )
    }
}

/// A start must be of the same kind as the due time and not after it, and a rule needs one.
fn set_due(todo: &mut Component, due: Option<Stamp>, zones: &Zones) -> Result<()> {
    let Some(due) = due else {
        todo.remove("DUE");
        return Ok(());
    };
    let start = todo.get("DTSTART").map(|p| zones.stamp(p)).transpose()?;
    if todo.get("RRULE").is_some() || start.is_some_and(|start| start.is_date() != due.is_date() || start.at > due.at) {
        todo.set(due.to_property("DTSTART"));
    }
    todo.remove("DURATION");
    todo.set(due.to_property("DUE"));
    Ok(())
}

/// Moves a repeating task to its next date, if it has one.
fn advance(todo: &mut Component, zones: &Zones, now: &ZonedDateTime) -> Result<bool> {
    let Some(start) = anchor(todo, zones)? else { return Ok(false) };
    let Some(mut rule) = rules(todo, "RRULE", &start)?.into_iter().next() else { return Ok(false) };
    let end_of_today = now.date().to_datetime(Time::MAX);
    let done_up_to = start.wall.max(if rule.unit < crate::rule::Unit::Day { now.datetime() } else { end_of_today });
    let Some(next) = rule.after(start.wall, done_up_to).next() else { return Ok(false) };
    if let Some(count) = rule.count {
        rule.count = Some(count - rule.between(start.wall, start.wall, wall_plus(next, -1)).count() as u32);
        todo.set(Property::new("RRULE", &rule.beside(&start).to_string()));
    }
    for name in ["DTSTART", "DUE"] {
        if let Some(old) = todo.get(name).map(|p| zones.stamp(p)).transpose()? {
            todo.set(old.with_wall(wall_plus(old.wall, next.duration_since(start.wall).as_secs())).to_property(name));
        }
    }
    Ok(true)
}
