"""Moves files into the working folder and out of out/. Each function returns a reply."""

import binascii
import contextlib
import gc
import hashlib
import io
import itertools
import os
import stat

MAX_NAME_LENGTH = 256  # the server refuses this many, so nothing that is cut here is kept
CHUNK_BYTES = 1 << 16


def put(folder, path, offset, data=""):
    path = os.path.join(folder, path)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        flags = os.O_WRONLY | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK | (os.O_APPEND if offset else os.O_TRUNC)
        with open(os.open(path, flags, 0o666), "wb") as file:
            file.write(binascii.a2b_base64(data))
    except OSError as error:
        return {"problem": error.strerror}
    return {}


def get(out, path, offset, size):
    try:
        with open_regular(os.path.join(out, path)) as file:
            file.seek(offset)
            return {"data": binascii.b2a_base64(file.read(size), newline=False).decode()}
    except OSError as error:
        return {"problem": error.strerror}


def describe(out, settings):
    if os.path.islink(out):
        return {"files": [{"name": "", "problem": "it is a link"}]}
    flush_open_files()
    paths = list(itertools.islice(walk(out), settings.max_listed_files + 1))
    files = [describe_file(out, path, settings.max_file_bytes) for path in paths[: settings.max_listed_files]]
    return {"files": files, "more_files": len(paths) > len(files)}


def flush_open_files():
    """Writes what code has left in the buffers of files that it has not closed, as a script's exit would."""
    for thing in gc.get_objects():
        if type(thing) in (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom):
            with contextlib.suppress(Exception):
                if not isinstance(thing.name, int):  # a pipe could block
                    thing.flush()


def walk(out):
    """Yields the path of each file, in a fixed order, and of each folder that it does not enter:
    a link, or one whose name is too long already."""
    for folder, folders, names in os.walk(out):
        for name in list(folders):
            path = os.path.join(folder, name)
            if os.path.islink(path) or len(path) - len(out) > MAX_NAME_LENGTH:
                folders.remove(name)
                names.append(name)
        folders.sort()
        for name in sorted(names):
            yield os.path.join(folder, name)


def describe_file(out, path, max_bytes):
    name = path[len(out) + 1 :][:MAX_NAME_LENGTH]
    readable = name.encode(errors="replace").decode()
    if readable != name:
        return {"name": readable, "problem": "its name is not UTF-8"}
    if len(name) == MAX_NAME_LENGTH:
        return {"name": name}
    try:
        with open_regular(path) as file:
            size = os.fstat(file.fileno()).st_size
            if size > max_bytes:
                return {"name": name, "size": size}
            digest = hashlib.sha256()
            for chunk in iter(lambda: file.read(CHUNK_BYTES), b""):
                digest.update(chunk)
            return {"name": name, "size": size, "hash": digest.hexdigest()}
    except OSError as error:
        return {"name": name, "problem": error.strerror}


def open_regular(path):
    about = os.lstat(path)
    if not stat.S_ISREG(about.st_mode) or about.st_nlink > 1:
        raise OSError(0, "it is a link, or not a regular file")
    return open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")
