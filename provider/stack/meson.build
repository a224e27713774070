executable('terraform-provider-stack',
  files('action.c', 'arguments.c', 'bridge.c', 'client.c', 'config.c', 'gate.c', 'main.c',
        'phone_home.c', 'report.c', 'resend.c', 'stamps.c'),
  c_args: strict_args, include_directories: private_include,
  dependencies: [stack_static_dep, plugin_static_dep, program_dep, found['libcrypto']],
  install: true)
