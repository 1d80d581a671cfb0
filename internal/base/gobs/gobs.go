// Package gobs turns one value into bytes and back, for messages between machines.
package gobs

import (
	"bytes"
	"encoding/gob"
)

// Encode returns a gob that stands alone.
func Encode[T any](value T) ([]byte, error) {
	var data bytes.Buffer
	err := gob.NewEncoder(&data).Encode(value)
	return data.Bytes(), err
}

// Decode returns the value that [Encode] was given.
func Decode[T any](data []byte) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&value)
	return value, err
}
