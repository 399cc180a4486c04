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
