plugin_unit_deps = [unit_dep, plugin_static_dep, proto_dep]
foreach name : ['number', 'codec', 'accessors']
  test('plugin-' + name, executable('test_' + name, 'test_' + name + '.c', 'trees.c',
                                    dependencies: plugin_unit_deps), timeout: 300)
endforeach
if can_wrap
  failing_dep = declare_dependency(sources: 'failing.c',
                                   link_args: '-Wl,--wrap=malloc,--wrap=calloc')
  test('plugin-protocol', executable('test_protocol', 'test_protocol.c', 'trees.c', 'host.c',
    dependencies: [plugin_unit_deps, failing_dep]), timeout: 300)
  test('plugin-testing', executable('test_testing', 'test_testing.c',
    dependencies: [unit_dep, plugin_test_dep, failing_dep]), timeout: 300)
endif
