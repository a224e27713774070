# The part that needs no outside library, which is all that the credentials helper takes.
stackctl_core_lib = static_library('stackctl-core', files(
  'common/files.c', 'common/input.c', 'common/job.c', 'common/names.c', 'common/strings.c',
  'credentials/command.c', 'credentials/store.c',
), c_args: strict_args, dependencies: os_dep)
stackctl_core_dep = declare_dependency(link_with: stackctl_core_lib, dependencies: os_dep)

embed_script = files('../../pkgconfig/scripts/embed.py')
subdir('provider/new')

stackctl_sources = files(
  'access/command.c',
  'changes/changes.c', 'changes/command.c', 'changes/plan.c', 'changes/rows.c', 'changes/stream.c',
  'changes/access/access.c', 'changes/access/aws.c', 'changes/access/aws_document.c',
  'changes/access/aws_read.c', 'changes/access/azure.c', 'changes/access/bindings.c',
  'changes/access/gcp.c', 'changes/access/references.c', 'changes/access/resources.c',
  'changes/access/unknown.c', 'changes/access/unread.c',
  'check/command.c',
  'cli/cli.c', 'cli/help.c', 'cli/output.c', 'cli/stop.c', 'cli/table.c', 'cli/walk.c',
  'common/config.c', 'common/constraints.c', 'common/digest.c', 'common/document.c', 'common/hcl.c',
  'common/process.c', 'common/regex.c', 'common/remote.c', 'common/unknown_keys.c',
  'common/database/options.c', 'common/database/outputs.c', 'common/database/store.c',
  'common/httpd/exchange.c', 'common/httpd/httpd.c',
  'common/package/gpg.c', 'common/package/ignore.c', 'common/package/pack.c',
  'common/package/release_files.c', 'common/package/tree.c', 'common/package/zip.c',
  'common/package/zip_hash.c',
  'common/package/secrets/configs.c', 'common/package/secrets/credentials.c',
  'common/package/secrets/files.c', 'common/package/secrets/names.c',
  'common/package/secrets/terraform.c',
  'common/review/review.c', 'common/review/side.c', 'common/review/state.c',
  'common/terraform/document.c', 'common/terraform/file.c', 'common/terraform/log_lines.c',
  'common/terraform/recognize.c',
  'completion/bash.c', 'completion/command.c', 'completion/powershell.c', 'completion/zsh.c',
  'config/command.c', 'config/fixture.c', 'config/formats.c',
  'diff/command.c',
  'man/command.c',
  'phone_home/command.c', 'phone_home/outcome.c', 'phone_home/payload.c',
  'provider/command.c', 'provider/executable.c', 'provider/program_header.c',
  'provider/docs/command.c', 'provider/docs/docs.c', 'provider/docs/examples.c',
  'provider/docs/page.c',
  'provider/install/cli_config.c', 'provider/install/command.c', 'provider/install/install.c',
  'provider/install/lock_file.c', 'provider/install/lock_syntax.c', 'provider/install/packages.c',
  'provider/new/command.c', 'provider/new/scaffold.c',
  'provider/release/command.c', 'provider/release/release.c',
  'registry/command.c', 'registry/mirror.c', 'registry/record.c', 'registry/registry.c',
  'registry/publish/command.c', 'registry/publish/mirror.c', 'registry/publish/mirror_folder.c',
  'registry/publish/module.c', 'registry/publish/provider.c',
  'registry/serve/access.c', 'registry/serve/command.c', 'registry/serve/server.c',
  'reports/command.c',
  'serve/auth.c', 'serve/child.c', 'serve/child_environment.c', 'serve/cloud.c', 'serve/command.c',
  'serve/config_check.c', 'serve/faults.c', 'serve/install_file.c', 'serve/installs.c',
  'serve/request.c', 'serve/route_config.c', 'serve/route_oidc.c', 'serve/route_report.c',
  'serve/server.c',
  'stackctl.c',
)
stackctl_deps = [stackctl_core_dep, stack_static_dep, found['libarchive'], found['libcrypto'],
                 found['libmicrohttpd'], found['libpcre2-8'], found['sqlite3'], zlib_dep]
stackctl_lib = static_library('stackctl', stackctl_sources, templates, c_args: strict_args,
                              dependencies: stackctl_deps)
stackctl_dep = declare_dependency(link_with: stackctl_lib, dependencies: stackctl_deps)
