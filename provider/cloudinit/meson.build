# The part that needs no SDK, which the unit tests link too.
cloudinit_deps = [base_dep, found['libcrypto'], zlib_dep]
cloudinit_core_dep = declare_dependency(include_directories: '.', dependencies: cloudinit_deps,
  link_with: static_library('cloudinit-core',
    files('document.c', 'gzip/block.c', 'gzip/gzip.c', 'gzip/huffman.c', 'gzip/matcher.c'),
    c_args: strict_args, dependencies: cloudinit_deps))

executable('terraform-provider-cloudinit',
  files('config.c', 'damage.c', 'encoding.c', 'main.c', 'plan.c', 'render.c', 'stored.c',
        'validate.c'),
  c_args: strict_args, dependencies: [cloudinit_core_dep, plugin_static_dep, program_dep],
  install: true)
