"""Calls the run's other tools. Toolroom makes each call, outside the sandbox."""

import json
import sys
import threading
from importlib.machinery import ModuleSpec

__all__ = ["Error", "call", "call_many"]

# How long a thread waits for the others to catch up, once none of them makes a call.
_PATIENCE_SECONDS = 2
_MAX_NAME_LENGTH = 200


class Error(Exception):
    """A call that gave no result.

    tool is the tool's name, and status is "error", "invalid" or "denied". From
    call_many, results has the result or the Error of each of its calls.
    """

    def __init__(self, message, tool=None, status="invalid"):
        super().__init__(message)
        self.tool, self.status, self.results = tool, status, None


def call(name, arguments=None):
    """Returns a tool's result, parsed if it is JSON, or raises Error."""
    (result,) = _make([_encode(name, arguments)])
    if isinstance(result, Error):
        raise result
    return result


def call_many(calls, return_exceptions=False):
    """Makes (name, arguments) calls at once, and returns their results in order.

    All are made even if some fail. It then raises the first Error, or with
    return_exceptions puts each Error in the place of its result.
    """
    batch = []
    for pair in calls:
        if not isinstance(pair, (tuple, list)) or len(pair) != 2:
            raise Error("call_many takes a list of (name, arguments); none was called")
        batch.append(_encode(*pair))
    results = _make(batch) if batch else []
    errors = [result for result in results if isinstance(result, Error)]
    if errors and not return_exceptions:
        errors[0].results = results
        if len(results) > 1:
            errors[0].args = (f"{errors[0]} ({len(errors)} of {len(results)} calls failed; this error's results has each outcome)",)
        raise errors[0]
    return results


def _encode(name, arguments):
    """Returns a call as it is sent. Even one that is plainly wrong is sent, to be recorded."""
    if not isinstance(name, str):
        return {"name": "", "problem": f"a tool's name must be a str, not {type(name).__name__}"}
    name = name[:_MAX_NAME_LENGTH].encode(errors="replace").decode()
    try:
        text = json.dumps({} if arguments is None else arguments, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_plain)
        size = len(text.encode())
    except (TypeError, ValueError, RecursionError) as error:
        return {"name": name, "problem": "the arguments are not JSON: " + ascii(str(error))[1:-1][:200]}
    if size > _settings.max_argument_bytes:
        return {"name": name, "problem": f"the arguments are larger than the limit of {_settings.max_argument_bytes} bytes"}
    return {"name": name, "arguments": text}


def _plain(value):
    """Converts dates, UUIDs, and the numbers and arrays of numpy and pandas."""
    kind = type(value).__name__
    if kind == "UUID":
        return str(value)
    if kind == "NaTType":  # a missing time, whose isoformat is "NaT"
        return None
    dtype = str(getattr(value, "dtype", ""))
    if type(value).__module__ == "numpy" and dtype.endswith("[ns]"):  # tolist would give integers
        value = value.astype(dtype.replace("[ns]", "[us]"))
    for method in "tolist", "isoformat":
        if hasattr(value, method):
            return getattr(value, method)()
    raise TypeError(f"they hold a {kind}")


def _make(batch):
    # The server has the limits for the whole program. These keep one message within bounds.
    if len(batch) > _settings.max_calls:
        raise Error(f"not run: the limit is {_settings.max_calls} calls in one program")
    if sum(len(one.get("arguments", "").encode()) for one in batch) > _settings.max_batch_bytes:
        raise Error(f"not run: the limit is {_settings.max_batch_bytes} bytes of arguments in one program")
    with _channel.lock:
        answers = _ask(batch)
    return [_decode(one["name"], answer) for one, answer in zip(batch, answers)]


def _ask(batch):
    """Returns the server's answers. The caller holds the channel's lock."""
    can_wait = threading.active_count() > 1
    while True:
        if not _channel.code_is_running:
            raise Error("the program that started this thread has ended")
        request = _channel.exchange({"calls": batch, "can_wait": can_wait})
        if not request.get("not_yet"):
            break
        can_wait = _channel.lock.wait(_PATIENCE_SECONDS)
    answers = request["answers"]
    while request.get("more"):
        request = _channel.exchange({})
        answers += request["answers"]
    _channel.lock.notify_all()
    return answers


def _decode(name, answer):
    if answer["status"] != "ok":
        return Error(f"{name}: {answer['text']}" if name else answer["text"], name, answer["status"])
    try:
        return json.loads(answer["text"], parse_constant=_not_json)
    except (ValueError, RecursionError):
        return answer["text"]


def _not_json(constant):
    raise ValueError(constant)


class _Importer:
    """Answers `import tools`. It is asked last, so a tools.py of the code's own comes first."""

    def __init__(self, module):
        self.module = module

    def find_spec(self, name, path=None, target=None):
        return ModuleSpec(name, self) if name == "tools" else None

    def create_module(self, spec):
        return self.module

    def exec_module(self, module):
        pass


def _connect(module, channel, settings):
    """The driver calls this once, with this module."""
    global _channel, _settings
    _channel, _settings = channel, settings
    sys.meta_path.append(_Importer(module))
