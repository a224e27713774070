# 7.87 is the first to keep a parsed CA bundle and to give up on a stuck name lookup.
curl_dep = dependency('libcurl', version: '>=7.87.0', static: standalone)
zlib_dep = dependency('zlib', static: standalone)
stack_deps = [curl_dep, jansson_dep, zlib_dep, system_dep]

stack_sources = files(
  'call.c', 'client.c', 'environment.c', 'excerpt.c', 'fault.c', 'headers.c', 'refusal.c',
  'request.c', 'routes.c', 'setting.c',
  'report/inputs.c', 'report/payload.c', 'report/report.c', 'report/send.c', 'report/stale.c',
  'report/stamp.c',
  'auth/auth.c', 'auth/oidc.c', 'auth/timestamp.c', 'auth/token.c',
  'config/fields.c', 'config/flatten.c', 'config/parse.c', 'config/path.c', 'config/sensitive.c',
  'config/redact.c', 'config/redactor.c', 'config/url_credentials.c',
  'config/unknown.c', 'config/value.c',
  'net/answer_body.c', 'net/answer_headers.c', 'net/gzip.c', 'net/http.c', 'net/pool.c',
  'net/proxy.c', 'net/proxy_auth.c', 'net/transfer.c', 'net/transfer_error.c', 'net/trust.c',
  'net/url.c',
)

stack_static = static_library('stack', stack_sources, objects: shared_objects,
  include_directories: [public_include, private_include], c_args: strict_args,
  dependencies: stack_deps, pic: true, gnu_symbol_visibility: 'hidden', install: not standalone)
stack_static_dep = declare_dependency(link_with: stack_static, dependencies: stack_deps,
  include_directories: public_include)

libstack_dep = stack_static_dep
if not standalone
  stack_exports = custom_target(input: 'libstack.map', output: 'libstack.def', command: list_exports)
  # Pinned: a name lookup that was given up on may still be running in libcurl's code.
  stack_shared = shared_library('stack',
    objects: [stack_static.extract_all_objects(recursive: false), shared_objects],
    dependencies: [stack_deps, pin_dep], version: meson.project_version(), soversion: '0',
    c_args: strict_args, link_args: exports_flag + stack_exports.full_path(),
    link_depends: stack_exports, install: true)
  if get_option('default_library') != 'static'
    libstack_dep = declare_dependency(link_with: stack_shared, include_directories: public_include)
  endif
  install_headers('../../include/stack/stack.h', subdir: 'stack')
endif
meson.override_dependency('libstack', libstack_dep)
