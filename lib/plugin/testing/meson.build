# It reaches into the SDK, whose shared library exports nothing private, so it holds a copy of all.
plugin_test_static = static_library('stack-plugin-test',
  files('calls.c', 'change.c', 'checks.c', 'config.c', 'messages.c', 'state.c', 'steps.c',
        'transfer.c'),
  objects: plugin_static.extract_all_objects(recursive: true),
  include_directories: [public_include, private_include], dependencies: plugin_link_deps,
  c_args: strict_args, pic: true, gnu_symbol_visibility: 'hidden', install: not standalone)
plugin_test_dep = declare_dependency(link_with: plugin_test_static,
  include_directories: public_include, dependencies: plugin_link_deps)
if not standalone
  install_headers('../../../include/stack/plugin_test.h', subdir: 'stack')
  meson.override_dependency('libstack-plugin-test', plugin_test_dep)
endif
