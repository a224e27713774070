project('terraform-provider-sqlite', 'c', default_options: ['c_std=c11', 'warning_level=2'])

executable('terraform-provider-sqlite', 'database.c', 'document.c', 'main.c', 'query.c', 'table.c',
           dependencies: [dependency('libstack-plugin'), dependency('sqlite3', version: '>=3.38')],
           install: true)
