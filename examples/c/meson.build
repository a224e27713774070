project('report', 'c', default_options: ['c_std=c99'])

# An installed libstack, or else the one that subprojects/libstack.wrap points to.
libstack = dependency('libstack', version: '>=0.12.0')

executable('report', 'report.c', dependencies: libstack)
executable('vault', 'vault.c', dependencies: libstack)
if host_machine.system() != 'windows'
  executable('agent', 'agent.c', dependencies: libstack)
  executable('event_loop', 'event_loop.c', dependencies: [libstack, dependency('threads')])
endif
