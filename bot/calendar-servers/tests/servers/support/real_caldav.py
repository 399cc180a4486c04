"""Radicale or Xandikos, with python-caldav as a second, independent client."""

import datetime as dt
import logging
import os
import sys
from pathlib import Path

import caldav
import recurring_ical_events
from serving import command, listen, obey

KIND, USER, PASSWORD = sys.argv[1:]


def radicale():
    from radicale import Application, config

    Path("users").write_text(f"{USER}:{PASSWORD}\n")
    settings = config.load()
    auth = {"type": "htpasswd", "htpasswd_filename": "users", "htpasswd_encryption": "plain", "delay": "0"}
    settings.update({"auth": auth, "storage": {"filesystem_folder": "data"}}, "test")
    return Application(settings)


def xandikos():
    os.environ.update(XANDIKOSPATH=str(Path("data").absolute()), AUTOCREATE="yes")
    from xandikos.wsgi import app

    return app


@command
def save(text):
    family.add_event(text)


@command
def retitle(uid, title):
    event = family.event_by_uid(uid)
    event.icalendar_component["SUMMARY"] = title
    event.save()


@command
def delete(uid):
    family.event_by_uid(uid).delete()


@command
def agenda(first, last):
    """Every occurrence as 'start title', expanded by recurring-ical-events."""
    span = [dt.date.fromisoformat(day) for day in (first, last)]
    found = [e for held in family.events() for e in recurring_ical_events.of(held.icalendar_instance).between(*span)]
    return sorted(f"{event.start.isoformat()} {event['SUMMARY']}" for event in found)


@command
def field(uid, name):
    return str(family.object_by_uid(uid).icalendar_component.get(name))


logging.disable(logging.CRITICAL)
url = f"http://127.0.0.1:{listen(radicale() if KIND == 'radicale' else xandikos())}/"
principal = caldav.DAVClient(url, username=USER, password=PASSWORD).principal()
family = principal.make_calendar(name="Family", cal_id="family", supported_calendar_component_set=["VEVENT", "VTODO"])
obey(url)
