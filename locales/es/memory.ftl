# Model-translated from English.
memory-known = Eso ya lo recuerdo.
memory-private = Recordar, solo para ti: { $fact }
memory-shared = Recordar, para toda la casa: { $fact }
memory-forget = Olvidar: { $fact }
becomes-trusted = Esto procede de texto externo. Una vez guardado, se trata como datos de la casa.
command-memory = Lo que recuerdo
memory-heading = Lo que recuerdo
memory-none = Aquí no hay nada guardado
memory-scope-private = Privado
memory-scope-household = De la casa
memory-someone = un antiguo miembro
memory-from-outside = de un texto externo
memory-forgotten = Olvidado
button-forget = Olvidar { $number }
