plugin_test_static = static_library('stack-plugin-test', files(
  'calls.c', 'change.c', 'checks.c', 'config.c', 'ignored.c', 'messages.c', 'state.c', 'steps.c',
  'transfer.c',
), include_directories: private_include, dependencies: plugin_static_dep, c_args: strict_args,
  pic: true, gnu_symbol_visibility: 'hidden', install: not standalone)
plugin_test_dep = declare_dependency(link_with: plugin_test_static, dependencies: plugin_static_dep)

if not standalone
  install_headers('../../../include/stack/plugin_test.h', subdir: 'stack')
  meson.override_dependency('libstack-plugin-test', plugin_test_dep)
endif
