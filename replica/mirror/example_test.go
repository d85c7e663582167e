package mirror_test

import (
	"encoding/hex"
	"errors"
	"fmt"
	"log"

	"github.com/archegauge/arche-gauge/replica/mirror"
)

func ExampleMirror_Apply() {
	// A full state, as it might come off the network.
	received, err := hex.DecodeString("010100000000094865616c7468616461010106000100050301d60d065f6859")
	if err != nil {
		log.Fatal(err)
	}

	var m mirror.Mirror
	changed, err := m.Apply(received)
	fmt.Println(changed, err, m.Get("ada", "Health"))

	_, err = m.Apply(received)
	fmt.Println(errors.Is(err, mirror.ErrRepeated))
	// Output:
	// [ada] <nil> 87.5
	// true
}
