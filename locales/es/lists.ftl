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
command-list = Ver la lista de la compra, u otra
command-lists = Elegir entre todas las listas
command-add = Añadir a una lista: leche, huevos
list-shopping = Compra
list-heading = { $list }: { $open } por tachar
list-empty = La lista está vacía. Añade algo con /add leche, huevos
list-which = ¿Qué lista?
list-add-how = Di qué añadir: /add leche, huevos
    Para otra lista: /add ferretería: clavos, cola
list-too-many = No se añadió nada: el límite es de { $most } elementos a la vez.
list-ticked = Tachado: { $item }
list-unticked = De nuevo pendiente: { $item }
list-clear = Quitar tachados ({ $count })
list-cleared = Quitados
board-page = Página { $page } de { $pages }
board-back = ‹ Anterior
board-next = Siguiente ›
