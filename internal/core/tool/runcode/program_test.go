//go:build linux

package runcode_test

import (
	"context"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

// A host has three tools: "echo" answers with its arguments, "text" with a string of them,
// and "large" with a blob. It refuses any other call.
type host struct {
	batches []tool.ProgramBatch
	before  []tool.ProgramCall // that the program must ask for again before any other
}

var largeText = strings.Repeat("雪", 300_000)

func (h *host) Call(_ context.Context, batch tool.ProgramBatch) (answers []tool.ProgramAnswer, err error) {
	for _, call := range batch.Calls {
		switch i := slices.Index(h.before, call); {
		case i >= 0:
			h.before = slices.Delete(h.before, i, i+1)
		case !h.CaughtUp() && batch.CanWait:
			return nil, tool.ErrNotYet
		case !h.CaughtUp():
			return nil, tool.ErrDiverged
		}
		switch {
		case call.Problem != "":
			answers = append(answers, tool.ProgramAnswer{Status: "invalid", Text: call.Problem})
		case call.Name == "echo":
			answers = append(answers, tool.ProgramAnswer{Status: "ok", Text: call.Arguments})
		case call.Name == "text":
			answers = append(answers, tool.ProgramAnswer{Status: "ok", Text: strings.Trim(call.Arguments, `"`)})
		case call.Name == "large":
			answers = append(answers, tool.ProgramAnswer{Status: "ok", Whole: tool.NewBlob([]byte(largeText))})
		case call.Name == "wait":
			return nil, tool.ErrInterrupted
		default:
			answers = append(answers, tool.ProgramAnswer{Status: "denied", Text: "not today"})
		}
	}
	h.batches = append(h.batches, batch)
	return answers, nil
}

func (h *host) CaughtUp() bool { return len(h.before) == 0 }

func (h *host) calls() (calls []tool.ProgramCall) {
	for _, batch := range h.batches {
		calls = append(calls, batch.Calls...)
	}
	return calls
}

func newProgram(h *host) *tool.Program {
	return &tool.Program{Host: h, ShownBytes: 1 << 20, ReadBlob: func(_ context.Context, blob tool.Blob) ([]byte, error) { return blob.Data, nil }}
}

// replayable returns a program of a run whose programs can be run again.
func replayable(h *host, seed string, earlier ...tool.Call) *tool.Program {
	p := newProgram(h)
	p.Replay = &tool.Replay{Seed: seed, Earlier: func() []tool.Call { return earlier }}
	return p
}

func TestCallsFromCode(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		r := p.run(t)
		r.OK("def failure(f, *args):\n  try: f(*args)\n  except tools.Error as e: return e")
		for _, tt := range []struct{ code, want string }{
			{"tools.call('echo', {'id': 2**70 + 1, 'name': '雪'})", "{'id': 1180591620717411303425, 'name': '雪'}"},
			{"import tools as t\nfrom tools import call\nt is tools, call('echo')", "(True, {})"},
			{"tools.call('text', 'no JSON'), tools.call('text', 'NaN')", "('no JSON', 'NaN')"},
			{"import datetime\ntools.call('echo', {'on': datetime.date(2030, 1, 2)})", "{'on': '2030-01-02'}"},
			{"import uuid\ntools.call('echo', [uuid.UUID(int=1)])", "['00000000-0000-0000-0000-000000000001']"},
			{"tools.call_many(('echo', {'n': n}) for n in range(3)), tools.call_many([])", "([{'n': 0}, {'n': 1}, {'n': 2}], [])"},
			{"[text == '雪' * 300_000 for text in tools.call_many([('large', {})] * 3)]", "[True, True, True]"},
			{"e = failure(tools.call, 'pay')\nstr(e), e.tool, e.status", "('pay: not today', 'pay', 'denied')"},
			{"failure(tools.call_many, [('echo', {}), ('pay', {})]).results[0]", "{}"},
			{"tools.call_many([('pay', {}), ('echo', {})], return_exceptions=True)", "[Error('pay: not today'), {}]"},
			{"failure(tools.call, 'echo', {'a': {1}})", "Error('echo: the arguments are not JSON: they hold a set')"},
			{"failure(tools.call, 'echo', {'a': '\\ud800'}).status", "'invalid'"},
			{"failure(tools.call, 'echo', {'a': 'x' * 2**20})", "Error('echo: the arguments are larger than the limit of 1048576 bytes')"},
			{"failure(tools.call, 7)", `Error("a tool's name must be a str, not int")`},
			{"failure(tools.call_many, ['echo'])", "Error('call_many takes a list of (name, arguments); none was called')"},
			{"failure(tools.call_many, [('echo', {})] * 1001)", "Error('not run: the limit is 1000 calls in one program')"},
			{
				"from concurrent.futures import ThreadPoolExecutor\nwith ThreadPoolExecutor(4) as pool: got = list(pool.map(lambda n: tools.call('echo', n), range(40)))\ngot == list(range(40))",
				"True",
			},
		} {
			r.Program = newProgram(&host{})
			r.Want(tt.code, "[value]\n"+tt.want)
		}
		r.Program = newProgram(&host{})
		r.Want("print('before')\ntools.call('echo')\nprint('after')", "[stdout]\nbefore\nafter")
		r.Program = newProgram(&host{})
		r.Fails("tools.call_many([('pay', {}), ('echo', {})])", "line 1", "tools.Error: pay: not today (1 of 2 calls failed")
		r.Fails("tools.call('echo')", "only a program of a run can call tools")
	})
}

