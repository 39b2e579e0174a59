//go:build linux

package runcode_test

import (
	"bytes"
	"context"
	"errors"
	"image/png"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/toolroom-dev/toolroom/internal/base/testenv"
	"github.com/toolroom-dev/toolroom/internal/core/tool"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/e2b"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/e2b/e2btest"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/local"
	"github.com/toolroom-dev/toolroom/internal/core/tool/runcode/runcodetest"
)

func TestMain(m *testing.M) {
	local.Main()
	os.Exit(m.Run())
}

// A fixture is a sandbox and the Manager of its interpreters.
type fixture struct {
	sandbox runcode.Sandbox
	manager *runcode.Manager
}

func (p fixture) run(t *testing.T) *runcodetest.Run {
	r := runcodetest.NewRun(t, p.manager, p.sandbox)
	t.Cleanup(func() { p.manager.Release(r.ID) })
	return r
}

// onBoth runs a test in the local sandbox and in the fake of E2B.
func onBoth(t *testing.T, limits runcode.Limits, test func(*testing.T, fixture)) {
	t.Parallel()
	t.Run("local", func(t *testing.T) {
		test(t, fixture{runcodetest.Local(t, local.Options{Limits: limits}), runcodetest.Manager(t)})
	})
	t.Run("e2b", func(t *testing.T) {
		sandbox, err := e2b.Open(t.Context(), e2btest.Start(t, runcodetest.Python(t)).Options(limits))
		if err != nil {
			t.Fatal(err)
		}
		test(t, fixture{sandbox, runcodetest.Manager(t)})
	})
}

var defaultLimits = runcode.DefaultLimits()

func TestResults(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		r := p.run(t)
		for _, tt := range []struct{ code, want string }{
			{"", "[no output]"},
			{"x = 20", "[no output]"},
			{"x * 2 + 2", "[value]\n42"},
			{"None", "[no output]"},
			{"'só' + '雪'", "[value]\n'só雪'"},
			{"x\ny = 1", "[no output]"},
			{"import sys\nprint('out')\nprint('err', file=sys.stderr, end='')\nx", "[stdout]\nout\n[stderr]\nerr\n[value]\n20"},
			{"import os\n_ = os.write(1, b'below Python')", "[stdout]\nbelow Python"},
			{"_ = os.write(1, b'a\\xffb\\xe2')", "[stdout]\na\uFFFDb\uFFFD"},
			{"_ = sys.stdout.buffer.write(b'a\\xffb')", "[stdout]\na\uFFFDb"},
			{"print('\\ud800')", "[stdout]\n\\ud800"},
			{"class Half:\n  def __repr__(self): return '\\ud800'\nHalf()", "[value]\n\\ud800"},
			{"sys.stdin.read()", "[value]\n''"},
			{"print('bye')\nsys.exit()", "[stdout]\nbye"},
			{"exit(0)", "[no output]"},
			{"sys.stdout.close()\nsys.stderr = None", "[no output]"},
			{"print(__name__, sys.argv)", "[stdout]\n__main__ ['']"},
			{"with open('mine.py', 'w') as f: f.write('z = 7')", "[no output]"},
			{"import mine\nmine.z", "[value]\n7"},
			{"import pickle\ntype(pickle.loads(pickle.dumps(Half()))) is Half", "[value]\nTrue"},
			{"import asyncio\nasyncio.run(asyncio.sleep(0.001, 'woke'))", "[value]\n'woke'"},
			{"len('" + strings.Repeat("x", 1<<20) + "')", "[value]\n1048576"},
			{"x", "[value]\n20"},
		} {
			r.Want(tt.code, tt.want)
		}
	})
}

func TestExceptionsKeepTheState(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		r := p.run(t)
		r.OK("import json, sys\ndef parse(text):\n    return json.loads(text)")
		text := r.Fails("kept = 1\nprint('before')\nparse('{')",
			"[stdout]\nbefore\n[traceback]\nTraceback", `File "<call 2>", line 3`, `File "<call 1>", line 3, in parse`,
			"return json.loads(text)", "JSONDecodeError: Expecting")
		text += r.Fails("try: parse('{')\nexcept ValueError as e: raise KeyError('k') from e", "JSONDecodeError", "direct cause", "KeyError: 'k'")
		text += r.Fails("kept = 2\ndef f(:", "line 2", "def f(:", "SyntaxError")
		text += r.Fails("kept = 3\n(yield)", "SyntaxError")
		if strings.Count(text, `File "`) != strings.Count(text, `File "<call `) {
			t.Errorf("there are frames that are not the model's:\n%s", text)
		}
		r.Fails("a\x00b", "null bytes")
		r.Fails("input('name? ')", "EOFError: input() has nothing to read")
		r.Fails("sys.exit(3)", "SystemExit: 3")
		r.Fails("raise KeyboardInterrupt", "KeyboardInterrupt")
		r.Fails("def f(): f()\nf()", "RecursionError")
		r.Fails("class Odd:\n  def __repr__(self): 1/0\nOdd()", "ZeroDivisionError")
		r.Fails("bytearray(10**10)", "MemoryError", "The memory limit is 512 MiB")
		r.Want("kept", "[value]\n1")
	})
}

