plugin_sources += files(
  'attribute.c', 'attribute_check.c', 'layout.c', 'marks.c', 'model.c', 'model_json.c', 'timeouts.c',
)
