//go:build !js

package replica_test

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

// receive applies messages, each after its length, until the connection closes.
func receive(conn net.Conn, m *mirror.Mirror) error {
	defer conn.Close()
	r := bufio.NewReader(conn)
	for {
		size, err := binary.ReadUvarint(r)
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		data := make([]byte, size)
		if _, err := io.ReadFull(r, data); err != nil {
			return err
		}
		if _, err := m.Apply(data); err != nil {
			return err
		}
	}
}

func TestEarlyAndLateClientsFollowAGameOverTCP(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()

	g := newGame(t, 99)
	s := g.stream(replica.Options{})
	send := func(conn net.Conn, data []byte) {
		_, err := conn.Write(append(binary.AppendUvarint(nil, uint64(len(data))), data...))
		require.NoError(t, err)
	}
	var mirrors [3]mirror.Mirror
	var conns []net.Conn
	done := make(chan error, len(mirrors))
	for i := range mirrors {
		client, err := net.Dial("tcp", listener.Addr().String())
		require.NoError(t, err)
		go func() { done <- receive(client, &mirrors[i]) }()
		conn, err := listener.Accept()
		require.NoError(t, err)
		defer conn.Close()
		require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
		conns = append(conns, conn)
		send(conn, s.Full())

		for range 300 {
			g.step()
			g.update()
			if delta := s.Delta(); delta != nil {
				for _, conn := range conns {
					send(conn, delta)
				}
			}
		}
	}
	for _, conn := range conns {
		require.NoError(t, conn.Close())
		require.NoError(t, <-done)
	}
	require.NotEmpty(t, s.want())
	for i := range mirrors {
		require.Equal(t, s.want(), contents(&mirrors[i]))
	}
}
