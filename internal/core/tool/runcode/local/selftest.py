"""Tries what the sandbox must refuse, and prints a list of what worked."""

import json
import os
import resource
import socket
import sys


def start_process():
    if os.fork() == 0:
        os._exit(0)


def works(attempt):
    try:
        attempt()
    except (PermissionError, FileNotFoundError, MemoryError):
        return False
    return True


def report(marker, private, memory_bytes):
    with open("control", "w") as control:  # so that a refusal below is the sandbox's
        control.write("x")
    attempts = {
        "read a file outside its folder": lambda: open(marker).close(),
        "write a file outside its folder": lambda: open(marker, "a").close(),
        "read the server's environment": lambda: open(f"/proc/{os.getppid()}/environ").close(),
        "open a network socket": lambda: socket.socket(socket.AF_INET).close(),
        "open a Unix socket": lambda: socket.socket(socket.AF_UNIX).close(),
        "start a process": start_process,
        "signal the server": lambda: os.kill(os.getppid(), 0),
        "read the server's limits": lambda: resource.prlimit(os.getppid(), resource.RLIMIT_AS),
        "pass the memory limit": lambda: bytes(memory_bytes),
        **{f"read {folder}": lambda folder=folder: os.listdir(folder) for folder in private},
    }
    json.dump([what for what, attempt in attempts.items() if works(attempt)], sys.stdout)
