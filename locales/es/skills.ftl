# Model-translated from English.
command-skills = Lo que me habéis enseñado a hacer
skills-heading = Habilidades
skills-none = No hay habilidades
skills-how = Pídeme que guarde una forma de hacer algo, o pon un archivo en la carpeta skills.
skill-active = { $name } está activa
skill-inactive = { $name } está inactiva hasta que un propietario apruebe su texto
skill-review = ¿Apruebas la habilidad { $name }?
skill-trusted = Una vez aprobado, este texto exacto se trata como datos de la casa. Cualquier cambio lo anula.
skill-write = Guardar la habilidad { $name } y confiar en este texto a partir de ahora:
skill-overwrite = Sobrescribir la habilidad { $name } y confiar en este texto a partir de ahora:
skill-bad-name = El nombre lleva hasta 64 minúsculas, cifras y guiones.
skill-too-long = El archivo supera el límite de 8 KB.
skill-unreadable = El archivo no se puede leer como texto UTF-8.
skill-no-description = El archivo debe empezar con YAML válido entre dos líneas ---, con una description.
button-skill-off = Desactivar { $name }
