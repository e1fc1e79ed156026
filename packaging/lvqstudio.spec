# PyInstaller's recipe. `build.py` prepares the icon and runs it.
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from lvqstudio import __version__

root = Path(SPECPATH).parent
icon = str(root / "build" / "icon.png")
analysis = Analysis(
    [str(root / "packaging" / "launch.py")],
    pathex=[str(root)],
    datas=[
        (str(root / "resources"), "lvqstudio/shipped/resources"),
        (str(root / "docs"), "lvqstudio/shipped/docs"),
        *collect_data_files("sklearn.datasets", includes=["data/*", "descr/*"]),
        *collect_data_files("ziamath"),
        *collect_data_files("ziafont"),
        *collect_data_files("latex2mathml"),
    ],
    # Commands, pages, codecs and the formulas' fonts are imported by name.
    hiddenimports=[
        name
        for package in ("lvqstudio", "ftfy", "ziamath", "ziafont")
        for name in collect_submodules(package)
    ],
    # torch only makes the deep weights; readline is under the GPL.
    excludes=["torch", "transformers", "onnx", "readline", "tkinter", "matplotlib", "pandas"],
)
modules = PYZ(analysis.pure)


def program(name, console):
    options = {"name": name, "console": console, "icon": None if sys.platform == "linux" else icon}
    return EXE(modules, analysis.scripts, exclude_binaries=True, upx=False, **options)


programs = [program("lvqstudio", console=True)]
if sys.platform != "linux":
    # A double click must not open a terminal beside the window.
    programs.append(program("LVQ Studio", console=False))
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="lvqstudio", upx=False)

if sys.platform == "darwin":
    kinds = {"lvqproj": "project", "lvq": "model", "lvqlesson": "lesson"}
    documents = [
        {
            "CFBundleTypeName": f"LVQ Studio {kind}",
            "CFBundleTypeExtensions": [suffix],
            "CFBundleTypeRole": "Editor",
        }
        for suffix, kind in kinds.items()
    ]
    BUNDLE(
        folder,
        name="LVQ Studio.app",
        icon=icon,
        bundle_identifier="org.lvqstudio.app",
        version=__version__,
        info_plist={"CFBundleExecutable": "LVQ Studio", "CFBundleDocumentTypes": documents},
    )
