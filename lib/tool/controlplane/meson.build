tool_sources += files(
  'auth.c', 'command.c', 'faults.c', 'install_file.c', 'installs.c', 'review.c',
  'route_config.c', 'route_oidc.c', 'route_report.c', 'server.c', 'store.c', 'variables.c', 'visit.c',
  'report/cloud.c', 'report/outputs.c',
)
