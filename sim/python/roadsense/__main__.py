"""The package's `roadsense` command: the program, with `--plugin FILE` for code in Python."""

import argparse
import hashlib
import importlib.machinery
import importlib.util
import os
import sys
from pathlib import Path

from roadsense import _native
from roadsense._native import InputError
from roadsense._registry import registered

_BAD_INPUT = 2
_INTERRUPTED = 130


def _load(plugin: Path) -> bytes:
    """Runs a file as a module. Returns its code, and that of what it imports from beside it."""
    if not plugin.is_file():
        raise InputError(f"{plugin}: no such file")
    file = plugin.resolve()
    sys.path.insert(0, str(file.parent))
    # The file may be named like a module that is loaded, such as random.py.
    name = f"_plugin_{file.stem}" if file.stem in sys.modules else file.stem
    loader = importlib.machinery.SourceFileLoader(name, str(file))
    spec = importlib.machinery.ModuleSpec(name, loader, origin=str(file))
    spec.has_location = True
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Not through the loader, whose cache misses an edit within one second.
    exec(compile(file.read_bytes(), file, "exec"), vars(module))
    if not registered():
        raise InputError(
            f'{plugin}: has no class with @roadsense.policy("NAME"), '
            "and no fusion, kernel or metric"
        )

    sources = {file}
    for loaded in list(sys.modules.values()):
        source = Path(getattr(loaded, "__dict__", {}).get("__file__") or "")
        if source.is_relative_to(file.parent) and not source.is_relative_to(sys.prefix):
            sources.add(source)
    return b"".join(source.read_bytes() for source in sorted(sources) if source.is_file())


def _refuse_as_argument(plugin: Path, words: list[str]) -> None:
    """The program does not know that it is an input, and might write over it."""
    for word in words:
        named = word.partition("=")[2] if word.startswith("--") else word
        if os.path.exists(named) and plugin.samefile(named):  # noqa: PTH110
            raise InputError(f"{plugin}: is a plugin, so it can be no other input or output")


def main() -> int:
    """Runs the command in `sys.argv`, and returns its exit status."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--plugin", action="append", type=Path, default=[])
    try:
        own, words = parser.parse_known_args()
        code = b"".join(map(_load, own.plugin))
        for plugin in own.plugin:
            _refuse_as_argument(plugin, words)
    except (InputError, argparse.ArgumentError) as fault:
        print(fault, file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return _INTERRUPTED
    entries = registered(hashlib.sha256(code).hexdigest())
    status = _native.run_program([os.fsencode(word) for word in words], entries)
    if {"-h", "--help"} & set(words):
        print("--plugin FILE adds a file's policies, fusions, kernels and metrics; may repeat.")
    return status


if __name__ == "__main__":
    sys.exit(main())
