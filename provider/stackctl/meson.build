subdir('tooling')

# Readers and writers that do no I/O, which unit tests and fuzzers link too.
stackctl_formats_lib = static_library('stackctl-formats',
  files('formats/config_text.c', 'formats/names.c', 'formats/tf_changes.c', 'formats/tf_json.c',
        'formats/tf_payload.c'),
  c_args: strict_args, dependencies: [base_dep, stack_static_dep])
stackctl_formats_dep = declare_dependency(link_with: stackctl_formats_lib,
  include_directories: include_directories('.'), dependencies: [base_dep, stack_static_dep])

stackctl = executable('stackctl',
  files('changes.c', 'check.c', 'cli.c', 'completion.c', 'config.c', 'help.c', 'io.c', 'main.c',
        'man.c', 'phone_home.c', 'remote.c', 'reports.c', 'serve.c', 'table.c'),
  tooling_sources,
  c_args: strict_args,
  dependencies: [stackctl_formats_dep, controlplane_dep, program_dep, tooling_command_deps],
  install: true)

# The program writes these from its table of commands. A cross build that cannot run it goes
# without; `stackctl man` and `stackctl completion` print them on the target.
if meson.can_run_host_binaries()
  foreach file : [
    ['stackctl.1', ['man'], get_option('mandir') / 'man1'],
    ['stackctl.bash', ['completion', 'bash'], get_option('datadir') / 'bash-completion/completions'],
    ['_stackctl', ['completion', 'zsh'], get_option('datadir') / 'zsh/site-functions'],
  ]
    custom_target(output: file[0], command: [stackctl, file[1]], capture: true,
      install: true, install_dir: file[2])
  endforeach
endif
