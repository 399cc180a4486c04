# Model-translated from English.
grant-calendar-add = añadir eventos
grant-calendar-change = cambiar eventos
grant-calendar-remove = quitar eventos
calendar-gone = Ese calendario ya no está conectado.
calendar-read-only = El calendario { $calendar } no se puede cambiar desde aquí.
calendar-no-email = Para invitar desde { $calendar }, pon su `email` en butler.toml.
calendar-stale = ⚠️ { $calendar } puede estar desactualizado. Última lectura: { $since }.
calendar-unread = ⚠️ { $calendar } aún no se ha leído, así que faltan sus eventos.
event-add = Añadir evento: { $event }
event-change = Cambiar evento: { $event }
event-remove = Quitar evento: { $event }
event-undo = Deshacer «{ $change }»
event-was = Antes: { $line }
event-only-this = Solo este. El resto de la serie se mantiene.
event-and-following = Este y todos los siguientes.
event-whole-series = Toda la serie.
event-private = Ocupado (privado)
event-untitled = (sin título)
event-all-day = todo el día
event-from = desde { $time }
event-until = hasta { $time }
event-waiting = ⏳ pendiente de llegar a { $calendar }
event-repeats = Se repite { $rule }
event-place = Lugar: { $place }
event-notes = Notas: { $notes }
event-for = Para: { $who }
event-guests = Invitados: { $guests }
event-guests-told = ✉️ El servidor del calendario avisa a los invitados, y eso no se puede deshacer.
event-guests-not-told = El calendario integrado no envía correos, así que avisa tú a los invitados.
event-calendar = Calendario: { $calendar }
event-elsewhere = En { $zone }: { $time }
event-alarm-after = Aviso: { $count } minutos después del inicio
event-cut-off = ⚠️ { $event } se repite demasiado y se ha recortado.
event-clash = ⚠️ Coincide con { $event }
event-clashes = ⚠️ { $first } coincide con { $second }
event-twin = ⚠️ Posible duplicado. Ya está en el calendario: { $event }
event-now = Ahora es: { $event }
calendar-skipped = Algunos eventos de { $calendar } no se pueden leer y se omiten
calendar-waiting = ⏳ Esperando a { $calendar }
calendar-kept = No se puede contactar con su servidor. Esto queda guardado y se enviará en cuanto se pueda:
calendar-not-waiting = Ya no está pendiente
calendar-not-saved = No se guardó en el servidor del calendario
calendar-lost-race = Otra persona lo cambió antes, y su versión se mantiene.
calendar-refused = El servidor lo rechazó: { $why }.
calendar-kept-here = El evento se guarda en el calendario integrado.
import-too-many = En el chat, el límite es de { $most } eventos y 2 MB. Para más, ejecuta `butler calendar import FILE`.
import-unreadable = No se importó nada: { $why }.
import-nothing = Ese archivo no tiene eventos nuevos.
import-events = Importar eventos: { $count }
import-added-dates = También el: { $dates }
import-dropped-dates = No el: { $dates }
import-exception = Excepción: { $event }
import-known = Ya en el calendario, sin cambios: { $count }
import-tasks = Tareas del archivo, que no se importan: { $count }
import-has-guests = ⚠️ { $event } queda igual, porque cambiarlo avisaría a sus invitados.
command-today = Qué hay hoy
command-week = Los próximos siete días
day-empty = Nada previsto
week-how = Prueba /week, /week next, /week 2027-03-01 o /week imagen.
button-picture = Como imagen
event-alarm-minutes = { $count ->
    [1] Aviso: 1 minuto antes
   *[other] Aviso: { $count } minutos antes
}
event-alarm-hours = { $count ->
    [1] Aviso: 1 hora antes
   *[other] Aviso: { $count } horas antes
}
event-alarm-days = { $count ->
    [1] Aviso: 1 día antes
   *[other] Aviso: { $count } días antes
}
