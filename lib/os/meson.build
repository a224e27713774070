# Only this room and the tests see more of the C library than the standard has.
system_args = ['-D_GNU_SOURCE']

os_sources = files(
  'posix/child.c', 'posix/clock.c', 'posix/environment.c', 'posix/extensions.c', 'posix/file.c',
  'posix/folder.c', 'posix/local_listener.c', 'posix/random.c', 'posix/signals.c', 'posix/socket.c',
  'posix/spawn.c', 'posix/thread.c', 'posix/wait.c',
)
if standalone
  program_dep = declare_dependency(sources: files('posix/static_start.c'), dependencies: program_dep)
endif

os_lib = static_library('stack-os', os_sources, c_args: strict_args + system_args,
  dependencies: [base_dep, threads_dep], pic: true, gnu_symbol_visibility: 'hidden')
os_dep = declare_dependency(link_with: os_lib, dependencies: [base_dep, threads_dep])

# Both installed libraries carry these objects, so that neither needs the other.
shared_objects = [base_lib.extract_all_objects(recursive: false),
                  os_lib.extract_all_objects(recursive: false)]
