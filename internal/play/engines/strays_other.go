//go:build !linux

package engines

// killStrays does nothing here: it needs Linux's /proc.
func killStrays(string) {}
