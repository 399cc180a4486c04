//! What the model can do with tasks.

use anyhow::{Result, bail, ensure};
use butler_core::{Ask, Param, Problem, Rich, Tool};
use serde::Deserialize;

use super::deed::Deed;
use super::{Doer, Repeat, Task};
use crate::audience::member_named;
use crate::listing::bounded;
use crate::names::pick;
use crate::record::Edit;
use crate::when::{self, Moment, Repeating, Timing};

const LONGEST_TITLE: usize = 500;
const LONGEST_NAME: usize = 40;
const LONGEST_ROTA: usize = 12;

pub fn all() -> Vec<Tool> {
    vec![
        Tool::changing(
            "task_add",
            "Add a to-do or chore.",
            [
                Param::text("title", "").required(),
                Param::text("due", ""),
                Param::text("repeat", "only if it recurs"),
                Param::flag("from_done", "repeat from completion"),
                Param::texts("who", "several take turns"),
            ],
            |ask, given: Given| {
                let title = ask.line("title", given.title.as_deref().unwrap_or_default(), LONGEST_TITLE)?;
                Ok(vec![Edit::Add(given.laid_over(ask, Task::new(title))?)])
            },
        ),
        Tool::reading("task_list", "List open to-dos, or who did what.", [Param::flag("done", "")], list),
        Tool::changing(
            "task_change",
            "Change, complete or remove a to-do. \"none\" clears a field.",
            [
                Param::text("task", "its title").required(),
                Param::text("title", ""),
                Param::text("due", ""),
                Param::text("repeat", ""),
                Param::texts("who", ""),
                Param::flag("done", ""),
                Param::flag("remove", ""),
            ],
            change,
        ),
    ]
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Given {
    task: String,
    title: Option<String>,
    due: Option<String>,
    repeat: Option<String>,
    from_done: Option<bool>,
    who: Vec<String>,
    done: Option<bool>,
    remove: bool,
}

fn is_none(words: &str) -> bool {
    ["none", "nobody", "never"].contains(&words.trim().to_lowercase().as_str())
}

impl Given {
    fn laid_over(&self, ask: &Ask, mut task: Task) -> Result<Task> {
        if let Some(title) = &self.title {
            task.title = ask.line("title", title, LONGEST_TITLE)?;
        }
        if !self.who.is_empty() {
            task.rota = rota(ask, &self.who)?;
        }
        let (due, repeat) = match (self.due.as_deref(), self.repeat.as_deref()) {
            (Some(due), _) if when::repeats(due) => (None, Some(due)),
            given => given,
        };
        match due {
            Some(due) if is_none(due) => (task.due, task.repeat) = (None, None),
            Some(due) => {
                let due = task.due.as_ref().map_or_else(|| due.to_owned(), |old| when::moving(due, old, &ask.now));
                task.due = Some(when::ahead(when::moment(&due, &ask.now)?, &ask.now)?);
            }
            None => {}
        }
        match repeat {
            Some(words) if is_none(words) => task.repeat = None,
            Some(words) => self.repeat(ask, words, &mut task)?,
            None => {}
        }
        Ok(task)
    }

    /// The series begins on the task's due date, if that is still to come.
    fn repeat(&self, ask: &Ask, words: &str, task: &mut Task) -> Result<()> {
        let start = match task.due.clone().and_then(|due| when::ahead(due, &ask.now).ok()) {
            Some(Moment::At(time)) => format!(" starting {}", time.strftime("%F %R")),
            Some(Moment::Day(date)) => format!(" starting {date}"),
            None => String::new(),
        };
        let words = format!("{words}{start}");
        let mut found = when::repeating(&words, &ask.now)?;
        if !found.timed {
            // A chore with no hour can still be done today.
            found = when::repeating(&words, &ask.now.start_of_day()?)?;
        }
        let Repeating { timings, timed } = found;
        let Ok([Timing { next, series: Some(series) }]) = <[_; 1]>::try_from(timings) else {
            bail!(Problem::new("Add one task for each time of day."))
        };
        let from_done = self.from_done.or(task.repeat.as_ref().map(|repeat| repeat.from_done)).unwrap_or(false);
        task.due = Some(if timed { Moment::At(next) } else { Moment::Day(next.date()) });
        task.repeat = Some(Repeat { series, from_done });
        Ok(())
    }
}

fn rota(ask: &Ask, who: &[String]) -> Result<Vec<Doer>> {
    let names: Vec<_> = who.iter().flat_map(|names| names.split(',')).filter(|name| !is_none(name)).collect();
    ensure!(names.len() <= LONGEST_ROTA, Problem::new(format!("At most {LONGEST_ROTA} people can take turns.")));
    let doer = |name: &str| match member_named(ask, name)? {
        Some(member) => Ok(Doer { name: member.name, member: Some(member.id) }),
        None => Ok(Doer { name: ask.line("name", name, LONGEST_NAME)?, member: None }),
    };
    names.into_iter().map(doer).collect()
}

fn list(ask: &Ask, given: Given) -> Result<Rich> {
    let lines: Vec<_> = if given.done == Some(true) {
        let line = |deed: Deed| {
            let day = when::show_day(ask.now.time_zone().to_datetime(deed.at).date());
            day.own(format!(": #{} ", deed.task_id)).append(deed.show(Rich::from(&deed.task.title)))
        };
        Deed::latest(ask.db, 100)?.into_iter().map(line).collect()
    } else {
        Task::open(ask.db)?.iter().map(|(id, task)| Rich::from(format!("#{id} ")).append(task.show())).collect()
    };
    Ok(if lines.is_empty() { "There are none.".into() } else { bounded(lines.into_iter()) })
}

fn change(ask: &Ask, given: Given) -> Result<Vec<Edit<Task>>> {
    let among = |tasks| pick("task", &given.task, tasks, |task: &Task| &task.title);
    let (id, before) = match among(Task::open(ask.db)?) {
        Ok(found) => found,
        Err(problem) if given.done == Some(true) => return Err(problem),
        Err(problem) => among(Task::recently_done(ask.db)?).or(Err(problem))?,
    };
    if given.remove {
        return Ok(vec![Edit::Remove { id, before }]);
    }
    let changed = given.laid_over(ask, before.clone())?;
    let after = match given.done {
        Some(true) => changed.completed(&ask.now),
        Some(false) => Task { done: false, ..changed },
        None => changed,
    };
    Ok(Edit::between(id, before, after).into_iter().collect())
}
