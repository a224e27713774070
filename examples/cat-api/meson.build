project('terraform-provider-cats', 'c', default_options: ['c_std=c11', 'warning_level=2'])

executable('terraform-provider-cats', 'api.c', 'cat.c', 'list.c', 'main.c',
           dependencies: [dependency('libstack-plugin'), dependency('libcurl')], install: true)
