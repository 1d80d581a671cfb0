package models

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"regexp"
	"slices"

	"github.com/spar/spar/internal/base/files"
	"github.com/spar/spar/internal/base/hugepage"
)

// The versions of the agent file. A change that older versions would misread adds one. A model is
// written in the first that can hold it.
const (
	plainFormat  = 1
	packedFormat = 2 // which adds the entries of a pattern network, and sliding nodes
	rulesFormat  = 3 // which adds the rules of a user's game, and a CPPN
)

// The largest agent file has room for the largest model.
const (
	maxFileMegabytes = 80
	maxFileValues    = 4_200_000
)

type file struct {
	Format int `json:"format"`
	*Model
	// Entries are little-endian 16-bit numbers in URL-safe base64, and Checksum is the CRC-32 of their bytes.
	Checksum *uint32 `json:"checksum,omitempty"`
	Entries  string  `json:"entries,omitempty"`
}

func (m *Model) vectors() *Vectors {
	if m.Tuples == nil {
		return nil
	}
	return m.Tuples.Vectors
}

// Write writes the model as an agent file. The same model always gives the same bytes, and reads
// back with exactly the same weights.
func (m *Model) Write(w io.Writer) error {
	f := file{Format: plainFormat, Model: m}
	if m.Inputs.Board == Sliding {
		f.Format = packedFormat
	}
	if v := m.vectors(); v != nil {
		packed, err := binary.Append(nil, binary.LittleEndian, v.Entries)
		if err != nil {
			return err
		}
		f.Format, f.Checksum, f.Entries = packedFormat, new(crc32.ChecksumIEEE(packed)), base64.URLEncoding.EncodeToString(packed)
	}
	if m.Rules != "" || m.CPPN != nil {
		f.Format = rulesFormat
	}
	return json.NewEncoder(w).Encode(f)
}

// Read reads an agent file. Whether the model is sound is for [Model.Compile] to say.
func Read(r io.Reader) (*Model, error) {
	text, err := files.ReadText(r, maxFileMegabytes)
	if err != nil {
		return nil, err
	}
	text, entries := cutEntries(text)
	if err := files.CheckItems(text, maxFileValues); err != nil {
		return nil, err
	}
	files.BlankZeroFractions(text)
	var header struct{ Format int }
	switch err := json.Unmarshal(text, &header); {
	case err != nil:
		return nil, fmt.Errorf("it is damaged, or not an agent file: %w", files.Reword(text, err))
	case header.Format < 1:
		return nil, errors.New("it is damaged, or not an agent file: it names no format")
	case header.Format > rulesFormat:
		return nil, fmt.Errorf("its format %d is newer than this Spar's %d: upgrade Spar", header.Format, rulesFormat)
	}
	decoder, f := json.NewDecoder(bytes.NewReader(text)), file{Model: new(Model)}
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&f); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", files.Reword(text, err))
	}
	if err := files.CheckJSON[file](text); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	if err := f.unpack(entries); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return f.Model, nil
}

var entriesKey = regexp.MustCompile(`"entries"\s*:\s*"`)

// cutEntries takes the entries out of a document, and leaves an empty string. The JSON parser would
// take ten times as long over them as decoding does.
func cutEntries(text []byte) (rest, entries []byte) {
	key := entriesKey.FindIndex(text)
	if key == nil {
		return text, nil
	}
	entries, _, _ = bytes.Cut(text[key[1]:], []byte(`"`))
	return slices.Concat(text[:key[1]], text[key[1]+len(entries):]), entries
}

// unpack gives a pattern network its entries.
func (f file) unpack(entries []byte) error {
	v := f.vectors()
	switch {
	case v == nil && f.Checksum == nil && entries == nil:
		return nil
	case v == nil || f.Checksum == nil || entries == nil || f.Format < packedFormat:
		return fmt.Errorf("vectors, checksum and entries go together, in format %d", packedFormat)
	}
	packed, err := base64.URLEncoding.AppendDecode(nil, entries)
	if err != nil {
		return fmt.Errorf("entries: %w", err)
	}
	if crc32.ChecksumIEEE(packed) != *f.Checksum || len(packed)%2 != 0 {
		return errors.New("its entries do not match their checksum")
	}
	v.Entries = hugepage.Make[int16](len(packed) / 2)
	_, err = binary.Decode(packed, binary.LittleEndian, v.Entries)
	return err
}
