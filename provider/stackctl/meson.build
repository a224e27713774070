subdir('tooling')

stackctl_include = include_directories('.')
stackctl = executable('stackctl',
  files('cli.c', 'help.c', 'main.c'), tooling_sources,
  c_args: strict_args,
  dependencies: [base_dep, program_dep, tooling_command_deps],
  install: true)
