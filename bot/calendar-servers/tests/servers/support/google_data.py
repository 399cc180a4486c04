"""What Google Calendar and Google Tasks do with a valid request. Each method has its name in the discovery documents."""

import copy
import datetime as dt
import itertools
import re
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

CALENDAR, PAGE = "family@group.example", 2
events, tasks, mails, versions = {}, {}, [], itertools.count(1)
oldest_token = [0]


class Refusal(Exception):
    """Status and reason."""


def merged(old, patch):
    new = dict(old)
    for key, value in patch.items():
        new[key] = merged(new.get(key, {}), value) if isinstance(value, dict) else value
    return {key: value for key, value in new.items() if value not in (None, "", [])}


def store(table, resource):
    updated = dt.datetime.now(dt.UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")
    table[resource["id"]] = resource | {"etag": f'"{next(versions)}"', "updated": updated}
    return table[resource["id"]]


def paged(items, query, **last):
    """Small pages, the first of them empty."""
    page = int(query.get("pageToken", 0))
    more = {"nextPageToken": str(page + 1)} if page * PAGE < len(items) else last
    return {"items": items[(page - 1) * PAGE : page * PAGE] if page else []} | more


def moment(time):
    value = dt.datetime.fromisoformat(time.get("dateTime") or time["date"])
    return value.astimezone(ZoneInfo(time["timeZone"])) if "dateTime" in time and "timeZone" in time else value


def checked(event, query):
    times = [event.get(key, {}) for key in ("start", "end")]
    if any(("date" in time) == ("dateTime" in time) for time in times) or ("date" in times[0]) != ("date" in times[1]):
        raise Refusal(400, "invalid")
    if moment(times[1]) < moment(times[0]):
        raise Refusal(400, "timeRangeEmpty")
    if "recurrence" in event and any("dateTime" in time and "timeZone" not in time for time in times):
        raise Refusal(400, "required")
    if any(not re.match("RRULE|EXRULE|RDATE|EXDATE", line) for line in event.get("recurrence", [])):
        raise Refusal(400, "invalid")
    if query.get("sendUpdates") == "all":
        mails.extend(guest["email"] for guest in event.get("attendees", []))
    return event


def instance(master, start):
    """The occurrence first planned at `start`, if the rule has one."""
    first = moment(master["start"])
    if bool(first.tzinfo) != bool(start.tzinfo):
        return None
    start = start.astimezone(first.tzinfo) if first.tzinfo else start
    if start not in rrulestr("\n".join(master["recurrence"]), dtstart=first, forceset=True, tzids=ZoneInfo):
        return None
    suffix = f"{start.astimezone(dt.UTC):%Y%m%dT%H%M%SZ}" if first.tzinfo else f"{start:%Y%m%d}"
    spell = lambda at: master["start"] | ({"dateTime": at.isoformat()} if at.tzinfo else {"date": f"{at:%F}"})
    times = {
        "start": spell(start),
        "end": spell(start + (moment(master["end"]) - first)),
        "originalStartTime": spell(start),
    }
    own = {"id": f"{master['id']}_{suffix}", "recurringEventId": master["id"], "recurrence": None}
    return events.get(own["id"]) or merged(copy.deepcopy(master), times | own)


def event(query):
    series, _, start = query["eventId"].partition("_")
    held = (
        events.get(query["eventId"])
        or start
        and series in events
        and instance(events[series], dt.datetime.fromisoformat(start))
    )
    if not held:
        raise Refusal(404, "notFound")
    return held


def shown(held):
    bare = ("id", "etag", "status", "recurringEventId", "originalStartTime")
    return {key: value for key, value in held.items() if held["status"] != "cancelled" or key in bare}


def events_list(query, _):
    if "syncToken" in query and "iCalUID" in query:
        raise Refusal(400, "invalid")
    if "syncToken" in query and int(query["syncToken"]) < oldest_token[0]:
        raise Refusal(410, "fullSyncRequired")
    newer = [e for e in events.values() if int(e["etag"].strip('"')) > int(query.get("syncToken", 0))]
    items = [shown(e) for e in newer if query.get("iCalUID") in (None, e["iCalUID"])]
    return paged(items, query, nextSyncToken=str(next(versions))) | {"summary": "Family", "accessRole": "writer"}


def events_get(query, _):
    return event(query)


def events_instances(query, _):
    found = instance(event(query), dt.datetime.fromisoformat(query["originalStart"]))
    return {"items": [shown(found)] if found else []}


def events_insert(query, body):
    name = body.get("id", f"made{next(versions)}")
    if not re.fullmatch("[a-v0-9]{5,1024}", name) or "iCalUID" in body:
        raise Refusal(400, "invalid")
    if name in events:
        raise Refusal(409, "duplicate")
    given = {
        "id": name,
        "iCalUID": f"{name}@google.com",
        "status": "confirmed",
        "organizer": {"email": CALENDAR, "self": True},
    }
    return store(events, checked(merged(given | {"reminders": {"useDefault": True}}, body), query))


def events_patch(query, body):
    return store(events, checked(merged(event(query), body), query))


def events_delete(query, _):
    if event(query)["status"] == "cancelled":
        raise Refusal(410, "deleted")
    for held in [event(query), *(e for e in events.values() if e.get("recurringEventId") == query["eventId"])]:
        store(events, held | {"status": "cancelled"})


def calendarList_list(query, _):
    entries = [
        {"id": CALENDAR, "summary": "Family", "accessRole": "owner"},
        {"id": "en#holiday@group.example", "summary": "Holidays", "accessRole": "reader"},
    ]
    return paged(entries, query)


def tasklists_list(query, _):
    return paged([{"id": "chores", "title": "Chores"}], query)


def tasks_list(query, _):
    since = dt.datetime.fromisoformat(query.get("updatedMin", "1970-01-01T00:00:00Z"))
    live = [t for t in tasks.values() if not t.get("deleted") and dt.datetime.fromisoformat(t["updated"]) >= since]
    return paged([t for t in live if query.get("showHidden") == "true" or not t.get("hidden")], query)


def tasks_get(query, _):
    if query["task"] not in tasks:
        raise Refusal(404, "notFound")
    return tasks[query["task"]]


def tasks_insert(_, body):
    return store(tasks, merged({"status": "needsAction"}, body) | {"id": f"task{next(versions)}"})


def tasks_patch(query, body):
    return store(tasks, merged(tasks_get(query, None), body))


def tasks_delete(query, _):
    store(tasks, tasks_get(query, None) | {"deleted": True})
