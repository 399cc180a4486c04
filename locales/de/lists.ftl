# Model-translated from English.
grant-list-add = auf Listen setzen
grant-list-change = Listeneinträge ändern
grant-list-remove = von Listen streichen
list-add = Auf { $list } setzen: { $item }
list-remove = Von { $list } streichen: { $item }
list-rename = Auf { $list } ändern: { $item } → { $new }
list-tick = Auf { $list } abhaken: { $item }
list-untick = Wieder auf { $list } setzen: { $item }
list-has-it = Das steht schon auf der Liste.
command-list = Einkaufsliste zeigen, oder eine andere
command-lists = Aus allen Listen wählen
command-add = Auf eine Liste setzen: Milch, Eier
list-shopping = Einkauf
list-heading = { $list }: noch { $open }
list-empty = Die Liste ist leer. Fülle sie mit /add Milch, Eier
list-which = Welche Liste?
list-add-how = Schreib dazu, was fehlt: /add Milch, Eier
    Für eine andere Liste: /add Baumarkt: Nägel, Leim
list-too-many = Nichts hinzugefügt: höchstens { $most } Einträge auf einmal.
list-ticked = Abgehakt: { $item }
list-unticked = Wieder offen: { $item }
list-clear = Abgehakte löschen ({ $count })
list-cleared = Gelöscht
board-page = Seite { $page } von { $pages }
board-back = ‹ Zurück
board-next = Weiter ›
