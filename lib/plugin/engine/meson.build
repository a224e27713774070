plugin_sources += files(
  'call.c', 'diagnostics.c', 'dynamic.c', 'plan.c', 'private.c', 'replace.c', 'resource.c',
  'session.c', 'shape.c', 'stateless.c', 'stored.c', 'validate.c',
)
