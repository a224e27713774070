check_dep = dependency('check', required: get_option('tests').disable_auto_if(
  meson.is_subproject() or standalone))
test_data_arg = '-DTEST_DATA="@0@"'.format(meson.current_source_dir() / 'data')

if check_dep.found()
  test_system = on_windows ? 'win32' : 'posix'
  unit_headers_dep = declare_dependency(compile_args: [test_data_arg, system_args],
    include_directories: include_directories('unit'), dependencies: [check_dep, os_dep])
  # iconv is a library of its own on macOS.
  unit_support = static_library('unit-support', 'unit/main.c', 'unit/support/puppet.c',
    'unit/support/scratch.c', 'unit/support' / test_system + '.c',
    dependencies: [unit_headers_dep, on_windows ? [] : dependency('iconv')])
  # Gives a test its main(), which runs the suite that the test's test_suite() returns.
  unit_dep = declare_dependency(link_whole: unit_support, dependencies: unit_headers_dep)
  # Some tests stand in for functions through --wrap, which Apple's linker lacks.
  can_wrap = not on_macos
  subdir('unit/base')
  subdir('unit/os')
  subdir('unit/stack')
  if with_sdk
    subdir('unit/plugin')
    subdir('unit/rpc')
    subdir('unit/providers')
  endif
  if with_stackctl
    subdir('unit/stackctl')
  endif
endif

if get_option('fuzz')
  fuzz_dep = declare_dependency(compile_args: system_args, link_args: '-fsanitize=fuzzer',
                                dependencies: base_dep)
  subdir('fuzz/stack')
  if with_sdk
    subdir('fuzz/plugin')
    subdir('fuzz/rpc')
    subdir('fuzz/script')
  endif
  subdir('fuzz/stackctl')
endif
