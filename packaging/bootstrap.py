"""Set Slopewise up in .venv, and then:

  run [ARGS]    open the app
  test [ARGS]   run the tests
  check         run the linters and the type checker
  build         make the self-contained app, in dist/

It needs only Python 3.11 or later.
"""

import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# PyInstaller packs whatever a library might import, so the test tools must be out of its sight.
ENVIRONMENT = ROOT / (".venv-build" if sys.argv[1:2] == ["build"] else ".venv")
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")

# What Qt's X11 and Wayland plugins and OpenGL load, and the Debian package that holds each.
LIBRARIES = {
    "libbrotlidec.so.1": "libbrotli1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libEGL.so.1": "libegl1",
    "libfontconfig.so.1": "libfontconfig1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libwayland-cursor.so.0": "libwayland-cursor0",
    "libwayland-egl.so.1": "libwayland-egl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-glx.so.0": "libxcb-glx0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
EXTRAS = {"run": set(), "test": {"test"}, "check": {"lint"}, "build": {"bundle"}}
CHECKS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def main(arguments):
    command, rest = (arguments or [None])[0], arguments[1:]
    if command not in EXTRAS:
        print(__doc__)
        return 0 if command in ("-h", "--help") else 2
    if sys.version_info < (3, 11):  # noqa: UP036 (this script is how people find out)
        sys.exit(f"Slopewise needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    if sys.platform == "linux" and (missing := missing_packages(command)):
        install_packages(missing)
    prepare_environment(EXTRAS[command])
    if command == "run":
        return subprocess.call([PYTHON, "-m", "slopewise", *rest])
    if command == "test":
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "2", *rest], cwd=ROOT)
    if command == "build":
        return subprocess.call([PYTHON, ROOT / "packaging" / "bundle.py"])
    codes = [subprocess.call([PROGRAMS / tool, *options], cwd=ROOT) for tool, *options in CHECKS]
    return int(any(codes))


def missing_packages(command):
    missing = []
    if not PYTHON.exists() and not any(map(importlib.util.find_spec, ("ensurepip", "pip"))):
        missing.append(f"python3.{sys.version_info.minor}-venv")
    if command != "check":
        missing += [package for library, package in LIBRARIES.items() if not loads(library)]
        if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
            missing.append("fonts-dejavu-core")
    if command == "test":
        missing += [] if shutil.which("Xvfb") else ["xvfb"]
        missing += [] if loads("libGLX_mesa.so.0") else ["libglx-mesa0", "libgl1-mesa-dri"]
    if command == "build" and not shutil.which("objdump"):
        missing.append("binutils")
    if command == "build" and not has_python_library():
        missing.append(f"libpython3.{sys.version_info.minor}")
    return missing


def has_python_library():
    """PyInstaller needs it, and Debian's own Python comes without it."""
    return sys.base_prefix != "/usr" or loads(f"libpython3.{sys.version_info.minor}.so.1.0")


def loads(library):
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_packages(packages):
    """If they cannot be installed, name them and go on: the app may well run without some."""
    say(f"These system packages are missing, by their Debian names: {' '.join(packages)}")
    if not shutil.which("apt-get"):
        say("Install their equivalents with your package manager.")
        return
    is_root = os.geteuid() == 0
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    apt = apt if is_root else ["sudo", *apt]
    if is_root or (shutil.which("sudo") and (os.environ.get("CI") or agrees())):
        subprocess.call([*apt, "update"])  # one broken source need not stop the install
        if subprocess.call([*apt, "install", "-y", "--no-install-recommends", *packages]) == 0:
            return
    say(f"To install them: sudo apt-get install {' '.join(packages)}")


def agrees():
    return sys.stdin.isatty() and input("Install them with sudo? [y/N] ").lower() in ("y", "yes")


def prepare_environment(extras):
    """The stamp says what was installed from, and with which extras."""
    sources = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(os.fsencode(ROOT) + sources).hexdigest()
    stamp = ENVIRONMENT / "installed.txt"
    installed = set(stamp.read_text().split()) if stamp.exists() and PYTHON.exists() else set()
    if installed >= {digest, *extras}:
        return
    say(f"Setting up {ENVIRONMENT}; the first time takes a minute or two.")
    stamp.unlink(missing_ok=True)
    if not PYTHON.exists():
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt")
    provide_pip()
    project = f".[{','.join(sorted(extras))}]" if extras else "."
    require([PYTHON, "-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", project])
    stamp.write_text(" ".join({digest, *extras, *(installed if digest in installed else ())}))


def provide_pip():
    """Debian ships venv without ensurepip, and uv makes environments without pip."""
    for module in (["pip", "--version"], ["ensurepip"]):
        if subprocess.run([PYTHON, "-m", *module], capture_output=True).returncode == 0:
            return
    require([sys.executable, "-m", "pip", "--python", PYTHON, "install", "-q", "pip"])


def require(command):
    if subprocess.call(command, cwd=ROOT):
        sys.exit(f"Set-up stopped, because this failed: {shlex.join(map(str, command))}")


def say(text):
    print(text, file=sys.stderr, flush=True)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
