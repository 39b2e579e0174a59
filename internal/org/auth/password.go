package auth

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/sync/semaphore"
	"golang.org/x/text/unicode/norm"

	"github.com/toolroom-dev/toolroom/internal/base/fault"
)

const (
	minPasswordLength = 8
	maxPasswordLength = 256

	// A stored hash is in the PHC string format, so its cost can be raised later.
	hashFormat = "$argon2id$v=19$m=%d,t=%d,p=%d$%s"
	saltBytes  = 16
	keyBytes   = 32
)

// hashParams are all that goes into an Argon2id hash besides the password.
type hashParams struct {
	memoryKiB, passes uint32
	threads           uint8
	salt              []byte
}

func newHashParams() hashParams {
	params := hashParams{memoryKiB: 19 << 10, passes: 2, threads: 1, salt: make([]byte, saltBytes)}
	rand.Read(params.salt)
	return params
}

func parseHashParams(hash string) (params hashParams, err error) {
	var saltAndKey string
	if _, err := fmt.Sscanf(hash, hashFormat, &params.memoryKiB, &params.passes, &params.threads, &saltAndKey); err != nil {
		return params, fmt.Errorf("read a password's hash: %w", err)
	}
	salt, _, _ := strings.Cut(saltAndKey, "$")
	params.salt, err = base64.RawStdEncoding.DecodeString(salt)
	return params, err
}

// A hasher works on only a few passwords at once, so that many sign-ins together take
// neither much memory nor every core.
type hasher struct{ slots *semaphore.Weighted }

func newHasher() hasher {
	return hasher{semaphore.NewWeighted(int64(min(4, max(1, runtime.GOMAXPROCS(0)/2))))}
}

// hash validates a new password, and returns what is stored of it. A fault names field.
func (h hasher) hash(ctx context.Context, field, password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < minPasswordLength || n > maxPasswordLength {
		return "", fault.Invalid(field, "must have %d to %d characters", minPasswordLength, maxPasswordLength)
	}
	return h.derive(ctx, newHashParams(), password)
}

// matches reports whether password is the one that hash was made from. It takes as long for
// the empty hash of a missing account as for any other.
func (h hasher) matches(ctx context.Context, hash, password string) (ok bool, err error) {
	params := newHashParams()
	if hash != "" {
		if params, err = parseHashParams(hash); err != nil {
			return false, err
		}
	}
	derived, err := h.derive(ctx, params, password)
	if err != nil {
		return false, err
	}
	return sameHash(derived, hash), nil
}

func (h hasher) derive(ctx context.Context, params hashParams, password string) (string, error) {
	if err := h.slots.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer h.slots.Release(1)
	// Keyboards differ in how they spell the same accented letter.
	key := argon2.IDKey([]byte(norm.NFC.String(password)), params.salt, params.passes, params.memoryKiB, params.threads, keyBytes)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashFormat, params.memoryKiB, params.passes, params.threads, encode(params.salt)+"$"+encode(key)), nil
}
