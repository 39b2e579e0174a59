"""Executes a run's code, one call after another.

Arguments: the settings as JSON, the descriptor of requests and that of replies.
Each message is one line of JSON. Whatever the code prints goes to descriptors 1
and 2, which carry no messages.
"""

import ast
import binascii
import builtins
import contextlib
import io
import json
import linecache
import mmap
import os
import resource
import sys
import traceback
import types
import warnings
from importlib.machinery import ModuleSpec

SETTINGS = types.SimpleNamespace(**json.loads(sys.argv[1]))
FOLDER = os.getcwd()
MAX_TEXT_BYTES = 8 << 10
HEADROOM_BYTES = 4 << 20


class Gallery:
    """Collects the images of a call. It is also the importer of the matplotlib
    backend that feeds it, so that matplotlib loads only when the code asks."""

    BACKEND = "toolroom_gallery"

    def __init__(self):
        self.images, self.left_out = [], 0

    def find_spec(self, name, path=None, target=None):
        return ModuleSpec(name, self) if name == self.BACKEND else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        from matplotlib.backends.backend_agg import FigureCanvasAgg

        module.FigureCanvas = FigureCanvasAgg
        module.show = lambda *args, **kwargs: self.take_figures()

    def take_figures(self):
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot is None:
            return
        try:
            for number in pyplot.get_fignums():
                self.add(draw, pyplot.figure(number))
        finally:
            pyplot.close("all")

    def add(self, render, subject):
        png = render(subject) if len(self.images) < SETTINGS.max_images else None
        if png and len(png) <= SETTINGS.max_image_bytes:
            self.images.append(binascii.b2a_base64(png, newline=False).decode())
        else:
            self.left_out += 1

    def empty(self):
        contents = {"images": self.images, "left_out": self.left_out}
        self.images, self.left_out = [], 0
        return contents


def draw(figure):
    # A tight box may be somewhat larger than the figure.
    dpi = min(figure.dpi, 0.8 * SETTINGS.max_image_side / max(figure.get_size_inches()))
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=dpi, bbox_inches="tight")
    return png.getvalue()


def evaluate(code, filename, namespace):
    """Executes code, and returns the value of its last statement if that is an expression."""
    linecache.cache[filename] = (len(code), None, io.StringIO(code + "\n", None).readlines(), filename)
    module = ast.parse(code, filename)
    last = module.body.pop() if module.body and isinstance(module.body[-1], ast.Expr) else None
    statements = compile(module, filename, "exec")
    expression = last and compile(ast.Expression(last.value), filename, "eval")
    exec(statements, namespace)
    return eval(expression, namespace) if expression else None


def call(code, filename, namespace, gallery):
    # New streams, in case earlier code closed or replaced them.
    streams = sys.stdout, sys.stderr = text_stream(1), text_stream(2)
    reply = {}
    try:
        # Given back before an exception is reported, which takes memory too.
        with headroom():
            value = evaluate(code, filename, namespace)
            if value is not None:
                reply["value"] = excerpt(repr(value))
            if hasattr(type(value), "_repr_png_"):
                gallery.add(type(value)._repr_png_, value)
            gallery.take_figures()
    except BaseException as error:
        if not (isinstance(error, SystemExit) and error.code in (None, 0)):
            reply["traceback"] = excerpt(explain(error))
        with contextlib.suppress(Exception):
            gallery.take_figures()
    for stream in (*streams, sys.__stdout__, sys.__stderr__):
        with contextlib.suppress(Exception):
            stream.flush()
    return {**reply, **gallery.empty()}


def text_stream(descriptor):
    try:
        return open(descriptor, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False)
    except OSError:
        return None


def headroom():
    try:
        return mmap.mmap(-1, HEADROOM_BYTES, flags=mmap.MAP_PRIVATE)
    except OSError:
        return contextlib.nullcontext()


def explain(error):
    """Formats an exception with the frames of the model's own code only."""
    report = traceback.TracebackException.from_exception(error)
    pending = [report]
    while pending:
        part = pending.pop()
        part.stack[:] = [frame for frame in part.stack if frame.filename.startswith(("<call ", FOLDER + os.sep))]
        pending += filter(None, [part.__cause__, part.__context__, *(getattr(part, "exceptions", None) or ())])
    text = "".join(report.format())
    if isinstance(error, MemoryError):
        text += SETTINGS.memory_hint
    return text


def excerpt(text):
    data = text.encode(errors="backslashreplace")
    if len(data) > MAX_TEXT_BYTES:
        half = MAX_TEXT_BYTES // 2
        data = b"%b\n[%d bytes left out]\n%b" % (data[:half], len(data) - 2 * half, data[-half:])
    return data.decode(errors="ignore")


def no_input(prompt=""):
    raise EOFError("input() has nothing to read here; put the values in the code")


def serve(requests, replies):
    for name, limit in SETTINGS.rlimits.items():
        kind = getattr(resource, "RLIMIT_" + name)
        ceiling = resource.getrlimit(kind)[1]
        limit = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(kind, (limit, limit))

    gallery = Gallery()
    sys.meta_path.append(gallery)
    os.environ["MPLBACKEND"] = "module://" + gallery.BACKEND
    warnings.filterwarnings("ignore", ".*cannot (be shown|show the figure)")  # it is, when the call ends
    builtins.input = no_input
    sys.argv = [""]
    sys.path.append(FOLDER)
    main = sys.modules["__main__"] = types.ModuleType("__main__")  # where pickle looks for classes

    # The first request has no code, and its reply says that the limits are set.
    for number, line in enumerate(requests):
        request = json.loads(line)
        reply = call(request["code"], f"<call {number}>", vars(main), gallery)
        replies.write(json.dumps({"id": request["id"], **reply}).encode() + b"\n")
        replies.flush()


try:
    serve(open(int(sys.argv[2]), "rb"), open(int(sys.argv[3]), "wb"))
except MemoryError:
    os._exit(SETTINGS.out_of_memory_status)
except BaseException:
    os._exit(1)  # the traceback would be of this file, not of the model's code
