controlplane_deps = [
  base_dep,
  threads_dep,
  httpd_dep,
  dependency('sqlite3', version: '>=3.31', static: standalone),
]
controlplane_lib = static_library('stack-controlplane',
  files('auth.c', 'encoding.c', 'exchange.c', 'installs.c', 'route_config.c', 'route_oidc.c',
        'route_report.c', 'routes.c', 'server.c', 'store.c'),
  c_args: strict_args, dependencies: controlplane_deps)
controlplane_dep = declare_dependency(link_with: controlplane_lib, dependencies: controlplane_deps)
