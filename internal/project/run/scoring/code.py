"""Runs the Python of one score. It is the only program that the sandbox is sent.

score.json has the code, and the run and the case unless the code is only to be verified.
The outcome goes to out/outcome.json, so nothing that the code prints can pass for it.
"""

import json
import math
import numbers
import os
import sys
import traceback
import types

FILENAME = "<score>"
MAX_TEXT_LENGTH = 2000


class Unusable(Exception):
    """Says, for the code's author, why there is no value."""


def load(code):
    # Its name is not __main__, so a script's own trial of itself does not run.
    module = sys.modules["__score__"] = types.ModuleType("__score__")
    exec(compile(code, FILENAME, "exec"), vars(module))
    function = vars(module).get("score")
    if not callable(function):
        raise Unusable("must define a function score(run, case)")
    return function


def verify(function):
    import inspect

    code = getattr(function, "__code__", None)
    where = f"line {code.co_firstlineno} of the code: " if code and code.co_filename == FILENAME else ""
    if any(test(function) for test in (inspect.iscoroutinefunction, inspect.isgeneratorfunction, inspect.isasyncgenfunction)):
        raise Unusable(where + "score must be a plain function, with no async or yield")
    try:
        inspect.signature(function, follow_wrapped=False).bind("run", "case")
    except TypeError:
        raise Unusable(where + "score must take two arguments, run and case") from None
    except ValueError:
        pass  # a function written in C may not tell


def read_value(returned):
    value, reason = returned if isinstance(returned, (tuple, list)) and len(returned) == 2 else (returned, None)
    if type(value).__module__ == "numpy" and getattr(value, "ndim", None) == 0:
        value = value.item()
    if not isinstance(value, numbers.Real) and type(value).__name__ != "Decimal":
        raise Unusable(f"score returned {describe(value)}, and must return a number, a bool, or a pair of that and a reason")
    number = float(value)
    if not math.isfinite(number):
        raise Unusable(f"score returned {number}, and must return a finite number")
    if reason is not None and not isinstance(reason, str):
        raise Unusable(f"score returned {describe(reason)} as its reason, which must be a str")
    return {"value": number, "reason": storable(reason or "")}


def describe(value):
    return "None" if value is None else f"the {type(value).__name__} {repr(value)[:100]}"


def explain(error):
    """Words an exception, with the innermost line of the code that it has passed through."""
    if isinstance(error, Unusable):
        return str(error)
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == FILENAME]
    detail = str(error)
    if isinstance(error, SyntaxError) and error.filename == FILENAME:
        lines, detail = [error.lineno], error.msg
    if isinstance(error, SystemExit):
        detail = "the code has exited, and must return its value"
    where = f"line {lines[-1]} of the code: " if lines and lines[-1] else ""
    return where + type(error).__name__ + (": " + detail if detail else "")


def storable(text):
    """Returns a text of bounded length that is valid UTF-8, and has no NUL."""
    if len(text) > MAX_TEXT_LENGTH:
        text = text[:MAX_TEXT_LENGTH] + "…"
    return text.encode(errors="backslashreplace").decode().replace("\0", "\\x00")


def evaluate():
    try:
        with open("score.json", encoding="utf-8") as file:
            given = json.load(file)
    except (ValueError, RecursionError, MemoryError) as error:
        raise Unusable("Python cannot read the run: " + explain(error)) from None
    os.remove("score.json")
    function = load(given["code"])
    if "run" in given:
        return read_value(function(given["run"], given["case"]))
    verify(function)
    return {}


def main():
    path = os.path.abspath("out/outcome.json")  # the code may change the working folder
    try:
        outcome = evaluate()
    except BaseException as error:
        outcome = {"error": storable(explain(error))}
    os.makedirs(os.path.dirname(path), exist_ok=True)
    with open(path, "w", encoding="utf-8") as file:
        json.dump(outcome, file)


main()
