proto_sources = custom_target('tfplugin6',
  input: 'tfplugin6.proto',
  output: ['tfplugin6.pb-c.c', 'tfplugin6.pb-c.h'],
  command: [protoc, '--proto_path=@CURRENT_SOURCE_DIR@', '--c_out=@OUTDIR@', '@INPUT@'])
protobuf_dep = found['libprotobuf-c']

# A library of its own, because generated code is not held to the strict warnings.
proto_lib = static_library('stack-proto', proto_sources, dependencies: protobuf_dep, pic: true,
                           gnu_symbol_visibility: 'hidden')
proto_dep = declare_dependency(sources: proto_sources[1], dependencies: protobuf_dep,
                               include_directories: include_directories('.'))
