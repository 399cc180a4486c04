# Model-translated from English.
research-ask = Preguntar a la web: { $question }
research-read = Leer { $link }
research-searching = Buscando…
research-reading = { $pages ->
    [one] Leyendo una página…
    *[other] Leyendo { $pages } páginas…
    }
research-writing = Redactando…
research-done = Consultado
research-nothing = No encontré nada que leer
research-failed = La consulta ha fallado
research-failed-because = ⚠️ La búsqueda ha fallado: { $why }.
research-sources = Fuentes
research-unread = No pude leer { $page }: { $why }
alert-heading = Texto dirigido a un asistente
alert-not-acted-on = No se ha obedecido. Nada de lo que pide puede ejecutarse sin una tarjeta.
alert-in-page = En { $page }:
alert-in-text = En un texto de fuera de la casa:
alert-blocked = { $site } está bloqueado. /blocked lo deshace.
button-block = Bloquear { $site }
button-unblock = Desbloquear { $site }
command-blocked = Sitios que la búsqueda nunca lee
blocked-none = No hay ningún sitio bloqueado
blocked-heading = Sitios bloqueados
