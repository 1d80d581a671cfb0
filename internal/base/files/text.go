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

// TextReader drops a byte-order mark, and turns the UTF-16 that follows one into UTF-8. All other bytes pass as they are.
func TextReader(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadText returns all of a text that is no longer than a limit, in megabytes. It is valid UTF-8, as TOML and YAML demand.
func ReadText(r io.Reader, megabytes int) ([]byte, error) {
	valid := unicode.UTF8.NewDecoder().Reader(TextReader(r))
	text, err := io.ReadAll(io.LimitReader(valid, int64(megabytes)<<20+1))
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
