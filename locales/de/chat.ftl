# Model-translated from English.
welcome = Verbunden. Willkommen, { $name }
help-examples = Schreib mir wie einem Menschen:
    • Zahnarzt Dienstag um 3
    • Setz Milch und Eier auf die Einkaufsliste
    • Wann öffnet das Schwimmbad am Sonntag?
help-cards = Eine Änderung wartet auf einer Karte, bis du auf Bestätigen tippst. Nur echte Karten und Belege beginnen mit der Klingel.
command-help = Was ich kann
command-new = Ein neues Gespräch beginnen
command-stop = Abbrechen, was ich gerade tue
stopped = Gestoppt
nothing-running = Es läuft nichts
fresh = Ein neues Gespräch
fresh-kept = Kalender, Listen und Gemerktes bleiben, wie sie waren.
button-retry = Noch einmal
trying-again = Ich versuche es noch einmal
own-fault = Bei mir ist etwas schiefgegangen.
reply-cut = (Die Antwort des Modells wurde abgeschnitten.)
too-many-steps = Das brauchte mehr Schritte, als ich für eine Nachricht zulasse. Frag noch einmal, Stück für Stück.
see-the-file = Das ist zu lang für eine Nachricht, daher steht alles in der mitgeschickten Datei.
model-declined = Das Modell wollte darauf nicht antworten.
model-hopeless = Das Modell hat keine brauchbare Antwort zustande gebracht.
model-unreachable = Ich erreiche das Modell gerade nicht.
model-too-slow = Das Modell hat nicht rechtzeitig geantwortet.
model-garbled = Der Server des Modells hat Unlesbares geschickt: prüfe BUTLER_MODEL_URL.
model-wrong-key = Der Anbieter des Modells hat den Schlüssel abgelehnt: prüfe BUTLER_MODEL_KEY.
model-not-found = Das Modell wurde nicht gefunden: prüfe BUTLER_MODEL und BUTLER_MODEL_URL.
model-over-limit = Das Modell ist gerade über seinem Limit oder Kontingent.
model-unavailable = Das Modell ist gerade nicht verfügbar (Fehler { $code }).
model-bad-request = Der Server des Modells hat die Anfrage abgelehnt (Fehler { $code }); das Protokoll nennt den Grund.
