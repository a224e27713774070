tool_sources += files(
  'docs.c', 'examples.c', 'page.c',
)
