# The part that needs no outside library, which is all that the credentials helper takes.
tool_core_lib = static_library('stack-tool-core',
  files('common/files.c', 'common/input.c', 'common/job.c', 'common/names.c', 'common/strings.c',
        'credentials/store.c'),
  c_args: strict_args, dependencies: os_dep)
tool_core_dep = declare_dependency(link_with: tool_core_lib, dependencies: os_dep)

tool_deps = [
  tool_core_dep,
  stack_static_dep,
  dependency('libarchive', version: '>=3.4', static: standalone),
  dependency('libcrypto', static: standalone),
  dependency('libmicrohttpd', version: '>=0.9.74', static: standalone),
  dependency('sqlite3', version: '>=3.31', static: standalone),
]
tool_sources = files('common/digest.c', 'common/document.c', 'common/hcl.c', 'common/ignore.c',
                     'common/tree.c')
foreach room : ['controlplane', 'diff', 'docgen', 'formats', 'httpd', 'registry', 'release',
                'scaffold', 'tfjson']
  subdir(room)
endforeach
tool_lib = static_library('stack-tool', tool_sources, c_args: strict_args, dependencies: tool_deps)
tool_dep = declare_dependency(link_with: tool_lib, dependencies: tool_deps)
