foreach name : ['access', 'controlplane', 'diff', 'lock_file', 'names', 'process', 'tfjson']
  test('tool-' + name, executable('test-' + name, 'test_' + name + '.c',
                                  dependencies: [unit_dep, tool_dep]), timeout: 300)
endforeach
