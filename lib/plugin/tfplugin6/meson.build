plugin_sources += files(
  'resource_methods.c', 'schema_methods.c', 'service.c', 'stateless_methods.c',
  'stream_methods.c', 'wire.c',
)
