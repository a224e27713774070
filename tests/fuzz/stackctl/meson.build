if with_stackctl
  executable('fuzz-terraform-json', 'terraform-json.c',
    dependencies: [fuzz_dep, stackctl_dep])
  executable('fuzz-diff', 'diff.c', dependencies: [fuzz_dep, stackctl_dep])
  executable('fuzz-zip', 'zip.c', dependencies: [fuzz_dep, stackctl_dep])
endif
