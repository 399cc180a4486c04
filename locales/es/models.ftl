# Model-translated from English.
command-model = Qué modelo responde aquí
model-here = Aquí responde: { $model }
model-usual = mi modelo habitual
model-only-one = No hay otro configurado. Un propietario puede añadir más en los ajustes.
model-choose = Pulsa otro para cambiar este chat.
command-usage = Tokens usados
usage-today = Tokens de hoy
usage-month = Los últimos 30 días
usage-none = Ninguno.
usage-line = { $model }: { $input } de entrada ({ $cached } en caché), { $output } de salida. Llamadas: { $calls }
usage-cap = El límite diario es de { $tokens } tokens.
usage-spent = Se ha alcanzado el límite diario de tokens, así que el modelo descansa hasta medianoche. Los recordatorios, los comandos y los botones siguen funcionando.
model-no-tools = Este modelo, o su servidor tal como está, no puede usar herramientas. Elige uno que pueda.
