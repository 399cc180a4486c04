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
calendar-skipped = { $count ->
    [1] ⚠️ Un evento de { $calendar } no se puede leer y se omite.
   *[other] ⚠️ { $count } eventos de { $calendar } no se pueden leer y se omiten.
}
