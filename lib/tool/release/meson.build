tool_sources += files(
  'cli_config.c', 'constraints.c', 'executable.c', 'gpg.c', 'header.c', 'install.c', 'lock_file.c',
  'lock_syntax.c', 'pack.c', 'packages.c', 'process.c', 'release.c',
)
subdir('private')
