plugin_sources = files(
  'log.c', 'main.c',
  'value/build.c', 'value/compare.c', 'value/form.c', 'value/getters.c', 'value/json.c',
  'value/misuse.c', 'value/msgpack_read.c', 'value/msgpack_write.c', 'value/nfc.c',
  'value/number.c', 'value/setters.c', 'value/type.c', 'value/type_json.c',
  'value/type_notation.c', 'value/value.c',
  'rules/describe.c', 'rules/pattern.c', 'rules/relation.c', 'rules/rules.c',
  'model/attribute.c', 'model/attribute_check.c', 'model/marks.c', 'model/model.c',
  'model/model_json.c', 'model/timeouts.c',
  'engine/action.c', 'engine/call.c', 'engine/changes.c', 'engine/diagnostics.c',
  'engine/document.c', 'engine/dynamic.c', 'engine/generate.c', 'engine/list.c', 'engine/run.c',
  'engine/secrets.c', 'engine/session.c', 'engine/shape.c', 'engine/start.c', 'engine/stateless.c',
  'engine/resource/identity.c', 'engine/resource/lifecycle.c', 'engine/resource/plan.c',
  'engine/resource/private.c', 'engine/resource/replace.c', 'engine/resource/stored.c',
  'engine/semantic/equal.c', 'engine/semantic/fill.c', 'engine/semantic/imported.c',
  'engine/semantic/keep_prior.c', 'engine/semantic/local.c', 'engine/semantic/pairing.c',
  'engine/semantic/result.c',
  'engine/time/deadline.c', 'engine/time/wait.c',
  'engine/validation/environment.c', 'engine/validation/findings.c',
  'engine/validation/relations.c', 'engine/validation/validate.c',
  'rpc/call.c', 'rpc/certificate.c', 'rpc/channel.c', 'rpc/connection.c', 'rpc/launch.c',
  'rpc/log.c', 'rpc/server.c', 'rpc/tls.c', 'rpc/workers.c',
  'tfplugin6/pack.c', 'tfplugin6/resource_methods.c', 'tfplugin6/schema_methods.c',
  'tfplugin6/service.c', 'tfplugin6/stateless_methods.c', 'tfplugin6/stream_methods.c',
  'tfplugin6/wire.c',
)
rpc_deps = [found['libnghttp2'], found['libssl'], found['libcrypto'], system_dep]
plugin_link_deps = rpc_deps + [found['libprotobuf-c'], found['libpcre2-8'], found['libutf8proc']]
# Only msgpack-c's packer is used, and its headers hold all of that.
msgpack_dep = found['msgpack'].as_system().partial_dependency(compile_args: true, includes: true)

# Static only, since Terraform copies a provider's executable and nothing beside it.
plugin_static = static_library('stack-plugin', plugin_sources,
  objects: [common_objects, os_program_lib.extract_all_objects(recursive: false),
            proto_lib.extract_all_objects(recursive: false)],
  include_directories: [public_include, private_include],
  dependencies: [plugin_link_deps, proto_dep, msgpack_dep],
  # An exception from a C++ handler passes through engine/run.c on its way to the guard.
  c_args: strict_args + cc.get_supported_arguments('-fexceptions', '-funwind-tables'),
  pic: true, gnu_symbol_visibility: 'hidden', install: not standalone)
plugin_static_dep = declare_dependency(link_with: plugin_static,
  include_directories: public_include, dependencies: plugin_link_deps)

if not standalone
  install_headers('../../include/stack/plugin.h', '../../include/stack/plugin.hpp', subdir: 'stack')
  meson.override_dependency('libstack-plugin', plugin_static_dep)
endif

subdir('rest')
subdir('testing')
