"""Prints the Python version and the installed libraries, the best known first."""

import json
import platform
from importlib import metadata

FIRST = ["numpy", "pandas", "matplotlib", "scipy", "sympy", "scikit-learn", "statsmodels", "seaborn", "pillow", "openpyxl"]
OF_NO_USE = {"", "pip", "setuptools", "wheel"}

versions = {}
for library in metadata.distributions():
    about = library.metadata or {}
    versions.setdefault(about.get("Name", "").lower(), about.get("Version"))

names = [name for name in FIRST if name in versions] + sorted(versions.keys() - OF_NO_USE - set(FIRST))
print(json.dumps({"python": platform.python_version(), "libraries": [f"{name} {versions[name]}" for name in names]}))
