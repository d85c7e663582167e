package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
)

// A Format is a kind of frame: eight bytes of magic, the version and the
// payload's length as little-endian uint32, the payload, and the CRC-32 of all that.
type Format struct {
	Name    string // for errors
	Magic   string
	Version uint32
	MaxSize int
}

const headerSize = 16

// Frame returns the frame whose payload is the parts, one after another. It
// builds it in buffer, if that has room.
func (f Format) Frame(buffer []byte, parts ...[]byte) ([]byte, error) {
	var size int64
	for _, part := range parts {
		size += int64(len(part))
	}
	if size > int64(f.MaxSize) {
		return buffer, fmt.Errorf("the %s would take %d bytes, and the limit is %d", f.Name, size, f.MaxSize)
	}
	frame := append(slices.Grow(buffer[:0], headerSize+int(size)+crc32.Size), f.Magic...)
	frame = binary.LittleEndian.AppendUint32(frame, f.Version)
	frame = binary.LittleEndian.AppendUint32(frame, uint32(size))
	for _, part := range parts {
		frame = append(frame, part...)
	}
	return binary.LittleEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame)), nil
}

// Open reads exactly one frame and returns its payload and version. It allocates
// for the bytes that arrive, not for the length that the header claims.
func (f Format) Open(r io.Reader) ([]byte, int, error) {
	var frame bytes.Buffer
	if err := f.fill(&frame, r, headerSize); err != nil {
		return nil, 0, err
	}
	header := frame.Bytes()
	version, size := binary.LittleEndian.Uint32(header[8:]), int64(binary.LittleEndian.Uint32(header[12:]))
	switch {
	case string(header[:8]) != f.Magic:
		return nil, 0, fmt.Errorf("this is no %s", f.Name)
	case version == 0 || version > f.Version:
		return nil, 0, fmt.Errorf("the %s has version %d, and this release reads up to version %d", f.Name, version, f.Version)
	case size > int64(f.MaxSize):
		return nil, 0, fmt.Errorf("the %s claims %d bytes, and the limit is %d", f.Name, size, f.MaxSize)
	}
	if err := f.fill(&frame, r, size+crc32.Size); err != nil {
		return nil, 0, err
	}
	body, sum := frame.Bytes()[:headerSize+size], frame.Bytes()[headerSize+size:]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum) {
		return nil, 0, fmt.Errorf("the %s is damaged: its checksum does not match", f.Name)
	}
	return body[headerSize:], int(version), nil
}

func (f Format) fill(frame *bytes.Buffer, r io.Reader, n int64) error {
	_, err := io.CopyN(frame, r, n)
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("the %s is cut off after %d bytes", f.Name, frame.Len())
	}
	return err
}
