# Model-translated from English.
command-jobs = Daueraufträge ansehen und beenden
job-add = Dauerauftrag: { $task }
job-question = Jedes Mal das Web fragen: { $question }
job-limits = Ohne Karte ändert er nichts. /jobs beendet ihn.
job-heading = Daueraufträge
job-none = Keine Daueraufträge. Schreib zum Beispiel „Schau jeden Freitag nach, was am Wochenende für Kinder los ist“.
job-stop = { $number } beenden: { $task }
job-failed = ⚠️ Ein Dauerauftrag ist fehlgeschlagen: { $task }
    Wiederholt er sich, versuche ich es beim nächsten Termin erneut und melde weitere Fehler erst, nachdem er wieder geklappt hat.
