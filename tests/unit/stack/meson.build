stack_test_deps = [unit_dep, stack_static_dep]
stack_fixture = static_library('stack-fixture', 'fixture.c', 'job.c', 'resolver.c', 'server.c',
  dependencies: [unit_headers_dep, curl_dep],
  include_directories: public_include)

stack_tests = ['auth', 'config', 'faults', 'properties', 'reports', 'routes', 'settings', 'threads',
               'embedding', 'stale', 'unknown']
stack_tests += ['body', 'clear_text', 'deadline', 'excerpt', 'glob', 'outputs', 'review', 'stamp']
foreach name : stack_tests + (on_windows ? [] : ['posix'])
  test('stack-' + name, executable('test-' + name, 'test_' + name + '.c', link_whole: stack_fixture,
                                   dependencies: stack_test_deps),
       suite: 'stack', timeout: 300)
endforeach

wrap_args = []
foreach symbol : ['malloc', 'calloc', 'free', 'stack__arena_alloc', 'stack__arena_array',
                  'stack__arena_text', 'stack__arena_copy', 'stack__arena_format',
                  'stack__arena_grow', 'stack__arena_unzeroed', 'stack__env_get']
  wrap_args += '-Wl,--wrap=' + symbol
endforeach
if can_wrap
  test('stack-memory', executable('test-memory', 'test_memory.c', 'heap.c',
    on_windows ? 'win32/libraries.c' : [],
    link_whole: stack_fixture, c_args: '-fno-builtin', link_args: wrap_args,
    dependencies: stack_test_deps), suite: 'stack', timeout: 300)
endif
