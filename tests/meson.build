check_dep = dependency('check', required: get_option('tests').disable_auto_if(
  meson.is_subproject() or standalone))
test_data_arg = '-DTEST_DATA="@0@"'.format(meson.current_source_dir() / 'data')

if check_dep.found()
  # Gives a test its main(), which runs the suite that the test's test_suite() returns.
  unit_dep = declare_dependency(sources: files('unit/main.c'),
    compile_args: [test_data_arg, system_args],
    include_directories: include_directories('unit'), dependencies: [check_dep, os_dep])
  subdir('unit/base')
  subdir('unit/os')
  subdir('unit/stack')
  if with_sdk
    subdir('unit/plugin')
    subdir('unit/rpc')
    subdir('unit/providers')
  endif
  if with_stackctl
    subdir('unit/tool')
  endif
endif

if get_option('fuzz')
  fuzz_dep = declare_dependency(compile_args: system_args, link_args: '-fsanitize=fuzzer',
                                dependencies: base_dep)
  subdir('fuzz/stack')
  subdir('fuzz/plugin')
  subdir('fuzz/rpc')
  subdir('fuzz/script')
  subdir('fuzz/stackctl')
endif
