project('libstack', 'c',
  version: '0.12.0',
  meson_version: '>=1.0.0',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized', 'b_pie=true',
                    'libdir=lib'],
)

cc = meson.get_compiler('c')
standalone = get_option('standalone')
on_windows = host_machine.system() == 'windows'
on_macos = host_machine.system() == 'darwin'
with_sdk = get_option('sdk').disable_auto_if(meson.is_subproject()).allowed()
with_stackctl = get_option('stackctl').disable_auto_if(meson.is_subproject()).allowed()

add_project_arguments('-DSTACK_BUILD_VERSION="@0@"'.format(meson.project_version()),
  '-DSTACK_PRINTF_DIALECT=' + (cc.get_id() == 'gcc' ? 'gnu_printf' : 'printf'),
  cc.get_supported_arguments('-fstack-protector-strong', '-ffunction-sections'),
  language: 'c')
if on_windows
  # C99's formats and exact decimals, which Microsoft's older C library lacks.
  add_project_arguments('-D__USE_MINGW_ANSI_STDIO=1', language: 'c')
  system_libraries = ['-fstack-protector-strong', '-lws2_32', '-lbcrypt', '-ladvapi32', '-lntdll']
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

# Each shared library exports what its .map file lists, and nothing else.
list_exports = [python, files('lib/exports.py'), host_machine.system(), '@INPUT@', '@OUTPUT@']
exports_flag = {'windows': '', 'darwin': '-Wl,-exported_symbols_list,'}.get(
  host_machine.system(), '-Wl,--version-script=')

# Every installed executable takes this.
program_dep = declare_dependency()
if standalone
  subdir('provider/standalone')
endif
jansson_dep = dependency('jansson', version: '>=2.14', static: standalone)

subdir('lib/base')
subdir('lib/os')
subdir('lib/stack')
if with_sdk
  subdir('proto')
  subdir('lib/plugin')
  subdir('provider/stack')
  subdir('provider/script')
  subdir('provider/cloudinit')
endif
if with_stackctl
  subdir('lib/tool')
  subdir('provider/stackctl')
  subdir('provider/credentials')
endif
if not standalone
  subdir('lib/reference')
  subdir('pkgconfig')
endif
subdir('tests')
