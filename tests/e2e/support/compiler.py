"""Builds programs against the installed prefix, as a user would."""
import os
import shlex
import subprocess

from support.paths import PREFIX, clean_env

LIBDIR = PREFIX / "lib"
# A sanitized library needs sanitized programs.
EXTRA_FLAGS = shlex.split(os.environ.get("STACK_TEST_CFLAGS", ""))


def build_env(**extra):
    flags = " ".join(EXTRA_FLAGS)
    return clean_env(PKG_CONFIG_PATH=LIBDIR / "pkgconfig", CFLAGS=flags, CXXFLAGS=flags,
                     LDFLAGS=f"{flags} -Wl,-rpath,{LIBDIR}", **extra)


def compile_program(output, sources, packages, compiler="cc", flags=("-std=c11",)):
    found = subprocess.check_output(["pkg-config", "--cflags", "--libs", *packages],
                                    env=build_env(), text=True)
    subprocess.run([compiler, *flags, "-Wall", "-Wextra", "-Werror", *EXTRA_FLAGS, "-o", output,
                    *sources, *shlex.split(found), f"-Wl,-rpath,{LIBDIR}"], check=True)
    return output
