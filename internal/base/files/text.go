package files

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// TextReader turns UTF-8, or UTF-16 with a byte-order mark, into plain UTF-8.
func TextReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// ReadText returns all of a text that is no longer than a limit, in megabytes.
func ReadText(r io.Reader, megabytes int) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(TextReader(r), int64(megabytes)<<20+1))
	if len(text) > megabytes<<20 {
		return nil, fmt.Errorf("it is larger than the limit of %d MB", megabytes)
	}
	return text, err
}

// CheckItems limits the values of a JSON, YAML or TOML document before it is parsed, because each takes far more
// memory than text. It counts what comes between them.
func CheckItems(text []byte, most int) error {
	count := func(mark byte) int { return bytes.Count(text, []byte{mark}) }
	if max(count(','), count('\n'), count('\r'), 2*(count('{')+count('['))) > most {
		return fmt.Errorf("it is past the limit of %d values or lines", most)
	}
	return nil
}

// Lines yields lines as they are typed or sent. It ends with an error if ctx does.
func Lines(ctx context.Context, r io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		lines, scanner := make(chan string), bufio.NewScanner(r)
		scanner.Buffer(nil, 1<<20)
		go func() {
			defer close(lines)
			for ctx.Err() == nil && scanner.Scan() {
				select {
				case lines <- strings.TrimPrefix(scanner.Text(), "\ufeff"):
				case <-ctx.Done():
				}
			}
		}()
		for {
			select {
			case <-ctx.Done():
				yield("", ctx.Err())
				return
			case line, more := <-lines:
				if !more && scanner.Err() != nil {
					yield("", fmt.Errorf("reading a line of up to 1 MB: %w", scanner.Err()))
				}
				if !more || !yield(line, nil) {
					return
				}
			}
		}
	}
}
