//! Writes an object to Google as patches to its series and to the occurrences that differ.

use butler_ical::{Change, Object, Scope, When};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use reqwest::Method;
use serde_json::{Value, json};

use super::convert::{Fields, fields, patch, when};
use super::events::{Series, cancelled};
use super::{Google, answer, list, text};
use crate::failure::refused;
use crate::{Failure, Guests, Item, Result, digest};

/// What must be patched to turn a series into an object.
struct Plan {
    master: Fields,
    /// By original start, with all their fields.
    occurrences: Vec<(When, Fields)>,
}

fn mail(guests: Guests) -> [(&'static str, &'static str); 1] {
    [("sendUpdates", if guests == Guests::Tell { "all" } else { "none" })]
}

fn overrides(object: &Object, zone: &TimeZone) -> Result<Vec<(When, Fields)>> {
    let with_id = object.components().filter_map(|event| Some((event.get("RECURRENCE-ID")?, event)));
    with_id.map(|(id, event)| Ok((object.time(id, zone)?, fields(object, event, zone)?))).collect()
}

fn is_same(one: &When, other: &When) -> bool {
    match (one, other) {
        (When::Time(one), When::Time(other)) => one.timestamp() == other.timestamp(),
        _ => one == other,
    }
}

fn is_planned_at(event: &Value, id: &When, zone: &TimeZone) -> bool {
    when(&event["originalStartTime"], zone).is_some_and(|planned| is_same(&planned, id))
}

fn cancellation() -> Fields {
    Fields::from_iter([("status".into(), "cancelled".into())])
}

/// What an occurrence that has no override in `object` looks like, or that it is cancelled.
fn plain_occurrence(object: &Object, id: &When, zone: &TimeZone) -> Result<Fields> {
    let wall = match (id, object.start_and_end(object.main(), zone)?.0) {
        (When::Time(id), When::Time(start)) => start.time_zone().to_datetime(id.timestamp()),
        (When::Date(_), When::Date(_)) => id.wall(),
        _ => return Ok(cancellation()),
    };
    let now = Timestamp::UNIX_EPOCH.to_zoned_datetime(zone.clone());
    let spelt_out = object.change(Some(wall), Scope::One, &Change::default(), &now).ok();
    let mut all = spelt_out.map(|edited| overrides(&edited.object, zone)).transpose()?.into_iter().flatten();
    let found = all.find(|(other, _)| is_same(other, id));
    Ok(found.map_or_else(cancellation, |found| found.1))
}

impl Plan {
    fn new(held: &Series, object: &Object, fallback: &TimeZone) -> Result<Self> {
        let zone = &held.zone(fallback);
        let master = match (&held.master, object.main().get("RECURRENCE-ID")) {
            (Some(master), None) => patch(master, fields(object, object.main(), fallback)?, zone)?,
            _ => Fields::new(),
        };
        // Google resets changed occurrences when their series changes, so then all are checked afterwards.
        let settled = |event, wanted: &Fields| {
            Ok::<_, Failure>(master.is_empty() && patch(event, wanted.clone(), zone)?.is_empty())
        };
        let mut wanted = overrides(object, fallback)?;
        let mut occurrences = Vec::new();
        for event in held.exceptions.values() {
            let Some(id) = when(&event["originalStartTime"], zone) else { continue };
            let place = wanted.iter().position(|(other, _)| is_same(other, &id));
            let fields =
                place.map_or_else(|| plain_occurrence(object, &id, fallback), |place| Ok(wanted.remove(place).1))?;
            if !settled(event, &fields)? {
                occurrences.push((id, fields));
            }
        }
        let bare = object.with_components(vec![object.main().clone()])?;
        for (id, fields) in wanted {
            if fields != cancellation() || plain_occurrence(&bare, &id, fallback)? != fields {
                occurrences.push((id, fields));
            }
        }
        Ok(Self { master, occurrences })
    }

    fn is_empty(&self) -> bool {
        self.master.is_empty() && self.occurrences.is_empty()
    }
}

