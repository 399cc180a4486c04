memory-known = That is remembered already.
memory-private = Remember, for you only: { $fact }
memory-shared = Remember, for the household: { $fact }
memory-forget = Forget: { $fact }
becomes-trusted = This comes from outside text. Once kept, it is trusted as household data.
