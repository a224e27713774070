project('terraform-provider-notes', 'c', default_options: ['c_std=c11', 'warning_level=2'])

executable('terraform-provider-notes', 'notes.c', dependencies: dependency('libstack-plugin'),
           install: true)
