stackctl = executable('stackctl', 'stackctl.c',
  c_args: strict_args, dependencies: [stackctl_dep, program_dep], install: true)
executable('terraform-credentials-stack', 'credentials.c',
  c_args: strict_args, dependencies: [stackctl_core_dep, program_dep], install: true)

# The program writes these from its table of commands. A cross build that cannot run it goes
# without; `stackctl man` and `stackctl completion` print them on the target.
if meson.can_run_host_binaries() and not meson.is_subproject()
  foreach file : [
    ['stackctl.1', ['man'], get_option('mandir') / 'man1'],
    ['stackctl.bash', ['completion', 'bash'], get_option('datadir') / 'bash-completion/completions'],
    ['_stackctl', ['completion', 'zsh'], get_option('datadir') / 'zsh/site-functions'],
    ['stackctl.ps1', ['completion', 'powershell'], get_option('datadir') / 'powershell'],
  ]
    custom_target(output: file[0], command: [stackctl, file[1]], capture: true,
      install: true, install_dir: file[2])
  endforeach
endif
