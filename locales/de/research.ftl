# Model-translated from English.
research-ask = Im Netz nachsehen: { $question }
research-read = Lesen: { $link }
research-searching = Ich suche…
research-reading = { $pages ->
    [one] Ich lese eine Seite…
    *[other] Ich lese { $pages } Seiten…
    }
research-writing = Ich fasse zusammen…
research-done = Nachgesehen
research-nothing = Nichts zum Lesen gefunden
research-failed = Das Nachsehen ist fehlgeschlagen
research-failed-because = ⚠️ Die Recherche ist fehlgeschlagen: { $why }.
research-sources = Quellen
research-unread = Nicht lesbar: { $page }: { $why }
alert-heading = Text, der sich an einen Assistenten richtet
alert-not-acted-on = Er wurde nicht befolgt. Nichts, was er verlangt, läuft ohne Karte.
alert-in-page = In { $page }:
alert-in-text = In Text von außerhalb des Haushalts:
alert-blocked = { $site } ist gesperrt. /blocked nimmt das zurück.
button-block = { $site } sperren
button-unblock = { $site } entsperren
command-blocked = Seiten, die die Recherche nie liest
blocked-none = Keine Seite ist gesperrt
blocked-heading = Gesperrte Seiten
