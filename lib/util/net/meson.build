# 7.87 is the first to keep a parsed CA bundle and to give up on a stuck name lookup.
curl_dep = dependency('libcurl', version: '>=7.87.0', static: standalone)
zlib_dep = dependency('zlib', static: standalone)

net_sources = files(
  'answer_body.c', 'answer_headers.c', 'client.c', 'excerpt.c', 'failure.c', 'gzip.c', 'header.c',
  'http.c', 'pool.c', 'proxy.c', 'proxy_auth.c', 'retry.c', 'transfer.c', 'transfer_error.c',
  'trust.c', 'url.c',
)
net_lib = static_library('stack-net', net_sources, c_args: strict_args,
  dependencies: [curl_dep, zlib_dep], kwargs: util_options)
