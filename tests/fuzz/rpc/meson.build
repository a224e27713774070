executable('fuzz-grpc', 'grpc.c', dependencies: [fuzz_dep, plugin_static_dep, rpc_deps])
