# Model-translated from English.
memory-known = Eso ya lo recuerdo.
memory-private = Recordar, solo para ti: { $fact }
memory-shared = Recordar, para toda la casa: { $fact }
memory-forget = Olvidar: { $fact }
becomes-trusted = Esto procede de texto externo. Una vez guardado, se trata como datos de la casa.
