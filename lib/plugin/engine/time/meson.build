plugin_sources += files('deadline.c', 'wait.c')
