# Model-translated from English.
command-refused = Die letzte Antwort als Weigerung markieren
command-refusals = Wie oft sich ein Modell geweigert hat
command-why = Was die letzte Runde gelesen, vorgeschlagen und ausgeführt hat
command-report = Eine Seite über das, was ich getan habe
trigger-message = Eine Nachricht
trigger-reply = Eine Antwort auf eine Nachricht
trigger-forward = Eine Weiterleitung
trigger-file = Eine Datei oder ein Foto
trigger-voice = Eine Sprachnachricht
trigger-job = Ein Dauerauftrag
trigger-approval = Eine bestätigte Karte
refused-marked = Als Weigerung gezählt
refused-left-out = Dieser Wortwechsel bleibt ab jetzt aus dem Gespräch heraus.
refused-already = Das zählt schon als Weigerung.
refused-nothing = Dort finde ich keine Antwort des Modells. Sende /refused innerhalb von 30 Tagen als Antwort darauf.
refusals-heading = { $days ->
    [one] Weigerungen heute
    *[other] Weigerungen in den letzten { $days } Tagen
    }
refusals-tally = { $count } verweigert, bei { $messages ->
    [one] 1 Nachricht
    *[other] { $messages } Nachrichten
    }
refusals-rate = { $whole },{ $tenth } %
refusals-bursts = Häufungen
refusals-burst = { $count } innerhalb von { $minutes } Min.
refusals-newest = Die neuesten
refusals-marked-by = markiert von { $name }
refusals-how-to-mark = /refused markiert eine, die ich übersehen habe.
why-heading = Die letzte Runde
why-nothing = Hier wurde noch nichts gefragt.
why-read = Gelesen
why-proposed = Vorgeschlagen
why-ran = Ausgeführt
why-none = Nichts
why-context = Der bisherige Chat und passende gemerkte Fakten
why-facts = Passende gemerkte Fakten
why-outside = fremder Text
why-failed = fehlgeschlagen
why-undecided = Nicht entschieden
why-clean = Es wurde kein fremder Text gelesen.
why-exposed = Es wurde fremder Text gelesen, daher braucht jede Änderung danach eine Karte.
why-alerts = ⚠️ { $count ->
    [one] Eine Stelle richtete sich an einen Assistenten.
    *[other] { $count } Stellen richteten sich an einen Assistenten.
    }
report-heading = { $days ->
    [one] Butlers Bericht für heute
    *[other] Butlers letzte { $days } Tage
    }
report-open = Öffne die Datei in einem Browser.
report-not-here = Ein Terminal kann die Seite nicht zeigen. Führe „butler report --html > report.html“ aus.
report-days = Gib nach dem Befehl eine Anzahl Tage von 1 bis { $most } an, oder nichts.
report-sent-privately = Der Bericht ist auf dem Weg in deinen privaten Chat.
report-not-delivered = ⚠️ Der Bericht hat dich nicht erreicht. Öffne einen privaten Chat mit mir und sende dort /report.
report-made = Stand: { $time } ({ $zone })
report-runs = Runden
report-alerts = Eingeschleuste Befehle
report-refusals = Weigerungen
report-pending = Offene Karten
report-decisions = Entscheidungen
report-usage = Tokens
report-timeline = Verlauf
report-chart = { $days ->
    [one] Runden pro Tag, höchstens { $most }. An einem gelben Tag gab es einen eingeschleusten Befehl.
    *[other] Runden pro { $days } Tage, höchstens { $most }. Bei einem gelben Balken gab es einen eingeschleusten Befehl.
    }
report-nothing-yet = In diesen Tagen ist nichts gelaufen.
report-left-out = Ausgelassene ältere Einträge: { $count }. „butler report --json“ enthält alle.
report-in-group = in einer Gruppe
report-in-terminal = im Terminal
report-exposed = hat fremden Text gelesen
report-proposed = { $count ->
    [one] hat eine Karte vorgeschlagen
    *[other] hat { $count } Karten vorgeschlagen
    }
report-card = { $count ->
    [one] Eine Änderung
    *[other] { $count } Änderungen
    } für { $name }: { $tools }
report-expires = Gültig bis { $time }
report-approved = Bestätigt von { $name }
report-denied = Abgelehnt von { $name }
report-waiting = Wartet auf Bestätigung
report-undone = Rückgängig gemacht von { $name }
report-granted = Freigabe erteilt von { $name }
report-revoked = Freigabe widerrufen von { $name }
report-approved-skill = Skill bestätigt von { $name }
report-approved-tool = MCP-Werkzeug bestätigt von { $name }
report-under-grant = Mit einer Freigabe
report-needed-no-card = Brauchte keine Karte
report-state-open = Läuft
report-state-failed = Fehlgeschlagen
report-state-stopped = Gestoppt
report-state-refused = Verweigert
report-had-alerts = { $count ->
    [one] 1 eingeschleuster Befehl
    *[other] { $count } eingeschleuste Befehle
    }
report-alert = Eingeschleuster Befehl: { $source }
report-handled = Gefunden von { $by }; { $action }
