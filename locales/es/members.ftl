# Model-translated from English.
role-owner = propietario
role-adult = adulto
role-child = menor
in-private-only = Hazlo en tu chat privado conmigo, donde nadie más lo lee.
command-invite = Invitar a alguien a la casa
invite-who = ¿Para quién es la invitación?
invite-heading = Invitación: { $role }
invite-how = Envíale este enlace. Sirve una sola vez, durante 24 horas.
invite-not-yet = Aún no he conectado con Telegram, así que no puedo crear un enlace.
command-members = Quién forma parte de la casa
members-heading = La casa
members-group = el grupo { $title }
members-how = /invite añade a una persona. Para un grupo, añádeme y envía allí /admit.
member-details = Rol: { $role }. Id de Telegram: { $id }.
member-really-remove = ¿Quitar a { $name } de la casa?
member-last-owner = La casa necesita un propietario. Nombra antes a otra persona.
button-make = Hacer { $role }
button-remove = Quitar
button-remove-group = Quitar { $title }
button-back = Volver
button-research-off = Desactivar las búsquedas
button-research-on = Activar las búsquedas
command-me = Tu nombre, idioma y zona horaria
me-zone = Zona horaria: { $zone }
me-zone-home = Zona horaria: la de la casa
me-how = Para cambiarlos, envía por ejemplo:
    /me name Anita
    /me zone Europe/Paris
    /me zone home
me-no-such-zone = No conozco esa zona. Usa un nombre como Europe/Paris o America/New_York.
group-not-admitted = Aún no atiendo a este grupo. Un propietario puede enviar /admit aquí.
group-admitted = Este grupo queda admitido
group-how = Respondo a los miembros de la casa que me mencionan o me responden. Todos aquí leen lo que digo, y no aparece nada privado.
group-privacy-mode = El modo de privacidad de Telegram está activado, así que puede que una mención no me llegue. Responde a un mensaje mío o empieza con { $ask }. Para cambiarlo, envía /setprivacy a @BotFather, elige Disable, quítame del grupo y vuelve a añadirme.
member-joined = { $name } se ha unido a la casa
