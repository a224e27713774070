subdir('rpc')

plugin_sources = rpc_sources + files('log.c', 'main.c')
foreach room : ['value', 'rules', 'model', 'engine', 'tfplugin6']
  subdir(room)
endforeach
# Only msgpack-c's packer is used, and its headers hold all of that.
msgpack_dep = dependency('msgpack', 'msgpack-c', include_type: 'system').partial_dependency(
  compile_args: true, includes: true)
pcre2_dep = dependency('libpcre2-8', version: '>=10.30', static: standalone)
plugin_deps = rpc_deps + [proto_dep, msgpack_dep, pcre2_dep]
plugin_link_deps = rpc_deps + [protobuf_dep, pcre2_dep]

plugin_static = static_library('stack-plugin', plugin_sources,
  objects: [shared_objects, proto_lib.extract_all_objects(recursive: false)],
  include_directories: [public_include, private_include], dependencies: plugin_deps,
  # An exception from a C++ handler passes through engine/run.c on its way to the guard.
  c_args: strict_args + cc.get_supported_arguments('-fexceptions', '-funwind-tables'),
  pic: true, gnu_symbol_visibility: 'hidden', install: not standalone)
plugin_static_dep = declare_dependency(link_with: plugin_static,
  include_directories: public_include, dependencies: plugin_link_deps)

if not standalone
  plugin_exports = custom_target(input: 'libstack-plugin.map', output: 'libstack-plugin.def',
                                 command: list_exports)
  plugin_shared = shared_library('stack-plugin', link_whole: plugin_static,
    dependencies: plugin_link_deps, link_args: exports_flag + plugin_exports.full_path(),
    link_depends: plugin_exports, version: meson.project_version(), soversion: 0, install: true)
  install_headers('../../include/stack/plugin.h', '../../include/stack/plugin.hpp',
                  subdir: 'stack')
  meson.override_dependency('libstack-plugin',
    declare_dependency(link_with: plugin_shared, include_directories: public_include))
endif
subdir('testing')
