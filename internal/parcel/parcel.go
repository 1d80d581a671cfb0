// Package parcel makes gobs that stand alone, without the cost of describing their types each time.
// That cost is many times that of a small value.
package parcel

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"slices"
	"sync"
)

// Codec wraps and opens values of one type, which must hold no interfaces. A parcel is the length of
// a head, that head, and a value. The head begins a gob stream with the types and a zero value.
type Codec[T any] struct {
	mutex    sync.Mutex
	out, in  bytes.Buffer
	encoder  *gob.Encoder
	decoder  *gob.Decoder
	own, met []byte // the encoder's head, and the one that the decoder has read
}

// Wrap returns a parcel.
func (c *Codec[T]) Wrap(value T) ([]byte, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.out.Reset(); c.own == nil {
		c.encoder = gob.NewEncoder(&c.out)
		if err := c.encoder.Encode(new(T)); err != nil {
			return nil, err
		}
		c.own = append(binary.AppendUvarint(nil, uint64(c.out.Len())), c.out.Bytes()...)
		c.out.Reset()
	}
	err := c.encoder.Encode(value)
	return slices.Concat(c.own, c.out.Bytes()), err
}

// Open returns what a parcel holds, whichever process wrapped it.
func (c *Codec[T]) Open(parcel []byte) (value T, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	length, n := binary.Uvarint(parcel)
	if n <= 0 || length == 0 || length > uint64(len(parcel)-n) {
		return value, errors.New("the parcel is damaged")
	}
	head, body := parcel[n:][:length], parcel[n:][length:]
	if !bytes.Equal(head, c.met) {
		c.decoder, c.met = gob.NewDecoder(&c.in), slices.Clone(head)
		err = c.decode(head, new(T))
	}
	if err == nil {
		err = c.decode(body, &value)
	}
	if err != nil {
		c.met = nil // the decoder's state is unknown
	}
	return value, err
}

func (c *Codec[T]) decode(data []byte, value *T) error {
	c.in = *bytes.NewBuffer(data)
	return c.decoder.Decode(value)
}
