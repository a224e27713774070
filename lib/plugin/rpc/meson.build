rpc_sources = files('call.c', 'certificate.c', 'channel.c', 'connection.c', 'launch.c', 'log.c',
                    'server.c', 'tls.c', 'workers.c')
rpc_deps = [
  dependency('libnghttp2', static: standalone),
  dependency('libssl', version: '>=3.0', static: standalone),
  dependency('libcrypto', version: '>=3.0', static: standalone),
  system_dep,
]
