tool_sources += files(
  'access.c', 'mirror.c', 'mirror_folder.c', 'publish_mirror.c', 'publish_module.c',
  'publish_provider.c', 'record.c', 'registry.c', 'server.c',
)
