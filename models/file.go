package models

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spar/spar/internal/base/files"
)

// format is the version of the agent file. A change that older versions would misread raises it.
const format = 1

// The largest agent file has room for the largest model.
const (
	maxFileMegabytes = 80
	maxFileValues    = 4_200_000
)

type file struct {
	Format int `json:"format"`
	*Model
}

// Write writes the model as an agent file. The same model always gives the same bytes, and reads
// back with exactly the same weights.
func (m *Model) Write(w io.Writer) error { return json.NewEncoder(w).Encode(file{format, m}) }

// Read reads an agent file. Whether the model is sound is for [Model.Compile] to say.
func Read(r io.Reader) (*Model, error) {
	text, err := files.ReadText(r, maxFileMegabytes)
	if err == nil {
		err = files.CheckItems(text, maxFileValues)
	}
	if err != nil {
		return nil, err
	}
	var header struct{ Format int }
	switch err := json.Unmarshal(text, &header); {
	case err != nil:
		return nil, fmt.Errorf("it is damaged, or not an agent file: %w", err)
	case header.Format < 1:
		return nil, errors.New("it is damaged, or not an agent file: it names no format")
	case header.Format > format:
		return nil, fmt.Errorf("its format %d is newer than this Spar's %d: upgrade Spar", header.Format, format)
	}
	decoder, f := json.NewDecoder(bytes.NewReader(text)), file{Model: new(Model)}
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&f); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	if err := files.CheckJSON[file](text); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return f.Model, nil
}