impl Google {
    pub(super) async fn create_event(&self, calendar: &str, object: &Object, guests: Guests) -> Result<Item> {
        if object.main().get("RECURRENCE-ID").is_some() {
            return Err(refused("Google Calendar cannot hold a changed occurrence without its series"));
        }
        let (id, wanted) = (digest(&object.uid()), fields(object, object.main(), &self.zone)?);
        let occurrences = overrides(object, &self.zone)?;
        let mut body = wanted.clone();
        // With no alarm of its own, an event gets the calendar's usual ones.
        body.retain(|key, value| {
            *value != json!([]) && *value != "" && (key != "reminders" || value["overrides"] != json!([]))
        });
        body.insert("id".into(), id.clone().into());
        body.insert("extendedProperties".into(), json!({"private": {"butlerUid": object.uid()}}));
        let reply =
            self.send(Method::POST, self.events_url(calendar, &[], &mail(guests)), None, Some(&body.into())).await?;
        let taken = reply.status == 409;
        let master = if taken { self.read(self.events_url(calendar, &[&id], &[])).await? } else { answer(&reply)? };
        let mut held = Series { id, master: Some(master.clone()), ..Series::default() };
        let mut plan = Plan { master: Fields::new(), occurrences };
        // Either an earlier try arrived, or this puts back a deleted event, whose id and occurrences Google keeps.
        if taken && cancelled(&master) {
            let restored = patch(&master, wanted.clone(), &self.zone).unwrap_or(wanted);
            self.write_event(calendar, &held, &master, Some(restored), guests).await?;
            held = self.series(calendar, &held.id).await.map_err(Failure::after_write)?;
            plan = Plan::new(&held, object, &self.zone)?;
        } else if taken && !patch(&master, wanted, &self.zone)?.is_empty() {
            return Err(Failure::Conflict(self.get(calendar, &held.id).await?.into()));
        }
        self.carry_out(calendar, &held, plan, guests).await.map_err(Failure::after_write)
    }

    pub(super) async fn update_event(
        &self,
        calendar: &str,
        id: &str,
        etag: &str,
        object: &Object,
        guests: Guests,
    ) -> Result<Item> {
        let held = self.series(calendar, id).await?;
        let plan = Plan::new(&held, object, &self.zone)?;
        if plan.is_empty() {
            held.item(&self.zone)
        } else if held.etag() == etag {
            self.carry_out(calendar, &held, plan, guests).await
        } else {
            Err(Failure::Conflict(held.item(&self.zone)?.into()))
        }
    }

    async fn carry_out(&self, calendar: &str, held: &Series, plan: Plan, guests: Guests) -> Result<Item> {
        let mut written = false;
        let steps = async {
            if let Some(master) = held.master.as_ref().filter(|_| !plan.master.is_empty()) {
                self.write_event(calendar, held, master, Some(plan.master), guests).await?;
                written = true;
            }
            for (id, wanted) in plan.occurrences {
                let Some(event) = self.occurrence(calendar, held, &id).await? else { continue };
                let changed = patch(&event, wanted, &held.zone(&self.zone))?;
                if !changed.is_empty() {
                    self.write_event(calendar, held, &event, Some(changed), guests).await?;
                    written = true;
                }
            }
            self.get(calendar, &held.id).await
        };
        let outcome = steps.await;
        outcome.map_err(|failure| if written { failure.after_write() } else { failure })
    }

    /// Google's resource for the occurrence first planned at `id`, if the series has one.
    async fn occurrence(&self, calendar: &str, held: &Series, id: &When) -> Result<Option<Value>> {
        // One that the series has just left behind is no longer among its instances, but may still be shown.
        if let Some(known) = held.exceptions.values().find(|event| is_planned_at(event, id, &self.zone)) {
            return match self.read(self.events_url(calendar, &[text(known, "id")], &[])).await {
                Err(Failure::NotFound) if held.master.is_some() => self.instance(calendar, held, id).await,
                found => found.map(Some),
            };
        }
        self.instance(calendar, held, id).await
    }

    async fn instance(&self, calendar: &str, held: &Series, id: &When) -> Result<Option<Value>> {
        let query = [("originalStart", &*id.to_string()), ("showDeleted", "true")];
        let page = self.read(self.events_url(calendar, &[&held.id, "instances"], &query)).await?;
        Ok(list(&page, "items").iter().find(|event| is_planned_at(event, id, &self.zone)).cloned())
    }

    async fn write_event(
        &self,
        calendar: &str,
        held: &Series,
        event: &Value,
        body: Option<Fields>,
        guests: Guests,
    ) -> Result<()> {
        let url = self.events_url(calendar, &[text(event, "id")], &mail(guests));
        self.write((calendar, &held.id), url, event, body.map(Value::from).as_ref()).await.map(drop)
    }

    pub(super) async fn delete_event(&self, calendar: &str, id: &str, etag: &str, guests: Guests) -> Result<()> {
        let held = self.series(calendar, id).await?;
        if held.etag() != etag {
            return Err(Failure::Conflict(held.item(&self.zone)?.into()));
        }
        let reach = if held.master.is_some() { 1 } else { usize::MAX };
        for event in held.events().filter(|event| !cancelled(event)).take(reach).collect::<Vec<_>>() {
            self.write_event(calendar, &held, event, None, guests).await?;
        }
        Ok(())
    }
}
