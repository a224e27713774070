if can_wrap
  test('rpc-channel', executable('test-rpc-channel', 'test_channel.c', 'peer.c',
    dependencies: [unit_dep, plugin_static_dep, rpc_deps],
    link_args: ['-Wl,--wrap=malloc', '-Wl,--wrap=calloc']), suite: 'rpc', timeout: 300)
  test('rpc-stream', executable('test-rpc-stream', 'test_stream.c', 'peer.c',
    dependencies: [unit_dep, plugin_static_dep, rpc_deps],
    link_args: '-Wl,--wrap=calloc'), suite: 'rpc', timeout: 300)
  test('rpc-workers', executable('test-rpc-workers', 'test_workers.c',
    dependencies: [unit_dep, plugin_static_dep, rpc_deps],
    link_args: '-Wl,--wrap=stack__thread_start'), suite: 'rpc', timeout: 300)
endif
