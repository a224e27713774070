pc_values = {
  'prefix': get_option('prefix'),
  'libdir': '${prefix}' / get_option('libdir'),
  'includedir': '${prefix}' / get_option('includedir'),
  'system_libraries': ' '.join(system_libraries),
  'version': meson.project_version(),
}
foreach name : with_sdk ? ['libstack', 'libstack-plugin'] : ['libstack']
  configure_file(input: name + '.pc.in', output: name + '.pc', configuration: pc_values,
                 install_dir: get_option('libdir') / 'pkgconfig')
endforeach
