tool_sources += files('pairs.c', 'shell.c', 'spellings.c', 'tfvars.c', 'variables.c')
