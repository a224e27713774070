tool_sources += files(
  'config_text.c', 'fixture.c', 'redact.c', 'unknown_keys.c',
)