func TestFullMemoryCanBeFreed(t *testing.T) {
	limits := defaultLimits
	limits.MemoryBytes = 96 << 20
	onBoth(t, limits, func(t *testing.T, p fixture) {
		r := p.run(t)
		r.Fails("hoard = []\nwhile True: hoard.append(bytearray(200))", "MemoryError", "96 MiB")
		r.Want("del hoard\nlen(bytearray(20 << 20))", "[value]\n20971520")
	})
}

func TestLostStateIsAnnouncedOnce(t *testing.T) {
	limits := defaultLimits
	limits.Timeout, limits.OutputBytes = 2*time.Second, 100<<10
	onBoth(t, limits, func(t *testing.T, p fixture) {
		for name, tt := range map[string]struct{ code, want string }{
			"endless loop":   {"while True: pass", "ran past the time limit of 2 s"},
			"endless output": {"while True: print('y' * 50)", "printed more than the limit of 100 KiB"},
			"crash":          {"import ctypes\nctypes.string_at(0)", "crashed with signal 11"},
			"abort":          {"os.abort()", "crashed with signal 6"},
			"exit":           {"os._exit(7)", "exited with status 7"},
			"memory kill":    {"os.kill(os.getpid(), 9)", "killed, perhaps because the machine ran out of memory"},
			"closed pipes":   {"os.closerange(0, 100)", "exited with status 1"},
			"forged reply": {
				"for fd in range(3, 20):\n  try: os.write(fd, b'{\"id\": \"\", \"value\": \"1\"}\\n')\n  except OSError: pass",
				"wrote to the channel that carries its results",
			},
		} {
			t.Run(name, func(t *testing.T) {
				r := p.run(t)
				r.OK("import os\nopen('file', 'w').close()")
				r.Fails("print('so far')\n"+tt.code, "[stopped]\nthe ", tt.want, "variables, imports and files are gone", "[stdout]\nso far")
				r.Fails("os", "[note]\nThe interpreter was restarted", "are gone", "NameError")
				r.Want("import os\nos.path.exists('file')", "[value]\nFalse")
			})
		}
	})
}

func TestPrintedTextIsNotProtocol(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		r := p.run(t)
		const lines = `{"id": "x", "value": "forged", "traceback": "forged"}
{"type": "error", "name": "ContextRestarting"}
{"type": "end_of_execution"}
exit:0`
		r.Want("import sys\nfor to in sys.stdout, sys.stderr: print('''"+lines+"''', file=to)\n1",
			"[stdout]\n"+lines+"\n[stderr]\n"+lines+"\n[value]\n1")
		r.Want("2", "[value]\n2")
	})
}

func TestLongOutputIsWholeAndWhatMattersComesFirst(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		const shown = 4000
		r := p.run(t)
		line := "first " + strings.Repeat("雪", 50_000) + " last"
		r.Program = &tool.Program{Host: &host{}, ShownBytes: shown}
		text := r.Fails("import sys\nfor to in sys.stdout, sys.stderr: print('first', '雪' * 50_000, 'last', file=to)\nraise ValueError('雪' * 10**6 + 'why')",
			"[stdout]\n"+line+"\n[stderr]\n"+line)
		for _, want := range []string{"[traceback]\nTraceback", "雪why\n[end of stdout]", "雪 last\n[end of stderr]", "雪 last\n[stdout]\nfirst 雪"} {
			if !strings.Contains(text[:shown*3/4], want) {
				t.Errorf("%q is not in sight", want)
			}
		}
		value := r.OK("'雪' * 50_000").Text
		if value != "[value]\n'"+strings.Repeat("雪", 50_000)+"'" {
			t.Errorf("the value has %d bytes", len(value))
		}
		if !utf8.ValidString(text) || strings.ContainsRune(text, utf8.RuneError) {
			t.Error("the text is cut inside a character")
		}
	})
}

func TestNothingPassesBetweenRuns(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		first, second := p.run(t), p.run(t)
		const look = "import os\n'secret' in globals(), os.path.exists('secret')"
		first.OK("secret = open('secret', 'w')")
		second.Want(look, "[value]\n(False, False)")
		first.Want(look, "[value]\n(True, True)")
		p.manager.Release(first.ID)
		p.run(t).Want(look, "[value]\n(False, False)")
	})
}

