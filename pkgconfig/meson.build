# How pkg-config and CMake find the libraries.
fs = import('fs')
libdir = get_option('libdir')
full_libdir = get_option('prefix') / libdir

shared_path = ''
if library_kind != 'static'
  shared_path = get_option('prefix') / get_option(on_windows ? 'bindir' : 'libdir')
  shared_path = shared_path / fs.name(stack_shared.full_path())
endif

# zlib is named as a system library, since it may have no pkg-config module.
packages = [{'name': 'libstack', 'target': 'stack', 'shared': shared_path,
             'components': installs_static ? 'static' : '', 'requires': 'libcurl jansson',
             'system_libraries': ' '.join(system_libraries + ['-lz'])}]
if with_sdk
  packages += {'name': 'libstack-plugin', 'target': 'plugin', 'shared': '',
               'components': 'rest static test',
               'requires': 'libnghttp2 libssl libcrypto libprotobuf-c libpcre2-8 libutf8proc',
               'system_libraries': ' '.join(system_libraries + ['-lm'])}
endif

foreach package : packages
  name = package['name']
  # With no shared library to bring them in, the libraries under an archive are not private.
  is_shared = package['shared'] != ''
  values = package + {
    'version': meson.project_version(),
    'prefix': get_option('prefix'),
    'libdir': '${prefix}' / libdir,
    'includedir': '${prefix}' / get_option('includedir'),
    'full_libdir': full_libdir,
    'full_includedir': get_option('prefix') / get_option('includedir'),
    'requires_field': is_shared ? 'Requires.private' : 'Requires',
    'public_libraries': is_shared ? '' : ' ' + package['system_libraries'],
  }
  foreach module : name == 'libstack' ? [name] : [name, name + '-rest', name + '-test']
    configure_file(input: module + '.pc.in', output: module + '.pc', configuration: values,
                   install_dir: libdir / 'pkgconfig')
  endforeach
  foreach file : ['config.cmake', 'config-version.cmake']
    configure_file(input: file + '.in', output: name + '-' + file, configuration: values,
                   install_dir: libdir / 'cmake' / name)
  endforeach
endforeach
