plugin_sources += files('describe.c', 'pattern.c', 'relation.c', 'rules.c')
