//! Google Tasks, which knows dates but no times, no repeats and no ids of the client's choosing.

use std::collections::HashMap;

use butler_ical::{Component, Object, When};
use jiff::{SignedDuration, Timestamp};
use reqwest::Method;
use serde_json::Value;
use url::Url;

use super::convert::{Fields, stamp};
use super::{Google, TASK_LIST, answer, text, under};
use crate::failure::refused;
use crate::{Changes, Failure, Item, Known, Result, missing_from};

/// How far this machine's clock may run ahead of Google's.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_secs(60);

fn object(task: &Value) -> Result<Object> {
    let mut todo = Component::new("VTODO");
    for (name, key) in [("UID", "id"), ("SUMMARY", "title"), ("DESCRIPTION", "notes")] {
        todo.set_text(name, text(task, key));
    }
    todo.set(stamp(task));
    todo.set_text("STATUS", if task["status"] == "completed" { "COMPLETED" } else { "NEEDS-ACTION" });
    let due = text(task, "due").get(..10).and_then(|date| date.parse().ok());
    todo.properties.extend(due.map(|date| When::Date(date).to_property("DUE")));
    Ok(Object::from_components(vec![todo])?)
}

pub(super) fn item(task: &Value) -> Result<Item> {
    Ok(Item { href: text(task, "id").into(), etag: text(task, "etag").into(), text: object(task)?.to_string() })
}

impl Google {
    pub(super) fn tasks_url(&self, list: &str, path: &[&str], query: &[(&str, &str)]) -> Url {
        under(&self.endpoints.tasks, &[&["lists", list, "tasks"], path].concat(), query)
    }

    fn task_fields(&self, object: &Object) -> Result<Fields> {
        let task = object.task(&self.zone)?;
        let notes = match &task.due {
            Some(When::Time(due)) => format!("{}\nDue at {}", task.notes, due.strftime("%H:%M")).trim().to_owned(),
            _ => task.notes,
        };
        if task.rule.is_some() {
            return Err(refused("Google Tasks cannot be given a repeating task. Use another list"));
        } else if task.title.chars().count() > 1024 || notes.chars().count() > 8192 {
            return Err(refused("Google Tasks takes up to 1,024 characters in a title and 8,192 in notes"));
        }
        Ok(Fields::from_iter([
            ("title".into(), task.title.into()),
            ("notes".into(), notes.into()),
            ("due".into(), task.due.map(|due| format!("{}T00:00:00.000Z", due.date())).into()),
            ("status".into(), if task.done { "completed" } else { "needsAction" }.into()),
        ]))
    }

    /// Without `showHidden`, tasks ticked in Google's own apps would look deleted.
    async fn tasks(&self, list: &str, filter: Option<(&str, &str)>) -> Result<HashMap<String, Value>> {
        let query: Vec<_> = [("showHidden", "true"), ("maxResults", "100")].into_iter().chain(filter).collect();
        let mut tasks = HashMap::new();
        self.pages(self.tasks_url(list, &[], &query), |task| drop(tasks.insert(text(&task, "id").to_owned(), task)))
            .await?;
        tasks.retain(|_, task| task["deleted"] != true);
        Ok(tasks)
    }

    pub(super) async fn task_changes(&self, list: &str, known: &Known) -> Result<Changes> {
        let tasks = self.tasks(list, None).await?;
        let changed = tasks.iter().filter(|(id, task)| known.get(*id).is_none_or(|etag| task["etag"] != **etag));
        let changed = changed.map(|(_, task)| item(task)).collect::<Result<_>>()?;
        Ok(Changes { changed, removed: missing_from(known, |id| tasks.contains_key(id)), ..Changes::default() })
    }

    pub(super) async fn task(&self, list: &str, id: &str) -> Result<Value> {
        let task = self.read(self.tasks_url(list, &[id], &[])).await?;
        if task["deleted"] == true { Err(Failure::NotFound) } else { Ok(task) }
    }

    /// An earlier try is recognised as a task that says the same and is no older than the object.
    pub(super) async fn create_task(&self, list: &str, new: &Object) -> Result<Item> {
        let mut wanted = self.task_fields(new)?;
        let made = new.main().get("DTSTAMP").and_then(|stamp| new.time(stamp, &self.zone).ok());
        let since =
            made.and_then(|made| made.timestamp(&self.zone).min(Timestamp::now()).checked_sub(CLOCK_SLACK).ok());
        for task in self.tasks(list, Some(("updatedMin", &since.unwrap_or_default().to_string()))).await?.values() {
            if self.task_fields(&object(task)?).is_ok_and(|held| held == wanted) {
                return item(task);
            }
        }
        wanted.retain(|_, value| !value.is_null());
        item(&answer(&self.send(Method::POST, self.tasks_url(list, &[], &[]), None, Some(&wanted.into())).await?)?)
    }

    pub(super) async fn update_task(&self, list: &str, id: &str, etag: &str, new: &Object) -> Result<Item> {
        let (mut wanted, held) = (self.task_fields(new)?, self.task(list, id).await?);
        let before = self.task_fields(&object(&held)?)?;
        wanted.retain(|key, value| before.get(key) != Some(value));
        if wanted.is_empty() {
            return item(&held);
        } else if wanted.get("status").is_some_and(|status| status == "needsAction") {
            wanted.insert("completed".into(), Value::Null);
        }
        item(&self.write_task(list, &held, etag, Some(&wanted.into())).await?)
    }

    pub(super) async fn delete_task(&self, list: &str, id: &str, etag: &str) -> Result<()> {
        self.write_task(list, &self.task(list, id).await?, etag, None).await.map(drop)
    }

    async fn write_task(&self, list: &str, held: &Value, etag: &str, body: Option<&Value>) -> Result<Value> {
        if held["etag"] != etag {
            return Err(Failure::Conflict(item(held)?.into()));
        }
        let id = text(held, "id");
        self.write((&format!("{TASK_LIST}{list}"), id), self.tasks_url(list, &[id], &[]), held, body).await
    }
}
