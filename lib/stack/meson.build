# 7.87 is the first to keep a parsed CA bundle and to give up on a stuck name lookup.
curl_dep = dependency('libcurl', version: '>=7.87.0', static: standalone)
stack_deps = [curl_dep, jansson_dep, threads_dep]

stack_sources = files(
  'auth.c', 'call.c', 'client.c', 'config_parse.c', 'environment.c', 'excerpt.c', 'fault.c',
  'fields.c', 'flatten.c', 'http.c', 'monitor.c', 'oidc.c', 'path.c', 'payload.c', 'pool.c',
  'proxy.c', 'request.c', 'routes.c', 'sensitive.c', 'text.c', 'timestamp.c', 'token.c',
  'transfer.c', 'transfer_error.c', 'trust.c', 'url.c', 'value.c',
)

stack_static = static_library('stack', stack_sources, objects: base_objects,
  include_directories: [public_include, private_include], c_args: strict_args,
  dependencies: stack_deps, pic: true, gnu_symbol_visibility: 'hidden', install: not standalone)
stack_static_dep = declare_dependency(link_with: stack_static, dependencies: stack_deps,
  include_directories: public_include)

libstack_dep = stack_static_dep
if not standalone
  # nodelete: a name lookup that was given up on may still be running in libcurl's code.
  stack_shared = shared_library('stack',
    objects: [stack_static.extract_all_objects(recursive: false), base_objects],
    dependencies: stack_deps, version: meson.project_version(), soversion: '0',
    link_args: ['-Wl,--version-script=' + meson.current_source_dir() / 'libstack.map',
                '-Wl,-z,nodelete'],
    link_depends: 'libstack.map', install: true)
  if get_option('default_library') != 'static'
    libstack_dep = declare_dependency(link_with: stack_shared, include_directories: public_include)
  endif
  install_headers('../../include/stack/stack.h', subdir: 'stack')
endif
meson.override_dependency('libstack', libstack_dep)
