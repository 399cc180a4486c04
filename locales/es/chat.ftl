# Model-translated from English.
welcome = Conectado. Te doy la bienvenida, { $name }
help-examples = Escríbeme como a una persona:
    • Dentista el martes a las 3
    • Añade leche y huevos a la lista de la compra
    • ¿A qué hora abre la piscina el domingo?
help-cards = Cada cambio espera en una tarjeta hasta que pulses Aprobar. Solo las tarjetas y los recibos auténticos empiezan con el timbre.
command-help = Lo que sé hacer
command-new = Empezar una conversación nueva
command-stop = Parar lo que estoy haciendo
stopped = Parado
nothing-running = No hay nada en marcha
fresh = Una conversación nueva
fresh-kept = El calendario, las listas y los recuerdos siguen como estaban.
button-retry = Reintentar
trying-again = Lo intento de nuevo
own-fault = Algo ha fallado por mi parte.
reply-cut = (La respuesta del modelo se ha cortado.)
too-many-steps = Eso necesitó más pasos de los que permito por mensaje. Pídelo de nuevo, por partes.
see-the-file = Es demasiado largo para un mensaje, así que está completo en el archivo adjunto.
model-declined = El modelo no ha querido responder a eso.
model-hopeless = El modelo no ha logrado una respuesta utilizable.
model-unreachable = Ahora mismo no puedo conectar con el modelo.
model-too-slow = El modelo no ha respondido a tiempo.
model-garbled = El servidor del modelo ha enviado algo ilegible: revisa BUTLER_MODEL_URL.
model-wrong-key = El proveedor del modelo ha rechazado la clave: revisa BUTLER_MODEL_KEY.
model-not-found = No se ha encontrado el modelo: revisa BUTLER_MODEL y BUTLER_MODEL_URL.
model-over-limit = El modelo ha superado por ahora su límite o su cuota.
model-unavailable = El modelo no está disponible ahora mismo (error { $code }).
model-bad-request = El servidor del modelo ha rechazado la petición (error { $code }); el registro dice por qué.
