foreach name : ['config', 'payload', 'policy']
  executable('fuzz-' + name, name + '.c', dependencies: [fuzz_dep, stack_static_dep])
endforeach
