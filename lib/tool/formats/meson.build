tool_sources += files(
  'config_text.c', 'unknown_keys.c',
)
