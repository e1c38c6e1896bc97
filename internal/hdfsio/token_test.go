package hdfsio

import (
	"bytes"
	"io"
	"net"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type scriptedConn struct {
	net.Conn
	answers  io.Reader
	received bytes.Buffer
}

func (c *scriptedConn) Read(p []byte) (int, error)  { return c.answers.Read(p) }
func (c *scriptedConn) Write(p []byte) (int, error) { return c.received.Write(p) }

// Frames with a two-byte header; then, but for the refusal, a state and a one-byte token.
const (
	negotiate = "\x00\x00\x00\x09\x02\x08\x01\x05\x10\x01\x1a\x01n"
	success   = "\x00\x00\x00\x09\x02\x08\x01\x05\x10\x00\x1a\x01p"
	challenge = "\x00\x00\x00\x09\x02\x08\x01\x05\x10\x03\x1a\x01p"
	refusal   = "\x00\x00\x00\x03\x02\x08\x01"
)

func TestTokenLoginIsMended(t *testing.T) {
	for answers, want := range map[string]struct{ read, sent string }{
		negotiate + success + success: {negotiate + challenge + success + success, "call"},
		negotiate + refusal:           {negotiate + refusal, "response call"},
	} {
		nameNode := &scriptedConn{answers: bytes.NewBufferString(answers)}
		conn := &tokenConn{Conn: nameNode}
		read, err := io.ReadAll(conn)
		require.NoError(t, err)
		assert.Equal(t, want.read, string(read))
		for _, message := range []string{"response ", "call"} {
			_, err = io.WriteString(conn, message)
			require.NoError(t, err)
		}
		assert.Equal(t, want.sent, nameNode.received.String())
	}
}

func FuzzTokenLogin(f *testing.F) {
	f.Add([]byte(negotiate + success))
	f.Fuzz(func(t *testing.T, answers []byte) {
		read, _ := io.ReadAll(&tokenConn{Conn: &scriptedConn{answers: bytes.NewReader(answers)}})
		assert.LessOrEqual(t, len(read), 2*len(answers))
	})
}
