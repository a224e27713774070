executable('fuzz-script-output', 'script-output.c', dependencies: [fuzz_dep, script_core_dep, jansson_dep])
