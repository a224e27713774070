# What `stackctl provider new` writes: the name in the project, and the file in templates/. Those
# in a folder there are for the language with that extension.
template_names = []
template_files = []
foreach name, file : {
  '.gitignore': 'gitignore',
  'README.md': 'README.md.in',
  'examples/main.tf': 'main.tf.in',
  'examples/resources/@TYPE@_file/import.sh': 'import.sh.in',
  'examples/resources/@TYPE@_file/resource.tf': 'resource.tf.in',
  'meson.build': 'meson.build.in',
  'meson_options.txt': 'meson_options.txt.in',
  'release.sh': 'release.sh',
  'src/file.c': 'c/file.c.in',
  'src/file.cpp': 'cpp/file.cpp.in',
  'src/main.@C@': 'main.in',
  'src/provider.c': 'c/provider.c.in',
  'src/provider.cpp': 'cpp/provider.cpp.in',
  'src/provider.h': 'c/provider.h.in',
  'src/provider.hpp': 'cpp/provider.hpp.in',
  'tests/dev.tfrc.in': 'dev.tfrc.in',
  'tests/lifecycle.tftest.hcl': 'lifecycle.tftest.hcl.in',
  'tests/main.tf': 'tests.tf.in',
  'tests/meson.build': 'tests.meson.build.in',
  'tests/test_file.@C@': 'test_file.in',
}
  template_names += name
  template_files += 'templates' / file
endforeach
templates = custom_target('templates', input: template_files, output: 'templates.c',
  command: [python, embed_script, '@OUTPUT@', template_names, '--', '@INPUT@'])
