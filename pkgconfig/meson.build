# How pkg-config and CMake find the libraries.
fs = import('fs')
libdir = get_option('libdir')

# zlib is named as a system library, since it may have no pkg-config module.
packages = [{'name': 'libstack', 'target': 'stack', 'components': 'static',
             'requires': 'libcurl jansson',
             'system_libraries': ' '.join(system_libraries + ['-lz']),
             'shared': stack_shared}]
if with_sdk
  packages += {'name': 'libstack-plugin', 'target': 'plugin', 'components': 'static test',
               'requires': 'libnghttp2 libssl libcrypto libprotobuf-c libpcre2-8',
               'system_libraries': ' '.join(system_libraries + ['-lm']), 'shared': plugin_shared}
endif

foreach package : packages
  name = package['name']
  values = package + {
    'version': meson.project_version(),
    'prefix': get_option('prefix'),
    'libdir': '${prefix}' / libdir,
    'includedir': '${prefix}' / get_option('includedir'),
    'full_libdir': get_option('prefix') / libdir,
    'full_includedir': get_option('prefix') / get_option('includedir'),
    'shared': get_option('prefix') / get_option(on_windows ? 'bindir' : 'libdir')
              / fs.name(package['shared'].full_path()),
  }
  foreach module : name == 'libstack' ? [name] : [name, name + '-test']
    configure_file(input: module + '.pc.in', output: module + '.pc', configuration: values,
                   install_dir: libdir / 'pkgconfig')
  endforeach
  foreach file : ['config.cmake', 'config-version.cmake']
    configure_file(input: file + '.in', output: name + '-' + file, configuration: values,
                   install_dir: libdir / 'cmake' / name)
  endforeach
endforeach
