plugin_sources += files('environment.c', 'findings.c', 'relations.c', 'validate.c')
