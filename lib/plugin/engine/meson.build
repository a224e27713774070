plugin_sources += files(
  'call.c', 'diagnostics.c', 'dynamic.c', 'run.c', 'session.c', 'shape.c', 'stateless.c',
)
subdir('meaning')
subdir('resource')
subdir('time')
subdir('validation')
