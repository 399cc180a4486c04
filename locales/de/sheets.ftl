# Model-translated from English.
grant-sheet-add = Tabellen ergänzen
grant-sheet-change = Tabellen ändern
grant-sheet-remove = aus Tabellen löschen
sheet-at-google = { $sheet } (Google)
sheet-create = Die Tabelle { $sheet } anlegen, mit den Spalten { $columns }
sheet-add-columns = Spalten zu { $sheet } hinzufügen: { $columns }
sheet-rename = Eine Spalte von { $sheet } umbenennen: { $old } → { $new }
sheet-add = Zu { $sheet } hinzufügen: { $row }
sheet-change = In { $sheet } ändern: { $row }
sheet-remove = Aus { $sheet } löschen: { $row }
sheet-bin = Die Tabelle { $sheet } löschen, mit { $rows ->
        [one] ihrer einen Zeile
       *[other] ihren { $rows } Zeilen
    }
sheet-blank = (leer)
sheet-gone = Diese Tabelle gibt es nicht mehr.
sheet-column-gone = Eine ihrer Spalten gibt es nicht mehr.
sheet-name-taken = Inzwischen heißt eine andere Tabelle so.
sheet-too-wide = Eine Tabelle kann höchstens { $most } Spalten haben.
sheet-chart = Ein Diagramm von { $sheet } senden
sheet-export = { $sheet } als { $format } senden
sheet-rows = Zeilen
sheet-total = Summe: { $total }
sheet-others = { $count } weitere
sheet-earlier = { $count } frühere
sheet-unread = Ausgelassene Zellen, die keine Zahlen sind: { $count }
sheet-stale = Das kann veraltet sein, da Google nicht gelesen wurde: { $why }
sheet-import = { $rows ->
        [one] Eine Zeile
       *[other] { $rows } Zeilen
    } als Tabelle { $sheet } importieren, mit den Spalten { $columns }
sheet-before-import = Eine Frage vor dem Import
sheet-which = In Zeile { $row } steht { $cell }, was sich auf zwei Arten lesen lässt. Was stimmt? Der Rest wird ebenso gelesen.
sheet-answered = Danke. Der Import steht auf einer Karte.
sheet-empty-file = sie hat keine Zellen
sheet-ragged = Zeile { $row } hat mehr Zellen als die Kopfzeile; setze Zellen mit dem Trennzeichen in Anführungszeichen
sheet-long-cell = eine Zelle in Zeile { $row } ist länger als 32.767 Zeichen
sheet-no-header = Es gibt keine Kopfzeile, daher sind die Spalten nummeriert.
sheet-left-row = Zeile { $row } ausgelassen: { $text }
sheet-left-tab = Das Blatt { $tab } wurde ausgelassen, da es keine Tabelle enthält.
sheet-kept-total = Zeile { $row } heißt Summe, geht aber nicht auf und bleibt daher. Summen zählen sie mit.
sheet-kept-text = { $column }: Zellen, die Text bleiben und in Summen fehlen: { $count }
sheet-read-as = { $column }: { $old } wird als { $new } gelesen
sheet-not-saved = Google hat das nicht bestätigt
sheet-refused = Es wurde nicht gespeichert: { $why }
sheet-unconfirmed = Googles Antwort ging verloren, und die Tabelle zeigt die Änderung nicht. Sie wurde nicht erneut gesendet. Sieh in der Tabelle nach und frag bei Bedarf noch einmal.
