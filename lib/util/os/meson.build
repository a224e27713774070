# Only this folder and the tests see more of the C library than the standard has.
system_args = on_windows ? ['-D_WIN32_WINNT=0x0A00', '-DWIN32_LEAN_AND_MEAN'] : ['-D_GNU_SOURCE']

# The first list is what a library may use. The second is for a program, which owns its process:
# children, listeners, signals, the crash handler and the folder watch.
os_sources = files('common/address.c', 'common/descriptors.c', 'common/input.c',
                   'common/jitter.c', 'common/platform.c', 'common/wait.c')
os_program_sources = files('common/child.c', 'common/crash.c', 'common/listener.c',
                           'common/program.c')
if on_windows
  os_sources += files(
    'common/no_hidden_end.c', 'common/pem.c',
    'win32/certificates.c', 'win32/clock.c', 'win32/environment.c', 'win32/problem.c',
    'win32/random.c', 'win32/socket.c', 'win32/text.c', 'win32/thread.c', 'win32/wait.c',
    'win32/files/access.c', 'win32/files/describe.c', 'win32/files/file.c', 'win32/files/folder.c',
    'win32/files/handle.c', 'win32/files/path.c', 'win32/files/pipe.c',
  )
  os_program_sources += files(
    'common/no_watch.c',
    'win32/crash.c', 'win32/local_listener.c', 'win32/program.c', 'win32/signals.c',
    'win32/child/command_line.c', 'win32/child/in_place.c', 'win32/child/job.c',
    'win32/child/search.c', 'win32/child/spawn.c',
  )
  # Makes a shared library stay loaded to the end of the process.
  pin_dep = declare_dependency(sources: files('win32/pin.c'), compile_args: system_args)
else
  os_sources += files(
    'posix/clock.c', 'posix/environment.c', 'posix/file.c', 'posix/folder.c', 'posix/problem.c',
    'posix/random.c', 'posix/socket.c', 'posix/thread.c', 'posix/wait.c',
  )
  os_program_sources += files(
    'posix/crash.c', 'posix/limit.c', 'posix/local_listener.c', 'posix/program.c',
    'posix/signals.c',
    'posix/child/exec.c', 'posix/child/follow.c', 'posix/child/in_place.c', 'posix/child/script.c',
    'posix/child/spawn.c', 'posix/child/witness.c',
  )
  if host_machine.system() == 'linux' and not get_option('plain_posix')
    os_sources += files('linux/extensions.c')
    os_program_sources += files('linux/program_extensions.c', 'linux/watch.c')
    pin_dep = declare_dependency(link_args: '-Wl,-z,nodelete')
  else
    os_sources += files('plain/extensions.c')
    os_program_sources += files('plain/program_extensions.c', 'common/no_watch.c')
    pin_dep = declare_dependency(sources: files('plain/pin.c'), compile_args: system_args,
                                 dependencies: cc.find_library('dl', required: false))
  endif
  # darwin/ builds anywhere, so that tests on Linux can run it with stand-ins.
  if on_macos or get_option('plain_posix')
    os_sources += files('common/pem.c', 'darwin/keychain.c', 'darwin/named_pipe.c',
                        'darwin/security.c')
  else
    os_sources += files('common/no_hidden_end.c', 'common/no_store.c')
  endif
endif
if standalone and host_machine.system() == 'linux'
  program_dep = declare_dependency(sources: files('posix/static_start.c'),
                                   dependencies: program_dep)
endif

cpu_names = {'x86_64': 'amd64', 'aarch64': 'arm64', 'x86': '386'}
os_args = strict_args + system_args + [
  '-DSTACK_BUILD_OS="@0@"'.format(host_machine.system()),
  '-DSTACK_BUILD_CPU="@0@"'.format(cpu_names.get(host_machine.cpu_family(),
                                                 host_machine.cpu_family())),
]
os_lib = static_library('stack-os', os_sources, c_args: os_args,
  dependencies: [base_dep, system_dep], kwargs: util_options)
os_program_lib = static_library('stack-os-program', os_program_sources, c_args: os_args,
  link_with: os_lib, dependencies: [base_dep, system_dep], kwargs: util_options)
os_dep = declare_dependency(link_with: [os_program_lib, os_lib],
                            dependencies: [base_dep, system_dep])

# Linked whole, since nothing calls it.
start_lib = static_library('stack-start', 'common/start.c', c_args: strict_args,
                           kwargs: util_options)
program_dep = declare_dependency(link_whole: start_lib, dependencies: program_dep)

# Both installed libraries carry these objects, so that neither needs the other.
common_objects = [base_lib.extract_all_objects(recursive: false),
                  os_lib.extract_all_objects(recursive: false)]
