# Model-translated from English.
grant-sheet-add = añadir a las hojas
grant-sheet-change = cambiar las hojas
grant-sheet-remove = borrar de las hojas
sheet-at-google = { $sheet } (Google)
sheet-create = Crear la hoja { $sheet }, con las columnas { $columns }
sheet-add-columns = Añadir columnas a { $sheet }: { $columns }
sheet-rename = Renombrar una columna de { $sheet }: { $old } → { $new }
sheet-add = Añadir a { $sheet }: { $row }
sheet-change = Cambiar en { $sheet }: { $row }
sheet-remove = Borrar de { $sheet }: { $row }
sheet-bin = Borrar la hoja { $sheet }, con { $rows ->
        [one] su única fila
       *[other] sus { $rows } filas
    }
sheet-blank = (vacío)
sheet-gone = Esa hoja ya no existe.
sheet-column-gone = Una de sus columnas ya no existe.
sheet-name-taken = Ahora otra hoja tiene ese nombre.
sheet-too-wide = Una hoja puede tener como máximo { $most } columnas.
sheet-chart = Enviar un gráfico de { $sheet }
sheet-export = Enviar { $sheet } como { $format }
sheet-rows = Filas
sheet-total = Total: { $total }
sheet-others = { $count } más
sheet-earlier = { $count } anteriores
sheet-unread = Celdas omitidas por no ser números: { $count }
sheet-stale = Puede estar desactualizado, porque no se pudo leer Google: { $why }
sheet-import = Importar { $rows ->
        [one] una fila
       *[other] { $rows } filas
    } como la hoja { $sheet }, con las columnas { $columns }
sheet-before-import = Una pregunta antes de importar
sheet-which = La fila { $row } tiene { $cell }, que se puede leer de dos maneras. ¿Cuál es la correcta? El resto se leerá igual.
sheet-answered = Gracias. La importación está en una tarjeta.
sheet-empty-file = no tiene celdas
sheet-ragged = la fila { $row } tiene más celdas que la cabecera; pon entre comillas las celdas que contengan el separador
sheet-long-cell = una celda de la fila { $row } tiene más de 32.767 caracteres
sheet-no-header = No tiene cabecera, así que las columnas van numeradas.
sheet-left-row = Se omitió la fila { $row }: { $text }
sheet-left-tab = Se omitió la pestaña { $tab }, que no contiene una tabla.
sheet-kept-total = La fila { $row } se llama total pero no cuadra, así que se conserva. Las sumas la contarán.
sheet-kept-text = { $column }: celdas que quedan como texto y no se suman: { $count }
sheet-read-as = { $column }: { $old } se lee como { $new }
sheet-not-saved = Google no ha confirmado esto
sheet-refused = No se guardó: { $why }
sheet-unconfirmed = La respuesta de Google se perdió y la hoja no muestra el cambio. No se envió de nuevo; mira la hoja y vuelve a pedirlo si hace falta.
