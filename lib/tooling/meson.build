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

# Files and errors need no outside library, so the credentials helper takes them alone.
tooling_files_lib = static_library('stack-tooling-files', files('files.c', 'job.c', 'names.c'),
  c_args: strict_args, dependencies: base_dep)
tooling_files_dep = declare_dependency(link_with: tooling_files_lib, dependencies: base_dep)

tooling_deps = [
  tooling_files_dep,
  jansson_dep,
  threads_dep,
  dependency('libarchive', version: '>=3.4', static: standalone),
  dependency('libcrypto', static: standalone),
  httpd_dep,
]
tooling_lib = static_library('stack-tooling',
  files('access.c', 'beneath.c', 'digest.c', 'docs.c', 'docs_page.c', 'executable.c', 'gpg.c',
        'install.c', 'lock_file.c', 'mirror.c', 'pack.c', 'process.c',
        'publish_module.c', 'publish_provider.c', 'record.c', 'registry.c', 'release.c',
        'routes.c', 'scaffold.c', 'server.c', 'tree.c'),
  templates, c_args: strict_args, dependencies: tooling_deps)
tooling_dep = declare_dependency(link_with: tooling_lib, dependencies: tooling_deps)
