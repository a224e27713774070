project('report', 'c', default_options: ['c_std=c99'])

# An installed libstack, or else the one that subprojects/libstack.wrap points to.
executable('report', 'report.c', dependencies: dependency('libstack', version: '>=0.10.0'))