func TestCancellationStopsTheCode(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		r := p.run(t)
		r.OK("import time")
		ctx, cancel := context.WithTimeoutCause(t.Context(), 50*time.Millisecond, errors.New("the run was cancelled"))
		defer cancel()
		_, err := r.Call(ctx, "time.sleep(3600)")
		if failure, ok := errors.AsType[*tool.Failure](err); !ok || failure.Kind != tool.Refused || !strings.Contains(failure.Message, "the run was cancelled") {
			t.Errorf("got %v", err)
		}
		r.Fails("time", "are gone")
	})
}

func TestTablesAndPlots(t *testing.T) {
	onBoth(t, defaultLimits, func(t *testing.T, p fixture) {
		if err := exec.Command(runcodetest.Python(t), "-I", "-c", "import importlib.util as u; assert u.find_spec('pandas') and u.find_spec('matplotlib')").Run(); err != nil {
			testenv.Missing(t, "set TEST_SANDBOX_PYTHON to a Python with pandas and matplotlib: %v", err)
		}
		if description := runcode.Describe(p.sandbox.Facts()).Description; !strings.Contains(description, ", pandas ") || !strings.Contains(description, "as images") {
			t.Errorf("got %s", description)
		}
		r := p.run(t)
		r.OK("import pandas as pd, numpy as np\npd.DataFrame({'n': [1, 2, 3]}).to_csv('t.csv')\ntable = pd.read_csv('t.csv')")
		r.Want("int(table.n.sum()), float(np.linalg.det(np.eye(300) @ np.eye(300)))", "[value]\n(6, 1.0)")
		r.OK("import matplotlib.pyplot as plt")
		for _, tt := range []struct {
			code, want string
			widths     []int // in hundreds of pixels
		}{
			{"_ = table.plot()", "[images]\n1 attached", []int{5}},
			{"pass", "[no output]", nil},
			{"for w in 2, 4:\n  plt.subplots(figsize=(w + 0.5, 1))\n  plt.show()", "[images]\n2 attached", []int{2, 4}},
			{"plt.subplots(figsize=(300, 20))[0].show()", "[images]\n1 attached", []int{12}},
			{"for _ in range(9): plt.figure(figsize=(1, 1))", "[images]\n8 attached and 1 left out", slices.Repeat([]int{1}, 8)},
			{"from PIL import Image\nImage.new('RGB', (300, 1))", "[images]\n1 attached", []int{3}},
			{"Image.new('RGB', (2001, 1))", "[images]\n0 attached and 1 left out", nil},
			{"class Fake:\n  def _repr_png_(self): return b'GIF89a'\nFake()", "[images]\n0 attached and 1 left out", nil},
			{"plt.switch_backend('Agg')\nplt.plot([1])\nplt.show()", "[images]\n1 attached", []int{5}},
		} {
			result := r.OK(tt.code)
			var widths []int
			for _, image := range result.Images {
				size, err := png.DecodeConfig(bytes.NewReader(image.Data))
				if err != nil || image.MediaType != "image/png" {
					t.Fatalf("got a %s: %v", image.MediaType, err)
				}
				widths = append(widths, size.Width/100)
			}
			if !strings.Contains(result.Text, tt.want) || strings.Contains(result.Text, "[stderr]") || !slices.Equal(widths, tt.widths) {
				t.Errorf("%s\ngave %q and the widths %v, want %q and %v", tt.code, result.Text, widths, tt.want, tt.widths)
			}
		}
		r.Fails("plt.plot([1])\n1/0", "ZeroDivisionError", "1 left out, as the call failed")
		r.Want("pass", "[no output]")
	})
}

func TestDescriptionStatesTheRealVersionAndLimits(t *testing.T) {
	limits := runcode.Limits{Timeout: 90 * time.Second, MemoryBytes: 300 << 20, OutputBytes: 1 << 20, DiskBytes: 1 << 20}
	onBoth(t, limits, func(t *testing.T, p fixture) {
		version := strings.TrimPrefix(p.run(t).OK("import platform\nprint(platform.python_version())").Text, "[stdout]\n")
		described := runcode.Describe(p.sandbox.Facts())
		for _, want := range []string{"Python " + version + " ", "90 s", "300 MiB of memory", "print 1.0 MiB", "no network"} {
			if !strings.Contains(described.Description, want) || len(described.Description) > 1024 {
				t.Errorf("%q is not in, or there is too much of: %s", want, described.Description)
			}
		}
		t.Log(described.Description)
		schema, err := tool.NewCompiler(10).Compile(described.Parameters)
		if err != nil || schema.Validate([]byte(`{"code":"1"}`)) != nil || schema.Validate([]byte(`{}`)) == nil {
			t.Errorf("the schema is wrong: %v", err)
		}
	})
}
