# What `stackctl provider new` writes: the file in templates/, and its name in the project. Those in
# a folder there are for the project with that resource. One that is named after a language, as
# provider.h.in is, is for that language.
template_names = []
template_files = []
foreach file, name : {
  'README.md.in': 'README.md',
  'dev.tfrc.in': 'tests/dev.tfrc.in',
  'gitignore': '.gitignore',
  'main.in': 'src/main.@C@',
  'meson.build.in': 'meson.build',
  'meson_options.txt.in': 'meson_options.txt',
  'provider.h.in': 'src/provider.h',
  'provider.hpp.in': 'src/provider.hpp',
  'provider.in': 'src/provider.@C@',
  'release.sh': 'release.sh',
  'tests.meson.build.in': 'tests/meson.build',
  'file/file.c.in': 'src/file.c',
  'file/file.cpp.in': 'src/file.cpp',
  'file/import.sh.in': 'examples/resources/@TYPE@_file/import.sh',
  'file/lifecycle.tftest.hcl.in': 'tests/lifecycle.tftest.hcl',
  'file/main.tf.in': 'examples/main.tf',
  'file/resource.tf.in': 'examples/resources/@TYPE@_file/resource.tf',
  'file/test_file.in': 'tests/test_file.@C@',
  'file/tests.tf.in': 'tests/main.tf',
  'item/import.sh.in': 'examples/resources/@TYPE@_item/import.sh',
  'item/item.in': 'src/item.@C@',
  'item/lifecycle.tftest.hcl.in': 'tests/lifecycle.tftest.hcl',
  'item/main.tf.in': 'examples/main.tf',
  'item/resource.tf.in': 'examples/resources/@TYPE@_item/resource.tf',
  'item/server.py': 'tests/server.py',
  'item/test_item.in': 'tests/test_item.@C@',
  'item/tests.tf.in': 'tests/main.tf',
}
  template_names += name
  template_files += 'templates' / file
endforeach
templates = custom_target('templates', input: template_files, output: 'templates.c',
  command: [python, embed_script, '@OUTPUT@', template_names, '--', '@INPUT@'])
