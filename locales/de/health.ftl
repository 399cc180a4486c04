command-status = Was funktioniert und was nicht
part-model = Modell { $name }
part-search = Websuche
part-worker = Web-Leser
part-calendar = Kalender { $name }
part-sheet = Tabelle { $name }
part-mcp = MCP-Server { $name }
part-disk = Speicherplatz
part-backup = Nächtliche Sicherung
span-moment = weniger als einer Minute
span-minutes = { $count ->
    [one] einer Minute
    *[other] { $count } Minuten
    }
span-hours = { $count } Stunden
span-days = { $count } Tagen
health-broken = Störung: { $part }
health-what-next = Ich melde mich, sobald es wieder geht. Mehr zeigt „butler doctor“ dort, wo ich installiert bin.
health-recovered = { $part } funktioniert wieder
health-lasted = Die Störung war nach { $time } vorbei.
health-disk-low = Nur noch { $free } MB sind frei. Lösche etwas auf diesem Laufwerk, bis es mindestens { $needed } MB sind.
health-no-worker = Das Programm research-worker fehlt, deshalb kann ich weder das Web noch Dokumente lesen. Installiere es neben dem Programm butler.
status-heading = { $failing ->
    [0] Keine Störung bekannt
    [one] Eine Störung
    *[other] { $failing } Störungen
    }
status-worked = funktionierte vor { $time }
status-untried = seit meinem Start nicht benutzt
status-failing = gestört seit { $time }
status-missing = fehlt
status-free = { $free } MB frei
status-footer = Butler { $version }, läuft seit { $time }.
model-too-long = Das Gespräch passt nicht in den Kontext des Modells. /new beginnt ein neues; der Kontext sollte mindestens 8.000 Tokens fassen.
model-no-credit = Das Konto beim Anbieter des Modells hat kein Guthaben oder Kontingent mehr: lade es dort auf.
