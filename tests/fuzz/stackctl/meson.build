if with_stackctl
  executable('fuzz-terraform-json', 'terraform-json.c',
    dependencies: [fuzz_dep, stackctl_formats_dep, controlplane_dep])
endif
