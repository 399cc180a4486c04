grant-calendar-add = adding events
grant-calendar-change = changing events
grant-calendar-remove = removing events
calendar-gone = That calendar is no longer connected.
calendar-read-only = The calendar { $calendar } cannot be changed from here.
calendar-no-email = To invite guests from { $calendar }, set its `email` in butler.toml.
calendar-stale = ⚠️ { $calendar } may be out of date. It was last read on { $since }.
calendar-unread = ⚠️ { $calendar } has not been read yet, so its events are missing.
event-add = Add event: { $event }
event-change = Change event: { $event }
event-remove = Remove event: { $event }
event-undo = Undo “{ $change }”
event-was = Was: { $line }
event-only-this = Only this one. The rest of the series stays.
event-and-following = This one and all that follow.
event-whole-series = The whole series.
event-private = Busy (private)
event-untitled = (no title)
event-all-day = all day
event-from = from { $time }
event-until = until { $time }
event-waiting = ⏳ waiting to reach { $calendar }
event-repeats = Repeats { $rule }
event-place = Place: { $place }
event-notes = Notes: { $notes }
event-for = For: { $who }
event-guests = Guests: { $guests }
event-guests-told = ✉️ The calendar's server tells the guests, and that cannot be undone.
event-guests-not-told = The built-in calendar sends no mail, so tell the guests yourself.
event-calendar = Calendar: { $calendar }
event-elsewhere = In { $zone }: { $time }
event-alarm-after = Alarm: { $count } minutes after the start
event-cut-off = ⚠️ { $event } repeats too often to list in full, so it was cut off.
event-clash = ⚠️ Clashes with { $event }
event-clashes = ⚠️ { $first } clashes with { $second }
event-twin = ⚠️ Possible duplicate. Already in the calendar: { $event }
event-alarm-minutes = { $count ->
    [1] Alarm: 1 minute before
   *[other] Alarm: { $count } minutes before
}
event-alarm-hours = { $count ->
    [1] Alarm: 1 hour before
   *[other] Alarm: { $count } hours before
}
event-alarm-days = { $count ->
    [1] Alarm: 1 day before
   *[other] Alarm: { $count } days before
}
calendar-skipped = { $count ->
    [1] ⚠️ One event in { $calendar } cannot be read, and is left out.
   *[other] ⚠️ { $count } events in { $calendar } cannot be read, and are left out.
}
