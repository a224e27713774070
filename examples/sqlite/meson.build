project('terraform-provider-sqlite', 'c', default_options: ['c_std=c11', 'warning_level=2'])

sources = files('database.c', 'document.c', 'provider.c', 'query.c', 'table.c')
sqlite = dependency('sqlite3', version: '>=3.38')

executable('terraform-provider-sqlite', 'main.c', sources,
           dependencies: [dependency('libstack-plugin'), sqlite],
           install: true)

check = dependency('check', required: false, disabler: true)
test('handlers', executable('test-handlers', 'test.c', sources,
                            dependencies: [dependency('libstack-plugin-test'), sqlite, check]))
