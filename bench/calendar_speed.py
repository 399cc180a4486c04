#!/usr/bin/env python3
"""Times the agenda on 10,000 events, beside recurring-ical-events: calendar_speed.py BUTLER.

Run it with the tests' Python environment. Every figure is a whole process, start-up included.
"""

import datetime as dt
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ZONE = "Europe/Berlin"
RULES = ["WEEKLY", "WEEKLY;INTERVAL=2", "WEEKLY;BYDAY=MO,WE,FR", "DAILY", "MONTHLY", "MONTHLY;BYDAY=2TU", "YEARLY"]
PEER = """
import datetime, json, sys, zoneinfo, icalendar, recurring_ical_events
days = [datetime.datetime.fromisoformat(day).replace(tzinfo=zoneinfo.ZoneInfo(sys.argv[4])) for day in sys.argv[2:4]]
calendar = icalendar.Calendar.from_ical(open(sys.argv[1], "rb").read())
print(json.dumps([str(event["SUMMARY"]) for event in recurring_ical_events.of(calendar).between(*days)]))
"""


def export() -> str:
    """9,500 single events over eight years, and 500 endless series that began in the first four."""
    chance = random.Random(1)
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:bench"]
    for number in range(10_000):
        repeats = number < 500
        day = dt.date(2020, 1, 1) + dt.timedelta(chance.randrange(365 * (4 if repeats else 8)))
        hour = chance.randrange(7, 21)
        lines += ["BEGIN:VEVENT", f"UID:{number}@bench", "DTSTAMP:20200101T000000Z", f"SUMMARY:Event {number}"]
        lines += [f"DTSTART;TZID={ZONE}:{day:%Y%m%d}T{hour:02}0000", f"DTEND;TZID={ZONE}:{day:%Y%m%d}T{hour:02}4500"]
        lines += ["LOCATION:The hall", "DESCRIPTION:Bring a towel and something to drink."]
        if repeats:
            lines.append(f"RRULE:FREQ={chance.choice(RULES)}")
        lines.append("END:VEVENT")
    return "\r\n".join([*lines, "END:VCALENDAR", ""])


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(label: str, command: list[str], runs: int) -> float:
    cpu, wall, printed = [], [], b""
    for _ in range(runs):
        began = cpu_seconds(), time.perf_counter()
        printed = subprocess.run(command, check=True, capture_output=True).stdout
        cpu.append(cpu_seconds() - began[0])
        wall.append(time.perf_counter() - began[1])
    times = f"{statistics.median(cpu) * 1000:.1f} ms CPU, {statistics.median(wall) * 1000:.1f} ms wall"
    print(f"{label}: {times}, {len(json.loads(printed))} occurrences, median of {runs}")
    return statistics.median(cpu)


def main(butler: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(BUTLER_HOME=home, BUTLER_TIMEZONE=ZONE)
        file = Path(home, "export.ics")
        file.write_text(export())
        subprocess.run([butler, "calendar", "import", file], check=True)
        measure("A week from the store", [butler, "agenda", "--json", "--from=2027-03-01", "--to=2027-03-08"], 21)
        year = ["2027-01-01", "2028-01-01"]
        expand = [butler, "agenda", "--json", f"--ics={file}", f"--from={year[0]}", f"--to={year[1]}"]
        ours = measure("A year from the file", expand, 5)
        theirs = measure("recurring-ical-events", [sys.executable, "-c", PEER, str(file), *year, ZONE], 1)
        print(f"{theirs / ours:.0f} times faster")


if __name__ == "__main__":
    main(sys.argv[1])
