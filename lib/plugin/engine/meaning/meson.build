plugin_sources += files('local.c', 'pairing.c', 'respell.c', 'result.c', 'same.c')
