project('terraform-provider-cats', 'c', default_options: ['c_std=c11', 'warning_level=2'])

executable('terraform-provider-cats', 'cats.c', dependencies: dependency('libstack-plugin-rest'),
           install: true)
