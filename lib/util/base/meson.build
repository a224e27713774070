base_lib = static_library('stack-base', files(
  'arena.c', 'buffer.c', 'duration.c', 'encoding.c', 'json_canonical.c', 'json_read.c',
  'json_scan.c', 'json_string.c', 'json_write.c', 'path.c', 'redactor.c', 'sha256.c', 'text.c',
  'texts.c', 'utf8.c', 'wipe.c',
), c_args: strict_args, kwargs: util_options)
base_dep = declare_dependency(link_with: base_lib, include_directories: private_include)
