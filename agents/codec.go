package agents

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"slices"
	"sync"
)

// codec makes gobs that stand alone, without describing their types each time, which costs many times
// more than a small value. The type must hold no interfaces. A message is the length of
// a head, that head, and a value. The head begins a gob stream with the types and a zero value.
type codec[T any] struct {
	mutex    sync.Mutex
	out, in  bytes.Buffer
	encoder  *gob.Encoder
	decoder  *gob.Decoder
	own, met []byte // the encoder's head, and the one that the decoder has read
}

// marshal returns a message.
func (c *codec[T]) marshal(value T) ([]byte, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.out.Reset()
	if c.own == nil {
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

// unmarshal returns what a message holds, whichever process made it.
func (c *codec[T]) unmarshal(message []byte) (value T, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	length, n := binary.Uvarint(message)
	if n <= 0 || length == 0 || length > uint64(len(message)-n) {
		return value, errors.New("the message is damaged")
	}
	head, body := message[n:][:length], message[n:][length:]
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

func (c *codec[T]) decode(data []byte, value *T) error {
	c.in = *bytes.NewBuffer(data)
	return c.decoder.Decode(value)
}
