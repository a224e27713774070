if with_stackctl
  executable('fuzz-terraform-json', 'terraform-json.c',
    dependencies: [fuzz_dep, tool_dep])
  executable('fuzz-diff', 'diff.c', dependencies: [fuzz_dep, tool_dep])
endif
