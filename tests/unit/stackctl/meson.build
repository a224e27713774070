foreach name : ['access', 'controlplane', 'lock_file', 'names', 'process', 'tfjson', 'zip']
  test('stackctl-' + name, executable('test-' + name, 'test_' + name + '.c',
                                  dependencies: [unit_dep, stackctl_dep]), timeout: 300)
endforeach
