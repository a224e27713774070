executable('terraform-credentials-stack', files('main.c', 'store.c'),
  c_args: strict_args, dependencies: [tooling_files_dep, program_dep], install: true)
