tool_sources += files(
  'canonical.c', 'compare.c', 'grants.c', 'policy.c', 'policy_read.c', 'record.c', 'render.c',
  'secrets.c', 'side.c', 'state.c', 'terms.c', 'unknown.c',
)
subdir('printed')
