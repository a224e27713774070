foreach name, core_dep : {
  'cloudinit_gzip': cloudinit_core_dep,
  'script_output': script_core_dep,
  'script_spelling': script_core_dep,
}
  test(name, executable('test-' + name, name + '.c', dependencies: [unit_dep, core_dep]),
    suite: 'providers', timeout: 300)
endforeach
