plugin_sources += files(
  'attribute.c', 'attribute_check.c', 'layout.c', 'model.c', 'model_json.c',
)
