# posix/ and win32/ hold the tests of what only that system has.
os_tests = {
  '.': ['child', 'environment', 'file', 'folder', 'socket', 'thread', 'wait'],
  'posix': ['child', 'file', 'thread', 'wait'],
  'win32': ['child', 'file', 'socket'],
}
watch_arg = '-DTEST_WATCHES_FOLDERS=@0@'.format(
  (host_machine.system() == 'linux' and not get_option('plain_posix')).to_int())
foreach folder, prefix : {'.': 'os-', test_system: 'os-' + test_system + '-'}
  foreach name : os_tests[folder]
    test(prefix + name, executable('test-' + prefix + name, folder / 'test_' + name + '.c',
                                   c_args: watch_arg, dependencies: unit_dep),
         suite: 'os', timeout: 300)
  endforeach
endforeach
