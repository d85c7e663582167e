package wire

import (
	"bytes"
	"math"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestValuesReadBackAndAStringIsSpeltOnce(t *testing.T) {
	var w Writer
	w.String("Health")
	w.Int(math.MinInt64)
	w.Float(0.1)
	w.String("Health")
	require.Equal(t, 1, bytes.Count(w.Bytes, []byte("Health")))

	r := NewReader(w.Bytes)
	require.Equal(t, "Health", r.String())
	require.Equal(t, int64(math.MinInt64), r.Int())
	require.Equal(t, 0.1, r.Float())
	require.Equal(t, "Health", r.String())
	require.NoError(t, r.Close())
}

func TestACountCannotExceedTheBytesThatFollow(t *testing.T) {
	var w Writer
	w.Uint(1 << 40)
	r := NewReader(w.Bytes)
	r.Each(func() { t.Fatal("an item was read") })
	require.ErrorContains(t, r.Close(), "a count is 1099511627776")
}

func TestFramesInOneStreamAreReadOneAtATime(t *testing.T) {
	f := Format{Name: "note", Magic: "NOTENOTE", Version: 1, MaxSize: 3}
	var stream bytes.Buffer
	require.NoError(t, f.Write(&stream, []byte("one")))
	require.ErrorContains(t, f.Write(&stream, []byte("three")), "the limit is 3")
	require.NoError(t, f.Write(&stream, []byte("two")))
	for _, want := range []string{"one", "two"} {
		payload, err := f.Read(&stream)
		require.NoError(t, err)
		require.Equal(t, want, string(payload))
	}
}
