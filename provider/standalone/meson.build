# Makes every dependency() of the project resolve to an archive from ./prepare-standalone.sh.
fs = import('fs')

standalone_arch = {'x86_64': 'amd64', 'aarch64': 'arm64'}.get(host_machine.cpu_family(), '')
if host_machine.system() != 'linux' or standalone_arch == ''
  error('The standalone build supports Linux on amd64 and arm64 only.')
endif

# The folder is remembered, since ninja may configure again from another environment.
remembered = meson.current_build_dir() / 'tools-folder'
tools = run_command('sh', '-c',
  '''if [ -n "$STACK_TOOLS" ] || [ ! -s "$1" ]; then echo "${STACK_TOOLS:-.tools}" >"$1"; fi
     cat "$1"''', 'sh', remembered, check: true).stdout().strip()
prepared = meson.project_source_root() / tools / 'standalone' / standalone_arch
if not fs.is_file(prepared / 'packages.txt')
  error('The static libraries are missing from @0@. Run ./prepare-standalone.sh @1@ first.'.format(
    prepared, standalone_arch))
endif

package_versions = {}
foreach line : fs.read(prepared / 'packages.txt').strip().split('\n')
  package_versions += {line.split()[0]: line.split()[1].split(':')[-1]}
endforeach

prepared_headers = '-isystem' + prepared / 'include'

# pkg-config name: [Debian source package, archives]
foreach name, library : {
  'jansson': ['jansson', ['jansson']],
  'libarchive': ['libarchive', ['archive', 'z']],
  'libcrypto': ['openssl', ['crypto']],
  'libcurl': ['curl', ['curl', 'nghttp2', 'ssl', 'crypto', 'z']],
  'libmicrohttpd': ['libmicrohttpd', ['microhttpd', 'gnutls', 'hogweed', 'nettle', 'gmp']],
  'libnghttp2': ['nghttp2', ['nghttp2']],
  'libprotobuf-c': ['protobuf-c', ['protobuf-c']],
  'libssl': ['openssl', ['ssl', 'crypto']],
  'msgpack': ['msgpack-c', ['msgpackc']],
  'sqlite3': ['sqlite3', ['sqlite3']],
  'zlib': ['zlib', ['z']],
}
  archives = []
  foreach archive : library[1]
    archives += prepared / 'lib' / 'lib@0@.a'.format(archive)
  endforeach
  meson.override_dependency(name, declare_dependency(
    version: package_versions[library[0]], compile_args: prepared_headers,
    link_args: archives + ['-lm'], dependencies: threads_dep), static: true)
endforeach

# Stripped, and free of this machine's paths, so that two builds give the same bytes.
add_project_arguments('-ffile-prefix-map=@0@=.'.format(meson.project_source_root()), language: 'c')
standalone_link_args = ['-static-pie', '-L' + prepared / 'libc', '-s']
if standalone_arch == 'amd64'
  # Half a megabyte less to store, and to read at each launch. GNU ld 2.40 lacks it on arm64.
  standalone_link_args += '-Wl,-z,pack-relative-relocs'
endif
program_dep = declare_dependency(compile_args: prepared_headers, link_args: standalone_link_args)

licenses = get_option('datadir') / 'doc' / meson.project_name() / 'licenses'
install_subdir(prepared / 'licenses', install_dir: licenses, strip_directory: true)
install_data(prepared / 'packages.txt', install_dir: licenses)
