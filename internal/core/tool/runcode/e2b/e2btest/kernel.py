"""A stand-in for a Jupyter kernel behind E2B's server: cells in, events out."""

import ast
import datetime
import io
import json
import sys

wire = sys.stdout


def emit(**event):
    print(json.dumps(event), file=wire, flush=True)


class Stream(io.TextIOBase):
    def __init__(self, kind):
        self.kind = kind

    def write(self, text):
        if text:
            emit(type=self.kind, text=text, timestamp=datetime.datetime.now().isoformat())
        return len(text)


sys.stdout, sys.stderr = Stream("stdout"), Stream("stderr")
namespace = {}
for count, line in enumerate(sys.stdin, 1):
    emit(type="number_of_executions", execution_count=count)
    emit(type="keepalive")
    emit(type="a_later_addition", text={"of": "another form"})
    try:
        cell = ast.parse(json.loads(line))
        last = cell.body.pop()
        exec(compile(cell, "<cell>", "exec"), namespace)
        value = eval(compile(ast.Expression(last.value), "<cell>", "eval"), namespace)
        emit(type="result", is_main_result=True, text=repr(value).strip("'"))
        emit(type="result", is_main_result=False, text="a display")
    except Exception as error:
        emit(type="error", name=type(error).__name__, value=str(error), traceback="")
    emit(type="end_of_execution")
