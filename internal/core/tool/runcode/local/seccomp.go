//go:build linux && (amd64 || arm64)

package local

import (
	"math"

	"golang.org/x/net/bpf"
	"golang.org/x/sys/unix"
)

// A rule gives its verdict on a system call whose arguments meet every condition.
type rule struct {
	call       uint32
	verdict    uint32
	conditions []condition
}

// A condition holds if the masked bits of an argument have the value. It sees
// the lower 32 bits, which are all that the kernel reads of an int.
type condition struct {
	argument    uint32
	mask, value uint32
}

// is, has and lacks require an argument to equal a value, to have all of some bits, or to have none.
func is(argument, value uint32) condition   { return condition{argument, math.MaxUint32, value} }
func has(argument, bits uint32) condition   { return condition{argument, bits, bits} }
func lacks(argument, bits uint32) condition { return condition{argument, bits, 0} }

func allow(call uint32, conditions ...condition) rule {
	return rule{call, unix.SECCOMP_RET_ALLOW, conditions}
}

// stub returns a rule that gives errno in place of making the call. With 0, the call seems to succeed.
func stub(errno unix.Errno, call uint32, conditions ...condition) rule {
	return rule{call, unix.SECCOMP_RET_ERRNO | uint32(errno), conditions}
}

// The offsets in struct seccomp_data, on a little-endian machine.
const (
	callOffset     = 0
	archOffset     = 4
	argumentOffset = 16
)

// compile returns a filter in which the first rule that matches decides. If none
// does, or the call is made as on another architecture, it fails with EPERM.
func compile(rules []rule) ([]unix.SockFilter, error) {
	refuse := bpf.RetConstant{Val: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)}
	program := []bpf.Instruction{
		bpf.LoadAbsolute{Off: archOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: auditArch, SkipTrue: 1},
		refuse,
	}
	for _, r := range rules {
		program = append(program, r.instructions()...)
	}
	raw, err := bpf.Assemble(append(program, refuse))
	filter := make([]unix.SockFilter, len(raw))
	for i, instruction := range raw {
		filter[i] = unix.SockFilter{Code: instruction.Op, Jt: instruction.Jt, Jf: instruction.Jf, K: instruction.K}
	}
	return filter, err
}

// instructions returns code that gives the rule's verdict if the rule matches, and otherwise
// jumps to whatever follows it.
func (r rule) instructions() []bpf.Instruction {
	const perCondition = 3
	toEnd := uint8(perCondition*len(r.conditions) + 1)
	code := []bpf.Instruction{
		bpf.LoadAbsolute{Off: callOffset, Size: 4},
		bpf.JumpIf{Cond: bpf.JumpEqual, Val: r.call, SkipFalse: toEnd},
	}
	for _, c := range r.conditions {
		toEnd -= perCondition
		code = append(code,
			bpf.LoadAbsolute{Off: argumentOffset + 8*c.argument, Size: 4},
			bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: c.mask},
			bpf.JumpIf{Cond: bpf.JumpEqual, Val: c.value, SkipFalse: toEnd},
		)
	}
	return append(code, bpf.RetConstant{Val: r.verdict})
}
