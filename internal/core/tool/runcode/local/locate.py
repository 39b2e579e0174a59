"""Prints where this Python is, and what a sandbox must let it read."""

import json
import os
import sys

if sys.version_info < (3, 8):
    sys.exit("it is Python %d.%d" % sys.version_info[:2])

# Never a whole prefix, nor whatever is on sys.path: either may be a project's
# folder, with its secrets.
PREFIXES = ["/", "/usr", "/usr/local", sys.prefix, sys.exec_prefix, sys.base_prefix, sys.base_exec_prefix]
PARTS = ["lib", "lib64", "fonts", "share/fonts", "share/matplotlib", "share/zoneinfo"]

paths = [os.path.join(prefix, part) for prefix in PREFIXES for part in PARTS]
paths += [sys.executable, os.path.join(sys.prefix, "pyvenv.cfg")]
paths += ["/dev/urandom", "/etc/ld.so.cache", "/etc/matplotlibrc", "/etc/mime.types"]
paths += [getattr(sys.modules.get("sitecustomize"), "__file__", "")]
with open("/proc/self/maps") as maps:  # the loader and libraries, wherever they are
    paths += [line.split(None, 5)[5].rstrip("\n") for line in maps if ".so" in line]

readable = {os.path.realpath(path) for path in paths if os.path.exists(path)}
print(json.dumps({"executable": sys.executable, "readable": sorted(readable)}))
