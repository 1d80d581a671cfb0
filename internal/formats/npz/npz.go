// Package npz writes NumPy's archive of arrays, one piece at a time, so that no array is ever whole in memory.
package npz

import (
	"archive/zip"
	"bufio"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// Writer adds arrays to an archive. The same arrays always give the same bytes. After an error it does nothing more.
type Writer struct {
	buffer  *bufio.Writer
	archive *zip.Writer
	err     error
}

// NewWriter begins an archive.
func NewWriter(w io.Writer) *Writer {
	buffer := bufio.NewWriterSize(w, 1<<20)
	return &Writer{buffer: buffer, archive: zip.NewWriter(buffer)}
}

// Number is what an array can hold.
type Number interface{ uint8 | int8 | int32 | float32 }

// Add writes an array of some shape, whose numbers come in pieces, with the last index changing fastest.
func Add[T Number](w *Writer, name string, shape []int, pieces iter.Seq[[]T]) {
	kind := map[string]string{"uint8": "|u1", "int8": "|i1", "int32": "<i4", "float32": "<f4"}[fmt.Sprintf("%T", *new(T))]
	write(w, name, kind, shape, pieces)
}

// AddTexts writes an array of strings, which NumPy pads to one length.
func (w *Writer) AddTexts(name string, texts []string) {
	longest := 1
	var rows [][]rune
	for _, text := range texts {
		rows = append(rows, []rune(text))
		longest = max(longest, len([]rune(text)))
	}
	for i, row := range rows {
		rows[i] = append(row, make([]rune, longest-len(row))...)
	}
	write(w, name, fmt.Sprint("<U", longest), []int{len(texts)}, slices.Values(rows))
}

func write[T Number](w *Writer, name, kind string, shape []int, pieces iter.Seq[[]T]) {
	if w.err != nil {
		return
	}
	var file io.Writer
	if file, w.err = w.archive.CreateHeader(&zip.FileHeader{Name: name + ".npy", Method: zip.Store}); w.err != nil {
		return
	}
	data := header(kind, shape)
	_, w.err = file.Write(data)
	for piece := range pieces {
		if w.err == nil {
			data, w.err = binary.Append(data[:0], binary.LittleEndian, piece)
		}
		if w.err != nil {
			return
		}
		_, w.err = file.Write(data)
	}
}

// header is that of version 1.0 of the format: a dictionary in Python, padded so that the numbers are aligned.
func header(kind string, shape []int) []byte {
	const magic, alignment = "\x93NUMPY\x01\x00", 64
	var lengths []byte
	for _, length := range shape {
		lengths = fmt.Append(lengths, length, ",")
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", kind, lengths)
	unpadded := len(magic) + 2 + len(text) + 1
	text += strings.Repeat(" ", (alignment-unpadded%alignment)%alignment) + "\n"
	return append(binary.LittleEndian.AppendUint16([]byte(magic), uint16(len(text))), text...)
}

// Close ends the archive, and returns the first error.
func (w *Writer) Close() error { return cmp.Or(w.err, w.archive.Close(), w.buffer.Flush()) }
