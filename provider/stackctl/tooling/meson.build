tooling_sources = files('provider.c', 'registry.c', 'tooling.c')
tooling_command_deps = [tooling_dep]
