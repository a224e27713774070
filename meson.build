project('libstack', 'c',
  version: '0.12.0',
  meson_version: '>=1.0.0',
  # A subproject takes its parent's default_library.
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized', 'b_pie=true',
                    'libdir=lib'] + (meson.is_subproject() ? [] : ['default_library=both']),
)

cc = meson.get_compiler('c')
standalone = get_option('standalone')
on_windows = host_machine.system() == 'windows'
on_macos = host_machine.system() == 'darwin'

add_project_arguments('-DSTACK_BUILD_VERSION="@0@"'.format(meson.project_version()),
  '-DSTACK_PRINTF_DIALECT=' + (cc.get_id() == 'gcc' ? 'gnu_printf' : 'printf'),
  cc.get_supported_arguments('-fstack-protector-strong', '-ffunction-sections'),
  language: 'c')
if on_windows
  # C99's formats and exact decimals, which Microsoft's older C library lacks.
  add_project_arguments('-D__USE_MINGW_ANSI_STDIO=1', language: 'c')
  system_libraries = ['-fstack-protector-strong', '-lws2_32', '-lbcrypt', '-lcrypt32', '-ladvapi32',
                      '-lntdll']
  link_args = ['-fstack-protector-strong', '-Wl,--gc-sections', '-Wl,--stack,8388608']
elif on_macos
  system_libraries = []
  link_args = ['-Wl,-dead_strip']
else
  add_project_arguments(cc.get_supported_arguments('-fstack-clash-protection', '-fdata-sections'),
                        language: 'c')
  system_libraries = ['-pthread']
  link_args = ['-Wl,-z,relro', '-Wl,-z,now', '-Wl,-z,noexecstack', '-Wl,--gc-sections']
endif
if get_option('optimization') not in ['0', 'plain'] and get_option('b_sanitize') == 'none'
  add_project_arguments('-U_FORTIFY_SOURCE', '-D_FORTIFY_SOURCE=2', language: 'c')
endif
add_project_link_arguments(cc.get_supported_link_arguments(link_args), language: 'c')
if get_option('fuzz')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

# For the product's sources; tests build with the default warnings.
strict_args = cc.get_supported_arguments('-Wconversion', '-Wshadow', '-Wstrict-prototypes',
  '-Wmissing-prototypes', '-Wcast-qual', '-Wwrite-strings', '-Wformat=2', '-Wvla', '-Wundef',
  '-Werror=implicit-function-declaration')

public_include = include_directories('include')
private_include = include_directories('lib')
python = find_program('python3')
threads_dep = dependency('threads')
system_dep = on_windows ? declare_dependency(link_args: system_libraries) : threads_dep

# Every installed executable takes this.
program_dep = declare_dependency()
if standalone
  subdir('pkgconfig/standalone')
endif

subdir('lib/util')
subdir('lib/stack')

# What the optional parts need. On "auto", a part that lacks one of these is left out.
needs = {
  'sdk': {'libcrypto': '>=3.0', 'libnghttp2': [], 'libpcre2-8': '>=10.30', 'libprotobuf-c': '>=1.4',
          'libssl': '>=3.0', 'libutf8proc': [], 'msgpack': []},
  'stackctl': {'libarchive': '>=3.4', 'libcrypto': [], 'libmicrohttpd': '>=0.9.74',
               'libpcre2-8': '>=10.30', 'sqlite3': '>=3.31'},
}
found = {}
builds = {}
foreach part, modules : needs
  wanted = get_option(part).disable_auto_if(meson.is_subproject())
  missing = []
  foreach name, version : wanted.disabled() ? {} : modules
    options = {'version': version, 'static': standalone, 'required': wanted}
    if name == 'msgpack'
      module = dependency(name, 'msgpack-c', kwargs: options)
    else
      module = dependency(name, kwargs: options)
    endif
    found += {name: module}
    missing += module.found() ? [] : [name]
  endforeach
  if part == 'sdk' and not wanted.disabled()
    # Newer protobuf-c has only protoc-gen-c, which protoc runs for --c_out.
    protoc = find_program('protoc-c', 'protoc', native: true, required: wanted)
    missing += protoc.found() ? [] : ['protoc-c']
  endif

  builds += {part: not wanted.disabled() and missing == []}
  status = builds[part] ? 'built' : 'left out'
  if missing != []
    status += ', because these were not found: ' + ', '.join(missing)
  endif
  summary(part == 'sdk' ? 'SDK and providers' : part, status, section: 'Besides the library')
endforeach
with_sdk = builds['sdk']
with_stackctl = builds['stackctl']

if with_sdk
  subdir('proto')
  subdir('lib/plugin')
  subdir('provider/stack')
  subdir('provider/script')
  subdir('provider/cloudinit')
endif
if with_stackctl
  subdir('lib/stackctl')
  subdir('provider/stackctl')
endif
if not standalone
  subdir('pkgconfig')
endif
if not standalone and not meson.is_subproject()
  subdir('docs/reference/generator')
endif
subdir('tests')
