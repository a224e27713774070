# An archive of its own, so that other providers link no libcurl.
rest_sources = files(
  'client.c', 'credentials.c', 'driver.c', 'errors.c', 'headers.c', 'path.c', 'reply.c', 'send.c',
  'settings.c',
)
subdir('declared')
plugin_rest_static = static_library('stack-plugin-rest', rest_sources,
  objects: net_lib.extract_all_objects(recursive: false), include_directories: private_include,
  dependencies: [plugin_static_dep, curl_dep, zlib_dep], c_args: strict_args, pic: true,
  gnu_symbol_visibility: 'hidden', install: not standalone)
plugin_rest_dep = declare_dependency(link_with: plugin_rest_static,
  dependencies: [plugin_static_dep, curl_dep, zlib_dep])

if not standalone
  install_headers('../../../include/stack/rest.h', subdir: 'stack')
  meson.override_dependency('libstack-plugin-rest', plugin_rest_dep)
endif
