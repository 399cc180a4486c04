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
calendar-skipped = { $count ->
    [1] ⚠️ Ein Termin in { $calendar } ist nicht lesbar und fehlt.
   *[other] ⚠️ { $count } Termine in { $calendar } sind nicht lesbar und fehlen.
}
