plugin_sources += files('lifecycle.c', 'plan.c', 'private.c', 'replace.c', 'stored.c')
