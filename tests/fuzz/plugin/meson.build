foreach name : ['msgpack', 'type-json', 'state-json']
  executable('fuzz-' + name, name + '.c', dependencies: [fuzz_dep, plugin_static_dep])
endforeach
