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
event-now = It is now: { $event }
calendar-skipped = Some events in { $calendar } cannot be read, and are left out
calendar-waiting = ⏳ Waiting for { $calendar }
calendar-kept = Its server cannot be reached. This is kept, and goes out as soon as it can:
calendar-not-waiting = No longer waiting
calendar-not-saved = Not saved on the calendar's server
calendar-lost-race = Someone else changed it first, and their version stands.
calendar-refused = The server refused: { $why }.
calendar-kept-here = The event is kept in the built-in calendar.
import-too-many = In chat, the limit is { $most } events and 2 MB. For more, run `butler calendar import FILE`.
import-unreadable = Nothing was imported: { $why }.
import-nothing = That file has no new events.
import-events = Import events: { $count }
import-added-dates = Also on: { $dates }
import-dropped-dates = Not on: { $dates }
import-exception = Except: { $event }
import-known = Already in the calendar, and left as they are: { $count }
import-tasks = Tasks in the file, which are not imported: { $count }
import-has-guests = ⚠️ { $event } is left as it is, because changing it would write to its guests.
command-today = What is on today
command-week = The next seven days
day-empty = Nothing planned
week-how = Try /week, /week next, /week 2027-03-01 or /week picture.
button-picture = As a picture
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
