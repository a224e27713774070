plugin_sources += files(
  'build.c', 'compare.c', 'fault.c', 'getters.c', 'json.c', 'msgpack_read.c', 'msgpack_write.c',
  'nfc.c', 'number.c', 'setters.c', 'type.c', 'type_json.c', 'type_notation.c', 'value.c',
)
