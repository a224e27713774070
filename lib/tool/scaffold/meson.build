# What `stackctl provider new` writes: the name in the project, and the file in templates/.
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
  'src/file.c': 'file.c.in',
  'src/main.c': 'main.c.in',
  'src/provider.h': 'provider.h.in',
  'tests/lifecycle.sh': 'lifecycle.sh',
}
  template_names += name
  template_files += 'templates' / file
endforeach
templates = custom_target('templates', input: template_files, output: 'templates.c',
  command: [find_program('python3'), files('embed.py'), '@OUTPUT@', template_names, '--', '@INPUT@'])
tool_sources += [templates, files('scaffold.c')]
