# The part that needs no SDK, which the unit tests and the fuzzer link too.
script_core_dep = declare_dependency(include_directories: '.', dependencies: base_dep,
  link_with: static_library('script-core', files('output.c', 'spelling.c'), c_args: strict_args,
    dependencies: base_dep))

executable('terraform-provider-script',
  files('arguments.c', 'command.c', 'environment.c', 'main.c', 'resource.c', 'result.c',
        'secrets.c'),
  c_args: strict_args, dependencies: [script_core_dep, plugin_static_dep, program_dep],
  install: true)
