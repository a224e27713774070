foreach name : ['child', 'file', 'wait']
  test('os-' + name, executable('test-' + name, 'test_' + name + '.c', dependencies: unit_dep),
       timeout: 300)
endforeach
