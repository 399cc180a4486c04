//! What the model can do with tasks.

use anyhow::Result;
use butler_core::{Ask, Param, Rich, Tool};
use serde::Deserialize;

use super::task::Task;
use crate::record::{Edit, bounded, pick};
use crate::when::{self, Moment};

const LONGEST_TITLE: usize = 500;

pub fn all() -> Vec<Tool> {
    vec![
        Tool::changing("task_add", "Add a to-do.", [Param::text("title", "").required(), Param::text("due", "")], add),
        Tool::reading("task_list", "List the open to-dos, or the done ones.", [Param::flag("done", "")], list),
        Tool::changing(
            "task_change",
            "Change, complete or remove a to-do.",
            [
                Param::text("task", "its title").required(),
                Param::text("title", "new title"),
                Param::text("due", "or none"),
                Param::flag("done", ""),
                Param::flag("remove", ""),
            ],
            change,
        ),
    ]
}

fn due(ask: &Ask, words: &str) -> Result<Option<Moment>> {
    if words.trim().eq_ignore_ascii_case("none") {
        return Ok(None);
    }
    when::ahead(when::moment(words, &ask.now)?, &ask.now).map(Some)
}

#[derive(Deserialize)]
struct Add {
    title: String,
    due: Option<String>,
}

fn add(ask: &Ask, given: Add) -> Result<Vec<Edit<Task>>> {
    let title = ask.line("title", &given.title, LONGEST_TITLE)?;
    let due = given.due.map_or(Ok(None), |words| due(ask, &words))?;
    Ok(vec![Edit::Add(Task { title, due, done: false })])
}

#[derive(Deserialize)]
struct List {
    #[serde(default)]
    done: bool,
}

fn list(ask: &Ask, List { done }: List) -> Result<Rich> {
    let tasks = if done { Task::recently_done(ask.db)? } else { Task::open(ask.db)? };
    if tasks.is_empty() {
        return Ok("There are none.".into());
    }
    Ok(bounded(tasks.iter().map(|(id, task)| Rich::from(format!("#{id} ")).append(task.show()))))
}

#[derive(Deserialize)]
struct Alter {
    task: String,
    title: Option<String>,
    due: Option<String>,
    done: Option<bool>,
    #[serde(default)]
    remove: bool,
}

fn change(ask: &Ask, given: Alter) -> Result<Vec<Edit<Task>>> {
    let among = |tasks| pick("task", &given.task, tasks, |task: &Task| &task.title);
    let (id, before) = match among(Task::open(ask.db)?) {
        Ok(found) => found,
        Err(problem) if given.done == Some(true) => return Err(problem),
        Err(problem) => among(Task::recently_done(ask.db)?).or(Err(problem))?,
    };
    if given.remove {
        return Ok(vec![Edit::Remove { id, before }]);
    }
    let after = Task {
        title: given.title.map_or(Ok(before.title.clone()), |title| ask.line("title", &title, LONGEST_TITLE))?,
        due: given.due.map_or(Ok(before.due.clone()), |words| due(ask, &words))?,
        done: given.done.unwrap_or(before.done),
    };
    Ok(Edit::between(id, before, after).into_iter().collect())
}
