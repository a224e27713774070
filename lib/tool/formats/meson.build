tool_sources += files(
  'config_text.c', 'fixture.c', 'unknown_keys.c',
)
