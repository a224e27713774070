subdir('tooling')

stackctl_include = include_directories('.')
stackctl = executable('stackctl',
  files('cli.c', 'help.c', 'io.c', 'main.c', 'reports.c', 'serve.c', 'table.c'), tooling_sources,
  c_args: strict_args,
  dependencies: [controlplane_dep, program_dep, tooling_command_deps],
  install: true)
