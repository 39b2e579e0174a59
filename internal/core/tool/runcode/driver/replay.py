"""Gives a program the same clock and random numbers each time that it is run.

Random numbers come from a seed that the server keeps. Readings of the clock are
true ones, which go to the server with each reply and come back with the code.
Importing this module puts both in the place of Python's own.
"""

import binascii
import collections
import contextlib
import datetime
import gc
import hashlib
import itertools
import os
import queue  # noqa: F401 - like threading, it must bind the true clock for its timeouts
import random
import sys
import threading
import time

true_time_ns, true_sleep = time.time_ns, time.sleep
MAIN_THREAD = threading.get_ident()

# A program's first readings are exact. After each such number of them the clock's
# step doubles, so that a loop that watches the clock leaves a short record.
READINGS_PER_STEP = 512
FIRST_STEP_NS = 500_000
# The monotonic clocks count from here, which leaves their floats more precision.
MONOTONIC_ORIGIN_NS = 1_700_000_000 * 10**9


def is_main_thread():
    return threading.get_ident() == MAIN_THREAD


def current_reader():
    """Returns a number for the module that reads the clock, and for whether the main thread
    does. Each reader gets its own readings again, so one that reads more often or less than
    before, as an event loop does while it waits for threads, does not shift the others'."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    return binascii.crc32(ascii((frame.f_globals.get("__name__"), is_main_thread())).encode())


class Clock:
    """A reading is [reader, time, how many times in a row the reader got that]."""

    def __init__(self):
        self.lock = threading.RLock()
        self.last = 0
        self.begin([], True)

    def begin(self, readings, caught_up):
        with self.lock:
            self.recorded = collections.defaultdict(collections.deque)
            for reading in readings:
                self.recorded[reading[0]].append(reading)
            self.new, self.newest = [], {}
            self.taken, self.caught_up = len(readings), caught_up

    def go_live(self):
        with self.lock:
            self.recorded.clear()
            self.caught_up = True

    def take_new_readings(self):
        with self.lock:
            new, self.new, self.newest = self.new, [], {}
        return new

    def read(self):
        reader = current_reader()
        with self.lock:
            recorded = self.recorded.get(reader)
            if not recorded:
                return self.read_true(reader)
            reading = recorded[0]
            reading[2] -= 1
            if reading[2] <= 0:
                recorded.popleft()
            return reading[1]

    def read_true(self, reader):
        now = max(true_time_ns(), self.last)
        doublings = self.taken // READINGS_PER_STEP
        if not (self.new and doublings and now - self.last < FIRST_STEP_NS << doublings):
            self.last = now
        newest = self.newest.get(reader)
        if newest and newest[1] == self.last:
            newest[2] += 1
        else:
            self.newest[reader] = [reader, self.last, 1]
            self.new.append(self.newest[reader])
            self.taken += 1
        return self.last

    def sleep(self, seconds):
        """Skips a wait that the program has had before, unless other threads may count on it."""
        can_skip = not self.caught_up and threading.active_count() == 1
        true_sleep(min(seconds, 0) if can_skip else seconds)


class Entropy:
    """A stream of random bytes that is as hard to predict as its seed. Other threads draw
    in no fixed order, so the main one has a stream to itself."""

    def begin(self, seed):
        self.seed, self.counters = seed.encode(), (itertools.count(), itertools.count())

    def read(self, size, flags=0):
        if size < 0:
            raise ValueError("negative argument not allowed")
        stream = int(is_main_thread())
        return hashlib.shake_256(b"%b %d %d" % (self.seed, stream, next(self.counters[stream]))).digest(size)


clock, entropy = Clock(), Entropy()
seeded_by_code = False  # whether the code has chosen the state of the module random


def begin(seed, readings, caught_up):
    """Starts a program. The shared generators start afresh unless the code has seeded them,
    or a fork would draw the same numbers as the run that it was made from."""
    clock.begin(readings, caught_up)
    entropy.begin(seed)
    if not seeded_by_code:
        random._inst.seed()
    with contextlib.suppress(KeyError, AttributeError):
        numpy_random = sys.modules["numpy.random"]
        shared = numpy_random.mtrand._rand._bit_generator
        if shared._seed_seq is not None:  # numpy.random.seed clears it
            shared.state = type(shared)().state


class Builtin:
    """Wraps a function, which would become a method in a class that holds it, as logging.Formatter does."""

    def __init__(self, function):
        self.function = function

    def __call__(self, *args):
        return self.function(*args)


def replace_clocks():
    def seconds():
        return clock.read() / 1e9

    def monotonic_ns():
        return clock.read() - MONOTONIC_ORIGIN_NS

    def of_now(convert):
        return lambda when=None: convert(seconds() if when is None else when)

    def clock_ns(which):
        if which == time.CLOCK_REALTIME:
            return clock.read()
        return monotonic_ns() if which == time.CLOCK_MONOTONIC else true_clock_ns(which)

    asctime, strftime, true_clock_ns = time.asctime, time.strftime, time.clock_gettime_ns
    replacements = {
        "time": seconds,
        "time_ns": clock.read,
        "monotonic": lambda: monotonic_ns() / 1e9,
        "monotonic_ns": monotonic_ns,
        "perf_counter": lambda: monotonic_ns() / 1e9,
        "perf_counter_ns": monotonic_ns,
        "clock_gettime": lambda which: clock_ns(which) / 1e9,
        "clock_gettime_ns": clock_ns,
        "localtime": of_now(time.localtime),
        "gmtime": of_now(time.gmtime),
        "ctime": of_now(time.ctime),
        "asctime": lambda when=None: asctime(when or time.localtime()),
        "strftime": lambda layout, when=None: strftime(layout, when or time.localtime()),
        "sleep": clock.sleep,
    }
    for name, function in replacements.items():
        setattr(time, name, Builtin(function))

    # These types are written in C, and pandas needs them to stay the same types.
    set_class_method(datetime.date, "today", lambda cls: cls.fromtimestamp(seconds()))
    set_class_method(datetime.datetime, "now", lambda cls, tz=None: cls.fromtimestamp(seconds(), tz))
    set_class_method(datetime.datetime, "utcnow", lambda cls: cls.now(datetime.timezone.utc).replace(tzinfo=None))


def set_class_method(builtin_type, name, function):
    """Replaces a method that nothing has looked up yet, so that no cache holds the old one."""
    (attributes,) = gc.get_referents(vars(builtin_type))
    attributes[name] = classmethod(function)


def replace_randomness():
    # secrets, uuid and numpy's generators draw on these.
    os.urandom = os.getrandom = random._urandom = entropy.read
    sys.modules["_uuid"] = None  # it reads the system's clock for uuid1
    true_seed, true_setstate = random.Random.seed, random.setstate

    def seed(generator, a=None, version=2):
        true_seed(generator, entropy.read(32) if a is None else a, version)

    def seed_shared(a=None, version=2):
        global seeded_by_code
        seeded_by_code = a is not None
        random._inst.seed(a, version)

    def setstate_shared(state):
        global seeded_by_code
        seeded_by_code = True
        true_setstate(state)

    random.Random.seed, random.seed, random.setstate = seed, seed_shared, setstate_shared


replace_clocks()
replace_randomness()
