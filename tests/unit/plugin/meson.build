plugin_unit_deps = [unit_dep, plugin_static_dep, proto_dep]
foreach name : ['number', 'codec', 'accessors']
  test('plugin-' + name, executable('test_' + name, 'test_' + name + '.c', 'trees.c',
                                    dependencies: plugin_unit_deps), timeout: 300)
endforeach
if can_wrap
  test('plugin-protocol', executable('test_protocol', 'test_protocol.c', 'trees.c', 'host.c',
    dependencies: plugin_unit_deps, link_args: '-Wl,--wrap=malloc,--wrap=calloc'), timeout: 300)
endif
