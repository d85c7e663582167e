package bitset

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMembersComeInOrderAndLeaveNothingBehind(t *testing.T) {
	var s Set
	for _, i := range []int{700, 64, 0, 63, 65, 9000} {
		s.Add(i)
	}
	s.Remove(9000)
	s.Remove(9001)
	s.Remove(65)
	var members []int
	for i := s.Next(0); i >= 0; i = s.Next(i + 1) {
		members = append(members, i)
	}
	assert.Equal(t, []int{0, 63, 64, 700}, members)
	assert.Equal(t, []bool{true, false, false}, []bool{s.Has(64), s.Has(65), s.Has(9000)})
	assert.Len(t, s.words, 700/64+1)
}
