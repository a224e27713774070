# Makes every dependency() of the project resolve to an archive from ./prepare-standalone.sh.
fs = import('fs')

standalone_arch = {'x86_64': 'amd64', 'aarch64': 'arm64'}.get(host_machine.cpu_family(), '')
standalone_platform = '@0@_@1@'.format(host_machine.system(), standalone_arch)
standalone_platforms = ['linux_amd64', 'linux_arm64', 'windows_amd64', 'darwin_amd64',
                        'darwin_arm64']
if standalone_platform not in standalone_platforms
  error('The standalone build is for @0@ only. Leave out -Dstandalone=true.'.format(
    ', '.join(standalone_platforms)))
endif

# The folder is remembered, since ninja may configure again from another environment.
remembered = meson.current_build_dir() / 'tools-folder'
tools = run_command('sh', '-c',
  '''if [ -n "$STACK_TOOLS" ] || [ ! -s "$1" ]; then echo "${STACK_TOOLS:-.tools}" >"$1"; fi
     cat "$1"''', 'sh', remembered, check: true).stdout().strip()
# A kit's cross file knows where the kit is.
prepared = meson.get_external_property('stack_kit',
  meson.project_source_root() / tools / 'standalone' / standalone_platform)
if not (fs.is_file(prepared / 'packages.txt') and fs.is_dir(prepared / 'lib' / 'pkgconfig'))
  error('The static libraries are missing from @0@. Run ./prepare-standalone.sh @1@ first.'.format(
    prepared, standalone_platform))
endif

# Asked directly, since a build without a cross file would search the system's folders.
kit_pkg_config = ['env', 'PKG_CONFIG_PATH=', 'PKG_CONFIG_LIBDIR=' + prepared / 'lib' / 'pkgconfig',
                  'pkg-config']
prepared_headers = '-isystem' + prepared / 'include'

foreach name : ['jansson', 'libarchive', 'libcrypto', 'libcurl', 'libmicrohttpd', 'libnghttp2',
                'libpcre2-8', 'libprotobuf-c', 'libssl', 'libutf8proc', 'msgpack',
                'sqlite3', 'zlib']
  compile_args = [prepared_headers]
  link_args = []
  flags = run_command(kit_pkg_config, '--cflags', '--libs', name, check: true).stdout()
  foreach flag : flags.split()
    archive = prepared / 'lib' / 'lib@0@.a'.format(flag.substring(2))
    if flag.startswith('-D')
      compile_args += flag
    elif flag.startswith('-l')
      # By its path, so that ninja links again when the archive changes.
      link_args += fs.is_file(archive) ? archive : flag
    endif
  endforeach
  meson.override_dependency(name, declare_dependency(
    version: run_command(kit_pkg_config, '--modversion', name, check: true).stdout().strip(),
    compile_args: compile_args, link_args: link_args, dependencies: threads_dep), static: true)
endforeach

# Stripped, and free of this machine's paths, so that two builds give the same bytes.
add_project_arguments('-ffile-prefix-map=@0@=.'.format(meson.project_source_root()), language: 'c')
program_link_args = run_command(kit_pkg_config, '--variable=flags', 'stack-standalone',
                                check: true).stdout().split()
program_sources = []
if host_machine.system() == 'linux'
  program_link_args += ['-L' + prepared / 'libc', '-T' + meson.current_source_dir() / 'cold.ld']
elif host_machine.system() == 'windows'
  program_sources += import('windows').compile_resources('windows/manifest.rc',
    depend_files: 'windows/manifest.xml', include_directories: include_directories('windows'))
endif
program_dep = declare_dependency(compile_args: prepared_headers, link_args: program_link_args,
  sources: program_sources)

licenses = get_option('datadir') / 'doc' / meson.project_name() / 'licenses'
install_subdir(prepared / 'licenses', install_dir: licenses, strip_directory: true)
install_data(prepared / 'packages.txt', install_dir: licenses)
