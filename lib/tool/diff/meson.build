tool_sources += files(
  'canonical.c', 'compare.c', 'grants.c', 'pairs.c', 'policy.c', 'policy_read.c', 'record.c',
  'render.c', 'secrets.c', 'side.c', 'state.c', 'terms.c', 'tfvars.c', 'unknown.c',
)
