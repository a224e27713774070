tool_sources += files(
  'exchange.c', 'httpd.c',
)