func TestOutputIsLimitedAcrossCalls(t *testing.T) {
	limits := defaultLimits
	limits.OutputBytes = 10 << 10
	onBoth(t, limits, func(t *testing.T, p fixture) {
		r := p.run(t)
		r.Program = newProgram(&host{})
		r.Fails("while True: print('y' * 4000, tools.call('echo'))", "printed more than the limit of 10 KiB")
	})
}

func TestAForgedReplyIsBounded(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		for _, reply := range []string{"{'calls': [{}] * 100_000}", "{'value': 'x' * 2**21}", "{'traceback': 'x' * 2**14}"} {
			r := p.run(t)
			r.Program = newProgram(&host{})
			r.Fails("tools._channel.exchange("+reply+")", "wrote to the channel")
		}
	})
}

func TestCodeThatLiesAboutItsTimeIsStopped(t *testing.T) {
	t.Parallel()
	limits := defaultLimits
	limits.Timeout = 300 * time.Millisecond
	r := runcodetest.NewRun(t, runcodetest.Manager(t), runcodetest.Local(t, local.Options{Limits: limits}))
	r.Program = newProgram(&host{})
	r.Fails(`import time
send = tools._channel.send
tools._channel.send = lambda reply: send({**reply, 'busy_seconds': 0})
for _ in range(5): time.sleep(0.2), tools.call('echo')`, "time limit")
}

func TestTimesOfNumpyAndPandasAsArguments(t *testing.T) {
	t.Parallel()
	if !hasLibrary(t, "pandas") {
		t.Skip("the sandbox's Python has no pandas")
	}
	r := runcodetest.NewRun(t, runcodetest.Manager(t), runcodetest.Local(t, local.Options{}))
	r.Program = newProgram(&host{})
	r.Want("import pandas\nat = pandas.Series(['2030-01-02', None], dtype='datetime64[ns]')\ntools.call('echo', [at, at.values, at.values[0]])",
		"[value]\n[['2030-01-02T00:00:00', None], ['2030-01-02T00:00:00', None], '2030-01-02T00:00:00']")
}

func hasLibrary(t *testing.T, name string) bool {
	return exec.Command(runcodetest.Python(t), "-I", "-c", "import importlib.util as u; assert u.find_spec('"+name+"')").Run() == nil
}

// chancyCode makes calls whose arguments depend on every source of time and chance.
const chancyCode = `
import datetime, os, random, secrets, time, uuid, logging
def draw():
    return [time.time(), time.time_ns(), time.monotonic(), time.perf_counter(), time.strftime('%c'), time.ctime(),
        time.clock_gettime(time.CLOCK_REALTIME), time.clock_gettime_ns(time.CLOCK_MONOTONIC),
        datetime.datetime.now(), datetime.datetime.utcnow(), datetime.datetime.today(), datetime.date.today(),
        random.random(), random.Random().random(), random.SystemRandom().random(), secrets.token_hex(), os.urandom(9).hex(),
        str(uuid.uuid4()), uuid.uuid1().time, list(set('abcdefghijklmnop')), *more()]
logging.Formatter('%(asctime)s').format(logging.makeLogRecord({}))
tools.call('echo', draw())
import threading
ticking = threading.Thread(target=lambda: [(time.time(), os.urandom(1)) for _ in range(os.getpid() % 50)])
ticking.start(), ticking.join()
turns, start = 0, time.time()
while time.time() < start + 0.02: turns += 1
tools.call('echo', [turns, draw()])
`

