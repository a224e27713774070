documented_headers = files('../../../include/stack/stack.h')
if with_sdk
  documented_headers += files('../../../include/stack/plugin.h',
                              '../../../include/stack/plugin_test.h', '../../../include/stack/rest.h')
endif
custom_target(input: documented_headers, output: 'man3',
  command: [python, '-B', files('generate.py'), '--man', meson.project_version(), '@OUTPUT@',
            '@INPUT@'],
  depend_files: files('header.py', 'man.py'), install: true, install_dir: get_option('mandir'))
