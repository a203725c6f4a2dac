"""Writes a built game as a folder that `load` opens, or as a wheel that brings its own runtime."""

from __future__ import annotations

import contextlib
import json
import keyword
import re
import shutil
import subprocess
import sys
import tempfile
from importlib import metadata
from pathlib import Path

import jinja2
from packaging.version import InvalidVersion, Version

import cardwright
from cardwright import Error
from cardwright.contract.binaries import code_checksum
from cardwright.contract.digests import digest
from cardwright.contract.errors import UsageError
from cardwright.contract.weights import pack_weights
from cardwright.toolkit import MANIFEST, holds_sources, matchmaker_of
from cardwright_compiler import CompiledBuild, core_module

from .writing import Writer

_TAKEN = {*sys.stdlib_module_names, "cardwright", "cardwright_compiler", "cardwright_tools"}
_BUILT_NAME = re.compile(r"[\w.-]+\.(so|pyd|pyx|weights)")


def package_name(game: str, asked: str | None) -> str:
    name = f"{game.lower()}_rules" if asked is None else asked
    if not re.fullmatch(r"[A-Za-z](\w*[A-Za-z0-9])?", name, re.ASCII) or keyword.iskeyword(name):
        raise UsageError(f'"{name}" cannot be imported. Give a --name of ASCII letters, digits and "_".')
    if name.lower() in _TAKEN:
        raise UsageError(f'The name "{name}" belongs to Python or Cardwright. Give another --name.')
    return name


def write_module(build: CompiledBuild, folder: Path, specialize: bool, writer: Writer) -> list[Path]:
    """The manifest goes last, so a build that fails leaves the earlier one whole."""
    if holds_sources(folder):
        raise UsageError(f"{folder} holds a game's sources. Give --out a folder of its own.")
    writer.check(folder / MANIFEST)
    _make_folder(folder)
    core = core_module(portable=True)
    built, programs = [core], {}
    for program in dict.fromkeys(mode["program"] for mode in build.catalog["modes"].values()):
        module, layout = build.native(program, portable=True, specialize=specialize)
        programs[program] = {"module": module.name, "layout": layout}
        built += [module, module.with_name(module.name.partition(".")[0] + ".pyx")]
    contents = {file.name: file.read_bytes() for file in built}
    trained, game = {}, cardwright.Game(build)
    for mode in game.modes:
        if weights := matchmaker_of(game).trained.ready(mode):
            trained[mode] = f"trained_{digest(weights).hex()[:24]}.weights"
            contents[trained[mode]] = pack_weights(weights)
    names = list(contents)
    outdated = _files_of_earlier_build(folder) - set(names)
    for name, content in contents.items():
        writer.write(folder / name, content)
    manifest = {
        "runtime": cardwright.__version__,
        "files": {name: code_checksum(content) for name, content in contents.items()},
        "core": core.name,
        "programs": programs,
        "trained": trained,
        "catalog": build.catalog,
    }
    writer.write(folder / MANIFEST, json.dumps(manifest, separators=(",", ":")).encode())
    for name in outdated:
        (folder / name).unlink(missing_ok=True)
    return [folder / name for name in (*names, MANIFEST)]


def write_wheel(
    build: CompiledBuild, folder: Path, package: str, version: str, specialize: bool, writer: Writer
) -> Path:
    try:
        version = str(Version(version))
    except InvalidVersion:
        raise UsageError(f'"{version}" is not a version. Write one like 1.2.') from None
    _make_folder(folder)
    with tempfile.TemporaryDirectory(prefix="cardwright-") as scratch:
        project = Path(scratch)
        write_module(build, project / package, specialize, writer)
        runtime = Path(cardwright.__file__).parent
        shutil.copytree(runtime, project / package / "_runtime", ignore=shutil.ignore_patterns("__pycache__"))
        _copy_licence(project / package / "_runtime")
        _offer_adapters(project / package)
        (project / package / "py.typed").touch()
        values = {"package": package, "version": version, "game": build.catalog["game"]}
        (project / package / "__init__.py").write_text(_render("package", values), encoding="utf-8")
        (project / "setup.py").write_text(_render("setup", values), encoding="utf-8")
        wheel = _run_setuptools(project)
        writer.write(folder / wheel.name, wheel.read_bytes())
    return folder / wheel.name


def _offer_adapters(package: Path) -> None:
    (package / "adapters").mkdir()
    (package / "adapters" / "__init__.py").touch()
    for file in (package / "_runtime" / "adapters").glob("[!_]*.py"):
        text = f"from .._runtime.adapters.{file.stem} import *\n"
        (package / "adapters" / file.name).write_text(text, encoding="utf-8")


def _copy_licence(folder: Path) -> None:
    with contextlib.suppress(metadata.PackageNotFoundError):
        for file in metadata.files("cardwright") or ():
            if file.name == "LICENSE":
                (folder / file.name).write_bytes(file.read_binary())


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Error(f"{folder} cannot be made a folder: {error.strerror}.") from None


def _files_of_earlier_build(folder: Path) -> set[str]:
    try:
        return set(filter(_BUILT_NAME.fullmatch, json.loads((folder / MANIFEST).read_bytes())["files"]))
    except (OSError, ValueError, KeyError, TypeError):
        return set()


def _render(name: str, values: dict[str, str]) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("cardwright_tools"), keep_trailing_newline=True
    )
    exported = [public for public in cardwright.__all__ if public not in ("from_save", "load", "resume")]
    return templates.get_template(f"wheel_{name}.py.j2").render(values, exported=exported, rl=_extra("rl"))


def _extra(name: str) -> list[str]:
    with contextlib.suppress(metadata.PackageNotFoundError):
        requirements = (line.partition(";") for line in metadata.requires("cardwright") or ())
        return [needed.strip() for needed, _, marker in requirements if f'"{name}"' in marker]
    return []


def _run_setuptools(project: Path) -> Path:
    script = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    ran = subprocess.run([sys.executable, "-c", script], cwd=project, capture_output=True, check=False)
    if ran.returncode:
        last_line = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Error(f"setuptools could not pack the wheel: {last_line}")
    return next((project / "dist").glob("*.whl"))
