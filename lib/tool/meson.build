subdir('scaffold')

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
tool_lib = static_library('stack-tool', templates, files(
    'common/digest.c', 'common/document.c', 'common/hcl.c', 'common/ignore.c', 'common/tree.c',
    'controlplane/auth.c', 'controlplane/install_file.c', 'controlplane/installs.c',
    'controlplane/route_config.c', 'controlplane/route_oidc.c', 'controlplane/route_report.c',
    'controlplane/server.c', 'controlplane/store.c', 'controlplane/visit.c',
    'docgen/docs.c', 'docgen/page.c',
    'formats/config_text.c',
    'httpd/exchange.c', 'httpd/httpd.c',
    'registry/access.c', 'registry/mirror.c', 'registry/publish_module.c',
    'registry/publish_provider.c', 'registry/record.c', 'registry/registry.c', 'registry/server.c',
    'release/cli_config.c', 'release/constraints.c', 'release/executable.c', 'release/gpg.c',
    'release/header.c', 'release/install.c', 'release/lock_file.c', 'release/lock_syntax.c',
    'release/pack.c', 'release/packages.c', 'release/private_files.c', 'release/process.c',
    'release/release.c',
    'scaffold/scaffold.c',
    'tfjson/changes.c', 'tfjson/document.c', 'tfjson/file.c', 'tfjson/noise.c',
    'tfjson/outcome.c', 'tfjson/payload.c', 'tfjson/plan.c', 'tfjson/recognize.c', 'tfjson/rows.c',
    'tfjson/stream.c',
  ), c_args: strict_args, dependencies: tool_deps)
tool_dep = declare_dependency(link_with: tool_lib, dependencies: tool_deps)
