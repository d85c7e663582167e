package wire

import (
	"bytes"
	"math"
	"strings"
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
	for _, parts := range [][][]byte{{[]byte("one")}, {[]byte("t"), nil, []byte("wo")}} {
		frame, err := f.Frame(nil, parts...)
		require.NoError(t, err)
		stream.Write(frame)
	}
	_, err := f.Frame(nil, []byte("th"), []byte("ree"))
	require.ErrorContains(t, err, "the limit is 3")
	for _, want := range []string{"one", "two"} {
		payload, _, err := f.Open(&stream)
		require.NoError(t, err)
		require.Equal(t, want, string(payload))
	}
}

func TestGuessingTheNextStringNeverChangesWhatIsRead(t *testing.T) {
	var w Writer
	for _, texts := range []string{"a,b,,a,b,a,c,,a,b,b,b", "b,,c,a,b,c"} {
		w.Reset()
		for s := range strings.SplitSeq(texts, ",") {
			w.String(s)
		}
		require.Equal(t, 1, bytes.Count(w.Bytes, []byte("b")))
		var got []string
		for r := NewReader(w.Bytes); r.More(); {
			got = append(got, r.String())
		}
		require.Equal(t, texts, strings.Join(got, ","))
	}
}
