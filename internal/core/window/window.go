// Package window owns the rules by which a conversation is kept within a model's context window.
package window
