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

// A recipe is all that goes into a hash besides the password.
type recipe struct {
	memoryKiB, passes uint32
	lanes             uint8
	salt              []byte
}

func newRecipe() recipe {
	r := recipe{memoryKiB: 19 << 10, passes: 2, lanes: 1, salt: make([]byte, saltBytes)}
	rand.Read(r.salt)
	return r
}

func recipeOf(hash string) (r recipe, err error) {
	var saltAndKey string
	if _, err := fmt.Sscanf(hash, hashFormat, &r.memoryKiB, &r.passes, &r.lanes, &saltAndKey); err != nil {
		return r, fmt.Errorf("read a password's hash: %w", err)
	}
	salt, _, _ := strings.Cut(saltAndKey, "$")
	r.salt, err = base64.RawStdEncoding.DecodeString(salt)
	return r, err
}

// A hasher works on few passwords at once, so that a crowd at the door takes
// neither much memory nor every core.
type hasher struct{ slots *semaphore.Weighted }

func newHasher() hasher {
	return hasher{semaphore.NewWeighted(int64(min(4, max(1, runtime.GOMAXPROCS(0)/2))))}
}

// hash checks a new password, which was typed into the field, and returns what is stored of it.
func (h hasher) hash(ctx context.Context, field, password string) (string, error) {
	if n := utf8.RuneCountInString(password); n < minPasswordLength || n > maxPasswordLength {
		return "", fault.Invalid(field, "must have %d to %d characters", minPasswordLength, maxPasswordLength)
	}
	return h.derive(ctx, newRecipe(), password)
}

// matches takes as long for the empty hash of a missing account as for any other.
func (h hasher) matches(ctx context.Context, hash, password string) (ok bool, err error) {
	r := newRecipe()
	if hash != "" {
		if r, err = recipeOf(hash); err != nil {
			return false, err
		}
	}
	derived, err := h.derive(ctx, r, password)
	return err == nil && sameHash(derived, hash), err
}

func (h hasher) derive(ctx context.Context, r recipe, password string) (string, error) {
	if err := h.slots.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer h.slots.Release(1)
	// Keyboards differ in how they spell the same accented letter.
	key := argon2.IDKey([]byte(norm.NFC.String(password)), r.salt, r.passes, r.memoryKiB, r.lanes, keyBytes)
	encode := base64.RawStdEncoding.EncodeToString
	return fmt.Sprintf(hashFormat, r.memoryKiB, r.passes, r.lanes, encode(r.salt)+"$"+encode(key)), nil
}
