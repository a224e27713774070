executable('terraform-credentials-stack', 'main.c',
  c_args: strict_args, dependencies: [tool_core_dep, program_dep], install: true)
