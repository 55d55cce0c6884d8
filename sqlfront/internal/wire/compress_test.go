package wire

import (
	"bytes"
	"io"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFrameMustHoldWhatItsHeaderSays(t *testing.T) {
	content := bytes.Repeat([]byte("0123456"), 30)
	for name, a := range map[string]algorithm{"zlib": zlibAlgorithm, "zstd": zstdAlgorithm} {
		var stream bytes.Buffer
		_, err := (&frameWriter{algorithm: a, stream: &stream}).Write(content)
		require.NoError(t, err)
		require.Less(t, stream.Len(), len(content), name)
		read := func(frame []byte) ([]byte, error) {
			return io.ReadAll(&frameReader{algorithm: a, source: newReader(bytes.NewReader(frame))})
		}
		got, err := read(stream.Bytes())
		require.NoError(t, err)
		require.Equal(t, content, got, name)

		const announced = 4
		for _, damage := range []struct{ at, by int }{{announced, 1}, {announced, -1}, {stream.Len() - 1, 1}} {
			frame := slices.Clone(stream.Bytes())
			frame[damage.at] += byte(damage.by)
			_, err := read(frame)
			require.ErrorIs(t, err, errUncompress, name)
		}
	}
}
