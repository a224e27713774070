microhttpd_dep = dependency('libmicrohttpd', version: '>=0.9.74', static: standalone)
httpd_lib = static_library('stack-httpd', files('httpd.c'), c_args: strict_args,
  dependencies: [base_dep, microhttpd_dep])
httpd_dep = declare_dependency(link_with: httpd_lib, dependencies: [base_dep, microhttpd_dep])
