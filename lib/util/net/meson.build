# 7.87 is the first to keep a parsed CA bundle and to give up on a stuck name lookup.
curl_dep = dependency('libcurl', version: '>=7.87.0', static: standalone)
zlib_dep = dependency('zlib', static: standalone)

net_lib = static_library('stack-net', files('gzip.c', 'pool.c', 'proxy.c', 'trust.c', 'url.c'),
  c_args: strict_args, dependencies: [curl_dep, zlib_dep], kwargs: util_options)
