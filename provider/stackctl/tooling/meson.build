tooling_sources = files('provider.c', 'registry.c')
tooling_command_deps = []
