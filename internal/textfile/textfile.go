// Package textfile reads text as editors on any system save it.
package textfile

import (
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// NewReader turns UTF-8, or UTF-16 with a byte-order mark, into plain UTF-8.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// ReadAll returns all of a text that is no longer than a limit, in megabytes.
func ReadAll(r io.Reader, megabytes int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(NewReader(r), int64(megabytes)<<20+1))
	if len(text) > megabytes<<20 {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", megabytes)
	}
	return text, err
}
