tool_sources += files(
  'config_text.c',
)
