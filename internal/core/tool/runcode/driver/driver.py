"""Executes a run's code, one call after another.

Arguments: the settings as JSON, the descriptor of requests and that of replies.
Each message is one line of JSON. Whatever the code prints goes to descriptors 1
and 2, which carry no messages.
"""

import sys

del sys.path[0]  # the working folder, whose files must not stand in for the standard library

import ast
import binascii
import builtins
import contextlib
import functools
import io
import json
import linecache
import mmap
import os
import resource
import threading
import traceback
import types
import warnings
from importlib.machinery import ModuleSpec
from time import monotonic  # the true one, whatever replay.py does to the module

SETTINGS = types.SimpleNamespace(**json.loads(sys.argv[1]))
FOLDER = os.getcwd()
OUT = os.path.join(FOLDER, "out")
HEADROOM_BYTES = 4 << 20


@functools.lru_cache(maxsize=None)
def part(name):
    """Returns one of the driver's other files as a module."""
    module = types.ModuleType(name)
    exec(compile(SETTINGS.modules[name], f"<{name}>", "exec"), vars(module))
    return module


class Channel:
    """The two descriptors. Each request gets one reply, from whichever thread holds the lock."""

    def __init__(self, requests, replies):
        self.requests, self.replies = requests, replies
        self.lock = threading.Condition(threading.Lock())
        self.request_id = None
        self.code_is_running = False
        self.replay = None  # the module, once a program has come with a seed
        self.received_at = 0

    def receive(self):
        request = json.loads(self.requests.readline())
        self.received_at = monotonic()
        self.request_id = request["id"]
        return request

    def send(self, reply):
        clock = self.replay.clock.take_new_readings() if self.replay else []
        busy = monotonic() - self.received_at
        self.replies.write(json.dumps({"id": self.request_id, "clock": clock, "busy_seconds": busy, **reply}).encode() + b"\n")
        self.replies.flush()

    def exchange(self, reply):
        """Replies in the middle of the code, and returns the next request. No exception
        leaves it, as the code could catch that and go on with half a message read."""
        try:
            self.send(reply)
            request = self.receive()
        except BaseException as error:
            exit_over(error)
        if request.get("caught_up") and self.replay:
            self.replay.clock.go_live()
        return request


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
                reply["value"] = excerpt(repr(value), SETTINGS.max_value_bytes)
            if hasattr(type(value), "_repr_png_"):
                gallery.add(type(value)._repr_png_, value)
            gallery.take_figures()
    except BaseException as error:
        if not (isinstance(error, SystemExit) and error.code in (None, 0)):
            reply["traceback"] = excerpt(explain(error), SETTINGS.max_traceback_bytes)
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
        link = pending.pop()
        link.stack[:] = [frame for frame in link.stack if frame.filename.startswith(("<call ", FOLDER + os.sep))]
        pending += filter(None, [link.__cause__, link.__context__, *(getattr(link, "exceptions", None) or ())])
    text = "".join(report.format())
    if isinstance(error, MemoryError):
        text += SETTINGS.memory_hint
    return text


def excerpt(text, limit):
    data = text.encode(errors="backslashreplace")
    if len(data) > limit:
        half = limit // 2
        data = b"%b\n[%d bytes left out]\n%b" % (data[:half], len(data) - 2 * half, data[-half:])
    return data.decode(errors="ignore")


def no_input(prompt=""):
    raise EOFError("input() has nothing to read here; put the values in the code")


def set_limits():
    for name, limit in SETTINGS.rlimits.items():
        kind = getattr(resource, "RLIMIT_" + name)
        ceiling = resource.getrlimit(kind)[1]
        limit = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(kind, (limit, limit))


def list_written():
    """Returns the members of a reply that describe the files under out/."""
    try:
        is_empty = not os.listdir(OUT)
    except OSError:
        is_empty = True
    return {} if is_empty else part("files").describe(OUT, SETTINGS)


def run_program(request, filename, namespace, gallery, channel):
    if "replay" in request:
        channel.replay = part("replay")
        channel.replay.begin(**request["replay"])
    with channel.lock:
        channel.code_is_running = True
    reply = call(request.get("code", ""), filename, namespace, gallery)
    with channel.lock:  # a thread that the code has left behind may be in a call
        channel.code_is_running = False
    return {**reply, **list_written()}


def serve(channel):
    set_limits()
    gallery = Gallery()
    sys.meta_path.append(gallery)
    os.environ["MPLBACKEND"] = "module://" + gallery.BACKEND
    warnings.filterwarnings("ignore", ".*cannot (be shown|show the figure)")  # it is, when the call ends
    builtins.input = no_input
    sys.argv = [""]
    sys.path.append(FOLDER)
    os.makedirs(OUT, exist_ok=True)
    main = sys.modules["__main__"] = types.ModuleType("__main__")  # where pickle looks for classes
    builtins.tools = part("tools")
    builtins.tools._connect(builtins.tools, channel, SETTINGS)

    # The first request has no code, and its reply says that the limits are set.
    programs = 0
    while True:
        request = channel.receive()
        if "put" in request:
            reply = part("files").put(FOLDER, **request["put"])
        elif "get" in request:
            reply = part("files").get(OUT, **request["get"])
        else:
            reply = run_program(request, f"<call {programs}>", vars(main), gallery, channel)
            programs += 1
        channel.send(reply)


def exit_over(error):
    """Exits without a traceback, which would be of this file and not of the model's code."""
    os._exit(SETTINGS.out_of_memory_status if isinstance(error, MemoryError) else 1)


try:
    serve(Channel(open(int(sys.argv[2]), "rb"), open(int(sys.argv[3]), "wb")))
except BaseException as error:
    exit_over(error)
