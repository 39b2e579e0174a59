"""Runs in the sandbox's Jupyter kernel, and stands between it and the driver.

What the code prints becomes the kernel's output. The driver's reply becomes the
value of the cell, in a form that no layer on the way will alter.
"""

import base64
import codecs
import json
import os
import select
import subprocess
import sys


class Relay:
    def __init__(self, encoded):
        options = json.loads(base64.b64decode(encoded))
        self.max_reply_bytes = options["max_reply_bytes"]
        their_requests, requests = os.pipe()
        self.replies, their_replies = os.pipe()
        self.requests = open(requests, "wb")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self.driver = subprocess.Popen(
            [sys.executable, *options["arguments"], str(their_requests), str(their_replies)],
            env={**inherited, **dict(pair.split("=", 1) for pair in options["environment"])},
            pass_fds=(their_requests, their_replies),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        os.close(their_requests)
        os.close(their_replies)

    def send(self, encoded):
        try:
            self.requests.write(base64.b64decode(encoded))
            self.requests.flush()
        except BrokenPipeError:
            pass  # the exit status says why
        decoder = codecs.getincrementaldecoder("utf-8")
        streams = {
            self.driver.stdout.fileno(): (sys.stdout, decoder("replace")),
            self.driver.stderr.fileno(): (sys.stderr, decoder("replace")),
        }
        pipes, reply, replied = [*streams, self.replies], bytearray(), False
        while True:
            # Once the call is over, what it printed is already in the pipes.
            over = replied or self.driver.poll() is not None
            ready = select.select(pipes, [], [], 0 if over else 0.05)[0]
            if over and not ready:
                break
            for pipe in ready:
                data = os.read(pipe, 1 << 16)
                if pipe in streams:
                    stream, text = streams[pipe]
                    stream.write(text.decode(data))
                else:
                    reply += data
                    replied = b"\n" in data or len(reply) > self.max_reply_bytes
                if not data or pipe == self.replies and replied:
                    pipes.remove(pipe)
        for stream, text in streams.values():
            stream.write(text.decode(b"", final=True))
            stream.flush()
        return "reply:" + base64.b64encode(reply).decode() if replied else f"exit:{self.driver.returncode}"
