subdir('rpc')

plugin_sources = rpc_sources + files(
  'log.c', 'main.c',
  'value/build.c', 'value/compare.c', 'value/fault.c', 'value/getters.c', 'value/json.c',
  'value/msgpack_read.c', 'value/msgpack_write.c', 'value/nfc.c', 'value/number.c',
  'value/setters.c', 'value/type.c', 'value/type_json.c', 'value/type_notation.c',
  'value/value.c',
  'model/attribute.c', 'model/attribute_check.c', 'model/layout.c', 'model/model.c',
  'model/model_json.c',
  'engine/call.c', 'engine/diagnostics.c', 'engine/dynamic.c', 'engine/plan.c', 'engine/private.c',
  'engine/replace.c', 'engine/resource.c', 'engine/session.c', 'engine/shape.c',
  'engine/stateless.c', 'engine/stored.c', 'engine/validate.c',
  'tfplugin6/resource_methods.c', 'tfplugin6/schema_methods.c', 'tfplugin6/service.c',
  'tfplugin6/stateless_methods.c', 'tfplugin6/wire.c',
)
# Only msgpack-c's packer is used, and its headers hold all of that.
msgpack_dep = dependency('msgpack', 'msgpack-c', include_type: 'system').partial_dependency(
  compile_args: true, includes: true)
plugin_deps = rpc_deps + [proto_dep, msgpack_dep]

plugin_static = static_library('stack-plugin', plugin_sources,
  objects: [shared_objects, proto_lib.extract_all_objects(recursive: false)],
  include_directories: [public_include, private_include], dependencies: plugin_deps,
  c_args: strict_args, pic: true, gnu_symbol_visibility: 'hidden', install: not standalone)
plugin_static_dep = declare_dependency(link_with: plugin_static,
  include_directories: public_include, dependencies: rpc_deps + [protobuf_dep])

if not standalone
  plugin_exports = custom_target(input: 'libstack-plugin.map', output: 'libstack-plugin.def',
                                 command: list_exports)
  plugin_shared = shared_library('stack-plugin', link_whole: plugin_static,
    dependencies: rpc_deps + [protobuf_dep], link_args: exports_flag + plugin_exports.full_path(),
    link_depends: plugin_exports, version: meson.project_version(), soversion: 0, install: true)
  install_headers('../../include/stack/plugin.h', subdir: 'stack')
  meson.override_dependency('libstack-plugin',
    declare_dependency(link_with: plugin_shared, include_directories: public_include))
endif
