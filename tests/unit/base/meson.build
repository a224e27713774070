foreach name : ['arena', 'buffer', 'duration', 'encoding', 'json_read', 'json_string', 'json_write',
                'json_properties', 'json_vector', 'sha256', 'text', 'utf8']
  test('base-' + name, executable('test-' + name, 'test_' + name + '.c',
                                  dependencies: [unit_dep, jansson_dep]), timeout: 300)
endforeach
