# Private code, in pieces, so that each product carries only what it uses.
util_options = {'include_directories': private_include, 'pic': true,
                'gnu_symbol_visibility': 'hidden', 'build_by_default': false}
subdir('base')
subdir('os')
subdir('net')
