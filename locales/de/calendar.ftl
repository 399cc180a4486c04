# Model-translated from English.
grant-calendar-add = das Eintragen von Terminen
grant-calendar-change = das Ändern von Terminen
grant-calendar-remove = das Löschen von Terminen
calendar-gone = Dieser Kalender ist nicht mehr verbunden.
calendar-read-only = Der Kalender { $calendar } lässt sich von hier aus nicht ändern.
calendar-no-email = Für Einladungen aus { $calendar } muss dessen `email` in butler.toml stehen.
calendar-stale = ⚠️ { $calendar } ist vielleicht veraltet. Zuletzt gelesen: { $since }.
calendar-unread = ⚠️ { $calendar } wurde noch nicht gelesen, daher fehlen die Termine.
event-add = Termin eintragen: { $event }
event-change = Termin ändern: { $event }
event-remove = Termin löschen: { $event }
event-undo = „{ $change }“ rückgängig machen
event-was = Bisher: { $line }
event-only-this = Nur dieser Termin. Der Rest der Serie bleibt.
event-and-following = Dieser und alle folgenden Termine.
event-whole-series = Die ganze Serie.
event-private = Belegt (privat)
event-untitled = (ohne Titel)
event-all-day = ganztägig
event-from = ab { $time }
event-until = bis { $time }
event-waiting = ⏳ noch nicht in { $calendar } angekommen
event-repeats = Wiederholt sich { $rule }
event-place = Ort: { $place }
event-notes = Notizen: { $notes }
event-for = Für: { $who }
event-guests = Gäste: { $guests }
event-guests-told = ✉️ Der Kalenderserver benachrichtigt die Gäste. Das lässt sich nicht zurücknehmen.
event-guests-not-told = Der eingebaute Kalender verschickt keine E-Mails. Bitte sag den Gästen selbst Bescheid.
event-calendar = Kalender: { $calendar }
event-elsewhere = In { $zone }: { $time }
event-alarm-after = Hinweis: { $count } Minuten nach Beginn
event-cut-off = ⚠️ { $event } wiederholt sich zu oft und wurde gekürzt.
event-clash = ⚠️ Überschneidet sich mit { $event }
event-clashes = ⚠️ { $first } überschneidet sich mit { $second }
event-twin = ⚠️ Vielleicht doppelt. Schon im Kalender: { $event }
event-now = Jetzt gilt: { $event }
calendar-skipped = Einige Termine in { $calendar } sind nicht lesbar und fehlen
calendar-waiting = ⏳ Wartet auf { $calendar }
calendar-kept = Der Server ist nicht erreichbar. Das hier ist gespeichert und wird so bald wie möglich gesendet:
calendar-not-waiting = Wartet nicht mehr
calendar-not-saved = Nicht auf dem Kalenderserver gespeichert
calendar-lost-race = Jemand anderes war schneller, und diese Fassung gilt.
calendar-refused = Der Server hat abgelehnt: { $why }.
calendar-kept-here = Der Termin bleibt im eingebauten Kalender.
import-too-many = Im Chat gehen höchstens { $most } Termine und 2 MB. Für mehr gibt es `butler calendar import FILE`.
import-unreadable = Nichts wurde importiert: { $why }.
import-nothing = Diese Datei enthält keine neuen Termine.
import-events = Termine importieren: { $count }
import-added-dates = Auch am: { $dates }
import-dropped-dates = Nicht am: { $dates }
import-exception = Ausnahme: { $event }
import-known = Schon im Kalender und unverändert: { $count }
import-tasks = Aufgaben in der Datei, die nicht importiert werden: { $count }
import-has-guests = ⚠️ { $event } bleibt unverändert, weil sonst die Gäste benachrichtigt würden.
command-today = Was heute ansteht
command-week = Die nächsten sieben Tage
day-empty = Nichts geplant
week-how = Versuch /week, /week next, /week 2027-03-01 oder /week bild.
button-picture = Als Bild
event-alarm-minutes = { $count ->
    [1] Hinweis: 1 Minute vorher
   *[other] Hinweis: { $count } Minuten vorher
}
event-alarm-hours = { $count ->
    [1] Hinweis: 1 Stunde vorher
   *[other] Hinweis: { $count } Stunden vorher
}
event-alarm-days = { $count ->
    [1] Hinweis: 1 Tag vorher
   *[other] Hinweis: { $count } Tage vorher
}
