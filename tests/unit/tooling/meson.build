foreach name : ['access', 'lock_file', 'names', 'process']
  test('tooling-' + name, executable('test-' + name, 'test_' + name + '.c',
                                     dependencies: [unit_dep, tooling_dep]), timeout: 300)
endforeach
