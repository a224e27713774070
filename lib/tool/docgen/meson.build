tool_sources += files(
  'docs.c', 'page.c',
)
