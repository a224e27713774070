tool_sources += files('configs.c', 'credentials.c', 'files.c', 'names.c', 'terraform.c')
