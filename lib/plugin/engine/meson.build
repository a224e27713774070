plugin_sources += files(
  'action.c', 'call.c', 'diagnostics.c', 'document.c', 'dynamic.c', 'generate.c', 'list.c',
  'run.c', 'session.c', 'shape.c', 'stateless.c',
)
subdir('meaning')
subdir('resource')
subdir('time')
subdir('validation')