func TestAProgramThatIsRunAgainGetsTheSameClockAndRandomNumbers(t *testing.T) {
	more := "def more(): return []"
	if hasLibrary(t, "numpy") {
		more = "import numpy as np\ndef more(): return [np.random.rand(2), np.random.default_rng().random(), np.random.RandomState().rand()]"
	}
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		first, r := &host{}, p.run(t)
		r.Program = replayable(first, "seed")
		r.OK(more + chancyCode)

		again, r := &host{before: first.calls()}, p.run(t)
		program := replayable(again, "seed")
		for _, batch := range first.batches {
			program.Replay.Clock = append(program.Replay.Clock, batch.Clock...)
		}
		if n := len(program.Replay.Clock); n > 1000 {
			t.Errorf("watching the clock has left %d readings", n)
		}
		r.Program = program
		// The time of a file is the system's own.
		r.Want(more+chancyCode+"open('new', 'w').close()\ntime.time() >= os.stat('new').st_mtime", "[value]\nTrue")

		// Two runs that have the same past draw different numbers from then on.
		var drawn []string
		for _, seed := range []string{"one", "other"} {
			const draws = "\nimport random, uuid\nprint(random.random(), uuid.uuid4(), *more(), sep='\\n')"
			r := p.run(t)
			r.Program = replayable(&host{}, "seed")
			r.OK(more + draws)
			r.Program = replayable(&host{}, seed)
			drawn = append(drawn, strings.Split(r.OK(draws).Text, "\n")[1:]...)
		}
		if len(slices.Compact(slices.Sorted(slices.Values(drawn)))) != len(drawn) {
			t.Errorf("some are the same: %q", drawn)
		}

		r.Program = replayable(&host{}, "one")
		r.OK("random.seed(42)")
		r.Program = replayable(&host{}, "other")
		r.Want("random.random(), repr(datetime.datetime.now())[:18]", "[value]\n(0.6394267984578837, 'datetime.datetime(')")
	})
}

func TestEarlierProgramsRunAgainInANewInterpreter(t *testing.T) {
	earlier := func(code string, ended tool.Ending, before ...tool.ProgramCall) tool.Call {
		p := replayable(&host{before: before}, "seed")
		p.Replay.Ended = ended
		return tool.Call{Arguments: []byte(`{"code":"` + code + `"}`), Program: p}
	}
	echo := func(arguments string) tool.ProgramCall { return tool.ProgramCall{Name: "echo", Arguments: arguments} }
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		r := p.run(t)
		waits := replayable(&host{}, "seed")
		r.Program = waits
		if result := r.OK("x = 0\ntools.call('wait')"); result.Text != "" || waits.Ending != "" {
			t.Errorf("an interrupted program gave %q and the ending %q", result.Text, waits.Ending)
		}
		r.Program = replayable(&host{}, "seed",
			earlier(`import time\nprint('old')\ntime.sleep(3600)\nx = tools.call('echo', 20)`, tool.Finished, echo("20")),
			earlier(`x += 1\n1/0`, tool.Raised))
		r.Want("x * 2", "[value]\n42")

		// Each thread asks for its call while the one that was first before is still on its way.
		r = p.run(t)
		r.Program = replayable(&host{before: []tool.ProgramCall{echo("1")}}, "seed")
		r.Want("import threading\nlate = threading.Timer(0.05, tools.call, ['echo', 1])\nlate.start()\ntools.call('echo', 2)", "[value]\n2")

		for want, program := range map[string]*tool.Program{
			"it asked for a call that it had not made before": replayable(&host{before: []tool.ProgramCall{echo("1")}}, "seed"),
			"it ended without asking for all the calls":       replayable(&host{before: []tool.ProgramCall{echo("2"), echo("3")}}, "seed"),
			"an earlier program was run again":                replayable(&host{}, "seed", earlier("1/0", tool.Finished)),
		} {
			r := p.run(t)
			r.Program = program
			r.Fails("tools.call('echo', 2)", "took another path", want, "are gone")
			if program.Ending != tool.Diverged {
				t.Errorf("%s: the ending is %q", want, program.Ending)
			}
		}
	})
}
