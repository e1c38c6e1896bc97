package hdfsio

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// A tokenConn mends the client's login with a delegation token. A NameNode proves itself and ends
// the exchange in one SUCCESS message, where the client (v2.9.0) insists on two:
//
//	client     tokenConn   NameNode
//	NEGOTIATE  ──────────▶
//	           ◀────────── NEGOTIATE
//	INITIATE   ──────────▶
//	           ◀─CHALLENGE SUCCESS, with the proof, which the client checks
//	RESPONSE   ─▶ dropped
//	           ◀─SUCCESS
type tokenConn struct {
	net.Conn
	answers   int // how many the NameNode has given
	unread    bytes.Buffer
	dropWrite bool
}

const (
	maxLoginMessage = 64 << 10

	// From RpcSaslProto.
	saslStateField = 2
	saslSuccess    = 0
	saslChallenge  = 3
)

func (c *tokenConn) Read(p []byte) (int, error) {
	if c.unread.Len() == 0 && c.answers < 2 {
		if err := c.readAnswer(); err != nil {
			return 0, err
		}
	}
	if c.unread.Len() > 0 {
		return c.unread.Read(p)
	}
	return c.Conn.Read(p)
}

func (c *tokenConn) readAnswer() error {
	frame := make([]byte, 4)
	if _, err := io.ReadFull(c.Conn, frame); err != nil {
		return err
	}
	size := binary.BigEndian.Uint32(frame)
	if size > maxLoginMessage {
		return fmt.Errorf("a login message of %d bytes is not a NameNode's", size)
	}
	frame = append(frame, make([]byte, size)...)
	if _, err := io.ReadFull(c.Conn, frame[4:]); err != nil {
		return err
	}
	c.answers++
	challenge := slices.Clone(frame)
	if state := saslState(challenge[4:]); c.answers == 2 && len(state) > 0 && state[0] == saslSuccess {
		state[0], c.dropWrite = saslChallenge, true
		c.unread.Write(challenge)
	}
	c.unread.Write(frame)
	return nil
}

func (c *tokenConn) Write(p []byte) (int, error) {
	if c.dropWrite {
		c.dropWrite = false
		return len(p), nil
	}
	return c.Conn.Write(p)
}

// saslState returns a message from its state's value on, or nil if it has none, as an error has not.
// The message is a header and a body, each after its length.
func saslState(message []byte) []byte {
	_, headerSize := protowire.ConsumeBytes(message)
	if headerSize < 0 {
		return nil
	}
	body, _ := protowire.ConsumeBytes(message[headerSize:])
	for len(body) > 0 {
		number, _, size := protowire.ConsumeField(body)
		if size < 0 {
			break
		} else if number == saslStateField {
			return body[protowire.SizeTag(number):]
		}
		body = body[size:]
	}
	return nil
}
