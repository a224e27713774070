plugin_sources += files('validate.c')
