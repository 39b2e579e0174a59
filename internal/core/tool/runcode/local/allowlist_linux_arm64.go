package local

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_AARCH64

func olderCalls() []uint32 { return nil }

func olderRules() []rule { return nil }
