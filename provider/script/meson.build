# The part that needs no SDK, which the unit tests and the fuzzer link too.
script_utf8proc_dep = dependency('libutf8proc', static: standalone)
script_core_dep = declare_dependency(include_directories: '.', dependencies: script_utf8proc_dep,
  link_with: static_library('script-core', files('duration.c', 'launch.c', 'output.c', 'process.c'),
    c_args: strict_args, dependencies: script_utf8proc_dep))

executable('terraform-provider-script',
  files('arguments.c', 'command.c', 'environment.c', 'main.c', 'resource.c'),
  c_args: strict_args, dependencies: [script_core_dep, plugin_static_dep, program_dep],
  install: true)
