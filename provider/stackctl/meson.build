stackctl = executable('stackctl', files(
    'main.c',
    'cli/cli.c', 'cli/help.c', 'cli/output.c', 'cli/stop.c', 'cli/table.c', 'cli/walk.c',
    'commands/changes.c', 'commands/check.c', 'commands/completion.c', 'commands/config.c',
    'commands/diff.c', 'commands/man.c', 'commands/phone_home.c', 'commands/provider.c',
    'commands/registry.c', 'commands/remote.c', 'commands/reports.c', 'commands/serve.c',
    'commands/completion/bash.c', 'commands/completion/powershell.c', 'commands/completion/zsh.c',
  ), c_args: strict_args, dependencies: [tool_dep, program_dep], install: true)

# The program writes these from its table of commands. A cross build that cannot run it goes
# without; `stackctl man` and `stackctl completion` print them on the target.
if meson.can_run_host_binaries()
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
