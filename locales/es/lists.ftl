# Model-translated from English.
grant-list-add = añadir a listas
grant-list-change = cambiar elementos de listas
grant-list-remove = quitar de listas
list-add = Añadir a { $list }: { $item }
list-remove = Quitar de { $list }: { $item }
list-rename = Cambiar en { $list }: { $item } → { $new }
list-tick = Tachar en { $list }: { $item }
list-untick = Volver a poner en { $list }: { $item }
list-has-it = Ya está en la lista.
