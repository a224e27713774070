base_lib = static_library('stack-base',
  files('arena.c', 'buffer.c', 'clock.c', 'json_read.c', 'json_string.c',
        'json_write.c', 'utf8.c', 'wipe.c'),
  include_directories: private_include, c_args: strict_args, pic: true,
  gnu_symbol_visibility: 'hidden')
base_dep = declare_dependency(link_with: base_lib, include_directories: private_include)
# Both installed libraries carry these objects, so that neither needs the other.
base_objects = base_lib.extract_all_objects(recursive: false)
