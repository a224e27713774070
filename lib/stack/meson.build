jansson_dep = dependency('jansson', version: '>=2.14', static: standalone)
stack_deps = [curl_dep, jansson_dep, zlib_dep, system_dep]

stack_sources = files(
  'call.c', 'client.c', 'environment.c', 'excerpt.c', 'failure.c', 'headers.c', 'refusal.c',
  'request.c', 'routes.c', 'setting.c', 'timestamp.c',
  'auth/auth.c', 'auth/oidc.c', 'auth/token.c',
  'config/fields.c', 'config/flatten.c', 'config/parse.c', 'config/path.c', 'config/redact.c',
  'config/sensitive.c', 'config/sort.c', 'config/unknown.c', 'config/unknown_kept.c',
  'config/url_credentials.c', 'config/value.c',
  'http/answer_headers.c', 'http/http.c',
  'report/inputs.c', 'report/payload.c', 'report/report.c', 'report/send.c', 'report/stale.c',
  'report/stamp.c',
  'review/catalog.c', 'review/ceiling.c', 'review/hide.c', 'review/options.c', 'review/result.c',
  'review/reviewer.c',
  'review/configs/clouds.c', 'review/configs/configs.c', 'review/configs/defaults.c',
  'review/configs/field_rules.c', 'review/configs/role_fields.c', 'review/configs/settings.c',
  'review/configs/values.c', 'review/configs/withheld.c',
  'review/grants/azure_roles.c', 'review/grants/managed.c', 'review/grants/names.c',
  'review/grants/risk.c', 'review/grants/roles.c', 'review/grants/rules.c',
  'review/grants/verdict.c', 'review/grants/within.c', 'review/grants/wording.c',
  'review/iam/clause.c', 'review/iam/glob.c', 'review/iam/glob_search.c', 'review/iam/index.c',
  'review/iam/operators.c', 'review/iam/policy_read.c', 'review/iam/principal.c',
  'review/iam/ranges.c', 'review/iam/search.c', 'review/iam/variables.c',
  'review/output/groups.c', 'review/output/json.c', 'review/output/markdown.c',
  'review/output/output.c', 'review/output/table.c', 'review/output/words.c',
)
util_objects = [common_objects, net_lib.extract_all_objects(recursive: false)]
library_kind = standalone ? 'static' : get_option('default_library')
installs_static = not standalone and library_kind != 'shared'

# Our own programs link this one, whichever kind is installed.
stack_static = static_library('stack', stack_sources, objects: util_objects,
  include_directories: [public_include, private_include], c_args: strict_args,
  dependencies: stack_deps, pic: true, gnu_symbol_visibility: 'hidden', install: installs_static)
stack_static_dep = declare_dependency(link_with: stack_static, dependencies: stack_deps,
  include_directories: public_include)
libstack_dep = stack_static_dep

if library_kind != 'static'
  # It exports what pkgconfig/libstack.map lists, and nothing else.
  exports = custom_target(input: '../../pkgconfig/libstack.map', output: 'libstack.def',
    command: [python, files('../../pkgconfig/scripts/exports.py'), host_machine.system(),
              '@INPUT@', '@OUTPUT@'])
  exports_flag = {'windows': '', 'darwin': '-Wl,-exported_symbols_list,'}.get(
    host_machine.system(), '-Wl,--version-script=')
  # Pinned: a name lookup that was given up on may still be running in libcurl's code.
  stack_shared = shared_library('stack',
    objects: [stack_static.extract_all_objects(recursive: false), util_objects],
    dependencies: [stack_deps, pin_dep], version: meson.project_version(), soversion: '0',
    c_args: strict_args, link_args: exports_flag + exports.full_path(), link_depends: exports,
    install: true)
  libstack_dep = declare_dependency(link_with: stack_shared, include_directories: public_include)
endif

if not standalone
  install_headers('../../include/stack/stack.h', '../../include/stack/stack.hpp', subdir: 'stack')
endif
meson.override_dependency('libstack', libstack_dep)
